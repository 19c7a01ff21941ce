//! Building a book of either kind from PGN.

use std::collections::HashSet;

use tabiya_board::{Color, Game, GameResult, Move, Position};
use tabiya_pgn::GameRecord;

use super::knn::KnnBuilder;
use super::polyglot::PolyglotBuilder;
use crate::book::Book;
use crate::error::BuildError;
use crate::repertoire::is_unadvised;

/// A builder of either kind of book, which also takes games and repertoires as PGN holds them.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_book::{BookBuilder, PolyglotBuilder};
/// use tabiya_pgn::Reader;
///
/// let repertoire = Reader::new(&b"1. e4 e5 (1... c5 2. Nf3) (1... f6?) *"[..]).next().unwrap()?;
/// let mut builder = BookBuilder::Polyglot(PolyglotBuilder::default());
/// builder.add_repertoire(&repertoire);
///
/// let mut game = Game::default();
/// game.play_san("e4")?;
/// assert_eq!(builder.build()?.moves(game.position()).len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BookBuilder {
    /// Makes a Polyglot book.
    Polyglot(PolyglotBuilder),
    /// Makes a k-NN book.
    Knn(KnnBuilder),
}

impl BookBuilder {
    /// How many plies of each game are taken.
    pub fn plies(&self) -> usize {
        match self {
            Self::Polyglot(builder) => builder.options.plies,
            Self::Knn(builder) => builder.options.plies,
        }
    }

    /// Takes only this side's moves, or both sides', from the games that are added from now on.
    pub fn set_side(&mut self, side: Option<Color>) {
        match self {
            Self::Polyglot(builder) => builder.options.side = side,
            Self::Knn(builder) => builder.options.side = side,
        }
    }

    /// Counts the opening of one game. A k-NN book ignores the result.
    pub fn add(&mut self, game: &Game, result: Option<GameResult>) {
        match self {
            Self::Polyglot(builder) => builder.add(game, result),
            Self::Knn(builder) => builder.add(game),
        }
    }

    /// Counts the main line of one game, up to its first null move.
    pub fn add_record(&mut self, record: &GameRecord) {
        let plies = record.line.replay().take(self.plies());
        let moves: Vec<_> = plies.map_while(|(before, ply)| Some((before, ply.mv()?))).collect();
        self.add_moves(&moves, record.result());
    }

    /// Counts the main line and all variations, as one game without a result.
    ///
    /// A move that the record marks `?` or `??` is left out, but the moves after it count, since
    /// they are its refutation. So is a [link](crate::Figures::Book) that
    /// [`Tree::to_pgn`](crate::Tree::to_pgn) wrote. Each line ends at a null move.
    pub fn add_repertoire(&mut self, record: &GameRecord) {
        let (mut moves, mut bad) = (Vec::new(), HashSet::new());
        let mut lines = vec![(&record.line, self.plies())];
        while let Some((line, plies_left)) = lines.pop() {
            for (index, (before, ply)) in line.replay().take(plies_left).enumerate() {
                lines.extend(ply.variations().iter().map(|side| (&side.line, plies_left - index)));
                let Some(mv) = ply.mv() else { break };
                if is_unadvised(ply.notes()) {
                    bad.insert((before.key(), mv));
                }
                moves.push((before, mv));
            }
        }
        moves.retain(|&(before, mv)| !bad.contains(&(before.key(), mv)));
        self.add_moves(&moves, None);
    }

    fn add_moves(&mut self, moves: &[(Position, Move)], result: Option<GameResult>) {
        let moves = moves.iter().map(|(position, mv)| (position, mv));
        match self {
            Self::Polyglot(builder) => builder.add_moves(moves, result),
            Self::Knn(builder) => builder.add_moves(moves),
        }
    }

    /// Makes the book.
    ///
    /// # Errors
    /// If no move passed the options, or too many did.
    pub fn build(self) -> Result<Book, BuildError> {
        match self {
            Self::Polyglot(builder) => builder.build(),
            Self::Knn(builder) => builder.build(),
        }
    }
}
