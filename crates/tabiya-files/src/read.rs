//! Reading without waiting for ever or filling the memory.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// Opens a regular file. A pipe or a terminal is refused, since it might never answer.
///
/// # Errors
/// If the system refuses, or with [`ErrorKind::InvalidInput`] if `path` is not a regular file.
pub fn open(path: impl AsRef<Path>) -> io::Result<File> {
    let path = path.as_ref();
    let metadata = fs::metadata(path)?;
    if metadata.is_file() {
        return File::open(path);
    }
    let what = if metadata.is_dir() { "a folder, not a file" } else { "not a regular file" };
    Err(io::Error::new(ErrorKind::InvalidInput, format!("it is {what}")))
}

/// Reads a regular file of at most `limit` bytes. A larger one is refused unread.
///
/// # Errors
/// As for [`open`] and [`read_at_most`]. The message leaves the path to the caller.
pub fn read(path: impl AsRef<Path>, limit: u64) -> io::Result<Vec<u8>> {
    let mut file = open(path)?;
    let length = file.metadata()?.len();
    if length > limit {
        return Err(too_large(limit));
    }
    read_bounded(&mut file, limit, length as usize)
}

/// Like [`read`], then [`decode`].
///
/// # Errors
/// As for [`read`].
pub fn read_text(path: impl AsRef<Path>, limit: u64) -> io::Result<String> {
    Ok(decode(&read(path, limit)?).into_owned())
}

/// Reads a stream, such as standard input, to its end.
///
/// # Errors
/// If `source` fails, or with [`ErrorKind::FileTooLarge`] if it has more than `limit` bytes.
pub fn read_at_most(mut source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    read_bounded(&mut source, limit, 0)
}

fn read_bounded(source: &mut dyn Read, limit: u64, expected: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected)?;
    source.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

fn too_large(limit: u64) -> io::Error {
    let (shift, unit) = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
        .into_iter()
        .find(|&(shift, _)| limit > 0 && limit.trailing_zeros() >= shift)
        .unwrap_or((0, "bytes"));
    let message = format!("it is larger than the limit of {} {unit}", limit >> shift);
    io::Error::new(ErrorKind::FileTooLarge, message)
}

/// The text of `bytes`: UTF-8, or UTF-16 if a byte-order mark says so. The mark is dropped, and
/// bytes that are not valid become U+FFFD, which leaves it to a parser to name the place.
///
/// ```
/// assert_eq!(tabiya_files::decode(b"\xff\xfee\x004\x00"), "e4");
/// assert_eq!(tabiya_files::decode(b"\xef\xbb\xbfe4"), "e4");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
