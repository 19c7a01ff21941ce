//! Telling, from the positions that a client sends, which moves were played and when a game is over.

use tabiya_board::{Ending, Game, GameResult, Move, Position};

use crate::console::Console;
use crate::extension::{EndCause, Extension, GameEnd};

/// The game in progress, as the extension has heard it.
#[derive(Default)]
pub(crate) struct GameTracker(Option<Game>);

impl GameTracker {
    /// Catches up with the first `plies` moves of `game`.
    pub(crate) fn follow(
        &mut self,
        game: &Game,
        plies: usize,
        extension: &mut dyn Extension,
        console: &mut Console,
    ) {
        let (positions, moves) = (&game.positions()[..=plies], &game.moves()[..plies]);
        let new_moves =
            self.0.as_ref().and_then(|heard| continuation(heard.position(), positions, moves));
        let new_moves = new_moves.unwrap_or_else(|| {
            self.end(EndCause::OtherGame, None, extension, console);
            moves.to_vec()
        });
        let heard = self.0.get_or_insert_with(|| Game::from(*game.start()));
        for mv in new_moves {
            if heard.play(mv).is_ok() {
                extension.move_played(heard, console);
            }
        }
    }

    pub(crate) fn end(
        &mut self,
        cause: EndCause,
        result: Option<GameResult>,
        extension: &mut dyn Extension,
        console: &mut Console,
    ) {
        if let Some(game) = self.0.take() {
            let result = result.or(game.ending().map(Ending::result));
            tracing::info!(?cause, ?result, plies = game.moves().len(), "game over");
            extension.game_ended(&GameEnd { game, result, cause }, console);
        }
    }
}

/// The moves that lead from `known` to the last of `positions`, if both belong to one game.
fn continuation(known: &Position, positions: &[Position], moves: &[Move]) -> Option<Vec<Move>> {
    if let Some(index) = positions.iter().rposition(|position| position == known) {
        return Some(moves[index..].to_vec());
    }
    // Some clients send no history, or none from before the last capture, and their counters may be made up.
    let start = positions.first().filter(|start| start.key() != Position::start().key())?;
    Some([&bridge(known, start, 2)?, moves].concat())
}

/// At most `plies` moves from one position to another.
fn bridge(from: &Position, to: &Position, plies: u32) -> Option<Vec<Move>> {
    if from.key() == to.key() {
        return Some(Vec::new());
    }
    let further = plies.checked_sub(1)?;
    from.legal_moves().into_iter().find_map(|mv| {
        let mut rest = bridge(&from.play_unchecked(mv), to, further)?;
        rest.insert(0, mv);
        Some(rest)
    })
}
