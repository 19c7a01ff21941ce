use std::borrow::Borrow;
use std::collections::BTreeMap;

use tabiya_board::{Color, Game, Key, Move, Position};

use crate::book::{Book, Format};
use crate::error::BuildError;
use crate::knn::{Entry, Knn};
use crate::limits::MAX_KNN_POSITIONS;

/// Which moves go into a k-NN book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnnOptions {
    /// How many plies of each game to take. 12 by default.
    pub plies: usize,
    /// In how many games a move must have been played. 1 by default.
    pub min_games: u32,
    /// Takes only this side's moves, for a repertoire. Both by default.
    pub side: Option<Color>,
}

impl Default for KnnOptions {
    fn default() -> Self {
        Self { plies: 12, min_games: 1, side: None }
    }
}

/// Collects games into a k-nearest-neighbour book, through [`add`](Self::add) or [`Extend`].
///
/// Such a book also answers in positions that it has not seen: the five most similar ones vote
/// for their moves, each game with the weight `1 / (0.15 + distance)`.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_book::{KnnBuilder, KnnOptions};
///
/// let (mut seen, mut unseen) = (Game::default(), Game::default());
/// seen.play_san("a3")?;
/// let reply = seen.play_san("e5")?;
/// unseen.play_san("h3")?;
///
/// let mut builder = KnnBuilder::new(KnnOptions::default());
/// builder.add(&seen);
/// assert_eq!(builder.build()?.moves(unseen.position())[0].mv, reply);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct KnnBuilder {
    pub(super) options: KnnOptions,
    tallies: BTreeMap<u64, (Position, BTreeMap<Move, u32>)>,
}

impl KnnBuilder {
    /// A builder that has seen no games.
    pub fn new(options: KnnOptions) -> Self {
        Self { options, tallies: BTreeMap::new() }
    }

    /// Counts the opening of one game, each move under the position that it was played in.
    pub fn add(&mut self, game: &Game) {
        self.add_moves(game.positions().iter().zip(game.moves()).take(self.options.plies));
    }

    pub(super) fn add_moves<'a>(&mut self, moves: impl Iterator<Item = (&'a Position, &'a Move)>) {
        let side = self.options.side;
        let mut played: Vec<_> = moves
            .filter(|(position, _)| side.is_none_or(|side| side == position.side_to_move()))
            .collect();
        // A game that repeats a position is still one game.
        played.sort_by_key(|&(position, mv)| (position.key().0, mv));
        played.dedup_by_key(|&mut (position, mv)| (position.key().0, mv));
        for (position, &mv) in played {
            let Key(key) = position.key();
            let (first, moves) = self.tallies.entry(key).or_insert((*position, BTreeMap::new()));
            // A key does not say which rook castles.
            if first.is_legal(mv) {
                let games = moves.entry(mv).or_default();
                *games = games.saturating_add(1);
            }
        }
    }

    /// Makes the book from the moves that were played often enough.
    ///
    /// # Errors
    /// If there are no such moves, or they have more than [`MAX_KNN_POSITIONS`] positions.
    pub fn build(self) -> Result<Book, BuildError> {
        let entries = self.tallies.into_values().filter_map(|(position, mut moves)| {
            moves.retain(|_, games| *games >= self.options.min_games);
            (!moves.is_empty()).then(|| Entry::new(position, moves.into_iter().collect()))
        });
        let entries: Vec<_> = entries.take(MAX_KNN_POSITIONS + 1).collect();
        match entries.len() {
            0 => Err(BuildError::Empty),
            1..=MAX_KNN_POSITIONS => Ok(Book(Format::Knn(Knn::new(entries)))),
            _ => Err(BuildError::TooManyPositions),
        }
    }
}

impl<G: Borrow<Game>> Extend<G> for KnnBuilder {
    fn extend<I: IntoIterator<Item = G>>(&mut self, games: I) {
        for game in games {
            self.add(game.borrow());
        }
    }
}
