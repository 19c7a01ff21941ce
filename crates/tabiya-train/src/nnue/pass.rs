//! The forward and backward pass of one thread.
//!
//! It is plain Rust that the compiler vectorises. Sums are kept lane by lane and nothing is fused,
//! so every instruction set rounds alike and gives the same network.

use std::ops::AddAssign;

use arrayvec::ArrayVec;
use tabiya_board::Color;
use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_nnue::{MAX_THREATS, threat_inputs};

use super::shape::{BIAS, HEAD_ROWS, LANES, OUTPUT, SHARED_ROWS, Shape};
use super::weights::{Row, Weights};
use crate::filter::sigmoid;
use crate::sample::{MAX_PIECES, Sample};

/// Positions taken through a tile together, so that its rows are fetched once for all of them.
const GROUP: usize = 512;

/// What the two heads are asked to learn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Objective {
    /// The centipawns that make one logit.
    pub(super) scale: f32,
    /// The result head's weight in the loss; the score head's is 1.
    pub(super) result_weight: f32,
}

/// Squared errors, summed over positions.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Errors {
    pub(super) score: f64,
    pub(super) result: f64,
    pub(super) positions: u64,
    pub(super) with_result: u64,
}

impl AddAssign for Errors {
    fn add_assign(&mut self, other: Self) {
        self.score += other.score;
        self.result += other.result;
        self.positions += other.positions;
        self.with_result += other.with_result;
    }
}

/// One position on its way through the network.
#[derive(Clone, Default)]
struct Slot {
    /// One pair of inputs a piece: for the side to move, then for the other.
    features: [[u16; 2]; MAX_PIECES],
    pieces: usize,
    /// The rows of the threat inputs, paired likewise.
    threats: ArrayVec<[u32; 2], MAX_THREATS>,
    /// The first row of each view's king bucket.
    inputs: [usize; 2],
    /// The first row of the output bucket.
    heads: usize,
    /// The loss's derivative by each head's logit.
    slopes: [f32; 2],
}

impl Slot {
    #[inline(always)]
    fn set(&mut self, shape: &Shape, sample: &Sample) {
        let buckets = &shape.buckets;
        let [ours, theirs] = sample.kings();
        self.pieces = sample.occupied().count() as usize;
        self.inputs = [
            shape.inputs(buckets.king_bucket(Color::White, ours)),
            shape.inputs(buckets.king_bucket(Color::Black, theirs)),
        ];
        self.heads = shape.heads(buckets.output_bucket(self.pieces));
        for ((piece, square), pair) in sample.pieces().zip(&mut self.features) {
            pair[0] = buckets.feature(Color::White, ours, piece, square) as u16;
            pair[1] = buckets.feature(Color::Black, theirs, piece, square) as u16;
        }
        self.threats.clear();
        if shape.has_threats {
            let first = shape.threat_rows().start;
            threat_inputs(
                sample.pieces(),
                #[inline(always)]
                |[ours, theirs]| {
                    self.threats.push([(first + ours) as u32, (first + theirs) as u32]);
                },
            );
        }
    }

    /// The rows of the threat inputs, if the tile takes them.
    #[inline(always)]
    fn threats(&self, is_threat_tile: bool) -> &[[u32; 2]] {
        if is_threat_tile { &self.threats } else { &[] }
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = [usize; 2]> {
        let active = self.features[..self.pieces].iter();
        active.map(|&[ours, theirs]| {
            [usize::from(ours) % SHARED_ROWS, usize::from(theirs) % SHARED_ROWS]
        })
    }
}

/// A thread's gradient and working space.
pub(super) struct Pass {
    /// The sum over all positions since the optimiser last took it.
    pub(super) gradient: Weights,
    samples: Vec<Sample>,
    slots: Vec<Slot>,
    /// Each head's logit for each slot, still to be summed across lanes.
    logits: Vec<[Row; 2]>,
    /// The clamped sums of both views, by tile and then slot.
    hidden: Vec<[Row; 2]>,
}

impl Pass {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            gradient: Weights::zero(shape),
            samples: Vec::new(),
            slots: vec![Slot::default(); GROUP],
            logits: vec![Default::default(); GROUP],
            hidden: vec![Default::default(); GROUP * shape.width / LANES],
        }
    }

    /// Takes the positions for the next [`Pass::run`].
    pub(super) fn load(&mut self, samples: impl Iterator<Item = Sample>) {
        self.samples.clear();
        self.samples.extend(samples);
    }

    /// Measures the positions loaded and, if `learn`, adds their gradient.
    pub(super) fn run(
        &mut self,
        isa: Isa,
        weights: &Weights,
        objective: Objective,
        learn: bool,
    ) -> Errors {
        isa.dispatch(Work { pass: self, weights, objective, learn })
    }

    /// Orders the samples by piece count, which makes the length of the inner loops predictable.
    #[inline(always)]
    fn sorted(&self) -> Vec<Sample> {
        let mut next = [0; MAX_PIECES + 2];
        for sample in &self.samples {
            next[sample.occupied().count() as usize + 1] += 1;
        }
        for count in 1..next.len() {
            next[count] += next[count - 1];
        }
        let mut sorted = self.samples.clone();
        for sample in &self.samples {
            sorted[next[sample.occupied().count() as usize]] = *sample;
            next[sample.occupied().count() as usize] += 1;
        }
        sorted
    }

    #[inline(always)]
    fn forward(&mut self, weights: &Weights, group: &[Sample]) {
        let slots = &mut self.slots[..group.len()];
        for (slot, sample) in slots.iter_mut().zip(group) {
            slot.set(weights.shape(), sample);
        }
        self.logits.fill(Default::default());
        let tiles = weights.tiles().zip(self.hidden.chunks_mut(GROUP));
        for (index, (tile, hidden)) in tiles.enumerate() {
            let is_threat_tile = weights.shape().threat_tile() == Some(index);
            for ((slot, hidden), logits) in slots.iter().zip(hidden).zip(&mut self.logits) {
                forward_tile(tile, slot, slot.threats(is_threat_tile), hidden, logits);
            }
        }
    }

    #[inline(always)]
    fn compare(&mut self, weights: &Weights, objective: Objective, group: &[Sample]) -> Errors {
        let mut errors = Errors { positions: group.len() as u64, ..Errors::default() };
        for ((slot, logits), sample) in self.slots.iter_mut().zip(&self.logits).zip(group) {
            let biases = weights.output_biases(slot.heads);
            let miss = |head: usize, target: f32| {
                let guess = sigmoid(total(&logits[head]) + biases[head]);
                let error = guess - target;
                (f64::from(error * error), 2.0 * error * guess * (1.0 - guess))
            };
            let (error, slope) = miss(0, sigmoid(sample.score() / objective.scale));
            errors.score += error;
            slot.slopes = [slope, 0.0];
            if let Some(result) = sample.result() {
                let (error, slope) = miss(1, result);
                errors.result += error;
                errors.with_result += 1;
                slot.slopes[1] = slope * objective.result_weight;
            }
        }
        errors
    }

    #[inline(always)]
    fn backward(&mut self, weights: &Weights, count: usize) {
        let slots = &self.slots[..count];
        for slot in slots {
            self.gradient.add_to_output_biases(slot.heads, slot.slopes);
        }
        let tiles = weights.tiles().zip(self.gradient.tiles_mut());
        for (index, ((tile, gradient), hidden)) in tiles.zip(self.hidden.chunks(GROUP)).enumerate()
        {
            let is_threat_tile = weights.shape().threat_tile() == Some(index);
            for (slot, hidden) in slots.iter().zip(hidden) {
                backward_tile(tile, slot, slot.threats(is_threat_tile), hidden, gradient);
            }
        }
    }
}

struct Work<'a> {
    pass: &'a mut Pass,
    weights: &'a Weights,
    objective: Objective,
    learn: bool,
}

impl Task for Work<'_> {
    type Output = Errors;

    fn run<C: Cpu>(self, cpu: C) -> Errors {
        let Self { pass, weights, objective, learn } = self;
        cpu.run(
            #[inline(always)]
            || {
                let mut errors = Errors::default();
                for group in pass.sorted().chunks(GROUP) {
                    pass.forward(weights, group);
                    errors += pass.compare(weights, objective, group);
                    if learn {
                        pass.backward(weights, group.len());
                    }
                }
                errors
            },
        )
    }
}

#[inline(always)]
fn forward_tile(
    tile: &[Row],
    slot: &Slot,
    threats: &[[u32; 2]],
    hidden: &mut [Row; 2],
    logits: &mut [Row; 2],
) {
    let mut sums = [tile[BIAS]; 2];
    let our_rows = &tile[slot.inputs[0]..][..SHARED_ROWS];
    let their_rows = &tile[slot.inputs[1]..][..SHARED_ROWS];
    let heads = &tile[slot.heads..][..HEAD_ROWS];
    for [ours, theirs] in slot.rows() {
        sums[0] += &our_rows[ours];
        sums[1] += &their_rows[theirs];
    }
    for &[ours, theirs] in threats {
        sums[0] += &tile[ours as usize];
        sums[1] += &tile[theirs as usize];
    }
    let ours = Row::from_fn(|lane| clamp(sums[0].0[lane]));
    let theirs = Row::from_fn(|lane| clamp(sums[1].0[lane]));
    *hidden = [ours, theirs];
    for (logit, [our_row, their_row]) in logits.iter_mut().zip(OUTPUT) {
        *logit += &Row::from_fn(|lane| {
            ours.0[lane] * ours.0[lane] * heads[our_row].0[lane]
                + theirs.0[lane] * theirs.0[lane] * heads[their_row].0[lane]
        });
    }
}

#[inline(always)]
fn backward_tile(
    tile: &[Row],
    slot: &Slot,
    threats: &[[u32; 2]],
    hidden: &[Row; 2],
    gradient: &mut [Row],
) {
    let [by_score, by_result] = slot.slopes;
    let mut slopes = [Row::default(); 2];
    for view in 0..2 {
        let hidden = hidden[view].0;
        let (score_row, result_row) = (slot.heads + OUTPUT[0][view], slot.heads + OUTPUT[1][view]);
        let (score_weights, result_weights) = (&tile[score_row].0, &tile[result_row].0);
        gradient[score_row] += &Row::from_fn(|lane| hidden[lane] * hidden[lane] * by_score);
        gradient[result_row] += &Row::from_fn(|lane| hidden[lane] * hidden[lane] * by_result);
        slopes[view] = Row::from_fn(|lane| {
            let above = by_score * score_weights[lane] + by_result * result_weights[lane];
            let slope = above * (hidden[lane] + hidden[lane]);
            if hidden[lane] < 1.0 { slope } else { 0.0 }
        });
        gradient[BIAS] += &slopes[view];
    }
    let [our_first, their_first] = slot.inputs;
    assert!(our_first.max(their_first) + SHARED_ROWS <= gradient.len());
    for [ours, theirs] in slot.rows() {
        gradient[our_first + ours] += &slopes[0];
        gradient[their_first + theirs] += &slopes[1];
    }
    for &[ours, theirs] in threats {
        gradient[ours as usize] += &slopes[0];
        gradient[theirs as usize] += &slopes[1];
    }
}

/// Comparisons in this form become single instructions, which `f32::clamp` does not promise.
#[inline(always)]
fn clamp(sum: f32) -> f32 {
    let positive = if sum > 0.0 { sum } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}

/// Adds the lanes in four running sums, which vectorises without reordering anything.
#[inline(always)]
fn total(row: &Row) -> f32 {
    let mut sums = [0.0; 4];
    for four in row.0.as_chunks::<4>().0 {
        for lane in 0..4 {
            sums[lane] += four[lane];
        }
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}
