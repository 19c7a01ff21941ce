//! The searches that run while the engine is not to move: pondering and analysis.

use std::sync::Arc;

use tabiya_board::{Game, Move};
use tabiya_protocol::xboard::{Command, Reply, spell_move};
use tabiya_search::Limits;

use super::session::{Mode, Xboard};
use crate::error::Refusal;
use crate::request::Purpose;
use crate::state::State;

impl Xboard {
    pub(super) fn background_search(&self, state: &State) -> Option<(Arc<Game>, Limits, Purpose)> {
        let game = state.game.as_ref()?;
        if self.mode == Mode::Analyse {
            let mut limits = Limits::default();
            limits.root_moves.extend(
                game.position().legal_moves().into_iter().filter(|mv| !self.excluded.contains(mv)),
            );
            let all_excluded = limits.root_moves.is_empty() && !self.excluded.is_empty();
            return (!all_excluded).then(|| (Arc::clone(game), limits, Purpose::Analyse));
        }
        let guess = self
            .guess
            .filter(|_| self.ponders && self.mode == Mode::Play(!game.position().side_to_move()))?;
        let mut game = Game::clone(game);
        game.play(guess).ok()?;
        let limits = self.clock.limits(game.moves().len());
        game.ending().is_none().then(|| (Arc::new(game), limits, Purpose::Ponder))
    }

    pub(super) fn is_ponder_hit(&self, state: &State, text: &str) -> bool {
        let (Some(search), Some(game)) = (state.search(), &state.game) else { return false };
        // The search counts on the engine's own reckoning of its clock. If the client's is much lower, start again.
        let in_time = search
            .request
            .limits
            .clock
            .is_none_or(|clock| self.clock.remaining >= clock.remaining / 10 * 9);
        search.request.purpose == Purpose::Ponder
            && in_time
            && game.position().parse_san(text).ok() == self.guess
    }

    pub(super) fn exclude(&mut self, state: &State, text: &str) -> Result<(), Refusal> {
        self.include(state, text)?;
        self.excluded.extend(named_moves(state, text)?);
        Ok(())
    }

    pub(super) fn include(&mut self, state: &State, text: &str) -> Result<(), Refusal> {
        let included = named_moves(state, text)?;
        self.excluded.retain(|mv| !included.contains(mv));
        Ok(())
    }

    pub(super) fn hint(&self, state: &mut State) {
        let analysed = state
            .search()
            .and_then(|search| search.latest.best_move())
            .filter(|_| self.mode == Mode::Analyse);
        if let (Some(mv), Some(game)) = (analysed.or(self.guess), &state.game) {
            state.console.print(Reply::Hint(spell_move(game.position(), mv, state.console.mode)));
        }
    }
}

/// Whether pondering and analysis can go on through this command.
pub(super) fn leaves_search_alone(command: &Command) -> bool {
    use Command::{
        Accepted, Book, Computer, Draw, Hint, MoveNow, Name, OpponentTime, Ping, Ponder, Post,
        Rating, Rejected, Status, Time,
    };
    matches!(
        command,
        Ping(_)
            | Time(_)
            | OpponentTime(_)
            | Post(_)
            | Ponder(true)
            | Status
            | Hint
            | Book
            | MoveNow
            | Draw
            | Name(_)
            | Rating(..)
            | Computer
            | Accepted(_)
            | Rejected(_)
    )
}

pub(super) fn status(state: &mut State) {
    if let Some(search) = state.search() {
        let moves = search.request.limits.root_moves.len() as u32;
        // The depth is the last one finished, so none of its moves is left.
        let (time, nodes, depth) =
            (search.started.elapsed(), search.latest.nodes, search.latest.depth);
        state.console.print(Reply::Status { time, nodes, depth, moves_left: 0, moves });
    }
}

/// The moves that `exclude` or `include` names.
fn named_moves(state: &State, text: &str) -> Result<Vec<Move>, Refusal> {
    let position = *state.game()?.position();
    Ok(if text == "all" {
        position.legal_moves().to_vec()
    } else {
        vec![position.parse_san(text)?]
    })
}
