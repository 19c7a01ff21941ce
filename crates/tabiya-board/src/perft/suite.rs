//! Files of positions with their known perft counts.

use alloc::string::String;
use alloc::vec::Vec;

use crate::notation::excerpt;
use crate::{CastlingMode, FenError, Position, SetupError};

/// A position of a perft suite, with the counts that it should give.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerftCase {
    /// The line of the position, counted from 1.
    pub line: usize,
    /// The position, or `None` if it has material that no game can reach, as some suites' do.
    pub position: Option<Position>,
    /// Each depth with its number of leaves. There is at least one.
    pub counts: Vec<(u32, u64)>,
}

/// Why a text is not a perft suite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PerftSuiteError {
    /// This line's position cannot be read.
    #[error("line {0}: {1}")]
    Fen(usize, FenError),
    /// This line has this text in place of a depth and a count.
    #[error("line {0}: expected a depth up to {max} and a count, found {1:?}", max = PerftCase::MAX_DEPTH)]
    Count(usize, String),
    /// This line has a count, and no position precedes it.
    #[error("line {0}: the count has no position before it")]
    NoPosition(usize),
    /// This line has a position, and no count follows it.
    #[error("line {0}: the position has no count, such as \";D1 20\"")]
    NoCount(usize),
}

impl PerftCase {
    /// The greatest depth that a suite may ask for.
    pub const MAX_DEPTH: u32 = 64;

    /// Reads a suite with lines such as `FEN ;D1 20 ;D2 400`, or with an `epd FEN` line followed
    /// by lines such as `perft 1 20`. It skips `id` lines and comments that start with `#`, and
    /// reads castling rights as Chess960 does.
    ///
    /// ```
    /// use tabiya_board::PerftCase;
    ///
    /// let cases = PerftCase::read_all("4k3/8/8/8/8/8/8/4K2R w K - ;D1 15 ;D2 66")?;
    /// assert_eq!(cases[0].counts, [(1, 15), (2, 66)]);
    /// # Ok::<(), tabiya_board::PerftSuiteError>(())
    /// ```
    ///
    /// # Errors
    /// For the first line that is none of these, or a position without a count.
    pub fn read_all(suite: &str) -> Result<Vec<Self>, PerftSuiteError> {
        let mut cases: Vec<Self> = Vec::new();
        let lines = suite.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
        for (line, text) in (1..).zip(lines) {
            let text = text.split('#').next().unwrap_or_default().trim();
            match text.split_once(char::is_whitespace).unwrap_or((text, "")) {
                ("" | "id", _) => {}
                ("perft", count) => {
                    let case = cases.last_mut().ok_or(PerftSuiteError::NoPosition(line))?;
                    case.counts.push(read_count(line, count)?);
                }
                ("epd", record) => cases.push(Self::read(line, record)?),
                _ => cases.push(Self::read(line, text)?),
            }
        }
        match cases.iter().find(|case| case.counts.is_empty()) {
            Some(case) => Err(PerftSuiteError::NoCount(case.line)),
            None => Ok(cases),
        }
    }

    fn read(line: usize, record: &str) -> Result<Self, PerftSuiteError> {
        let (fen, counts) = record.split_once(';').unwrap_or((record, ""));
        let position = match Position::from_fen(fen, CastlingMode::Chess960) {
            Ok(position) => Some(position),
            Err(FenError::Invalid(SetupError::UnreachableMaterial { .. })) => None,
            Err(error) => return Err(PerftSuiteError::Fen(line, error)),
        };
        let counts = counts.split(';').map(str::trim).filter(|count| !count.is_empty());
        let counts = counts.map(|count| read_count(line, count)).collect::<Result<_, _>>()?;
        Ok(Self { line, position, counts })
    }
}

/// Reads `3 8902` or `D3 8902`.
fn read_count(line: usize, text: &str) -> Result<(u32, u64), PerftSuiteError> {
    let numbers = || {
        let (depth, leaves) = text.trim().split_once(char::is_whitespace)?;
        let depth = depth.strip_prefix(['D', 'd']).unwrap_or(depth).parse().ok()?;
        (depth <= PerftCase::MAX_DEPTH).then_some((depth, leaves.trim().parse().ok()?))
    };
    numbers().ok_or_else(|| PerftSuiteError::Count(line, excerpt(text)))
}
