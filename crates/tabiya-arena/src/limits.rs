//! How much an engine may think, and the clock that holds it to that.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;
use std::time::Duration;

/// The longest time accepted anywhere, a year, so that sums of times cannot overflow.
const MAX_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

/// A time or time control that could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// Not a time.
    #[error("{0:?} is not a time of up to a year; write seconds (2.5) or minutes:seconds (1:30)")]
    Seconds(String),
    /// The part before `/` is not a count.
    #[error("{0:?} is not a number of moves; write 40/60 for 40 moves in 60 seconds")]
    Moves(String),
    /// Base and increment are both below a millisecond.
    #[error("the time control {0:?} leaves less than a millisecond to think")]
    NoTime(String),
}

/// Reads seconds (`2.5`) or minutes and seconds (`1:30`), up to a year.
///
/// # Errors
/// If the text is neither.
pub fn parse_seconds(text: &str) -> Result<Duration, TimeError> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let number = |part: &str| part.parse::<f64>().ok().filter(|&value| value >= 0.0);
    match number(minutes).zip(number(seconds)).map(|(m, s)| 60.0 * m + s) {
        Some(total) if total <= MAX_SECONDS => {
            Ok(Duration::from_micros((total * 1e6).round() as u64))
        }
        _ => Err(TimeError::Seconds(text.to_owned())),
    }
}

/// A game clock's setting, written `[MOVES/]BASE[+INCREMENT]` in seconds as in PGN: `8+0.08`, `40/60`.
///
/// ```
/// let control: tabiya_arena::TimeControl = "40/1:30+0.5".parse()?;
/// assert_eq!(control.to_string(), "40/90+0.5");
/// # Ok::<(), tabiya_arena::TimeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    moves: Option<NonZeroU32>,
    base: Duration,
    increment: Duration,
}

impl FromStr for TimeControl {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let (moves, times) = text.split_once('/').map_or((None, text), |(m, rest)| (Some(m), rest));
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let count = |moves: &str| moves.parse().map_err(|_| TimeError::Moves(moves.to_owned()));
        let control = Self {
            moves: moves.map(count).transpose()?,
            base: parse_seconds(base)?,
            increment: parse_seconds(increment)?,
        };
        if control.base.max(control.increment) < Duration::from_millis(1) {
            return Err(TimeError::NoTime(text.to_owned()));
        }
        Ok(control)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if !self.increment.is_zero() {
            write!(f, "+{}", seconds(self.increment))?;
        }
        Ok(())
    }
}

/// What ends an engine's search. Limits combine; a player needs at least one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// A game clock.
    pub time_control: Option<TimeControl>,
    /// A fixed time for each move.
    pub move_time: Option<Duration>,
    /// Nodes for each move.
    pub nodes: Option<NonZeroU64>,
    /// Plies for each move.
    pub depth: Option<NonZeroU32>,
}

impl Limits {
    /// Whether nothing would end a search.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Writes the limits as [`Player::set`](crate::Player::set) reads them: `tc=8+0.08 depth=12`.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.time_control.map(|control| format!("tc={control}")),
            self.move_time.map(|time| format!("movetime={}", time.as_millis())),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
            self.depth.map(|depth| format!("depth={depth}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

/// One side's clock during a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    control: TimeControl,
    remaining: Duration,
    moves_made: u32,
}

impl Clock {
    pub(crate) fn new(control: TimeControl) -> Self {
        // With no base, as in 0+1, the first move would otherwise have no time at all.
        let remaining = if control.base.is_zero() { control.increment } else { control.base };
        Self { control, remaining, moves_made: 0 }
    }

    pub(crate) fn remaining(&self) -> Duration {
        self.remaining
    }

    pub(crate) fn increment(&self) -> Duration {
        self.control.increment
    }

    pub(crate) fn moves_to_go(&self) -> Option<u32> {
        self.control.moves.map(|period| period.get() - self.moves_made % period)
    }

    /// Charges a move that arrived in time, and adds what it earns.
    pub(crate) fn press(&mut self, spent: Duration) {
        self.remaining = self.remaining.saturating_sub(spent) + self.control.increment;
        if self.moves_to_go() == Some(1) {
            self.remaining += self.control.base;
        }
        self.moves_made += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeating_control_refills_after_its_last_move() {
        let mut clock = Clock::new("2/10+1".parse().unwrap());
        let mut seen = Vec::new();
        for _ in 0..4 {
            seen.push((clock.remaining().as_secs(), clock.moves_to_go().unwrap()));
            clock.press(Duration::from_secs(3));
        }
        assert_eq!(seen, [(10, 2), (8, 1), (16, 2), (14, 1)]);
    }

    #[test]
    fn controls_are_read_and_written_as_in_pgn() {
        for (text, written) in [("8+0.08", "8+0.08"), ("40/1:30", "40/90"), ("0+1.1", "0+1.1")] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), written);
        }
        for text in ["", "0", "-1", "1+", "0/5", "nan", "inf", "1e30", "1+2+3", "1:-5", "1,5"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
