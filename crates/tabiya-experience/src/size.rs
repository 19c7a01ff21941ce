//! The sizes of a table's file and of its parts.

pub(crate) const HEADER_BYTES: usize = 40;
/// One record with its checksum.
pub(crate) const FRAME_BYTES: usize = 26;
/// The largest file that is opened.
pub(crate) const MAX_BYTES: u64 = 32 << 30;
/// The size to which a file may grow.
pub(crate) const MAX_GROWTH: u64 = MAX_BYTES / 2;

/// The size of a file of this many records.
pub(crate) const fn file_bytes(records: u64) -> u64 {
    HEADER_BYTES as u64 + records * FRAME_BYTES as u64
}

/// How many records fit in a file of this size.
pub(crate) const fn records_in(bytes: u64) -> u64 {
    bytes.saturating_sub(HEADER_BYTES as u64) / FRAME_BYTES as u64
}
