//! The searches that run while the engine is not to move: pondering and analysis.

use std::sync::Arc;

use tabiya_board::{Game, Move};
use tabiya_protocol::xboard::{Command, Reply, spell_move};
use tabiya_search::Limits;

use super::{Mode, Xboard};
use crate::player::Player;
use crate::{Purpose, Refusal};

impl Xboard {
    pub(super) fn background_search(
        &self,
        player: &Player,
    ) -> Option<(Arc<Game>, Limits, Purpose)> {
        let game = player.game.as_ref()?;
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

    pub(super) fn is_ponder_hit(&self, player: &Player, text: &str) -> bool {
        let (Some(thought), Some(game)) = (player.thought(), &player.game) else { return false };
        // The search counts on the engine's own reckoning of its clock. If the client's is much lower, start again.
        let in_time = thought
            .request
            .limits
            .clock
            .is_none_or(|clock| self.clock.remaining >= clock.remaining / 10 * 9);
        thought.request.purpose == Purpose::Ponder
            && in_time
            && game.position().parse_san(text).ok() == self.guess
    }

    pub(super) fn exclude(&mut self, player: &Player, text: &str) -> Result<(), Refusal> {
        self.include(player, text)?;
        self.excluded.extend(named_moves(player, text)?);
        Ok(())
    }

    pub(super) fn include(&mut self, player: &Player, text: &str) -> Result<(), Refusal> {
        let included = named_moves(player, text)?;
        self.excluded.retain(|mv| !included.contains(mv));
        Ok(())
    }

    pub(super) fn hint(&self, player: &mut Player) {
        let analysed = player
            .thought()
            .and_then(|thought| thought.latest.best_move())
            .filter(|_| self.mode == Mode::Analyse);
        if let (Some(mv), Some(game)) = (analysed.or(self.guess), &player.game) {
            player.console.print(Reply::Hint(spell_move(game.position(), mv, player.console.mode)));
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

pub(super) fn status(player: &mut Player) {
    if let Some(thought) = player.thought() {
        let moves = thought.request.limits.root_moves.len() as u32;
        // The depth is the last one finished, so none of its moves is left.
        let (time, nodes, depth) =
            (thought.started.elapsed(), thought.latest.nodes, thought.latest.depth);
        player.console.print(Reply::Status { time, nodes, depth, moves_left: 0, moves });
    }
}

/// The moves that `exclude` or `include` names.
fn named_moves(player: &Player, text: &str) -> Result<Vec<Move>, Refusal> {
    let position = *player.game()?.position();
    Ok(if text == "all" {
        position.legal_moves().to_vec()
    } else {
        vec![position.parse_san(text)?]
    })
}
