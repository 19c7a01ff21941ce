//! The backup, and the journal that lets another process finish it.

use std::fs;

use proptest::prelude::*;
use tabiya_board::GameResult;
use tabiya_eval::Score;
use tabiya_experience::{Backup, Entry, ScoredGame, Store};

use crate::{
    config, events, fixture, game, journals, learner, mv, place, play, saved, search, values,
};

const LOSS: &str = "e4:40 e5 Nf3:20 Nc6 Bc4:-100 Nf6 Ng5:-400";
/// -50 + 0.495 * -400 = -248; 10 + 0.495 * -248 = -112.76; 20 + 0.495 * -113 = -35.9.
const AFTER_LOSS: [i32; 4] = [-36, -113, -248, -400];

fn after(moves: &str, result: Option<GameResult>, change: fn(&mut Backup)) -> Vec<i32> {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    learner.settings.backup.iter_mut().for_each(change);
    play(&mut learner, moves);
    learner.end_game(result);
    assert!(journals(&path).is_empty());
    values(&path)
}

#[test]
fn it_equals_the_sequence_worked_by_hand() {
    assert_eq!(after(LOSS, None, |_| {}), AFTER_LOSS);
    // -75 + 0.2 * -400 = -155; 15 + 0.2 * -155 = -16; 30 + 0.2 * -16 = 26.8.
    assert_eq!(after(LOSS, None, |b| (b.alpha, b.gamma) = (0.25, 0.8)), [27, -16, -155, -400]);
}

#[test]
fn a_second_game_starts_from_the_learned_values() {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    for _ in 0..2 {
        play(&mut learner, LOSS);
        learner.end_game(None);
    }
    // -124 - 198 = -322; -56.5 + 0.495 * -322 = -215.9; -18 + 0.495 * -216 = -124.9.
    assert_eq!(values(&path), [-125, -216, -322, -400]);
    assert_eq!((saved(&path)[0].entry.games, saved(&path)[0].entry.score), (2, Score::cp(40)));
}

#[test]
fn the_other_sides_score_is_negated() {
    // -10 + 0.495 * -400 = -208; 20 + 0.495 * 208 = 122.96.
    assert_eq!(after("e4:40 e5:-20 Nf3:400", None, |_| {}), [123, -208, 400]);
}

#[test]
fn a_mate_stays_a_mate_and_makes_no_estimate_one() {
    // 100 + 0.495 * 1000 = 595.
    assert_eq!(after("e4:200 e5 Bc4:31995 Nc6 Qh5:31997", None, |_| {}), [595, 31995, 31997]);
    assert_eq!(after("e4:-3000 e5 Bc4:-31996", None, |_| {}), [-2985, -31996]);
}

#[test]
fn only_decisive_games_count_unless_draws_are_wanted() {
    let level = "e4:40 e5 Nf3:200";
    assert_eq!(after(level, None, |_| {}), [40, 200]);
    assert_eq!(after(LOSS, Some(GameResult::Draw), |_| {}), [40, 20, -100, -400]);
    assert_eq!(after(level, None, |b| b.draws = true), [119, 200]);
    // 100 + 0 = 100; 20 + 49.5 = 69.5.
    assert_eq!(after(level, Some(GameResult::Draw), |b| b.draws = true), [70, 100]);
    // 100 - 495 = -395; 20 + 0.495 * -395 = -175.5.
    assert_eq!(after(level, Some(GameResult::BlackWins), |_| {}), [-176, -395]);
}

#[test]
fn a_move_that_was_not_played_is_not_blamed() {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    let mut game = play(&mut learner, "e4:40 e5");
    search(&mut learner, &game, "Nf3", Score::cp(100), 10);
    for san in ["Ba6", "bxa6"] {
        game.play_san(san).unwrap();
        learner.move_played(&game);
    }
    search(&mut learner, &game, "Nf3", Score::cp(-400), 10);
    learner.end_game(None);
    assert_eq!(values(&path), [70, 100, -400]);
}

#[test]
fn a_result_does_not_reach_a_last_move_that_was_not_played() {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    search(&mut learner, &game(""), "d4", Score::cp(20), 10);
    play(&mut learner, "f3 e5 g4 Qh4#");
    learner.end_game(Some(GameResult::BlackWins));
    assert_eq!(values(&path), [20]);
}

#[test]
fn an_abandoned_game_is_backed_up_once_and_a_live_one_never() {
    let (_folder, path) = place();
    let (mut first, mut second) = (learner(&path), learner(&path));
    play(&mut first, LOSS);
    second.end_game(None);
    assert_eq!(values(&path), [40, 20, -100, -400]);

    drop(first);
    second.settings.read_only = true;
    second.end_game(None);
    assert_eq!(journals(&path).len(), 1);

    let mut third = learner(&path);
    third.catch_up();
    assert_eq!(events(&mut third), "learned from an interrupted game: 4 moves backed up");
    learner(&path).catch_up();
    assert_eq!((values(&path), journals(&path).len()), (AFTER_LOSS.to_vec(), 0));
}

#[test]
fn a_torn_journal_loses_only_its_last_move() {
    let (_folder, path) = place();
    play(&mut learner(&path), &format!("{LOSS} d5 exd5:-900"));
    let journal = &journals(&path)[0];
    let bytes = fs::read(journal).unwrap();
    fs::write(journal, &bytes[..bytes.len() - 3]).unwrap();
    learner(&path).catch_up();
    assert_eq!(values(&path)[..4], AFTER_LOSS);
}

#[test]
fn a_backup_that_was_cut_short_is_completed_and_not_repeated() {
    let (_folder, path) = place();
    let mut first = learner(&path);
    play(&mut first, LOSS);
    // With the lock out of reach, the outcome gets into the journal but not into the file.
    let lock = path.with_added_extension("work").join("write.lock");
    fs::remove_file(&lock).unwrap();
    fs::create_dir(&lock).unwrap();
    first.end_game(None);
    assert!(events(&mut first).contains("failed"));
    drop(first);
    fs::remove_dir(&lock).unwrap();

    let journal = &journals(&path)[0];
    let concluded = fs::read(journal).unwrap();
    for _ in 0..2 {
        fs::write(journal, &concluded).unwrap();
        learner(&path).catch_up();
        assert_eq!(values(&path), AFTER_LOSS);
    }
}

#[test]
fn version_1_of_the_table_and_of_the_journal_still_open() {
    let (_folder, path) = place();
    fs::copy(fixture("version-1.experience"), &path).unwrap();
    let store = Store::open_read_only(&path).unwrap();
    let describe =
        |e: &Entry| (e.mv, e.score.raw(), e.value.raw(), e.depth, e.games, e.is_in_doubt());
    let (start, moves) = (game(""), store.table().moves(game("").position()));
    let expected =
        [(mv(&start, "d4"), 25, 25, 10, 0, false), (mv(&start, "e4"), 40, -36, 10, 1, true)];
    assert_eq!(moves.iter().map(describe).collect::<Vec<_>>(), expected);
    assert_eq!((store.damage(), store.table().records().len()), (None, 6));

    fs::create_dir(path.with_added_extension("work")).unwrap();
    fs::copy(fixture("version-1.game"), path.with_added_extension("work").join("1.game")).unwrap();
    learner(&path).catch_up();
    assert_eq!(values(&path)[4..], [508, 31999]);
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn values_stay_within_the_scores_and_either_colour_learns_alike(
        scores in prop::collection::vec(-2000..2000, 2..8),
        alpha in 0.0..=1.0,
        gamma in 0.0..=1.0,
    ) {
        let game = game("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6");
        let mut backup = Backup::default();
        (backup.alpha, backup.gamma, backup.draws) = (alpha, gamma, true);
        let [plain, negated] = [1, -1].map(|sign| {
            let (_folder, path) = place();
            let entry = |(&mv, &score): (_, &i32)| Some(Entry::new(mv, Score::cp(sign * score), 9));
            let entries: Vec<_> = game.moves().iter().zip(&scores).map(entry).collect();
            Store::open(&path).unwrap().add_game(&ScoredGame::new(game.clone(), entries), Some(backup)).unwrap();
            values(&path)
        });
        for (ply, value) in plain.iter().enumerate() {
            prop_assert!(value.abs() <= scores[ply..].iter().map(|s| s.abs()).max().unwrap());
            prop_assert_eq!(*value, -negated[ply]);
        }
    }
}
