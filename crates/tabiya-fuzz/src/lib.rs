//! What several fuzz targets share.

use std::fmt::{Debug, Display};
use std::ops::Range;
use std::str::FromStr;

/// Writes the checksum of `covered` at `at`, if both lie within `file`. Few changes would get past
/// a checksum otherwise.
pub fn seal(file: &mut [u8], covered: Range<usize>, at: usize) {
    let checksum = file.get(covered).map(crc32fast::hash);
    if let (Some(checksum), Some(field)) = (checksum, file.get_mut(at..at + 4)) {
        field.copy_from_slice(&checksum.to_le_bytes());
    }
}

/// Reads a protocol's message.
///
/// # Panics
///
/// If it is read, but is not written as one line that can be read again.
#[must_use]
pub fn read_message<T: FromStr<Err: Debug> + Display>(line: &str) -> Option<T> {
    let message = line.parse::<T>().ok()?;
    let written = message.to_string();
    assert!(!written.contains(['\n', '\r']), "{written:?}");
    written.parse::<T>().expect(&written);
    Some(message)
}
