//! Writing so that a crash leaves the old file or the new, never a mixture.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Creates or replaces the file at `path` with whatever `write` produces. If that fails, the old
/// file stays and no temporary one is left. On success, file and folder are synced to the disk.
///
/// A symbolic link is followed, and a replaced file keeps its permissions. Whether the file *may*
/// be replaced is for [`Outputs`](crate::Outputs) to say, before the work starts.
///
/// # Errors
/// If `write` fails, the folder cannot be written, or `path` is a folder, a pipe or a device.
pub fn replace<T>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let path = follow_links(path.as_ref());
    let mut writer = BufWriter::new(temporary_beside(&path)?);
    let value = write(&mut writer)?;
    commit(writer, &path)?;
    Ok(value)
}

pub(crate) fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
    }
    // An ordinary file rather than a private one, since a cluster's users share their data.
    let file = tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))?;
    if let Some(old) = old {
        // Some file systems have no permissions to set.
        let _ = file.as_file().set_permissions(old.permissions());
    }
    Ok(file)
}

fn commit(writer: BufWriter<NamedTempFile>, path: &Path) -> io::Result<()> {
    let file = writer.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // Windows and some network file systems cannot sync a folder; the file is in place anyway.
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Renaming onto a link would replace the link instead of the file behind it, which need not exist.
pub(crate) fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    path
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
