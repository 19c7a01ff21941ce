//! The accumulator stack: both views' sums for each position from the root to the current one.

use tabiya_board::{Color, Position};
use tabiya_eval::MAX_PLY;

use crate::features::{InputLists, PieceInputs, View, changed_squares};
use crate::kernel::{Block, Kernel, LANES};
use crate::memory::Aligned;
use crate::refresh::RefreshCache;
use crate::transformer::{FeatureTransformer, Psqt, Update};

#[derive(Clone, Copy)]
struct Frame {
    position: Position,
    /// Whether `psqt` and the frame's accumulators are those of `position`.
    is_computed: bool,
    psqt: [Psqt; 2],
}

/// Updates are lazy: a push only notes the position, and the work waits until sums are wanted.
///
/// Any computed frame is a correct starting point for any position. Pushes and pops only see to it
/// that a near one is at hand.
#[derive(Clone)]
pub(crate) struct AccumulatorStack {
    /// The moves pushed. All plies from [`MAX_PLY`] on share the last frame.
    depth: usize,
    frames: Vec<Frame>,
    /// White's and Black's for each frame.
    sums: Aligned<i16>,
    cache: RefreshCache,
    /// Room for the relations that an update removes and adds, and for all those of a position.
    changes: Box<[InputLists; 2]>,
    active: Box<InputLists>,
}

impl AccumulatorStack {
    pub(crate) fn new(transformer: &FeatureTransformer) -> Self {
        let frame = Frame { position: Position::start(), is_computed: false, psqt: [[0; 8]; 2] };
        Self {
            depth: 0,
            frames: vec![frame; MAX_PLY + 1],
            sums: Aligned::zeroed((MAX_PLY + 1) * 2 * transformer.blocks * LANES),
            cache: RefreshCache::new(transformer),
            changes: Box::new([InputLists::new(), InputLists::new()]),
            active: Box::new(InputLists::new()),
        }
    }

    pub(crate) fn reset(&mut self) {
        self.depth = 0;
        self.frames[0].is_computed = false;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, before: &Position) {
        if let Some([frame, next, ..]) = self.frames.get_mut(self.depth..) {
            if !frame.is_computed {
                frame.position = *before;
            }
            next.is_computed = false;
        }
        self.depth += 1;
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    /// The accumulators and PSQT sums of `position`: the side to move's, then the other side's.
    #[inline(always)]
    pub(crate) fn get(
        &mut self,
        kernel: impl Kernel,
        transformer: &FeatureTransformer,
        position: &Position,
    ) -> [(&[Block], &Psqt); 2] {
        let ply = self.depth.min(MAX_PLY);
        // After a null move the frame already holds this board.
        let frame = &self.frames[ply];
        if !frame.is_computed || changed_squares(&frame.position, position).any() {
            // The parent is not strictly needed, but its other children will start from it too.
            if ply > 0 && !self.frames[ply - 1].is_computed {
                self.compute(kernel, transformer, ply - 1);
            }
            self.frames[ply].position = *position;
            self.compute(kernel, transformer, ply);
        }

        let (blocks, psqt) = (transformer.blocks, &self.frames[ply].psqt);
        let (white, black) = self.sums.as_chunks().0[2 * ply * blocks..].split_at(blocks);
        let (white, black) = ((white, &psqt[0]), (&black[..blocks], &psqt[1]));
        if position.side_to_move() == Color::White { [white, black] } else { [black, white] }
    }

    /// Computes the frame `ply` from the nearest computed one below it, or else from nothing.
    #[inline(never)]
    fn compute(&mut self, kernel: impl Kernel, transformer: &FeatureTransformer, ply: usize) {
        kernel.run(
            #[inline(always)]
            || self.compute_inline(kernel, transformer, ply),
        );
    }

    #[inline(always)]
    fn compute_inline(
        &mut self,
        kernel: impl Kernel,
        transformer: &FeatureTransformer,
        ply: usize,
    ) {
        let (blocks, relations) = (transformer.blocks, transformer.relations.as_deref());
        let (ancestors, frames) = self.frames.split_at_mut(ply);
        let (ancestor_sums, sums) = self.sums.as_chunks_mut().0.split_at_mut(2 * ply * blocks);
        let Frame { position: new, is_computed, psqt } = &mut frames[0];
        let new = &*new;

        let base = ancestors.iter().rposition(|frame| frame.is_computed);
        let changed = match base {
            Some(base) => changed_squares(&ancestors[base].position, new),
            None => new.occupied(),
        };
        if let (Some(base), Some(relations)) = (base, relations) {
            relations.list_changes([&ancestors[base].position, new], changed, &mut self.changes);
        }

        for viewer in Color::ALL {
            let view = viewer.index();
            // With threats, the base is of use until the king crosses the middle of the board and
            // renumbers them. Without, the cache does better as soon as the king moves.
            let base = base.filter(|&base| {
                let old = &ancestors[base].position;
                match relations {
                    Some(_) => View::of_relations(viewer, old) == View::of_relations(viewer, new),
                    None => old.king(viewer) == new.king(viewer),
                }
            });

            let mut update = Update::new(transformer);
            let (source, source_psqt);
            if let Some(base) = base {
                let old = &ancestors[base].position;
                source = &ancestor_sums[(2 * base + view) * blocks..][..blocks];
                source_psqt = &ancestors[base].psqt[view];
                if relations.is_some() {
                    update.set_relations(self.changes[0].of(viewer), self.changes[1].of(viewer));
                }
                if old.king(viewer) == new.king(viewer) {
                    let inputs = PieceInputs::new(viewer, new.king(viewer));
                    update.remove_pieces(inputs, old, changed);
                    update.add_pieces(inputs, new, changed);
                } else {
                    // Exchanging one sum of pieces for another leaves the relations in place.
                    self.cache.refresh(kernel, transformer, viewer, old);
                    self.cache.refresh(kernel, transformer, viewer, new);
                    update.remove(self.cache.get(viewer, old));
                    update.add(self.cache.get(viewer, new));
                }
            } else {
                self.cache.refresh(kernel, transformer, viewer, new);
                (source, source_psqt) = self.cache.get(viewer, new);
                if let Some(relations) = relations {
                    relations.list_all(new, &mut self.active);
                    update.set_relations(&[], self.active.of(viewer));
                }
            }
            update.apply(kernel, Some(source), &mut sums[view * blocks..][..blocks]);
            psqt[view] = update.apply_to_psqt(source_psqt);
        }
        *is_computed = true;
    }
}
