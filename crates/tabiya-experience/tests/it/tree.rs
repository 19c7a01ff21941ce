//! The table as a minimax tree.

use std::collections::BTreeMap;
use std::time::Duration;

use proptest::prelude::*;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{CastlingMode, Game, Key, Move, Position};
use tabiya_eval::{Guide, Score};
use tabiya_experience::{Entry, Finding, Learner, Occasion, Profile, Table, TreeLine};
use tabiya_pgn::Reader;

use crate::{config, game, learner, mv, place, play};

const SPANISH: &str = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3";

/// Stores a search of the position after `before` that found `line`.
fn analyse(
    learner: &mut Learner,
    occasion: Occasion,
    before: &str,
    line: &str,
    cp: i32,
    depth: u32,
) {
    let (start, whole) = (game(before), game(&format!("{before} {line}")));
    let plan = learner.plan(&start, occasion, &[]);
    let found = Finding::new(&whole.moves()[start.moves().len()..], Score::cp(cp), depth);
    learner.record(&start, &plan, &[found], Duration::from_secs(1));
}

fn lines(learner: &Learner) -> Vec<TreeLine> {
    learner.store().table().view(Profile::default()).tree(&[Position::start()], 1000).lines()
}

#[test]
fn a_refutation_far_down_a_line_reaches_its_first_move() {
    let words: Vec<_> = SPANISH.split(' ').collect();
    for (occasion, plies) in
        [(Occasion::Analysis, 5), (Occasion::Analysis, 15), (Occasion::ToDepth, 15)]
    {
        let (_folder, path) = place();
        let (mut learner, start) = (learner(&path), game(""));
        analyse(&mut learner, occasion, "", SPANISH, 300, 20);
        analyse(&mut learner, occasion, &words[..plies].join(" "), "h6", 150, 22);
        let listing = learner
            .store()
            .table()
            .view(Profile::default())
            .listing(start.position(), CastlingMode::Standard);
        assert!(
            listing.to_string().ends_with("e2e4     -1.50    +3.00     20      0  refuted"),
            "{listing}"
        );

        // With no other move known, the position is due for a search, which finds the refutation.
        let mut guide = learner.guide();
        assert_eq!(learner.plan(&start, Occasion::Analysis, &[]).stored_line(), None);
        guide.advise_root(&start, &mut []);
        let reply = guide.recall(game("e4").position()).unwrap();
        assert_eq!((reply.score, reply.is_exact), (Score::cp(150), true));
        assert!(!guide.recall(game("e4 e5").position()).unwrap().is_exact);

        analyse(&mut learner, occasion, "", "d4", 20, 12);
        let plan = learner.plan(&start, Occasion::Fixed, &[]);
        assert_eq!(plan.stored_line(), Some(Finding::new(&[mv(&start, "d4")], Score::cp(20), 12)));
    }
}

#[test]
fn a_shallower_search_or_a_game_does_not_flow_back() {
    let (_folder, path) = place();
    let mut deep = learner(&path);
    analyse(&mut deep, Occasion::Analysis, "", "e4", 30, 30);
    analyse(&mut deep, Occasion::Analysis, "e4", "e5", 200, 12);
    assert_eq!(lines(&deep)[0].score, Score::cp(30));

    let (_folder, path) = place();
    let mut player = learner(&path);
    play(&mut player, "e4:30 e5:-30");
    analyse(&mut player, Occasion::Fixed, "e4 e5", "Nf3", 500, 25);
    for (before, line, cp) in [("", "d4", 20), ("d4", "d5", -20), ("d4 d5", "c4", 400)] {
        analyse(&mut player, Occasion::ToDepth, before, line, cp, 10);
    }
    analyse(&mut player, Occasion::Analysis, "d4 d5 c4", "e6", -450, 25);
    assert_eq!(lines(&player).iter().map(|line| line.score.raw()).collect::<Vec<_>>(), [30, 20]);
}

#[test]
fn a_move_that_the_user_tried_counts_once_the_position_after_it_is_analysed() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    analyse(&mut learner, Occasion::Analysis, "", "e4", 30, 20);
    analyse(&mut learner, Occasion::Analysis, "b3", "e5", -90, 6);
    analyse(&mut learner, Occasion::Analysis, "c4", "e5", -45, 20);
    let plan = learner.plan(&start, Occasion::Analysis, &[]);
    assert_eq!(plan.stored_line(), Some(Finding::new(game("c4 e5").moves(), Score::cp(45), 21)));
}

#[test]
fn a_cycle_does_not_feed_on_itself() {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    for (before, line, cp) in
        [("", "Nf3", 80), ("Nf3", "Nf6", -80), ("Nf3 Nf6", "Ng1", 80), ("Nf3 Nf6 Ng1", "Ng8", -80)]
    {
        analyse(&mut learner, Occasion::Analysis, before, line, cp, 15);
    }
    assert_eq!((lines(&learner)[0].score, lines(&learner)[0].moves.len()), (Score::ZERO, 4));
}

#[test]
fn the_pgn_has_every_line_once_with_scores_for_white() {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    analyse(&mut learner, Occasion::Analysis, "", "d4 d5 Nf3 Nf6", 30, 12);
    analyse(&mut learner, Occasion::Analysis, "", "Nf3 d5 d4", 30, 11);
    let tree = learner.store().table().view(Profile::default()).tree(&[Position::start()], 99);
    let record = tree.to_pgn().unwrap();
    let expected = "1. d4 {[%eval 0.30,12]} (1. Nf3 {[%eval 0.30,11]} d5 {[%eval 0.30,10]} \
        2. d4 {[%eval 0.30,9]}) d5 {[%eval 0.30,11]} 2. Nf3 {[%eval 0.30,10]} Nf6 {[%eval 0.30,9]} *";
    assert_eq!(record.line, Reader::new(expected.as_bytes()).next().unwrap().unwrap().line);
}

#[test]
fn growth_deepens_the_best_line_and_widens_where_the_next_move_may_be_as_good() {
    let (mut table, start) = (Table::new(), game(""));
    let mut order = Vec::new();
    for (before, san, cp) in [("", "e4", 30), ("", "a4", -60), ("e4", "e5", -30)] {
        let view = table.view(Profile::default());
        let next = view.tree(&[*start.position()], 99).expansions().next().unwrap();
        assert!(!next.is_done(view) && next.position == *game(before).position());
        let found = Entry::new(mv(&game(before), san), Score::cp(cp), 10);
        table.merge(next.record(view, found, Duration::ZERO));
        assert!(next.is_done(table.view(Profile::default())));
        order.push((next.moves.len(), next.min_depth));
    }
    assert_eq!(order, [(20, 0), (19, 0), (20, 9)]);
}

type Graph = BTreeMap<Key, (Position, Vec<(Move, i32)>)>;

/// Plain minimax over every path, in which a repetition is a draw.
fn minimax(graph: &Graph, position: &Position, path: &mut Vec<Key>) -> i32 {
    if path.contains(&position.key()) {
        return 0;
    }
    path.push(position.key());
    let stored = &graph[&position.key()].1;
    let worth = |mv: Move| {
        let child = position.play_unchecked(mv);
        let leaf = stored.iter().find(|&&(known, _)| known == mv).map(|&(_, score)| score);
        if graph.contains_key(&child.key()) { Some(-minimax(graph, &child, path)) } else { leaf }
    };
    let value = position.legal_moves().into_iter().filter_map(worth).max().unwrap();
    path.pop();
    value
}

proptest! {
    #![proptest_config(config(48))]

    /// Two kings and a blocked pawn each have few moves, so a short walk transposes and repeats.
    #[test]
    fn values_equal_a_plain_minimax_in_any_order_of_storing(seed: u64) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let root: Position = "k7/p7/P7/8/8/p7/P7/K7 w - - 0 1".parse().unwrap();
        let (mut graph, mut position) = (Graph::new(), root);
        for _ in 0..24 {
            let mut moves = position.legal_moves().to_vec();
            moves.retain(|mv| !matches!(mv.to().to_string().as_bytes(), [b'd'..=b'h', _] | [_, b'2'..=b'7']));
            moves.shuffle(&mut rng);
            let stored = &mut graph.entry(position.key()).or_insert((position, Vec::new())).1;
            for &mv in position.legal_moves().iter().filter(|&&mv| mv == moves[0] || rng.random_bool(0.2)).collect::<Vec<_>>() {
                if stored.iter().all(|&(known, _)| known != mv) {
                    stored.push((mv, rng.random_range(-300..300)));
                }
            }
            position = position.play_unchecked(moves[0]);
        }
        let mut searches: Vec<_> = graph.values().flat_map(|(at, moves)| moves.iter().map(move |it| (at, it))).collect();
        searches.shuffle(&mut rng);

        let (_folder, path) = place();
        let mut learner = learner(&path);
        for (&at, &(mv, cp)) in searches {
            let (game, line) = (Game::from(at), [mv]);
            let plan = learner.plan(&game, Occasion::Mate, &[]);
            learner.record(&game, &plan, &[Finding::new(&line, Score::cp(cp), 10)], Duration::ZERO);
        }
        let table = learner.store().table();
        for (at, _) in graph.values() {
            let value = table.view(Profile::default()).tree(&[*at], 1000).lines()[0].score;
            prop_assert_eq!(value.raw(), minimax(&graph, at, &mut Vec::new()), "{}", at);
        }
    }
}
