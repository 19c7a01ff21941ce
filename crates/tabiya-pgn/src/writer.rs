//! Writes games as PGN.

use std::borrow::Cow;
use std::fmt::{self, Write as _};
use std::io;

use tabiya_board::Color;

use crate::commands::{self, ClockText};
use crate::comment::{BLANK_LINE, PARAGRAPH_SEPARATOR};
use crate::limits::{MAX_BYTES, MAX_MOVES, MAX_NESTING};
use crate::move_number::MoveNumber;
use crate::spelling::push_quoted;
use crate::{Comment, GameRecord, Line, Notes, Tags, WriteError, start};

/// The standard keeps lines under 80 characters.
const WIDTH: usize = 79;

impl GameRecord {
    /// The game as PGN, ending in a blank line so that games can be joined. A
    /// [`Reader`](crate::Reader) gives back an equal record.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4".parse()?;
    /// assert_eq!(record.to_pgn()?, "1. e4 *\n\n");
    /// record.tags.set("Variant", "Atomic");
    /// assert!(record.to_pgn().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it would not: the tags were changed to contradict the start position, the record is
    /// empty, or it is past the [`limits`](crate::limits). No text in a comment or in any other
    /// tag causes an error.
    pub fn to_pgn(&self) -> Result<String, WriteError> {
        self.check_tags()?;
        let page = self.page(&self.tags);
        let fits =
            page.text.len() <= MAX_BYTES && page.size <= MAX_MOVES && page.nesting <= MAX_NESTING;
        if fits { Ok(page.text) } else { Err(WriteError::TooLarge) }
    }

    /// Writes [`to_pgn`](Self::to_pgn) with a single `write_all`.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut file = Vec::new();
    /// GameRecord::default().write_to(&mut file)?;
    /// assert!(file.starts_with(b"[Event "));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `to_pgn` and of `out`.
    pub fn write_to(&self, mut out: impl io::Write) -> Result<(), WriteError> {
        Ok(out.write_all(self.to_pgn()?.as_bytes())?)
    }

    fn page(&self, tags: &Tags) -> Page {
        let mut page = Page::default();
        for (name, value) in tags.iter() {
            page.text.extend(["[", name, " "]);
            push_quoted(&mut page.text, value);
            page.text.push_str("]\n");
        }
        if !tags.is_empty() {
            page.break_line();
        }
        page.line(&self.line, 0);
        match self.result() {
            Some(result) => page.put(result),
            None => page.put('*'),
        }
        page.text.push_str("\n\n");
        page
    }

    /// The tags, changed as far as needed to pass [`check_tags`](Self::check_tags).
    fn repaired_tags(&self) -> Cow<'_, Tags> {
        if self.check_tags().is_ok() {
            return Cow::Borrowed(&self.tags);
        }
        let mut tags = Tags::default();
        for (name, value) in self.tags.iter() {
            if tags.iter().next().is_none_or(|(first, _)| !first.eq_ignore_ascii_case(name)) {
                tags.push(name, value);
            }
        }
        let fresh = Self::with_castling_mode(*self.line.start(), self.castling_mode()).tags;
        if !self.starts_as_in(&tags) {
            for name in ["Variant", "SetUp", "FEN"] {
                tags.remove(name);
                fresh.get(name).into_iter().for_each(|value| tags.push(name, value));
            }
        }
        Cow::Owned(if tags.is_empty() && self.line.plies().is_empty() { fresh } else { tags })
    }

    fn starts_as_in(&self, tags: &Tags) -> bool {
        start::from_tags(tags).is_ok_and(|start| start == *self.line.start())
    }

    fn check_tags(&self) -> Result<(), WriteError> {
        if !self.starts_as_in(&self.tags) {
            return Err(WriteError::WrongStart);
        }
        let mut names = self.tags.iter().map(|(name, _)| name);
        match names.next() {
            Some(first) if names.any(|name| name.eq_ignore_ascii_case(first)) => {
                Err(WriteError::RepeatedTag(first.to_owned()))
            }
            None if self.line.plies().is_empty() => Err(WriteError::Empty),
            _ => Ok(()),
        }
    }
}

/// Shows the text of [`to_pgn`](GameRecord::to_pgn), and never fails. Where that would refuse the
/// tags, they are written so that they fit the moves; a game past the limits is written whole.
impl fmt::Display for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.page(&self.repaired_tags()).text)
    }
}

/// Whether a comment in braces would end early. Readers take a brace that opens after a line like a
/// tag as a sign that the comment was never closed.
fn breaks_braces(text: &str) -> bool {
    text.contains('}') || text.contains('{') && text.contains("\n[")
}

/// Text that wraps as it grows.
#[derive(Default)]
struct Page {
    text: String,
    /// Where the last line of `text` starts.
    line_start: usize,
    /// An opening parenthesis or brace that waits to be joined to the next word.
    opening: String,
    /// The moves and variations so far.
    size: usize,
    /// The deepest nesting of variations so far.
    nesting: usize,
}

impl Page {
    fn line(&mut self, line: &Line, depth: usize) {
        self.size += line.plies().len() + usize::from(depth > 0);
        self.nesting = self.nesting.max(depth);
        self.comment(&line.intro);
        let mut was_interrupted = true;
        for (position, ply) in line.replay() {
            let san = fmt::from_fn(|f| match ply.mv() {
                Some(mv) => write!(f, "{}", position.san(mv)),
                None => f.write_str("--"),
            });
            if was_interrupted || position.side_to_move() == Color::White {
                self.put(format_args!("{} {san}", MoveNumber::of(&position)));
            } else {
                self.put(san);
            }
            was_interrupted = self.notes(ply.notes()) || !ply.variations().is_empty();
            for variation in ply.variations() {
                self.opening.push('(');
                self.line(&variation.line, depth + 1);
                self.close(')');
                self.comment(&variation.afterword);
            }
        }
    }

    /// Returns whether there was a comment.
    fn notes(&mut self, notes: &Notes) -> bool {
        for nag in &notes.nags {
            self.put(nag);
        }
        let text = &notes.comment;
        // Text that looks like a command would be read back as one from between braces.
        let needs_remark = breaks_braces(text)
            || text.match_indices("[%").any(|(at, _)| {
                commands::eval(&text[at..]).is_some() || commands::clock(&text[at..]).is_some()
            });
        let has_braces =
            notes.eval.is_some() || notes.clock.is_some() || !text.is_empty() && !needs_remark;
        if has_braces {
            self.opening.push('{');
            if let Some(eval) = notes.eval {
                self.put(format_args!("[%eval {eval}]"));
            }
            if let Some(clock) = notes.clock {
                self.put(format_args!("[%clk {}]", ClockText(clock)));
            }
            if !needs_remark {
                self.paragraphs(text);
            }
            self.close('}');
        }
        if needs_remark {
            self.remark(text);
        }
        has_braces || needs_remark
    }

    fn comment(&mut self, text: &Comment) {
        if breaks_braces(text) {
            self.remark(text);
        } else if !text.is_empty() {
            self.opening.push('{');
            self.paragraphs(text);
            self.close('}');
        }
    }

    fn paragraphs(&mut self, text: &str) {
        for (index, paragraph) in text.split(BLANK_LINE).enumerate() {
            if index > 0 {
                self.break_line();
                self.break_line();
            }
            self.words(paragraph);
        }
    }

    /// Programs take a line that starts with `[` for a tag and one with `%` for an escape, even in
    /// a comment, so no line is broken before those.
    fn words(&mut self, text: &str) {
        let mut start = 0;
        for (space, _) in text.match_indices(' ') {
            if !text[space + 1..].starts_with(['[', '%']) {
                self.phrase(&text[start..space]);
                start = space + 1;
            }
        }
        if !text.is_empty() {
            self.phrase(&text[start..]);
        }
    }

    fn phrase(&mut self, phrase: &str) {
        if self.opening.is_empty() && phrase.starts_with(['[', '%']) {
            self.text.extend([" ", phrase]);
        } else {
            self.put(phrase);
        }
    }

    /// Braces cannot be escaped, but a comment from `;` to the end of the line holds anything.
    fn remark(&mut self, text: &str) {
        self.put(';');
        for (index, word) in text.replace(BLANK_LINE, PARAGRAPH_SEPARATOR).split(' ').enumerate() {
            if index > 0 && self.column() + 1 + word.len() > WIDTH {
                self.break_line();
                self.text.push(';');
            }
            self.text.extend([" ", word]);
        }
        self.break_line();
    }

    /// Adds a word, on a new line if it would not leave room for a closing bracket on this one.
    fn put(&mut self, word: impl fmt::Display) {
        let space = (self.column() > 0).then_some(self.text.len());
        if space.is_some() {
            self.text.push(' ');
        }
        self.text.push_str(&self.opening);
        self.opening.clear();
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{word}");
        if let Some(space) = space
            && self.column() >= WIDTH
        {
            self.text.replace_range(space..=space, "\n");
            self.line_start = space + 1;
        }
    }

    fn close(&mut self, bracket: char) {
        if self.opening.is_empty() && (bracket == '}' || self.column() < WIDTH) {
            self.text.push(bracket);
        } else {
            self.put(bracket);
        }
    }

    fn break_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
    }

    fn column(&self) -> usize {
        self.text.len() - self.line_start
    }
}
