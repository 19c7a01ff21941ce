//! Turns a file of any compression, encoding and line end into whole lines of UTF-8.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::{fmt, str};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr2, memrchr2};
use tabiya_files::FileKind;
use thiserror::Error;

use crate::compression::{self, Stream};
use crate::limits::MAX_BYTES;
use crate::spelling::is_blank;

const CHUNK: usize = 64 << 10;

/// The two kinds of file that this crate reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Games.
    Pgn,
    /// Positions, as EPD or FEN.
    Epd,
}

/// Why the text of a file could not be had.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum InputError {
    /// The file could not be read or unpacked, or is not text. Nothing more is read from it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A line is past [`MAX_BYTES`]. Reading goes on with the next.
    #[error("the line is longer than the limit of {} MiB", MAX_BYTES >> 20)]
    LineTooLong,
}

/// The text of a file that may hold either games or positions.
///
/// Ask for its [`format`](Self::format), then turn it into a [`Reader`](crate::Reader) or an
/// [`EpdReader`](crate::EpdReader) with `from`.
///
/// ```
/// use tabiya_pgn::{EpdReader, Format, Input, Reader};
///
/// let mut input = Input::new("4k3/8/8/8/8/8/8/4K3 w - -".as_bytes());
/// let count = match input.format() {
///     Format::Pgn => Reader::from(input).count(),
///     Format::Epd => EpdReader::from(input).count(),
/// };
/// assert_eq!(count, 1);
/// ```
pub struct Input<'a> {
    stream: Stream<'a>,
    /// The first bytes, to tell what the file is if it turns out to hold no games.
    head: Vec<u8>,
    /// Bytes that do not make a whole line yet.
    partial: Vec<u8>,
    /// Grows only while reads fill it, so that short texts and slow pipes clear little memory.
    read_size: usize,
    /// Whole lines, each ending in `\n`.
    pub(crate) text: String,
    /// An error met while looking ahead, kept for the reader to report.
    deferred: Option<InputError>,
    after_carriage_return: bool,
    in_overlong_line: bool,
    finished: bool,
}

impl Input<'static> {
    /// Opens a file.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        File::open(path).map(Self::new)
    }

    /// Text that another input has decoded.
    pub(crate) fn decoded(text: &str) -> Self {
        let text = [text, "\n"].concat();
        Self { text, finished: true, ..Self::unread(Box::new(io::empty()), None) }
    }
}

impl<'a> Input<'a> {
    /// Wraps a stream, which needs no buffering, and reads its first bytes. If that fails, the
    /// error is the first thing that a reader yields.
    pub fn new(stream: impl Read + Send + 'a) -> Self {
        let (stream, deferred): (Stream<'a>, _) =
            match compression::decompress(Box::new(stream)).and_then(decode_utf16) {
                Ok(stream) => (stream, None),
                Err(error) => (Box::new(io::empty()), Some(error.into())),
            };
        Self::unread(stream, deferred)
    }

    fn unread(stream: Stream<'a>, deferred: Option<InputError>) -> Self {
        Self {
            stream,
            head: Vec::new(),
            partial: Vec::new(),
            read_size: 1024,
            text: String::new(),
            deferred,
            after_carriage_return: false,
            in_overlong_line: false,
            finished: false,
        }
    }

    /// Looks ahead for the first line that starts with a board, a tag or a first move.
    pub fn format(&mut self) -> Format {
        let mut seen = 0;
        loop {
            for line in self.text[seen..].lines().map(|line| line.trim_start_matches(is_blank)) {
                let first_word = line.split(is_blank).next().unwrap_or_default();
                if line.starts_with('[') || line.starts_with("1.") {
                    return Format::Pgn;
                } else if resembles_board(first_word) {
                    return Format::Epd;
                }
            }
            seen = self.text.len();
            match self.extend() {
                Ok(true) if seen < CHUNK => {}
                outcome => {
                    self.deferred = outcome.err();
                    return Format::Pgn;
                }
            }
        }
    }

    /// The first line that is not blank, which stays unread. There is none if the text is empty or
    /// cannot be read, and a reader then yields the error.
    ///
    /// ```
    /// use tabiya_pgn::Input;
    ///
    /// let mut input = Input::new("\nPuzzleId,FEN\n".as_bytes());
    /// assert_eq!(input.first_line(), Some("PuzzleId,FEN"));
    /// assert_eq!(input.into_lines().count(), 2);
    /// ```
    pub fn first_line(&mut self) -> Option<&str> {
        let mut seen = 0;
        while seen < CHUNK && self.text[seen..].chars().all(is_blank) {
            seen = self.text.len();
            if !self.extend().map_err(|error| self.deferred = Some(error)).ok()? {
                return None;
            }
        }
        self.text.trim_start_matches(is_blank).lines().next()
    }

    /// The lines of the text, for formats other than the two.
    ///
    /// ```
    /// use tabiya_pgn::Input;
    ///
    /// let input = Input::new(&b"caf\xe9\r\nclub"[..]);
    /// assert_eq!(input.into_lines().collect::<Result<Vec<_>, _>>()?, ["café", "club"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_lines(self) -> Lines<'a> {
        Lines { input: self, at: 0 }
    }

    /// What the text read so far looks like.
    pub(crate) fn kind(&self) -> Option<FileKind> {
        FileKind::of(&self.head)
    }

    /// Adds at least one line to `text`, or returns false at the end of the file.
    pub(crate) fn extend(&mut self) -> Result<bool, InputError> {
        if let Some(error) = self.deferred.take() {
            return Err(error);
        }
        let before = self.text.len();
        while !self.finished && self.text.len() == before {
            let mut fresh = self.partial.len();
            self.read_chunk().inspect_err(|_| self.finished = true)?;
            let first_end = memchr2(b'\n', b'\r', &self.partial[fresh..]).map(|end| fresh + end);
            let first_length = first_end.unwrap_or(self.partial.len());
            if self.in_overlong_line || first_length > MAX_BYTES {
                let is_news = !self.in_overlong_line;
                self.partial.drain(..first_length);
                self.in_overlong_line = first_end.is_none();
                self.after_carriage_return = false;
                fresh = 0;
                if is_news {
                    // The lines that follow in this chunk are taken now and read after the error.
                    self.take_lines(fresh);
                    return Err(InputError::LineTooLong);
                }
            }
            self.take_lines(fresh);
        }
        Ok(self.text.len() > before)
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        let filled = self.partial.len();
        self.partial.resize(filled + self.read_size, 0);
        let count = loop {
            match self.stream.read(&mut self.partial[filled..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => break outcome?,
            }
        };
        self.partial.truncate(filled + count);
        let wanted = count.min(FileKind::HEAD_BYTES - self.head.len());
        self.head.extend(&self.partial[filled..][..wanted]);
        if count == 0 {
            self.finished = true;
            if filled > 0 {
                self.partial.push(b'\n');
            }
        } else if count == self.read_size {
            self.read_size = CHUNK.min(2 * count);
        }
        Ok(())
    }

    /// Moves the whole lines of `partial` to `text`. None ends before the offset `fresh`.
    fn take_lines(&mut self, fresh: usize) {
        let Some(last) = memrchr2(b'\n', b'\r', &self.partial[fresh..]) else { return };
        let mut lines = &self.partial[..=fresh + last];
        if self.after_carriage_return {
            lines = lines.strip_prefix(b"\n").unwrap_or(lines);
        }
        self.after_carriage_return = lines.ends_with(b"\r");
        while let Some(end) = memchr(b'\r', lines) {
            push_decoded(&mut self.text, &lines[..end]);
            self.text.push('\n');
            lines = &lines[end + 1..];
            lines = lines.strip_prefix(b"\n").unwrap_or(lines);
        }
        push_decoded(&mut self.text, lines);
        self.partial.drain(..=fresh + last);
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("finished", &self.finished).finish_non_exhaustive()
    }
}

/// An iterator over the lines of an [`Input`], without their ends.
#[derive(Debug)]
pub struct Lines<'a> {
    input: Input<'a>,
    /// Where the next line starts in the input's text.
    at: usize,
}

impl Iterator for Lines<'_> {
    type Item = Result<String, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((line, _)) = self.input.text[self.at..].split_once('\n') {
                self.at += line.len() + 1;
                return Some(Ok(line.to_owned()));
            }
            self.input.text.clear();
            self.at = 0;
            match self.input.extend() {
                Ok(true) => {}
                outcome => return outcome.err().map(Err),
            }
        }
    }
}

/// Whether `word` is meant as a FEN's first field. One with a rank too few or too many counts, so
/// that its fault is the one reported.
fn resembles_board(word: &str) -> bool {
    let is_placement = word.chars().all(|c| "/12345678KQRBNPkqrbnp".contains(c));
    let slashes = word.matches('/').count();
    // A row of CSV has its board in a later column, and a line of JSON inside an object.
    !word.contains("//")
        && !word.contains([',', ';', '{'])
        && (slashes == 7 || slashes >= 4 && is_placement)
}

/// Collections are joined from many sources, so each line is judged alone: it is UTF-8 if it can
/// be, and otherwise Windows-1252, which has all of Latin-1's letters.
fn push_decoded(text: &mut String, lines: &[u8]) {
    if let Ok(lines) = str::from_utf8(lines) {
        return text.push_str(lines);
    }
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        match str::from_utf8(line) {
            Ok(line) => text.push_str(line),
            Err(_) => text.push_str(&WINDOWS_1252.decode_without_bom_handling(line).0),
        }
    }
}

/// Removes a byte-order mark and turns UTF-16 into UTF-8. Other bytes pass as they are.
fn decode_utf16(stream: Stream<'_>) -> io::Result<Stream<'_>> {
    let refuse = |what: &str| Err(io::Error::new(io::ErrorKind::InvalidData, what));
    let (head, stream) = compression::peek(stream)?;
    let encoding = match head[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return refuse("this file is in UTF-32; save it as UTF-8");
        }
        _ if Encoding::for_bom(&head).is_some() => None,
        // Without a mark, UTF-16 shows in the zero half of each ASCII character.
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ if head.contains(&0) => {
            let mut head = Vec::new();
            stream.take(FileKind::HEAD_BYTES as u64).read_to_end(&mut head)?;
            return match FileKind::of(&head) {
                Some(kind) => refuse(&format!("this is {kind}, not a text file")),
                None => refuse("this is not a text file"),
            };
        }
        _ => None,
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(stream)))
}
