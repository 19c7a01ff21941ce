//! Writing results and messages.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tabiya_train::replace_file;

/// A stream whose reader may leave without ending the command. Elsewhere a closed pipe is a
/// success, which must not stand in for a check's verdict or for unfinished work.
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

/// Checks the name of a drawing before any work is done. The extension keeps `--svg games.pgn`
/// from overwriting games.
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
    replace_file(path, |file| file.write_all(svg.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}
