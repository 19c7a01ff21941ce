//! The evaluation in floating point, with its loss and gradient.

use std::{panic, thread};

use super::data::Block;
use crate::{Weight, Weights};

#[derive(Clone)]
pub(super) struct Model {
    /// Each weight's middlegame value, then its endgame value.
    pub(super) parameters: Vec<f32>,
    sigmoid_scale: f32,
}

/// Sums over some positions.
pub(super) struct Measurement {
    positions: usize,
    pub(super) loss: f64,
    gradient: Vec<f32>,
}

impl Measurement {
    fn merge(mut self, other: &Self) -> Self {
        self.positions += other.positions;
        self.loss += other.loss;
        self.gradient.iter_mut().zip(&other.gradient).for_each(|(sum, slope)| *sum += slope);
        self
    }
}

impl Model {
    pub(super) fn new(weights: &Weights, sigmoid_scale: f32) -> Self {
        let pairs = weights.table().iter().map(|weight| [weight.middlegame(), weight.endgame()]);
        Self { parameters: pairs.flatten().map(|value| value as f32).collect(), sigmoid_scale }
    }

    pub(super) fn to_weights(&self) -> Weights {
        let mut weights = Weights::default();
        for (index, pair) in self.parameters.as_chunks().0.iter().enumerate() {
            let [middlegame, endgame] = pair.map(|value| value.round() as i16);
            weights.set(index, Weight { middlegame, endgame });
        }
        weights
    }

    /// The gradient of the mean loss plus the L2 term, which pulls towards `anchor`.
    pub(super) fn regularised_gradient(
        &self,
        sums: &Measurement,
        anchor: &Self,
        pull: f32,
    ) -> Vec<f32> {
        // The loss's curvature in the score, in a level position, where the sigmoid's slope is 1/4.
        let stiffness = pull * 2.0 * (0.25 / self.sigmoid_scale).powi(2);
        let drifts = self.parameters.iter().zip(&anchor.parameters).map(|(now, start)| now - start);
        let slopes = sums.gradient.iter().map(|sum| sum / sums.positions as f32);
        slopes.zip(drifts).map(|(slope, drift)| slope + stiffness * drift).collect()
    }

    /// Measures `blocks` on up to `threads` threads, merging in a fixed order.
    pub(super) fn measure(&self, blocks: &[&Block], threads: usize) -> Measurement {
        let mut shares = blocks.chunks(blocks.len().div_ceil(threads).max(1));
        let own_share = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let start = |share| {
                let worker =
                    thread::Builder::new().spawn_scoped(scope, move || self.measure_share(share));
                worker.map_err(|_| share)
            };
            let workers: Vec<_> = shares.map(start).collect();
            workers.into_iter().fold(self.measure_share(own_share), |sums, worker| {
                sums.merge(&match worker {
                    Ok(worker) => worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
                    Err(share_without_thread) => self.measure_share(share_without_thread),
                })
            })
        })
    }

    fn measure_share(&self, blocks: &[&Block]) -> Measurement {
        let weights = self.parameters.as_chunks::<2>().0;
        let mut gradient = vec![[0.0; 2]; weights.len()];
        let (mut positions, mut loss) = (0, 0.0);
        for (sample, entries) in blocks.iter().flat_map(|block| block.iter()) {
            let (mut middlegame, mut endgame) = (0.0, 0.0);
            for entry in entries {
                middlegame += entry.count() * weights[entry.index()][0];
                endgame += entry.count() * weights[entry.index()][1];
            }
            let sum = middlegame * sample.phase + endgame * (1.0 - sample.phase);
            let scale = if sum >= 0.0 { sample.scale_ahead } else { sample.scale_behind };
            let steepness = scale / self.sigmoid_scale;
            let chance = 1.0 / (1.0 + (-sum * steepness).exp());
            let error = chance - sample.target;
            positions += 1;
            loss += f64::from(error).powi(2);

            let slope = 2.0 * error * chance * (1.0 - chance) * steepness;
            let slopes = [slope * sample.phase, slope * (1.0 - sample.phase)];
            for entry in entries {
                gradient[entry.index()][0] += entry.count() * slopes[0];
                gradient[entry.index()][1] += entry.count() * slopes[1];
            }
        }
        Measurement { positions, loss, gradient: gradient.into_flattened() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Coefficients;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut block = Block::default();
        for (fen, target) in [
            ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 0.2),
            ("2rq1rk1/pp3ppp/2n1b3/3p2N1/3P4/2PB4/P1Q2PPP/R3R1K1 b - - 0 1", 0.9),
            // Opposite bishops, scaled differently for each side, with each side to move.
            ("8/4kp2/4b3/8/1P3B2/P4K2/6P1/8 w - - 0 1", 1.0),
            ("8/4kp2/4b3/8/1P3B2/P4K2/6P1/8 b - - 0 1", 0.0),
        ] {
            block.push(&Coefficients::of(&fen.parse().unwrap()), target);
        }
        let model = Model::new(&Weights::default(), 170.0);
        let gradient = model.measure(&[&block], 1).gradient;
        assert!(gradient.iter().filter(|slope| slope.abs() > 1e-5).count() > 100);

        for (index, &slope) in gradient.iter().enumerate() {
            let loss_at = |shift: f32| {
                let mut shifted = model.clone();
                shifted.parameters[index] += shift;
                shifted.measure(&[&block], 1).loss
            };
            let difference = (loss_at(0.5) - loss_at(-0.5)) as f32;
            let tolerance = 1e-6 + 0.01 * slope.abs();
            assert!((difference - slope).abs() < tolerance, "{index}: {difference} or {slope}");
        }
    }

    #[test]
    fn large_counts_survive_packing() {
        let mut coefficients = Coefficients::of(&tabiya_board::Position::start());
        coefficients.counts = vec![(0, 100), (Weights::COUNT - 1, -63)];
        let mut block = Block::default();
        block.push(&coefficients, 0.5);

        let (_, entries) = block.iter().next().unwrap();
        for (index, count) in coefficients.counts {
            let parts = entries.iter().filter(|entry| entry.index() == index);
            assert_eq!(parts.map(|entry| entry.count() as i32).sum::<i32>(), count);
        }
    }
}
