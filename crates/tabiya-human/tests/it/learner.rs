use tabiya_board::Game;
use tabiya_human::{Candidates, Example, Learner, Model};

use crate::chance;

#[test]
fn it_learns_what_each_rating_plays() {
    let (game, habits) = (Game::default(), [("h4", 900.0), ("a3", 2100.0)]);
    let batch = habits.map(|(san, rating)| {
        let candidates = Candidates::new(&game);
        let played = candidates.index_of(game.position().parse_san(san).unwrap()).unwrap();
        Example { candidates, played, rating }
    });
    let mut learner = Learner::from_model(&Model::embedded());
    for _ in 0..40 {
        learner.step(&batch, 0.003, 0.0);
    }
    let model = learner.model(Some(1234.0));
    assert_eq!(model.player_rating(), Some(1234.0));
    for (san, rating) in habits {
        assert!(chance(&model, &game, san, rating) > 0.6, "{san}");
    }
}

#[test]
fn it_takes_back_only_sound_weights() {
    let mut weights = Learner::from_model(&Model::embedded()).weights();
    assert_eq!(Learner::from_weights(&weights).unwrap().weights(), weights);
    assert!(Learner::from_weights(&weights[1..]).is_none());
    weights[9] = f32::NAN;
    assert!(Learner::from_weights(&weights).is_none());
}
