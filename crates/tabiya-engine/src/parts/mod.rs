//! What the Cargo features add to an engine, each part with its own options.

#[cfg(feature = "book")]
mod book;
#[cfg(feature = "evaluators")]
mod evaluators;
mod part;
#[cfg(feature = "syzygy")]
mod tables;
#[cfg(feature = "tune")]
pub(crate) mod tuning;

#[cfg(feature = "evaluators")]
pub(crate) use evaluators::EVAL;
use part::Part;

use crate::error::Refusal;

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
    pub(crate) fn new() -> Result<Self, Refusal> {
        Ok(Self {
            #[cfg(feature = "evaluators")]
            evaluators: evaluators::Evaluators::new()?,
            #[cfg(feature = "book")]
            book: book::OwnBook::new(),
            #[cfg(feature = "syzygy")]
            tables: tables::Tables::default(),
            #[cfg(feature = "tune")]
            tuning: tuning::Tuning::default(),
        })
    }

    /// What the loaded networks take on this many threads.
    #[cfg_attr(not(feature = "evaluators"), expect(unused_variables, clippy::unused_self))]
    pub(crate) fn megabytes(&self, threads: usize) -> usize {
        #[cfg(feature = "evaluators")]
        return self.evaluators.evaluation.memory(threads).div_ceil(1 << 20);
        #[cfg(not(feature = "evaluators"))]
        0
    }
}
