//! Writing results, messages and files.
//!
//! A command whose only product is standard output writes to it with `?`. A closed pipe then stops
//! it, with status 0 unless it has reported an [`error`]. A command that makes a file or gives a
//! verdict writes through [`Optional`], and runs to its end.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use serde::Serialize;
use tabiya_files::Outputs;

use crate::interrupt;

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Reports a fault after which the work goes on. The exit status will be 1, however the work ends.
pub(crate) fn error(text: impl Display) {
    HAS_FAILED.store(true, Ordering::Relaxed);
    message(format_args!("error: {text}"));
}

pub(crate) fn has_failed() -> bool {
    HAS_FAILED.load(Ordering::Relaxed)
}

/// Writes a line to standard error. The work goes on even if nobody reads it.
pub(crate) fn message(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Writes `value` as one line of JSON. The error is an `io::Error`, so that a closed pipe is known as such.
pub(crate) fn json_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(value)?)
}

/// A stream whose reader may leave without ending the command.
pub(crate) struct Optional<W>(pub(crate) W);

impl<W: Write> Write for Optional<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        result => result,
    }
}

#[derive(clap::Args)]
pub(crate) struct Force {
    /// Replace existing files; an input is never replaced
    #[arg(long)]
    force: bool,
}

impl Force {
    pub(crate) fn is_given(&self) -> bool {
        self.force
    }

    /// The rule by which a command that reads `inputs` checks its outputs before it starts.
    pub(crate) fn outputs(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> anyhow::Result<Outputs> {
        let outputs = Outputs::new(inputs).force(self.force);
        outputs.check_stdout()?;
        Ok(outputs)
    }
}

/// Writes a file that [`Outputs::check`] has accepted. It is finished work, so an interruption
/// waits for it; a long `write` can give up by calling [`interrupt::check`].
pub(crate) fn save<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> anyhow::Result<T> {
    interrupt::watch();
    tabiya_files::replace(path, write).with_context(|| format!("cannot write {}", path.display()))
}

/// Checks the name of a drawing, so that `--svg games.pgn` is bad usage even with `--force`.
pub(crate) fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        return Err("the name must end in .svg");
    }
    match path.parent() {
        Some(folder) if folder != Path::new("") && !folder.is_dir() => {
            Err("its folder does not exist")
        }
        _ => Ok(path),
    }
}

pub(crate) fn save_svg(path: &Path, svg: &str) -> anyhow::Result<()> {
    save(path, |file| file.write_all(svg.as_bytes()))
}
