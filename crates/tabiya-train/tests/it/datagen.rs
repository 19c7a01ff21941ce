use std::fs;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tabiya_board::{Game, GameResult};
use tabiya_eval::TableResult;
use tabiya_hce::{Group, Hce, Weights};
use tabiya_syzygy::Tablebases;
use tabiya_train::datagen::{Settings, generate};
use tabiya_train::shard::{Job, Record, Shard};
use tabiya_train::{Interrupt, Player, Progress, Run, RunError};
use tempfile::tempdir;

use crate::support::records;

fn tiny(games: u32) -> Settings {
    Settings::new(50).with_games(games)
}

fn play(settings: &Settings, folder: &Path, shards: Range<u64>) -> Result<Progress, RunError> {
    generate(settings, &Player::hce(Weights::default()), &Run::new(folder, shards), &|_| {})
}

#[test]
fn a_shard_is_the_same_on_any_thread_and_in_any_order() {
    let (whole, pieces) = (tempdir().unwrap(), tempdir().unwrap());
    let run = Run::new(whole.path(), 0..3).with_threads(NonZeroUsize::new(3).unwrap());
    generate(&tiny(2), &Player::hce(Weights::default()), &run, &|_| {}).unwrap();

    play(&tiny(2), pieces.path(), 1..2).unwrap();
    let rest = play(&tiny(2), pieces.path(), 0..3).unwrap();
    assert_eq!((rest.skipped, rest.written), (1, 2));
    for number in 0..3 {
        let other = Run::new(pieces.path(), 0..3).path(number);
        assert_eq!(fs::read(run.path(number)).unwrap(), fs::read(other).unwrap());
    }
    assert_eq!(fs::read_dir(whole.path()).unwrap().count(), 3);

    let mut starts: Vec<_> =
        records(whole.path()).iter().map(|game| game.start().key().0).collect();
    starts.sort_unstable();
    starts.dedup();
    assert_eq!(starts.len(), 6);
}

#[test]
fn results_follow_the_rules_or_the_scores() {
    let folder = tempdir().unwrap();
    let settings = tiny(12).with_play_out_percent(50).with_chess960_percent(50).with_win_score(400);
    play(&settings, folder.path(), 0..1).unwrap();

    let games = records(folder.path());
    for record in &games {
        assert_eq!(record.scored(), record.plies().len());
        let mut game = Game::from(*record.start());
        for &(mv, _) in record.plies() {
            assert_eq!(game.ending(), None);
            game.play(mv).unwrap();
        }
        assert_eq!(game.ending().is_none(), record.adjudicated);
        if let Some(ending) = game.ending() {
            assert_eq!(record.result, Some(ending.result()));
        } else if let Some(winner) = record.result.and_then(GameResult::winner) {
            let last = record.labelled().last().unwrap();
            let sign = if last.position.side_to_move() == winner { 1 } else { -1 };
            assert!(sign * last.score.raw() >= settings.win_score);
        }
    }
    assert!(games.iter().any(|game| game.adjudicated));
    assert!(games.iter().any(|game| !game.adjudicated));
}

#[test]
fn a_folder_of_other_settings_or_with_damage_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    play(&tiny(1), folder.path(), 0..1).unwrap();
    let message = play(&tiny(2), folder.path(), 5..6).unwrap_err().to_string();
    assert!(message.contains("00000000.shard was made with games 1, not 2"), "{message}");

    let run = Run::new(folder.path(), 0..2);
    let other = Player::hce(Weights::default().without(Group::KingSafety));
    let message = generate(&tiny(1), &other, &run, &|_| {}).unwrap_err().to_string();
    assert!(message.contains("was made with evaluator hce"), "{message}");

    let mut bytes = fs::read(run.path(0)).unwrap();
    bytes.pop();
    fs::write(run.path(0), &bytes).unwrap();
    assert!(matches!(play(&tiny(1), folder.path(), 0..2), Err(RunError::Shard(_))));
    assert_eq!(fs::read(run.path(0)).unwrap(), bytes);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_setting_out_of_range_is_named() {
    let message = play(&tiny(0), tempdir().unwrap().path(), 0..1).unwrap_err().to_string();
    assert_eq!(message, "games is 0, but must be from 1 to 20000");
}

#[test]
fn a_build_that_searches_differently_is_refused() {
    let folder = tempdir().unwrap();
    let run = Run::new(folder.path(), 0..1);
    let [this, other] = [Weights::default(), Weights::default().without(Group::KingSafety)]
        .map(|weights| Player::new("one name", Hce::new(weights)));
    generate(&tiny(1), &this, &run, &|_| {}).unwrap();
    let message = generate(&tiny(1), &other, &run, &|_| {}).unwrap_err().to_string();
    assert!(message.contains("another build, which searches differently"), "{message}");

    let older = Job::new("datagen").with("chess960", 10);
    Shard::new(older, 0, &[]).unwrap().save(run.path(0)).unwrap();
    let message = generate(&tiny(1), &this, &run, &|_| {}).unwrap_err().to_string();
    assert!(message.contains("was made with an earlier release"), "{message}");
}

#[test]
fn an_interrupted_run_keeps_its_finished_shards_and_nothing_else() {
    let (folder, flag) = (tempdir().unwrap(), Arc::new(AtomicBool::new(false)));
    let raised = Arc::clone(&flag);
    let interrupt = Interrupt::when(move || raised.load(Ordering::Relaxed));
    let run = Run::new(folder.path(), 0..1000).with_interrupt(interrupt);
    let report = |progress: Progress| flag.store(progress.written == 2, Ordering::Relaxed);
    assert_eq!(
        generate(&tiny(1), &Player::hce(Weights::default()), &run, &report).unwrap().written,
        2
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn endings_start_with_few_men_and_are_played_out() {
    let folder = tempdir().unwrap();
    play(&Settings::new(1).with_games(40).with_ending_percent(100), folder.path(), 0..1).unwrap();
    let games = records(folder.path());
    assert!(games.iter().all(|game| !game.adjudicated));
    let mut men: Vec<_> = games.iter().map(|game| game.start().occupied().count()).collect();
    men.sort_unstable();
    men.dedup();
    assert_eq!(men, [3, 4, 5, 6, 7]);
}

#[test]
#[ignore = "needs the tables in syzygy, in the folder that TABIYA_DATA names"]
fn tablebases_give_the_result_and_the_side_of_every_score() {
    let data = std::env::var_os("TABIYA_DATA").expect("TABIYA_DATA names the data folder");
    let tables = Arc::new(Tablebases::open(Path::new(&data).join("syzygy")));
    let player = Player::hce(Weights::default()).with_label_tables(Arc::clone(&tables));
    let (folder, settings) = (tempdir().unwrap(), tiny(100).with_ending_percent(100));
    generate(&settings, &player, &Run::new(folder.path(), 0..1), &|_| {}).unwrap();

    let mut seen = [0; 3];
    for labelled in records(folder.path()).iter().flat_map(Record::labelled) {
        let (half_points, scores) = match tables.result(&labelled.position) {
            Ok(TableResult::Win) => (2, 500..i32::MAX),
            Ok(TableResult::Loss) => (0, i32::MIN..-499),
            Ok(_) => (1, 0..1),
            Err(_) => continue,
        };
        let points = labelled.result.unwrap().points(labelled.position.side_to_move());
        assert!((2.0 * points) as usize == half_points && scores.contains(&labelled.score.raw()));
        seen[half_points] += 1;
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}
