//! The first layer. An accumulator is one view's biases plus the weights of its active inputs.

use tabiya_board::{Color, Position, Square};

use crate::buckets::Buckets;
use crate::error::NetworkError;
use crate::features::{BUCKET_STRIDE, Change, ChangeKind, Feature, Orientation};
use crate::kernel::{Block, Kernel, LANES};
use crate::limits::{INPUTS, MAX_PIECES};
use crate::threats::ThreatLayer;

/// An accumulator's length in blocks. Where the type fixes it, loops over it unroll completely.
pub(crate) trait Width: Copy {
    fn blocks(self) -> usize;
}

#[derive(Clone, Copy)]
pub(crate) struct Fixed<const BLOCKS: usize>;

impl<const BLOCKS: usize> Width for Fixed<BLOCKS> {
    #[inline(always)]
    fn blocks(self) -> usize {
        BLOCKS
    }
}

impl Width for usize {
    #[inline(always)]
    fn blocks(self) -> usize {
        self
    }
}

/// The weights and biases that both views share.
#[derive(Clone, PartialEq)]
pub(crate) struct InputLayer {
    /// A row for each input, with the king buckets [`BUCKET_STRIDE`] rows apart.
    rows: Box<[Block]>,
    pub(crate) biases: Box<[Block]>,
    /// These are no part of an accumulator, but are added to a copy of it for each score.
    pub(crate) threats: Option<ThreatLayer>,
    /// By colour and the square of its king.
    orientations: [[Orientation; 64]; 2],
}

impl InputLayer {
    /// Takes `[king bucket][INPUTS][width]` weights, and proves that no position overflows an
    /// accumulator.
    pub(crate) fn new(
        weights: &[i16],
        biases: &[i16],
        threats: Option<ThreatLayer>,
        buckets: &Buckets,
    ) -> Result<Self, NetworkError> {
        let width = biases.len();
        assert_eq!(weights.len(), buckets.kings() * INPUTS * width, "rows are read unchecked");
        let mut rows = Vec::new();
        for (bucket, weights) in weights.chunks_exact(INPUTS * width).enumerate() {
            check_overflow(weights, biases, threats.as_ref())?;
            rows.resize(bucket * BUCKET_STRIDE * width / LANES, Block::default());
            rows.extend(Block::pack(weights));
        }
        let orientations =
            Color::ALL.map(|view| Square::ALL.map(|king| buckets.orientation(view, king)));
        Ok(Self { rows: rows.into(), biases: Block::pack(biases), threats, orientations })
    }

    /// The weights as [`new`](Self::new) took them.
    pub(crate) fn weights(&self) -> impl Iterator<Item = i16> {
        let buckets = self.rows.chunks(BUCKET_STRIDE * self.blocks());
        buckets.flat_map(|bucket| Block::unpack(&bucket[..INPUTS * self.blocks()]))
    }

    /// How White and Black see `position`.
    #[inline(always)]
    pub(crate) fn views(&self, position: &Position) -> [Orientation; 2] {
        [
            self.orientations[0][position.king(Color::White).index()],
            self.orientations[1][position.king(Color::Black).index()],
        ]
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> usize {
        self.biases.len()
    }

    pub(crate) fn width(&self) -> usize {
        self.blocks() * LANES
    }

    /// Pairs the layer with the means to compute on it. `width` must be its own, and features must
    /// be seen in its own [`views`](Self::views).
    #[inline(always)]
    pub(crate) fn on<K: Kernel, W: Width>(&self, kernel: K, width: W) -> Updater<'_, K, W> {
        assert!(width.blocks() == self.blocks());
        Updater { kernel, width, weights: &self.rows }
    }
}

/// Adds each neuron's bias to the worst weights of its 32 worst squares, and to the most that threats
/// can bring, in both directions.
fn check_overflow(
    weights: &[i16],
    biases: &[i16],
    threats: Option<&ThreatLayer>,
) -> Result<(), NetworkError> {
    let mut reach = vec![0; biases.len()];
    if let (Some(threats), Some(last)) = (threats, reach.last_chunk_mut()) {
        *last = threats.reach();
    }
    // The lowest and highest weight that each square, perhaps empty, can give each neuron.
    let mut extremes = vec![[[0_i16; 64]; 2]; biases.len()];
    for (input, row) in weights.chunks_exact(biases.len()).enumerate() {
        let square = input % 64;
        for ([lows, highs], &weight) in extremes.iter_mut().zip(row) {
            lows[square] = lows[square].min(weight);
            highs[square] = highs[square].max(weight);
        }
    }
    for (neuron, (directions, &bias)) in extremes.into_iter().zip(biases).enumerate() {
        for (mut squares, sign) in directions.into_iter().zip([-1, 1]) {
            squares.sort_unstable_by_key(|weight| std::cmp::Reverse(weight.unsigned_abs()));
            let worst = squares[..MAX_PIECES].iter().copied().map(i32::from).sum::<i32>();
            let sum = i32::from(bias) + worst + sign * reach[neuron];
            if i16::try_from(sum).is_err() {
                return Err(NetworkError::Overflow { neuron, sum });
            }
        }
    }
    Ok(())
}

/// Computes accumulators from one another.
#[derive(Clone, Copy)]
pub(crate) struct Updater<'a, K, W> {
    kernel: K,
    width: W,
    /// The rows of an [`InputLayer`] of this width.
    weights: &'a [Block],
}

impl<'a, K: Kernel, W: Width> Updater<'a, K, W> {
    #[inline(always)]
    #[allow(unsafe_code, reason = "a bounds check for each row shows in a search's speed")]
    fn row(self, feature: Feature) -> &'a [Block] {
        let blocks = self.width.blocks();
        let start = feature.index() * blocks;
        debug_assert!(start + blocks <= self.weights.len());
        // SAFETY: the feature was seen in one of the layer's own orientations, so it is one of the
        // INPUTS rows of a bucket that `InputLayer::new` stored, and rows have this length.
        unsafe { self.weights.get_unchecked(start..start + blocks) }
    }

    /// Makes `child` from `parent` and one move. Each holds an accumulator for each of `views`.
    ///
    /// `change` was just written field by field, so copying it whole would stall on those stores.
    #[inline(always)]
    pub(crate) fn advance<const VIEWS: usize>(
        self,
        parent: &[Block],
        child: &mut [Block],
        change: &Change,
        views: [Orientation; VIEWS],
    ) {
        match change.kind {
            ChangeKind::Quiet => self.fused::<1, 1, VIEWS>(parent, child, change, views),
            ChangeKind::Capture => self.fused::<1, 2, VIEWS>(parent, child, change, views),
            ChangeKind::Castle => self.fused::<2, 2, VIEWS>(parent, child, change, views),
        }
    }

    /// Copies, adds and subtracts in one pass, so that each value is loaded and stored once.
    #[inline(always)]
    fn fused<const ADDED: usize, const REMOVED: usize, const VIEWS: usize>(
        self,
        parent: &[Block],
        child: &mut [Block],
        change: &Change,
        views: [Orientation; VIEWS],
    ) {
        let (kernel, blocks) = (self.kernel, self.width.blocks());
        for (view, &orientation) in views.iter().enumerate() {
            let parent = &parent[view * blocks..][..blocks];
            let child = &mut child[view * blocks..][..blocks];
            for block in 0..blocks {
                let mut sum = kernel.load(&parent[block]);
                for feature in &change.added[..ADDED] {
                    let row = self.row(feature.seen(orientation));
                    sum = kernel.add(sum, kernel.load(&row[block]));
                }
                for feature in &change.removed[..REMOVED] {
                    let row = self.row(feature.seen(orientation));
                    sum = kernel.subtract(sum, kernel.load(&row[block]));
                }
                child[block] = kernel.store(sum);
            }
        }
    }

    /// Adds and removes any number of features, already oriented, in place.
    #[inline(always)]
    pub(crate) fn adjust(self, sums: &mut [Block], added: &[Feature], removed: &[Feature]) {
        // Four blocks are half of AVX2's registers or of NEON's.
        let done = self.adjust_tiles::<4>(sums, 0, added, removed);
        let done = self.adjust_tiles::<2>(sums, done, added, removed);
        self.adjust_tiles::<1>(sums, done, added, removed);
    }

    /// Keeps `TILE` blocks in registers while all features pass over them, for as many whole
    /// tiles as follow `start`. Returns where it stopped.
    #[inline(always)]
    fn adjust_tiles<const TILE: usize>(
        self,
        sums: &mut [Block],
        mut start: usize,
        added: &[Feature],
        removed: &[Feature],
    ) -> usize {
        let kernel = self.kernel;
        while start + TILE <= self.width.blocks() {
            let sums = &mut sums[start..start + TILE];
            let mut tile = [kernel.load(&sums[0]); TILE];
            for block in 1..TILE {
                tile[block] = kernel.load(&sums[block]);
            }
            for &feature in added {
                let row = &self.row(feature)[start..start + TILE];
                for block in 0..TILE {
                    tile[block] = kernel.add(tile[block], kernel.load(&row[block]));
                }
            }
            for &feature in removed {
                let row = &self.row(feature)[start..start + TILE];
                for block in 0..TILE {
                    tile[block] = kernel.subtract(tile[block], kernel.load(&row[block]));
                }
            }
            for block in 0..TILE {
                sums[block] = kernel.store(tile[block]);
            }
            start += TILE;
        }
        start
    }
}
