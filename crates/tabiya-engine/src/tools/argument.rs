//! Reading the arguments of a command.

use std::str::FromStr;

use tabiya_protocol::Excerpt;

use crate::error::Refusal;

pub(super) fn number<T: FromStr>(field: &str, text: &str) -> Result<T, Refusal> {
    text.parse().map_err(|_| format!("{field} needs a whole number, not {}", Excerpt(text)).into())
}
