//! Before a search: whether the table makes it needless, or calls for a longer one.

use std::time::Duration;

use tabiya_board::{Game, Move, Position};
use tabiya_eval::Score;

use crate::branch::{BranchReader, Scope};
use crate::entry::{Entry, Flags, Origin};
use crate::guide::Corrections;
use crate::history::depends_on_history;
use crate::outlook::Outlook;
use crate::profile::Profile;
use crate::settings::Settings;
use crate::table::Table;
use crate::tree::Tree;
use crate::view::{Basis, TableView};

/// With so few pieces, tablebases may know better than the table.
const TABLEBASE_PIECES: u32 = 7;
/// The book plays no move of a lower value or score, in centipawns.
const BOOK_FLOOR: i32 = -100;

/// The kind of a search: why the position is searched, and within what limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "SearchKind")]
pub enum Occasion {
    /// To prove a mate, which stored estimates would only hide.
    Mate,
    /// For its true score. The book and the results of games stay out.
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
    pub(crate) fn keeps_lines(self) -> bool {
        matches!(self, Self::Mate | Self::Analysis | Self::ToDepth)
    }

    pub(crate) fn origin(self) -> Origin {
        match self {
            Self::Mate | Self::Analysis => Origin::Analysis,
            Self::ToDepth => Origin::ToDepth,
            Self::Fixed | Self::Clock { .. } => Origin::Game,
        }
    }

    /// The most positions that are backed up before the search. Each takes some microseconds.
    fn tree_size(self) -> usize {
        match self {
            Self::Mate | Self::Analysis | Self::ToDepth => 50_000,
            Self::Fixed => 2_000,
            Self::Clock { remaining, .. } => (remaining.as_millis() / 4).min(50_000) as usize,
        }
    }

    fn basis(self) -> Option<Basis> {
        match self {
            Self::Mate => None,
            Self::Analysis => Some(Basis::Searches),
            Self::ToDepth | Self::Fixed | Self::Clock { .. } => Some(Basis::Games),
        }
    }
}

/// One principal variation (PV) of a search, with its score and depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "PV", alias = "PvLine")]
pub struct Finding<'a> {
    /// The move, and the play that is expected after it.
    pub line: &'a [Move],
    /// Its score.
    pub score: Score,
    /// The depth, in plies.
    pub depth: u32,
    /// The centipawns by which a better move was passed over, as a style may do.
    pub concession: i32,
}

impl<'a> Finding<'a> {
    /// A line with its score and depth.
    pub fn new(line: &'a [Move], score: Score, depth: u32) -> Self {
        Self { line, score, depth, concession: 0 }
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
    /// Search as usual, but stop once [`Plan::is_confirmed`] says so. This move is in the book, and
    /// no search of ours has confirmed it yet.
    Check(Move),
    /// Play this move at once.
    Play(Move),
}

/// What the table has to say to one search. It comes from [`Learner::plan`](crate::Learner::plan).
#[derive(Clone, Debug)]
pub struct Plan {
    action: Action,
    pub(crate) occasion: Occasion,
    pub(crate) profile: Profile,
    /// How the search is steered, unless it is not.
    pub(crate) basis: Option<Basis>,
    /// Whether the search may choose among only some of the moves.
    pub(crate) is_restricted: bool,
    /// How games shift the search's choice.
    pub(crate) outlook: Outlook,
    pub(crate) preferred: Option<Entry>,
    pub(crate) corrections: Corrections,
    /// The moves whose stored scores deeper analysis has refuted.
    pub(crate) refuted: Vec<Move>,
    /// From the preferred move on.
    line: Vec<Move>,
    may_overrule: bool,
}

impl Plan {
    /// A search of this depth that finds nothing clearly better confirms an imported move.
    pub const CHECK_DEPTH: u32 = 10;

    /// `only` are the moves that the search may choose from, or none if it may choose any.
    pub(crate) fn new(
        table: &Table,
        settings: &Settings,
        game: &Game,
        occasion: Occasion,
        only: &[Move],
    ) -> Self {
        let (view, position) = (table.view(settings.profile), game.position());
        let mut plan = Self {
            action: Action::Search,
            occasion,
            profile: settings.profile,
            basis: occasion.basis().filter(|_| settings.steers),
            is_restricted: !only.is_empty()
                && position.legal_moves().iter().any(|mv| !only.contains(mv)),
            outlook: Outlook::default(),
            preferred: None,
            corrections: Corrections::default(),
            refuted: Vec::new(),
            line: Vec::new(),
            may_overrule: position.occupied().count() > TABLEBASE_PIECES,
        };
        let Some(basis) = occasion.basis().filter(|_| !depends_on_history(game)) else {
            return plan;
        };
        let reader = BranchReader { view, scope: Scope::Own };
        let tree = Tree::new(reader, &[*position], occasion.tree_size());
        plan.corrections = tree.corrections().into();
        let refuted = tree.root_branches().filter(|branch| branch.is_refuted());
        plan.refuted = refuted.map(|branch| branch.entry.mv).collect();
        let has_shifts = plan.basis == Some(Basis::Games);
        let plays_to_win = has_shifts && settings.backup.is_some();
        if plays_to_win {
            plan.outlook =
                Outlook::by_lines(view, position, &plan.refuted, 4 * occasion.tree_size());
        } else if has_shifts {
            plan.outlook = Outlook::by_values(view, position);
        }
        let winner = plan.outlook.winner;

        let corrected = plan.corrections.get(&position.key()).copied();
        let holds = |it: &Entry| it.is_chosen() && !(basis == Basis::Games && it.is_in_doubt());
        // If even the best known move is refuted, the position is due for a new search.
        let preferred =
            corrected.map_or_else(|| view.preferred(position, basis), |it| Some(it).filter(holds));
        // No other move may overrule the one that won, even if that must face a search itself.
        let preferred = winner.map_or(preferred, |it| Some(it).filter(holds));
        let Some(entry) =
            preferred.or_else(|| borrowed_book_move(view, settings, position, occasion))
        else {
            return plan;
        };
        let mut after = game.clone();
        let is_allowed = !plan.is_restricted || only.contains(&entry.mv);
        // Going back to an earlier position throws away what the score promised.
        if !is_allowed || after.play(entry.mv).is_err() || after.occurrences() > 1 {
            return plan;
        }
        if plan.may_overrule {
            plan.action = choose_action(&entry, settings, position, occasion);
        }
        if plays_to_win
            && winner.is_none()
            && is_due_for_a_change(&entry, settings, position, occasion)
            && !matches!(plan.action, Action::Deepen(_))
        {
            plan.action = Action::Search;
            return plan;
        }
        if settings.steers || plan.action != Action::Search {
            plan.preferred = Some(entry);
            plan.line = match tree.root_branches().next().filter(|_| corrected.is_some()) {
                Some(top) if top.entry.mv == entry.mv => playable(game, tree.main_line(top)),
                _ => [vec![entry.mv], view.continuation(after, basis)].concat(),
            };
        }
        plan
    }

    /// What to do.
    pub fn action(&self) -> Action {
        self.action
    }

    /// The best line that is known of the position already, if a search of ours stands behind it.
    pub fn stored_line(&self) -> Option<Finding<'_>> {
        self.preferred.filter(Entry::is_chosen).map(|entry| self.line_of(&entry))
    }

    /// The stored line, if it should be played and shown in place of a search that has reached
    /// `depth` with `score`. A search that scores clearly better is not overruled.
    pub fn overrule(&self, score: Score, depth: u32) -> Option<Finding<'_>> {
        let entry = self.preferred.filter(|_| self.may_overrule)?;
        // A shallow search may not see how much an imported move throws away, so it allows no margin.
        let is_unchecked = !entry.is_own() && !entry.is_chosen() && depth < Self::CHECK_DEPTH;
        let yields = entry.yields_to(score, depth) || (is_unchecked && entry.score < score);
        let holds = !score.is_decisive() && !yields;
        let stands = match self.action {
            Action::Play(_) => true,
            Action::Check(_) => holds,
            Action::Search | Action::Deepen(_) => holds && u32::from(entry.depth) > depth,
        };
        stands.then(|| self.line_of(&entry))
    }

    /// Whether the action is [`Check`](Action::Check), and a search that has reached `depth` with
    /// `score` has checked the move well enough to stop.
    pub fn is_confirmed(&self, score: Score, depth: u32) -> bool {
        matches!(self.action, Action::Check(_))
            && depth >= Self::CHECK_DEPTH
            && self.overrule(score, depth).is_some()
    }

    fn line_of(&self, entry: &Entry) -> Finding<'_> {
        Finding::new(&self.line, entry.score, entry.depth.into())
    }
}

/// The moves up to the end of the game, or to a repetition.
fn playable(game: &Game, mut moves: Vec<Move>) -> Vec<Move> {
    let mut game = game.clone();
    moves.retain(|&mv| game.ending().is_none() && game.occurrences() == 1 && game.play(mv).is_ok());
    moves
}

/// A book that was made with the default profile serves the others too, as if it were imported.
fn borrowed_book_move(
    view: TableView<'_>,
    settings: &Settings,
    position: &Position,
    occasion: Occasion,
) -> Option<Entry> {
    settings.book.filter(|_| !view.profile.is_default())?;
    let entry = view.table.view(Profile::default()).preferred(position, Basis::Games)?;
    let entry = Entry {
        flags: entry.flags.with_origin(Origin::Imported).with(Flags::CHOSEN, false),
        ..entry
    };
    is_book_move(&entry, settings, position, occasion).then_some(entry)
}

fn is_book_move(entry: &Entry, settings: &Settings, at: &Position, occasion: Occasion) -> bool {
    settings.book.is_some_and(|book| {
        matches!(occasion, Occasion::Fixed | Occasion::Clock { .. })
            && entry.depth >= book.min_depth
            && at.fullmove_number() <= book.max_moves
            && entry.value.min(entry.score).raw() >= BOOK_FLOOR
    })
}

/// Whether a move that has not won should face a search, in which its games count against it. On a clock
/// that costs time, so it happens ever more rarely.
fn is_due_for_a_change(
    entry: &Entry,
    settings: &Settings,
    at: &Position,
    occasion: Occasion,
) -> bool {
    let has_time = !matches!(occasion, Occasion::Clock { .. }) || entry.games.is_power_of_two();
    entry.games >= 2
        && has_time
        && !entry.score.is_decisive()
        && !is_book_move(entry, settings, at, occasion)
}

fn choose_action(entry: &Entry, settings: &Settings, at: &Position, occasion: Occasion) -> Action {
    if is_book_move(entry, settings, at, occasion) {
        return if entry.is_chosen() { Action::Play(entry.mv) } else { Action::Check(entry.mv) };
    }
    match occasion {
        Occasion::Clock { remaining, increment, moves_to_go }
            if settings.steers && entry.is_chosen() =>
        {
            let moves = moves_to_go.filter(|&moves| moves > 0).map_or(28, |moves| moves.min(28));
            let share = (remaining / (moves + 1)).saturating_add(increment / 2).min(remaining / 2);
            let can_improve =
                !settings.read_only && !entry.score.is_decisive() && at.legal_moves().len() > 1;
            spend(entry, share, if can_improve { remaining / 6 } else { Duration::ZERO })
        }
        _ => Action::Search,
    }
}

/// A known move costs no time, which leaves more for the moves that are new. Only a position
/// that keeps coming up is searched again, for longer, since every later game gains by it.
///
/// `share` is the time that a move usually gets, and `most` the time that it may get.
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
