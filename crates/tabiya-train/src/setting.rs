//! Changing a setting, and checking that it is within its limits.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// A setting is outside its limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} is {value}, but must be {expected}")]
#[non_exhaustive]
pub struct SettingError {
    /// The setting.
    pub name: &'static str,
    /// The value that it was given.
    pub value: String,
    /// The values that it may take.
    pub expected: String,
}

/// Refuses a value outside `range`, and so also one that is not a number.
pub(crate) fn check<T: PartialOrd + Display + Copy>(
    name: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), SettingError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(SettingError { name, value: value.to_string(), expected: format!("from {low} to {high}") })
}

pub(crate) fn check_memory(megabytes: usize) -> Result<(), SettingError> {
    check("memory", megabytes, 1..=(usize::MAX >> 20).min(100_000))
}

/// Defines a builder method for each of some public fields.
macro_rules! setters {
    ($($setter:ident($field:ident: $type:ty),)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}
pub(crate) use setters;
