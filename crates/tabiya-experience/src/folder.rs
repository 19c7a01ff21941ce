//! The folder beside a table's file, for locks, journals and the file's next version.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::error::ErrorKind;

const POLL: Duration = Duration::from_micros(500);

#[derive(Clone, Debug)]
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub(crate) fn beside(file: &Path) -> Self {
        Self(file.with_added_extension("work"))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Opens a file in the folder for writing, and makes either if it is missing.
    pub(crate) fn open(&self, name: &str) -> io::Result<File> {
        let open = || {
            File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(self.0.join(name))
        };
        open().or_else(|_| match fs::create_dir(&self.0) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => open(),
        })
    }

    /// The right to change the table's file. A lock on that file would not outlast its replacement.
    pub(crate) fn lock_for_writing(&self, timeout: Duration) -> Result<Locked, ErrorKind> {
        Locked::acquire(self.open("write.lock")?, timeout)
    }

    /// The right to prepare the file's next version.
    pub(crate) fn lock_for_compaction(&self, timeout: Duration) -> Result<Locked, ErrorKind> {
        Locked::acquire(self.open("compact.lock")?, timeout)
    }
}

/// A file that this process has locked. The system lets go of it if the process dies.
#[derive(Debug)]
pub(crate) struct Locked(pub(crate) File);

impl Locked {
    /// Polls rather than blocks, since the holder may be suspended for good.
    pub(crate) fn acquire(file: File, mut timeout: Duration) -> Result<Self, ErrorKind> {
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) => {
                    timeout = timeout.checked_sub(POLL).ok_or(ErrorKind::Busy)?;
                    thread::sleep(POLL);
                }
            }
        }
    }
}

impl Drop for Locked {
    /// Closing is not enough while another thread's new child process has a copy of the handle.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
