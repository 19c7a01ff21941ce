//! Reads a file of positions.

use std::io::{self, Read};
use std::path::Path;

use tabiya_board::CastlingMode;
use thiserror::Error;

use crate::spelling::is_blank;
use crate::{Epd, EpdError, Input, Lines};

/// A line of EPD that could not be read.
#[derive(Debug, Error)]
#[error("line {line}: {kind}")]
#[non_exhaustive]
pub struct EpdReadError {
    /// The line, from 1.
    pub line: u64,
    /// The cause.
    pub kind: EpdError,
}

/// An iterator over the lines of an EPD or FEN file, which goes on after a bad line.
///
/// Blank lines, and comment lines that start with `#`, `%`, `;` or `//`, are passed over.
///
/// ```
/// use tabiya_pgn::EpdReader;
///
/// let text = "# Mates in one\n6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"first\";";
/// let epd = EpdReader::new(text.as_bytes()).next().unwrap()?;
/// assert_eq!(epd.text("id").unwrap(), "first");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct EpdReader<'a> {
    lines: Lines<'a>,
    line: u64,
    mode: Option<CastlingMode>,
}

impl EpdReader<'static> {
    /// Opens a file, which may be compressed.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Input::open(path).map(Self::from)
    }
}

impl<'a> From<Input<'a>> for EpdReader<'a> {
    fn from(input: Input<'a>) -> Self {
        Self { lines: input.into_lines(), line: 0, mode: None }
    }
}

impl<'a> EpdReader<'a> {
    /// Reads from a stream, which may be compressed and needs no buffering.
    pub fn new(stream: impl Read + Send + 'a) -> Self {
        Input::new(stream).into()
    }

    /// Fixes how `KQkq` is read. Otherwise it is read as in Chess960 where standard chess would
    /// lose a right and Chess960 keeps them all.
    #[must_use]
    pub fn with_castling_mode(self, mode: CastlingMode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    /// The line of the last position yielded, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl Iterator for EpdReader<'_> {
    type Item = Result<Epd, EpdReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.lines.next()? {
                Ok(line) => line,
                Err(error) => {
                    return Some(Err(EpdReadError { line: self.line + 1, kind: error.into() }));
                }
            };
            self.line += 1;
            let line = line.trim_matches(is_blank);
            if !line.is_empty() && !line.starts_with(['#', '%', ';']) && !line.starts_with("//") {
                let epd = Epd::parse(line, self.mode);
                return Some(epd.map_err(|kind| EpdReadError { line: self.line, kind }));
            }
        }
    }
}
