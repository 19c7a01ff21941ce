//! Training a model of people's moves.

use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use tabiya_board::{Game, Position};
use tabiya_human::{Candidates, Learner, Model};
use tabiya_pgn::{Filter, Reader};
use tabiya_train::Interrupt;
use tabiya_train::human::{
    CHECKPOINT, CURVES, Epoch, Games, MODEL, SCORES, Session, Settings, TrainError, Trainer,
};
use tempfile::tempdir;

/// Twenty games in which Ann opens with h4, each with another reply.
fn anns_games(rating: u16) -> String {
    let mut game = Game::default();
    game.play_san("h4").unwrap();
    game.position().legal_moves().iter().fold(String::new(), |mut pgn, &reply| {
        let reply = game.position().san(reply);
        let tags = format!(
            "[White \"Ann\"]\n[WhiteElo \"{rating}\"]\n[Black \"Bo\"]\n[BlackElo \"2000\"]"
        );
        writeln!(pgn, "{tags}\n\n1. h4 {reply} *\n").unwrap();
        pgn
    })
}

fn read(pgn: &str, player: Option<&str>, mut games: Games) -> Games {
    let mut filter = Filter::default();
    if let Some(name) = player {
        filter.set("player", name).unwrap();
    }
    Reader::new(pgn.as_bytes()).for_each(|record| games.add(&record.unwrap(), &filter));
    games
}

fn ann() -> Games {
    read(&anns_games(1100), Some("Ann"), Games::new(1000))
}

fn settings() -> Settings {
    Settings::adapting().with_epochs(2).with_batch(3).with_rate(0.01)
}

fn finish(settings: &Settings, games: Games, session: Session) -> Result<Trainer, TrainError> {
    let mut trainer = Trainer::open(settings, games, session)?;
    while trainer.next_epoch(&mut |_| {})?.is_some() {}
    Ok(trainer)
}

fn adapting(folder: &Path) -> Session {
    Session::new(folder).with_start_from(Some(Model::embedded()))
}

#[test]
fn a_model_takes_on_one_players_habit_and_rating() {
    let folder = tempdir().unwrap();
    let trainer = finish(&settings(), ann(), adapting(folder.path())).unwrap();
    assert_eq!((trainer.training_positions(), trainer.held_out_positions()), (18, 2));
    let hits = |epoch: usize| trainer.history()[epoch].held_out.total().unwrap().hits;
    assert_eq!((hits(0), hits(2)), (0, 2));

    let model = Model::read(folder.path().join(MODEL)).unwrap();
    let candidates = Candidates::new(&Game::default());
    let h4 = candidates.index_of(Position::start().parse_san("h4").unwrap()).unwrap();
    let chance = |model: &Model| model.probabilities(&candidates, 1100.0)[h4];
    assert!(chance(&model) > 10.0 * chance(&Model::embedded()));
    assert_eq!(model.player_rating(), Some(1100.0));
    assert!(fs::read_to_string(folder.path().join(CURVES)).unwrap().contains("held out"));
    assert!(!folder.path().join(SCORES).exists());
}

#[test]
fn a_run_that_is_stopped_again_and_again_ends_as_an_unbroken_one() {
    let [whole, broken] = [(); 2].map(|()| tempdir().unwrap());
    let unbroken = finish(&settings(), ann(), Session::new(whole.path())).unwrap();
    // In the search, in the first epoch, and in the second.
    for (polls, epochs) in [(5, 0), (23, 0), (30, 1)] {
        let count = AtomicU32::new(0);
        let interrupt = Interrupt::when(move || count.fetch_add(1, Ordering::Relaxed) >= polls);
        let stopped =
            finish(&settings(), ann(), Session::new(broken.path()).with_interrupt(interrupt));
        assert!(matches!(stopped, Err(TrainError::Interrupted)), "{polls}");
        assert_eq!(
            Trainer::open(&settings(), ann(), Session::new(broken.path())).unwrap().history().len(),
            epochs
        );
        for entry in fs::read_dir(broken.path().join(SCORES)).into_iter().flatten() {
            fs::write(entry.unwrap().path(), "damaged").unwrap();
        }
    }
    let session = Session::new(broken.path()).with_threads(NonZeroUsize::new(2).unwrap());
    assert_eq!(finish(&settings(), ann(), session).unwrap().history(), unbroken.history());
    let [whole, broken] =
        [whole, broken].map(|folder| Model::read(folder.path().join(MODEL)).unwrap());
    assert_eq!(whole, broken);
}

#[test]
fn another_run_or_a_strangers_file_is_left_alone() {
    let folder = tempdir().unwrap();
    let (here, once) = (folder.path(), settings().with_epochs(1).with_batch(99));
    let refusal = |settings: &Settings, games, session| {
        Trainer::open(settings, games, session).unwrap_err().to_string()
    };
    fs::write(here.join(MODEL), "mine").unwrap();
    assert!(refusal(&once, ann(), Session::new(here)).contains("already exists"));
    finish(&once, ann(), Session::new(here).with_force(true)).unwrap();

    let stronger = read(&anns_games(1200), Some("Ann"), Games::new(1000));
    assert!(refusal(&once, stronger, Session::new(here)).contains("a run with other games"));
    assert!(refusal(&once, ann(), adapting(here)).contains("another model to start from"));
    assert!(
        refusal(&once.clone().with_seed(2), ann(), Session::new(here))
            .contains("a run with seed 1")
    );
    fs::write(here.join(MODEL), "mine").unwrap();
    assert!(refusal(&once, ann(), Session::new(here)).contains("already exists"));

    // As after a kill between the checkpoint and the model.
    fs::remove_file(here.join(MODEL)).unwrap();
    Trainer::open(&once, ann(), Session::new(here)).unwrap();
    assert!(Model::read(here.join(MODEL)).is_ok());

    let mut bytes = fs::read(here.join(CHECKPOINT)).unwrap();
    for (at, message) in [(99, "damaged"), (8, "of version 254"), (0, "not a checkpoint")] {
        bytes[at] ^= 0xff;
        fs::write(here.join(CHECKPOINT), &bytes).unwrap();
        assert!(refusal(&once, ann(), Session::new(here)).contains(message), "{message}");
    }
}

#[test]
fn games_that_cannot_be_used_are_counted_by_cause() {
    let pgn = "[WhiteElo \"?\"]\n\n1. e4 e5 *\n\n[WhiteElo \"9999\"]\n\n1. d4 *\n\n\
               [BlackElo \"1500\"]\n\n1. c4 e5 *\n\n[WhiteElo \"1500\"]\n\n1. e4 -- 2. d4 *\n";
    let counts = read(pgn, None, Games::new(1000)).counts();
    assert_eq!(
        (counts.unrated, counts.half_rated, counts.without_moves, counts.positions),
        (2, 1, 1, 1)
    );
    let counts = read(pgn, None, Games::new(1000).with_assumed_rating(Some(1200))).counts();
    assert_eq!((counts.unrated, counts.positions), (0, 5));
}

#[test]
fn a_full_sample_keeps_the_rare_rating() {
    let (folder, pgn) = (tempdir().unwrap(), anns_games(1100).repeat(9) + &anns_games(2500));
    let games = read(&pgn, Some("Ann"), Games::new(40));
    assert_eq!((games.counts().positions, games.positions()), (200, 40));
    finish(&settings().with_epochs(1).with_batch(99), games, Session::new(folder.path())).unwrap();
    assert_eq!(Model::read(folder.path().join(MODEL)).unwrap().player_rating(), Some(1800.0));
}

#[test]
fn a_checkpoint_of_version_1_continues() {
    // The run began from even weights, so that its checkpoint compresses well.
    let mut weights = Learner::from_model(&Model::embedded()).weights();
    weights.fill(1.0 / 64.0);
    let start = Learner::from_weights(&weights).unwrap().model(None);
    let folder = tempdir().unwrap();
    let fixture =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/training/human-version-1.checkpoint");
    fs::copy(fixture, folder.path().join(CHECKPOINT)).unwrap();

    let session = Session::new(folder.path()).with_start_from(Some(start));
    let mut trainer = Trainer::open(&settings(), ann(), session).unwrap();
    let loss = |epoch: &Epoch| epoch.training.unwrap().loss();
    let first = loss(&trainer.history()[1]);
    let second = trainer.next_epoch(&mut |_| {}).unwrap().unwrap();
    assert!(second.number == 2 && loss(&second) < first / 2.0, "{first}, {second:?}");
}
