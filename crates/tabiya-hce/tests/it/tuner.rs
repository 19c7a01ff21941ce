//! The tuner, on positions labelled by weights that it has to find.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::Position;
use tabiya_eval::Evaluator;
use tabiya_hce::tune::{Progress, Settings, TuneError, tune};
use tabiya_hce::{Hce, Weight, Weights};

use crate::support::{play, position};

const SIGMOID_SCALE: f32 = 400.0;

/// An endless supply of positions from random games, labelled by `weights`.
fn labelled_by(weights: Weights) -> impl Iterator<Item = (Position, f32)> {
    let mut hce = Hce::new(weights);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    std::iter::repeat_with(move || {
        play(Position::start(), (0..160).map(|_| rng.random::<u16>().into()))
    })
    .flat_map(|game| game.into_iter().step_by(7))
    .map(move |position| {
        let score = hce.evaluate(&position).raw() as f32;
        (position, 1.0 / (1.0 + (-score / SIGMOID_SCALE).exp()))
    })
}

fn index(term: &str) -> usize {
    Weights::indices(term).unwrap().start
}

fn shifted(terms: &[(&str, i16, i16)]) -> Weights {
    let mut weights = Weights::default();
    for &(term, middlegame_shift, endgame_shift) in terms {
        let mut weight = weights.get(index(term)).unwrap();
        weight.middlegame += middlegame_shift;
        weight.endgame += endgame_shift;
        weights.set(index(term), weight);
    }
    weights
}

fn distance(a: &Weights, b: &Weights, term: &str) -> i16 {
    let [a, b]: [Weight; 2] = [a, b].map(|weights| weights.get(index(term)).unwrap());
    (a.middlegame - b.middlegame).abs().max((a.endgame - b.endgame).abs())
}

fn quick() -> Settings {
    let mut settings = Settings::new(SIGMOID_SCALE);
    settings.batch_size = 512;
    settings.learning_rate = 2.0;
    settings
}

fn run(
    examples: impl Iterator<Item = (Position, f32)>,
    settings: &Settings,
) -> (Weights, Vec<Progress>) {
    let mut history = Vec::new();
    let tuned = tune(&Weights::default(), examples, settings, |progress| history.push(*progress));
    (tuned.unwrap(), history)
}

#[test]
fn planted_weights_are_recovered() {
    let shifts = [("bishop_pair", 40, -30), ("doubled", -30, 25), ("tempo", -25, 30)];
    let planted = shifted(&shifts);
    let mut settings = quick();
    settings.threads = 2;
    settings.epochs = 60;
    let (tuned, history) = run(labelled_by(planted.clone()).take(12_000), &settings);

    for (term, ..) in shifts {
        assert!(distance(&tuned, &planted, term) <= 4, "{term}: {:?}", tuned.get(index(term)));
    }
    assert_eq!(distance(&tuned, &planted, "mating_edge"), 0);
    assert!(history.iter().map(|progress| progress.epoch).eq(0..=60));
    let (first, last) = (history[0], history[60]);
    assert!(last.training_loss < first.training_loss / 100.0);
    assert!(last.held_out_loss.unwrap() < first.held_out_loss.unwrap() / 100.0);
    assert_eq!(last.intake.training + last.intake.held_out + last.intake.skipped, 12_000);
}

#[test]
fn a_run_that_only_makes_the_held_out_loss_worse_returns_its_start() {
    let mut settings = quick();
    (settings.epochs, settings.learning_rate, settings.held_out) = (2, 100.0, 0.5);
    let (tuned, history) = run(labelled_by(Weights::default()).take(1000), &settings);
    assert!(history[1..].iter().all(|later| later.held_out_loss > history[0].held_out_loss));
    assert_eq!(tuned, Weights::default());
}

#[test]
fn the_pull_holds_weights_near_their_start() {
    let drift = |pull| {
        let mut settings = quick();
        settings.pull = pull;
        let (tuned, _) = run(labelled_by(shifted(&[("doubled", -60, -60)])).take(3000), &settings);
        distance(&tuned, &Weights::default(), "doubled")
    };
    assert!(2 * drift(1.0) < drift(0.0));
}

#[test]
fn a_run_stays_within_its_memory_and_repeats_exactly() {
    let mut settings = quick();
    settings.memory = 300_000;
    settings.threads = 3;
    let endless = || labelled_by(shifted(&[("tempo", 20, 20)]));
    let (tuned, history) = run(endless(), &settings);
    let intake = history[0].intake;
    assert!(intake.is_memory_full && (200_000..=300_000).contains(&intake.bytes), "{intake:?}");
    assert_eq!(run(endless(), &settings), (tuned, history));
}

#[test]
fn bad_input_is_refused() {
    let refusal = |examples: &[(Position, f32)], change: fn(&mut Settings)| {
        let mut settings = quick();
        change(&mut settings);
        tune(&Weights::default(), examples.iter().copied(), &settings, |_| {}).unwrap_err()
    };
    let good = (Position::start(), 0.5);
    let basic_mate = (position("4k3/8/8/8/8/8/8/R3K3 w - - 0 1"), 1.0);

    assert_eq!(refusal(&[basic_mate], |_| {}), TuneError::NoPositions { skipped: 1 });
    assert_eq!(refusal(&[good], |settings| settings.memory = 10), TuneError::Memory(10));
    for target in [-0.1, 1.5, f32::NAN] {
        let error = refusal(&[good, (good.0, target)], |_| {});
        assert!(matches!(error, TuneError::Target { number: 2, .. }), "{error}");
    }
    let changes: [fn(&mut Settings); 7] = [
        |settings| settings.sigmoid_scale = 0.0,
        |settings| settings.epochs = 0,
        |settings| settings.batch_size = 0,
        |settings| settings.learning_rate = f32::NAN,
        |settings| settings.pull = -1.0,
        |settings| settings.held_out = 1.0,
        |settings| settings.threads = 0,
    ];
    for change in changes {
        assert!(matches!(refusal(&[good], change), TuneError::Setting { .. }));
    }
}
