use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use tabiya_nnue::{FloatNetwork, Network};
use tabiya_train::generations::{
    BEST, Event, Generation, Loop, LoopError, PLOT, Pairs, Session, Settings, TABLE, Table,
};
use tabiya_train::nnue::Growth;
use tabiya_train::{Interrupt, datagen, nnue};
use tempfile::tempdir;

use crate::support::{fixture, random_game, save};

/// A network that scores every position zero, but whose neurons are ready to learn.
fn ignorant() -> Network {
    let mut float = FloatNetwork::zeroed(32);
    for (index, weight) in float.input_weights.iter_mut().enumerate() {
        *weight = (index * 7919 % 21) as f32 / 255.0 - 0.04;
    }
    float.input_biases.fill(0.3);
    (float.result_share, float.scale) = (0.0, 200.0);
    Network::quantise(&float).unwrap()
}

fn tiny() -> Settings {
    Settings::default()
        .with_self_play(datagen::Settings::new(1).with_games(1).with_opening_limit(20_000))
        .with_positions(150)
        .with_training(nnue::Settings::default().with_epochs(2).with_batch(256).with_rate(0.01))
        .with_match_games(2)
        .with_match_nodes(1)
}

fn session(folder: &Path) -> Session {
    Session::new(folder).with_start_from(Some(ignorant()))
}

fn run(settings: &Settings, folder: &Path) -> Result<Generation, LoopError> {
    let mut training = Loop::open(settings.clone(), session(folder))?;
    Ok(training.next_generation(&|_| {})?.unwrap().clone())
}

/// Hands over games that are scored by material.
fn deliver(folder: &Path, name: &str, games: std::ops::Range<u64>) -> u64 {
    fs::create_dir_all(folder.join(name)).unwrap();
    save(&folder.join(name), games.start, &games.map(random_game).collect::<Vec<_>>()).positions()
}

#[test]
fn shards_from_elsewhere_train_a_candidate_that_wins_its_match() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let positions = deliver(here, "incoming/far", 0..150);
    fs::write(here.join("incoming/half-copied.shard"), b"TABSHARD\x01\0\0\0").unwrap();
    let settings = tiny()
        .with_match_games(16)
        .with_growth(Growth::default().with_king_buckets(Some(2)).with_output_buckets(Some(2)));
    let settings = settings.with_training(tiny().training.with_epochs(4).with_rate(0.03));
    let mut training = Loop::open(settings, session(here)).unwrap();
    let skipped = AtomicU64::new(0);
    let count = |event: Event<'_>| {
        skipped.fetch_add(matches!(event, Event::Skipped(_)).into(), Ordering::Relaxed);
    };
    let generation = training.next_generation(&count).unwrap().unwrap().clone();

    assert!(generation.is_promoted && generation.pairs.elo() > 100.0, "{generation:?}");
    assert_eq!((generation.new_positions, generation.pairs.games()), (positions, 16));
    assert_eq!(skipped.into_inner(), 1);
    assert!(!here.join("self-play").exists() && !here.join("training").exists());
    for name in [BEST, "networks/0001.nnue"] {
        let best = Network::load(here.join(name)).unwrap();
        assert_eq!((best.checksum(), best.buckets().kings()), (generation.network, 2));
    }
    assert_eq!(fs::read_to_string(here.join(TABLE)).unwrap(), Table(&[generation]).to_string());
    assert!(fs::read_to_string(here.join(PLOT)).unwrap().contains("Elo over the start"));
}

#[test]
fn a_loop_interrupted_at_every_stage_ends_as_one_that_was_not() {
    let (whole, parts) = (tempdir().unwrap(), tempdir().unwrap());
    let settings = tiny().with_positions(1).with_margin(-100.0);
    let expected = [(); 2].map(|()| run(&settings, whole.path()).unwrap());

    let (mut allowed, mut interruptions) = (1, 0);
    loop {
        let polls = Arc::new(AtomicU64::new(0));
        let interrupt = Interrupt::when(move || polls.fetch_add(1, Ordering::Relaxed) >= allowed);
        let session = session(parts.path()).with_interrupt(interrupt);
        let mut training = Loop::open(settings.clone(), session).unwrap();
        if training.generations().len() == 2 {
            assert_eq!(training.generations(), expected);
            break;
        }
        let is_finished = training.next_generation(&|_| {}).unwrap().is_some();
        interruptions += u32::from(!is_finished);
        allowed = if is_finished { 1 } else { allowed * 3 };
        fs::write(parts.path().join("networks/.tmpAb3xYz"), "cut short by a kill").unwrap();
    }
    assert!(interruptions >= 6, "{interruptions}");
    assert_eq!(fs::read_dir(parts.path().join("networks")).unwrap().count(), 3);
    assert!(
        fs::read(whole.path().join(BEST)).unwrap() == fs::read(parts.path().join(BEST)).unwrap()
    );
}

#[test]
fn a_candidate_that_fails_leaves_the_best_alone_and_the_window_grows() {
    let folder = tempdir().unwrap();
    let settings = tiny().with_margin(100.0);
    let [first, second] = [(); 2].map(|()| run(&settings, folder.path()).unwrap());
    assert!(!first.is_promoted && !second.is_promoted && second.new_positions >= 150);
    assert!(second.training_positions > first.training_positions);
    assert_eq!(Network::load(folder.path().join(BEST)).unwrap(), ignorant());

    let third = run(&settings.with_window(1), folder.path()).unwrap();
    assert!(third.training_positions <= third.new_positions);
}

#[test]
fn changes_too_small_to_survive_rounding_add_up_over_generations() {
    let input_weights =
        |folder: &Path| Network::load(folder.join(BEST)).unwrap().to_float().unwrap().input_weights;
    let (kept, lost) = (tempdir().unwrap(), tempdir().unwrap());
    for folder in [kept.path(), lost.path()] {
        // The first generation gives the neurons a say, without which their inputs have no gradient.
        deliver(folder, "incoming/0", 0..4);
        run(&tiny().with_positions(1).with_margin(-100.0), folder).unwrap();
        fs::remove_file(folder.join("best.checkpoint")).unwrap();
    }
    let before = input_weights(kept.path());

    // Adam's first step moves a weight by the rate, and rounding undoes less than 0.5 / 255.
    let one_step = tiny().training.with_epochs(1).with_batch(4096).with_factorise(false);
    let training = one_step.with_rate(0.3 / 255.0).with_final_rate(0.3 / 255.0);
    let settings = tiny().with_positions(1).with_margin(-100.0).with_training(training);
    for number in 1..=2 {
        for folder in [kept.path(), lost.path()] {
            deliver(folder, &format!("incoming/{number}"), 4 * number..4 * number + 4);
            assert!(run(&settings, folder).unwrap().is_promoted);
        }
        fs::write(lost.path().join("best.checkpoint"), "damaged").unwrap();
    }
    assert!(input_weights(lost.path()) == before);
    assert!(input_weights(kept.path()) != before);
}

#[test]
fn the_cap_on_disk_deletes_the_oldest_games_that_were_handed_over() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let settings = tiny().with_margin(100.0).with_disk_megabytes(Some(2));
    for (name, games) in [("mine", 0..10), ("incoming/old", 10..20), ("incoming/new", 20..30)] {
        deliver(here, name, games);
        run(&settings, here).unwrap();
    }
    deliver(here, "incoming/newest", 30..40);
    let exist = || {
        ["mine/0", "incoming/old/10", "incoming/new/20", "incoming/newest/30"]
            .map(|name| here.join(format!("{name}.shard")).exists())
    };
    // Ballast grows in steps smaller than a shard, so the shards go one by one.
    let ballast = fs::File::create(here.join("ballast")).unwrap();
    let (mut seen, mut bytes) = (vec![exist()], 300_000);
    let error = loop {
        bytes += 4_000;
        ballast.set_len(bytes).unwrap();
        let stop = Arc::new(AtomicU64::new(0));
        let stopped = Arc::clone(&stop);
        let interrupt = Interrupt::when(move || stopped.load(Ordering::Relaxed) > 0);
        let settings = settings.clone().with_positions(1_000_000);
        let mut training = Loop::open(settings, session(here).with_interrupt(interrupt)).unwrap();
        if let Err(error) = training.next_generation(&|_| stop.store(1, Ordering::Relaxed)) {
            break error;
        }
        seen.push(exist());
    };
    seen.dedup();
    assert_eq!(seen, [[true; 4], [true, false, true, true], [true, false, false, true]]);
    assert!(matches!(error, LoopError::DiskCap(3)), "{error}");
}

#[test]
fn a_delivery_beyond_the_cap_is_trained_on_and_then_deleted() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let settings = tiny().with_margin(100.0).with_disk_megabytes(Some(2));
    let positions = deliver(here, "incoming/flood", 0..10);
    let shard = fs::read(here.join("incoming/flood/0.shard")).unwrap();
    for copy in 0..(2 << 20) / shard.len() {
        fs::write(here.join(format!("incoming/flood/copy-{copy}.shard")), &shard).unwrap();
    }
    let count = || fs::read_dir(here.join("incoming/flood")).unwrap().count();
    let delivered = count();
    assert_eq!((run(&settings, here).unwrap().new_positions, count()), (positions, delivered));
    run(&settings, here).unwrap();
    assert!(count() < delivered);
}

/// Runs a generation until `is_time` holds for an event, and returns the games of the first match event.
fn stop_at(settings: &Settings, folder: &Path, is_time: fn(Event<'_>) -> bool) -> Option<u64> {
    let (stop, first) = (Arc::new(AtomicBool::new(false)), OnceLock::new());
    let stopped = Arc::clone(&stop);
    let interrupt = Interrupt::when(move || stopped.load(Ordering::Relaxed));
    let session = session(folder).with_threads(NonZeroUsize::MIN).with_interrupt(interrupt);
    let watch = |event: Event<'_>| {
        if let Event::Match { pairs, .. } = event {
            first.get_or_init(|| pairs.games());
        }
        stop.fetch_or(is_time(event), Ordering::Relaxed);
    };
    let mut training = Loop::open(settings.clone(), session).unwrap();
    assert!(training.next_generation(&watch).unwrap().is_none());
    first.into_inner()
}

#[test]
fn a_match_goes_on_from_its_saved_score_unless_the_candidate_has_changed() {
    let folder = tempdir().unwrap();
    let settings = tiny().with_match_games(100);
    let under_way =
        |event: Event<'_>| matches!(event, Event::Match { pairs, .. } if pairs.games() > 0);
    assert_eq!(stop_at(&settings, folder.path(), under_way), Some(0));
    assert_eq!(stop_at(&settings, folder.path(), under_way), Some(32));
    let slower = settings.with_training(tiny().training.with_rate(0.005));
    assert_eq!(stop_at(&slower, folder.path(), under_way), Some(0));
}

#[test]
fn a_damaged_shard_of_its_own_is_played_again() {
    let folder = tempdir().unwrap();
    let settings = tiny().with_positions(1_000);
    stop_at(&settings, folder.path(), |it| matches!(it, Event::SelfPlay { done: 1.., .. }));
    let own = fs::read_dir(folder.path().join("self-play")).unwrap().next().unwrap().unwrap();
    let path = own.path().join("00000000.shard");
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..20]).unwrap();
    run(&settings, folder.path()).unwrap();
    assert!(fs::read(&path).unwrap() == whole);
}

#[test]
fn what_is_not_the_loops_own_is_refused_and_left_alone() {
    for name in
        [BEST, "best.checkpoint", TABLE, "networks/0000.nnue", "training/notes.txt", "loop.json"]
    {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, "mine").unwrap();
        let error = Loop::open(tiny(), session(folder.path())).unwrap_err();
        assert!(matches!(error, LoopError::Foreign(_) | LoopError::State { .. }), "{error}");
        assert_eq!(fs::read_to_string(path).unwrap(), "mine");
    }

    let folder = tempdir().unwrap();
    let open = |settings, session| Loop::open(settings, session).unwrap_err();
    let running = Loop::open(tiny(), session(folder.path())).unwrap();
    assert!(matches!(open(tiny(), session(folder.path())), LoopError::Busy(_)));
    drop(running);
    let other = ignorant().with_scale(300.0).unwrap();
    let restarted = session(folder.path()).with_start_from(Some(other.clone()));
    assert!(matches!(open(tiny(), restarted), LoopError::OtherStart(_)));
    let bad_shape = open(
        tiny().with_growth(Growth::default().with_king_buckets(Some(3))),
        session(folder.path()),
    );
    assert!(bad_shape.to_string().contains("1, 2, 4 or 8 king buckets"), "{bad_shape}");
    fs::write(folder.path().join(BEST), other.to_bytes()).unwrap();
    assert!(matches!(open(tiny(), session(folder.path())), LoopError::Foreign(_)));
}

#[test]
fn state_version_1_opens_and_a_later_one_is_refused() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::create_dir(here.join("networks")).unwrap();
    fs::copy(fixture("../network-v1.nnue"), here.join("networks/0001.nnue")).unwrap();
    let text = fs::read_to_string(fixture("loop-version-1.json")).unwrap();
    fs::write(here.join("loop.json"), &text).unwrap();
    let training = Loop::open(tiny(), Session::new(here)).unwrap();
    assert_eq!(training.best().checksum(), 0xe4c5_d6c9);
    assert_eq!(training.generations()[1].pairs, Pairs([20, 60, 100, 40, 10]));
    drop(training);
    assert_eq!(
        fs::read_to_string(here.join(TABLE)).unwrap(),
        "generation        new    trained   games     elo     +/-  promoted   total  network\n\
         \x20        1       5000       3500     460   +30.2    21.9       yes   +30.2  e4c5d6c9\n\
         \x20        2       5100       7000     460   -30.2    21.9        no   +30.2  00000007\n"
    );

    fs::write(here.join("loop.json"), text.replace("\"version\": 1", "\"version\": 2")).unwrap();
    let message = Loop::open(tiny(), Session::new(here)).unwrap_err().to_string();
    assert!(message.contains("a loop of version 2"), "{message}");
}
