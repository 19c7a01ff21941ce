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
/// The fit ends when no difference moves by more.
const LAST_STEP: f64 = 1e-6;
/// The relative error left by a solve.
const TOLERANCE: f32 = 1e-4;
/// The most players whose error bars are exact.
const SMALL_POOL: usize = 500;
/// For larger pools. An error bar is far more accurate than this, as the errors of its terms cancel.
const ROUGH_TOLERANCE: f32 = 0.03;
/// The solves spent on a larger pool's leverages.
const PROBES: usize = 256;
/// The linear systems solved at once.
const LANES: usize = 16;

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
            let mut gradient = vec![0.0; players];
            for link in links {
                let expected = link.encounter.games() as f64 * link.expected(&fit.logits);
                let surplus = link.encounter.points() - expected;
                gradient[link.a] += surplus;
                gradient[link.b] -= surplus;
            }
            let gradient = gradient.into_iter().map(|surplus| [surplus as f32]).collect();
            let step = fit.information().solve(gradient, TOLERANCE);
            let step: Vec<_> = step.into_iter().map(|[change]| f64::from(change)).collect();
            let longest = links.iter().map(|l| (step[l.a] - step[l.b]).abs()).fold(0.0, f64::max);
            let scale = (MAX_STEP / longest).min(1.0);
            for (logit, change) in fit.logits.iter_mut().zip(&step) {
                *logit += scale * change;
            }
            if longest < LAST_STEP {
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
        let mut information = self.information();
        let (leverages, tolerance) = if count <= SMALL_POOL {
            (exact_leverages(&information, count), TOLERANCE)
        } else {
            information.simplify();
            (estimated_leverages(&information, count), ROUGH_TOLERANCE)
        };
        let variance = |(link, leverage): (&Link, f32)| {
            let p = link.expected(&self.logits);
            link.encounter.variance(p, f64::from(leverage) * p * (1.0 - p)) as f32
        };
        let variances: Vec<_> = self.links.iter().zip(leverages).map(variance).collect();

        let mut errors = Vec::with_capacity(players.len());
        for batch in players.chunks(LANES) {
            let mut targets = vec![[0.0; LANES]; count];
            for (lane, &player) in batch.iter().enumerate() {
                targets[player][lane] = 1.0;
                for &other in self.reference {
                    targets[other][lane] -= 1.0 / self.reference.len() as f32;
                }
            }
            let influence = information.solve(targets, tolerance);
            let mut sums = [0.0; LANES];
            for (edge, variance) in information.edges.iter().zip(&variances) {
                let (a, b) = (influence[edge.a], influence[edge.b]);
                sums = from_fn(|lane| sums[lane] + variance * (a[lane] - b[lane]).powi(2));
            }
            errors.extend(sums[..batch.len()].iter().map(|&sum| f64::from(sum).sqrt()));
        }
        errors
    }

    /// The Fisher information: each edge's weight is how sharply its games determine a difference.
    fn information(&self) -> Laplacian {
        let edge = |link: &Link| {
            let p = link.expected(&self.logits);
            let weight = (link.encounter.games() as f64 * p * (1.0 - p)).max(1e-9) as f32;
            Edge { a: link.a, b: link.b, weight }
        };
        Laplacian::new(self.logits.len(), self.links.iter().map(edge).collect())
    }
}

/// How far the fit follows each link's own results, from 0 to 1: its weight times the resistance between
/// its ends, if the weights were conductances.
fn exact_leverages(information: &Laplacian, players: usize) -> Vec<f32> {
    let mut leverages = vec![0.0; information.edges.len()];
    for first in (0..players).step_by(LANES) {
        let batch = first..players.min(first + LANES);
        let mut targets = vec![[0.0; LANES]; players];
        for (lane, player) in batch.clone().enumerate() {
            targets[player][lane] += 1.0;
            targets[0][lane] -= 1.0;
        }
        let response = information.solve(targets, TOLERANCE);
        for (leverage, edge) in leverages.iter_mut().zip(&information.edges) {
            for (own, other) in [(edge.a, edge.b), (edge.b, edge.a)] {
                if batch.contains(&own) {
                    let lane = own - first;
                    *leverage += edge.weight * (response[own][lane] - response[other][lane]);
                }
            }
        }
    }
    leverages
}

/// Probes all links at once, with random signs. Little of that noise reaches an error bar, in which the
/// leverages are many small corrections.
fn estimated_leverages(information: &Laplacian, players: usize) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut leverages = vec![0.0; information.edges.len()];
    for _ in 0..PROBES / LANES {
        let mut targets = vec![[0.0; LANES]; players];
        for edge in &information.edges {
            let (signs, size) = (rng.random::<u64>(), (edge.weight / PROBES as f32).sqrt());
            let probes: [f32; LANES] =
                from_fn(|lane| if signs >> lane & 1 == 1 { size } else { -size });
            targets[edge.a] = from_fn(|lane| targets[edge.a][lane] + probes[lane]);
            targets[edge.b] = from_fn(|lane| targets[edge.b][lane] - probes[lane]);
        }
        let response = information.solve(targets, ROUGH_TOLERANCE);
        for (leverage, edge) in leverages.iter_mut().zip(&information.edges) {
            let ends = response[edge.a].iter().zip(response[edge.b]);
            *leverage += edge.weight * ends.map(|(a, b)| (a - b).powi(2)).sum::<f32>();
        }
    }
    leverages
}
