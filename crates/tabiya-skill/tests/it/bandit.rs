use proptest::prelude::*;
use serde_json::{Value, json};
use tabiya_eval::Score;
use tabiya_skill::{Bandit, Level, Verdict, quality};

use crate::{level, seeded};

const VERSION_1: &str = include_str!("../../../../fixtures/bandit-v1.json");
const VERSION_2: &str = include_str!("../../../../fixtures/bandit-v2.json");

/// Exchanges without a fault, in which the player's score stays as given.
fn hold(bandit: &mut Bandit, centipawns: i32, exchanges: usize) {
    for _ in 0..exchanges {
        bandit.set_standing(Score::cp(centipawns));
        bandit.record(1.0, 1.0);
    }
}

fn pulls(bandit: &Bandit) -> Vec<u32> {
    bandit.arms().map(|arm| arm.pulls).collect()
}

fn best_shown(bandit: &Bandit) -> f64 {
    bandit.arms().map(|arm| arm.closeness).fold(0.0, f64::max)
}

#[test]
#[expect(clippy::float_cmp, reason = "these fractions are exact")]
fn quality_falls_with_the_loss() {
    let of = |best, played| quality(Score::cp(best), Score::cp(played));
    assert_eq!([of(20, 20), of(20, 90), of(50, -50), of(0, -300)], [1.0, 1.0, 0.5, 0.25]);
    assert!(quality(Score::mate_in(1), Score::mated_in(2)) < 0.05);
    assert!(quality(Score::mate_in(1), Score::mate_in(9)) > 0.99);
}

#[test]
fn the_arm_with_the_closest_play_is_pulled_most_and_the_others_are_still_explored() {
    let mut bandit = Bandit::new(level(6));
    let play = |bandit: &mut Bandit, exchanges| {
        for _ in 0..exchanges {
            let lead = 200 * (7 - bandit.opponent().number() as i32);
            hold(bandit, lead, 1);
        }
        pulls(bandit)
    };
    let (earlier, later) = (play(&mut bandit, 100), play(&mut bandit, 200));
    assert!(earlier[0] < later[0] && later[0] < later[1] && later[1] < later[2], "{later:?}");
    assert_eq!(later.iter().sum::<u32>(), 300, "each exchange teaches one arm");
}

#[test]
fn a_game_decided_by_a_queen_at_move_10_is_never_a_good_fit() {
    let mut veteran = Bandit::new(level(6));
    hold(&mut veteran, 0, 200);
    veteran.finish(0.5);
    assert!(veteran.verdict() == Verdict::Close && best_shown(&veteran) > 0.99);

    for (lead, points) in [(900, 1.0), (-900, 0.0), (900, 0.5), (900, 0.0)] {
        for later_moves in [1, 5, 60] {
            let mut bandit = veteran.clone();
            bandit.begin(1);
            hold(&mut bandit, 0, 10);
            assert_eq!(bandit.verdict(), Verdict::Open);
            for _ in 0..later_moves {
                hold(&mut bandit, lead, 1);
                assert!(bandit.verdict() == Verdict::OneSided && best_shown(&bandit) < 0.1);
            }
            bandit.finish(points);
            assert!(bandit.verdict() == Verdict::OneSided && best_shown(&bandit) < 0.35);
        }
    }
}

#[test]
fn a_stalemate_does_not_make_a_lost_game_close() {
    let mut bandit = Bandit::new(level(6));
    for (centipawns, exchanges) in [(0, 10), (-900, 3), (0, 4)] {
        hold(&mut bandit, centipawns, exchanges);
    }
    bandit.finish(0.5);
    assert_eq!(bandit.verdict(), Verdict::OneSided);
}

#[test]
fn a_game_taken_up_again_after_its_end_gets_no_second_result() {
    let mut bandit = Bandit::new(level(6));
    hold(&mut bandit, 0, 10);
    bandit.finish(0.0);
    bandit.begin(bandit.game());
    hold(&mut bandit, 0, 10);
    let before = bandit.estimate().clone();
    bandit.finish(0.0);
    assert_eq!(*bandit.estimate(), before);
}

#[test]
fn a_game_resigned_early_leaves_its_arms_a_poor_record() {
    let mut bandit = Bandit::new(level(6));
    hold(&mut bandit, 0, 10);
    bandit.finish(0.0);
    bandit.begin(1);
    assert!((best_shown(&bandit) - 0.25).abs() < 1e-9);
}

#[test]
fn a_far_off_player_jumps_several_levels_but_only_if_automatic() {
    for (qualities, points, side) in [((1.0, 0.6), 1.0, 1), ((0.6, 1.0), 0.0, -1)] {
        let mut bandit = Bandit::new(level(8));
        let play = |bandit: &mut Bandit, exchanges| {
            (0..exchanges).find_map(|_| {
                bandit.set_standing(Score::ZERO);
                bandit.record(qualities.0, qualities.1)
            })
        };
        assert_eq!((play(&mut bandit, 4), bandit.suggestion()), (None, None));
        assert_eq!(play(&mut bandit, 30), None);
        let suggested = bandit.suggestion().unwrap();
        assert!(side * (suggested.number() as i32 - 8) >= 2, "{suggested}");

        bandit.set_automatic(true);
        let reached = bandit.finish(points).unwrap();
        assert!(side * (reached.number() as i32 - suggested.number() as i32) >= 0);
        assert_eq!((bandit.level(), bandit.finish(points)), (reached, None));
    }
}

#[test]
fn a_player_of_whom_little_is_known_is_not_drawn_to_the_average_level() {
    for number in [1, 2, 15] {
        let mut bandit = Bandit::new(level(number));
        hold(&mut bandit, 0, 30);
        bandit.finish(0.5);
        assert_eq!(bandit.suggestion(), None, "level {number}");
    }
}

#[test]
fn no_harder_level_is_suggested_to_a_player_who_is_far_behind() {
    let mut bandit: Bandit = serde_json::from_str(VERSION_1).unwrap();
    assert!(bandit.suggestion() > Some(bandit.level()));
    bandit.set_standing(Score::cp(-900));
    assert_eq!(bandit.suggestion(), None);
}

#[test]
fn a_result_counts_once_even_if_left_unfinished_and_not_after_help_or_a_head_start() {
    let change = |start, exchanges, end: fn(&mut Bandit)| {
        let mut bandit = Bandit::new(level(6));
        hold(&mut bandit, start, exchanges);
        bandit.set_standing(Score::cp(900));
        let before = bandit.estimate().mean();
        end(&mut bandit);
        (bandit.estimate().mean() - before).round() as i32
    };
    let win: fn(&mut Bandit) = |bandit| _ = bandit.finish(1.0);
    let gain = change(0, 20, win);
    assert!(gain > 50);
    assert_eq!(change(0, 20, |bandit| bandit.begin(1)), gain);
    let thrice = |bandit: &mut Bandit| {
        bandit.finish(1.0);
        bandit.finish(1.0);
        bandit.begin(1);
    };
    assert_eq!(change(0, 20, thrice), gain);
    let helped = |bandit: &mut Bandit| {
        bandit.note_help();
        bandit.finish(1.0);
    };
    assert_eq!([change(0, 20, helped), change(500, 20, win), change(0, 2, win)], [0; 3]);
}

#[test]
fn a_state_of_version_1_keeps_its_settings_and_what_its_exchanges_say_of_the_player() {
    let bandit: Bandit = serde_json::from_str(VERSION_1).unwrap();
    assert_eq!((bandit.level(), bandit.is_automatic()), (level(5), false));
    assert!(bandit.suggestion() > Some(level(5)), "the player won most exchanges");
    assert_eq!(pulls(&bandit), [0; 3], "its fits were not those of close games");
    let stored = serde_json::to_value(&bandit).unwrap();
    assert!(stored["version"] == 2 && stored["stay"] == 50);
    assert_eq!(serde_json::from_value::<Bandit>(stored).unwrap(), bandit);

    let outplayed = VERSION_1.replace("\"sum\": ", "\"sum\": -").replace("false", "true");
    let bandit: Bandit = serde_json::from_str(&outplayed).unwrap();
    assert!(bandit.is_automatic() && bandit.estimate().mean() < f64::from(level(6).rating()));
}

#[test]
fn a_state_of_version_2_keeps_its_meaning() {
    let mut bandit: Bandit = serde_json::from_str(VERSION_2).unwrap();
    assert_eq!(serde_json::to_value(&bandit).unwrap(), VERSION_2.parse::<Value>().unwrap());
    assert_eq!((bandit.level(), bandit.verdict()), (level(7), Verdict::Close));
    let rating = bandit.estimate().rating().unwrap();
    assert!(rating.value.abs_diff(1_350) <= 50 && rating.margin < 300, "{rating}");
    bandit.set_level(level(8));
    assert_eq!(pulls(&bandit), [30, 20, 0]);
    bandit.set_level(Level::WEAKEST);
    assert_eq!((pulls(&bandit), bandit.estimate().rating()), (vec![0, 0], Some(rating)));
}

#[test]
fn an_impossible_state_is_refused() {
    for (text, field, value, expected) in [
        (VERSION_1, "/format", json!("other"), "not a bandit's state"),
        (VERSION_1, "/version", json!(2), "missing or impossible"),
        (VERSION_1, "/level", json!(99), "level 99 is not from 1 to"),
        (VERSION_1, "/arms/0/pulls", json!(u32::MAX), "impossible"),
        (VERSION_1, "/arms/2/sum", json!(-30.0), "impossible"),
        (VERSION_1, "/arms/2/squares", json!(-1.0), "impossible"),
        (VERSION_2, "/version", json!(1), "impossible"),
        (VERSION_2, "/version", json!(3), "version 3"),
        (VERSION_2, "/arms/0/earlier", json!(500), "impossible"),
        (VERSION_2, "/estimate/moves", json!(-400), "impossible"),
        (VERSION_2, "/estimate/by_moves/1/3", json!(1e308), "impossible"),
        (VERSION_2, "/estimate/by_results", json!([0]), "impossible"),
        (VERSION_2, "/game/closeness", json!(1e9), "impossible"),
        (VERSION_2, "/game/points", json!(2), "impossible"),
    ] {
        let mut state: Value = text.parse().unwrap();
        *state.pointer_mut(field).unwrap() = value;
        let error = serde_json::from_value::<Bandit>(state).unwrap_err();
        assert!(error.to_string().contains(expected), "{field}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn any_history_leaves_a_state_that_reads_back(
        number in 1..=Level::FULL.number(),
        automatic: bool,
        steps in prop::collection::vec((0..40u64, -0.1..1.1, prop_oneof![0.0..1.0, Just(0.0), Just(f64::NAN)]), 0..1200),
    ) {
        let mut bandit = Bandit::new(level(number));
        bandit.set_automatic(automatic);
        for (kind, first, second) in steps {
            match kind {
                0..=1 => bandit.begin(kind),
                2 => _ = bandit.finish(second),
                3 => bandit.set_standing(Score::cp((first * 4_000.0) as i32 - 2_000)),
                _ => _ = bandit.record(first, second),
            }
            prop_assert!(bandit.opponent().number().abs_diff(bandit.level().number()) <= 1);
        }
        let text = serde_json::to_string(&bandit).unwrap();
        prop_assert_eq!(serde_json::from_str::<Bandit>(&text).unwrap(), bandit);
    }
}
