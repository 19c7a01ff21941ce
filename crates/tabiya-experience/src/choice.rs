//! Which of a position's entries to believe.

use std::fmt;

use tabiya_board::{CastlingMode, Game, Move, Position};

use crate::{Entry, Table};

/// From this halfmove clock on, a search sees the fifty-move rule, of which a key says nothing.
const LATE_HALFMOVE: u32 = 70;
/// No remembered line is followed further.
const MAX_LINE: usize = 64;

/// Whether to heed what games have shown, or searches alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Searches,
    Games,
}

impl Entry {
    /// Orders the entries of a position.
    pub(crate) fn trust(&self) -> impl Ord + use<> {
        (
            self.is_best,
            !self.is_in_doubt(),
            self.proof().max(0),
            self.depth,
            self.effort,
            self.value,
        )
    }
}

impl Table {
    /// The moves that play would follow from the game's last position, for as long as they are known.
    pub fn line(&self, game: &Game) -> Vec<Move> {
        self.continuation(game.clone(), View::Games)
    }

    /// The moves that are known for `position`, to display as a table.
    pub fn listing(&self, position: &Position, mode: CastlingMode) -> Listing {
        Listing { position: *position, mode, entries: self.moves(position) }
    }

    pub(crate) fn continuation(&self, mut game: Game, view: View) -> Vec<Move> {
        let mut line = Vec::new();
        while line.len() < MAX_LINE
            && game.ending().is_none()
            && game.occurrences() == 1
            && let Some(entry) = self.favourite(game.position(), view)
            && game.play(entry.mv).is_ok()
        {
            line.push(entry.mv);
        }
        line
    }

    /// The entry that stands for `position`, judged by its own entries alone.
    pub(crate) fn best(&self, position: &Position, view: View) -> Option<Entry> {
        most_trusted(self.candidates(position, view))
    }

    /// The entry that stands for `position`, unless the positions after it say otherwise.
    pub(crate) fn favourite(&self, position: &Position, view: View) -> Option<Entry> {
        most_trusted(self.candidates(position, view).filter(|e| !self.refutes(position, e)))
    }

    fn candidates(&self, position: &Position, view: View) -> impl Iterator<Item = Entry> + use<> {
        let clock = position.halfmove_clock();
        self.entries(position).into_iter().filter(move |entry| {
            let in_time = entry.score.mate_plies().is_none_or(|n| clock + n.unsigned_abs() <= 100);
            let is_doubted = view == View::Games && entry.is_in_doubt();
            entry.is_best && clock < LATE_HALFMOVE && in_time && !is_doubted
        })
    }

    /// Whether a search that began one or two plies later, and saw further, found the move much worse.
    pub(crate) fn refutes(&self, position: &Position, entry: &Entry) -> bool {
        let floor = entry.floor();
        let further = |later: &Position, plies: u8| {
            let best = self.best(later, View::Searches)?;
            (best.depth.saturating_add(plies) > entry.depth).then_some(best.score.raw())
        };
        let child = position.play_unchecked(entry.mv);
        let punishes = |reply| further(&child.play_unchecked(reply), 2).is_some_and(|s| s < floor);
        !entry.score.is_decisive()
            && (further(&child, 1).is_some_and(|score| -score < floor)
                || child.legal_moves().into_iter().any(punishes))
    }
}

fn most_trusted(entries: impl Iterator<Item = Entry>) -> Option<Entry> {
    entries.max_by_key(|it| (it.proof().max(0), it.depth, it.effort, it.value, it.mv))
}

/// Whether a draw by repetition or by the fifty-move rule is so near that the game's last position
/// is not worth what it is in other games.
pub(crate) fn depends_on_history(game: &Game) -> bool {
    let clock = game.position().halfmove_clock();
    let recent = game.positions().iter().rev().take(clock as usize + 1);
    clock >= LATE_HALFMOVE
        || recent.clone().enumerate().any(|(back, position)| {
            recent.clone().skip(back + 1).any(|earlier| earlier.key() == position.key())
        })
}

/// The known moves of a position. It displays as a table with a heading.
#[derive(Clone, Debug)]
pub struct Listing {
    position: Position,
    mode: CastlingMode,
    entries: Vec<Entry>,
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.entries.is_empty() {
            return write!(f, "Nothing is known of {}", self.position);
        }
        write!(f, "move     uci      value   search  depth  games")?;
        for entry in &self.entries {
            let Entry { mv, value, score, depth, games, .. } = *entry;
            let san = self.position.san(mv).to_string();
            let uci = self.position.uci(mv, self.mode).to_string();
            write!(f, "\n{san:<8} {uci:<5} {value:>8} {score:>8} {depth:>6} {games:>6}")?;
            if entry.is_in_doubt() {
                write!(f, "  in doubt")?;
            } else if !entry.is_best {
                write!(f, "  alternative")?;
            }
        }
        Ok(())
    }
}
