//! The network's numbers, laid out for the cache rather than for a file.
//!
//! The hidden layer is cut into tiles of [`LANES`] neurons. A tile holds every weight that touches
//! its neurons, so a pass over one tile works in a small table and keeps its sums in registers.
//! Gradients and the optimiser's moments have the same shape.

use std::fmt;
use std::ops::AddAssign;

use rand::Rng;
use tabiya_nnue::{FloatNetwork, INPUTS, WIDTH_STEP};

use crate::random::Random;

/// Neurons in a tile. Checkpoints store tiles, so this is part of their format.
pub(super) const LANES: usize = 32;
const _: () = assert!(WIDTH_STEP.is_multiple_of(LANES));

/// Rows of a tile. As a power of two, it lets a mask stand in for a bounds check.
pub(super) const ROWS: usize = 1024;
/// After one row for each input comes that of the hidden biases,
pub(super) const BIAS: usize = INPUTS;
/// then the output weights, by head (score, result) and view (side to move, other),
pub(super) const OUTPUT: [[usize; 2]; 2] = [[BIAS + 1, BIAS + 2], [BIAS + 3, BIAS + 4]];
/// then a row whose first two lanes, in the first tile, are the output biases,
pub(super) const OUTPUT_BIAS: usize = BIAS + 5;
/// and from here the factors, which only the optimiser uses.
pub(super) const FIRST_FACTOR: usize = BIAS + 6;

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

pub(super) type Tile = [Row; ROWS];

/// A number for every weight of a network.
#[derive(Clone, PartialEq)]
pub(super) struct Weights(Vec<Row>);

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights").field("width", &self.width()).finish_non_exhaustive()
    }
}

impl Weights {
    pub(super) fn zero(width: usize) -> Self {
        Self(vec![Row::default(); width / LANES * ROWS])
    }

    /// Small random weights, with biases that start every neuron where its activation has a slope.
    pub(super) fn random(width: usize, random: &mut Random) -> Self {
        let mut weights = Self::zero(width);
        let output_spread = (2.0 * width as f32).sqrt().recip();
        for tile in weights.tiles_mut() {
            let mut fill = |row: usize, spread: f32| {
                tile[row].0.fill_with(|| random.random_range(-spread..spread));
            };
            (0..INPUTS).for_each(|row| fill(row, 0.04));
            OUTPUT.as_flattened().iter().for_each(|&row| fill(row, output_spread));
            tile[BIAS].0.fill(0.2);
        }
        weights
    }

    /// Takes the first neurons from `earlier`, and silences the rest, so that the outputs are its own.
    pub(super) fn continuing(mut self, earlier: &Self) -> Self {
        for tile in self.tiles_mut() {
            OUTPUT.as_flattened().iter().for_each(|&row| tile[row] = Row::default());
        }
        self.0[..earlier.0.len()].copy_from_slice(&earlier.0);
        self
    }

    /// The inverse of [`Weights::to_float`].
    pub(super) fn from_float(float: &FloatNetwork) -> Self {
        let mut weights = Self::zero(float.width);
        let inputs = float.input_weights.chunks(float.width).enumerate();
        let halves = float.output_weights.iter().flat_map(|head| head.chunks(float.width));
        let outputs = OUTPUT.as_flattened().iter().copied().zip(halves);
        for (row, numbers) in inputs.chain([(BIAS, &float.input_biases[..])]).chain(outputs) {
            for (tile, &lanes) in weights.tiles_mut().iter_mut().zip(numbers.as_chunks().0) {
                tile[row] = Row(lanes);
            }
        }
        weights.0[OUTPUT_BIAS].0[..2].copy_from_slice(&float.output_biases[0]);
        weights
    }

    /// The inverse of [`Weights::numbers`], if there are as many as `width` needs.
    pub(super) fn from_numbers(width: usize, numbers: &[f32]) -> Option<Self> {
        let rows = numbers.as_chunks().0.iter().copied().map(Row);
        (numbers.len() == width * ROWS).then(|| Self(rows.collect()))
    }

    pub(super) fn width(&self) -> usize {
        self.tiles().len() * LANES
    }

    pub(super) fn numbers(&self) -> Vec<f32> {
        self.0.iter().flat_map(|row| row.0).collect()
    }

    #[inline(always)]
    pub(super) fn tiles(&self) -> &[Tile] {
        self.0.as_chunks().0
    }

    #[inline(always)]
    pub(super) fn tiles_mut(&mut self) -> &mut [Tile] {
        self.0.as_chunks_mut().0
    }

    #[inline(always)]
    pub(super) fn output_biases(&self) -> [f32; 2] {
        let row = &self.0[OUTPUT_BIAS].0;
        [row[0], row[1]]
    }

    pub(super) fn to_float(&self) -> FloatNetwork {
        let across = |row: usize| self.tiles().iter().flat_map(move |tile| tile[row].0);
        let mut float = FloatNetwork::zeroed(self.width());
        float.input_weights = (0..INPUTS).flat_map(across).collect();
        float.input_biases = across(BIAS).collect();
        float.output_weights = OUTPUT.map(|head| head.into_iter().flat_map(across).collect());
        float.output_biases = vec![self.output_biases()];
        float
    }
}
