//! A position as a tuner sees it.

use tabiya_board::{Color, Position};

use crate::evaluation::{FULL_SCALE, count_terms};
use crate::packed::FULL_PHASE;
use crate::sink::Sink;
use crate::terms::{Term, WEIGHT_COUNT};

/// How a position's score depends on the [`Weights`](crate::Weights), for the side to move.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::Evaluator;
/// use tabiya_hce::{Coefficients, Hce};
///
/// let position: Position = "8/5pk1/6p1/8/3R4/6P1/r4PKP/8 w - - 0 1".parse()?;
/// let mut hce = Hce::default();
/// let linear = Coefficients::of(&position);
///
/// let mut sum = 0.0;
/// for &(index, count) in &linear.counts {
///     let weight = hce.weights().get(index).unwrap();
///     sum += count as f32 * linear.phase * f32::from(weight.middlegame);
///     sum += count as f32 * (1.0 - linear.phase) * f32::from(weight.endgame);
/// }
/// let score = sum * if sum >= 0.0 { linear.scale_ahead } else { linear.scale_behind };
///
/// // The evaluator differs only by rounding.
/// assert!((score - hce.evaluate(&position).raw() as f32).abs() < 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coefficients {
    /// The index of each weight that matters, in ascending order, with how many more times the
    /// side to move earns it than its opponent does.
    pub counts: Vec<(usize, i32)>,
    /// The share of the middlegame weights, from 0 to 1.
    pub phase: f32,
    /// The factor on the sum if it favours the side to move.
    pub scale_ahead: f32,
    /// The factor on the sum if it favours the opponent.
    pub scale_behind: f32,
    /// Whether a lone king is being mated. Such a score shows the way and predicts nothing, so a
    /// tuner should skip the position.
    pub is_basic_mate: bool,
}

impl Coefficients {
    /// The coefficients of `position`.
    pub fn of(position: &Position) -> Self {
        let us = position.side_to_move();
        let mut sink = Tally { us, counts: [0; WEIGHT_COUNT] };
        let stage = count_terms(position, &mut sink);
        let scale = |leader| stage.scale(position, leader) as f32 / FULL_SCALE as f32;
        Self {
            counts: sink.counts.into_iter().enumerate().filter(|&(_, count)| count != 0).collect(),
            phase: stage.phase as f32 / FULL_PHASE as f32,
            scale_ahead: scale(us),
            scale_behind: scale(!us),
            is_basic_mate: stage.is_basic_mate,
        }
    }
}

struct Tally {
    us: Color,
    counts: [i32; WEIGHT_COUNT],
}

impl Sink for Tally {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32) {
        self.counts[term.index(entry)] += if color == self.us { count } else { -count };
    }
}
