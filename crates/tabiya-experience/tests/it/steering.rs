//! What a learner makes of its table before a search.

use std::time::Duration;

use tabiya_board::{Game, Position};
use tabiya_eval::{Guide, RootAdvice, Score};
use tabiya_experience::{Action, Book, Finding, Learner, Occasion};

use crate::{game, learner, mv, place, play, saved, search};

fn clock(seconds: u64) -> Occasion {
    let remaining = Duration::from_secs(seconds);
    Occasion::Clock { remaining, increment: Duration::ZERO, moves_to_go: None }
}

fn action(learner: &mut Learner, game: &Game, occasion: Occasion) -> Action {
    learner.plan(game, occasion, &[]).action()
}

/// The bias of 1. e4, and the score that is recalled after 1. e4 e5.
fn guidance(learner: &mut Learner, occasion: Occasion) -> (i32, Option<i32>) {
    let (start, mut guide) = (game(""), learner.guide());
    let mut advice = [RootAdvice::new(mv(&start, "e4"))];
    learner.plan(&start, occasion, &[]);
    guide.advise_root(&start, &mut advice);
    assert_eq!(guide.recall(game("a3").position()), None);
    (advice[0].bias, guide.recall(game("e4 e5").position()).map(|known| known.score.raw()))
}

#[test]
fn a_known_move_is_played_at_once_only_on_a_clock_that_offers_little_more() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    search(&mut learner, &start, "e4", Score::cp(30), 12);
    assert_eq!(action(&mut learner, &start, clock(60)), Action::Play(mv(&start, "e4")));
    for occasion in [clock(600), Occasion::Fixed, Occasion::ToDepth, Occasion::Analysis] {
        assert_eq!(action(&mut learner, &start, occasion), Action::Search);
    }
    assert_eq!(learner.plan(&start, clock(60), &[mv(&start, "d4")]).action(), Action::Search);
}

#[test]
fn the_book_obeys_its_depth_and_length_and_spares_analysis() {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    play(&mut learner, "e4:30 e5:-200 Nf3:30");
    let mut book = Book::default();
    (book.max_moves, learner.settings.steers) = (1, false);
    learner.settings.book = Some(book);
    assert_eq!(action(&mut learner, &game(""), clock(6000)), Action::Play(mv(&game(""), "e4")));
    assert_eq!(action(&mut learner, &game(""), Occasion::ToDepth), Action::Search);
    assert_eq!(action(&mut learner, &game("e4"), clock(6000)), Action::Search);
    assert_eq!(action(&mut learner, &game("e4 e5"), clock(6000)), Action::Search);
    assert_eq!(guidance(&mut learner, Occasion::Fixed), (0, None));
    book.min_depth = 11;
    learner.settings.book = Some(book);
    assert_eq!(action(&mut learner, &game(""), clock(6000)), Action::Search);
}

#[test]
fn a_line_that_lost_is_left_until_a_search_finds_nothing_better() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    play(&mut learner, "e4:40 e5 Nf3:20 Nc6 Bc4:-100 Nf6 Ng5:-400");
    learner.end_game(None);
    assert_eq!(action(&mut learner, &start, clock(60)), Action::Search);
    assert_eq!(guidance(&mut learner, clock(60)), (-76, Some(20)));
    assert_eq!(guidance(&mut learner, Occasion::Analysis), (0, Some(20)));
    assert_eq!(guidance(&mut learner, Occasion::Mate), (0, None));

    search(&mut learner, &start, "e4", Score::cp(50), 14);
    let entry = saved(&path)[0].entry;
    assert_eq!((entry.score.raw(), entry.depth, entry.value.raw()), (50, 14, -36));
    assert_eq!(action(&mut learner, &start, clock(60)), Action::Play(entry.mv));
}

#[test]
fn a_line_that_won_is_favoured_and_in_time_searched_deeper() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    for games in 0..8 {
        play(&mut learner, "e4:40 e5 Nf3:20 Nc6 Bc4:500");
        learner.end_game(None);
        let deepens = matches!(action(&mut learner, &start, clock(60)), Action::Deepen(_));
        assert_eq!(deepens, games >= 3);
    }
    assert_eq!(guidance(&mut learner, Occasion::Fixed), (100, Some(20)));

    let plan = learner.plan(&start, clock(60), &[]);
    let Action::Deepen(time) = plan.action() else { panic!("{plan:?}") };
    assert!(time > Duration::from_secs(2) && time <= Duration::from_secs(10));
    learner.record(&start, &plan, &[Finding::new(&[mv(&start, "e4")], Score::ZERO, 13)], time);
    assert_eq!(action(&mut learner, &start, clock(60)), Action::Play(mv(&start, "e4")));
}

#[test]
fn the_deeper_of_memory_and_search_stands_with_its_whole_line() {
    let (_folder, path) = place();
    let (mut learner, start, line) = (learner(&path), game(""), game("e4 e5 Nf3 Nc6 Bb5 a6"));
    let plan = learner.plan(&start, Occasion::Analysis, &[]);
    let second = [mv(&start, "d4")];
    let found =
        [Finding::new(line.moves(), Score::cp(30), 8), Finding::new(&second, Score::cp(20), 8)];
    learner.record(&start, &plan, &found, Duration::ZERO);
    assert_eq!(learner.store().table().moves(game("e4").position())[0].score, Score::cp(-30));
    assert!(!learner.store().table().moves(start.position())[1].is_best);

    let plan = learner.plan(&start, Occasion::Analysis, &[]);
    assert_eq!(
        plan.overrule(Score::ZERO, 7),
        Some(Finding::new(&line.moves()[..5], Score::cp(30), 8))
    );
    assert_eq!(plan.overrule(Score::ZERO, 8), None);
    assert_eq!(plan.overrule(Score::mate_in(3), 2), None);
}

#[test]
fn a_score_that_later_analysis_refutes_gives_way_to_a_shallower_one() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    play(&mut learner, "e4:40 e5 Nf3:-200");
    assert_eq!(learner.plan(&start, clock(60), &[]).stored_line(), None);
    search(&mut learner, &start, "e4", Score::cp(-190), 9);
    assert_eq!(learner.plan(&start, clock(60), &[]).stored_line().unwrap().score, Score::cp(-190));
}

#[test]
fn a_refuted_score_takes_its_thinking_time_with_it() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    play(&mut learner, "e4:40 e5 Nf3:-200");
    let (plan, line) = (learner.plan(&start, Occasion::Fixed, &[]), [mv(&start, "e4")]);
    let glance = Finding::new(&line, Score::cp(-190), 2);
    learner.record(&start, &plan, &[glance], Duration::from_millis(1));
    assert_eq!(action(&mut learner, &start, clock(60)), Action::Search);
}

#[test]
fn nothing_is_stored_or_trusted_where_the_history_matters() {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    search(&mut learner, &game(""), "e4", Score::cp(30), 12);
    let late: Position =
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 90 60".parse().unwrap();
    for game in [game("Nf3 Nf6 Ng1 Ng8"), late.into()] {
        assert_eq!(learner.plan(&game, clock(60), &[]).stored_line(), None);
        search(&mut learner, &game, "d4", Score::ZERO, 30);
    }
    assert_eq!(saved(&path).len(), 1);

    let about_to_repeat = game("Nf3 Nf6 Ng1");
    search(&mut learner, &about_to_repeat, "Ng8", Score::cp(300), 12);
    assert_eq!(action(&mut learner, &about_to_repeat, clock(60)), Action::Search);
}

#[test]
fn a_proof_outranks_any_estimate_and_a_longer_proof() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    search(&mut learner, &start, "d4", Score::cp(350), 40);
    search(&mut learner, &start, "e4", Score::cp(300), 30);
    search(&mut learner, &game("e4"), "f6", Score::cp(-300), 29);

    let (plan, line) = (learner.plan(&start, Occasion::Mate, &[]), game("e4 f6 d4 g5 Qh5#"));
    learner.record(
        &start,
        &plan,
        &[Finding::new(line.moves(), Score::mate_in(5), 3)],
        Duration::ZERO,
    );
    search(&mut learner, &start, "e4", Score::mate_in(9), 31);
    let plan = learner.plan(&start, Occasion::Analysis, &[]);
    assert_eq!(plan.stored_line(), Some(Finding::new(line.moves(), Score::mate_in(5), 31)));
    assert_eq!(learner.store().table().moves(game("e4").position())[0].score, Score::mated_in(4));
}

#[test]
fn a_deeper_search_that_refutes_a_move_ends_the_favour_that_games_won_it() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    play(&mut learner, "e4:40 e5 Nf3:900");
    learner.end_game(None);
    search(&mut learner, &start, "e4", Score::cp(-500), 20);
    assert_eq!(saved(&path)[0].entry.value, Score::cp(-500));
    learner.settings.book = Some(Book::default());
    assert_eq!(action(&mut learner, &start, Occasion::Fixed), Action::Search);
}

#[test]
fn a_deeper_search_that_finds_much_more_keeps_the_favour_that_games_won() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    play(&mut learner, "e4:40 e5 Nf3:900");
    learner.end_game(None);
    let favour = saved(&path)[0].entry.value.raw() - 40;
    assert!(favour > 0);
    search(&mut learner, &start, "e4", Score::cp(800), 20);
    assert_eq!(saved(&path)[0].entry.value, Score::cp(800 + favour));
}

#[test]
fn a_search_of_a_former_best_move_alone_does_not_restore_it() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    search(&mut learner, &start, "e4", Score::cp(30), 4);
    search(&mut learner, &start, "d4", Score::cp(200), 20);
    let only = [mv(&start, "e4")];
    let plan = learner.plan(&start, Occasion::Analysis, &only);
    learner.record(&start, &plan, &[Finding::new(&only, Score::cp(25), 25)], Duration::ZERO);
    assert_eq!(action(&mut learner, &start, clock(60)), Action::Play(mv(&start, "d4")));
}

#[test]
fn a_search_of_the_best_move_alone_confirms_or_demotes_it() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    let only = [mv(&start, "e4")];
    search(&mut learner, &start, "e4", Score::cp(40), 8);
    for (score, depth, is_best) in [(30, 9, true), (-200, 10, false)] {
        let plan = learner.plan(&start, Occasion::Analysis, &only);
        learner.record(
            &start,
            &plan,
            &[Finding::new(&only, Score::cp(score), depth)],
            Duration::ZERO,
        );
        assert_eq!(saved(&path)[0].entry.is_best, is_best);
    }
}

#[test]
fn a_long_analysis_is_stored_as_it_goes() {
    let (_folder, path) = place();
    let (mut learner, start, line) = (learner(&path), game(""), game("e4 e5 Nf3"));
    let found = [Finding::new(line.moves(), Score::cp(30), 20)];
    for (occasion, millis, is_stored) in [
        (clock(60), 5000, false),
        (Occasion::Analysis, 10, false),
        (Occasion::Analysis, 5000, true),
    ] {
        let plan = learner.plan(&start, occasion, &[]);
        learner.record_progress(&start, &plan, &found, Duration::from_millis(millis));
        assert_eq!(path.exists(), is_stored);
    }
    assert_eq!(saved(&path).len(), 1);
}

#[test]
fn a_search_that_scores_clearly_better_is_not_overruled() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    search(&mut learner, &start, "e4", Score::cp(-40), 20);
    let plan = learner.plan(&start, Occasion::Fixed, &[]);
    let overrules = |cp, depth| plan.overrule(Score::cp(cp), depth).is_some();
    assert_eq!([overrules(10, 19), overrules(30, 19), overrules(30, 10)], [true, false, false]);
    assert!(overrules(300, 9), "at under half the depth, a higher score proves nothing");
}

#[test]
fn a_move_that_only_a_shift_chose_is_played_again_but_is_not_the_positions_score() {
    let (_folder, path) = place();
    let (mut learner, start) = (learner(&path), game(""));
    play(&mut learner, "e4:40 e5 Nf3:-400");
    learner.end_game(None);
    search(&mut learner, &start, "a3", Score::cp(-30), 16);
    assert_eq!(action(&mut learner, &start, clock(60)), Action::Play(mv(&start, "a3")));

    let moves = learner.store().table().moves(start.position());
    assert!(moves.iter().any(|entry| entry.mv == mv(&start, "a3") && !entry.is_best));
    assert_eq!(learner.plan(&start, Occasion::Analysis, &[]).overrule(Score::ZERO, 12), None);
}

#[test]
fn the_book_completes_no_repetition() {
    let (_folder, path) = place();
    let (mut learner, shuffle) = (learner(&path), "Nf3 Nf6 Ng1 Ng8");
    play(&mut learner, "Nf3:10 Nf6:10 Ng1:10 Ng8:10");
    learner.settings.book = Some(Book::default());
    let mut so_far = Game::default();
    for (ply, &next) in game(&[shuffle, shuffle].join(" ")).moves().iter().enumerate() {
        let expected = if ply < 3 { Action::Play(next) } else { Action::Search };
        assert_eq!(action(&mut learner, &so_far, Occasion::Fixed), expected, "at ply {ply}");
        so_far.play(next).unwrap();
    }
}
