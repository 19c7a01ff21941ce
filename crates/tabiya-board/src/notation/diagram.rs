//! A board drawn in text.

use core::fmt::{self, Display};

use crate::{File, Piece, Position, Rank, Square};

impl Position {
    /// The board from White's side in FEN letters, with coordinates and no final line break.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert!(Position::start().diagram().to_string().starts_with("8  r n b q k b n r\n"));
    /// ```
    pub fn diagram(&self) -> impl Display + use<> {
        let position = *self;
        fmt::from_fn(move |f| {
            for rank in Rank::ALL.into_iter().rev() {
                write!(f, "{rank} ")?;
                for file in File::ALL {
                    let piece = position.piece_at(Square::new(file, rank));
                    write!(f, " {}", piece.map_or('.', Piece::letter))?;
                }
                writeln!(f)?;
            }
            write!(f, "   a b c d e f g h")
        })
    }
}
