//! Reading lines from a peer that may send anything.

use std::io::{self, BufRead, ErrorKind};

/// A line that cannot be taken as it is. Reading goes on with the next one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadLine {
    /// The line exceeds the reader's limit.
    #[error("the line is longer than {limit} bytes")]
    TooLong {
        /// The most bytes that a line may have.
        limit: usize,
        /// Its first bytes.
        start: String,
    },
    /// The line is in another encoding.
    #[error("the line is not UTF-8 text")]
    NotUtf8 {
        /// The line, with replacement characters.
        lossy: String,
    },
}

impl BadLine {
    /// As much of the line as could be read.
    pub fn text(&self) -> &str {
        match self {
            Self::TooLong { start: text, .. } | Self::NotUtf8 { lossy: text } => text,
        }
    }
}

/// Splits input into lines in bounded memory. Lines end in LF, CR LF or CR; empty lines and byte-order marks
/// are skipped.
///
/// ```
/// use tabiya_protocol::LineReader;
///
/// let mut lines = LineReader::new(&b"uci\r\n\nisready"[..], 100);
/// assert_eq!(lines.read_line()?, Some(Ok("uci".into())));
/// assert_eq!(lines.read_line()?, Some(Ok("isready".into())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LineReader<R> {
    input: R,
    limit: usize,
    /// Whether the rest of an overlong line is still to be dropped.
    skipping: bool,
}

impl<R: BufRead> LineReader<R> {
    /// Reads lines of at most `limit` bytes.
    pub fn new(input: R, limit: usize) -> Self {
        Self { input, limit, skipping: false }
    }

    /// The next line, or `None` at the end of input. An overlong line is reported as soon as it passes the limit.
    ///
    /// # Errors
    /// When the input fails.
    pub fn read_line(&mut self) -> io::Result<Option<Result<String, BadLine>>> {
        let mut line = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then(|| decode(&line)));
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            if !self.skipping {
                let room = self.limit.saturating_add(1) - line.len();
                line.extend_from_slice(&buffer[..length.min(room)]);
            }
            self.input.consume(length + usize::from(end.is_some()));
            let too_long = line.len() > self.limit;
            self.skipping = end.is_none() && (self.skipping || too_long);
            if too_long {
                line.truncate(64);
                let start = String::from_utf8_lossy(&line).into_owned();
                return Ok(Some(Err(BadLine::TooLong { limit: self.limit, start })));
            }
            if end.is_some() && !line.is_empty() {
                return Ok(Some(decode(&line)));
            }
        }
    }
}

fn decode(line: &[u8]) -> Result<String, BadLine> {
    match encoding_rs::UTF_8.decode_with_bom_removal(line) {
        (text, false) => Ok(text.into_owned()),
        (text, true) => Err(BadLine::NotUtf8 { lossy: text.into_owned() }),
    }
}
