//! Asking long work to stop.

use std::fmt;
use std::sync::Arc;

/// A condition that long work polls. Once it holds, the work keeps what it has finished and
/// returns. The default never holds.
///
/// ```
/// use std::time::{Duration, Instant};
/// use tabiya_train::Interrupt;
///
/// let start = Instant::now();
/// let after_an_hour = Interrupt::when(move || start.elapsed() > Duration::from_hours(1));
/// assert!(!after_an_hour.is_requested());
/// ```
#[derive(Clone, Default)]
pub struct Interrupt(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Interrupt {
    /// Stops the work when `condition` holds. It is asked often, and must stay true once it is.
    pub fn when(condition: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(condition)))
    }

    /// Whether the work should stop.
    pub fn is_requested(&self) -> bool {
        self.0.as_ref().is_some_and(|condition| condition())
    }

    pub(crate) fn check(&self) -> Result<(), Interrupted> {
        if self.is_requested() { Err(Interrupted) } else { Ok(()) }
    }
}

impl fmt::Debug for Interrupt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Interrupt").field(&self.is_requested()).finish()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;
