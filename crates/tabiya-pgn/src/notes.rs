//! What is said about a move.

use std::time::Duration;

use crate::commands::{self, Eval};
use crate::{Comment, Nag};

/// The glyphs and comments that follow a move.
///
/// ```
/// use tabiya_pgn::{Eval, GameRecord};
///
/// let record: GameRecord = "1. e4 {[%eval 0.3] [%clk 0:01:00] Quick.}".parse()?;
/// let notes = record.line.plies()[0].notes();
/// assert_eq!(notes.eval, Some(Eval::centipawns(30)));
/// assert_eq!((notes.clock.unwrap().as_secs(), notes.comment.as_str()), (60, "Quick."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// The glyphs, in order.
    pub nags: Vec<Nag>,
    /// The `[%eval]` command. By convention it scores the position after the move.
    pub eval: Option<Eval>,
    /// The `[%clk]` command: the mover's time left.
    pub clock: Option<Duration>,
    /// The rest of the comments, including arrows and any other commands.
    pub comment: Comment,
}

impl Notes {
    /// Takes in the inside of a `{}` comment. A repeated command stays text.
    pub(crate) fn absorb(&mut self, text: &str) {
        // The text between `copied` and `at` is prose that waits to be added.
        let (mut copied, mut at) = (0, 0);
        let mut has_prose = false;
        while let Some(&byte) = text.as_bytes().get(at) {
            let command = if byte == b'[' { self.take_command(&text[at..]) } else { None };
            let Some(length) = command else {
                has_prose |= byte != b' ';
                at += 1;
                continue;
            };
            if has_prose {
                self.comment.push(&text[copied..at]);
            }
            at += length;
            copied = at;
        }
        if has_prose {
            self.comment.push(&text[copied..]);
        }
    }

    /// Keeps the command that `text` starts with, if it is the first of its kind, and returns its
    /// length.
    #[inline(always)]
    fn take_command(&mut self, text: &str) -> Option<usize> {
        if self.eval.is_none()
            && let Some((eval, length)) = commands::eval(text)
        {
            self.eval = Some(eval);
            Some(length)
        } else {
            let (clock, length) = commands::clock(text).filter(|_| self.clock.is_none())?;
            self.clock = Some(clock);
            Some(length)
        }
    }
}
