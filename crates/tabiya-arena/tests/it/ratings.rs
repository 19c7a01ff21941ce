//! Ratings against values worked by hand, and the table's two forms.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tabiya_arena::{Anchor, Ratings, Results, Sprt, Verdict};
use tabiya_board::GameResult::{self, BlackWins, Draw, WhiteWins};

/// Unpaired games, given as the first player's wins, draws and losses.
fn results(encounters: &[(&str, &str, [usize; 3])]) -> Results {
    let mut results = Results::default();
    for &(white, black, counts) in encounters {
        for (result, count) in [WhiteWins, Draw, BlackWins].into_iter().zip(counts) {
            (0..count).for_each(|_| results.add_game(white, black, result));
        }
    }
    results
}

fn rate(results: &Results, anchor: &str) -> Ratings {
    Ratings::new(results, Some(&anchor.parse().unwrap())).unwrap()
}

#[test]
fn three_to_one_is_191_elo_and_differences_add_up() {
    let ratings = rate(&results(&[("a", "b", [60, 30, 10]), ("b", "c", [60, 30, 10])]), "c=1000");
    // One link's error: 1.96 × 173.7 × √(11.25 + 0.1875) / 18.75 = 61.4. Two links add in quadrature.
    let expected = "\
Rank  Name   Elo   +   -  games  score  oppo.  draws
   1  a     1382  87  87    100  75.0%   1191  30.0%
   2  b     1191  61  61    200  50.0%   1191  30.0%
   3  c     1000   0   0    100  25.0%   1191  30.0%
";
    assert_eq!(ratings.to_string(), expected);
}

#[test]
fn a_long_ladder_is_the_sum_of_its_rungs() {
    let names: Vec<_> = (0..30).map(|rung| rung.to_string()).collect();
    let rungs: Vec<_> = names.windows(2).map(|n| (&*n[1], &*n[0], [60, 30, 10])).collect();
    let ratings = rate(&results(&rungs), "0");
    // 29 × 190.85, and √29 × 61.41.
    let top = &ratings.rows()[0];
    assert_eq!((top.elo.round() as i32, top.plus.round() as i32), (5535, 331));
}

#[test]
fn a_large_and_badly_connected_pool_has_the_error_bars_of_theory() {
    // A hundred clubs of six, all equally strong. One pairing joins each club to the next.
    let mut results = Results::default();
    let mut meet = |a: usize, b: usize| {
        for result in [WhiteWins, BlackWins].repeat(5) {
            results.add_game(&a.to_string(), &b.to_string(), result);
        }
    };
    for first in (0..600).step_by(6) {
        (0..6).for_each(|a| (0..a).for_each(|b| meet(first + a, first + b)));
        meet(first, first.saturating_sub(6));
    }
    let ratings = rate(&results, "0");
    // Variances add like resistances. A pairing has information 2.5 and variance 2.5 + leverage / 4; the
    // leverage is 1 between clubs, and within one a third, as is the resistance.
    for (player, joins, inside) in [(1, 0.0, 1.0), (300, 50.0, 0.0), (599, 99.0, 1.0)] {
        let variance: f64 = (joins * 2.75 + inside * (2.5 + 0.25 / 3.0) / 3.0) / 6.25;
        let row = ratings.get(&player.to_string()).unwrap();
        assert!((row.plus / (340.48 * variance.sqrt()) - 1.0).abs() < 0.005, "{row:?}");
    }
}

#[test]
fn a_large_and_well_connected_pool_has_them_too() {
    // The corners of a cube of nine dimensions, each of which also meets the opposite one.
    let mut results = Results::default();
    for a in 0..512 {
        for b in (0..9).map(|bit| a ^ 1 << bit).chain([a ^ 511]).filter(|&b| b < a) {
            for result in [WhiteWins, BlackWins] {
                results.add_game(&a.to_string(), &b.to_string(), result);
            }
        }
    }
    // The graph's eigenvalues are 4, 8, 12, 16 and 20. A pairing has information 0.5, and variance
    // 0.5 + leverage / 4, where the 2,560 pairings share a leverage of 511.
    let resistance: f64 =
        (45.0 / 4.0 + 210.0 / 8.0 + 210.0 / 12.0 + 45.0 / 16.0 + 1.0 / 20.0) / 512.0;
    let margin = 340.48 * (resistance * (0.5 + 511.0 / 2560.0 / 4.0) / 0.25).sqrt();
    for row in Ratings::new(&results, None).unwrap().rows() {
        assert!((row.plus / margin - 1.0).abs() < 0.01, "{row:?} {margin}");
    }
}

#[test]
fn los_and_normalized_elo_follow_their_definitions() {
    let games = results(&[("a", "b", [300, 450, 250])]).between("a", "b");
    // The mean is 0.525 and the deviation √0.136875, so the lead is 2.135 standard errors.
    let (elo, margin) = games.normalized_elo().unwrap();
    assert!((elo - 23.48).abs() < 0.01 && (margin - 21.53).abs() < 0.01, "{elo} {margin}");
    assert!((games.likelihood_of_superiority() - 0.9836).abs() < 1e-4);
    assert!((games.reversed().likelihood_of_superiority() - 0.0164).abs() < 1e-4);
    let sweep = results(&[("a", "b", [500, 0, 0])]).between("a", "b");
    assert!(sweep.normalized_elo().is_none() && sweep.likelihood_of_superiority() > 0.999_999);
}

#[test]
fn pairs_cancel_an_openings_bias() {
    let (mut paired, mut unpaired) = (Results::default(), Results::default());
    for _ in 0..100 {
        paired.add_pair("a", "b", [WhiteWins, WhiteWins]);
        unpaired.add_game("a", "b", WhiteWins);
        unpaired.add_game("b", "a", WhiteWins);
    }
    let margin = |results| rate(results, "b").get("a").unwrap().plus.round() as i32;
    assert_eq!((margin(&paired), margin(&unpaired)), (5, 48));
}

#[test]
fn a_perfect_score_is_open_ended_and_moves_nobody_else() {
    let field = [("a", "b", [6, 3, 1])];
    let extremes = [("top", "a", [10, 0, 0]), ("top", "b", [50, 0, 0]), ("low", "b", [0, 0, 9])];
    let alone = Ratings::new(&results(&field), None).unwrap();
    let all = Ratings::new(&results(&[&field[..], &extremes].concat()), None).unwrap();
    let [top, a, _, low] = all.rows() else { panic!("{all}") };
    assert_eq!(
        (top.name.as_str(), top.plus.is_finite(), top.minus.is_finite()),
        ("top", false, true)
    );
    assert_eq!(
        (low.name.as_str(), low.plus.is_finite(), low.minus.is_finite()),
        ("low", true, false)
    );
    assert!(
        (a.elo - alone.rows()[0].elo).abs() < 1e-6 && (a.plus - alone.rows()[0].plus).abs() < 1e-6
    );
}

#[test]
fn players_who_never_met_are_rated_apart() {
    let ratings = rate(&results(&[("a", "b", [3, 0, 1]), ("c", "d", [1, 0, 3])]), "b=2000");
    let rows: Vec<_> = ratings.rows().iter().map(|r| (&*r.name, r.group, r.elo as i32)).collect();
    assert_eq!(rows, [("a", 0, 2190), ("b", 0, 2000), ("d", 1, 95), ("c", 1, -95)]);
    assert!(ratings.to_string().contains("Group 2"));
}

#[test]
fn an_unknown_anchor_is_named() {
    let error = Ratings::new(&results(&[("a", "b", [1, 1, 1])]), Some(&Anchor::new("z", 0)));
    assert_eq!(error.unwrap_err().to_string(), "the anchor \"z\" is not among the players");
}

#[test]
fn names_stay_text() {
    let ratings = rate(&results(&[("<script>&\u{1b}[2J", "b", [2, 1, 1])]), "b");
    let svg = ratings.to_svg();
    assert!(svg.contains("&lt;script&gt;&amp; [2J") && !svg.contains("<script"));
    assert!(!ratings.to_string().contains('\u{1b}'));
}

#[test]
fn the_likelihood_ratio_approaches_its_normal_approximation() {
    // 10,000 pairs with mean 0.51 and variance 0.0474: n (s1 - s0) (2 m - s0 - s1) / 2 v.
    let llr = Sprt::new(0.0, 3.0).unwrap().llr([300, 2400, 4200, 2800, 300]);
    let (mean, variance, s1) = (0.51, 0.0474, 1.0 / (1.0 + 10f64.powf(-3.0 / 400.0)));
    let approximation = 10_000.0 * (s1 - 0.5) * (2.0 * mean - 0.5 - s1) / (2.0 * variance);
    assert!((llr / approximation - 1.0).abs() < 0.01, "{llr} {approximation}");
}

#[test]
fn uniform_results_are_decided_but_not_at_once() {
    let test = Sprt::new(0.0, 10.0).unwrap();
    assert_eq!([[0; 5], [0, 0, 0, 0, 5], [0, 0, 5, 0, 0]].map(|p| test.verdict(p)), [None; 3]);
    assert_eq!(test.verdict([0, 0, 0, 0, 200]), Some(Verdict::AcceptH1));
    assert_eq!(test.verdict([0, 0, 200, 0, 0]), Some(Verdict::AcceptH0));
    assert!(Sprt::new(5.0, 0.0).is_err() && Sprt::new(f64::NAN, 0.0).is_err());
    assert!(test.with_error_rates(0.0, 0.05).is_err());
}

fn any_games() -> impl Strategy<Value = Vec<(u8, u8, GameResult, usize)>> {
    let result = prop::sample::select(vec![WhiteWins, Draw, BlackWins]);
    prop::collection::vec((0..7u8, 0..7u8, result, prop_oneof![1..3usize, 1..2000usize]), 0..25)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_results_are_fitted(games in any_games()) {
        let mut results = Results::default();
        for (white, black, result, count) in games {
            let (white, black) = (white.to_string(), black.to_string());
            (0..count).for_each(|_| results.add_game(&white, &black, result));
        }
        let ratings = Ratings::new(&results, None).unwrap();
        let bounded = || ratings.rows().iter().filter(|row| (row.plus + row.minus).is_finite());
        for row in ratings.rows() {
            prop_assert!(row.elo.is_finite() && row.plus >= 0.0 && row.minus >= 0.0, "{}", ratings);
        }
        // At the maximum of the likelihood, everyone scored exactly what the ratings predict.
        for row in bounded() {
            let surplus = bounded().map(|other| {
                let encounter = results.between(&row.name, &other.name);
                let expected = 1.0 / (1.0 + 10f64.powf((other.elo - row.elo) / 400.0));
                encounter.points() - encounter.games() as f64 * expected
            });
            prop_assert!(surplus.sum::<f64>().abs() < 1e-4, "{}", ratings);
        }
    }
}
