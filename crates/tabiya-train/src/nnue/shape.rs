//! Which row of a tile holds which weight. Checkpoints store tiles, so this is part of their format.
//!
//! A tile begins with the [`SHARED_ROWS`], which are a whole network without buckets. Buckets are
//! factorised: each adds rows of its own to the shared ones. All positions train the shared rows, so
//! a rare bucket starts from what the others have learnt, and weight decay keeps it near them.
//! The rows of threat inputs come last, and only the last tile uses them.

use std::ops::Range;

use tabiya_nnue::{Buckets, INPUTS, THREAT_INPUTS, THREAT_NEURONS, WIDTH_STEP};

/// Neurons in a tile.
pub(super) const LANES: usize = 32;
const _: () = assert!(WIDTH_STEP.is_multiple_of(LANES) && THREAT_NEURONS == LANES);

/// As a power of two, this lets a mask stand in for a bounds check on an input's row.
pub(super) const SHARED_ROWS: usize = 1024;
/// After one row for each input comes that of the hidden biases,
pub(super) const BIAS: usize = INPUTS;
/// then the heads,
pub(super) const SHARED_HEADS: usize = BIAS + 1;
/// and from here the factors by piece, rank and file, which only the optimiser uses.
pub(super) const FIRST_FACTOR: usize = SHARED_HEADS + HEAD_ROWS;

/// A set of heads has the output weights, by head (score, result) and view (side to move, other),
pub(super) const OUTPUT: [[usize; 2]; 2] = [[0, 1], [2, 3]];
/// and then a row whose first two lanes, in the first tile, are the output biases.
pub(super) const OUTPUT_BIAS: usize = 4;
pub(super) const HEAD_ROWS: usize = 5;

/// The output buckets' rows follow the king buckets', padded so that [`SHARED_ROWS`] rows follow the start of
/// every king bucket.
const LAST_ROWS: usize = SHARED_ROWS - INPUTS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub(super) width: usize,
    pub(super) buckets: Buckets,
    pub(super) has_threats: bool,
}

impl Shape {
    /// The rows of a tile.
    #[inline(always)]
    pub(super) fn rows(&self) -> usize {
        self.threat_rows().end
    }

    /// The rows of the threat inputs, of which there may be none.
    #[inline(always)]
    pub(super) fn threat_rows(&self) -> Range<usize> {
        let has_buckets = self.buckets.kings() > 1 || self.buckets.outputs() > 1;
        let first = SHARED_ROWS + self.king_rows() + if has_buckets { LAST_ROWS } else { 0 };
        first..first + if self.has_threats { THREAT_INPUTS } else { 0 }
    }

    /// The tile whose neurons take threat inputs.
    #[inline(always)]
    pub(super) fn threat_tile(&self) -> Option<usize> {
        self.has_threats.then(|| self.width / LANES - 1)
    }

    /// The first row of a king bucket's inputs. A single bucket has no rows of its own.
    #[inline(always)]
    pub(super) fn inputs(&self, bucket: usize) -> usize {
        if self.buckets.kings() > 1 { SHARED_ROWS + INPUTS * bucket } else { 0 }
    }

    /// The first row of an output bucket's heads. A single bucket has no rows of its own.
    #[inline(always)]
    pub(super) fn heads(&self, bucket: usize) -> usize {
        if self.buckets.outputs() > 1 {
            SHARED_ROWS + self.king_rows() + HEAD_ROWS * bucket
        } else {
            SHARED_HEADS
        }
    }

    /// The rows of the input weights, in a network's order.
    pub(super) fn input_rows(self) -> impl Iterator<Item = usize> {
        self.inputs(0)..self.inputs(0) + INPUTS * self.buckets.kings()
    }

    /// The rows of one head's weights, in a network's order.
    pub(super) fn head_rows(self, head: usize) -> impl Iterator<Item = usize> {
        (0..self.buckets.outputs())
            .flat_map(move |bucket| OUTPUT[head].map(|row| self.heads(bucket) + row))
    }

    /// Each row that belongs to a bucket, with the shared row that it adds to.
    #[inline(always)]
    pub(super) fn bucket_rows(self) -> impl Iterator<Item = (usize, usize)> {
        let outputs = self.buckets.outputs();
        let head_rows = if outputs > 1 { HEAD_ROWS * outputs } else { 0 };
        let inputs = (0..self.king_rows()).map(|row| (SHARED_ROWS + row, row % INPUTS));
        let heads =
            (0..head_rows).map(move |row| (self.heads(0) + row, SHARED_HEADS + row % HEAD_ROWS));
        inputs.chain(heads)
    }

    #[inline(always)]
    fn king_rows(&self) -> usize {
        if self.buckets.kings() > 1 { INPUTS * self.buckets.kings() } else { 0 }
    }
}
