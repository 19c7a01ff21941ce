//! Opening files without waiting for ever, and writing them so that a crash leaves no mixture.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Opens a file to read. A pipe or a terminal is refused, since it might never answer.
pub(crate) fn open_regular(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    File::open(path)
}

/// Replaces the file at `path` with whatever `write` produces, or leaves it alone if that fails.
///
/// # Errors
///
/// If `write` fails, or the file's folder cannot be written.
pub fn replace_file<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    // Renaming onto a link would replace the link instead of the file behind it.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // An ordinary file rather than a private one, since a cluster's users share their data.
    let mut temporary = tempfile::Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
    let mut writer = BufWriter::new(temporary.as_file_mut());
    let value = write(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    temporary.persist(path)?;
    Ok(value)
}
