use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabiya_board::Game;
use tabiya_board::cpu::Isa;
use tabiya_eval::{Bound, RootAdvice, Score, StoredEntry, TableResult};
use tabiya_search::{Control, Limits, MonteCarlo, Outcome, Search, Signals, TreeHelpers, TreeMode};

use crate::guides::{Scripted, san};
use crate::limits::{MILLISECOND, Ticker, on_the_clock};
use crate::results::checked_search;
use crate::{BACK_RANK, KIWIPETE, Material, best_san, game, random_games, searcher};

fn guided(guide: Scripted) -> MonteCarlo<Material, Scripted> {
    MonteCarlo::new(searcher().with_guide(guide))
}

fn single() -> MonteCarlo<Material, Scripted> {
    guided(Scripted::default())
}

fn multi(threads: usize) -> MonteCarlo<Material, Scripted> {
    let mut search = single();
    search.set_threads(threads);
    search.set_mode(TreeMode::Multi);
    search
}

fn visits(outcome: &Outcome) -> u64 {
    outcome.candidates.iter().map(|candidate| candidate.visits).sum()
}

fn ticked(limits: &Limits, signals: &Signals, mut at_depth: impl FnMut(u32)) -> Outcome {
    let control = Control { clock: &Ticker::default(), signals };
    single().search_with(&Game::default(), limits, control, &mut |report| at_depth(report.depth))
}

#[test]
fn visits_go_to_the_good_moves_and_every_move_is_listed() {
    let game = game("4k3/8/8/3q4/4P3/2N5/PP3PPP/4K3 w - - 0 1", "");
    let outcome = checked_search(&mut single(), &game, &Limits::nodes(30_000));
    assert_eq!(outcome.nodes, 30_000);
    assert_eq!(outcome.candidates.len(), game.position().legal_moves().len());
    assert_eq!(Some(outcome.candidates[0].mv), outcome.best_move());
    assert!(visits(&outcome) > 10);
    for candidate in &outcome.candidates {
        let takes_the_queen = game.position().is_noisy(candidate.mv);
        assert_eq!(takes_the_queen, candidate.visits > 0, "{candidate:?}");
        assert!(takes_the_queen || candidate.bound == Bound::Upper);
    }
}

#[test]
fn short_mates_are_proved_for_and_against() {
    for (fen, plies) in [
        (BACK_RANK, 1),
        ("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", 3),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 3),
        ("r6k/6pp/8/6N1/2Q5/8/8/6K1 w - - 0 1", 7),
    ] {
        for mut search in [single(), multi(3)] {
            let (mut game, mut limits) = (game(fen, ""), Limits::default());
            limits.mate = Some(plies / 2 + 1);
            let outcome = checked_search(&mut search, &game, &limits);
            assert_eq!(outcome.score(), Score::mate_in(plies), "{fen}");
            assert_eq!(outcome.lines[0].bound, Bound::Exact);
            game.play(outcome.best_move().unwrap()).unwrap();
            let reply = checked_search(&mut search, &game, &Limits::depth(12));
            assert_eq!(reply.score(), Score::mated_in(plies - 1), "{fen}");
        }
    }
}

#[test]
fn a_dead_draw_reaches_the_greatest_depth() {
    let outcome = single().search(&game("7k/8/8/8/8/8/8/K7 w - - 0 1", ""), &Limits::default());
    assert_eq!((outcome.depth, outcome.score()), (127, Score::ZERO));
}

#[test]
fn limits_of_time_hold_and_the_smallest_still_give_a_move() {
    let free = Signals::new();
    let elapsed = |limits| ticked(&limits, &free, |_| {}).elapsed.as_millis();
    assert!((40..=42).contains(&elapsed(Limits::move_time(40 * MILLISECOND))));
    assert!((10..200).contains(&elapsed(on_the_clock(1000 * MILLISECOND))));
    for limits in [Limits::nodes(0), Limits::depth(0), on_the_clock(Duration::ZERO)] {
        let outcome = ticked(&limits, &free, |_| {});
        assert!(outcome.depth == 1 && outcome.best_move().is_some(), "{limits:?}");
    }
    assert!((5000..15_000).contains(&ticked(&Limits::soft_nodes(5000), &free, |_| {}).nodes));
}

#[test]
fn pondering_outlasts_the_clock_and_stop_ends_it() {
    for hit in [true, false] {
        let signals = Signals::new();
        signals.set_pondering(true);
        let end = |depth| match depth {
            7.. if hit => signals.set_pondering(false),
            7.. => signals.stop(),
            _ => {}
        };
        assert_eq!(ticked(&on_the_clock(MILLISECOND), &signals, end).depth, 7);
    }
}

#[test]
fn several_lines_are_exact_in_order_and_all_explored() {
    let (game, mut limits) = (game(KIWIPETE, ""), Limits::depth(8));
    limits.root_moves = ["Bxa6", "dxe6", "a3", "Qxf6"].map(|text| san(&game, text)).into();
    limits.lines = 3;
    let outcome = checked_search(&mut single(), &game, &limits);
    assert_eq!((outcome.depth, outcome.lines.len(), outcome.candidates.len()), (8, 3, 4));
    assert!(outcome.lines.is_sorted_by(|a, b| a.score >= b.score));
    assert!(outcome.candidates[..3].iter().all(|it| it.bound == Bound::Exact && it.visits > 0));
}

#[test]
fn ranks_biases_tables_and_recollections_are_honoured() {
    let choose = |guide, game: &Game| {
        let outcome = guided(guide).search(game, &Limits::depth(8));
        (best_san(game, &outcome), outcome.score())
    };
    let back_rank = game(BACK_RANK, "");
    let mut advice = RootAdvice::new(san(&back_rank, "Kh1"));
    (advice.rank, advice.known) = (1, Some(Score::table_win_in(9)));
    let ranked = Scripted { advice: Some(advice), ..Scripted::default() };
    assert_eq!(choose(ranked, &back_rank), ("Kh1".into(), Score::table_win_in(9)));

    let start = Game::default();
    let mut advice = RootAdvice::new(san(&start, "Nh3"));
    advice.bias = 500;
    let (chosen, score) = choose(Scripted { advice: Some(advice), ..Scripted::default() }, &start);
    assert!(chosen == "Nh3" && score.raw().abs() < 100);

    let tables = Scripted { table: Some((3, TableResult::Loss)), ..Scripted::default() };
    let ending = game("3k4/3p4/8/8/8/8/3R4/4K3 w - - 0 1", "");
    assert_eq!(choose(tables, &ending), ("Rxd7+".into(), Score::table_win_in(1)));

    let mut after = start.clone();
    after.play_san("a3").unwrap();
    let known = StoredEntry::new(san(&after, "h6"), Score::cp(-700), 30);
    let memory = Some((after.position().key(), known));
    assert_eq!(choose(Scripted { memory, ..Scripted::default() }, &start).1, Score::cp(700));
}

#[test]
fn one_thread_repeats_itself_on_every_instruction_set_in_either_mode() {
    let (game, limits) = (game(KIWIPETE, ""), Limits::nodes(20_000));
    let expected = single().search(&game, &limits);
    let mut spare_threads = single();
    spare_threads.set_threads(4);
    for mut search in [spare_threads, multi(1)] {
        for isa in Isa::available() {
            search.searcher_mut().set_isa(isa);
            search.clear();
            let outcome = search.search(&game, &limits);
            assert_eq!(
                (&outcome.lines, &outcome.candidates),
                (&expected.lines, &expected.candidates)
            );
        }
    }
}

#[test]
fn helpers_grow_a_tree_beside_alpha_beta() {
    let signals = Signals::new();
    let control = Control { clock: &Ticker::default(), signals: &signals };
    let stop_when_grown = &mut |report: &Outcome| {
        if visits(report) >= 20 {
            signals.stop();
        }
    };
    let limits = Limits::depth(30);
    let outcome = multi(4).search_with(&Game::default(), &limits, control, stop_when_grown);
    assert!(visits(&outcome) >= 20 && outcome.candidates.len() == 20);
}

#[test]
fn the_tree_rests_without_a_share_or_above_its_score() {
    let grown = |threads, change: fn(&mut TreeHelpers)| {
        let (mut search, mut helpers) = (multi(threads), TreeHelpers::default());
        change(&mut helpers);
        search.set_helpers(helpers);
        search.search(&Game::default(), &Limits::depth(9)).candidates.len()
    };
    assert_eq!(grown(2, |it| it.percent = 0), 0);
    assert_eq!(grown(2, |it| it.threads = 0), 0);
    assert_eq!(grown(2, |it| it.max_score = Some(Score::cp(-200))), 0);
    assert_eq!(grown(1, |it| it.max_score = Some(Score::cp(200))), 0);
}

#[test]
fn the_tree_is_kept_for_the_moves_that_follow_and_for_nothing_else() {
    let is_kept = |change: fn(&mut MonteCarlo<Material, Scripted>, &mut Game)| {
        let (mut search, mut game) = (single(), Game::default());
        search.search(&game, &Limits::nodes(50_000).with_root_moves([san(&game, "e4")]));
        game.play_san("e4").unwrap();
        change(&mut search, &mut game);
        visits(&checked_search(&mut search, &game, &Limits::depth(1))) > 0
    };
    assert!(is_kept(|_, _| {}));
    assert!(!is_kept(|search, _| search.clear()));
    assert!(!is_kept(|search, _| search.searcher_mut().set_evaluator(Material::default())));
    assert!(!is_kept(|_, game| *game = Game::from(*game.position())));
}

#[test]
fn a_kept_tree_plays_soundly_up_to_the_mate() {
    let (mut search, mut game) = (single(), game("8/8/8/8/3k4/8/1R6/R3K3 w - - 0 1", ""));
    while game.ending().is_none() {
        let outcome = checked_search(&mut search, &game, &Limits::nodes(10_000));
        game.play(outcome.best_move().unwrap()).unwrap();
    }
    assert!(game.position().is_checkmate());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::with_cases(100)
    })]

    #[test]
    fn lines_are_sound_wherever_the_search_stops(
        game in random_games(),
        nodes in 1..20_000_u64,
        lines in 1..4_usize,
        threads in 1..4_usize,
    ) {
        let mut limits = Limits::nodes(nodes);
        limits.lines = lines;
        let outcome = checked_search(&mut multi(threads), &game, &limits);
        prop_assert_eq!(outcome.lines.len(), lines.min(game.position().legal_moves().len().max(1)));
    }
}
