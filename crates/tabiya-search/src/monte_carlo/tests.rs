//! What the public interface cannot show quickly, or without a race between threads.

use std::ops::ControlFlow::Continue;

use tabiya_board::{Game, Position};
use tabiya_eval::{Evaluator, Score};

use super::helpers::run_thread;
use super::node::Source;
use super::tree::{ROOT, SharedTree};
use super::{MonteCarlo, TreeHelpers};
use crate::alpha_beta::Job;
use crate::{Control, Limits, Outcome, Searcher, Signals, Stopwatch};

#[derive(Clone)]
struct Indifferent;

impl Evaluator for Indifferent {
    fn evaluate(&mut self, _: &Position) -> Score {
        Score::ZERO
    }
}

/// The main thread's part in `Multi` mode, beside a tree of `depth` in which each move has five visits
/// and `san` leads by this much.
fn beside_a_tree(game: &Game, (san, lead): (&str, i32), depth: i8, min_visits: u32) -> Outcome {
    let (mut searcher, limits) = (Searcher::new(Indifferent), Limits::depth(4));
    let Continue(advice) = searcher.prepare(game, &limits, &mut |_: &Outcome| {}) else {
        unreachable!()
    };
    let tree = &SharedTree::new(1 << 16);
    tree.lock().reset(&advice, 1);
    tree.lock().nodes[ROOT].expanded = depth;
    for node in &mut tree.lock().nodes[1..] {
        let is_liked = node.mv == game.position().parse_san(san).ok();
        node.learn(if is_liked { lead } else { 0 }, 0, Source::Leaf);
        node.visits = 5;
    }
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let job = Job { game, limits: &limits, advice: &advice, control };
    searcher.run_threads(job, &mut |_: &Outcome| {}, &|search, observer| {
        run_thread(search, tree, TreeHelpers { min_visits, ..TreeHelpers::default() }, observer)
    })
}

#[test]
fn the_tree_decides_between_moves_that_alpha_beta_finds_equal() {
    let game = Game::default();
    for san in ["h3", "Nc3", "b4"] {
        let outcome = beside_a_tree(&game, (san, 6), 1, 5);
        assert_eq!(outcome.best_move(), game.position().parse_san(san).ok());
        assert_eq!(outcome.score(), Score::ZERO);
    }
}

#[test]
fn there_is_no_vote_with_too_few_visits_or_from_a_tree_that_rests() {
    for (depth, min_visits) in [(1, 6), (0, 5)] {
        let chosen = |san| beside_a_tree(&Game::default(), (san, 6), depth, min_visits).best_move();
        assert_eq!(chosen("h3"), chosen("b4"));
    }
}

#[test]
fn the_tree_cannot_talk_alpha_beta_out_of_a_mate() {
    let game = Game::from("6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1".parse::<Position>().unwrap());
    assert_eq!(beside_a_tree(&game, ("Kh1", 5000), 1, 5).score(), Score::mate_in(1));
}

#[test]
fn a_full_tree_keeps_its_size_and_the_search_goes_deeper() {
    const BYTES: usize = 24_000;
    let used = |bytes| {
        let mut search = MonteCarlo::new(Searcher::new(Indifferent));
        search.tree = SharedTree::new(bytes);
        assert_eq!(search.search(&Game::default(), &Limits::depth(18)).depth, 18);
        let tree = search.tree.lock();
        size_of_val(&tree.nodes[..]) + size_of_val(&tree.replies[..])
    };
    assert!(used(BYTES) <= BYTES && BYTES < used(100 * BYTES));
}
