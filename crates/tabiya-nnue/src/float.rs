//! The network as a trainer sees it.

use tabiya_board::{Color, Position};

use crate::buckets::Buckets;
use crate::error::NetworkError;
use crate::features::pieces;
use crate::layers::check_shape;
use crate::limits::INPUTS;
use crate::threats::{THREAT_NEURONS, threat_inputs};

/// Centipawns for one logit in a [zeroed](FloatNetwork::zeroed) network.
pub const SCALE: f32 = 400.0;

/// What a trainer should clip weights to. Weights and biases within it can always be quantised.
pub const WEIGHT_LIMIT: f32 = 1.98;

/// A network in floating point: the definition that [`Network`](crate::Network) approximates.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_nnue::Network;
///
/// let coarse = Network::embedded().to_float().expect("it is one of ours");
/// let fine = coarse.clone().with_buckets(coarse.buckets.with_kings(8)?)?;
/// assert_eq!(fine.input_weights.len(), 2 * coarse.input_weights.len());
/// assert_eq!(fine.evaluate(&Position::start()), coarse.evaluate(&Position::start()));
/// # Ok::<(), tabiya_nnue::NetworkError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloatNetwork {
    /// Hidden neurons for each view.
    pub width: usize,
    /// The king buckets and output buckets. [`with_buckets`](Self::with_buckets) changes them.
    pub buckets: Buckets,
    /// `[king bucket][INPUTS][width]`, in the order of [`feature`](crate::feature).
    pub input_weights: Vec<f32>,
    /// `[width]`.
    pub input_biases: Vec<f32>,
    /// `[THREAT_INPUTS][THREAT_NEURONS]`, if the last neurons take [threat inputs](threat_inputs).
    pub threat_weights: Option<Vec<f32>>,
    /// The score head, then the result head; each `[output bucket][2 * width]`, with the side to
    /// move's half first.
    pub output_weights: [Vec<f32>; 2],
    /// For each output bucket, the score head's and then the result head's.
    pub output_biases: Vec<[f32; 2]>,
    /// The result head's part in the evaluation, from 0 to 1.
    pub result_share: f32,
    /// Centipawns for one logit.
    pub scale: f32,
}

impl FloatNetwork {
    /// A network without buckets or threats, whose weights are all zero and whose heads count equally.
    pub fn zeroed(width: usize) -> Self {
        Self {
            width,
            buckets: Buckets::NONE,
            input_weights: vec![0.0; INPUTS * width],
            input_biases: vec![0.0; width],
            threat_weights: None,
            output_weights: [vec![0.0; 2 * width], vec![0.0; 2 * width]],
            output_biases: vec![[0.0; 2]],
            result_share: 0.5,
            scale: SCALE,
        }
    }

    /// The same network with finer buckets. Each starts as a copy of the bucket that it was part
    /// of, so no score changes.
    ///
    /// # Errors
    ///
    /// Unless `buckets` [refine](Buckets::refines) the present ones and the result fits a file.
    ///
    /// # Panics
    ///
    /// If a vector is shorter than the width and the present buckets demand.
    pub fn with_buckets(self, buckets: Buckets) -> Result<Self, NetworkError> {
        check_shape(self.width, &buckets)?;
        let [kings, outputs] =
            buckets.parents(&self.buckets).ok_or(NetworkError::CoarserBuckets)?;
        let copy = |values: &[f32], parents: &[usize], length: usize| -> Vec<f32> {
            parents
                .iter()
                .flat_map(|parent| &values[parent * length..][..length])
                .copied()
                .collect()
        };
        let copy_head = |head: &Vec<f32>| copy(head, &outputs, 2 * self.width);
        Ok(Self {
            buckets,
            input_weights: copy(&self.input_weights, &kings, INPUTS * self.width),
            output_weights: self.output_weights.each_ref().map(copy_head),
            output_biases: outputs.iter().map(|&parent| self.output_biases[parent]).collect(),
            ..self
        })
    }

    /// Centipawns for the side to move.
    ///
    /// # Panics
    ///
    /// If a vector is shorter than the width and the buckets demand.
    pub fn evaluate(&self, position: &Position) -> f32 {
        let [score, result] = self.outputs(position);
        self.scale * ((1.0 - self.result_share) * score + self.result_share * result)
    }

    /// The logits of the score head and the result head, for the side to move.
    ///
    /// # Panics
    ///
    /// If a vector is shorter than the width and the buckets demand.
    pub fn outputs(&self, position: &Position) -> [f32; 2] {
        let us = position.side_to_move();
        let hidden = [self.hidden(position, us), self.hidden(position, !us)].concat();
        let bucket = self.buckets.output_bucket(position.occupied().count() as usize);
        [0, 1].map(|head| {
            let terms = hidden.iter().zip(&self.output_weights[head][bucket * 2 * self.width..]);
            self.output_biases[bucket][head]
                + terms.map(|(value, weight)| value * weight).sum::<f32>()
        })
    }

    fn hidden(&self, position: &Position, view: Color) -> Vec<f32> {
        let mut sums = self.input_biases.clone();
        let king = position.king(view);
        let first = INPUTS * self.buckets.king_bucket(view, king);
        for (piece, square) in pieces(position) {
            let input = first + self.buckets.feature(view, king, piece, square);
            add_row(&mut sums, &self.input_weights, input);
        }
        if let Some(weights) = &self.threat_weights {
            let last = &mut sums[self.width - THREAT_NEURONS..];
            threat_inputs(pieces(position), |input| add_row(last, weights, input[view.index()]));
        }
        sums.into_iter().map(|sum| sum.clamp(0.0, 1.0).powi(2)).collect()
    }
}

fn add_row(sums: &mut [f32], weights: &[f32], input: usize) {
    let row = &weights[input * sums.len()..][..sums.len()];
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += weight;
    }
}
