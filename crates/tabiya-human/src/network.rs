//! The network that scores a move, and its gradient.
//!
//! ```text
//! first  = relu(the move's rows + context + key * relu(gate))
//! second = relu(hidden * first + bias)
//! logit  = output . second
//! ```
//!
//! `context` and `gate` are sums over the position's features, and `key` over the move's squares.
//! `context`, `gate`, `bias` and `output` each vary smoothly with the rating.

use std::ops::RangeInclusive;

use crate::features::{Features, KEYS, MOVE_FEATURES, POSITION_FEATURES};
use crate::row::{Row, WIDTH};

/// The ratings that a model tells apart. One outside them counts as the nearer end.
pub const RATINGS: RangeInclusive<f32> = 400.0..=3000.0;

/// A row that varies with the rating is a weighted sum of this many.
const TERMS: usize = 3;

// The first row of each table of weights.
const MOVE: usize = 0;
const KEY: usize = MOVE + MOVE_FEATURES;
const CONTEXT: usize = KEY + KEYS;
const GATE: usize = CONTEXT + POSITION_FEATURES;
const HIDDEN: usize = GATE + POSITION_FEATURES;
const RATED_CONTEXT: usize = HIDDEN + WIDTH;
const RATED_GATE: usize = RATED_CONTEXT + TERMS;
const BIAS: usize = RATED_GATE + TERMS;
const OUTPUT: usize = BIAS + TERMS;
pub(crate) const ROWS: usize = OUTPUT + TERMS;

/// A move that is less likely than this, and was not played, teaches too little to repay the time.
const NEGLIGIBLE: f32 = 0.002;

/// The weights to start training from. `random` is uniform from -1 to 1.
pub(crate) fn initial_weights(mut random: impl FnMut() -> f32) -> Vec<Row> {
    let row = |row| match row {
        HIDDEN..RATED_CONTEXT | OUTPUT => Row::from_fn(|_| 0.25 * random()),
        RATED_GATE => Row([0.3; WIDTH]),
        _ => Row::from_fn(|_| 0.03 * random()),
    };
    (0..ROWS).map(row).collect()
}

/// A constant, a slope and a bend. The bend straightens far from the middle, where games are few.
fn rating_terms(rating: f32) -> [f32; TERMS] {
    let rating = if rating.is_nan() { 1500.0 } else { rating };
    let slope = (rating.clamp(*RATINGS.start(), *RATINGS.end()) - 1500.0) / 500.0;
    [1.0, slope, (1.0 + slope * slope).sqrt() - 1.25]
}

/// The activations for all the moves of one position.
pub(crate) struct Pass {
    terms: [f32; TERMS],
    gate: Row,
    output: Row,
    layers: Vec<[Row; 2]>,
    pub(crate) probabilities: Vec<f32>,
}

impl Pass {
    pub(crate) fn new() -> Self {
        Self {
            terms: [0.0; TERMS],
            gate: Row::ZERO,
            output: Row::ZERO,
            layers: Vec::new(),
            probabilities: Vec::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn forward(&mut self, weights: &[Row], features: &Features, rating: f32) {
        self.terms = rating_terms(rating);
        let context =
            self.rated(&weights[RATED_CONTEXT..]) + sum(&weights[CONTEXT..], features.position());
        self.gate = (self.rated(&weights[RATED_GATE..])
            + sum(&weights[GATE..], features.position()))
        .relu();
        self.output = self.rated(&weights[OUTPUT..]);
        let bias = self.rated(&weights[BIAS..]);

        self.layers.clear();
        self.probabilities.clear();
        for (keys, rows) in features.moves() {
            let gated = sum(&weights[KEY..], keys) * self.gate;
            let first = (sum(&weights[MOVE..], rows) + context + gated).relu();
            let mut second = bias;
            for lane in first.active_lanes() {
                second += weights[HIDDEN + lane] * first.0[lane];
            }
            let second = second.relu();
            self.probabilities.push(second.dot(self.output));
            self.layers.push([first, second]);
        }
        softmax(&mut self.probabilities);
    }

    /// Adds the gradient of the cross-entropy, given that the move at `played` was played.
    #[inline(always)]
    pub(crate) fn backward(
        &self,
        weights: &[Row],
        features: &Features,
        played: usize,
        gradient: &mut [Row],
    ) {
        let [mut to_context, mut to_gate, mut to_bias, mut to_output] = [Row::ZERO; 4];
        // The moves that count share all the probability. Errors that did not sum to zero would
        // drive every logit upwards.
        let counts = |index: usize| index == played || self.probabilities[index] >= NEGLIGIBLE;
        let counted = (0..self.layers.len()).filter(|&index| counts(index));
        let total: f32 = counted.map(|index| self.probabilities[index]).sum();
        for (index, (keys, rows)) in features.moves().enumerate() {
            if !counts(index) {
                continue;
            }
            let error = self.probabilities[index] / total - f32::from(index == played);
            let [first, second] = &self.layers[index];
            to_output += *second * error;
            let to_second = (self.output * error).where_active(second);
            to_bias += to_second;
            let mut to_first = Row::ZERO;
            for lane in first.active_lanes() {
                to_first.0[lane] = weights[HIDDEN + lane].dot(to_second);
                gradient[HIDDEN + lane] += to_second * first.0[lane];
            }
            to_context += to_first;
            to_gate += to_first * sum(&weights[KEY..], keys);
            spread(&mut gradient[KEY..], keys, to_first * self.gate);
            spread(&mut gradient[MOVE..], rows, to_first);
        }
        let to_gate = to_gate.where_active(&self.gate);
        spread(&mut gradient[CONTEXT..], features.position(), to_context);
        spread(&mut gradient[GATE..], features.position(), to_gate);
        for (term, &weight) in self.terms.iter().enumerate() {
            gradient[RATED_CONTEXT + term] += to_context * weight;
            gradient[RATED_GATE + term] += to_gate * weight;
            gradient[BIAS + term] += to_bias * weight;
            gradient[OUTPUT + term] += to_output * weight;
        }
    }

    #[inline(always)]
    fn rated(&self, table: &[Row]) -> Row {
        let mut sum = Row::ZERO;
        for (&row, weight) in table.iter().zip(self.terms) {
            sum += row * weight;
        }
        sum
    }
}

#[inline(always)]
fn sum(table: &[Row], rows: &[u16]) -> Row {
    let mut sum = Row::ZERO;
    for &row in rows {
        sum += table[usize::from(row)];
    }
    sum
}

#[inline(always)]
fn spread(table: &mut [Row], rows: &[u16], gradient: Row) {
    for &row in rows {
        table[usize::from(row)] += gradient;
    }
}

fn softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps every probability's logarithm finite.
    for logit in &mut *logits {
        *logit = (*logit - top).max(-30.0).exp();
    }
    let total: f32 = logits.iter().sum();
    for weight in logits {
        *weight /= total;
    }
}

#[cfg(test)]
mod tests {
    use tabiya_board::Game;

    use super::*;
    use crate::Candidates;

    #[test]
    fn the_gradient_is_the_slope_of_the_loss_in_every_table() {
        let mut game = Game::default();
        for san in ["e4", "d5", "exd5"] {
            game.play_san(san).unwrap();
        }
        let features = Candidates::new(&game).features;
        let mut state = 1_u32;
        let mut weights = initial_weights(|| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            state as i32 as f32 / i32::MAX as f32
        });
        let (mut pass, mut gradient) = (Pass::new(), vec![Row::ZERO; ROWS]);
        pass.forward(&weights, &features, 2100.0);
        pass.backward(&weights, &features, 3, &mut gradient);

        let tables =
            [MOVE, KEY, CONTEXT, GATE, HIDDEN, RATED_CONTEXT, RATED_GATE, BIAS, OUTPUT, ROWS];
        for table in tables.windows(2) {
            let size = |&(row, lane): &(usize, usize)| gradient[row].0[lane].abs().to_bits();
            let cells =
                (table[0]..table[1]).flat_map(|row| (0..WIDTH).map(move |lane| (row, lane)));
            let (row, lane) = cells.max_by_key(size).unwrap();
            let (weight, step) = (weights[row].0[lane], 0.001);
            let [above, below, _] = [step, -step, 0.0].map(|step| {
                weights[row].0[lane] = weight + step;
                pass.forward(&weights, &features, 2100.0);
                -pass.probabilities[3].ln()
            });
            let (slope, expected) = ((above - below) / (2.0 * step), gradient[row].0[lane]);
            assert!((slope / expected - 1.0).abs() < 0.1, "row {row}: {slope}, not {expected}");
        }
    }
}
