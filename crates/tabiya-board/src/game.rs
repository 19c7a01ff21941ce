//! Games, and the ways they end.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::str::FromStr;

use crate::{Color, IllegalMove, Move, Position, SanError, UciMoveError};

/// A starting position and the legal moves played from it.
///
/// Play may go on after a draw by rule, as it does when nobody claims the draw.
///
/// ```
/// use tabiya_board::{Ending, Game};
///
/// let mut game = Game::default();
/// for san in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(2) {
///     game.play_san(san)?;
/// }
/// assert_eq!(game.ending(), Some(Ending::Repetition));
/// # Ok::<(), tabiya_board::SanError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// One longer than `moves`.
    ///
    /// ```
    /// use tabiya_board::Game;
    ///
    /// let mut game = Game::default();
    /// game.play_san("e4")?;
    /// assert_eq!(game.positions(), [*game.start(), *game.position()]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// The position after the last move.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position, from the start to the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played; each belongs to the position with the same index.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move.
    ///
    /// ```
    /// use tabiya_board::Game;
    ///
    /// let mut game = Game::default();
    /// let mv = game.position().legal_moves()[0];
    /// game.play(mv)?;
    /// assert_eq!(game.moves(), [mv]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the move is not legal. The game is then unchanged.
    #[doc(alias = "push")]
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.positions.push(self.position().play(mv)?);
        self.moves.push(mv);
        Ok(())
    }

    /// Plays a move written in SAN, and returns it.
    ///
    /// ```
    /// use tabiya_board::{Game, Square};
    ///
    /// let mut game = Game::default();
    /// assert_eq!(game.play_san("Nf3")?.to(), Square::F3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Position::parse_san`]. The game is then unchanged.
    #[doc(alias = "push_san")]
    pub fn play_san(&mut self, san: &str) -> Result<Move, SanError> {
        self.position().parse_san(san).inspect(|&mv| self.play_legal(mv))
    }

    /// Plays a move written as in UCI, and returns it.
    ///
    /// ```
    /// use tabiya_board::{Game, Square};
    ///
    /// let mut game = Game::default();
    /// assert_eq!(game.play_uci("g1f3")?.to(), Square::F3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Position::parse_uci`]. The game is then unchanged.
    #[doc(alias = "push_uci")]
    pub fn play_uci(&mut self, uci: &str) -> Result<Move, UciMoveError> {
        self.position().parse_uci(uci).inspect(|&mv| self.play_legal(mv))
    }

    fn play_legal(&mut self, mv: Move) {
        self.positions.push(self.position().play_unchecked(mv));
        self.moves.push(mv);
    }

    /// Takes back the last move, if there is one, and returns it.
    ///
    /// ```
    /// use tabiya_board::Game;
    ///
    /// let mut game = Game::default();
    /// let mv = game.play_san("e4")?;
    /// assert_eq!(game.undo(), Some(mv));
    /// assert_eq!(game, Game::default());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "pop", alias = "unmake")]
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// How often the current position has stood on the board, this time included.
    ///
    /// ```
    /// use tabiya_board::Game;
    ///
    /// let mut game = Game::default();
    /// for san in ["Nf3", "Nf6", "Ng1", "Ng8"] {
    ///     game.play_san(san)?;
    /// }
    /// assert_eq!(game.occurrences(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "is_repetition")]
    pub fn occurrences(&self) -> usize {
        let current = self.position();
        self.reversible().step_by(2).filter(|earlier| earlier.repeats(current)).count()
    }

    /// The rule that ends the game in the current position. Mate outranks the fifty-move rule.
    /// Draws that a player could claim in this position count as claimed.
    ///
    /// ```
    /// use tabiya_board::{Ending, Game, Position};
    ///
    /// let game = Game::from("4k3/4P3/4K3/8/8/8/8/8 b".parse::<Position>()?);
    /// assert_eq!(game.ending(), Some(Ending::Stalemate));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "outcome", alias = "is_game_over")]
    pub fn ending(&self) -> Option<Ending> {
        self.ending_at(100, 3)
    }

    /// Like [`ending`](Self::ending), but only what ends a game without a claim: there
    /// [`Ending::FiftyMoves`] takes 75 moves, and [`Ending::Repetition`] five occurrences.
    ///
    /// ```
    /// use tabiya_board::{Ending, Game, Position};
    ///
    /// let game = Game::from("4k3/8/8/8/8/8/8/R3K3 w - - 100 90".parse::<Position>()?);
    /// assert_eq!((game.ending(), game.automatic_ending()), (Some(Ending::FiftyMoves), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "fivefold", alias = "seventyfive")]
    pub fn automatic_ending(&self) -> Option<Ending> {
        self.ending_at(150, 5)
    }

    /// Whether the side to move may claim a draw by threefold repetition or the fifty-move rule,
    /// in this position or by announcing a move that leads to one.
    ///
    /// ```
    /// use tabiya_board::{Game, Position};
    ///
    /// let game = Game::from("4k3/8/8/8/8/8/8/R3K3 w - - 99 90".parse::<Position>()?);
    /// assert!(game.can_claim_draw() && game.ending().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn can_claim_draw(&self) -> bool {
        let position = self.position();
        let is_fifty =
            |position: &Position| position.halfmove_clock() >= 100 && position.has_legal_move();
        let is_drawn_after = |&mv: &Move| {
            let next = position.play_unchecked(mv);
            is_fifty(&next)
                || self.reversible().filter(|earlier| earlier.repeats(&next)).count() >= 2
        };
        is_fifty(position)
            || self.occurrences() >= 3
            || position.legal_moves().iter().any(is_drawn_after)
    }

    /// The positions since the last capture or pawn move, from the current one backwards.
    fn reversible(&self) -> impl Iterator<Item = &Position> {
        self.positions.iter().rev().take(self.position().halfmove_clock() as usize + 1)
    }

    fn ending_at(&self, halfmove_limit: u32, occurrence_limit: usize) -> Option<Ending> {
        let position = self.position();
        if !position.has_legal_move() {
            let winner = !position.side_to_move();
            Some(if position.in_check() { Ending::Checkmate { winner } } else { Ending::Stalemate })
        } else if position.is_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if position.halfmove_clock() >= halfmove_limit {
            Some(Ending::FiftyMoves)
        } else if self.occurrences() >= occurrence_limit {
            Some(Ending::Repetition)
        } else {
            None
        }
    }
}

impl From<Position> for Game {
    fn from(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new() }
    }
}

impl Default for Game {
    fn default() -> Self {
        Position::start().into()
    }
}

/// A rule that ends a game. It displays as a lower-case phrase.
///
/// ```
/// use tabiya_board::{Color, Ending};
///
/// let mate = Ending::Checkmate { winner: Color::Black };
/// assert_eq!(format!("{} by {mate}", mate.result()), "0-1 by checkmate");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is in check and has no move.
    Checkmate {
        /// The side that gave mate.
        winner: Color,
    },
    /// The side to move is not in check and has no move.
    Stalemate,
    /// The position has occurred three times.
    Repetition,
    /// Each side has made fifty moves without a capture or a pawn move.
    FiftyMoves,
    /// Neither side has the material to mate.
    InsufficientMaterial,
}

impl Ending {
    /// The result that this ending gives.
    pub const fn result(self) -> GameResult {
        match self {
            Self::Checkmate { winner } => GameResult::won_by(winner),
            _ => GameResult::Draw,
        }
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Checkmate { .. } => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "threefold repetition",
            Self::FiftyMoves => "fifty-move rule",
            Self::InsufficientMaterial => "insufficient material",
        })
    }
}

/// The result of a finished game. It displays and parses as in PGN.
///
/// ```
/// use tabiya_board::{Color, GameResult};
///
/// let result: GameResult = "0-1".parse()?;
/// assert_eq!(result.winner(), Some(Color::Black));
/// assert_eq!(result.points(Color::White), 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`
    WhiteWins,
    /// `1/2-1/2`
    Draw,
    /// `0-1`
    BlackWins,
}

impl GameResult {
    /// A win for `color`.
    pub const fn won_by(color: Color) -> Self {
        match color {
            Color::White => Self::WhiteWins,
            Color::Black => Self::BlackWins,
        }
    }

    /// The side that won, unless the game was drawn.
    pub const fn winner(self) -> Option<Color> {
        match self {
            Self::WhiteWins => Some(Color::White),
            Self::Draw => None,
            Self::BlackWins => Some(Color::Black),
        }
    }

    /// What `color` scored: 1, 0.5 or 0.
    pub fn points(self, color: Color) -> f64 {
        self.winner().map_or(0.5, |winner| f64::from(winner == color))
    }

    const fn text(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::Draw => "1/2-1/2",
            Self::BlackWins => "0-1",
        }
    }
}

impl Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

/// The text is not the result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a result is 1-0, 0-1 or 1/2-1/2")]
#[non_exhaustive]
pub struct ParseResultError;

impl FromStr for GameResult {
    type Err = ParseResultError;

    fn from_str(text: &str) -> Result<Self, ParseResultError> {
        let results = [Self::WhiteWins, Self::Draw, Self::BlackWins];
        results.into_iter().find(|result| result.text() == text).ok_or(ParseResultError)
    }
}
