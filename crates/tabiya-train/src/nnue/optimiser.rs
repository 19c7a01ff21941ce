//! AdamW over factorised input weights.
//!
//! An input's weight is trained as a sum: its own part, plus one shared by all squares of its
//! piece, one by those of its rank and one by those of its file. A rare input then starts from what
//! its neighbours have learnt, and weight decay pulls it towards them rather than towards zero.
//! The sum is taken once a batch, so it costs nothing for each position.

use rayon::prelude::*;
use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_board::{Color, Piece, Square};
use tabiya_nnue::{INPUTS, THREAT_WEIGHT_LIMIT, WEIGHT_LIMIT, feature};

use super::pass::Pass;
use super::shape::{FIRST_FACTOR, SHARED_ROWS, Shape};
use super::weights::{Row, Weights};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Added to gradients and their squares so that the moments of a weight that is never active
/// settle above the subnormal numbers, which some processors handle a hundred times more slowly.
const FLOOR: f32 = 1e-25;

/// Factors decay this much as fast as other weights, so what squares have in common moves into them.
const FACTOR_DECAY: f32 = 0.1;

/// A piece has one factor of its own, eight for ranks and eight for files.
const FACTORS_A_PIECE: usize = 17;
const END_OF_FACTORS: usize = FIRST_FACTOR + Piece::ALL.len() * FACTORS_A_PIECE;
const _: () = assert!(END_OF_FACTORS <= SHARED_ROWS);

/// The settings of one update.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// Counted from 1.
    pub(super) number: u64,
    pub(super) rate: f32,
    /// The neurons that take threat inputs learn this many times as fast.
    pub(super) threat_boost: f32,
    pub(super) weight_decay: f32,
    /// How many positions the gradients are summed over.
    pub(super) positions: usize,
    pub(super) factorise: bool,
}

/// The trained parameters and their moments.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Optimiser {
    pub(super) parameters: Weights,
    pub(super) means: Weights,
    pub(super) squares: Weights,
}

/// The rows of the factors that each input shares.
type Factors = [[u16; 3]; INPUTS];

fn factors() -> Factors {
    let mut factors = [[0; 3]; INPUTS];
    for piece in Piece::ALL {
        let first = FIRST_FACTOR + piece.index() * FACTORS_A_PIECE;
        for square in Square::ALL {
            let rows =
                [first, first + 1 + square.rank().index(), first + 9 + square.file().index()];
            factors[feature(Color::White, Square::A1, piece, square)] = rows.map(|row| row as u16);
        }
    }
    factors
}

/// A network's weights: its parameters with their shared parts added in.
pub(super) fn folded(parameters: &Weights) -> Weights {
    let (shape, factors) = (*parameters.shape(), factors());
    let mut weights = Weights::zero(shape);
    for (parameters, tile) in parameters.tiles().zip(weights.tiles_mut()) {
        fold(shape, parameters, &factors, tile);
    }
    weights
}

impl Optimiser {
    pub(super) fn new(parameters: Weights) -> Self {
        let shape = *parameters.shape();
        Self { parameters, means: Weights::zero(shape), squares: Weights::zero(shape) }
    }

    /// Takes the gradients of `passes`, leaving them zero, and brings `weights` up to date.
    pub(super) fn step(
        &mut self,
        isa: Isa,
        step: Step,
        passes: &mut [Pass],
        weights: &mut Weights,
    ) {
        let (shape, factors) = (*weights.shape(), &factors());
        let mut gradients: Vec<_> =
            passes.iter_mut().map(|pass| pass.gradient.tiles_mut()).collect();
        let moments = self.means.tiles_mut().zip(self.squares.tiles_mut());
        let updates: Vec<_> = (self.parameters.tiles_mut().zip(moments))
            .zip(weights.tiles_mut())
            .enumerate()
            .map(|(tile, ((parameters, (means, squares)), weights))| {
                let gradients = gradients.iter_mut().filter_map(Iterator::next).collect();
                Update {
                    step,
                    shape,
                    tile,
                    factors,
                    gradients,
                    parameters,
                    means,
                    squares,
                    weights,
                }
            })
            .collect();
        updates.into_par_iter().for_each(|update| isa.dispatch(update));
    }
}

/// One tile's share of a step.
struct Update<'a> {
    step: Step,
    shape: Shape,
    tile: usize,
    factors: &'a Factors,
    gradients: Vec<&'a mut [Row]>,
    parameters: &'a mut [Row],
    means: &'a mut [Row],
    squares: &'a mut [Row],
    weights: &'a mut [Row],
}

impl Task for Update<'_> {
    type Output = ();

    fn run<C: Cpu>(mut self, cpu: C) {
        cpu.run(
            #[inline(always)]
            || self.apply(),
        );
    }
}

impl Update<'_> {
    #[inline(always)]
    fn apply(&mut self) {
        let Step { number, rate, threat_boost, weight_decay, positions, factorise } = self.step;
        let is_threat_tile = self.shape.threat_tile() == Some(self.tile);
        let rate = if is_threat_tile { rate * threat_boost } else { rate };
        let unbias = |decay: f32| (1.0 - f64::from(decay).powf(number as f64)).recip() as f32;
        let gains = Gains {
            gradient: (positions as f32).recip(),
            mean: rate * unbias(MEAN_DECAY),
            square: unbias(SQUARE_DECAY),
        };
        let kept = 1.0 - rate * weight_decay;

        // A shared row's gradient is the sum of those of the rows that it is added to.
        for (own, shared) in self.shape.bucket_rows() {
            let gradient = self.take_gradient(own);
            self.gradients[0][shared] += &gradient;
            self.adam(own, &gradient, gains, kept);
        }
        let mut of_factors = vec![Row::default(); END_OF_FACTORS - FIRST_FACTOR];
        for row in 0..FIRST_FACTOR {
            let gradient = self.take_gradient(row);
            for &factor in self.factors.get(row).into_iter().flatten() {
                of_factors[usize::from(factor) - FIRST_FACTOR] += &gradient;
            }
            self.adam(row, &gradient, gains, kept);
        }
        if factorise {
            for (row, gradient) in (FIRST_FACTOR..).zip(&of_factors) {
                self.adam(row, gradient, gains, 1.0 - rate * weight_decay * FACTOR_DECAY);
            }
        }
        if is_threat_tile {
            for row in self.shape.threat_rows() {
                let gradient = self.take_gradient(row);
                self.adam(row, &gradient, gains, kept);
                let weights = self.parameters[row].0;
                self.parameters[row] = Row::from_fn(|lane| {
                    weights[lane].clamp(-THREAT_WEIGHT_LIMIT, THREAT_WEIGHT_LIMIT)
                });
            }
        }
        fold(self.shape, self.parameters, self.factors, self.weights);
    }

    /// Sums a row's gradient over the threads, and clears it.
    #[inline(always)]
    fn take_gradient(&mut self, row: usize) -> Row {
        let mut sum = Row::default();
        for gradient in &mut self.gradients {
            sum += &std::mem::take(&mut gradient[row]);
        }
        sum
    }

    /// Updates one row, of which weight decay keeps the share `kept`.
    #[inline(always)]
    fn adam(&mut self, row: usize, gradient: &Row, gains: Gains, kept: f32) {
        let (mean, square) = (&mut self.means[row], &mut self.squares[row]);
        let parameter = &mut self.parameters[row];
        let slope = Row::from_fn(|lane| gradient.0[lane] * gains.gradient + FLOOR).0;
        *mean = Row::from_fn(|lane| MEAN_DECAY * mean.0[lane] + (1.0 - MEAN_DECAY) * slope[lane]);
        *square = Row::from_fn(|lane| {
            let new = slope[lane] * slope[lane] + FLOOR;
            SQUARE_DECAY * square.0[lane] + (1.0 - SQUARE_DECAY) * new
        });
        *parameter = Row::from_fn(|lane| {
            let spread = (square.0[lane] * gains.square).sqrt() + EPSILON;
            limit(kept * parameter.0[lane] - gains.mean * mean.0[lane] / spread)
        });
    }
}

/// What a step multiplies the summed gradient and Adam's two moments by.
#[derive(Clone, Copy)]
struct Gains {
    gradient: f32,
    mean: f32,
    square: f32,
}

#[inline(always)]
fn fold(shape: Shape, parameters: &[Row], factors: &Factors, weights: &mut [Row]) {
    for (row, shared) in factors.iter().enumerate() {
        let mut sum = parameters[row];
        for &factor in shared {
            sum += &parameters[usize::from(factor)];
        }
        weights[row] = Row::from_fn(|lane| limit(sum.0[lane]));
    }
    weights[INPUTS..FIRST_FACTOR].copy_from_slice(&parameters[INPUTS..FIRST_FACTOR]);
    weights[shape.threat_rows()].copy_from_slice(&parameters[shape.threat_rows()]);
    for (own, shared) in shape.bucket_rows() {
        let (own_part, shared_part) = (&parameters[own].0, weights[shared].0);
        weights[own] = Row::from_fn(|lane| limit(own_part[lane] + shared_part[lane]));
    }
}

/// Keeps a weight within what a quantised network can hold.
#[inline(always)]
fn limit(weight: f32) -> f32 {
    weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
}
