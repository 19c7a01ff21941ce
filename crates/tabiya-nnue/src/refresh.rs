//! Accumulators for a position that no move leads to, as when a king changes its bucket or
//! crosses the middle. Engine authors know this cache as Finny tables.

use arrayvec::ArrayVec;
use tabiya_board::{Bitboard, Color, Position, Role};

use crate::accumulator::{InputLayer, Width};
use crate::features::{Feature, Orientation};
use crate::kernel::{Block, Kernel};
use crate::limits::MAX_PIECES;

/// Remembers the last accumulator built in each orientation. The next position asked for in that
/// orientation is usually a few moves away, so only the difference has to be applied.
#[derive(Clone)]
pub(crate) struct RefreshCache {
    positions: Box<[Option<Position>]>,
    accumulators: Box<[Block]>,
}

impl RefreshCache {
    pub(crate) fn new(layer: &InputLayer, king_buckets: usize) -> Self {
        let slots = king_buckets * Orientation::PER_BUCKET;
        Self {
            positions: vec![None; slots].into(),
            accumulators: vec![Block::default(); slots * layer.blocks()].into(),
        }
    }

    #[inline(always)]
    pub(crate) fn accumulator(
        &mut self,
        kernel: impl Kernel,
        width: impl Width,
        layer: &InputLayer,
        position: &Position,
        orientation: Orientation,
    ) -> &[Block] {
        let (slot, blocks) = (orientation.index(), width.blocks());
        let sums = &mut self.accumulators[slot * blocks..][..blocks];

        let (mut added, mut removed) = (Features::new(), Features::new());
        if let Some(cached) = &self.positions[slot]
            && let changed = changed_squares(cached, position)
            && changed.count() < position.occupied().count()
        {
            collect(&mut added, position, changed, orientation);
            collect(&mut removed, cached, changed, orientation);
        } else {
            sums.copy_from_slice(&layer.biases[..blocks]);
            collect(&mut added, position, Bitboard::FULL, orientation);
        }
        layer.on(kernel, width).adjust(sums, &added, &removed);
        self.positions[slot] = Some(*position);
        sums
    }
}

type Features = ArrayVec<Feature, MAX_PIECES>;

#[inline(always)]
fn collect(features: &mut Features, position: &Position, squares: Bitboard, view: Orientation) {
    for square in squares & position.occupied() {
        if let Some(piece) = position.piece_at(square) {
            features.push(Feature::new(piece, square).seen(view));
        }
    }
}

#[inline(always)]
fn changed_squares(old: &Position, new: &Position) -> Bitboard {
    let mut changed = old.by_color(Color::White) ^ new.by_color(Color::White);
    for role in Role::ALL {
        changed |= old.by_role(role) ^ new.by_role(role);
    }
    changed
}
