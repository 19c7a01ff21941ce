//! The known moves of a position, for people and for programs.

use std::fmt;

use serde::{Serialize, Serializer};
use tabiya_board::{CastlingMode, Position};

use crate::entry::Entry;
use crate::view::TableView;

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
}

impl TableView<'_> {
    /// The moves that are known for `position`, with castling spelt as `mode` says.
    pub fn listing(self, position: &Position, mode: CastlingMode) -> Listing {
        Listing { position: *position, mode, entries: self.moves(position) }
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
            if entry.is_in_doubt() {
                write!(f, "  in doubt")?;
            } else if !entry.is_best {
                write!(f, "  alternative")?;
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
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
        }))
    }
}
