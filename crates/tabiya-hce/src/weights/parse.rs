//! Text as weights.

use std::str::FromStr;

use super::values::{Weight, Weights};
use super::write::{MAGIC, VERSION};
use crate::packed::Packed;
use crate::terms::{Term, WEIGHT_COUNT};

/// Where and why a text is not a set of weights.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: ParseFault,
}

/// What is wrong with a text of weights.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseFault {
    /// The text does not start with the format's name.
    #[error("not a Tabiya weights file, which starts with \"{MAGIC} {VERSION}\"")]
    Foreign,
    /// The format has a version that this library does not know.
    #[error("the weights are of version {0}, but this program reads version {VERSION}")]
    Version(u32),
    /// A word or sign is out of place.
    #[error("expected {expected}, found {found:?}")]
    Unexpected {
        /// What belongs there.
        expected: &'static str,
        /// The start of what is there.
        found: String,
    },
    /// The text stops in the middle.
    #[error("expected {0}, but the text ends")]
    Truncated(&'static str),
    /// No term has this name.
    #[error("there is no term called {0:?}")]
    UnknownTerm(String),
    /// A term is given a second time.
    #[error("{0} is given twice")]
    RepeatedTerm(&'static str),
    /// A term is never given.
    #[error("the text ends without {0}; every term must be given")]
    MissingTerm(&'static str),
    /// A term has too many or too few weights.
    #[error("{term} has {found} weights instead of {expected}")]
    WrongCount {
        /// The term's name.
        term: &'static str,
        /// How many it needs.
        expected: usize,
        /// How many it has.
        found: usize,
    },
    /// A value exceeds [`Weight::LIMIT`].
    #[error("{0} is outside -{limit} to {limit}", limit = Weight::LIMIT)]
    OutOfRange(String),
}

impl FromStr for Weights {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut reader = Reader { rest: text, line: 1 };
        reader.weights().map_err(|fault| ParseError { line: reader.line, fault })
    }
}

struct Reader<'a> {
    rest: &'a str,
    /// The line of the last token taken.
    line: usize,
}

impl<'a> Reader<'a> {
    fn weights(&mut self) -> Result<Weights, ParseFault> {
        self.header()?;
        let mut table = Box::new([Packed::ZERO; WEIGHT_COUNT]);
        let mut missing = Term::ALL.to_vec();
        while let Some(name) = self.next_token() {
            let term = Term::named(name).ok_or_else(|| ParseFault::UnknownTerm(excerpt(name)))?;
            let name = term.description().name;
            if !missing.contains(&term) {
                return Err(ParseFault::RepeatedTerm(name));
            }
            missing.retain(|&other| other != term);
            self.list(name, &mut table[term.range()])?;
        }
        match missing.first() {
            Some(term) => Err(ParseFault::MissingTerm(term.description().name)),
            None => Ok(Weights(table)),
        }
    }

    fn header(&mut self) -> Result<(), ParseFault> {
        if !self.next_token().is_some_and(|token| token.eq_ignore_ascii_case(MAGIC)) {
            return Err(ParseFault::Foreign);
        }
        let expected = "a version number";
        let token = self.require(expected)?;
        match token.parse() {
            Ok(VERSION) => Ok(()),
            Ok(other) => Err(ParseFault::Version(other)),
            Err(_) => Err(unexpected(expected, token)),
        }
    }

    /// Reads `= [ a/b c/d ]` into `weights`.
    fn list(&mut self, term: &'static str, weights: &mut [Packed]) -> Result<(), ParseFault> {
        self.sign("=", "\"=\" after the term's name")?;
        self.sign("[", "\"[\" before the weights")?;
        let mut found = 0;
        loop {
            let expected = "a whole number or \"]\"";
            let token = self.require(expected)?;
            if token == "]" {
                break;
            }
            let middlegame = number(token, expected)?;
            self.sign("/", "\"/\" and an endgame value")?;
            let expected = "a whole number";
            let endgame = number(self.require(expected)?, expected)?;
            if let Some(weight) = weights.get_mut(found) {
                *weight = Packed::new(middlegame, endgame);
            }
            found += 1;
        }
        if found == weights.len() {
            Ok(())
        } else {
            Err(ParseFault::WrongCount { term, expected: weights.len(), found })
        }
    }

    fn sign(&mut self, sign: &str, expected: &'static str) -> Result<(), ParseFault> {
        let token = self.require(expected)?;
        if token == sign { Ok(()) } else { Err(unexpected(expected, token)) }
    }

    fn require(&mut self, expected: &'static str) -> Result<&'a str, ParseFault> {
        self.next_token().ok_or(ParseFault::Truncated(expected))
    }

    /// The next sign, or run of other characters, past spaces and comments.
    fn next_token(&mut self) -> Option<&'a str> {
        let mut line = self.line;
        let mut in_comment = false;
        let mut previous = ' ';
        let start = self.rest.find(|c| {
            if matches!(c, '\r' | '\n') {
                line += usize::from((previous, c) != ('\r', '\n'));
                in_comment = false;
            }
            in_comment |= c == '#';
            previous = c;
            !in_comment && !is_space(c)
        })?;
        let rest = &self.rest[start..];
        let end = rest.find(|c| is_space(c) || "=[]/#".contains(c)).unwrap_or(rest.len());
        // A sign ends the token at once and is then the token itself, one byte long.
        let (token, rest) = rest.split_at(end.max(1));
        *self = Self { rest, line };
        Some(token)
    }
}

/// Editors leave byte-order marks and zero-width spaces, which nobody can see.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn number(token: &str, expected: &'static str) -> Result<i32, ParseFault> {
    let (sign, digits) = match token.strip_prefix(['-', '\u{2212}', '\u{2013}']) {
        Some(digits) => (-1, digits),
        None => (1, token.strip_prefix('+').unwrap_or(token)),
    };
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(unexpected(expected, token));
    }
    match digits.parse::<i16>() {
        Ok(size) if size <= Weight::LIMIT => Ok(sign * i32::from(size)),
        _ => Err(ParseFault::OutOfRange(excerpt(token))),
    }
}

fn unexpected(expected: &'static str, found: &str) -> ParseFault {
    ParseFault::Unexpected { expected, found: excerpt(found) }
}

/// Enough of a token to recognise it in a message.
fn excerpt(token: &str) -> String {
    token.chars().take(40).collect()
}
