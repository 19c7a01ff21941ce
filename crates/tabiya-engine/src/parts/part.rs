//! What all parts have in common.

use tabiya_protocol::{OptionSpec, OptionValue};

use crate::console::Console;
use crate::error::Refusal;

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
