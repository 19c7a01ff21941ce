//! Scores from elsewhere: how far they are trusted, and that a game counts once.

use std::fs;
use std::path::Path;
use std::time::Duration;

use tabiya_eval::{Guide, Score};
use tabiya_experience::shashchess::DEFAULT_PAWN;
use tabiya_experience::{
    Action, Backup, Book, Import, Occasion, Retention, ScoredGame, Statistics, Store,
};
use tabiya_pgn::Reader;

use crate::{FRAME, fixture, game, learner, mv, place, saved, search};

const LOSS: &str = "1. e4 {+0.40/10} e5 {-0.20/10} 2. Nf3 {+0.20/10} Nc6 {+0.10/10} 0-1\n\n";
const CLOCK: Occasion = Occasion::Clock {
    remaining: Duration::from_secs(10),
    increment: Duration::ZERO,
    moves_to_go: None,
};

fn games(pgn: &str) -> Vec<ScoredGame> {
    Reader::new(pgn.as_bytes()).map(|record| ScoredGame::from_pgn(&record.unwrap(), 10)).collect()
}

/// Imports with a backup, and returns the games of each record.
pub(crate) fn import(path: &Path, pgn: &str) -> Vec<u16> {
    let mut store = Store::open(path).unwrap();
    for game in games(pgn) {
        store.add_game(&game, Some(Backup::default())).unwrap();
    }
    saved(path).iter().map(|record| record.entry.games).collect()
}

#[test]
fn a_played_move_is_best_only_where_the_scores_show_it() {
    for (pgn, expected) in [
        ("1. g4 {[%eval -1.5,25]} *", &[false][..]),
        ("1. f3 e5 2. g4 {[%eval #-1]} *", &[false]),
        ("1. e4 {[%eval 0.2]} f6 {[%eval 0.6,30]} 2. d4 {[%eval 0.5]} *", &[true, false, true]),
        ("1. e4? {+0.2/9} e5 {-0.2/9} *", &[false, true]),
        ("1. g4 {+0.5/9} d5 {+1.0/9} 2. h3 {-1.0/9} *", &[false, true, true]),
    ] {
        let flags: Vec<_> = games(pgn)[0].entries.iter().flatten().map(|it| it.is_best).collect();
        assert_eq!(flags, expected, "{pgn}");
    }
}

/// Release 0.1.0 imported 1. g4, 2. g4 and 2... Qh4 as best moves, and then played the first.
#[test]
fn an_old_tables_blunders_need_a_search_to_agree_and_are_only_lower_bounds() {
    let (_folder, path) = place();
    fs::copy(fixture("version-1-blunders.experience"), &path).unwrap();
    let mut learner = learner(&path);
    for moves in ["", "f3 e5", "d4 e5 dxe5"] {
        let (game, mut guide) = (game(moves), learner.guide());
        let plan = learner.plan(&game, CLOCK, &[]);
        assert_eq!((plan.action(), plan.stored_line()), (Action::Search, None));
        assert_eq!(plan.overrule(Score::cp(-60), 1), None);
        guide.advise_root(&game, &mut []);
        assert!(!guide.recall(game.position()).unwrap().is_exact);
    }
    // Once the engine has searched for itself, the deeper blunder no longer hides its move.
    search(&mut learner, &game(""), "c4", Score::cp(14), 23);
    assert_eq!(learner.plan(&game(""), CLOCK, &[]).action(), Action::Play(mv(&game(""), "c4")));
}

#[test]
fn the_book_checks_an_imported_move_once() {
    let (_folder, path) = place();
    import(&path, "1. e4 {+0.30/30} *");
    let (mut learner, start) = (learner(&path), game(""));
    learner.settings.book = Some(Book::default());
    let plan = learner.plan(&start, CLOCK, &[]);
    assert_eq!(plan.action(), Action::Check(mv(&start, "e4")));
    let confirms = |cp, depth| plan.is_confirmed(Score::cp(cp), depth);
    assert_eq!([confirms(40, 9), confirms(40, 10), confirms(200, 10)], [false, true, false]);

    for (depth, is_settled) in [(2, false), (10, true)] {
        search(&mut learner, &start, "d4", Score::cp(40), depth);
        let action = learner.plan(&start, CLOCK, &[]).action();
        assert_eq!(action == Action::Play(mv(&start, "e4")), is_settled);
    }
}

#[test]
fn an_import_that_agrees_does_not_demote_the_engines_move() {
    let (_folder, path) = place();
    let (mut learner, before) = (learner(&path), game("e4 e5"));
    search(&mut learner, &before, "Nf3", Score::cp(30), 12);
    import(&path, "1. e4 e5 2. Nf3 {[%eval 0.2,30]} *");
    assert_eq!(learner.plan(&before, CLOCK, &[]).action(), Action::Play(mv(&before, "Nf3")));
}

#[test]
fn a_game_counts_once_through_imports_pruning_and_merging() {
    let (folder, path) = place();
    assert_eq!(import(&path, LOSS), [1; 4]);
    let bytes = fs::read(&path).unwrap();
    let reformatted = format!("[Event \"?\"]\n[Date \"????.??.??\"]\n[ECO \"C44\"]\n\n{LOSS}");
    import(&path, &[LOSS, &reformatted].concat());
    assert_eq!(fs::read(&path).unwrap(), bytes);

    let extended = format!("{LOSS}[Round \"2\"]\n\n{LOSS}");
    assert_eq!(import(&path, &extended), [2; 4]);
    Store::open(&path).unwrap().compact(Retention::default()).unwrap();
    let copy = folder.path().join("copy");
    Store::open(&copy).unwrap().merge_table(&Store::open(&path).unwrap().table()).unwrap();
    assert_eq!(import(&copy, &extended), [2; 4]);
    let Statistics { records, imported_games, .. } = Store::open(&copy).unwrap().statistics();
    assert_eq!((records, imported_games), (4, 2));
}

#[test]
fn an_import_that_is_cut_anywhere_never_counts_a_game_twice() {
    let (_folder, path) = place();
    import(&path, LOSS);
    let bytes = fs::read(&path).unwrap();
    for length in (0..bytes.len()).step_by(FRAME / 2) {
        fs::write(&path, &bytes[..length]).unwrap();
        assert!(import(&path, LOSS).iter().all(|&games| games <= 1), "cut at {length}");
    }
}

#[test]
fn an_unfinished_game_that_goes_on_backs_up_only_its_new_moves() {
    let (_folder, path) = place();
    let begun = "1. e4 {+0.40/10} f6 {-4.00/10}";
    assert_eq!(import(&path, &format!("{begun} *")), [1; 2]);
    assert_eq!(import(&path, &format!("{begun} 2. d4 {{+4.00/10}} 1-0")), [1; 3]);
}

#[test]
fn a_table_is_read_from_a_stream_and_other_files_are_named() {
    let bytes = fs::read(fixture("version-1.experience")).unwrap();
    let Ok(Import::Table(table, Some(damage))) =
        Import::read(&bytes[..bytes.len() - 3], DEFAULT_PAWN)
    else {
        panic!("not a damaged table")
    };
    assert_eq!((table.records().is_empty(), damage.bytes), (false, FRAME as u64 - 3));
    let journal = fs::read(fixture("version-1.game")).unwrap();
    assert!(Import::read(&*journal, DEFAULT_PAWN).unwrap_err().to_string().contains("journal"));
}
