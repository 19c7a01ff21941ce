//! Looking positions up, and which of their entries to believe.

use std::cmp::Reverse;

use smallvec::SmallVec;
use tabiya_board::{Game, Key, Move, Position};
use tabiya_eval::Score;

use crate::bloom::BloomFilter;
use crate::entry::{Entry, Record, is_clearly_below};
use crate::history::LATE_HALFMOVE;
use crate::profile::Profile;
use crate::table::Table;

/// No stored line is followed further.
pub(crate) const MAX_LINE: usize = 64;

/// The entries of one position.
pub(crate) type Entries = SmallVec<[Entry; 4]>;

/// Whether a choice rests on searches alone, or also on how games went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Searches,
    Games,
}

/// A [`Table`] as one [`Profile`] sees it: its own records, and the imported ones.
#[derive(Clone, Copy, Debug)]
pub struct TableView<'a> {
    pub(crate) table: &'a Table,
    pub(crate) profile: Profile,
}

impl Table {
    /// The table as `profile` sees it.
    pub fn view(&self, profile: Profile) -> TableView<'_> {
        TableView { table: self, profile }
    }

    /// [`TableView::moves`] for the default profile.
    pub fn moves(&self, position: &Position) -> Vec<Entry> {
        self.view(Profile::default()).moves(position)
    }
}

impl TableView<'_> {
    /// The legal moves that are known for `position`, the most trusted first.
    pub fn moves(self, position: &Position) -> Vec<Entry> {
        let mut entries = self.entries(position);
        entries.sort_by_key(|entry| Reverse((entry.is_best, !entry.is_in_doubt(), rank(entry))));
        entries.into_vec()
    }

    /// The moves that play would follow from the game's last position, for as long as they are known.
    pub fn line(self, game: &Game) -> Vec<Move> {
        self.continuation(game.clone(), Basis::Games)
    }

    /// Every record that the profile sees, as the default profile would hold it.
    pub fn records(self) -> impl Iterator<Item = Record> {
        self.table.records().iter().filter_map(move |&Record { key, entry }| {
            let tag = entry.flags.tag();
            let entry = Entry { flags: entry.flags.with_tag(0), ..entry };
            if tag == self.profile.tag() {
                Some(Record { key: self.profile.key(key), entry })
            } else {
                (tag == 0 && !entry.is_own()).then_some(Record { key, entry })
            }
        })
    }

    /// Rules out most unknown positions at little cost.
    pub(crate) fn may_know(self, position: &Position) -> bool {
        may_know(&self.table.filter, self.profile, self.table.has_shashchess, position)
    }

    /// The legal moves under any key that `position` may have.
    pub(crate) fn entries(self, position: &Position) -> Entries {
        let Self { table, profile } = self;
        let mut entries: Entries = table.entries(profile.key(position.key())).copied().collect();
        let plain = (!profile.is_default()).then(|| position.key());
        let dialects = shashchess_keys(position).into_iter().filter(|_| table.has_shashchess);
        let shared = dialects.chain([plain]).flatten().flat_map(|key| table.entries(key));
        for imported in shared.filter(|entry| !entry.is_own()) {
            match entries.iter_mut().find(|entry| entry.mv == imported.mv) {
                Some(own) => *own = imported.merged(*own),
                None => entries.push(*imported),
            }
        }
        entries.retain(|entry| position.is_legal(entry.mv));
        entries
    }

    pub(crate) fn entry(self, position: &Position, mv: Move) -> Option<Entry> {
        self.entries(position).into_iter().find(|entry| entry.mv == mv)
    }

    pub(crate) fn continuation(self, mut game: Game, basis: Basis) -> Vec<Move> {
        let mut line = Vec::new();
        while line.len() < MAX_LINE
            && game.ending().is_none()
            && game.occurrences() == 1
            && let Some(entry) = self.preferred(game.position(), basis)
            && game.play(entry.mv).is_ok()
        {
            line.push(entry.mv);
        }
        line
    }

    /// The entry that stands for `position`, judged by its own entries alone.
    pub(crate) fn best(self, position: &Position, basis: Basis) -> Option<Entry> {
        self.candidates(position, basis).into_iter().max_by_key(rank)
    }

    /// The entry that stands for `position`, unless the positions after it say otherwise.
    pub(crate) fn preferred(self, position: &Position, basis: Basis) -> Option<Entry> {
        let candidates = self.candidates(position, basis).into_iter();
        candidates.filter(|entry| !self.refutes(position, entry)).max_by_key(rank)
    }

    fn candidates(self, position: &Position, basis: Basis) -> Entries {
        let (clock, entries) = (position.halfmove_clock(), self.entries(position));
        let is_candidate = |entry: &Entry| {
            let in_time = entry.score.mate_plies().is_none_or(|n| clock + n.unsigned_abs() <= 100);
            let qualifies = match basis {
                Basis::Searches => entry.is_best,
                Basis::Games => (entry.is_best || entry.is_chosen()) && !entry.is_in_doubt(),
            };
            let outscores = |own: &Entry| own.is_own() && is_clearly_below(entry.score, own.score);
            let is_outscored = !entry.is_own() && entries.iter().any(outscores);
            qualifies && clock < LATE_HALFMOVE && in_time && !is_outscored
        };
        entries.iter().copied().filter(is_candidate).collect()
    }

    /// Whether a search that began one or two plies later, and saw further, found the move clearly worse.
    pub(crate) fn refutes(self, position: &Position, entry: &Entry) -> bool {
        let is_worse = |score: Score| is_clearly_below(score, entry.score);
        let further = |later: &Position, plies: u8| {
            let best = self.best(later, Basis::Searches)?;
            (best.depth.saturating_add(plies) > entry.depth).then_some(best.score)
        };
        let child = position.play_unchecked(entry.mv);
        let punishes = |reply| further(&child.play_unchecked(reply), 2).is_some_and(is_worse);
        !entry.score.is_decisive()
            && (further(&child, 1).is_some_and(|score| is_worse(-score))
                || child.legal_moves().into_iter().any(punishes))
    }
}

/// Orders the entries of a position: a proven win first, then the deepest search.
pub(crate) fn rank(entry: &Entry) -> impl Ord + use<> {
    (entry.proof().max(0), entry.depth, entry.effort, entry.value, entry.mv)
}

/// Whether `filter` may hold any key that `position` has for `profile`.
#[inline(always)]
pub(crate) fn may_know(
    filter: &BloomFilter,
    profile: Profile,
    has_shashchess: bool,
    position: &Position,
) -> bool {
    filter.may_hold(position.key())
        || (!profile.is_default() && filter.may_hold(profile.key(position.key())))
        || (has_shashchess
            && shashchess_keys(position).into_iter().flatten().any(|key| filter.may_hold(key)))
}

/// The keys that the oldest and the newest ShashChess give `position`, where they differ from ours.
#[inline(always)]
fn shashchess_keys(position: &Position) -> [Option<Key>; 2] {
    let legacy = Key::legacy_castling_term(position.castling_mask());
    let modern = Key::fifty_move_term(position.halfmove_clock());
    [legacy, modern].map(|term| (term != Key(0)).then(|| position.key() ^ term))
}
