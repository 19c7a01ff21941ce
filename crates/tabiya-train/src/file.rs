//! Writing a file so that a crash leaves the old contents or the new, never a mixture.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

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
