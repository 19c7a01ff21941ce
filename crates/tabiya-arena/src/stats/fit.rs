//! The maximum-likelihood fit of the logistic rating model, and its variance.

use std::array::from_fn;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::expected_score;
use super::laplacian::{Edge, Laplacian};
use super::results::Encounter;

const MAX_ITERATIONS: usize = 200;
/// Newton's method overshoots far from the optimum, so no difference moves by more in one step.
const MAX_STEP: f64 = 1.0;
const TOLERANCE: f64 = 1e-7;
/// The most players whose error bars are solved to [`TOLERANCE`].
const SMALL_POOL: usize = 500;
/// For larger pools. An error bar is far more accurate than this, as the errors of its terms cancel.
const ROUGH_TOLERANCE: f64 = 0.02;
/// The linear systems solved at once.
const LANES: usize = 8;
/// The solves spent on the links' leverages.
const PROBES: usize = 128;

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
}

/// Ratings in log-odds, measured from the mean of some reference players.
pub(super) struct Fit<'a> {
    pub(super) logits: Vec<f64>,
    links: &'a [Link],
    reference: &'a [usize],
}

impl<'a> Fit<'a> {
    /// Finds the ratings at which every player's expected points equal those scored, by Newton's method.
    ///
    /// No subset of the players may have taken every point from the rest.
    pub(super) fn new(players: usize, links: &'a [Link], reference: &'a [usize]) -> Self {
        let mut fit = Self { logits: vec![0.0; players], links, reference };
        for _ in 0..MAX_ITERATIONS {
            let mut gradient = vec![[0.0]; players];
            for link in links {
                let expected = link.encounter.games() as f64 * link.expected(&fit.logits);
                let surplus = link.encounter.points() - expected;
                gradient[link.a][0] += surplus;
                gradient[link.b][0] -= surplus;
            }
            let step = fit.information().solve(gradient, TOLERANCE).into_flattened();
            let longest = links.iter().map(|l| (step[l.a] - step[l.b]).abs()).fold(0.0, f64::max);
            let scale = (MAX_STEP / longest).min(1.0);
            for (logit, change) in fit.logits.iter_mut().zip(&step) {
                *logit += scale * change;
            }
            if longest < TOLERANCE {
                break;
            }
        }
        let zero = reference.iter().map(|&p| fit.logits[p]).sum::<f64>() / reference.len() as f64;
        for logit in &mut fit.logits {
            *logit -= zero;
        }
        fit
    }

    /// The standard errors of these players' ratings, by the sandwich estimator: each link's variance,
    /// times the square of how far a point there moves the rating.
    pub(super) fn errors(&self, players: &[usize]) -> Vec<f64> {
        let count = self.logits.len();
        let tolerance = if count <= SMALL_POOL { TOLERANCE } else { ROUGH_TOLERANCE };
        let information = self.information();
        let leverages = leverages(&information, count, tolerance);
        let variance = |(link, leverage): (&Link, f64)| {
            let p = link.expected(&self.logits);
            link.encounter.variance(p, leverage * p * (1.0 - p))
        };
        let variances: Vec<_> = self.links.iter().zip(leverages).map(variance).collect();

        let mut errors = Vec::with_capacity(players.len());
        for batch in players.chunks(LANES) {
            let mut targets = vec![[0.0; LANES]; count];
            for (lane, &player) in batch.iter().enumerate() {
                targets[player][lane] = 1.0;
                for &other in self.reference {
                    targets[other][lane] -= 1.0 / self.reference.len() as f64;
                }
            }
            let influence = information.solve(targets, tolerance);
            let mut sums = [0.0; LANES];
            for (edge, variance) in information.edges.iter().zip(&variances) {
                let (a, b) = (influence[edge.a], influence[edge.b]);
                sums = from_fn(|lane| sums[lane] + variance * (a[lane] - b[lane]).powi(2));
            }
            errors.extend(sums[..batch.len()].iter().map(|sum| sum.sqrt()));
        }
        errors
    }

    /// The Fisher information: each edge's weight is how sharply its games determine a difference.
    fn information(&self) -> Laplacian {
        let edge = |link: &Link| {
            let p = link.expected(&self.logits);
            let weight = (link.encounter.games() as f64 * p * (1.0 - p)).max(1e-12);
            Edge { a: link.a, b: link.b, weight }
        };
        Laplacian::new(self.logits.len(), self.links.iter().map(edge).collect())
    }
}

/// How far the fit follows each link's own results, from 0 to 1.
///
/// The exact values take a solve for each link. With more links than [`PROBES`], all are probed at once
/// with random signs. That noise hardly reaches an error bar, in which these are many small corrections.
fn leverages(information: &Laplacian, players: usize, tolerance: f64) -> Vec<f64> {
    let edges = &information.edges;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut leverages = vec![0.0; edges.len()];
    for first in (0..edges.len().min(PROBES)).step_by(LANES) {
        let mut targets = vec![[0.0; LANES]; players];
        for (index, edge) in edges.iter().enumerate() {
            let probes: [f64; LANES] = if edges.len() <= PROBES {
                from_fn(|lane| f64::from(index == first + lane))
            } else {
                from_fn(|_| if rng.random() { 1.0 } else { -1.0 } / (PROBES as f64).sqrt())
            };
            for (player, factor) in [(edge.a, edge.weight.sqrt()), (edge.b, -edge.weight.sqrt())] {
                targets[player] = from_fn(|lane| targets[player][lane] + factor * probes[lane]);
            }
        }
        let response = information.solve(targets, tolerance);
        for (leverage, edge) in leverages.iter_mut().zip(edges) {
            let ends = response[edge.a].iter().zip(response[edge.b]);
            *leverage += edge.weight * ends.map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        }
    }
    leverages
}
