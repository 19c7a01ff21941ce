use tabiya_board::{Game, Move, Position};

use crate::Score;

/// Knowledge from outside the search: endgame tables, remembered results, a style of play.
///
/// Every method does nothing unless overridden, and then costs nothing. Guides compose: a pair
/// `(A, B)` asks both, and an `Option` can be switched off. Each search thread has its own clone,
/// made after [`advise_root`](Self::advise_root).
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_eval::{Guide, RootAdvice};
///
/// /// Gives a check, unless it is 20 centipawns worse than the best move.
/// #[derive(Clone)]
/// struct Checks;
///
/// impl Guide for Checks {
///     fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
///         for advice in moves {
///             if game.position().play_unchecked(advice.mv).in_check() {
///                 advice.bias += 20;
///             }
///         }
///     }
/// }
/// ```
pub trait Guide: Clone + Send {
    /// Called once before each search, with the moves that it may choose from.
    fn advise_root(&mut self, _game: &Game, _moves: &mut [RootAdvice]) {}

    /// A number that grows when the guide takes back answers, as on finding a table damaged. The
    /// next search then forgets all that it kept from earlier ones.
    fn revision(&self) -> usize {
        0
    }

    /// The proven result of a position. Asked only right after a capture or pawn move, where the
    /// fifty-move counter is zero.
    #[inline(always)]
    fn probe(&self, _position: &Position) -> Option<TableResult> {
        None
    }

    /// [`probe`](Self::probe), with `depth` plies left to search. A guide whose answers are slow may
    /// keep them for deep nodes.
    #[inline(always)]
    fn probe_at_depth(&self, position: &Position, _depth: i32) -> Option<TableResult> {
        self.probe(position)
    }

    /// What an earlier search found here. Asked at every node below the root, outside quiescence.
    #[inline(always)]
    fn recall(&self, _position: &Position) -> Option<StoredEntry> {
        None
    }

    /// Changes a static score. The search's table keeps the evaluator's own score.
    #[inline(always)]
    fn adjust(&self, _position: &Position, static_score: Score) -> Score {
        static_score
    }

    /// How boldly to prune at a node with this static score.
    #[inline(always)]
    fn selectivity(&self, _position: &Position, _static_score: Score) -> Selectivity {
        Selectivity::default()
    }
}

/// The guide that knows nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unguided;

impl Guide for Unguided {}

/// What a guide says of one move at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootAdvice {
    /// The move. A guide that puts in one which was not offered has all its advice ignored.
    pub mv: Move,
    /// A move of higher rank is preferred whatever the search finds.
    pub rank: i32,
    /// A proven score, reported in place of the search's own unless that is a mate.
    pub known: Option<Score>,
    /// Centipawns added to the move's estimate when moves are compared, and left out of reports.
    pub bias: i32,
    /// Thousandths of a point that the move may cost and still be chosen. Unlike `bias`, this
    /// is worth more centipawns the further ahead the search finds itself; see
    /// [`ChancesModel::allowance`](crate::ChancesModel::allowance). A search for several lines ignores it.
    pub favour: u32,
}

impl RootAdvice {
    /// No opinion on `mv`.
    pub const fn new(mv: Move) -> Self {
        Self { mv, rank: 0, known: None, bias: 0, favour: 0 }
    }
}

/// The result of a position with best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TableResult {
    /// Lost.
    Loss,
    /// Lost but for the fifty-move rule.
    BlessedLoss,
    /// Drawn.
    Draw,
    /// Won but for the fifty-move rule.
    CursedWin,
    /// Won.
    Win,
}

/// The result of an earlier search of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredEntry {
    /// The best move. The search checks that it is legal.
    pub mv: Move,
    /// Its score, with any mate counted from this position.
    pub score: Score,
    /// The depth of that search, in plies.
    pub depth: u32,
    /// Whether the position is worth exactly `score`. If not, a better move may exist, and the
    /// score is a lower bound.
    pub is_exact: bool,
}

impl StoredEntry {
    /// The exact result of a search of `depth` plies.
    pub const fn new(mv: Move, score: Score, depth: u32) -> Self {
        Self { mv, score, depth, is_exact: true }
    }

    /// The score of a move that may not be the best one.
    pub const fn lower_bound(mv: Move, score: Score, depth: u32) -> Self {
        Self { mv, score, depth, is_exact: false }
    }
}

/// Changes to the search's pruning at one node. The default changes nothing, and positive numbers
/// make the search more careful.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selectivity {
    /// Centipawns added to the margins of pruning by static score.
    pub margin: i16,
    /// Centipawns added, for each ply left, to the lead that ends a node unsearched (reverse futility pruning).
    pub lead_margin: i16,
    /// Quiet moves to try beyond the usual number before the rest are pruned.
    pub extra_quiet_moves: i16,
    /// 1024ths of a ply by which quiet moves are reduced less.
    pub quiet_depth: i16,
    /// 1024ths of a ply by which checks and captures are reduced less.
    pub forcing_depth: i16,
    /// 1024ths of a ply by which the root's moves are reduced less. It counts twice for the best move's
    /// rivals: the sacrifices, and the two moves that have been hardest to refute.
    pub root_depth: i16,
    /// Whether to do without null-move pruning.
    pub forbid_null_move: bool,
}

// These adaptors avoid closures: one that is not inlined loses the search's instruction set.

/// Asks both guides. Adjustments add up; where only one answer can stand, the first guide's does.
impl<A: Guide, B: Guide> Guide for (A, B) {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        self.1.advise_root(game, moves);
        self.0.advise_root(game, moves);
    }

    fn revision(&self) -> usize {
        self.0.revision().wrapping_add(self.1.revision())
    }

    #[inline(always)]
    fn probe(&self, position: &Position) -> Option<TableResult> {
        match self.0.probe(position) {
            None => self.1.probe(position),
            known => known,
        }
    }

    #[inline(always)]
    fn probe_at_depth(&self, position: &Position, depth: i32) -> Option<TableResult> {
        match self.0.probe_at_depth(position, depth) {
            None => self.1.probe_at_depth(position, depth),
            known => known,
        }
    }

    #[inline(always)]
    fn recall(&self, position: &Position) -> Option<StoredEntry> {
        match self.0.recall(position) {
            None => self.1.recall(position),
            known => known,
        }
    }

    #[inline(always)]
    fn adjust(&self, position: &Position, static_score: Score) -> Score {
        self.0.adjust(position, self.1.adjust(position, static_score))
    }

    #[inline(always)]
    fn selectivity(&self, position: &Position, static_score: Score) -> Selectivity {
        let a = self.0.selectivity(position, static_score);
        let b = self.1.selectivity(position, static_score);
        Selectivity {
            margin: a.margin.saturating_add(b.margin),
            lead_margin: a.lead_margin.saturating_add(b.lead_margin),
            extra_quiet_moves: a.extra_quiet_moves.saturating_add(b.extra_quiet_moves),
            quiet_depth: a.quiet_depth.saturating_add(b.quiet_depth),
            forcing_depth: a.forcing_depth.saturating_add(b.forcing_depth),
            root_depth: a.root_depth.saturating_add(b.root_depth),
            forbid_null_move: a.forbid_null_move || b.forbid_null_move,
        }
    }
}

impl<G: Guide> Guide for Option<G> {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        if let Some(guide) = self {
            guide.advise_root(game, moves);
        }
    }

    fn revision(&self) -> usize {
        self.as_ref().map_or(0, G::revision)
    }

    #[inline(always)]
    fn probe(&self, position: &Position) -> Option<TableResult> {
        self.as_ref()?.probe(position)
    }

    #[inline(always)]
    fn probe_at_depth(&self, position: &Position, depth: i32) -> Option<TableResult> {
        self.as_ref()?.probe_at_depth(position, depth)
    }

    #[inline(always)]
    fn recall(&self, position: &Position) -> Option<StoredEntry> {
        self.as_ref()?.recall(position)
    }

    #[inline(always)]
    fn adjust(&self, position: &Position, static_score: Score) -> Score {
        let Some(guide) = self else { return static_score };
        guide.adjust(position, static_score)
    }

    #[inline(always)]
    fn selectivity(&self, position: &Position, static_score: Score) -> Selectivity {
        let Some(guide) = self else { return Selectivity::default() };
        guide.selectivity(position, static_score)
    }
}
