//! Before a search: whether memory makes it needless, or calls for a longer one.

use std::time::Duration;

use tabiya_board::{Game, Move, Position};
use tabiya_eval::Score;

use super::{Finding, Learner};
use crate::Entry;
use crate::choice::{View, depends_on_history};

/// With so few pieces, endgame tables may know better than memory.
const TABLE_PIECES: u32 = 7;
/// The book plays no move of a lower value or score, in centipawns.
const BOOK_FLOOR: i32 = -100;

/// Why a position is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occasion {
    /// To prove a mate, which remembered estimates would only hide.
    Mate,
    /// For its true score. What games have shown is left aside.
    Analysis,
    /// For a move, to a depth that must be reached.
    ToDepth,
    /// For a move, within a fixed time or number of nodes.
    Fixed,
    /// For a move, on a clock.
    Clock {
        /// The time that may still be used.
        remaining: Duration,
        /// The time added after each move.
        increment: Duration,
        /// Moves until the clock is filled again.
        moves_to_go: Option<u32>,
    },
}

impl Occasion {
    /// Whether the result is analysis, whose lines are worth their room.
    pub(super) fn keeps_lines(self) -> bool {
        matches!(self, Self::Mate | Self::Analysis | Self::ToDepth)
    }

    pub(super) fn view(self) -> Option<View> {
        match self {
            Self::Mate => None,
            Self::Analysis => Some(View::Searches),
            Self::ToDepth | Self::Fixed | Self::Clock { .. } => Some(View::Games),
        }
    }
}

/// When to play from the table however little time went into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Book {
    /// The least depth of an entry that is played. The default is 4.
    pub min_depth: u8,
    /// The last move number at which one is. The default is 100.
    pub max_moves: u32,
}

impl Default for Book {
    fn default() -> Self {
        Self { min_depth: 4, max_moves: 100 }
    }
}

/// What an engine should do about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Search as usual.
    Search,
    /// Search for this long, whatever the clock suggests: the position keeps coming up.
    Deepen(Duration),
    /// Play this move at once.
    Play(Move),
}

/// What memory has to say to one search.
#[derive(Clone, Debug)]
pub struct Plan {
    action: Action,
    /// How the search is guided, unless it is not.
    pub(super) view: Option<View>,
    pub(super) is_restricted: bool,
    pub(super) occasion: Occasion,
    pub(super) favourite: Option<Entry>,
    /// From the favourite's move on.
    line: Vec<Move>,
    may_overrule: bool,
}

impl Plan {
    /// What to do.
    pub fn action(&self) -> Action {
        self.action
    }

    /// The best that is known of the position already.
    pub fn memory(&self) -> Option<Finding<'_>> {
        self.favourite.map(|entry| Finding::new(&self.line, entry.score, entry.depth.into()))
    }

    /// The [memory](Self::memory), if it should be played and shown in place of a search that has
    /// reached `depth` with `score`.
    pub fn overrule(&self, score: Score, depth: u32) -> Option<Finding<'_>> {
        let is_settled = matches!(self.action, Action::Play(_));
        let stands =
            |memory: &Finding<'_>| is_settled || (memory.depth > depth && !score.is_decisive());
        self.memory().filter(|memory| self.may_overrule && stands(memory))
    }
}

impl Learner {
    /// Prepares a search of the game's last position, and sets the [guide](Self::guide) for it.
    /// `only` are the moves that it may choose from, or none if it may choose any.
    pub fn plan(&mut self, game: &Game, occasion: Occasion, only: &[Move]) -> Plan {
        self.catch_up();
        let position = game.position();
        let view = occasion.view().filter(|_| self.settings.steers);
        self.store.shared.set_view(view);
        let is_restricted =
            !only.is_empty() && position.legal_moves().iter().any(|mv| !only.contains(mv));
        let mut plan = Plan {
            action: Action::Search,
            view,
            is_restricted,
            occasion,
            favourite: None,
            line: Vec::new(),
            may_overrule: false,
        };

        let table = self.store.table();
        let Some(view) = occasion.view().filter(|_| !depends_on_history(game)) else { return plan };
        let favourite = table.favourite(position, view);
        let Some(entry) = favourite.filter(|entry| !is_restricted || only.contains(&entry.mv))
        else {
            return plan;
        };
        let mut after = game.clone();
        // Going back to an earlier position throws away what the score promised.
        if after.play(entry.mv).is_err() || after.occurrences() > 1 {
            return plan;
        }
        plan.may_overrule = position.occupied().count() > TABLE_PIECES;
        if plan.may_overrule {
            plan.action = self.choose_action(&entry, occasion, position);
        }
        if self.settings.steers || plan.action != Action::Search {
            plan.favourite = Some(entry);
            plan.line = [vec![entry.mv], table.continuation(after, view)].concat();
        }
        plan
    }

    fn choose_action(&self, entry: &Entry, occasion: Occasion, position: &Position) -> Action {
        let is_in_book = self.settings.book.is_some_and(|book| {
            entry.depth >= book.min_depth
                && position.fullmove_number() <= book.max_moves
                && entry.value.min(entry.score).raw() >= BOOK_FLOOR
        });
        match occasion {
            Occasion::Fixed | Occasion::Clock { .. } if is_in_book => Action::Play(entry.mv),
            Occasion::Clock { remaining, increment, moves_to_go } if self.settings.steers => {
                let moves =
                    moves_to_go.filter(|&moves| moves > 0).map_or(28, |moves| moves.min(28));
                let share =
                    (remaining / (moves + 1)).saturating_add(increment / 2).min(remaining / 2);
                let can_improve =
                    self.writes() && !entry.score.is_decisive() && position.legal_moves().len() > 1;
                spend(entry, share, if can_improve { remaining / 6 } else { Duration::ZERO })
            }
            _ => Action::Search,
        }
    }
}
/// A known move costs no time, which leaves more for the moves that are new. Only a position
/// that keeps coming up is searched again, for longer, since every later game gains by it.
fn spend(entry: &Entry, share: Duration, most: Duration) -> Action {
    let deserved = (share / 4).saturating_mul(entry.games.min(8).into()).min(most / 2);
    if entry.effort < (share / 4).into() {
        Action::Search
    } else if entry.effort < deserved.into() && entry.games >= 4 {
        Action::Deepen(2 * deserved)
    } else {
        Action::Play(entry.mv)
    }
}
