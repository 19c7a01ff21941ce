use proptest::prelude::*;
use tabiya_board::Position;
use tabiya_eval::Score;
use tabiya_skill::{Choice, ChoiceKind, Level, Skill, SkillStyle};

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

#[test]
fn technique_takes_over_in_a_won_ending_that_stalls() {
    for (fen, is_technique) in [
        ("4k3/4p3/8/8/8/8/8/R3K3 w - - 5 60", false),
        ("4k3/4p3/8/8/8/8/8/R3K3 w - - 6 60", true),
        ("4k3/4p3/8/8/8/8/8/R3K3 b - - 6 60", false),
        ("r3k3/8/8/8/8/8/P7/R3K3 w - - 40 60", false),
        ("q3k3/8/8/8/8/8/8/RQ2K3 w - - 40 60", false),
    ] {
        assert_eq!(level(3).shows_technique(&fen.parse().unwrap()), is_technique, "{fen}");
    }
}

#[test]
fn every_rating_has_its_own_care_and_those_beyond_the_range_have_the_nearest() {
    for style in [SkillStyle::Human, SkillStyle::Engine] {
        let care = Level::RATINGS.map(|rating| Skill::new(style, rating).care());
        assert!(care.is_sorted_by(|low, high| low < high && high - low < 0.05), "{style:?}");
        assert_eq!([0, u32::MAX].map(|rating| Skill::new(style, rating).rating()), [450, 2600]);
    }
}

/// The chance of the first of two moves that people like equally, when the other is better by `loss`.
fn chance_of_losing(rating: u32, loss: i32) -> f64 {
    let position: Position = "r3k3/pp6/8/8/8/8/PP6/R3K3 w - - 0 30".parse().unwrap();
    let [worse, better] = ["a3", "b3"].map(|san| position.parse_san(san).unwrap());
    let lines = [(worse, Score::cp(-loss)), (better, Score::ZERO)];
    let shortlist = [(worse, 0.5), (better, 0.5)];
    let chances = Skill::new(SkillStyle::Human, rating).chances(&position, lines, &shortlist);
    chances.iter().filter(|(choice, _)| choice.mv == worse).map(|(_, chance)| chance).sum()
}

#[test]
fn the_search_takes_over_from_the_model_as_the_rating_rises_but_not_in_matters_of_taste() {
    let [weak, middling, strong] = [450, 2000, 2600].map(|rating| chance_of_losing(rating, 300));
    assert!(weak > 0.5 && middling < 0.5 && strong < middling && strong < 0.05);
    assert!(chance_of_losing(2600, 10) > 0.45);
}

#[test]
fn a_won_ending_is_played_with_more_care_from_750_up() {
    let position: Position = "7k/8/5K1p/7P/8/8/8/6Q1 w - - 0 60".parse().unwrap();
    let [stalemate, mate] = ["Qg6", "Qg7#"].map(|san| position.parse_san(san).unwrap());
    let lines = [(stalemate, Score::ZERO), (mate, Score::mate_in(1))];
    let [beginner, learner] = [600, 750].map(|rating| {
        let skill = Skill::new(SkillStyle::Human, rating);
        skill.chances(&position, lines, &[(stalemate, 0.1), (mate, 0.9)])[1].1
    });
    assert!(beginner > 0.1 && learner < 0.01, "{beginner}, {learner}");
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
