//! The weights of the threat inputs, and their sums.

use tabiya_board::Color;

use super::inputs::{self, FACTS, Sink};
use super::{Board, MAX_THREATS, THREAT_NEURONS};
use crate::kernel::{Block, Kernel};

/// For each fact, its weights if it holds for the viewer and if it holds for the opponent.
type Rows = [[Block; 2]; FACTS];

#[derive(Clone, PartialEq)]
pub(crate) struct ThreatLayer(Box<Rows>);

impl ThreatLayer {
    /// Takes `[THREAT_INPUTS][THREAT_NEURONS]` weights.
    pub(crate) fn new(weights: &[i16]) -> Self {
        let rows: Box<[_]> = Block::pack(weights).as_chunks().0.into();
        Self(rows.try_into().expect("the caller has checked the length"))
    }

    /// The weights as [`new`](Self::new) took them.
    pub(crate) fn weights(&self) -> impl Iterator<Item = i16> {
        Block::unpack(self.0.as_flattened())
    }

    /// The most that any position can add to each neuron, or take from it.
    pub(crate) fn reach(&self) -> [i32; THREAT_NEURONS] {
        std::array::from_fn(|neuron| {
            let sizes = self.0.as_flattened().iter().map(|row| i32::from(row.0[neuron]).abs());
            MAX_THREATS as i32 * sizes.max().unwrap_or(0)
        })
    }

    /// Adds the threats of `men` to White's accumulator and to Black's, which follows it.
    /// Kept out of line, so that all widths share one copy. The board is made in here, since reading
    /// one that the caller has just stored as a vector stalls.
    #[inline(never)]
    pub(crate) fn add_to(
        &self,
        kernel: impl Kernel,
        men: impl Into<Board>,
        accumulators: &mut [Block],
    ) {
        kernel.run(
            #[inline(always)]
            || {
                let (white, black) = (accumulators.len() / 2 - 1, accumulators.len() - 1);
                let views = [kernel.load(&accumulators[white]), kernel.load(&accumulators[black])];
                let mut sums = Sums { kernel, rows: &self.0, views };
                inputs::find(&men.into(), &mut sums);
                accumulators[white] = kernel.store(sums.views[0]);
                accumulators[black] = kernel.store(sums.views[1]);
            },
        );
    }
}

struct Sums<'a, K: Kernel> {
    kernel: K,
    rows: &'a Rows,
    /// White's and Black's.
    views: [K::Vector; 2],
}

impl<K: Kernel> Sink for Sums<'_, K> {
    #[inline(always)]
    fn add(&mut self, side: Color, fact: usize) {
        let (kernel, [own, opponents]) = (self.kernel, &self.rows[fact]);
        let (us, them) = (side.index(), (!side).index());
        self.views[us] = kernel.add(self.views[us], kernel.load(own));
        self.views[them] = kernel.add(self.views[them], kernel.load(opponents));
    }
}
