//! The network's numbers, laid out for the cache rather than for a file.
//!
//! The hidden layer is cut into tiles of [`LANES`] neurons. A tile holds every weight that touches
//! its neurons, so a pass over one tile works in a small table and keeps its sums in registers.
//! Gradients and the optimiser's moments have the same shape.

use std::fmt;
use std::ops::AddAssign;
use std::slice::{ChunksExact, ChunksExactMut};

use rand::Rng;
use tabiya_nnue::{FloatNetwork, INPUTS};

use super::shape::{BIAS, HEAD_ROWS, LANES, OUTPUT, OUTPUT_BIAS, SHARED_HEADS, Shape};
use crate::random::Random;

/// One number for each neuron of a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Row(pub(super) [f32; LANES]);

impl Row {
    #[inline(always)]
    pub(super) fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let mut row = Self::default();
        for lane in 0..LANES {
            row.0[lane] = value(lane);
        }
        row
    }
}

impl AddAssign<&Row> for Row {
    #[inline(always)]
    fn add_assign(&mut self, other: &Row) {
        *self = Self::from_fn(|lane| self.0[lane] + other.0[lane]);
    }
}

/// A number for every weight of a network: the [`Shape::rows`] rows of each tile in turn.
#[derive(Clone, PartialEq)]
pub(super) struct Weights {
    shape: Shape,
    rows: Vec<Row>,
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights").field("shape", &self.shape).finish_non_exhaustive()
    }
}

impl Weights {
    pub(super) fn zero(shape: Shape) -> Self {
        Self { shape, rows: vec![Row::default(); shape.width / LANES * shape.rows()] }
    }

    /// Small random parameters, with biases that start every neuron where its activation has a
    /// slope. All buckets start alike.
    pub(super) fn random(shape: Shape, random: &mut Random) -> Self {
        let mut weights = Self::zero(shape);
        let output_spread = (2.0 * shape.width as f32).sqrt().recip();
        for tile in weights.tiles_mut() {
            let mut fill = |row: usize, spread: f32| {
                tile[row].0.fill_with(|| random.random_range(-spread..spread));
            };
            (0..INPUTS).for_each(|row| fill(row, 0.04));
            OUTPUT.as_flattened().iter().for_each(|&row| fill(SHARED_HEADS + row, output_spread));
            tile[BIAS].0.fill(0.2);
        }
        for row in weights.threats_mut() {
            row.0.fill_with(|| random.random_range(-0.04..0.04));
        }
        weights
    }

    /// Takes the first neurons from `earlier`, which has the same buckets, and silences the rest, so
    /// that the outputs are its own. Its neurons with threat inputs stay last.
    pub(super) fn continuing(mut self, earlier: &Self) -> Self {
        for tile in self.tiles_mut() {
            tile[SHARED_HEADS..][..HEAD_ROWS].fill(Row::default());
        }
        let (rows, last) = (self.shape.rows(), self.shape.width / LANES - 1);
        for (index, tile) in earlier.tiles().enumerate() {
            let place = if earlier.shape.threat_tile() == Some(index) { last } else { index };
            let (known, new) = self.rows[place * rows..][..rows].split_at_mut(tile.len());
            known.copy_from_slice(tile);
            new.fill(Row::default());
        }
        // The output biases belong in the first tile, even if its neurons have moved.
        let own_heads = (0..self.shape.buckets.outputs()).map(|bucket| earlier.shape.heads(bucket));
        for heads in own_heads.chain([SHARED_HEADS]) {
            self.rows[heads + OUTPUT_BIAS] = earlier.rows[heads + OUTPUT_BIAS];
        }
        self
    }

    /// Parameters that add up to `float`. What its buckets have in common goes into the shared rows.
    pub(super) fn parameters_of(float: &FloatNetwork) -> Self {
        let threats = float.threat_weights.as_deref();
        let shape =
            Shape { width: float.width, buckets: float.buckets, has_threats: threats.is_some() };
        let mut weights = Self::zero(shape);
        let threats = threats.unwrap_or_default().as_chunks().0;
        for (row, &lanes) in weights.threats_mut().iter_mut().zip(threats) {
            *row = Row(lanes);
        }
        let inputs = float.input_weights.chunks(shape.width).zip(shape.input_rows());
        let heads = [0, 1].into_iter().flat_map(|head| {
            float.output_weights[head].chunks(shape.width).zip(shape.head_rows(head))
        });
        for (numbers, row) in inputs.chain([(&float.input_biases[..], BIAS)]).chain(heads) {
            for (tile, &lanes) in weights.tiles_mut().zip(numbers.as_chunks().0) {
                tile[row] = Row(lanes);
            }
        }
        for (bucket, biases) in float.output_biases.iter().enumerate() {
            weights.rows[shape.heads(bucket) + OUTPUT_BIAS].0[..2].copy_from_slice(biases);
        }
        for tile in weights.tiles_mut() {
            for (own, shared) in shape.bucket_rows() {
                let count =
                    if shared < INPUTS { float.buckets.kings() } else { float.buckets.outputs() };
                let part = Row::from_fn(|lane| tile[own].0[lane] / count as f32);
                tile[shared] += &part;
            }
            for (own, shared) in shape.bucket_rows() {
                tile[own] = Row::from_fn(|lane| tile[own].0[lane] - tile[shared].0[lane]);
            }
        }
        weights
    }

    /// The inverse of [`Weights::numbers`], if there are as many as `shape` needs.
    pub(super) fn from_numbers(shape: Shape, numbers: &[f32]) -> Option<Self> {
        let rows = numbers.as_chunks().0.iter().copied().map(Row);
        (numbers.len() == shape.width * shape.rows()).then(|| Self { shape, rows: rows.collect() })
    }

    #[inline(always)]
    pub(super) fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(super) fn numbers(&self) -> Vec<f32> {
        self.rows.iter().flat_map(|row| row.0).collect()
    }

    #[inline(always)]
    pub(super) fn tiles(&self) -> ChunksExact<'_, Row> {
        self.rows.chunks_exact(self.shape.rows())
    }

    #[inline(always)]
    pub(super) fn tiles_mut(&mut self) -> ChunksExactMut<'_, Row> {
        self.rows.chunks_exact_mut(self.shape.rows())
    }

    /// The last tile's rows of threat inputs.
    fn threats(&self) -> &[Row] {
        &self.rows[self.rows.len() - self.shape.threat_rows().len()..]
    }

    fn threats_mut(&mut self) -> &mut [Row] {
        let first = self.rows.len() - self.shape.threat_rows().len();
        &mut self.rows[first..]
    }

    /// The output biases of the heads that start at row `heads`.
    #[inline(always)]
    pub(super) fn output_biases(&self, heads: usize) -> [f32; 2] {
        let row = &self.rows[heads + OUTPUT_BIAS].0;
        [row[0], row[1]]
    }

    #[inline(always)]
    pub(super) fn add_to_output_biases(&mut self, heads: usize, amounts: [f32; 2]) {
        let row = &mut self.rows[heads + OUTPUT_BIAS].0;
        row[0] += amounts[0];
        row[1] += amounts[1];
    }

    /// The network of these weights, whose shared parts have been added in.
    pub(super) fn to_float(&self) -> FloatNetwork {
        let across = |row: usize| self.tiles().flat_map(move |tile| tile[row].0);
        let shape = self.shape;
        let mut float = FloatNetwork::zeroed(shape.width);
        float.buckets = shape.buckets;
        float.input_weights = shape.input_rows().flat_map(across).collect();
        float.input_biases = across(BIAS).collect();
        float.threat_weights =
            shape.has_threats.then(|| self.threats().iter().flat_map(|row| row.0).collect());
        float.output_weights = [0, 1].map(|head| shape.head_rows(head).flat_map(across).collect());
        let buckets = 0..shape.buckets.outputs();
        float.output_biases =
            buckets.map(|bucket| self.output_biases(shape.heads(bucket))).collect();
        float
    }
}
