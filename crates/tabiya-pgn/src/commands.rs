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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Eval {
    /// The score, from White's view.
    pub advantage: Advantage,
    /// The depth of the search, if given.
    pub depth: Option<u32>,
}

impl Eval {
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
    let mut scanner = Scanner::open(text, "[%eval")?;
    Some((scanner.eval()?, scanner.close()?))
}

/// The same for `[%clk]`.
#[inline(always)]
pub(crate) fn clock(text: &str) -> Option<(Duration, usize)> {
    let mut scanner = Scanner::open(text, "[%clk")?;
    Some((scanner.clock()?, scanner.close()?))
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    fn open(text: &'a str, opening: &str) -> Option<Self> {
        let mut scanner = Self { text, at: 0 };
        scanner.eat(opening).then_some(())?;
        scanner.skip_spaces();
        Some(scanner)
    }

    #[inline(always)]
    fn close(mut self) -> Option<usize> {
        self.skip_spaces();
        self.eat("]").then_some(self.at)
    }

    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn eat(&mut self, prefix: &str) -> bool {
        let is_next =
            self.text.as_bytes().get(self.at..self.at + prefix.len()) == Some(prefix.as_bytes());
        if is_next {
            self.at += prefix.len();
        }
        is_next
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        self.eat(" ");
        if !matches!(self.peek(), Some(b'!'..=b'~')) {
            self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_blank).len();
        }
    }

    #[inline(always)]
    fn digit(&mut self) -> Option<u64> {
        let digit = self.peek().filter(u8::is_ascii_digit)?;
        self.at += 1;
        Some(u64::from(digit - b'0'))
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        let mut number = self.digit()?;
        while let Some(digit) = self.digit() {
            number = number.checked_mul(10)?.checked_add(digit)?;
        }
        Some(number)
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
        let is_mate = self.eat("#");
        let is_negative = !self.eat("+") && self.eat("-");
        let signed = |size: u64| {
            let size = i64::try_from(size).ok()?;
            i32::try_from(if is_negative { -size } else { size }).ok()
        };
        let whole = self.number()?;
        let mut eval = if is_mate {
            Eval::mate(signed(whole)?)
        } else if self.peek() == Some(b',') {
            // In `25,18` ChessBase means centipawns and other programs mean pawns.
            return None;
        } else {
            let hundredths = if self.eat(".") { (self.fraction(1000) + 5) / 10 } else { 0 };
            Eval::centipawns(signed(whole.checked_mul(100)?.checked_add(hundredths)?)?)
        };
        if self.eat(",") {
            self.skip_spaces();
            eval.depth = Some(self.number()?.try_into().ok()?);
        }
        Some(eval)
    }

    #[inline(always)]
    fn clock(&mut self) -> Option<Duration> {
        let mut seconds = self.number()?;
        for _ in 0..2 {
            self.eat(":").then_some(())?;
            seconds = seconds.checked_mul(60)?.checked_add(self.number()?)?;
        }
        let nanoseconds = if self.eat(".") { self.fraction(1_000_000_000) } else { 0 };
        Some(Duration::new(seconds, nanoseconds as u32))
    }
}
