//! Splitting a line into words, and saying what is wrong with one.

use std::fmt::{self, Display, Write};
use std::num::IntErrorKind;
use std::time::Duration;

/// Why a line is not a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The line has no words.
    #[error("the line is empty")]
    Empty,
    /// The first word starts no message of the protocol.
    #[error("unknown command {}", Excerpt(.0))]
    Unknown(String),
    /// The line ends too early.
    #[error("{field} needs {expected}")]
    Missing {
        /// The keyword whose value is missing.
        field: &'static str,
        /// What should follow it.
        expected: &'static str,
    },
    /// A value has the wrong form.
    #[error("{field} needs {expected}, not {}", Excerpt(.found))]
    Invalid {
        /// The keyword whose value is wrong.
        field: &'static str,
        /// What should follow it.
        expected: &'static str,
        /// What does follow it.
        found: String,
    },
}

impl ParseError {
    pub(crate) fn expected(
        field: &'static str,
        expected: &'static str,
        found: Option<&str>,
    ) -> Self {
        match found {
            Some(found) => Self::Invalid { field, expected, found: found.to_owned() },
            None => Self::Missing { field, expected },
        }
    }
}

/// Quotes another program's text in a message: shortened, and with control characters escaped.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt<'a>(pub &'a str);

impl Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LENGTH: usize = 120;
        f.write_char('"')?;
        let mut rest = self.0.chars();
        for c in rest.by_ref().take(LENGTH) {
            if c.is_control() { c.escape_default().fmt(f) } else { f.write_char(c) }?;
        }
        f.write_str(if rest.next().is_some() { "...\"" } else { "\"" })
    }
}

/// Writes free text with spaces for its line breaks, so that it cannot start a second message.
pub(crate) struct OneLine<'a>(pub(crate) &'a str);

impl Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let harmless = |c: char| match c {
            _ if c == '\t' || !c.is_control() => c,
            _ if c.is_whitespace() => ' ',
            // A space here would split a word, and might uncover a keyword.
            _ => char::REPLACEMENT_CHARACTER,
        };
        self.0.chars().map(harmless).try_for_each(|c| f.write_char(c))
    }
}

/// Writes ` name value` if there is a value.
pub(crate) fn write_field(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    value: Option<impl Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}

/// Writes ` name a b c` if there are items.
pub(crate) fn write_list(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    items: &[impl Display],
) -> fmt::Result {
    if !items.is_empty() {
        write!(f, " {name}")?;
    }
    items.iter().try_for_each(|item| write!(f, " {item}"))
}

/// The words of a line that have not been read yet.
#[derive(Clone)]
pub(crate) struct Words<'a>(&'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.trim_start();
        let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }
}

impl<'a> Words<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        Self(line)
    }

    pub(crate) fn peek(&self) -> Option<&'a str> {
        self.clone().next()
    }

    /// The unread text, with its inner spacing.
    pub(crate) fn rest(&mut self) -> &'a str {
        self.untrimmed_rest().trim()
    }

    pub(crate) fn untrimmed_rest(&mut self) -> &'a str {
        std::mem::take(&mut self.0)
    }

    /// Reads the next word only if `read` makes something of it.
    pub(crate) fn next_if<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.next();
        Some(value)
    }

    pub(crate) fn eat(&mut self, keyword: &str) -> bool {
        self.next_if(|word| (word == keyword).then_some(())).is_some()
    }

    /// The text before the first of `keywords`, which stays unread.
    pub(crate) fn until(&mut self, keywords: &[&str]) -> &'a str {
        let start = self.0;
        while self.next_if(|word| (!keywords.contains(&word)).then_some(())).is_some() {}
        start[..start.len() - self.0.len()].trim()
    }

    pub(crate) fn value<T>(
        &mut self,
        field: &'static str,
        expected: &'static str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, ParseError> {
        self.next_if(read).ok_or_else(|| ParseError::expected(field, expected, self.peek()))
    }

    pub(crate) fn integer(&mut self, field: &'static str) -> Result<i64, ParseError> {
        self.value(field, "a whole number", integer)
    }

    /// A number that cannot be negative; clients send negative ones all the same, meaning none.
    pub(crate) fn amount(&mut self, field: &'static str) -> Result<u64, ParseError> {
        self.value(field, "a whole number", |word| {
            word.parse().ok().or_else(|| Some(integer(word)?.max(0) as u64))
        })
    }

    pub(crate) fn small_amount(&mut self, field: &'static str) -> Result<u32, ParseError> {
        Ok(self.amount(field)?.try_into().unwrap_or(u32::MAX))
    }

    pub(crate) fn duration(
        &mut self,
        field: &'static str,
        unit: Duration,
    ) -> Result<Duration, ParseError> {
        self.value(field, "a time", |word| duration(word, unit))
    }
}

/// Reads a whole number, saturating.
pub(crate) fn integer(word: &str) -> Option<i64> {
    word.parse().map_or_else(
        |error: std::num::ParseIntError| match error.kind() {
            // The parser gives up at the overflow, before it has seen the whole word.
            _ if !word.bytes().skip(1).all(|byte| byte.is_ascii_digit()) => None,
            IntErrorKind::PosOverflow => Some(i64::MAX),
            IntErrorKind::NegOverflow => Some(i64::MIN),
            _ => None,
        },
        Some,
    )
}

/// Reads a decimal number of `unit`s to the microsecond. An overdrawn clock reads as zero, and times are capped
/// at about thirty years so that sums of them cannot overflow.
pub(crate) fn duration(word: &str, unit: Duration) -> Option<Duration> {
    const MAX_MICROS: f64 = 1e15;
    let count = word.parse::<f64>().ok().filter(|count| count.is_finite())?;
    Some(Duration::from_micros(
        (count * unit.as_micros() as f64).clamp(0.0, MAX_MICROS).round() as u64
    ))
}
