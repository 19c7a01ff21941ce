//! Lists of threat and pawn pair inputs.

use tabiya_board::Color;

/// 32 pieces make at most 256 threats, and 16 pawns 120 pairs. A power of two, so that taking the
/// remainder replaces a bounds check.
const CAPACITY: usize = 512;

/// A list of inputs for each player's view.
#[derive(Clone)]
pub(crate) struct InputLists {
    inputs: [[u32; CAPACITY]; 2],
    lengths: [usize; 2],
}

impl InputLists {
    pub(crate) fn new() -> Self {
        Self { inputs: [[0; CAPACITY]; 2], lengths: [0; 2] }
    }

    #[inline(always)]
    pub(crate) fn of(&self, viewer: Color) -> &[u32] {
        &self.inputs[viewer.index()][..self.lengths[viewer.index()]]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.lengths = [0; 2];
    }

    /// Appends `input` if it `counts`. That is hard to predict, so this does not branch on it.
    #[inline(always)]
    pub(super) fn push_if(&mut self, counts: bool, viewer: Color, input: u32) {
        let length = &mut self.lengths[viewer.index()];
        self.inputs[viewer.index()][*length % CAPACITY] = input;
        *length += usize::from(counts);
    }
}
