//! Writing X-FEN and Shredder-FEN.

use core::fmt::{self, Display, Write};

use crate::{CastlingSide, Color, File, Piece, Position, Rank, Role, Square};

impl Position {
    /// The position in X-FEN, which for standard chess is plain FEN. The en-passant square appears
    /// only if the capture is legal. `Display` writes the same.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K".parse()?;
    /// assert_eq!(position.fen().to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fen(&self) -> impl Display + use<> {
        *self
    }

    /// The position in Shredder-FEN, which names every castling rook by its file.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert!(Position::start().shredder_fen().to_string().ends_with(" w HAha - 0 1"));
    /// ```
    pub fn shredder_fen(&self) -> impl Display + use<> {
        let position = *self;
        fmt::from_fn(move |f| position.write_fen(f, true))
    }

    fn write_fen(&self, f: &mut fmt::Formatter<'_>, shredder: bool) -> fmt::Result {
        self.write_placement(f)?;
        f.write_str([" w ", " b "][self.side_to_move().index()])?;
        self.write_castling(f, shredder)?;
        match self.en_passant() {
            Some(square) => write!(f, " {square}")?,
            None => f.write_str(" -")?,
        }
        write!(f, " {} {}", self.halfmove_clock(), self.fullmove_number())
    }

    fn write_placement(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in Rank::ALL.into_iter().rev() {
            let row = File::ALL.map(|file| self.piece_at(Square::new(file, rank)));
            for run in row.chunk_by(|a, b| a.is_none() && b.is_none()) {
                f.write_char(run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter))?;
            }
            if rank != Rank::First {
                f.write_char('/')?;
            }
        }
        Ok(())
    }

    fn write_castling(&self, f: &mut fmt::Formatter<'_>, shredder: bool) -> fmt::Result {
        if !self.has_castling_rights() {
            return f.write_char('-');
        }
        for color in Color::ALL {
            for side in CastlingSide::ALL {
                let Some(rook) = self.castling_rook(color, side) else { continue };
                let is_outermost = (side.wing(rook) & self.pieces(color, Role::Rook)).is_empty();
                let letter = if is_outermost && !shredder {
                    ['k', 'q'][side.index()]
                } else {
                    rook.file().letter()
                };
                f.write_char(if color == Color::White {
                    letter.to_ascii_uppercase()
                } else {
                    letter
                })?;
            }
        }
        Ok(())
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_fen(f, false)
    }
}
