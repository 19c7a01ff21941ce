//! The known moves of a position, for people and for programs.

use std::fmt;

use serde::{Serialize, Serializer};
use tabiya_board::{CastlingMode, Move, Position};

use crate::branch::{Branch, BranchReader, Scope};
use crate::entry::Entry;
use crate::tree::{Tree, TreeLine};
use crate::view::TableView;

/// No more positions are backed up for a listing.
const MAX_POSITIONS: usize = 200_000;

/// The known moves of a position. It displays as a table with a heading, and serializes as a list
/// with one object a move.
///
/// ```
/// use tabiya_board::{CastlingMode, Position};
/// use tabiya_experience::{Profile, Table};
///
/// let table = Table::new();
/// let listing = table.view(Profile::default()).listing(&Position::start(), CastlingMode::Standard);
/// assert!(listing.to_string().starts_with("Nothing is known"));
/// ```
#[derive(Clone, Debug)]
pub struct Listing {
    position: Position,
    mode: CastlingMode,
    entries: Vec<Entry>,
    refuted: Vec<Move>,
}

impl TableView<'_> {
    /// The moves that are known for `position`, with castling spelt as `mode` says.
    pub fn listing(self, position: &Position, mode: CastlingMode) -> Listing {
        let reader = BranchReader { view: self, scope: Scope::Deciding };
        let tree = Tree::new(reader, &[*position], MAX_POSITIONS);
        let entries = if tree.root_branches().all(|it| it.is_stored && it.score == it.entry.score) {
            self.moves(position)
        } else {
            // A listing keeps the score that was found, and shows what follows from it as the value.
            let with_value = |it: &Branch| Entry { score: it.entry.score, ..it.backed_up() };
            tree.root_branches().map(with_value).collect()
        };
        let refuted = tree.root_branches().filter(|it| it.is_refuted()).map(|it| it.entry.mv);
        Listing { position: *position, mode, entries, refuted: refuted.collect() }
    }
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
            if self.refuted.contains(&mv) {
                write!(f, "  refuted")?;
            } else if entry.is_in_doubt() {
                write!(f, "  in doubt")?;
            } else if !entry.is_best {
                write!(f, "  alternative")?;
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
#[expect(clippy::struct_excessive_bools, reason = "they are the fields of the JSON")]
struct Row {
    #[serde(rename = "move")]
    uci: String,
    san: String,
    depth: u8,
    cp: Option<i32>,
    mate: Option<i32>,
    search_cp: Option<i32>,
    search_mate: Option<i32>,
    games: u16,
    best: bool,
    own: bool,
    in_doubt: bool,
    refuted: bool,
}

impl Serialize for Listing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.entries.iter().map(|entry| Row {
            uci: self.position.uci(entry.mv, self.mode).to_string(),
            san: self.position.san(entry.mv).to_string(),
            depth: entry.depth,
            cp: entry.value.centipawns(),
            mate: entry.value.mate_moves(),
            search_cp: entry.score.centipawns(),
            search_mate: entry.score.mate_moves(),
            games: entry.games,
            best: entry.is_best,
            own: entry.is_own(),
            in_doubt: entry.is_in_doubt(),
            refuted: self.refuted.contains(&entry.mv),
        }))
    }
}

/// The best lines of a [`Tree`]. It displays as a table with a heading, and serializes as a list
/// with one object a line.
#[derive(Clone, Debug)]
pub struct TreeListing {
    position: Position,
    mode: CastlingMode,
    lines: Vec<TreeLine>,
}

impl Tree {
    /// The [lines](Self::lines) of the first root, with castling spelt as `mode` says.
    pub fn listing(&self, mode: CastlingMode) -> TreeListing {
        let position = self.nodes.first().map_or_else(Position::start, |root| root.position);
        TreeListing { position, mode, lines: self.lines() }
    }
}

impl TreeListing {
    fn spell(&self, line: &TreeLine, name: impl Fn(&Position, Move) -> String) -> Vec<String> {
        let mut position = self.position;
        let next = |&mv: &Move| {
            let word = name(&position, mv);
            position = position.play_unchecked(mv);
            word
        };
        line.moves.iter().map(next).collect()
    }

    fn san(&self, line: &TreeLine) -> Vec<String> {
        self.spell(line, |position, mv| position.san(mv).to_string())
    }
}

impl fmt::Display for TreeListing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lines.is_empty() {
            return write!(f, "Nothing is known of {}", self.position);
        }
        write!(f, "   value  depth  positions  line")?;
        for line @ TreeLine { score, depth, positions, .. } in &self.lines {
            let note = if line.is_refuted { "  (refuted)" } else { "" };
            write!(
                f,
                "\n{score:>8} {depth:>6} {positions:>10}  {}{note}",
                self.san(line).join(" ")
            )?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct LineRow {
    moves: Vec<String>,
    san: Vec<String>,
    cp: Option<i32>,
    mate: Option<i32>,
    depth: u8,
    positions: usize,
    refuted: bool,
}

impl Serialize for TreeListing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.lines.iter().map(|line| LineRow {
            moves: self.spell(line, |position, mv| position.uci(mv, self.mode).to_string()),
            san: self.san(line),
            cp: line.score.centipawns(),
            mate: line.score.mate_moves(),
            depth: line.depth,
            positions: line.positions,
            refuted: line.is_refuted,
        }))
    }
}
