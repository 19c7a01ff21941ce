//! The rule on which files a run may write.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;
use thiserror::Error;

use crate::replace::{folder_of, follow_links, temporary_beside};

/// Checks the files that a run is about to write, before the work starts.
///
/// - A file that holds anything is refused, unless the run is [forced](Self::force) or
///   [resumes](Self::check_resumed) it.
/// - An input is always refused, under any of its names: links and redirections are seen through.
/// - So is a file that the run already writes for another purpose, or that cannot be written.
///
/// ```
/// use tabiya_files::{OutputError, Outputs};
///
/// let folder = tempfile::tempdir()?;
/// let [games, book] = ["games.pgn", "book.bin"].map(|name| folder.path().join(name));
/// std::fs::write(&games, "1. e4 *")?;
/// Outputs::new([&games]).check(&book)?;
///
/// std::fs::write(&book, "someone's work")?;
/// assert!(matches!(Outputs::new([&games]).check(&book), Err(OutputError::Exists(_))));
/// Outputs::new([&games]).force(true).check(&book)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    force: bool,
    accepted: HashSet<PathBuf>,
}

/// Why a file may not be written. It is left as it was.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum OutputError {
    /// The file exists, and the run is not forced.
    #[error("{} already exists; choose another name, or give --force to replace it", .0.display())]
    Exists(PathBuf),
    /// The file is one of the run's inputs.
    #[error("{} is also an input, so it cannot be written; choose another name", .0.display())]
    IsInput(PathBuf),
    /// Standard output is redirected to this input.
    #[error("standard output is redirected to the input {}; send it to another file", .0.display())]
    StdoutIsInput(PathBuf),
    /// Two outputs of the run have this name.
    #[error("{} is named for two outputs; choose another name for one", .0.display())]
    Repeated(PathBuf),
    /// The folder is missing or read-only, or the path is not a regular file.
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Outputs {
    /// The rule for a run that reads `inputs`, where `-` is standard input. List files, not the
    /// folders that hold them.
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::default().reading(inputs)
    }

    /// Adds inputs, such as an optional network file.
    #[must_use]
    pub fn reading(mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs.extend(inputs.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Whether existing files may be replaced, as with `--force`.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Checks a file that the run will create with [`replace`](crate::replace). Check it once; the
    /// run may then write it as often as it likes.
    ///
    /// # Errors
    /// If the rule refuses it.
    pub fn check(&mut self, path: impl AsRef<Path>) -> Result<(), OutputError> {
        let path = path.as_ref();
        self.check_resumed(path)?;
        // An empty file, as `mktemp` makes, has nothing to lose.
        if !self.force && fs::metadata(path).is_ok_and(|found| found.len() > 0) {
            return Err(OutputError::Exists(path.into()));
        }
        temporary_beside(&follow_links(path)).map(drop).map_err(|cause| unwritable(path, cause))
    }

    /// Checks a file that the run resumes or appends to, and that may therefore exist. The caller
    /// must make sure by the contents that it is the run's own.
    ///
    /// # Errors
    /// If it is an input, another output or not a regular file, or its folder does not exist.
    pub fn check_resumed(&mut self, path: impl AsRef<Path>) -> Result<(), OutputError> {
        let path = path.as_ref();
        let invalid = |cause| unwritable(path, io::Error::new(ErrorKind::InvalidInput, cause));
        if path == Path::new("-") {
            return Err(invalid("it stands for standard input; give a file's name"));
        }
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(invalid("it is a folder")),
            Ok(found) if !found.is_file() => return Err(invalid("it is not a regular file")),
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                return Err(unwritable(path, cause));
            }
            _ => {}
        }
        if self.input_that_is(regular_file(path)).is_some() {
            return Err(OutputError::IsInput(path.into()));
        }
        let target = follow_links(path);
        let is_folder_name = path.to_string_lossy().ends_with(std::path::is_separator);
        let name = target.file_name().filter(|_| !is_folder_name);
        let name = name.ok_or_else(|| invalid("it is not a file's name"))?;
        let folder = fs::canonicalize(folder_of(&target))
            .map_err(|_| invalid("its folder does not exist"))?;
        if !self.accepted.insert(folder.join(name)) {
            return Err(OutputError::Repeated(path.into()));
        }
        Ok(())
    }

    /// Checks that standard output is not redirected to an input, as in `tabiya pgn a.pgn >> a.pgn`,
    /// which would read its own output until the disk is full.
    ///
    /// # Errors
    /// If it is.
    pub fn check_stdout(&self) -> Result<(), OutputError> {
        match self.input_that_is(regular_stream(Handle::stdout())) {
            Some(input) => Err(OutputError::StdoutIsInput(input.clone())),
            None => Ok(()),
        }
    }

    /// Inputs are opened one at a time, since a run may have more than a process can hold open.
    fn input_that_is(&self, output: Option<Handle>) -> Option<&PathBuf> {
        let output = output?;
        self.inputs.iter().find(|&input| {
            let is_stdin = input == Path::new("-");
            let input =
                if is_stdin { regular_stream(Handle::stdin()) } else { regular_file(input) };
            input.is_some_and(|input| input == output)
        })
    }
}

fn regular_file(path: &Path) -> Option<Handle> {
    crate::read::open(path).and_then(Handle::from_file).ok()
}

/// A terminal is rightly both input and output.
fn regular_stream(stream: io::Result<Handle>) -> Option<Handle> {
    stream.ok().filter(|stream| stream.as_file().metadata().is_ok_and(|found| found.is_file()))
}

fn unwritable(path: &Path, cause: io::Error) -> OutputError {
    OutputError::Unwritable { path: path.into(), cause }
}
