use tabiya_eval::Score;
use tabiya_logistic::{Feature, Logistic};
use tabiya_train::logistic::{Report, Settings, TrainError, train};
use tabiya_train::shard::Record;
use tempfile::tempdir;

use crate::support::{random_game, save};

fn trained(games: &[Record], settings: &Settings) -> Result<(Logistic, Report), TrainError> {
    let folder = tempdir().unwrap();
    train(&save(folder.path(), 0, games), settings, &mut |_| {})
}

fn games() -> Vec<Record> {
    (0..100).map(random_game).collect()
}

#[test]
fn it_recovers_the_piece_values_of_a_teacher_who_counts_material() {
    let (model, report) = trained(&games(), &Settings::default()).unwrap();
    for (found, taught) in report.piece_values.into_iter().zip([100.0, 300.0, 300.0, 500.0, 900.0])
    {
        assert!((found / taught - 1.0).abs() < 0.03, "{report}");
    }
    assert!(model.weight(Feature::Activity).abs() < 0.002 && report.start_score.abs() < 5);
    assert!((0.0..1e-3).contains(&(report.log_loss - report.least_log_loss)), "{report}");
    assert!((report.constant_log_loss - 2_f64.ln()).abs() < 0.01 && report.agreement == Some(1.0));
    assert!(report.calibration.iter().all(|(predicted, mean)| (predicted - mean).abs() < 0.01));
    assert!(report.curves().unwrap().contains("Calibration"));
    assert_eq!(trained(&games(), &Settings::default()).unwrap().0, model);
}

#[test]
fn calibration_makes_up_for_timid_weights_and_a_biased_teacher() {
    let biased = games().into_iter().map(|game| {
        let mut copy = Record::new(*game.start());
        for &(mv, score) in game.plies() {
            copy.push(mv, score.map(|score| Score::cp(score.raw() + 100))).unwrap();
        }
        copy
    });
    let mut settings = Settings::default();
    (settings.epochs, settings.rate) = (1, 0.02);
    let (model, report) = trained(&biased.collect::<Vec<_>>(), &settings).unwrap();
    let calibration = model.calibration();
    assert!(calibration.temperature < 0.7 && calibration.neutral_offset != 0.0, "{calibration:?}");
    assert!(report.log_loss < report.history[0].held_out_loss - 0.02, "{report}");
}

#[test]
fn an_early_epoch_is_kept_when_the_held_out_loss_rises() {
    // Each game's scores are off by a lead of its own, which says nothing about another game.
    let arbitrary = games().into_iter().take(12).zip([400, -400].into_iter().cycle());
    let arbitrary = arbitrary.map(|(game, lead)| {
        let mut copy = Record::new(*game.start());
        for (&(mv, score), sign) in game.plies().iter().zip([1, -1].into_iter().cycle()) {
            copy.push(mv, score.map(|score| Score::cp(score.raw() + sign * lead))).unwrap();
        }
        copy
    });
    let settings = Settings::default().with_rate(0.1).with_validation_percent(50.0);
    let (_, report) = trained(&arbitrary.collect::<Vec<_>>(), &settings).unwrap();
    let loss = |epoch: u32| report.history[epoch as usize - 1].held_out_loss;
    assert!(loss(report.best_epoch) < loss(settings.epochs) - 0.01, "{:?}", report.history);
    assert_eq!(trained(&games(), &Settings::default()).unwrap().1.best_epoch, settings.epochs);
}

#[test]
fn too_few_games_and_bad_settings_are_refused() {
    let one_game = trained(&[random_game(0)], &Settings::default());
    assert!(matches!(one_game, Err(TrainError::TooFewGames { .. })));
    let mut settings = Settings::default();
    settings.rate = f32::NAN;
    assert!(trained(&games(), &settings).unwrap_err().to_string().starts_with("rate is NaN"));
}
