use std::fs;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use tabiya_eval::Evaluator;
use tabiya_nnue::{Network, Nnue};
use tabiya_train::nnue::{
    CHECKPOINT, Checkpoint, CheckpointError, Epoch, LOSS_CURVE, NETWORK, Session, Settings, Start,
    TrainError, Trainer,
};
use tabiya_train::shard::{Record, ShardSet};
use tempfile::tempdir;

use crate::support::{fixture, material, random_game, save};

fn games(folder: &Path, seeds: Range<u64>) -> ShardSet {
    save(folder, seeds.start, &seeds.map(random_game).collect::<Vec<_>>())
}

fn small(epochs: u32) -> Settings {
    let mut settings = Settings::default();
    (settings.width, settings.epochs, settings.batch) = (32, epochs, 256);
    settings.validation_percent = 20.0;
    settings
}

fn open(settings: &Settings, shards: &ShardSet, folder: &Path) -> Result<Trainer, TrainError> {
    let mut session = Session::new(folder);
    session.threads = NonZeroUsize::new(2).unwrap();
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
    (settings.scale, settings.result_share, settings.rate) = (300.0, 0.0, 0.01);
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
        let mut settings = small(1);
        settings.width = width;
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
    assert_eq!(finish(open(&small(3), &more, parts.path()).unwrap()).len(), 2);
    for name in [NETWORK, CHECKPOINT, LOSS_CURVE] {
        let [a, b] = [&whole, &parts].map(|folder| fs::read(folder.path().join(name)).unwrap());
        assert!(a == b, "{name} differs");
    }

    let message = open(&small(4), &shards, parts.path()).unwrap_err().to_string();
    assert!(message.contains("from a run with epochs 3, not epochs 4"), "{message}");
    let other = ShardSet::open(&[data.path().join("10.shard")]).unwrap();
    let message = open(&small(3), &other, parts.path()).unwrap_err().to_string();
    assert!(message.contains("from a run with other shards"), "{message}");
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
    let mut settings = small(1);
    assert!(matches!(open(&settings, &shards, folder.path()), Err(TrainError::NoResults)));
    settings.result_share = 0.0;
    assert_eq!(finish(open(&settings, &shards, folder.path()).unwrap())[0].training.result, None);
}

#[test]
fn a_new_run_does_not_replace_another_kind_of_file() {
    let (data, run) = (tempdir().unwrap(), tempdir().unwrap());
    fs::write(run.path().join(NETWORK), "notes").unwrap();
    let error = open(&small(1), &games(data.path(), 0..2), run.path()).unwrap_err().to_string();
    assert!(error.contains(NETWORK) && error.ends_with("use another folder"), "{error}");
}

#[test]
fn data_beyond_the_memory_limit_is_all_trained_on() {
    let data = tempdir().unwrap();
    let shards = games(data.path(), 0..400);
    // With a rate of zero the loss depends only on which positions were visited.
    let mut settings = small(1);
    (settings.rate, settings.final_rate, settings.batch) = (0.0, 0.0, 8192);
    settings.validation_percent = 0.0;
    let [(roomy, no_piles), (tight, piles)] = [100, 1].map(|megabytes| {
        let run = tempdir().unwrap();
        settings.memory_megabytes = megabytes;
        let mut trainer = open(&settings, &shards, run.path()).unwrap();
        let scratch = fs::read_dir(run.path()).unwrap().count();
        let mut visited = 0;
        let epoch = trainer.next_epoch(&mut |batch| visited += batch as u64).unwrap().unwrap();
        assert_eq!(visited, trainer.training_positions());
        drop(trainer);
        assert_eq!(fs::read_dir(run.path()).unwrap().count(), 3);
        ((visited, epoch.training.score), scratch)
    });
    assert_eq!((no_piles, piles, roomy.0), (0, 1, tight.0));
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
    assert!(matches!(refusal(b"my notes"), CheckpointError::Foreign));
    assert!(matches!(refusal(&bytes[..bytes.len() - 1]), CheckpointError::Damaged(_)));
    bytes[1000] ^= 1;
    assert!(matches!(refusal(&bytes), CheckpointError::Damaged(_)));
    bytes[8] = 2;
    assert!(matches!(refusal(&bytes), CheckpointError::Version(2)));
    assert!(Checkpoint::load(folder.path()).unwrap_err().to_string().contains("regular file"));
}
