//! The refresh cache (Finny tables).
//!
//! A king's move renumbers all the piece inputs of its view. Instead of summing them anew, we start
//! from the last board that was seen with the king on that square, which is usually much alike.

use tabiya_board::{Bitboard, Color, Position};

use crate::features::{PieceInputs, changed_squares};
use crate::kernel::{Block, Kernel};
use crate::memory::Aligned;
use crate::transformer::{FeatureTransformer, Psqt, Update};

const ENTRIES: usize = 2 * 64;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// `None` stands for the empty board.
    position: Option<Position>,
    psqt: Psqt,
}

/// For each viewer and square of that player's king, the sum of the biases and the piece inputs.
#[derive(Clone)]
pub(crate) struct RefreshCache {
    entries: Vec<Entry>,
    sums: Aligned<i16>,
    blocks: usize,
}

impl RefreshCache {
    pub(crate) fn new(transformer: &FeatureTransformer) -> Self {
        let biases = &*transformer.biases;
        let mut sums = Aligned::zeroed(ENTRIES * biases.len());
        for entry in sums.chunks_mut(biases.len()) {
            entry.copy_from_slice(biases);
        }
        Self { entries: vec![Entry::default(); ENTRIES], sums, blocks: transformer.blocks }
    }

    /// Makes the entry that `position` selects hold its pieces.
    #[inline(never)]
    pub(crate) fn refresh(
        &mut self,
        kernel: impl Kernel,
        transformer: &FeatureTransformer,
        viewer: Color,
        position: &Position,
    ) {
        kernel.run(
            #[inline(always)]
            || {
                let index = entry_index(viewer, position);
                let entry = &mut self.entries[index];
                let inputs = PieceInputs::new(viewer, position.king(viewer));
                let mut update = Update::new(transformer);
                let mut changed = Bitboard::FULL;
                if let Some(cached) = &entry.position {
                    changed = changed_squares(cached, position);
                    if changed.is_empty() {
                        return;
                    }
                    update.remove_pieces(inputs, cached, changed);
                }
                update.add_pieces(inputs, position, changed);
                let sums = &mut self.sums.as_chunks_mut().0[index * self.blocks..][..self.blocks];
                update.apply(kernel, None, sums);
                entry.psqt = update.apply_to_psqt(&entry.psqt);
                entry.position = Some(*position);
            },
        );
    }

    /// The sums of the entry that `position` selects, as [`refresh`](Self::refresh) left them.
    #[inline(always)]
    pub(crate) fn get(&self, viewer: Color, position: &Position) -> (&[Block], &Psqt) {
        let index = entry_index(viewer, position);
        (&self.sums.as_chunks().0[index * self.blocks..][..self.blocks], &self.entries[index].psqt)
    }
}

#[inline(always)]
fn entry_index(viewer: Color, position: &Position) -> usize {
    64 * viewer.index() + position.king(viewer).index()
}
