//! A game as PGN holds it.

use tabiya_board::{CastlingMode, Game, GameResult, Position};

use crate::tags::ROSTER;
use crate::{Line, Tags, spelling, start};

/// A game's tags and moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameRecord {
    /// The tags, including `Result` and, for a set-up position, `FEN`.
    pub tags: Tags,
    /// The main line.
    pub line: Line,
}

impl GameRecord {
    /// A game with no moves. It has the seven standard tags, all unknown, and those that describe
    /// `start`. It is marked as Chess960 only if its castling rights need that.
    pub fn new(start: Position) -> Self {
        Self::with_castling_mode(start, CastlingMode::Standard)
    }

    /// Like [`new`](Self::new), but [`CastlingMode::Chess960`] marks any position as Chess960.
    pub fn with_castling_mode(start: Position, mode: CastlingMode) -> Self {
        let mut tags = Tags::default();
        for (name, unknown) in ROSTER {
            tags.push(name, unknown);
        }
        let is_chess960 = [mode, start.castling_mode()].contains(&CastlingMode::Chess960);
        if is_chess960 {
            tags.set("Variant", "Chess960");
        }
        if is_chess960 || start != Position::start() {
            tags.set("SetUp", 1);
            tags.set("FEN", start.fen());
        }
        Self { tags, line: Line::new(start) }
    }

    /// The result in the `Result` tag, or `None` if the game is unfinished.
    pub fn result(&self) -> Option<GameResult> {
        self.tags.get("Result").and_then(spelling::result)
    }

    /// Sets the `Result` tag, which is also written after the moves.
    pub fn set_result(&mut self, result: Option<GameResult>) {
        match result {
            Some(result) => self.tags.set("Result", result),
            None => self.tags.set("Result", '*'),
        }
    }

    /// Chess960 if the `Variant` tag or the castling rights say so.
    pub fn castling_mode(&self) -> CastlingMode {
        match start::declared_mode(&self.tags) {
            Ok(Some(CastlingMode::Chess960)) => CastlingMode::Chess960,
            _ => self.line.start().castling_mode(),
        }
    }

    /// The main line as a game to search or play on, or `None` if it has a null move.
    pub fn to_game(&self) -> Option<Game> {
        let mut game = Game::from(*self.line.start());
        for ply in self.line.plies() {
            game.play(ply.mv()?).ok()?;
        }
        Some(game)
    }
}

impl Default for GameRecord {
    fn default() -> Self {
        Self::new(Position::start())
    }
}

/// Records the moves, and the result if the rules have ended the game.
impl From<&Game> for GameRecord {
    fn from(game: &Game) -> Self {
        let mut record = Self::new(game.positions()[0]);
        for &mv in game.moves() {
            record.line.push_legal(mv);
        }
        record.set_result(game.ending().map(tabiya_board::Ending::result));
        record
    }
}
