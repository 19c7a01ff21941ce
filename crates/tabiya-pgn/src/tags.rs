//! A game's tag pairs.

use std::fmt::{self, Write};
use std::ops::Range;

use tabiya_board::Color;

use crate::Date;

/// Tag pairs in the order of the file. Names are compared without regard to case.
///
/// ```
/// use tabiya_pgn::Tags;
///
/// let mut tags = Tags::default();
/// tags.set("White", "Ann");
/// tags.set("WhiteElo", 1850);
/// assert_eq!(tags.get("whiteelo"), Some("1850"));
/// tags.remove("White");
/// assert!(tags.iter().eq([("WhiteElo", "1850")]));
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
#[doc(alias = "headers")]
pub struct Tags {
    /// All names and values end to end, so that a game's tags take two allocations.
    text: String,
    /// The lengths of each name and its value.
    lengths: Vec<(usize, usize)>,
}

impl Tags {
    /// The value of the first tag called `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values(name).next()
    }

    /// The name of the player with this colour.
    pub fn player(&self, side: Color) -> Option<&str> {
        self.get(["White", "Black"][side.index()])
    }

    /// The rating of the player with this colour. Some programs write 0 for none.
    pub fn elo(&self, side: Color) -> Option<u16> {
        self.get(["WhiteElo", "BlackElo"][side.index()])?.trim().parse().ok().filter(|&elo| elo > 0)
    }

    /// The date in `Date` or else in `UTCDate`, if at least its year is known.
    ///
    /// Of a date such as `03.04.1997` only the year is read, since the month may be either number.
    pub fn date(&self) -> Option<Date> {
        let year = || self.get("Date")?.trim().rsplit(['.', '-', '/', ' ']).next()?.parse().ok();
        ["Date", "UTCDate"].into_iter().find_map(|name| self.get(name)?.parse().ok()).or_else(year)
    }

    /// Replaces the value of the first tag called `name`, or adds the tag at the end.
    ///
    /// PGN has no way to spell some characters. In the value, line breaks and other control
    /// characters become spaces. In the name, all but letters, digits and `_+#=:-` become `_`.
    pub fn set(&mut self, name: &str, value: impl fmt::Display) {
        let mut name = name.replace(|c| !is_name_character(c), "_");
        if name.is_empty() {
            name.push('_');
        }
        let mut text = String::new();
        // Only a faulty `Display` fails, and then what it did write is the value.
        let _ = write!(text, "{value}");
        let Some((index, place)) = self.places(&name).next() else {
            return self.push(&name, &text);
        };
        let text = text.replace(char::is_control, " ");
        self.text.replace_range(place, &text);
        self.lengths[index].1 = text.len();
    }

    /// Removes every tag called `name`.
    pub fn remove(&mut self, name: &str) {
        let mut kept = Self::default();
        for (other, value) in self.iter().filter(|(other, _)| !other.eq_ignore_ascii_case(name)) {
            kept.push(other, value);
        }
        *self = kept;
    }

    /// The names and values, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        let mut rest = self.text.as_str();
        self.lengths.iter().map(move |&(name_length, value_length)| {
            let pair;
            (pair, rest) = rest.split_at(name_length + value_length);
            pair.split_at(name_length)
        })
    }

    /// Whether there are no tags.
    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    pub(crate) fn with_typical_capacity() -> Self {
        Self { text: String::with_capacity(512), lengths: Vec::with_capacity(24) }
    }

    /// Adds a tag whose name is known to be valid, even if it is a repeat.
    pub(crate) fn push(&mut self, name: &str, value: &str) {
        self.text.push_str(name);
        let start = self.text.len();
        if value.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            self.text.push_str(value);
        } else {
            self.text.push_str(&value.replace(char::is_control, " "));
        }
        self.lengths.push((name.len(), self.text.len() - start));
    }

    /// The values of all tags called `name`.
    pub(crate) fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.places(name).map(|(_, place)| &self.text[place])
    }

    /// The index of each tag called `name`, and where its value stands in `text`.
    fn places(&self, name: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
        let mut end = 0;
        self.lengths.iter().enumerate().filter_map(move |(index, &(name_length, value_length))| {
            let (start, middle) = (end, end + name_length);
            end = middle + value_length;
            let is_named =
                name_length == name.len() && self.text[start..middle].eq_ignore_ascii_case(name);
            is_named.then_some((index, middle..end))
        })
    }
}

impl fmt::Debug for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// The tags that the standard asks of every game, with their values when unknown.
pub(crate) const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

#[inline]
pub(crate) fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '+' | '#' | '=' | ':' | '-')
}
