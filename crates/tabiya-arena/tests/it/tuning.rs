//! SPSA on simulated players whose best values are known, and its file of parameters.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_arena::Spsa;
use tabiya_board::GameResult::{BlackWins, Draw, WhiteWins};

const PARAMETERS: &str = "\
Margin, int, 100, 0, 400, 20, 0.002
Depth, int, 8, 1, 12, 1, 0.002
Divisor, float, 1.6, 0.5, 4, 0.15, 0.002
Capped, int, 30, 0, 50, 10, 0.002
Idle, int, 500, 0, 1000, 20, 0.002
";

/// Each of the first four parameters starts 20 Elo short. The best `Capped` is out of its range.
fn elo(values: &[f64]) -> f64 {
    let optima = [(160.0, 60.0), (5.0, 3.0), (2.05, 0.45), (60.0, 30.0)];
    optima
        .iter()
        .zip(values)
        .map(|((best, gap), value)| -20.0 * ((value - best) / gap).powi(2))
        .sum()
}

#[test]
fn noisy_games_lead_to_the_best_values() {
    for seed in 0..3 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut spsa = Spsa::new(PARAMETERS, 40_000).unwrap();
        for game in 1..=40_000 {
            let [white, black] = spsa.trial(game);
            assert!(white[1].fract() == 0.0 && white[3] <= 50.0);
            // White has an edge, and four games in ten are drawn.
            let score = 1.0 / (1.0 + 10f64.powf((elo(&black) - elo(&white) - 60.0) / 400.0));
            let result = match rng.random::<f64>() - score {
                ..-0.2 => WhiteWins,
                ..0.2 => Draw,
                _ => BlackWins,
            };
            spsa.record(game, result);
        }
        // Of the 80 Elo that were missing, the cap keeps 2.2.
        let values = spsa.values();
        assert!(
            elo(values) > -6.0 && values[3] > 45.0 && (values[4] - 500.0).abs() < 30.0,
            "{spsa}"
        );
    }
}

#[test]
fn the_last_step_is_the_one_that_the_file_names() {
    let mut spsa = Spsa::new("X, float, 10, 0, 20, 2, 0.25", 100).unwrap();
    let [white, black] = spsa.trial(100).map(|values| values[0] - 10.0);
    assert!((white.abs() - 2.0).abs() < 1e-9 && (white + black).abs() < 1e-9);
    assert!((spsa.trial(99)[1][0] - 10.0 - white).abs() < 1e-9);
    spsa.record(100, WhiteWins);
    assert!((spsa.values()[0] - 10.0 - 0.25 * white).abs() < 1e-9);
}

#[test]
fn parameters_are_read_as_people_save_them_and_refused_by_line() {
    let messy = format!("# search\n\n{PARAMETERS},,,\n").replace(", ", ",").replace('\n', ",\r\n");
    assert_eq!(Spsa::new(&messy, 2).unwrap().to_string(), PARAMETERS);
    for (line, cause) in [
        ("X; int; 1; 0; 2; 1; 0.002", "expected the 7 fields"),
        ("X, spin, 1, 0, 2, 1, 0.002", "not int or float"),
        ("X, int, 1, 0, nan, 1, 0.002", "max is \"nan\""),
        ("X, int, 3, 0, 2, 1, 0.002", "not between"),
        ("X, int, 1, 0.5, 2, 1, 0.002", "whole numbers"),
        ("X, float, 1, 0, 2, 0, 0.002", "above zero"),
        ("margin, int, 1, 0, 2, 1, 0.002", "listed twice"),
    ] {
        let error = Spsa::new(&format!("{PARAMETERS}{line}"), 2).unwrap_err().to_string();
        assert!(error.starts_with("line 6: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn each_parameter_is_drawn_and_its_name_stays_text() {
    let svg = Spsa::new(&format!("{PARAMETERS}<b>, int, 1, 1, 1, 0, 1"), 2).unwrap().to_svg();
    assert!(svg.contains("Divisor: 1.6 to 1.6") && svg.contains("&lt;b&gt;: 1 to 1"), "{svg}");
}
