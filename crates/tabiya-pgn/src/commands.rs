//! The `[%eval]` and `[%clk]` commands that programs embed in comments.

use std::fmt;
use std::time::Duration;

use crate::spelling::is_blank;

/// How a position stands, from White's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Advantage {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Mate in so many moves: by White if positive, by Black if negative, on the board if zero.
    Mate(i32),
}

/// An engine's verdict, as in `[%eval 0.25,18]` or `[%eval #-3]`.
///
/// ```
/// use tabiya_pgn::{Advantage, Eval};
///
/// let eval = Eval::centipawns(-25).at_depth(18);
/// assert_eq!(eval.advantage, Advantage::Centipawns(-25));
/// assert_eq!(eval.to_string(), "-0.25,18");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Eval {
    /// The score, from White's view.
    pub advantage: Advantage,
    /// The depth of the search, if given.
    pub depth: Option<u32>,
}

impl Eval {
    /// The same score, from a search of this depth.
    #[must_use]
    pub const fn with_depth(self, depth: Option<u32>) -> Self {
        Self { depth, ..self }
    }

    /// A score in hundredths of a pawn, from White's view.
    pub const fn centipawns(centipawns: i32) -> Self {
        Self { advantage: Advantage::Centipawns(centipawns), depth: None }
    }

    /// Mate in `moves`, which is negative if Black mates.
    pub const fn mate(moves: i32) -> Self {
        Self { advantage: Advantage::Mate(moves), depth: None }
    }

    /// The same score, found at `depth`.
    #[must_use]
    pub const fn at_depth(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }
}

/// Shows the command's argument, such as `0.25,18`.
impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.advantage {
            Advantage::Mate(moves) => write!(f, "#{moves}")?,
            Advantage::Centipawns(centipawns) => {
                let sign = if centipawns < 0 { "-" } else { "" };
                let size = centipawns.unsigned_abs();
                write!(f, "{sign}{}.{:02}", size / 100, size % 100)?;
            }
        }
        self.depth.map_or(Ok(()), |depth| write!(f, ",{depth}"))
    }
}

/// Shows a clock as `1:02:03` or `0:00:01.25`.
pub(crate) struct ClockText(pub(crate) Duration);

impl fmt::Display for ClockText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.as_secs();
        write!(f, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        match self.0.subsec_nanos() {
            0 => Ok(()),
            nanoseconds => write!(f, ".{}", format!("{nanoseconds:09}").trim_end_matches('0')),
        }
    }
}

/// Reads the `[%eval]` that `text` starts with, and returns it with its length in bytes. One that is
/// not understood in full is left to stay text.
#[inline(always)]
pub(crate) fn eval(text: &str) -> Option<(Eval, usize)> {
    let mut scanner = Scanner::new(text, true);
    Some((scanner.eval()?, scanner.offset()))
}

/// The same for `[%clk]`.
#[inline(always)]
pub(crate) fn clock(text: &str) -> Option<(Duration, usize)> {
    let mut scanner = Scanner::new(text, true);
    Some((scanner.clock()?, scanner.offset()))
}

/// Reads the comment that `text` starts with, if it is on one line and holds nothing but `[%eval]`,
/// `[%clk]` or both in that order. Servers and match runners write one after every move.
#[inline(always)]
pub(crate) fn bare_comment(text: &str) -> Option<(Option<Eval>, Option<Duration>, usize)> {
    let mut scanner = Scanner::new(text, false);
    let [b' ', b'{', rest @ ..] = scanner.rest else { return None };
    scanner.rest = rest;
    scanner.skip_spaces();
    let (mut eval, mut clock) = (None, None);
    if matches!(scanner.rest, [_, _, b'e', ..]) {
        eval = Some(scanner.eval()?);
        scanner.skip_spaces();
    }
    if !scanner.eat(b'}') {
        clock = Some(scanner.clock()?);
        scanner.skip_spaces();
        scanner.eat(b'}').then_some(())?;
    }
    Some((eval, clock, scanner.offset()))
}

/// Takes things off the front of a text.
struct Scanner<'a> {
    text: &'a str,
    rest: &'a [u8],
    /// Whether any white space may stand for one space, line breaks included.
    wraps: bool,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    fn new(text: &'a str, wraps: bool) -> Self {
        Self { text, rest: text.as_bytes(), wraps }
    }

    #[inline(always)]
    fn close(&mut self) -> Option<()> {
        self.skip_spaces();
        self.eat(b']').then_some(())
    }

    #[inline(always)]
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        match self.rest {
            [first, rest @ ..] if *first == byte => self.rest = rest,
            _ => return false,
        }
        true
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        self.eat(b' ');
        if self.wraps && !matches!(self.rest, [b'!'..=b'~', ..]) {
            self.rest = self.text[self.offset()..].trim_start_matches(is_blank).as_bytes();
        }
    }

    #[inline(always)]
    fn digit(&mut self) -> Option<u64> {
        let [digit @ b'0'..=b'9', rest @ ..] = self.rest else { return None };
        self.rest = rest;
        Some(u64::from(digit - b'0'))
    }

    /// A number of up to 19 digits, which cannot overflow.
    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        let length = self.rest.len();
        let mut number = self.digit()?;
        while let Some(digit) = self.digit() {
            number = number.wrapping_mul(10).wrapping_add(digit);
        }
        (length - self.rest.len() <= 19).then_some(number)
    }

    /// The digits after a decimal point, in units of which `one` make a whole.
    #[inline(always)]
    fn fraction(&mut self, mut one: u64) -> u64 {
        let mut fraction = 0;
        while let Some(digit) = self.digit() {
            one /= 10;
            fraction += digit * one;
        }
        fraction
    }

    #[inline(always)]
    fn eval(&mut self) -> Option<Eval> {
        let [b'[', b'%', b'e', b'v', b'a', b'l', rest @ ..] = self.rest else { return None };
        self.rest = rest;
        self.skip_spaces();
        let is_mate = self.eat(b'#');
        let is_negative = !self.eat(b'+') && self.eat(b'-');
        let signed = |size: u64| {
            let size = i64::try_from(size).ok()?;
            i32::try_from(if is_negative { -size } else { size }).ok()
        };
        let whole = self.number()?;
        let mut eval = if is_mate {
            Eval::mate(signed(whole)?)
        } else if matches!(self.rest, [b',', ..]) {
            // In `25,18` ChessBase means centipawns and other programs mean pawns.
            return None;
        } else {
            let hundredths = if self.eat(b'.') { (self.fraction(1000) + 5) / 10 } else { 0 };
            Eval::centipawns(signed(whole.checked_mul(100)?.checked_add(hundredths)?)?)
        };
        if self.eat(b',') {
            self.skip_spaces();
            eval.depth = Some(self.number()?.try_into().ok()?);
        }
        self.close().map(|()| eval)
    }

    #[inline(always)]
    fn clock(&mut self) -> Option<Duration> {
        let [b'[', b'%', b'c', b'l', b'k', rest @ ..] = self.rest else { return None };
        self.rest = rest;
        self.skip_spaces();
        let hours = self.number()?;
        let seconds = 60 * self.sixtieths()? + self.sixtieths()?;
        let seconds = hours.checked_mul(3600)?.checked_add(seconds)?;
        let nanoseconds = if self.eat(b'.') { self.fraction(1_000_000_000) } else { 0 };
        self.close().map(|()| Duration::new(seconds, nanoseconds as u32))
    }

    /// A colon and one or two digits.
    #[inline(always)]
    fn sixtieths(&mut self) -> Option<u64> {
        self.eat(b':').then_some(())?;
        let first = self.digit()?;
        Some(match self.digit() {
            Some(second) => 10 * first + second,
            None => first,
        })
    }
}
