//! The tables as a search's guide: results in the tree, and a ranking of the moves at the root.

use std::sync::Arc;

use tabiya_board::{Game, Move, Position};
use tabiya_eval::{Guide, RootAdvice, Score, TableResult};

use crate::distance::{FIFTY_MOVES, is_zeroing};
use crate::{Distance, MAX_MEN, ProbeError, Tablebases};

/// The gap between the ranks of two results. It exceeds every distance that a table can hold.
const RANK_PER_RESULT: i32 = 1 << 20;

/// Centipawns held against a move for each ply by which it misses the best distance. Without this
/// a search that sees no mate would wander until the counter forced its hand.
const BIAS_PER_PLY: i32 = 50;
/// Small enough that the search still declines to give up a queen just to zero the counter.
const MAX_BIAS: i32 = 400;

/// Lets a search play endings by the tables.
///
/// At the root, a move that wins within the fifty-move rule outranks any that does not. While the
/// counter leaves room, all such moves rank alike, so that the search can pick a quick mate; once a
/// position has repeated, the shortest distance comes first. Each move is judged by itself, so
/// MultiPV and `searchmoves` need no special care.
///
/// ```
/// use std::sync::Arc;
///
/// use tabiya_board::{Game, Position};
/// use tabiya_hce::Hce;
/// use tabiya_search::{Limits, Searcher};
/// use tabiya_syzygy::{TableGuide, Tablebases};
///
/// let tables = Arc::new(Tablebases::open("syzygy"));
/// let mut searcher = Searcher::new(Hce::default()).with_guide(TableGuide::new(tables));
/// let position: Position = "8/8/8/4k3/8/8/8/KR6 w - - 0 1".parse()?;
/// // Where a table is missing, the search goes on without it.
/// assert!(searcher.search(&Game::from(position), &Limits::depth(4)).best_move().is_some());
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TableGuide {
    tables: Arc<Tablebases>,
    max_men: usize,
    probe_depth: i32,
    has_fifty_move_rule: bool,
    root_is_solved: bool,
}

impl TableGuide {
    /// A guide that uses all of `tables`.
    pub fn new(tables: Arc<Tablebases>) -> Self {
        Self {
            tables,
            max_men: 0,
            probe_depth: 1,
            has_fifty_move_rule: true,
            root_is_solved: false,
        }
        .with_probe_limit(MAX_MEN)
    }

    /// Leaves alone the positions that have more than `men` men, as `SyzygyProbeLimit` asks.
    #[must_use]
    pub fn with_probe_limit(self, men: usize) -> Self {
        Self { max_men: men.min(self.tables.max_men()), ..self }
    }

    /// Probes the largest tables only with this many plies left to search, as `SyzygyProbeDepth` asks. That
    /// spares a slow disk.
    #[must_use]
    pub fn with_probe_depth(self, plies: u32) -> Self {
        Self { probe_depth: plies.try_into().unwrap_or(i32::MAX), ..self }
    }

    /// Without the rule, a win counts however many moves it takes, as in studies and in correspondence chess.
    #[must_use]
    pub fn with_fifty_move_rule(self, has_fifty_move_rule: bool) -> Self {
        Self { has_fifty_move_rule, ..self }
    }

    /// The tables that it consults.
    pub fn tables(&self) -> &Arc<Tablebases> {
        &self.tables
    }

    #[inline(always)]
    fn covers(&self, position: &Position) -> bool {
        position.occupied().count() as usize <= self.max_men
    }

    #[inline(always)]
    fn by_the_rules(&self, result: TableResult) -> TableResult {
        match result {
            TableResult::CursedWin if !self.has_fifty_move_rule => TableResult::Win,
            TableResult::BlessedLoss if !self.has_fifty_move_rule => TableResult::Loss,
            _ => result,
        }
    }

    /// Advises on all the moves by DTZ, or on none.
    fn rank_by_dtz(
        &self,
        history: &History<'_>,
        moves: &mut [RootAdvice],
    ) -> Result<(), ProbeError> {
        let root = history.root;
        let dtz_after = |advice: &RootAdvice| {
            let mut distance = self.tables.dtz_after(root, advice.mv)?;
            distance.result = self.by_the_rules(distance.result);
            Ok(history.overrule(advice.mv, distance.result).map_or(distance, Distance::at_once))
        };
        let distances: Vec<_> = moves.iter().map(dtz_after).collect::<Result<_, _>>()?;

        // A winning capture or pawn move is no yardstick: it may throw material away.
        let plies_of = |result| {
            let alike = moves.iter().zip(&distances).filter(move |(advice, distance)| {
                distance.result == result && !is_zeroing(root, advice.mv)
            });
            alike.map(|(_, distance)| distance.plies)
        };
        let quickest_win = plies_of(TableResult::Win).min().unwrap_or(0);
        let slowest_loss = plies_of(TableResult::Loss).max().unwrap_or(0);

        for (advice, distance) in moves.iter_mut().zip(distances) {
            (advice.rank, advice.known) = history.judge(advice.mv, distance);
            let missed_plies = match distance.result {
                TableResult::Win => distance.plies.saturating_sub(quickest_win),
                TableResult::Loss => slowest_loss.saturating_sub(distance.plies),
                _ => 0,
            };
            advice.bias -= (missed_plies as i32 * BIAS_PER_PLY).min(MAX_BIAS);
        }
        Ok(())
    }

    /// Advises on all the moves by WDL alone, or on none. That keeps a result, but progress is left
    /// to the search, and a win is proven only by a move that zeroes the counter.
    fn rank_by_wdl(
        &self,
        history: &History<'_>,
        moves: &mut [RootAdvice],
    ) -> Result<(), ProbeError> {
        let root = history.root;
        let results = moves.iter().map(|advice| self.tables.wdl_after(root, advice.mv));
        let results: Vec<_> = results.collect::<Result<_, _>>()?;
        let is_urgent = history.has_repeated || root.halfmove_clock() >= FIFTY_MOVES / 2;

        for (advice, result) in moves.iter_mut().zip(results) {
            let result = self.by_the_rules(result);
            let result = history.overrule(advice.mv, result).unwrap_or(result);
            let next = root.play_unchecked(advice.mv);
            let is_settled = is_zeroing(root, advice.mv) || next.is_checkmate();
            let is_decisive = matches!(result, TableResult::Win | TableResult::Loss);
            advice.known = (is_settled || !is_decisive).then(|| score_of(result));
            advice.rank = rank_of(result);
            if is_urgent && is_settled {
                advice.rank += advice.rank.signum();
            }
            // Going back would use up repetitions that the one winning path may need later.
            if result == TableResult::Win && history.times_seen(&next) > 0 {
                advice.rank -= 1;
            }
        }
        Ok(())
    }
}

impl Guide for TableGuide {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        self.root_is_solved = false;
        let root = game.position();
        if !self.covers(root) || !moves.iter().all(|advice| root.is_legal(advice.mv)) {
            return;
        }
        let history = History::of(game, self.has_fifty_move_rule);
        self.root_is_solved = self.rank_by_dtz(&history, moves).is_ok();
        if !self.root_is_solved {
            // If this fails too, the search is on its own, and the tables have noted any damage.
            self.rank_by_wdl(&history, moves).ok();
        }
    }

    fn revision(&self) -> usize {
        self.tables.retired_count()
    }

    #[inline(always)]
    fn probe(&self, position: &Position) -> Option<TableResult> {
        // Below a solved root, probes would only hide the way to mate behind equal scores.
        if self.root_is_solved || !self.covers(position) {
            return None;
        }
        Some(self.by_the_rules(self.tables.result(position).ok()?))
    }

    #[inline(always)]
    fn probe_at_depth(&self, position: &Position, depth: i32) -> Option<TableResult> {
        let is_largest = position.occupied().count() as usize == self.max_men;
        if is_largest && depth < self.probe_depth { None } else { self.probe(position) }
    }
}

/// What the tables do not know: the counter, and the positions that could be repeated.
struct History<'a> {
    root: &'a Position,
    /// Since the last capture or pawn move, up to and including the root.
    recent: &'a [Position],
    has_repeated: bool,
    has_fifty_move_rule: bool,
}

impl<'a> History<'a> {
    fn of(game: &'a Game, has_fifty_move_rule: bool) -> Self {
        let (root, positions) = (game.position(), game.positions());
        let plies = root.halfmove_clock().min(FIFTY_MOVES) as usize;
        let recent = &positions[positions.len().saturating_sub(plies + 1)..];
        let mut history = Self { root, recent, has_repeated: false, has_fifty_move_rule };
        history.has_repeated = recent.iter().any(|position| history.times_seen(position) >= 2);
        history
    }

    fn times_seen(&self, position: &Position) -> usize {
        self.recent.iter().filter(|seen| seen.key() == position.key()).count()
    }

    /// What the rules make of a move that by the tables has this `result`, if that is a draw.
    fn overrule(&self, mv: Move, result: TableResult) -> Option<TableResult> {
        let next = self.root.play_unchecked(mv);
        let is_third_time = |position: &Position| self.times_seen(position) >= 2;
        let is_late = self.has_fifty_move_rule && next.halfmove_clock() >= FIFTY_MOVES;
        if is_third_time(&next) || (is_late && !next.is_checkmate()) {
            return Some(TableResult::Draw);
        }
        // Like a cursed win, this beats a plain draw: the opponent has yet to find the repetition.
        let repeats = |&reply: &Move| is_third_time(&next.play_unchecked(reply));
        (result > TableResult::Draw && next.legal_moves().iter().any(repeats))
            .then_some(TableResult::CursedWin)
    }

    /// The rank and the proven score of a move.
    fn judge(&self, mv: Move, distance: Distance) -> (i32, Option<Score>) {
        let Distance { result, plies, rounded } = distance;
        if result == TableResult::Draw {
            return (0, Some(Score::ZERO));
        }
        // Only mate and zeroing moves have a distance of one ply, and they are always in time.
        let in_time_anyway = plies == 1 || is_zeroing(self.root, mv);
        let counter = if in_time_anyway { 0 } else { self.root.halfmove_clock() };
        let needed = counter + plies;
        let is_winning = result > TableResult::Draw;
        let result = match (needed <= FIFTY_MOVES || !self.has_fifty_move_rule, is_winning) {
            (true, _) => result,
            (false, true) => TableResult::CursedWin,
            (false, false) => TableResult::BlessedLoss,
        };

        // The loser plays for the counter as soon as one slip by the winner could run it out.
        let has_time_to_spare = match result {
            TableResult::Win => needed < FIFTY_MOVES && !self.has_repeated,
            TableResult::Loss => needed + plies < FIFTY_MOVES,
            _ => false,
        };
        let delay = if has_time_to_spare { 0 } else { needed as i32 };
        let rank = rank_of(result) + if is_winning { -delay } else { delay };
        let may_be_late = self.has_fifty_move_rule && rounded && needed == FIFTY_MOVES;
        (rank, (!may_be_late).then(|| score_of(result)))
    }
}

fn rank_of(result: TableResult) -> i32 {
    (result as i32 - TableResult::Draw as i32) * RANK_PER_RESULT
}

/// The same for all moves of a result, so that scores never contradict the order of the lines.
fn score_of(result: TableResult) -> Score {
    match result {
        TableResult::Win => Score::table_win_in(1),
        TableResult::Loss => -Score::table_win_in(1),
        _ => Score::ZERO,
    }
}
