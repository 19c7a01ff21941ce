use proptest::prelude::*;
use tabiya_eval::Score;
use tabiya_skill::{Bandit, Level, quality};

use crate::{level, seeded};

const FIXTURE: &str = include_str!("../../../../fixtures/bandit-v1.json");

/// Exchanges in which each level of difference is worth a twentieth of quality, under some noise.
fn play(bandit: &mut Bandit, player: u32, exchanges: usize) {
    let of = |number: u32| 0.1 + f64::from(number) / 20.0;
    for noise in [0.1, -0.1].into_iter().cycle().take(exchanges) {
        bandit.record(of(player) + noise, of(bandit.opponent().number()));
    }
}

fn pulls(bandit: &Bandit) -> Vec<u32> {
    bandit.arms().map(|arm| arm.pulls).collect()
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
fn the_fitting_arm_is_pulled_most_and_the_others_are_still_explored() {
    let mut bandit = Bandit::new(level(6));
    play(&mut bandit, 7, 100);
    let earlier = pulls(&bandit);
    let mut explored = false;
    for _ in 0..200 {
        let fittest = bandit.arms().max_by(|a, b| a.fit.total_cmp(&b.fit)).unwrap();
        explored |= bandit.opponent() != fittest.level;
        play(&mut bandit, 7, 1);
    }
    let later = pulls(&bandit);
    assert!(explored && later[0] > earlier[0]);
    assert!(later[0] < later[1] && later[1] < later[2], "{later:?}");
    assert_eq!(later.iter().sum::<u32>(), 300, "each exchange teaches one arm");
}

#[test]
fn it_suggests_only_on_clear_evidence_and_moves_only_if_automatic() {
    for (player, expected) in [(3, Some(level(5))), (6, None), (9, Some(level(7)))] {
        let mut bandit = Bandit::new(level(6));
        play(&mut bandit, player, 10);
        assert_eq!(bandit.suggestion(), None);
        play(&mut bandit, player, 90);
        assert_eq!((bandit.level(), bandit.suggestion()), (level(6), expected));

        bandit.set_automatic(true);
        play(&mut bandit, player, 2000);
        assert!(bandit.level().number().abs_diff(player) <= 1, "{bandit:?}");
    }
}

#[test]
fn one_lopsided_game_moves_the_level_by_one_step() {
    let mut bandit = Bandit::new(level(6));
    bandit.set_automatic(true);
    let changes: Vec<_> = (0..70).filter_map(|_| bandit.record(1.0, 0.1)).collect();
    assert_eq!(changes, [level(7)]);
}

#[test]
fn a_state_of_version_1_keeps_its_meaning() {
    let mut bandit: Bandit = serde_json::from_str(FIXTURE).unwrap();
    assert_eq!((bandit.level(), bandit.suggestion()), (level(5), Some(level(6))));
    let harder = bandit.arms().last().unwrap();
    assert!((harder.fit - 0.5625).abs() < 1e-9 && (harder.bonus - 0.571).abs() < 1e-3);
    bandit.set_level(level(6));
    assert_eq!(pulls(&bandit), [16, 24, 0]);
    bandit.set_level(Level::WEAKEST);
    assert_eq!(pulls(&bandit), [0, 0]);
}

#[test]
fn an_impossible_state_is_refused() {
    for (old, new, expected) in [
        ("tabiya-bandit", "other", "not a bandit's state"),
        ("\"version\": 1", "\"version\": 2", "version 2"),
        ("\"level\": 5", "\"level\": 99", "level 99 is not from 1 to"),
        ("\"pulls\": 10", "\"pulls\": 4294967295", "impossible"),
        ("\"sum\": 3.0", "\"sum\": -30.0", "impossible"),
        ("12.0", "-1.0", "impossible"),
    ] {
        let error = serde_json::from_str::<Bandit>(&FIXTURE.replace(old, new)).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_history_leaves_a_state_that_reads_back(
        number in 1..=Level::FULL.number(),
        automatic: bool,
        exchanges in prop::collection::vec((-0.1..1.1, prop_oneof![0.0..1.0, Just(f64::NAN)]), 0..1200),
    ) {
        let mut bandit = Bandit::new(level(number));
        bandit.set_automatic(automatic);
        for (player, opponent) in exchanges {
            bandit.record(player, opponent);
            prop_assert!(bandit.opponent().number().abs_diff(bandit.level().number()) <= 1);
        }
        let text = serde_json::to_string(&bandit).unwrap();
        prop_assert_eq!(serde_json::from_str::<Bandit>(&text).unwrap(), bandit);
    }
}
