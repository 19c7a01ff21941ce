use tabiya_board::{Position, Role};

use crate::Score;

/// The side to move's chances, per mille. They add up to 1000.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::{Wdl, Score};
///
/// let chances = Wdl::new(Score::cp(150), &Position::start());
/// assert!(chances.win > chances.loss);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wdl {
    /// The chance of a win.
    pub win: u32,
    /// The chance of a draw.
    pub draw: u32,
    /// The chance of a loss.
    pub loss: u32,
}

impl Wdl {
    /// The chances that `score` gives in `position`, by [`ChancesModel::SELF_PLAY`].
    pub fn new(score: Score, position: &Position) -> Self {
        ChancesModel::SELF_PLAY.chances(score, position)
    }

    /// The points to expect, from 0 to 1.
    pub fn expected_points(self) -> f64 {
        (f64::from(self.win) + f64::from(self.draw) / 2.0) / 1000.0
    }
}

/// A logistic model of game results: a score of `cp` wins with chance
/// `1 / (1 + exp((midpoint - cp) / spread))`, and loses with the chance that `-cp` wins.
///
/// Each parameter is given for a bare board and for a full one, and is interpolated by
/// [`fullness`](Self::fullness).
///
/// ```
/// use tabiya_eval::ChancesModel;
///
/// let model = ChancesModel::new([150.0, 100.0], [50.0, 80.0]);
/// let full_board = 1.0;
/// assert_eq!(model.win_chance(100.0, full_board), 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChancesModel {
    /// The centipawns that win half of all games.
    pub midpoint: [f64; 2],
    /// The centipawns that multiply the odds of a win by e.
    pub spread: [f64; 2],
}

impl ChancesModel {
    /// Fitted to fast games of this project's network against itself. A new network may change it.
    pub const SELF_PLAY: Self = Self::new([144.7, 77.2], [27.3, 49.9]);

    /// A model with these parameters.
    pub const fn new(midpoint: [f64; 2], spread: [f64; 2]) -> Self {
        Self { midpoint, spread }
    }

    /// The material on the board, from 0 for bare kings to 1 for the start position or more.
    pub fn fullness(position: &Position) -> f64 {
        let worths = [
            (Role::Pawn, 1),
            (Role::Knight, 3),
            (Role::Bishop, 3),
            (Role::Rook, 5),
            (Role::Queen, 9),
        ];
        let material: u32 =
            worths.iter().map(|&(role, worth)| worth * position.by_role(role).count()).sum();
        (f64::from(material) / 78.0).min(1.0)
    }

    /// The chance, from 0 to 1, that a score of `centipawns` wins at this fullness.
    pub fn win_chance(&self, centipawns: f64, fullness: f64) -> f64 {
        let at = |[bare, full]: [f64; 2]| bare + (full - bare) * fullness;
        1.0 / (1.0 + ((at(self.midpoint) - centipawns) / at(self.spread)).exp())
    }

    /// The chances that `score` gives in `position`.
    pub fn chances(&self, score: Score, position: &Position) -> Wdl {
        let fullness = Self::fullness(position);
        let per_mille = |score: Score| {
            (1000.0 * self.win_chance(f64::from(score.raw()), fullness)).round() as u32
        };
        let win = per_mille(score);
        let loss = per_mille(-score).min(1000 - win);
        Wdl { win, draw: 1000 - win - loss, loss }
    }

    /// The centipawns that a side with `score` can give up for at most `per_mille` thousandths of a point.
    ///
    /// In a won game almost any loss is free, so the result is also limited: to a pawn and half of the lead,
    /// and below 150 thousandths to a part of that. A side that is behind gets no more than a level one,
    /// though it has less to lose, and a proven result gets nothing.
    ///
    /// ```
    /// use tabiya_board::Position;
    /// use tabiya_eval::{ChancesModel, Score};
    ///
    /// let allowance = |cp| ChancesModel::SELF_PLAY.allowance(Score::cp(cp), &Position::start(), 50);
    /// assert!(allowance(400) > 3 * allowance(0));
    /// assert_eq!(allowance(-400), allowance(0));
    /// ```
    pub fn allowance(&self, score: Score, position: &Position, per_mille: u32) -> i32 {
        if score.is_decisive() || per_mille == 0 {
            return 0;
        }
        let (lead, fullness) = (score.raw().max(0), Self::fullness(position));
        let points = |cp: i32| {
            (self.win_chance(cp.into(), fullness) - self.win_chance((-cp).into(), fullness)) / 2.0
        };
        let least = points(lead) - f64::from(per_mille) / 1000.0;
        let most = (100 + lead / 2) * per_mille.min(150) as i32 / 150;
        let (mut affordable, mut too_much) = (0, most + 1);
        while too_much - affordable > 1 {
            let loss = i32::midpoint(affordable, too_much);
            if points(lead - loss) >= least { affordable = loss } else { too_much = loss }
        }
        affordable
    }
}
