use tabiya_board::{Game, Position};
use tabiya_eval::Score;
use tabiya_human::{Candidates, Model, Scores};

use crate::{from_fen, game};

fn score(game: &Game, san: &str) -> Score {
    let candidates = Candidates::new(game);
    candidates.scores()[candidates.index_of(game.position().parse_san(san).unwrap()).unwrap()]
}

#[test]
fn the_scores_see_mates_stalemate_and_a_lost_piece() {
    let queen = from_fen("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1");
    assert_eq!(score(&queen, "Qf8#"), Score::mate_in(1));
    assert_eq!(score(&queen, "Qf7"), Score::ZERO);
    assert_eq!(score(&game("e4 e5 Bc4 Nc6 Qh5"), "Nf6"), Score::mated_in(2));
    assert!(score(&game("e4 e5"), "Ba6") < Score::cp(-150));
}

#[test]
fn later_moves_play_no_part() {
    let (model, whole) = (Model::embedded(), game("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"));
    let [early, cut] = [Candidates::at(&whole, 3), Candidates::new(&game("Nf3 Nf6 Ng1"))];
    assert_eq!(model.probabilities(&early, 1500.0), model.probabilities(&cut, 1500.0));
}

#[test]
fn hidden_moves_are_as_unknown_as_in_a_fen() {
    let (model, whole) = (Model::embedded(), game("e4 d5 exd5"));
    let hidden = Candidates::with_scores(&whole, 3..=3, &Scores::deep(whole.position()));
    let [hidden, alone, known] =
        [hidden, Candidates::new(&Game::from(*whole.position())), Candidates::new(&whole)]
            .map(|candidates| model.probabilities(&candidates, 1500.0));
    assert_eq!(hidden, alone);
    assert_ne!(hidden, known);
}

#[test]
fn stored_scores_come_back() {
    let position = *game("e4 d5").position();
    let (all, mut numbers) = ([Scores::deep(&position), Scores::shallow(&position)], Vec::new());
    for scores in &all {
        scores.store(&mut numbers);
    }
    let mut rest = &numbers[..];
    assert_eq!([(); 2].map(|()| Scores::restore(&position, &mut rest).unwrap()), all);
    assert_eq!(Scores::restore(&position, &mut &numbers[..40]), None);
}

#[test]
fn a_finished_game_has_no_candidates() {
    for game in [game("f3 e5 g4 Qh4#"), from_fen("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1")] {
        assert!(Model::embedded().probabilities(&Candidates::new(&game), 1500.0).is_empty());
    }
}

#[test]
fn odd_positions_get_a_distribution() {
    let model = Model::embedded();
    let fens = [
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
        "k7/nnqqqqq1/1qqqq3/8/8/3QQQQ1/1QQQQQNN/7K w - - 0 1",
        "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1",
        "4k3/8/8/8/8/8/8/5RKR w FH - 140 200",
        "4k3/8/8/8/8/8/8/4K3 b - - 0 1",
    ];
    for game in fens.map(from_fen).into_iter().chain(Position::chess960(7).map(Game::from)) {
        let candidates = Candidates::new(&game);
        assert_eq!(candidates.moves(), &game.position().legal_moves()[..]);
        for rating in [f32::NEG_INFINITY, 450.0, 2600.0, f32::NAN] {
            let probabilities = model.probabilities(&candidates, rating);
            assert!(probabilities.iter().all(|&probability| probability > 0.0));
            assert!((probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-4);
        }
    }
}
