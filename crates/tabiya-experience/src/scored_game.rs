//! Games that were scored elsewhere, and backing each of them up only once.

use std::hash::Hasher;

use fnv::FnvHasher;
use tabiya_board::{Game, GameResult};

use crate::backup::{Backup, Step};
use crate::edit::Edit;
use crate::entry::{Entry, Record};
use crate::history::depends_on_history;

/// A game with scores for some of its moves, as [`Store::add_game`](crate::Store::add_game) takes it.
///
/// ```
/// use tabiya_experience::{Backup, ScoredGame, Store};
///
/// let pgn = "1. e4 {+0.40/10} e5 {-0.20/10} 0-1";
/// let record = tabiya_pgn::Reader::new(pgn.as_bytes()).next().ok_or("no game")??;
/// let game = ScoredGame::from_pgn(&record, 10);
///
/// let folder = tempfile::tempdir()?;
/// let mut store = Store::open(folder.path().join("my.experience"))?;
/// for _ in 0..2 {
///     store.add_game(&game, Some(Backup::default()))?;
/// }
/// assert_eq!(store.table().moves(game.game.start())[0].games, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScoredGame {
    /// The moves.
    pub game: Game,
    /// What is known of the position with the same index. An illegal move is left out.
    pub entries: Vec<Option<Entry>>,
    /// The result. A game without one may be added again with more moves, of which only the new
    /// ones are then backed up.
    pub result: Option<GameResult>,
    /// What tells this game from another with the same moves, such as its players and its date.
    pub label: String,
}

impl ScoredGame {
    /// A game without a result or a label.
    pub fn new(game: Game, entries: Vec<Option<Entry>>) -> Self {
        Self { game, entries, result: None, label: String::new() }
    }

    /// Returns the number of scores that were stored.
    pub(crate) fn add_to(&self, edit: &mut Edit<'_>, backup: Option<Backup>) -> usize {
        let (mut replay, mut follows) = (Game::from(*self.game.start()), false);
        let (mut steps, mut plies) = (Vec::new(), Vec::new());
        for (ply, (&entry, &played)) in self.entries.iter().zip(self.game.moves()).enumerate() {
            let position = replay.position();
            if let Some(entry) = entry.filter(|entry| position.is_legal(entry.mv)) {
                let (key, mover) = (position.key(), position.side_to_move());
                let is_stored = !depends_on_history(&replay);
                if is_stored {
                    edit.merge(Record { key, entry });
                }
                let Entry { mv, score, .. } = entry;
                steps.push(Step { key, mover, mv, score, is_stored, follows });
                plies.push(ply);
                follows = mv == played;
            }
            if replay.play(played).is_err() {
                break;
            }
        }
        let result = self.result.filter(|_| follows);
        if let Some(backup) = backup.filter(|backup| backup.applies(&steps, result)) {
            let (marker, counted) = self.marker_and_counted_plies(edit);
            // The marker goes first: a write that a kill cuts short must not count the game twice.
            edit.put(marker);
            let new_steps = &steps[plies.partition_point(|&ply| ply < counted)..];
            for record in backup.run(edit.table(), new_steps, result) {
                edit.put(record);
            }
        }
        steps.iter().filter(|step| step.is_stored).count()
    }

    /// The record that marks this game as backed up, and how many of its plies already are.
    fn marker_and_counted_plies(&self, edit: &Edit<'_>) -> (Record, usize) {
        let mut hasher = FnvHasher::default();
        hasher.write(self.label.as_bytes());
        hasher.write(&self.game.start().key().0.to_le_bytes());
        let mut counted = 0;
        let mut check = |hasher: &FnvHasher, plies| {
            if edit.table().contains(&Record::game_marker(hasher.finish())) {
                counted = plies;
            }
        };
        // A finished game's hash includes its result, so only an unfinished one matches a prefix.
        for (mv, plies) in self.game.moves().iter().zip(1..) {
            hasher.write(&mv.to_bits().to_le_bytes());
            check(&hasher, plies);
        }
        if let Some(result) = self.result {
            hasher.write(result.to_string().as_bytes());
            check(&hasher, self.game.moves().len());
        }
        (Record::game_marker(hasher.finish()), counted)
    }
}
