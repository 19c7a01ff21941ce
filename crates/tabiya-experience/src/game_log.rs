//! The searched positions of the game in progress, in memory and in a journal.

use std::mem;

use tabiya_board::{Game, GameResult, Key, Move};
use tabiya_eval::Score;

use crate::backup::{Backup, Step};
use crate::error::ErrorKind;
use crate::folder::Folder;
use crate::history::depends_on_history;
use crate::journal::Journal;
use crate::profile::Profile;

/// No game by the rules has more plies.
const MAX_STEPS: usize = 18_000;

#[derive(Debug, Default)]
pub(crate) struct GameLog {
    pub(crate) steps: Vec<Step>,
    pub(crate) journal: Option<Journal>,
    /// Whether a move was searched to a depth. A series of those may as well be analysis.
    pub(crate) may_be_analysis: bool,
    /// The position and the move of the last step.
    expected: Option<(Key, Move)>,
    /// Whether that move has been played.
    is_followed: bool,
}

impl GameLog {
    /// Notes the move that the engine chose in the game's last position. If the journal fails, the
    /// game can still be backed up from memory.
    pub(crate) fn add(
        &mut self,
        folder: &Folder,
        (backup, profile): (Backup, Profile),
        game: &Game,
        mv: Move,
        score: Score,
    ) -> Result<(), ErrorKind> {
        if self.steps.len() >= MAX_STEPS {
            return Ok(());
        }
        let (key, mover) = (game.position().key(), game.position().side_to_move());
        let (is_stored, follows) = (!depends_on_history(game), mem::take(&mut self.is_followed));
        let step = Step { key: profile.key(key), mover, mv, score, is_stored, follows };
        self.steps.push(step);
        self.expected = Some((key, mv));

        if self.steps.len() == 1 {
            self.journal = Some(Journal::begin(folder, backup)?);
        }
        let written = self.journal.as_mut().map_or(Ok(()), |journal| journal.add(step));
        Ok(written.inspect_err(|_| Journal::remove(self.journal.take()))?)
    }

    pub(crate) fn move_played(&mut self, game: &Game) {
        if let ([.., before, _], Some(&mv)) = (game.positions(), game.moves().last()) {
            self.is_followed |= self.expected == Some((before.key(), mv));
        }
    }

    /// A result that came after another move says nothing about the last one that was found.
    pub(crate) fn earned(&self, result: Option<GameResult>) -> Option<GameResult> {
        result.filter(|_| self.is_followed)
    }
}
