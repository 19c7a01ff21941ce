//! AdamW over factorised input weights.
//!
//! An input's weight is trained as a sum: its own part, plus one shared by all squares of its
//! piece, one by those of its rank and one by those of its file. A rare input then starts from what
//! its neighbours have learnt, and weight decay pulls it towards them rather than towards zero.
//! The sum is taken once a batch, so it costs nothing for each position.

use rayon::prelude::*;
use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_board::{Color, Piece, Square};
use tabiya_nnue::{INPUTS, WEIGHT_LIMIT, feature};

use super::pass::Pass;
use super::weights::{FIRST_FACTOR, ROWS, Row, Tile, Weights};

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
const _: () = assert!(END_OF_FACTORS <= ROWS);

/// The settings of one update.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// Counted from 1.
    pub(super) number: u64,
    pub(super) rate: f32,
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

impl Optimiser {
    pub(super) fn new(parameters: Weights) -> Self {
        let width = parameters.width();
        Self { parameters, means: Weights::zero(width), squares: Weights::zero(width) }
    }

    /// The network's weights: the parameters with their factors added in.
    pub(super) fn weights(&self) -> Weights {
        let mut weights = Weights::zero(self.parameters.width());
        let factors = factors();
        for (parameters, tile) in self.parameters.tiles().iter().zip(weights.tiles_mut()) {
            fold(parameters, &factors, tile);
        }
        weights
    }

    /// Takes the gradients of `passes`, leaving them zero, and brings `weights` up to date.
    pub(super) fn step(
        &mut self,
        isa: Isa,
        step: Step,
        passes: &mut [Pass],
        weights: &mut Weights,
    ) {
        let factors = &factors();
        let mut gradients: Vec<_> =
            passes.iter_mut().map(|pass| pass.gradient.tiles_mut().iter_mut()).collect();
        let moments = self.means.tiles_mut().iter_mut().zip(self.squares.tiles_mut());
        let updates: Vec<_> = (self.parameters.tiles_mut().iter_mut().zip(moments))
            .zip(weights.tiles_mut())
            .map(|((parameters, (means, squares)), weights)| {
                let gradients = gradients.iter_mut().filter_map(Iterator::next).collect();
                Update { step, factors, gradients, parameters, means, squares, weights }
            })
            .collect();
        updates.into_par_iter().for_each(|update| isa.dispatch(update));
    }
}

/// One tile's share of a step.
struct Update<'a> {
    step: Step,
    factors: &'a Factors,
    gradients: Vec<&'a mut Tile>,
    parameters: &'a mut Tile,
    means: &'a mut Tile,
    squares: &'a mut Tile,
    weights: &'a mut Tile,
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
        let Step { number, rate, weight_decay, positions, factorise } = self.step;
        let unbias = |decay: f32| (1.0 - f64::from(decay).powf(number as f64)).recip() as f32;
        let (mean_rate, square_gain) = (rate * unbias(MEAN_DECAY), unbias(SQUARE_DECAY));
        let share = (positions as f32).recip();

        let mut shared = vec![Row::default(); END_OF_FACTORS - FIRST_FACTOR];
        for row in 0..if factorise { END_OF_FACTORS } else { FIRST_FACTOR } {
            let mut sum = Row::default();
            let mut kept = 1.0 - rate * weight_decay;
            if let Some(factor) = row.checked_sub(FIRST_FACTOR) {
                (sum, kept) = (shared[factor], 1.0 - rate * weight_decay * FACTOR_DECAY);
            } else {
                for gradient in &mut self.gradients {
                    sum += &std::mem::take(&mut gradient[row]);
                }
            }
            for &factor in self.factors.get(row).into_iter().flatten() {
                shared[usize::from(factor) - FIRST_FACTOR] += &sum;
            }

            let slope = Row::from_fn(|lane| sum.0[lane] * share + FLOOR).0;
            let mean = Row::from_fn(|lane| {
                MEAN_DECAY * self.means[row].0[lane] + (1.0 - MEAN_DECAY) * slope[lane]
            });
            let square = Row::from_fn(|lane| {
                let new = slope[lane] * slope[lane] + FLOOR;
                SQUARE_DECAY * self.squares[row].0[lane] + (1.0 - SQUARE_DECAY) * new
            });
            self.parameters[row] = Row::from_fn(|lane| {
                let spread = (square.0[lane] * square_gain).sqrt() + EPSILON;
                limit(kept * self.parameters[row].0[lane] - mean_rate * mean.0[lane] / spread)
            });
            (self.means[row], self.squares[row]) = (mean, square);
        }
        fold(self.parameters, self.factors, self.weights);
    }
}

#[inline(always)]
fn fold(parameters: &Tile, factors: &Factors, weights: &mut Tile) {
    for (row, shared) in factors.iter().enumerate() {
        let mut sum = parameters[row];
        for &factor in shared {
            sum += &parameters[usize::from(factor)];
        }
        weights[row] = Row::from_fn(|lane| limit(sum.0[lane]));
    }
    weights[INPUTS..FIRST_FACTOR].copy_from_slice(&parameters[INPUTS..FIRST_FACTOR]);
}

/// Keeps a weight within what a quantised network can hold.
#[inline(always)]
fn limit(weight: f32) -> f32 {
    weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
}
