//! Seeded games between players of known strength: the statistics must keep their stated rates.
//!
//! `cargo test -p tabiya-arena simulation -- --nocapture` prints the rates.

#![expect(clippy::print_stdout, reason = "the rates are quoted in the manual")]

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_arena::{Anchor, EloModel, Ratings, Results, Sprt, Verdict};
use tabiya_board::GameResult;

/// How games scatter around their expected score.
#[derive(Clone, Copy, Debug)]
struct Book {
    /// How much of the largest possible draw rate occurs.
    drawishness: f64,
    /// How much of the largest possible advantage an opening gives to White.
    bias: f64,
}

const BALANCED: Book = Book { drawishness: 0.4, bias: 0.0 };
const UNBALANCED: Book = Book { drawishness: 0.7, bias: 0.6 };

impl Book {
    /// The chances of a loss, a draw and a win for a player `elo` ahead, with White and with Black.
    fn chances(self, elo: f64) -> [[f64; 3]; 2] {
        let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let edge = self.bias * mean.min(1.0 - mean);
        [mean + edge, mean - edge].map(|score| {
            let draw = 2.0 * self.drawishness * score.min(1.0 - score);
            [1.0 - score - draw / 2.0, draw, score - draw / 2.0]
        })
    }

    /// That player's half points in the two games of a pair.
    fn play(self, elo: f64, rng: &mut impl Rng) -> [usize; 2] {
        self.chances(elo).map(|[loss, draw, _]| {
            let roll: f64 = rng.random();
            usize::from(roll >= loss) + usize::from(roll >= loss + draw)
        })
    }

    /// The lead in normalized Elo, from its definition.
    fn normalized(self, elo: f64) -> f64 {
        let moments = self.chances(elo).map(|[_, draw, win]| {
            let mean = win + draw / 2.0;
            (mean, win + draw / 4.0 - mean * mean)
        });
        let [(white, white_variance), (black, black_variance)] = moments;
        let deviation = f64::midpoint(white_variance, black_variance).sqrt();
        (f64::midpoint(white, black) - 0.5) / deviation * 800.0 / std::f64::consts::LN_10
    }
}

/// The share of 95% intervals that hold the truth, in round robins of `pairs` pairs a pairing.
fn coverage(truth: &[f64], pairs: usize, book: Book, anchored: bool) -> f64 {
    const BY_HALF_POINTS: [GameResult; 3] =
        [GameResult::BlackWins, GameResult::Draw, GameResult::WhiteWins];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let names: Vec<_> = (0..truth.len()).map(|i| i.to_string()).collect();
    let anchor = anchored.then(|| Anchor::new("0", 0));
    let zero = if anchored { truth[0] } else { truth.iter().sum::<f64>() / truth.len() as f64 };
    let (mut covered, mut intervals) = (0, 0);
    while intervals < 4_000 {
        let mut results = Results::default();
        for a in 0..truth.len() {
            for b in 0..a {
                for _ in 0..pairs {
                    let [first, second] = book.play(truth[a] - truth[b], &mut rng);
                    let games = [BY_HALF_POINTS[first], BY_HALF_POINTS[2 - second]];
                    results.add_pair(&names[a], &names[b], games);
                }
            }
        }
        let ratings = Ratings::new(&results, anchor.as_ref()).unwrap();
        for (name, elo) in names.iter().zip(truth).skip(usize::from(anchored)) {
            let row = ratings.get(name).unwrap();
            covered +=
                i32::from((row.elo - row.minus..=row.elo + row.plus).contains(&(elo - zero)));
            intervals += 1;
        }
    }
    let rate = f64::from(covered) / f64::from(intervals);
    println!(
        "{truth:?}, {pairs} pairs, {book:?}, anchored {anchored}: {:.1}% covered",
        100.0 * rate
    );
    rate
}

#[test]
fn error_bars_cover_the_truth_95_times_in_100() {
    let field = [0.0, 30.0, 80.0, 150.0, 240.0, 400.0];
    for book in [BALANCED, UNBALANCED] {
        for rate in [
            coverage(&[0.0, 20.0], 200, book, true),
            coverage(&[0.0, 250.0], 200, book, true),
            coverage(&field, 50, book, true),
            coverage(&field, 50, book, false),
        ] {
            assert!((0.938..0.962).contains(&rate), "{rate}");
        }
    }
}

#[test]
fn error_bars_of_short_and_one_sided_matches_are_not_too_narrow() {
    for book in [BALANCED, UNBALANCED] {
        for (lead, pairs) in [(20.0, 10), (250.0, 10), (700.0, 20)] {
            assert!(coverage(&[0.0, lead], pairs, book, true) > 0.93);
        }
    }
}

/// The share of tests that reach the `wrong` verdict on a player who is `elo` ahead.
fn error_rate(test: Sprt, elo: f64, book: Book, wrong: Verdict, trials: u32) -> f64 {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let (mut errors, mut games) = (0, 0);
    for _ in 0..trials {
        let mut pairs = [0; 5];
        let verdict = loop {
            pairs[book.play(elo, &mut rng).iter().sum::<usize>()] += 1;
            games += 2;
            if let Some(verdict) = test.verdict(pairs) {
                break verdict;
            }
        };
        errors += u32::from(verdict == wrong);
    }
    let rate = f64::from(errors) / f64::from(trials);
    let (bounds, model, length) = (test.hypotheses(), test.model(), games / trials);
    println!("{bounds:.1?} {model:?}, {book:?}: {wrong:?} in {:.1}%, {length} games", 100.0 * rate);
    rate
}

/// Both error rates must be within three standard errors of 5%, less a point for overshooting a threshold.
fn check_error_rates(elo0: f64, elo1: f64, book: Book, model: EloModel, trials: u32) {
    let unit = |elo| if model == EloModel::Normalized { book.normalized(elo) } else { elo };
    let test = Sprt::new(unit(elo0), unit(elo1)).unwrap().with_model(model);
    let slack = 3.0 * (0.05 * 0.95 / f64::from(trials)).sqrt();
    for (elo, wrong) in [(elo0, Verdict::AcceptH1), (elo1, Verdict::AcceptH0)] {
        let rate = error_rate(test, elo, book, wrong, trials);
        assert!((0.04 - slack..0.05 + slack).contains(&rate), "{rate}");
    }
}

#[test]
fn sprt_errs_5_times_in_100() {
    check_error_rates(0.0, 50.0, BALANCED, EloModel::Logistic, 2_000);
    check_error_rates(-30.0, 0.0, UNBALANCED, EloModel::Logistic, 2_000);
}

#[test]
fn sprt_in_normalized_elo_errs_5_times_in_100() {
    check_error_rates(0.0, 40.0, UNBALANCED, EloModel::Normalized, 1_000);
}

#[test]
#[ignore = "simulates twenty million games"]
fn sprt_at_everyday_bounds_errs_5_times_in_100() {
    check_error_rates(0.0, 10.0, BALANCED, EloModel::Logistic, 2_000);
    check_error_rates(-15.0, 0.0, UNBALANCED, EloModel::Logistic, 2_000);
}
