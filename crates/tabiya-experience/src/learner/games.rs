//! Following games, and backing them up when they end.

use std::{io, mem};

use tabiya_board::{Game, GameResult};

use super::{Finding, Learner, News, Plan};
use crate::ErrorKind;
use crate::backup::Step;
use crate::choice::{View, depends_on_history};
use crate::journal::{Account, Journal};

/// No game by the rules has more plies.
const MAX_STEPS: usize = 18_000;

/// The game in progress.
#[derive(Debug, Default)]
pub(super) struct Progress {
    steps: Vec<Step>,
    /// Whether the last step's move has been played.
    is_followed: bool,
    journal: Option<Journal>,
}

impl Learner {
    /// Notes that `choice` is the engine's answer to the game's last position, after a search that
    /// has been [recorded](Self::record). Pondering that missed, and analysis, give no answer.
    pub fn answer(&mut self, game: &Game, plan: &Plan, choice: Finding<'_>) {
        let wanted = self.writes() && plan.view == Some(View::Games);
        let Some(backup) = self.settings.backup.filter(|_| wanted) else { return };
        let Progress { steps, is_followed, journal } = &mut self.progress;
        let Some(&mv) = choice.line.first().filter(|_| steps.len() < MAX_STEPS) else { return };
        let step = Step {
            key: game.position().key(),
            mover: game.position().side_to_move(),
            mv,
            score: choice.score,
            is_stored: !depends_on_history(game),
            follows: mem::take(is_followed),
        };
        let mut write = || -> Result<(), ErrorKind> {
            if steps.is_empty() {
                *journal = Some(Journal::begin(&self.store.folder, backup)?);
            }
            Ok(journal.as_mut().map_or(Ok(()), |journal| journal.add(step))?)
        };
        let written = write();
        steps.push(step);
        if let Err(kind) = written {
            // The game is still backed up from memory, if this process sees its end.
            Journal::remove(journal.take());
            self.fail(kind.at(self.store.folder.path()));
        }
    }

    /// Notes the last move of `game`, whichever side made it.
    pub fn move_played(&mut self, game: &Game) {
        if let ([.., before, _], Some(&mv)) = (game.positions(), game.moves().last()) {
            let last = self.progress.steps.last();
            self.progress.is_followed |=
                last.is_some_and(|step| (step.key, step.mv) == (before.key(), mv));
        }
    }

    /// Backs up the game, and does the work that had to wait for its end. Without a `result`, the
    /// last score tells whether it was decisive.
    pub fn end_game(&mut self, result: Option<GameResult>) {
        self.end_game_in_haste(result);
        if let Err(error) = self.store.refresh() {
            self.fail(error);
        }
        if self.writes() {
            if self.store.has_unsaved() {
                self.edit(|_| ());
            }
            self.finish_abandoned_games();
            self.tidy(true);
        }
    }

    /// Like [`end_game`](Self::end_game), for when the next game's clock is already running. It
    /// leaves for later the reloading and compacting, which take seconds for a large file.
    pub fn end_game_in_haste(&mut self, result: Option<GameResult>) {
        let Progress { steps, is_followed, journal } = mem::take(&mut self.progress);
        // A result that came after another move says nothing about the last one that was found.
        let result = result.filter(|_| is_followed);
        if let Some(backup) = self.settings.backup.filter(|_| self.writes()) {
            let is_game = steps.len() > 1;
            match self.back_up(journal, Account { backup, steps, outcome: None }, result) {
                Some(0) if is_game => self.news.push(News::Undecided),
                Some(0) | None => {}
                Some(moves) => self.news.push(News::BackedUp { moves, was_interrupted: false }),
            }
        } else {
            Journal::remove(journal);
        }
    }

    pub(super) fn finish_abandoned_games(&mut self) {
        self.has_sought_journals = true;
        for (journal, account) in Journal::abandoned(&self.store.folder) {
            match self.back_up(Some(journal), account, None) {
                Some(0) => {}
                Some(moves) => self.news.push(News::BackedUp { moves, was_interrupted: true }),
                None => return,
            }
        }
    }

    /// Returns the number of moves that learned, unless they could not be written. Their journal
    /// is then left for a later try.
    fn back_up(
        &mut self,
        mut journal: Option<Journal>,
        Account { backup, steps, outcome }: Account,
        result: Option<GameResult>,
    ) -> Option<usize> {
        let moves = match outcome {
            Some(records) => {
                self.edit(|edit| records.iter().filter(|&&r| edit.merge(r)).count())?
            }
            None if backup.applies(&steps, result) => {
                let learned = self.edit(|edit| {
                    let records = backup.run(edit.table(), &steps, result);
                    // Without the outcome in it, the journal would have the game backed up twice.
                    journal.as_mut().map_or(Ok(()), |journal| journal.conclude(&records))?;
                    io::Result::Ok(records.into_iter().filter(|&record| edit.put(record)).count())
                })?;
                learned
                    .map_err(|error| self.fail(ErrorKind::from(error).at(self.store.folder.path())))
                    .ok()?
            }
            None => 0,
        };
        Journal::remove(journal);
        Some(moves)
    }
}
