//! One line of a game, as a request names a position.

use serde::Deserialize;
use tabiya_board::{CastlingMode, Game, Move, Position};

use super::error::{ApiError, check_limit};
use super::limits;

/// The request of a route that needs nothing but a game.
#[derive(Deserialize)]
pub(super) struct About {
    pub(super) game: GameText,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct GameText {
    start: Option<String>,
    moves: Vec<String>,
}

impl GameText {
    pub(super) fn replay(&self) -> Result<Game, ApiError> {
        check_limit(self.moves.len(), limits::GAME_PLIES, "plies")?;
        let start = self.start.as_deref().map_or(Ok(Position::start()), str::parse);
        let start = start.map_err(|error| ApiError::invalid(format!("bad start: {error}")))?;
        let mut game = Game::from(start);
        for (ply, text) in (1..).zip(&self.moves) {
            game.play_uci(text)
                .map_err(|error| ApiError::invalid(format!("ply {ply}: {error}")))?;
        }
        Ok(game)
    }

    /// The game, if the rules have not ended it.
    pub(super) fn unfinished(&self) -> Result<Game, ApiError> {
        let game = self.replay()?;
        match game.ending() {
            Some(ending) => Err(ApiError::invalid(format!("the game is over: {ending}"))),
            None => Ok(game),
        }
    }
}

/// With `KQkq`, the castling rights of Chess960 would not read back.
pub(super) fn fen(position: &Position) -> String {
    match position.castling_mode() {
        CastlingMode::Standard => position.fen().to_string(),
        CastlingMode::Chess960 => position.shredder_fen().to_string(),
    }
}

pub(super) fn uci(position: &Position, mv: Move) -> String {
    position.uci(mv, position.castling_mode()).to_string()
}
