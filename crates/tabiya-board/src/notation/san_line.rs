//! A sequence of moves in SAN, with move numbers.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{Color, IllegalMove, Move, Position, SanError};

impl Position {
    /// Moves that follow one another from this position, numbered as in PGN.
    ///
    /// ```
    /// use tabiya_board::Game;
    ///
    /// let mut game = Game::default();
    /// for uci in ["e2e4", "c7c5", "g1f3"] {
    ///     game.play_uci(uci)?;
    /// }
    /// assert_eq!(game.start().san_line(game.moves())?, "1. e4 c5 2. Nf3");
    /// assert_eq!(game.positions()[1].san_line(&game.moves()[1..])?, "1... c5 2. Nf3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a move is not legal in its turn.
    #[doc(alias = "variation_san", alias = "pv")]
    pub fn san_line(&self, moves: &[Move]) -> Result<String, IllegalMove> {
        let (mut position, mut words) = (*self, Vec::new());
        for &mv in moves {
            let next = position.play(mv)?;
            let (number, san) = (position.fullmove_number(), position.san(mv));
            words.push(match position.side_to_move() {
                Color::White => format!("{number}. {san}"),
                Color::Black if words.is_empty() => format!("{number}... {san}"),
                Color::Black => format!("{san}"),
            });
            position = next;
        }
        Ok(words.join(" "))
    }

    /// Reads moves that follow one another from this position, each as
    /// [`parse_san`](Self::parse_san) does. Move numbers are optional, and are not checked.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// assert_eq!(start.parse_san_line("1.e4 c5 2. Nf3")?, start.parse_san_line("e2e4 c7c5 g1f3")?);
    /// # Ok::<(), tabiya_board::SanError>(())
    /// ```
    ///
    /// # Errors
    /// For the first word that is not a legal move in its turn.
    pub fn parse_san_line(&self, text: &str) -> Result<Vec<Move>, SanError> {
        let mut position = *self;
        let words = text.split_whitespace().map(without_number);
        let play = |word| position.parse_san(word).inspect(|&mv| position.advance_unchecked(mv));
        words.filter(|word| !matches!(*word, "" | "e.p.")).map(play).collect()
    }
}

fn without_number(word: &str) -> &str {
    const DOTS: [char; 2] = ['.', '…'];
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    // Castling may be written with zeros.
    if rest.starts_with(DOTS) { rest.trim_start_matches(DOTS) } else { word }
}
