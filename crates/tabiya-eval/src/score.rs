use std::fmt;
use std::ops::Neg;

/// The worth of a position to the side to move.
///
/// Scores are ordered: a quick mate ranks above a slow one, any mate above a win that an endgame
/// table proves, and that above any estimate in centipawns.
///
/// ```
/// use tabiya_eval::Score;
///
/// assert!(Score::mate_in(3) > Score::mate_in(5));
/// assert_eq!(-Score::mate_in(4), Score::mated_in(4));
/// assert_eq!(Score::mate_in(3).to_string(), "#2");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i16);

const MATE: i32 = 32_000;
const TABLE_WIN: i32 = 21_000;
/// Longer distances are cut to this, which keeps the three kinds of score apart.
const MAX_DISTANCE: u32 = 999;

const fn distance(plies: u32) -> i32 {
    (if plies < MAX_DISTANCE { plies } else { MAX_DISTANCE }) as i32
}

impl Score {
    /// A level position or a draw.
    pub const ZERO: Self = Self(0);
    /// The largest estimate. Anything beyond it is a proven result.
    pub const MAX_CP: i32 = 20_000;

    /// An estimate in centipawns, clamped to [`MAX_CP`](Self::MAX_CP) either way.
    #[inline]
    pub const fn cp(centipawns: i32) -> Self {
        Self(if centipawns > Self::MAX_CP {
            Self::MAX_CP
        } else if centipawns < -Self::MAX_CP {
            -Self::MAX_CP
        } else {
            centipawns
        } as i16)
    }

    /// The side to move mates in this many plies, at most 999.
    #[inline]
    pub const fn mate_in(plies: u32) -> Self {
        Self((MATE - distance(plies)) as i16)
    }

    /// The side to move is mated in this many plies, at most 999.
    #[inline]
    pub const fn mated_in(plies: u32) -> Self {
        Self(-Self::mate_in(plies).0)
    }

    /// The side to move reaches a position that an endgame table calls won in this many plies.
    #[inline]
    pub const fn table_win_in(plies: u32) -> Self {
        Self((TABLE_WIN - distance(plies)) as i16)
    }

    /// A mate counted as UCI does, in full moves: positive to mate, otherwise to be mated.
    pub const fn from_mate_moves(moves: i32) -> Self {
        let plies = moves.unsigned_abs().saturating_mul(2);
        if moves > 0 { Self::mate_in(plies - 1) } else { Self::mated_in(plies) }
    }

    /// The score as one number, which fits an `i16` and keeps the order of scores.
    ///
    /// Files store this: an estimate is its centipawns, a table win is 21,000 less the plies,
    /// and a mate is 32,000 less the plies.
    #[inline]
    pub const fn raw(self) -> i32 {
        self.0 as i32
    }

    /// The score with this [`raw`](Self::raw) number, if there is one.
    #[inline]
    pub const fn from_raw(raw: i32) -> Option<Self> {
        let size = raw.saturating_abs();
        if size <= TABLE_WIN || (MATE - MAX_DISTANCE as i32 <= size && size <= MATE) {
            Some(Self(raw as i16))
        } else {
            None
        }
    }

    /// Centipawns, unless this is a mate. A table win counts as a little over 200 pawns.
    #[inline]
    pub const fn centipawns(self) -> Option<i32> {
        if self.is_mate() { None } else { Some(self.raw()) }
    }

    /// Plies to mate: positive to mate, zero or negative to be mated.
    pub const fn mate_plies(self) -> Option<i32> {
        if self.is_mate() { Some(self.raw().signum() * (MATE - self.raw().abs())) } else { None }
    }

    /// Full moves to mate, as UCI counts them: positive to mate, zero or negative to be mated.
    pub const fn mate_moves(self) -> Option<i32> {
        match self.mate_plies() {
            Some(plies) => Some(plies.midpoint(plies.signum())),
            None => None,
        }
    }

    /// Whether either side mates by force.
    #[inline]
    pub const fn is_mate(self) -> bool {
        self.raw().abs() > TABLE_WIN
    }

    /// Whether this is a proven win or loss, by mate or by table, rather than an estimate.
    #[inline]
    pub const fn is_decisive(self) -> bool {
        self.raw().abs() > Self::MAX_CP
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// Pawns with a sign (`+0.25`), or full moves to mate (`#3`, `#-2`).
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.mate_moves() {
            Some(moves) => format!("#{moves}"),
            None => format!("{:+.2}", f64::from(self.0) / 100.0),
        })
    }
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Bound {
    /// The score is the value.
    #[default]
    Exact,
    /// The value is at least the score.
    Lower,
    /// The value is at most the score.
    Upper,
}
