//! The feature transformer: the input layer, whose sums are the accumulators.

use arrayvec::ArrayVec;
use tabiya_board::{Bitboard, Color, Move, Position};

use crate::architecture::{Architecture, BUCKETS, PIECE_INPUTS};
use crate::error::NetworkError;
use crate::features::{PieceInputs, Relations};
use crate::kernel::{Block, Kernel, LANES, NarrowBlock};
use crate::memory::{Aligned, prefetch};

/// The piece-square sums or weights of each bucket.
pub(crate) type Psqt = [i32; BUCKETS];

/// The blocks that every width is a multiple of.
const MIN_TILE: usize = 4;

/// A row of weights and a row of PSQT weights for each input.
pub(crate) struct FeatureTransformer {
    /// The blocks in a row or an accumulator.
    pub(crate) blocks: usize,
    pub(crate) biases: Aligned<i16>,
    pub(crate) piece_weights: Aligned<i16>,
    /// Kept as bytes and widened on use, since fetching them is most of an update's cost.
    pub(crate) relation_weights: Aligned<i8>,
    /// The rows of the relations, then those of the pieces.
    pub(crate) psqt: Aligned<i32>,
    pub(crate) relations: Option<Box<Relations>>,
    relation_inputs: usize,
}

impl FeatureTransformer {
    pub(crate) fn zeroed(architecture: Architecture) -> Result<Self, NetworkError> {
        let Architecture { family, width } = architecture;
        let relation_inputs = family.relation_inputs();
        Ok(Self {
            blocks: width / LANES,
            biases: Aligned::zeroed(width),
            piece_weights: Aligned::try_zeroed(PIECE_INPUTS * width)?,
            relation_weights: Aligned::try_zeroed(relation_inputs * width)?,
            psqt: Aligned::try_zeroed((relation_inputs + PIECE_INPUTS) * BUCKETS)?,
            relations: Relations::new(family),
            relation_inputs,
        })
    }

    /// The bytes that the weights take.
    pub(crate) fn memory(&self) -> usize {
        size_of_val(&*self.piece_weights) + self.relation_weights.len() + size_of_val(&*self.psqt)
    }

    /// Starts fetching the rows of the moving piece's destination, which are seldom in the cache,
    /// so that they arrive while the search probes its own tables.
    #[inline(always)]
    pub(crate) fn prefetch_move(&self, before: &Position, mv: Move) {
        for viewer in Color::ALL {
            let inputs = PieceInputs::new(viewer, before.king(viewer));
            let (weights, psqt) = self.piece_row(inputs.index(before.mover(mv), mv.to()));
            prefetch(psqt);
            // The processor fetches the rest of a row by itself.
            weights[..MIN_TILE].iter().for_each(prefetch);
        }
    }

    #[inline(always)]
    fn piece_row(&self, input: usize) -> (&[Block], &Psqt) {
        let weights = &self.piece_weights.as_chunks().0[input * self.blocks..][..self.blocks];
        (weights, &self.psqt.as_chunks().0[self.relation_inputs + input])
    }
}

/// The rows to add to an accumulator, or to subtract.
struct Rows<'a> {
    /// At most one for each piece.
    wide: ArrayVec<(&'a [Block], &'a Psqt), 32>,
    relations: &'a [u32],
}

impl Rows<'_> {
    /// The sum of the rows' PSQT weights.
    #[inline(always)]
    fn psqt(&self, table: &[Psqt]) -> Psqt {
        let mut sums: Psqt = [0; BUCKETS];
        let mut add = |row: &Psqt| {
            for (sum, &weight) in sums.iter_mut().zip(row) {
                *sum = sum.wrapping_add(weight);
            }
        };
        for (_, row) in &self.wide {
            add(row);
        }
        for &input in self.relations {
            add(&table[input as usize]);
        }
        sums
    }
}

/// A change to one view's accumulator. Its rows are collected first and then applied in one pass.
pub(crate) struct Update<'a> {
    transformer: &'a FeatureTransformer,
    added: Rows<'a>,
    removed: Rows<'a>,
}

impl<'a> Update<'a> {
    #[inline(always)]
    pub(crate) fn new(transformer: &'a FeatureTransformer) -> Self {
        Self {
            transformer,
            added: Rows { wide: ArrayVec::new(), relations: &[] },
            removed: Rows { wide: ArrayVec::new(), relations: &[] },
        }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, row: (&'a [Block], &'a Psqt)) {
        prefetch(row.1);
        self.added.wide.push(row);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, row: (&'a [Block], &'a Psqt)) {
        prefetch(row.1);
        self.removed.wide.push(row);
    }

    /// Adds the pieces that `position` has on `squares`.
    #[inline(always)]
    pub(crate) fn add_pieces(
        &mut self,
        inputs: PieceInputs,
        position: &Position,
        squares: Bitboard,
    ) {
        for square in squares & position.occupied() {
            if let Some(piece) = position.piece_at(square) {
                self.add(self.transformer.piece_row(inputs.index(piece, square)));
            }
        }
    }

    /// Removes the pieces that `position` has on `squares`.
    #[inline(always)]
    pub(crate) fn remove_pieces(
        &mut self,
        inputs: PieceInputs,
        position: &Position,
        squares: Bitboard,
    ) {
        for square in squares & position.occupied() {
            if let Some(piece) = position.piece_at(square) {
                self.remove(self.transformer.piece_row(inputs.index(piece, square)));
            }
        }
    }

    /// Sets the threats and pawn pairs to remove and to add.
    #[inline(always)]
    pub(crate) fn set_relations(&mut self, removed: &'a [u32], added: &'a [u32]) {
        (self.removed.relations, self.added.relations) = (removed, added);
        let transformer = self.transformer;
        let (weights, psqt) = (&*transformer.relation_weights, &*transformer.psqt);
        // The removed rows were added not long ago, and are mostly still in the cache.
        let width = transformer.blocks * LANES;
        for &input in added {
            let row = &weights[input as usize * width..][..width];
            row.as_chunks::<64>().0.iter().for_each(prefetch);
            prefetch(&psqt[input as usize * BUCKETS]);
        }
    }

    /// Writes `source` with the change to `target`. Without a source, `target` is changed in place.
    #[inline(always)]
    pub(crate) fn apply<K: Kernel>(
        &self,
        kernel: K,
        source: Option<&[Block]>,
        target: &mut [Block],
    ) {
        let mut start = 0;
        if K::BLOCKS_IN_REGISTERS >= 16 {
            while start + 16 <= target.len() {
                self.apply_to_tile::<K, 16>(kernel, source, target, start);
                start += 16;
            }
        }
        while start < target.len() {
            self.apply_to_tile::<K, MIN_TILE>(kernel, source, target, start);
            start += MIN_TILE;
        }
    }

    /// The PSQT sums after the change. Called last, it finds its rows in the cache.
    #[inline(always)]
    pub(crate) fn apply_to_psqt(&self, before: &Psqt) -> Psqt {
        let table = self.transformer.psqt.as_chunks().0;
        let (added, removed) = (self.added.psqt(table), self.removed.psqt(table));
        let mut after = *before;
        for bucket in 0..BUCKETS {
            after[bucket] = after[bucket].wrapping_add(added[bucket]).wrapping_sub(removed[bucket]);
        }
        after
    }

    /// Keeps `N` blocks in registers while all rows are applied to them.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops are sure to be unrolled")]
    fn apply_to_tile<K: Kernel, const N: usize>(
        &self,
        kernel: K,
        source: Option<&[Block]>,
        target: &mut [Block],
        start: usize,
    ) {
        let narrow: &[NarrowBlock] = self.transformer.relation_weights.as_chunks().0;
        let blocks = self.transformer.blocks;

        let mut sums = [kernel.load(&[0; LANES]); N];
        let before = &source.unwrap_or(target)[start..start + N];
        for i in 0..N {
            sums[i] = kernel.load(&before[i]);
        }
        for (row, _) in &self.removed.wide {
            let row = &row[start..start + N];
            for i in 0..N {
                sums[i] = kernel.subtract(sums[i], kernel.load(&row[i]));
            }
        }
        for (row, _) in &self.added.wide {
            let row = &row[start..start + N];
            for i in 0..N {
                sums[i] = kernel.add(sums[i], kernel.load(&row[i]));
            }
        }
        for &input in self.removed.relations {
            let row = &narrow[input as usize * blocks + start..][..N];
            for i in 0..N {
                sums[i] = kernel.subtract(sums[i], kernel.widen(&row[i]));
            }
        }
        for &input in self.added.relations {
            let row = &narrow[input as usize * blocks + start..][..N];
            for i in 0..N {
                sums[i] = kernel.add(sums[i], kernel.widen(&row[i]));
            }
        }
        let after = &mut target[start..start + N];
        for i in 0..N {
            after[i] = kernel.store(sums[i]);
        }
    }
}
