use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::HashMap;

use tabiya_board::{Color, Game, GameResult, Move, Position};

use crate::book::{Book, Format};
use crate::error::BuildError;
use crate::limits::MAX_POLYGLOT_ENTRIES;
use crate::polyglot::{Entry, MoveCode, Polyglot};

/// Which moves go into a Polyglot book, and with what weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PolyglotOptions {
    /// How many plies of each game to take. 24 by default.
    pub plies: usize,
    /// In how many games a move must have been played. 1 by default.
    pub min_games: u32,
    /// Takes only this side's moves, for a repertoire. Both by default.
    pub side: Option<Color>,
    /// What a move earns for each game that its side won. 2 by default.
    pub win: u16,
    /// What a move earns for each game that was drawn or has no result. 1 by default.
    pub draw: u16,
    /// What a move earns for each game that its side lost. 0 by default.
    pub loss: u16,
}

impl Default for PolyglotOptions {
    fn default() -> Self {
        Self { plies: 24, min_games: 1, side: None, win: 2, draw: 1, loss: 0 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    games: u64,
    weight: u64,
}

/// Collects games into a Polyglot book, through [`add`](Self::add) or [`Extend`].
///
/// Memory grows with the number of distinct moves, not of games. The order of the games does not
/// affect the book.
///
/// ```
/// use tabiya_board::{Game, GameResult};
/// use tabiya_book::PolyglotBuilder;
///
/// let mut game = Game::default();
/// game.play_san("e4")?;
/// game.play_san("f6")?;
/// let mut builder = PolyglotBuilder::default();
/// builder.add(&game, Some(GameResult::WhiteWins));
/// assert_eq!(builder.build()?.entry_count(), 1, "the loser's move earned no weight");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PolyglotBuilder {
    pub(super) options: PolyglotOptions,
    tallies: HashMap<(u64, MoveCode), Tally>,
}

impl PolyglotBuilder {
    /// A builder that has seen no games.
    pub fn new(options: PolyglotOptions) -> Self {
        Self { options, tallies: HashMap::new() }
    }

    /// Counts the opening of one game.
    pub fn add(&mut self, game: &Game, result: Option<GameResult>) {
        self.add_moves(game.positions().iter().zip(game.moves()).take(self.options.plies), result);
    }

    pub(super) fn add_moves<'a>(
        &mut self,
        moves: impl Iterator<Item = (&'a Position, &'a Move)>,
        result: Option<GameResult>,
    ) {
        let options = self.options;
        let weight_for = |side| match result.and_then(GameResult::winner) {
            None => options.draw,
            Some(winner) if winner == side => options.win,
            Some(_) => options.loss,
        };
        let mut played: Vec<_> = moves
            .filter(|(position, _)| options.side.is_none_or(|side| side == position.side_to_move()))
            .map(|(position, &mv)| {
                ((position.polyglot_key(), MoveCode::of(mv)), weight_for(position.side_to_move()))
            })
            .collect();
        // A game that repeats a position is still one game.
        played.sort_unstable();
        played.dedup();
        for (position_and_move, weight) in played {
            let tally = self.tallies.entry(position_and_move).or_default();
            tally.games += 1;
            tally.weight += u64::from(weight);
        }
    }

    /// Makes the book from the moves that were played often enough and earned any weight.
    ///
    /// # Errors
    /// If there are no such moves, or too many.
    pub fn build(self) -> Result<Book, BuildError> {
        let min_games = u64::from(self.options.min_games);
        let kept = self
            .tallies
            .into_iter()
            .filter(|(_, tally)| tally.games >= min_games && tally.weight > 0);
        let mut moves: Vec<_> =
            kept.map(|((key, code), tally)| (key, tally.weight, code)).collect();
        if moves.is_empty() {
            return Err(BuildError::Empty);
        }
        if moves.len() > MAX_POLYGLOT_ENTRIES {
            return Err(BuildError::TooLarge);
        }
        moves.sort_unstable_by_key(|&(key, weight, code)| (key, Reverse(weight), code));

        let mut entries = Vec::with_capacity(moves.len());
        // Scaling each position by itself leaves the rarer ones their exact weights.
        for position in moves.chunk_by(|a, b| a.0 == b.0) {
            let (_, heaviest, _) = position[0];
            let scaled =
                |&(key, weight, code)| Entry { key, code, weight: scale(weight, heaviest) };
            entries.extend(position.iter().map(scaled));
        }
        Ok(Book(Format::Polyglot(Polyglot { entries })))
    }
}

impl<G: Borrow<Game>> Extend<(G, Option<GameResult>)> for PolyglotBuilder {
    fn extend<I: IntoIterator<Item = (G, Option<GameResult>)>>(&mut self, games: I) {
        for (game, result) in games {
            self.add(game.borrow(), result);
        }
    }
}

/// Shrinks a weight so that the `heaviest` fits 16 bits, but never to zero, which would drop it.
fn scale(weight: u64, heaviest: u64) -> u16 {
    let limit = u128::from(u16::MAX);
    (u128::from(weight) * limit / limit.max(heaviest.into())).max(1) as u16
}
