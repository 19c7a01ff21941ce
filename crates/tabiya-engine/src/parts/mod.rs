//! What the Cargo features add to an engine, each part with its own options.

#[cfg(feature = "book")]
mod book;
#[cfg(feature = "evaluators")]
mod evaluators;
#[cfg(feature = "syzygy")]
mod tables;
#[cfg(feature = "tune")]
pub(crate) mod tuning;

#[cfg(feature = "evaluators")]
pub(crate) use evaluators::EVAL;
#[cfg(feature = "evaluators")]
pub use evaluators::{Blended, BuiltInEvaluator};
use tabiya_protocol::{OptionSpec, OptionValue};

use crate::{Console, Refusal, RunError};

/// Something with options of its own.
pub(crate) trait Part {
    fn options(&self) -> Vec<OptionSpec>;

    /// Takes a new value of one of its options, or else stays as it was.
    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal>;

    /// Whether the searcher is built from it.
    fn is_equipment(&self) -> bool {
        true
    }
}

/// Finds one of the parts.
pub(crate) type PartId = fn(&mut Parts) -> &mut dyn Part;

pub(crate) struct Parts {
    #[cfg(feature = "evaluators")]
    pub(crate) evaluators: evaluators::Evaluators,
    #[cfg(feature = "book")]
    pub(crate) book: book::OwnBook,
    #[cfg(feature = "syzygy")]
    pub(crate) tables: tables::Tables,
    #[cfg(feature = "tune")]
    pub(crate) tuning: tuning::Tuning,
}

impl Parts {
    /// The parts that work whatever the extension installs. An engine asks for the others.
    pub(crate) const ALWAYS_OFFERED: &[PartId] = &[
        #[cfg(feature = "book")]
        |parts| &mut parts.book,
        #[cfg(feature = "tune")]
        |parts| &mut parts.tuning,
    ];

    #[cfg_attr(not(feature = "evaluators"), expect(clippy::unnecessary_wraps))]
    pub(crate) fn new() -> Result<Self, RunError> {
        Ok(Self {
            #[cfg(feature = "evaluators")]
            evaluators: evaluators::Evaluators::new().map_err(RunError::Setup)?,
            #[cfg(feature = "book")]
            book: book::OwnBook::new(),
            #[cfg(feature = "syzygy")]
            tables: tables::Tables::default(),
            #[cfg(feature = "tune")]
            tuning: tuning::Tuning::default(),
        })
    }
}
