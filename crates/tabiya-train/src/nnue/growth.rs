//! Changes to the shape that a network has from its start.

use tabiya_nnue::{NetworkError, THREAT_NEURONS};

use super::Settings;
use crate::setting::setters;

/// The parts of a network's shape that are to change. The default changes none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// The hidden neurons a side.
    pub width: Option<usize>,
    /// The [king buckets](tabiya_nnue::Buckets::with_kings): 1, 2, 4 or 8.
    pub king_buckets: Option<usize>,
    /// The output buckets.
    pub output_buckets: Option<usize>,
    /// Whether to add threat inputs if there are none. They get new neurons, unless the width is given.
    pub threats: bool,
}

impl Growth {
    setters! {
        with_width(width: Option<usize>),
        with_king_buckets(king_buckets: Option<usize>),
        with_output_buckets(output_buckets: Option<usize>),
        with_threats(threats: bool),
    }

    /// `settings` with these changes.
    ///
    /// # Errors
    ///
    /// If no network can have that many buckets.
    pub fn apply(self, mut settings: Settings) -> Result<Settings, NetworkError> {
        if self.threats && !settings.has_threats {
            settings.has_threats = true;
            settings.width += THREAT_NEURONS;
        }
        settings.width = self.width.unwrap_or(settings.width);
        if let Some(kings) = self.king_buckets {
            settings.buckets = settings.buckets.with_kings(kings)?;
        }
        if let Some(outputs) = self.output_buckets {
            settings.buckets = settings.buckets.with_outputs(outputs)?;
        }
        Ok(settings)
    }
}
