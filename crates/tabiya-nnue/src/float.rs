//! The network as a trainer sees it.

use tabiya_board::{Color, Position};

use crate::features::{INPUTS, feature, pieces};

/// Centipawns for one logit in a [zeroed](FloatNetwork::zeroed) network.
pub const SCALE: f32 = 400.0;

/// The largest size of an output weight. Input weights and biases within it are always safe too.
pub const WEIGHT_LIMIT: f32 = 1.98;

/// A network in floating point: the definition that [`Network`](crate::Network) approximates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloatNetwork {
    /// Hidden neurons for each view.
    pub width: usize,
    /// `[INPUTS][width]`, in the order of [`feature`].
    pub input_weights: Vec<f32>,
    /// `[width]`.
    pub input_biases: Vec<f32>,
    /// The score head, then the result head; each `[2 * width]`, the side to move's half first.
    pub output_weights: [Vec<f32>; 2],
    /// The score head's, then the result head's.
    pub output_biases: [f32; 2],
    /// The result head's part in the evaluation, from 0 to 1.
    pub result_share: f32,
    /// Centipawns for one logit.
    pub scale: f32,
}

impl FloatNetwork {
    /// A network whose weights are all zero, and whose heads count equally.
    pub fn zeroed(width: usize) -> Self {
        Self {
            width,
            input_weights: vec![0.0; INPUTS * width],
            input_biases: vec![0.0; width],
            output_weights: [vec![0.0; 2 * width], vec![0.0; 2 * width]],
            output_biases: [0.0; 2],
            result_share: 0.5,
            scale: SCALE,
        }
    }

    /// Centipawns for the side to move.
    ///
    /// # Panics
    ///
    /// If `input_weights` is shorter than `width` demands.
    pub fn evaluate(&self, position: &Position) -> f32 {
        let [score, result] = self.outputs(position);
        self.scale * ((1.0 - self.result_share) * score + self.result_share * result)
    }

    /// The logits of the score head and the result head, for the side to move.
    ///
    /// # Panics
    ///
    /// If `input_weights` is shorter than `width` demands.
    pub fn outputs(&self, position: &Position) -> [f32; 2] {
        let us = position.side_to_move();
        let hidden = [self.hidden(position, us), self.hidden(position, !us)].concat();
        [0, 1].map(|head| {
            let terms = hidden.iter().zip(&self.output_weights[head]);
            self.output_biases[head] + terms.map(|(value, weight)| value * weight).sum::<f32>()
        })
    }

    fn hidden(&self, position: &Position, view: Color) -> Vec<f32> {
        let mut sums = self.input_biases.clone();
        for (piece, square) in pieces(position) {
            let input = feature(view, position.king(view), piece, square);
            let row = &self.input_weights[input * self.width..][..self.width];
            for (sum, weight) in sums.iter_mut().zip(row) {
                *sum += weight;
            }
        }
        sums.into_iter().map(|sum| sum.clamp(0.0, 1.0).powi(2)).collect()
    }
}
