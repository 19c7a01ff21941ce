use proptest::prelude::*;
use tabiya_board::Position;
use tabiya_eval::Score;
use tabiya_skill::{Choice, ChoiceKind, Level};

use crate::{level, seeded};

fn choices(level: Level, fen: &str, lines: &[(&str, Score)]) -> Vec<(String, Choice)> {
    let position: Position = fen.parse().unwrap();
    let lines = lines.iter().map(|&(san, score)| (position.parse_san(san).unwrap(), score));
    let choices = (0..2000).map(|seed| level.choose(&position, lines.clone(), seed).unwrap());
    choices.map(|choice| (position.san(choice.mv).to_string(), choice)).collect()
}

const SCANDINAVIAN: &str = "rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";

#[test]
fn the_ladder_rises_and_ends_without_a_handicap() {
    let start = Position::start();
    for (low, high) in Level::all().zip(Level::all().skip(1)) {
        assert!(low.rating() < high.rating());
        assert_eq!((low.harder(), high.easier()), (Some(high), Some(low)));
        assert_eq!(Level::nearest(low.rating() + 20), low);
        assert!(low.nodes(&start).is_some());
    }
    assert_eq!((Level::FULL.nodes(&start), Level::FULL.lines(&start)), (None, 1));
    assert_eq!((Level::WEAKEST.easier(), Level::FULL.harder()), (None, None));
    assert_eq!((Level::nearest(0), Level::nearest(u32::MAX)), (Level::WEAKEST, Level::FULL));
    assert_eq!(Level::new(257), None);
}

#[test]
fn better_moves_are_played_more_often_and_more_so_by_higher_levels() {
    let lines = [("Nc3", Score::cp(0)), ("exd5", Score::cp(50))];
    let [weak, middling, full] = [level(1), level(7), Level::FULL].map(|level| {
        choices(level, SCANDINAVIAN, &lines).iter().filter(|(san, _)| san == "exd5").count()
    });
    assert!(1000 < weak && weak < middling && middling < full && full == 2000);
}

#[test]
fn slips_look_natural() {
    let bad = Score::cp(-200);
    let lines = [("Nc3", Score::ZERO), ("Bb5+", bad), ("Ke2", bad), ("Qg4", Score::cp(-5000))];
    let played = choices(level(1), SCANDINAVIAN, &lines);
    let slips = |wanted: &str| {
        played.iter().filter(|(san, made)| san == wanted && made.kind == ChoiceKind::Slip).count()
    };
    assert!(slips("Bb5+") > 5 * slips("Ke2") && slips("Ke2") > 0);
    assert_eq!(slips("Qg4") + slips("Nc3"), 0);
}

#[test]
fn a_mate_that_is_seen_is_played_or_avoided() {
    for lines in [
        [("exd5", Score::mate_in(3)), ("Nc3", Score::mate_in(5))],
        [("exd5", Score::cp(-20_000)), ("Nc3", Score::mated_in(2))],
    ] {
        assert!(choices(level(1), SCANDINAVIAN, &lines).iter().all(|(san, _)| san == "exd5"));
    }
}

#[test]
fn only_the_lowest_two_levels_dawdle_against_a_lone_king() {
    let lines = [("Ra7", Score::cp(900)), ("Ra2", Score::cp(890))];
    for level in Level::all() {
        let played = choices(level, "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", &lines);
        assert_eq!(played.iter().any(|(san, _)| san == "Ra2"), level.number() <= 2, "{level}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_choice_is_one_of_the_lines_and_is_called_best_only_if_it_is(
        number in 1..=Level::FULL.number(),
        scores in prop::collection::vec(-1500..1500, 0..20),
        seed: u64,
    ) {
        let position = Position::start();
        let scores = scores.into_iter().map(Score::cp);
        let lines: Vec<_> = position.legal_moves().into_iter().zip(scores).collect();
        let choice = level(number).choose(&position, lines.clone(), seed);
        prop_assert_eq!(choice.is_none(), lines.is_empty());
        if let Some(Choice { mv, score, kind, .. }) = choice {
            prop_assert!(lines.contains(&(mv, score)));
            prop_assert_eq!(kind == ChoiceKind::Best, lines.iter().all(|line| line.1 <= score));
        }
    }
}
