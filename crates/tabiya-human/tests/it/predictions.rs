//! What the embedded model knows of people.

use tabiya_board::Game;
use tabiya_human::{Candidates, Fit, Model};
use tabiya_pgn::Reader;

use crate::{chance, game};

#[test]
fn people_open_in_the_centre_and_take_back() {
    let model = Model::embedded();
    let [e4, d4] = ["e4", "d4"].map(|san| chance(&model, &Game::default(), san, 1500.0));
    assert!(e4 > d4 && e4 + d4 > 0.75, "{e4}, {d4}");
    let queens = game("e4 d6 d4 e5 dxe5 dxe5 Qxd8+");
    assert!(chance(&model, &queens, "Kxd8", 900.0) > 0.9);
}

#[test]
fn the_stronger_fall_less_often_for_the_scholars_mate() {
    let (model, game) = (Model::embedded(), game("e4 e5 Bc4 Nc6 Qh5"));
    let chances =
        [800.0, 1300.0, 1800.0, 2300.0].map(|rating| chance(&model, &game, "Nf6", rating));
    assert!(chances.is_sorted_by(|weaker, stronger| weaker > stronger), "{chances:?}");
    assert!(chances[0] > 3.0 * chances[3], "{chances:?}");
}

#[test]
fn the_colours_are_alike() {
    let (model, white) = (Model::embedded(), *game("e4 e5 Nf3 Qg5").position());
    assert!(chance(&model, &white.into(), "Nxg5", 1500.0) > 0.8);
    assert!(chance(&model, &white.flipped().into(), "Nxg4", 1500.0) > 0.8);
}

/// A change to the search, its network or the features shows here as a worse fit.
#[test]
#[ignore = "needs TABIYA_DATA"]
fn it_names_half_the_moves_of_games_that_it_has_not_seen() {
    let path = std::env::var("TABIYA_DATA").unwrap() + "/human/lichess-test.pgn.xz";
    let (model, mut fit) = (Model::embedded(), Fit::default());
    for record in Reader::open(path).unwrap().take(150).map(Result::unwrap) {
        let game = record.to_game().unwrap();
        for ply in (10..game.moves().len()).step_by(9) {
            let rating = record.tags.elo(game.positions()[ply].side_to_move()).unwrap();
            let candidates = Candidates::at(&game, ply);
            let played = candidates.index_of(game.moves()[ply]).unwrap();
            fit += Fit::of(&model.probabilities(&candidates, rating.into()), played);
        }
    }
    assert!(fit.moves > 1000 && fit.percent() > 47.0 && fit.loss() < 1.62, "{fit:?}");
}
