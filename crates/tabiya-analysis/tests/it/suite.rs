//! Problems and their marking.

use tabiya_analysis::{Attempt, MateVerdict, Points, Problem, ProblemError, Tally};
use tabiya_board::Game;
use tabiya_eval::Score;
use tabiya_hce::Hce;
use tabiya_pgn::Epd;
use tabiya_search::Searcher;

use crate::{Scripted, with_analyst};

fn problem(operations: &str) -> Result<Problem, ProblemError> {
    let epd: Epd = format!("6k1/1P3ppp/8/8/8/8/8/R3K3 w - - {operations}").parse().unwrap();
    Problem::try_from(&epd)
}

fn answer(operations: &str, moves: &[&str], score: Score) -> Attempt {
    let mut search = Scripted(|game: &Game| {
        moves.iter().map(|san| (game.position().parse_san(san).unwrap(), score)).collect()
    });
    with_analyst(&mut search, |analyst| analyst.attempt(&problem(operations).unwrap()).unwrap())
}

#[test]
fn best_and_avoided_moves_are_marked() {
    for (operations, san, solved) in [
        ("bm Ra8 Kd2;", "Kd2", true),
        ("bm Ra8;", "Kd2", false),
        ("am Kd2;", "Kd2", false),
        ("am Kd2;", "Ke2", true),
        ("bm Ra8; am Kd2;", "Ke2", false),
    ] {
        assert_eq!(
            answer(operations, &[san], Score::ZERO).is_solved(),
            solved,
            "{operations} {san}"
        );
    }
}

#[test]
fn a_solution_counts_from_when_it_was_kept() {
    let attempt = answer("bm Ra8;", &["Ra8", "Kd2", "Ra8", "Ra8"], Score::ZERO);
    assert_eq!(attempt.solved_after.unwrap().depth, 3);
    assert!(!answer("bm Ra8;", &["Ra8", "Kd2"], Score::ZERO).is_solved());
}

#[test]
fn mates_are_marked_by_side_and_length() {
    let mut tally = Tally::default();
    for (operations, score, verdict, solved) in [
        ("dm 2;", Score::mate_in(3), MateVerdict::Exact, true),
        ("bm #2;", Score::mate_in(1), MateVerdict::Shorter, true),
        ("ce +M2;", Score::mate_in(5), MateVerdict::Longer, false),
        ("dm 2;", Score::cp(900), MateVerdict::Missed, false),
        ("bm #-2;", Score::mated_in(4), MateVerdict::Exact, true),
        ("bm #-2;", Score::mate_in(3), MateVerdict::WrongSide, false),
        ("bm Kd2; dm 2;", Score::mate_in(3), MateVerdict::Exact, true),
    ] {
        let attempt = answer(operations, &["Ra7"], score);
        assert_eq!((attempt.mate, attempt.is_solved()), (Some(verdict), solved), "{operations}");
        tally.add(&attempt);
    }
    let Tally { mate_problems, mates_found, best_mates, wrong_mates, solved, .. } = tally;
    assert_eq!([mate_problems, mates_found, best_mates, wrong_mates, solved], [7, 5, 4, 1, 4]);
}

#[test]
fn points_are_read_in_either_form() {
    for operations in [r#"c0 "Ra8#=10, b8=Q+=7";"#, r#"c8 "10 7"; c9 "a1a8 b7b8q";"#] {
        for (san, earned) in [("Ra8", 10), ("b8=Q", 7), ("Kd2", 0)] {
            let attempt = answer(operations, &[san], Score::ZERO);
            assert_eq!(attempt.points, Points { earned, possible: 10 });
            assert_eq!(attempt.is_solved(), earned == 10);
        }
    }
    assert!(problem(r#"bm Ra8; c0 "depth=12";"#).unwrap().scored.is_empty());
}

#[test]
fn lines_without_a_sound_goal_are_refused() {
    assert!(matches!(problem("id x;"), Err(ProblemError::NoGoal)));
    assert!(matches!(problem("dm 0;"), Err(ProblemError::MateInZero)));
    assert!(matches!(problem("bm Qa8;"), Err(ProblemError::Epd(_))));
    assert!(matches!(problem(r#"c0 "Qa8=10";"#), Err(ProblemError::ScoredMove(_))));
    assert!(matches!(problem(r#"c8 "10"; c7 "Ra8 Kd2";"#), Err(ProblemError::UnevenScores { .. })));
}

#[test]
fn the_theme_is_the_id_without_its_number() {
    assert_eq!(problem(r#"dm 1; id "S(v1.0) Files.007";"#).unwrap().theme(), Some("S(v1.0) Files"));
    assert_eq!(problem("dm 1; id 7;").unwrap().theme(), None);
}

#[test]
fn a_real_search_stops_at_the_mate() {
    let attempt = with_analyst(&mut Searcher::new(Hce::default()), |analyst| {
        analyst.attempt(&problem("dm 1;").unwrap()).unwrap()
    });
    assert_eq!(attempt.mate, Some(MateVerdict::Exact));
    assert!(attempt.effort.depth < 6);
}
