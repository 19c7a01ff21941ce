//! The second layer: from two accumulators to centipawns.

use tabiya_board::Color;

use crate::accumulator::Width;
use crate::buckets::Buckets;
use crate::kernel::{Block, Kernel};
use crate::limits::MAX_PIECES;

/// What 1.0 is in the first layer of our networks, and so where their activation is clipped.
pub(crate) const INPUT_UNIT: i16 = 255;
/// What 1.0 is in the stored heads of our networks.
pub(crate) const HEAD_UNIT: i16 = 1 << 14;

/// The largest folded weight of ours: times a clipped activation it still fits 16 bits.
const FOLDED_LIMIT: i16 = 127;
const PROPHET_CEILING: i16 = 127;

/// Blocks of each view that are summed in 32 bits before the sum is widened. Their 256 terms are
/// at most 255 * 255 * 127 each, which just fits.
const RUN: usize = 4;

/// Bits after the point in [`Folded::multiplier`] and [`Folded::bias`].
/// The limits on a network keep its score below 2^28, which leaves this many.
const FRACTION_BITS: u32 = 35;

/// The two outputs as a file stores them: the score head, then the result head.
#[derive(Clone, PartialEq)]
pub(crate) struct Heads {
    /// By head, then output bucket.
    pub(crate) weights: [Vec<i16>; 2],
    /// By output bucket, then head.
    pub(crate) biases: Vec<[i32; 2]>,
}

/// Whose conventions a network follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    /// Squared activations, the side to move first.
    Tabiya { result_share: f32, scale: f32 },
    /// Plain clipped activations, White first.
    Prophet,
}

/// The heads folded into one: both are linear, so the second costs nothing in a search.
#[derive(Clone, PartialEq)]
pub(crate) struct OutputLayer {
    is_prophet: bool,
    buckets: Box<[Folded]>,
    bucket_by_men: [u8; MAX_PIECES + 1],
}

impl OutputLayer {
    /// The layer that a network evaluates with.
    pub(crate) fn merged(heads: &Heads, buckets: &Buckets, dialect: Dialect) -> Self {
        let result_share = match dialect {
            Dialect::Tabiya { result_share, .. } => result_share,
            Dialect::Prophet => 0.5,
        };
        Self::fold(heads, buckets, dialect, result_share)
    }

    /// The layer that gives the result head `share` of the say; Prophet's takes 0, 0.5 or 1.
    pub(crate) fn fold(heads: &Heads, buckets: &Buckets, dialect: Dialect, share: f32) -> Self {
        let [scores, results] =
            heads.weights.each_ref().map(|head| head.chunks(head.len() / buckets.outputs()));
        let folded = (scores.zip(results).zip(&heads.biases))
            .map(|((score, result), &biases)| Folded::new([score, result], biases, dialect, share));
        Self {
            is_prophet: dialect == Dialect::Prophet,
            buckets: folded.collect(),
            bucket_by_men: std::array::from_fn(|men| buckets.output_bucket(men) as u8),
        }
    }

    /// Centipawns for the side to move, from White's accumulator followed by Black's.
    #[inline(always)]
    pub(crate) fn centipawns(
        &self,
        kernel: impl Kernel,
        width: impl Width,
        accumulators: &[Block],
        side_to_move: Color,
        men: usize,
    ) -> i32 {
        let folded = match &*self.buckets {
            [only] => only,
            buckets => &buckets[usize::from(self.bucket_by_men[men])],
        };
        if self.is_prophet {
            let for_white = folded.forward::<false>(kernel, width, accumulators, Color::White);
            if side_to_move == Color::White { for_white } else { -for_white }
        } else {
            folded.forward::<true>(kernel, width, accumulators, side_to_move)
        }
    }
}

/// The heads of one output bucket, as one.
#[derive(Clone, PartialEq)]
struct Folded {
    weights: Box<[Block]>,
    /// Centipawns for each unit of the weighted sum.
    multiplier: i64,
    /// In centipawns.
    bias: i64,
}

impl Folded {
    fn new([score, result]: [&[i16]; 2], biases: [i32; 2], dialect: Dialect, share: f32) -> Self {
        // Only correctly rounded operations follow, so every platform folds alike.
        let shares = [1.0 - f64::from(share), f64::from(share)];
        let centipawns = match dialect {
            Dialect::Tabiya { scale, .. } => [f64::from(scale) / f64::from(HEAD_UNIT); 2],
            Dialect::Prophet => [100.0 / 4096.0, 1000.0 / 4096.0],
        };
        let mix = |score: f64, result: f64| {
            shares[0] * centipawns[0] * score + shares[1] * centipawns[1] * result
        };
        let weights: Vec<f64> =
            score.iter().zip(result).map(|(&a, &b)| mix(a.into(), b.into())).collect();

        // The centipawns that one step of a folded weight stands for, and the activation's 1.0.
        let (step, activation_unit) = if dialect == Dialect::Prophet {
            // Every weight is a whole number of these steps, so nothing is rounded.
            (50.0 / 4096.0, 1.0)
        } else {
            // The largest weight takes the whole range, which loses the least to rounding.
            let peak = weights.iter().fold(f64::EPSILON, |peak, weight| peak.max(weight.abs()));
            let range = if score == result { lossless_range(score) } else { None };
            (
                peak / f64::from(range.unwrap_or(FOLDED_LIMIT)),
                f64::from(INPUT_UNIT) * f64::from(INPUT_UNIT),
            )
        };
        let steps: Vec<i16> = weights.iter().map(|weight| (weight / step).round() as i16).collect();
        let fixed_point = |value: f64| (value * (1_u64 << FRACTION_BITS) as f64).round() as i64;
        Self {
            weights: Block::pack(&steps),
            multiplier: fixed_point(step / activation_unit),
            bias: fixed_point(mix(biases[0].into(), biases[1].into())),
        }
    }

    #[inline(always)]
    fn forward<const SQUARED: bool>(
        &self,
        kernel: impl Kernel,
        width: impl Width,
        accumulators: &[Block],
        first: Color,
    ) -> i32 {
        let blocks = width.blocks();
        let (white, black) = accumulators[..2 * blocks].split_at(blocks);
        let (first, second) = if first == Color::White { (white, black) } else { (black, white) };
        let (first_weights, second_weights) = self.weights[..2 * blocks].split_at(blocks);

        let mut total = 0;
        for run in 0..blocks.div_ceil(RUN) {
            let mut sum = kernel.zero();
            for block in run * RUN..blocks.min((run + 1) * RUN) {
                sum = weigh::<SQUARED, _>(kernel, sum, &first[block], &first_weights[block]);
                sum = weigh::<SQUARED, _>(kernel, sum, &second[block], &second_weights[block]);
            }
            total += i64::from(kernel.total(sum));
        }

        // Halves round away from zero, as Prophet's do.
        let exact = total * self.multiplier + self.bias;
        ((exact + (1 << (FRACTION_BITS - 1)) - i64::from(exact < 0)) >> FRACTION_BITS) as i32
    }
}

/// The largest folded weight with which no weight needs rounding, if there is one. An imported
/// head has few distinct steps already, and then keeps its exact scores.
fn lossless_range(weights: &[i16]) -> Option<i16> {
    fn gcd(a: i16, b: i16) -> i16 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let sizes = || weights.iter().map(|weight| weight.abs());
    let steps = sizes().max()?.checked_div(sizes().fold(0, gcd))?;
    (steps <= FOLDED_LIMIT).then(|| FOLDED_LIMIT / steps * steps)
}

/// Activates `values` and adds their weighted sum to `sum`.
#[inline(always)]
fn weigh<const SQUARED: bool, K: Kernel>(
    kernel: K,
    sum: K::Sum,
    values: &Block,
    weights: &Block,
) -> K::Sum {
    let (values, weights) = (kernel.load(values), kernel.load(weights));
    if SQUARED {
        // v * (v * w) needs only 16 bits in the middle, where (v * v) * w would need more.
        let clipped = kernel.clip(values, INPUT_UNIT);
        kernel.dot(sum, clipped, kernel.multiply(clipped, weights))
    } else {
        kernel.dot(sum, kernel.clip(values, PROPHET_CEILING), weights)
    }
}
