use rand::SeedableRng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Game, Position};
use tabiya_human::{Candidates, Model};
use tabiya_skill::Estimate;

/// The first moves of a game in which White and Black draw from the model at these ratings.
fn drawn_game(model: &Model, ratings: [f32; 2], seed: u64) -> Game {
    let (mut game, mut rng) = (Game::default(), Xoshiro256PlusPlus::seed_from_u64(seed));
    while game.moves().len() < 40 && game.ending().is_none() {
        let candidates = Candidates::new(&game);
        let weights = model.probabilities(&candidates, ratings[game.moves().len() % 2]);
        game.play(candidates.moves()[WeightedIndex::new(weights).unwrap().sample(&mut rng)])
            .unwrap();
    }
    game
}

#[test]
fn moves_tell_a_beginner_from_an_expert_and_more_games_narrow_the_margin() {
    let model = Model::embedded();
    let mut pooled = [Estimate::default(), Estimate::default()];
    let mut first_margin = None;
    for seed in 0..4 {
        let estimates = Estimate::of_game(&model, &drawn_game(&model, [900.0, 2_100.0], seed));
        pooled.iter_mut().zip(&estimates).for_each(|(sum, estimate)| *sum += estimate);
        first_margin = first_margin.or(estimates[0].rating().map(|rating| rating.margin));
    }
    let [white, black] = pooled.map(|estimate| estimate.rating().unwrap());
    assert!(white.value + white.margin < black.value - black.margin, "{white} and {black}");
    assert!(Some(white.margin) < first_margin);
}

#[test]
fn a_few_moves_or_forced_ones_give_no_rating() {
    let model = Model::embedded();
    let mut game = Game::from("7k/8/8/8/8/8/8/K5R1 b - - 0 1".parse::<Position>().unwrap());
    for san in ["Kh7", "Kb1", "Kh8", "Kc1", "Kh7"] {
        game.play_san(san).unwrap();
    }
    let [white, black] = Estimate::of_game(&model, &game);
    assert_eq!((white.rating(), black.rating()), (None, None));

    let mut forced = Estimate::default();
    forced.add_move(&model, &game, 0);
    forced.add_move(&model, &game, 99);
    assert_eq!(forced, Estimate::default());
}

#[test]
fn results_lead_to_the_performance_rating_and_impossible_ones_are_ignored() {
    let mut estimate = Estimate::default();
    for (points, opponent) in [(2.0, 1_500.0), (f64::NAN, 1_500.0), (1.0, f64::INFINITY)] {
        estimate.add_result(points, opponent);
    }
    assert_eq!(estimate, Estimate::default());
    for points in [1.0, 1.0, 1.0, 0.0].repeat(50) {
        estimate.add_result(points, 1_000.0);
    }
    // A score of 75% is worth 191 points.
    assert!((estimate.mean() - 1_191.0).abs() < 15.0, "{}", estimate.mean());
}
