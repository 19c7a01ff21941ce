//! A tree as PGN with variations.

use std::ops::Range;

use tabiya_board::Position;
use tabiya_pgn::{GameRecord, Line};

use super::{Branch, Tree, comment};
use crate::explore::Opening;

/// Keeps a game, with its comments, well within the size that readers of PGN accept.
const MOVES_PER_GAME: usize = 20_000;

impl Tree {
    /// The tree as PGN: the most frequent moves are the main line, the others are variations, and
    /// the figures are comments. More than 20,000 moves are spread over several games.
    ///
    /// [`BookBuilder::add_repertoire`](crate::BookBuilder::add_repertoire) reads back the same
    /// moves, and [`Repertoire::add`](crate::Repertoire::add) their frequencies too.
    ///
    /// ```
    /// use tabiya_board::Game;
    /// use tabiya_book::{ExplorerBuilder, Scope, View};
    ///
    /// let mut builder = ExplorerBuilder::new(Scope::everything());
    /// builder.add(&"1. e4 1-0".parse()?, None);
    /// let games = builder.build().tree(&Game::default(), &View::default()).to_pgn();
    /// assert!(games[0].to_string().contains("1. e4 {1 game, 100%, +1 =0 -0, score 100%} *"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_pgn(&self) -> Vec<GameRecord> {
        let firsts = (0..size(&self.moves).max(1)).step_by(MOVES_PER_GAME);
        (1..).zip(firsts).map(|(round, first)| self.part(round, first)).collect()
    }

    fn part(&self, round: usize, first: usize) -> GameRecord {
        let mut record = GameRecord::with_castling_mode(*self.line.start(), self.castling);
        record.tags.set("Event", "Opening tree");
        record.tags.set("Round", round);
        for &mv in self.line.moves() {
            record.line.push(mv).expect("a game's moves are legal");
        }
        let wanted = first..first + MOVES_PER_GAME;
        extend(&mut record.line, &self.moves, 0, &wanted, None);
        record
    }
}

fn size(moves: &[Branch]) -> usize {
    moves.iter().map(|branch| 1 + size(&branch.moves)).sum()
}

/// Continues `line` with the `wanted` moves and those that lead to them. The tree's moves are
/// numbered depth first, and the first of `moves` has `number`.
fn extend(
    line: &mut Line,
    moves: &[Branch],
    mut number: usize,
    wanted: &Range<usize>,
    opening: Option<&Opening>,
) {
    let (position, index): (Position, _) = (*line.end(), line.plies().len());
    for branch in moves {
        let first = number;
        number += 1 + size(&branch.moves);
        if number <= wanted.start || first >= wanted.end {
            continue;
        }
        let mut variation = (line.plies().len() > index).then(|| Line::new(position));
        let target = variation.as_mut().unwrap_or(line);
        let text = &mut target.push(branch.mv).expect("a tree's moves are legal").comment;
        comment::write(branch, text);
        if let Some(name) = branch.opening.as_ref().filter(|&name| Some(name) != opening) {
            // A name must not pass for a command.
            text.push(&format!("({name})").replace("[%", "[ %"));
        }
        if branch.transposes {
            text.push("(transposes)");
        }
        extend(target, &branch.moves, first + 1, wanted, branch.opening.as_ref());
        if let Some(variation) = variation {
            line.add_variation(index, variation).expect("it starts where the move does");
        }
    }
}
