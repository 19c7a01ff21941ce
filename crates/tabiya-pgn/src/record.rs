//! A game as PGN holds it.

use tabiya_board::{CastlingMode, Game, GameResult, Position};

use crate::line::game_of;
use crate::tags::ROSTER;
use crate::{Line, Tags, spelling, start};

/// A game's tags and moves. It parses from PGN and displays as PGN, and a
/// [`cursor`](Self::cursor) edits it.
///
/// ```
/// use tabiya_pgn::GameRecord;
///
/// let mut record: GameRecord = "1.e4 e5 2.Nf3".parse()?;
/// record.tags.set("White", "Ann");
/// assert_eq!(record.to_string(), "[White \"Ann\"]\n\n1. e4 e5 2. Nf3 *\n\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let record = GameRecord::new("4k3/8/8/8/8/8/8/R3K3 w".parse()?);
    /// assert_eq!(record.tags.get("FEN"), Some("4k3/8/8/8/8/8/8/R3K3 w - - 0 1"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(start: Position) -> Self {
        Self::with_castling_mode(start, CastlingMode::Standard)
    }

    /// Like [`new`](Self::new), but [`CastlingMode::Chess960`] marks any position as Chess960.
    ///
    /// ```
    /// use tabiya_board::{CastlingMode, Position};
    /// use tabiya_pgn::GameRecord;
    ///
    /// let record = GameRecord::with_castling_mode(Position::start(), CastlingMode::Chess960);
    /// assert_eq!(record.tags.get("Variant"), Some("Chess960"));
    /// ```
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
    ///
    /// ```
    /// use tabiya_board::GameResult;
    /// use tabiya_pgn::GameRecord;
    ///
    /// let record: GameRecord = "1. e4 1-0".parse()?;
    /// assert_eq!(record.result(), Some(GameResult::WhiteWins));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn result(&self) -> Option<GameResult> {
        self.tags.get("Result").and_then(spelling::result)
    }

    /// Sets the `Result` tag, which is also written after the moves.
    ///
    /// ```
    /// use tabiya_board::GameResult;
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record = GameRecord::default();
    /// record.set_result(Some(GameResult::Draw));
    /// assert_eq!(record.tags.get("Result"), Some("1/2-1/2"));
    /// ```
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
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let record: GameRecord = "1. f3 e5 2. g4 Qh4".parse()?;
    /// assert!(record.to_game().unwrap().position().is_checkmate());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_game(&self) -> Option<Game> {
        game_of(self.line.start(), self.line.plies())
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
