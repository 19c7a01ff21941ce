use tabiya_eval::Evaluator;
use tabiya_hce::{Hce, Weights};
use tabiya_train::hce::{Settings, train};
use tempfile::tempdir;

use crate::support::{material, random_game, save};

#[test]
fn tuning_on_scores_of_material_moves_the_evaluation_towards_material() {
    let folder = tempdir().unwrap();
    let shards = save(folder.path(), 0, &(0..40).map(random_game).collect::<Vec<_>>());
    let mut settings = Settings::default();
    (settings.result_share, settings.positions) = (0.0, shards.positions() / 2);
    (settings.tuner.epochs, settings.tuner.batch_size) = (10, 256);

    let mut used = 0;
    let tuned = train(&Weights::default(), &shards, &settings, &mut |progress| {
        used = (progress.intake.training + progress.intake.held_out) as u64;
    });
    assert!((shards.positions() / 4..shards.positions() / 2).contains(&used), "{used}");

    let [before, after] = [Weights::default(), tuned.unwrap()].map(|weights| {
        let mut hce = Hce::new(weights);
        let games = (100..110).map(random_game);
        let positions = games.flat_map(|game| game.positions().take(40).collect::<Vec<_>>());
        positions.map(|at| (hce.evaluate_fresh(&at).raw() - material(&at)).abs()).sum::<i32>()
    });
    assert!(after < before * 3 / 4, "{before} became {after}");
}
