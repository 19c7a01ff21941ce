//! The maximum-likelihood fit of the logistic rating model, and its variance.

use std::collections::HashMap;

use super::matrix::Laplacian;
use super::{Encounter, expected_score};

const MAX_ITERATIONS: usize = 200;
/// Newton's method overshoots far from the optimum, so no difference moves by more in one step.
const MAX_STEP: f64 = 1.0;
const TOLERANCE: f64 = 1e-7;

/// Two players, and their results from the side of `a`.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) a: usize,
    pub(super) b: usize,
    pub(super) encounter: Encounter,
}

impl Link {
    fn expected(&self, logits: &[f64]) -> f64 {
        expected_score(logits[self.a] - logits[self.b])
    }

    /// How sharply these games determine the difference between the two players.
    fn information(&self, logits: &[f64]) -> f64 {
        let p = self.expected(logits);
        self.encounter.games() as f64 * p * (1.0 - p)
    }

    /// The variance of the points scored, measured with each pair as one observation.
    ///
    /// A fit follows its data and so hides `leverage` observations' worth of scatter. That much is put
    /// back at the variance of games without draws, which keeps short or uniform matches honest.
    fn scatter(&self, logits: &[f64], leverage: f64) -> f64 {
        let p = self.expected(logits);
        let squares = |counts: &[u64], games: f64| -> f64 {
            let residual = |half_points: usize| half_points as f64 / 2.0 - games * p;
            counts.iter().enumerate().map(|(i, &n)| n as f64 * residual(i).powi(2)).sum()
        };
        let Encounter { pairs, singles, .. } = &self.encounter;
        let observations = pairs.iter().chain(singles).sum::<u64>() as f64;
        let hidden = leverage * self.information(logits) / observations;
        squares(pairs, 2.0) + squares(singles, 1.0) + hidden
    }
}

/// A rating and its standard error, in log-odds.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) logit: f64,
    pub(super) error: f64,
}

/// Rates `players` against the mean of `reference`, from the links among them.
///
/// No subset of the players may have taken every point from the rest.
pub(super) fn fit(
    players: &[usize],
    reference: &[usize],
    links: &[Link],
) -> HashMap<usize, Estimate> {
    let local: HashMap<_, _> = players.iter().enumerate().map(|(i, &p)| (p, i)).collect();
    let links: Vec<_> = links
        .iter()
        .filter_map(|link| Some(Link { a: *local.get(&link.a)?, b: *local.get(&link.b)?, ..*link }))
        .collect();
    let count = players.len();
    let reference_mean = |values: &[f64]| {
        reference.iter().map(|p| values[local[p]]).sum::<f64>() / reference.len() as f64
    };

    let logits = maximise(count, &links);
    let curvature = curvature(&links, &logits);
    let inverse: Vec<_> = (0..count)
        .map(|i| curvature.solve((0..count).map(|j| f64::from(i == j)).collect()))
        .collect();
    let reference_row: Vec<_> = inverse.iter().map(|row| reference_mean(row)).collect();
    let scatter: Vec<_> = links
        .iter()
        .map(|link @ &Link { a, b, .. }| {
            let resistance = inverse[a][a] + inverse[b][b] - 2.0 * inverse[a][b];
            link.scatter(&logits, link.information(&logits) * resistance)
        })
        .collect();

    // The sandwich estimator: each link's scatter, times how far a point there moves the rating.
    let zero = reference_mean(&logits);
    let estimate = |i: usize| {
        let pull = |player: usize| inverse[i][player] - reference_row[player];
        let terms = links.iter().zip(&scatter).map(|(l, s)| s * (pull(l.a) - pull(l.b)).powi(2));
        Estimate { logit: logits[i] - zero, error: terms.sum::<f64>().sqrt() }
    };
    players.iter().enumerate().map(|(i, &player)| (player, estimate(i))).collect()
}

/// Finds the ratings at which every player's expected points equal those scored.
fn maximise(count: usize, links: &[Link]) -> Vec<f64> {
    let mut logits = vec![0.0; count];
    for _ in 0..MAX_ITERATIONS {
        let mut gradient = vec![0.0; count];
        for link in links {
            let expected = link.encounter.games() as f64 * link.expected(&logits);
            let surplus = link.encounter.points() - expected;
            gradient[link.a] += surplus;
            gradient[link.b] -= surplus;
        }
        let step = curvature(links, &logits).solve(gradient);
        let longest = links.iter().map(|l| (step[l.a] - step[l.b]).abs()).fold(0.0, f64::max);
        let scale = (MAX_STEP / longest).min(1.0);
        for (logit, change) in logits.iter_mut().zip(&step) {
            *logit += scale * change;
        }
        if longest < TOLERANCE {
            break;
        }
    }
    logits
}

fn curvature(links: &[Link], logits: &[f64]) -> Laplacian {
    Laplacian::factor(logits.len(), links.iter().map(|l| (l.a, l.b, l.information(logits))))
}
