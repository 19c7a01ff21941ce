//! What one thread keeps from search to search.

use super::correction::CorrectionHistory;
use super::history::History;
use super::stack::Stack;

pub(crate) struct ThreadData {
    pub(super) history: History,
    pub(super) correction: CorrectionHistory,
    pub(super) stack: Box<Stack>,
    pub(super) logarithms: Logarithms,
}

impl ThreadData {
    pub(crate) fn new() -> Self {
        Self {
            history: History::new(),
            correction: CorrectionHistory::new(),
            stack: Box::default(),
            logarithms: Logarithms::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.history.clear();
        self.correction.clear();
    }
}

/// Natural logarithms of depths and move numbers, times 64, for late move reductions.
pub(super) struct Logarithms([i32; 64]);

impl Logarithms {
    fn new() -> Self {
        Self(std::array::from_fn(|n| (64.0 * (n.max(1) as f64).ln()).round() as i32))
    }

    #[inline(always)]
    pub(super) fn of(&self, n: i32) -> i32 {
        self.0[(n as usize).min(63)]
    }
}
