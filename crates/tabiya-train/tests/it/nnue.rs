use std::fs;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tabiya_eval::Evaluator;
use tabiya_nnue::{Buckets, Network, Nnue};
use tabiya_train::Interrupt;
use tabiya_train::nnue::{
    CHECKPOINT, Checkpoint, CheckpointError, Epoch, Growth, LOSS_CURVE, NETWORK, Session, Settings,
    Start, TrainError, Trainer,
};
use tabiya_train::shard::{Record, ShardSet};
use tempfile::tempdir;

use crate::support::{fixture, material, random_game, save};

fn games(folder: &Path, seeds: Range<u64>) -> ShardSet {
    save(folder, seeds.start, &seeds.map(random_game).collect::<Vec<_>>())
}

fn small(epochs: u32) -> Settings {
    Settings::default()
        .with_width(32)
        .with_epochs(epochs)
        .with_batch(256)
        .with_validation_percent(20.0)
}

fn open(settings: &Settings, shards: &ShardSet, folder: &Path) -> Result<Trainer, TrainError> {
    let session = Session::new(folder).with_threads(NonZeroUsize::new(2).unwrap());
    Trainer::open(settings, shards.clone(), session, &mut |_| {})
}

fn finish(mut trainer: Trainer) -> Vec<Epoch> {
    std::iter::from_fn(|| trainer.next_epoch(&mut |_| {}).unwrap()).collect()
}

fn held_out(epoch: &Epoch) -> f64 {
    epoch.validation.unwrap().score
}

#[test]
fn the_saved_network_learns_material_and_a_later_run_can_start_from_it() {
    let (data, run, later) = (tempdir().unwrap(), tempdir().unwrap(), tempdir().unwrap());
    let shards = games(data.path(), 1000..1150);
    let mut settings = small(6);
    (settings.scale, settings.result_share, settings.rate) = (300.0, Some(0.0), 0.01);
    let history = finish(open(&settings, &shards, run.path()).unwrap());
    assert!(history[5].training.score < history[0].training.score / 4.0, "{history:?}");
    assert!(history[5].training.result < history[0].training.result, "{history:?}");
    assert!(held_out(&history[5]) < held_out(&history[0]), "{history:?}");

    let mut nnue = Nnue::new(Arc::new(Network::load(run.path().join(NETWORK)).unwrap()));
    let unseen = (100..110).map(random_game).flat_map(|game| game.positions().collect::<Vec<_>>());
    let (mut error, mut size) = (0, 0);
    for position in unseen.filter(|position| material(position).abs() < 800) {
        error += (nnue.evaluate_fresh(&position).raw() - material(&position)).abs();
        size += material(&position).abs();
    }
    assert!(error < size / 2, "an error of {error} in {size}");
    let curve = fs::read_to_string(run.path().join(LOSS_CURVE)).unwrap();
    assert!(curve.starts_with("<svg") && curve.contains("validation"));

    let mut session = Session::new(later.path());
    session.start_from = Some(Start::load(run.path().join(CHECKPOINT)).unwrap());
    (settings.epochs, settings.rate) = (1, 0.001);
    let new_data = games(later.path(), 200..220);
    let again = finish(Trainer::open(&settings, new_data, session, &mut |_| {}).unwrap());
    assert!(again[0].training.score < history[0].training.score / 2.0, "{again:?}");
}

#[test]
fn a_run_can_begin_from_a_finished_network_and_widen_it() {
    let folder = tempdir().unwrap();
    let shards = games(folder.path(), 0..10);
    let shipped = Network::embedded();
    let mut session = Session::new(folder.path().join("run"));
    session.start_from = Some(Start::try_from(&shipped).unwrap());
    let open = |width| {
        let settings = small(1).with_width(width).with_buckets(*shipped.buckets());
        Trainer::open(&settings, shards.clone(), session.clone(), &mut |_| {})
    };

    let width = shipped.width();
    let expected =
        format!("width is 32, but must be at least {width}, as in the weights to start from");
    assert_eq!(open(32).unwrap_err().to_string(), expected);

    let mut trainer = open(width + 32).unwrap();
    let (before, wider) = (shipped.to_float().unwrap(), trainer.checkpoint().float_network());
    for position in random_game(1).positions() {
        let [before, wider] = [&before, &wider].map(|network| network.outputs(&position));
        // Rounding took the largest weights a hair past the limit that the trainer keeps.
        assert!((0..2).all(|head| (before[head] - wider[head]).abs() < 0.01), "{position}");
    }
    trainer.next_epoch(&mut |_| {}).unwrap();
    let added = &trainer.checkpoint().float_network().output_weights[0][width..width + 32];
    assert!(added.iter().any(|weight| weight.abs() > 1e-4), "the added neurons learn");
}

#[test]
fn a_resumed_run_ends_in_the_same_bytes_though_data_was_added() {
    let (data, whole, parts) = (tempdir().unwrap(), tempdir().unwrap(), tempdir().unwrap());
    let shards = games(data.path(), 0..10);
    finish(open(&small(3), &shards, whole.path()).unwrap());

    open(&small(3), &shards, parts.path()).unwrap().next_epoch(&mut |_| {}).unwrap();
    let more = games(data.path(), 10..12);
    let resumed = open(&small(3), &more, parts.path()).unwrap();
    assert_eq!((resumed.added_shards(), finish(resumed).len()), (1, 2));
    for name in [NETWORK, CHECKPOINT, LOSS_CURVE] {
        let [a, b] = [&whole, &parts].map(|folder| fs::read(folder.path().join(name)).unwrap());
        assert!(a == b, "{name} differs");
    }

    let message = open(&small(4), &shards, parts.path()).unwrap_err().to_string();
    assert!(message.contains("from a run with epochs 3, not epochs 4"), "{message}");
    let other = ShardSet::open(&[data.path().join("10.shard")]).unwrap();
    let message = open(&small(3), &other, parts.path()).unwrap_err().to_string();
    assert!(message.contains("from a run with other shards"), "{message}");

    // Now that the run is over, running it again would train on nothing.
    assert!(matches!(
        open(&small(3), &more, parts.path()),
        Err(TrainError::AddedShards { added: 1, .. })
    ));
    let forced =
        Trainer::open(&small(3), more, Session::new(parts.path()).with_force(true), &mut |_| {});
    assert_eq!(finish(forced.unwrap()).len(), 3);
}

#[test]
fn a_run_is_not_resumed_from_other_weights() {
    let folder = tempdir().unwrap();
    let shards = games(folder.path(), 0..4);
    let begin = |name: &str, start: Option<&Start>| {
        let mut session = Session::new(folder.path().join(name));
        session.start_from = start.cloned();
        Trainer::open(&small(1), shards.clone(), session, &mut |_| {}).map(finish)
    };
    let weights = |name| Start::load(folder.path().join(name).join(CHECKPOINT)).unwrap();
    begin("first", None).unwrap();
    let first = weights("first");
    assert_eq!(begin("second", Some(&first)).unwrap().len(), 1);
    assert_eq!(begin("second", Some(&first)).unwrap(), []);
    assert_eq!(begin("second", None).unwrap(), []);

    for name in ["first", "second"] {
        let message = begin(name, Some(&weights(name))).unwrap_err().to_string();
        assert!(message.contains("from a run with other weights to start from"), "{message}");
    }
}

#[test]
fn a_result_head_gets_no_share_without_results_to_learn_from() {
    let folder = tempdir().unwrap();
    let mut unfinished: Vec<_> = (0..4).map(random_game).collect();
    for game in &mut unfinished {
        game.result = None;
    }
    let shards = save(folder.path(), 0, &unfinished);
    let asked = small(1).with_result_share(Some(0.1));
    assert!(matches!(open(&asked, &shards, folder.path()), Err(TrainError::NoResults)));
    let share = |settings: Settings, shards: &ShardSet| {
        let run = tempdir().unwrap();
        let epoch = finish(open(&settings, shards, run.path()).unwrap())[0];
        (
            epoch.training.result.is_some(),
            Network::load(run.path().join(NETWORK)).unwrap().result_share(),
        )
    };
    assert_eq!(share(small(1), &shards), (false, Some(0.0)));
    let shards = games(folder.path(), 4..14);
    assert_eq!(share(small(1), &shards), (true, Some(0.15)));
    assert_eq!(share(small(1).with_result_weight(0.0), &shards), (true, Some(0.0)));
}

#[test]
fn a_run_replaces_no_file_that_it_did_not_make_unless_it_is_forced() {
    let data = tempdir().unwrap();
    let (shards, foreign) =
        (games(data.path(), 0..4), fs::read(fixture("../network-v1.nnue")).unwrap());
    for (name, has_run) in [(NETWORK, false), (LOSS_CURVE, false), (NETWORK, true)] {
        let run = tempdir().unwrap();
        if has_run {
            finish(open(&small(1), &shards, run.path()).unwrap());
        }
        fs::write(run.path().join(name), &foreign).unwrap();
        let error = open(&small(1), &shards, run.path()).unwrap_err().to_string();
        assert!(error.contains(&format!("{name} already exists")), "{error}");
        assert!(fs::read(run.path().join(name)).unwrap() == foreign);

        let forced = Session::new(run.path()).with_force(true);
        finish(Trainer::open(&small(1), shards.clone(), forced, &mut |_| {}).unwrap());
        assert!(fs::read(run.path().join(name)).unwrap() != foreign);
    }
}

#[test]
fn a_run_that_stopped_within_an_epoch_or_between_its_files_goes_on() {
    let (data, run) = (tempdir().unwrap(), tempdir().unwrap());
    let (shards, network) = (games(data.path(), 0..10), run.path().join(NETWORK));
    let settings = small(2).with_validation_percent(0.0);
    open(&settings, &shards, run.path()).unwrap().next_epoch(&mut |_| {}).unwrap();
    let first = fs::read(&network).unwrap();

    let flag = Arc::new(AtomicBool::new(false));
    let raised = Arc::clone(&flag);
    let session = Session::new(run.path())
        .with_interrupt(Interrupt::when(move || raised.load(Ordering::Relaxed)));
    let mut trainer = Trainer::open(&settings, shards.clone(), session, &mut |_| {}).unwrap();
    let outcome = trainer.next_epoch(&mut |_| assert!(!flag.swap(true, Ordering::Relaxed)));
    assert!(matches!(outcome, Err(TrainError::Interrupted)));

    assert_eq!(finish(open(&settings, &shards, run.path()).unwrap()).len(), 1);
    let second = fs::read(&network).unwrap();
    fs::write(&network, &first).unwrap();
    open(&settings, &shards, run.path()).unwrap();
    assert!(first != second && fs::read(&network).unwrap() == second);
}

#[test]
fn the_epoch_with_the_least_held_out_loss_is_kept() {
    let (data, run) = (tempdir().unwrap(), tempdir().unwrap());
    // The results of so few games are soon learnt by heart.
    let (shards, settings) =
        (games(data.path(), 0..20), small(8).with_result_weight(10.0).with_rate(0.02));
    let epochs: Vec<_> = (0..8)
        .map(|_| {
            let mut trainer = open(&settings, &shards, run.path()).unwrap();
            let loss = trainer.next_epoch(&mut |_| {}).unwrap().unwrap().validation.unwrap();
            (
                loss.score + 10.0 * loss.result.unwrap(),
                Network::load(run.path().join(NETWORK)).unwrap(),
            )
        })
        .collect();
    let best = (0..8).min_by(|&a, &b| epochs[a].0.total_cmp(&epochs[b].0)).unwrap();
    assert!(best < 7 && epochs[7].1 == epochs[best].1, "{epochs:?}");
    let checkpoint = Checkpoint::load(run.path().join(CHECKPOINT)).unwrap();
    assert_eq!(checkpoint.best_epoch() as usize, best + 1);
    assert_eq!(Start::from(checkpoint).to_network().unwrap(), epochs[best].1);
}

fn buckets(kings: usize, outputs: usize) -> Buckets {
    Buckets::NONE.with_kings(kings).unwrap().with_outputs(outputs).unwrap()
}

#[test]
fn earlier_networks_and_checkpoints_start_a_bucketed_run_with_their_scores() {
    let folder = tempdir().unwrap();
    let shards = games(folder.path(), 0..4);
    let files = ["version-1.checkpoint", "version-2.checkpoint", "../network-v2.nnue"];
    let starts = files.map(|name| Start::load(fixture(name)).unwrap());
    for start in starts.into_iter().chain([Start::try_from(&Network::embedded()).unwrap()]) {
        let before = start.to_network().unwrap();
        let settings = start.inherit(small(1)).with_buckets(buckets(4, 8));
        let session = Session::new(folder.path().join("run")).with_start_from(Some(start));
        let trainer = Trainer::open(&settings, shards.clone(), session, &mut |_| {}).unwrap();
        let after = Network::quantise(&trainer.checkpoint().float_network()).unwrap();
        assert_eq!(*after.buckets(), buckets(4, 8));
        let [mut before, mut after] = [before, after].map(|network| Nnue::new(Arc::new(network)));
        for position in random_game(1).positions() {
            assert_eq!(after.evaluate_fresh(&position), before.evaluate_fresh(&position));
        }
    }
    let session = Session::new(folder.path()).with_start_from(Start::load(fixture(files[1])).ok());
    let message = Trainer::open(&small(1), shards, session, &mut |_| {}).unwrap_err().to_string();
    assert!(message.starts_with("the new buckets must each lie within"), "{message}");
}

#[test]
fn checkpoint_version_2_opens() {
    let checkpoint = Checkpoint::load(fixture("version-2.checkpoint")).unwrap();
    assert_eq!(checkpoint.settings().buckets, buckets(2, 2));
    assert_eq!((checkpoint.history().len(), checkpoint.best_epoch()), (8, 1));
    // The checksum of the network that the same run saved.
    assert_eq!(Network::quantise(&checkpoint.float_network()).unwrap().checksum(), 0x1e7e_ebbb);
}

#[test]
fn checkpoint_version_3_opens() {
    let checkpoint = Checkpoint::load(fixture("version-3.checkpoint")).unwrap();
    let settings = checkpoint.settings();
    assert_eq!((settings.width, settings.has_threats, settings.threat_boost), (32, true, 4.0));
    // The checksum of the network that the same run saved.
    assert_eq!(Network::quantise(&checkpoint.float_network()).unwrap().checksum(), 0x334e_f113);
}

#[test]
fn threats_are_added_and_kept_with_the_scores_unchanged() {
    let folder = tempdir().unwrap();
    let shards = games(folder.path(), 0..4);
    for (file, width, expected) in [
        ("version-2.checkpoint", None, 64),
        ("../network-v1.nnue", Some(32), 32),
        ("version-3.checkpoint", None, 32),
        ("../network-v3.nnue", Some(96), 96),
    ] {
        let start = Start::load(fixture(file)).unwrap();
        let before = start.to_network().unwrap();
        let growth = Growth::default().with_width(width).with_threats(true);
        let settings = growth.apply(start.inherit(small(1))).unwrap();
        let session = Session::new(folder.path().join("run")).with_start_from(Some(start));
        let trainer = Trainer::open(&settings, shards.clone(), session, &mut |_| {}).unwrap();
        let after = Network::quantise(&trainer.checkpoint().float_network()).unwrap();
        assert_eq!((after.width(), after.has_threats()), (expected, true));
        let [mut before, mut after] = [before, after].map(|network| Nnue::new(Arc::new(network)));
        for position in random_game(1).positions() {
            assert_eq!(after.evaluate_fresh(&position), before.evaluate_fresh(&position), "{file}");
        }
    }
}

#[test]
fn data_beyond_the_memory_limit_is_all_trained_on() {
    let data = tempdir().unwrap();
    let shards = games(data.path(), 0..400);
    // With a rate of zero the loss depends only on which positions were visited.
    let mut settings = small(1);
    (settings.rate, settings.final_rate, settings.batch) = (0.0, 0.0, 8192);
    settings.validation_percent = 0.0;
    let [roomy, tight] = [100, 1].map(|megabytes| {
        let run = tempdir().unwrap();
        settings.memory_megabytes = megabytes;
        let mut trainer = open(&settings, &shards, run.path()).unwrap();
        assert_eq!(fs::read_dir(run.path()).unwrap().count(), 0, "a kill would leave nothing");
        let mut visited = 0;
        let epoch = trainer.next_epoch(&mut |batch| visited += batch as u64).unwrap().unwrap();
        assert_eq!(visited, trainer.training_positions());
        drop(trainer);
        assert_eq!(fs::read_dir(run.path()).unwrap().count(), 3);
        (visited, epoch.training.score)
    });
    assert!(roomy.0 == tight.0 && 36 * tight.0 > 1 << 20);
    assert!((roomy.1 - tight.1).abs() < 1e-12);
}

#[test]
fn validation_takes_a_game_whole_even_when_it_is_stored_in_pieces() {
    let (whole, pieces) = (tempdir().unwrap(), tempdir().unwrap());
    let mut singles = Vec::new();
    for game in (0..30).map(random_game) {
        for (index, labelled) in game.labelled().enumerate() {
            let mut single = Record::new(labelled.position);
            single.push(labelled.best_move, Some(labelled.score)).unwrap();
            (single.same_game, single.result) = (index > 0, game.result);
            singles.push(single);
        }
    }
    let sets = [(games(whole.path(), 0..30), &whole), (save(pieces.path(), 0, &singles), &pieces)];
    let [a, b] = sets.map(|(shards, folder)| {
        open(&small(1), &shards, folder.path()).unwrap().validation_positions()
    });
    assert!(a > 0);
    assert_eq!(a, b);
}

#[test]
fn bad_settings_and_empty_data_are_refused() {
    let folder = tempdir().unwrap();
    let empty = save(folder.path(), 0, &[]);
    assert!(matches!(open(&small(1), &empty, folder.path()), Err(TrainError::NoPositions)));
    let mut settings = small(1);
    settings.rate = f32::NAN;
    let message = open(&settings, &empty, folder.path()).unwrap_err().to_string();
    assert_eq!(message, "rate is NaN, but must be from 0 to 1");
}

#[test]
fn checkpoint_version_1_opens_and_other_files_are_left_alone() {
    let path = fixture("version-1.checkpoint");
    let checkpoint = Checkpoint::load(&path).unwrap();
    assert_eq!((checkpoint.settings().width, checkpoint.history().len()), (32, 2));
    // The checksum of the network that the same run saved.
    assert_eq!(Network::quantise(&checkpoint.float_network()).unwrap().checksum(), 0xa24a_c9f2);

    let folder = tempdir().unwrap();
    let shards = games(folder.path(), 0..1);
    let refusal = |bytes: &[u8]| {
        fs::write(folder.path().join(CHECKPOINT), bytes).unwrap();
        let error = open(&small(1), &shards, folder.path()).unwrap_err();
        assert!(fs::read(folder.path().join(CHECKPOINT)).unwrap() == bytes);
        let TrainError::Checkpoint { cause, .. } = error else { panic!("{error}") };
        cause
    };
    let mut bytes = fs::read(path).unwrap();
    assert!(matches!(refusal(b"my notes"), CheckpointError::Foreign(_)));
    assert!(matches!(refusal(&bytes[..bytes.len() - 1]), CheckpointError::Damaged(_)));
    bytes[1000] ^= 1;
    assert!(matches!(refusal(&bytes), CheckpointError::Damaged(_)));
    bytes[8] = 4;
    assert!(matches!(refusal(&bytes), CheckpointError::Version(4)));
    assert!(Checkpoint::load(folder.path()).unwrap_err().to_string().contains("not a file"));
}
