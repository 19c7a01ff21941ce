//! The sides and notations of castling, and the squares that it involves.

use crate::{Bitboard, File, Square};

/// How castling is written in FEN and UCI. The rules are always those of Chess960, which contain
/// the standard ones.
///
/// ```
/// use tabiya_board::{CastlingMode, Position};
///
/// let fen = "4k3/8/8/8/8/8/8/4K1R1 w K";
/// assert!(Position::from_fen(fen, CastlingMode::Chess960)?.has_castling_rights());
/// assert!(!Position::from_fen(fen, CastlingMode::Standard)?.has_castling_rights());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum CastlingMode {
    /// `KQkq` mean a king on the e-file and a rook in the corner, and castling is written `e1g1`.
    #[default]
    Standard,
    /// `KQkq` mean the outermost rooks, and castling is written king onto rook, as `e1h1`.
    Chess960,
}

indexed_enum! {
    /// The wing on which a king castles.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    CastlingSide[2] { King Queen }
}

impl CastlingSide {
    /// The side on which a king castles with this rook.
    #[inline(always)]
    pub(crate) fn of(king: Square, rook: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    /// The squares of the king's rank on this side of it.
    #[inline(always)]
    pub(crate) fn wing(self, king: Square) -> Bitboard {
        let beyond = match self {
            Self::King => !1 << king.index(),
            Self::Queen => !(u64::MAX << king.index()),
        };
        Bitboard(beyond) & king.rank().into()
    }

    /// The file of this side's rook in standard chess.
    pub(crate) const fn corner(self) -> File {
        match self {
            Self::King => File::H,
            Self::Queen => File::A,
        }
    }
}

/// Where a king and a rook stand after castling with each other.
#[inline(always)]
pub(crate) fn targets(king: Square, rook: Square) -> (Square, Square) {
    let (king_file, rook_file) = match CastlingSide::of(king, rook) {
        CastlingSide::King => (File::G, File::F),
        CastlingSide::Queen => (File::C, File::D),
    };
    (Square::new(king_file, king.rank()), Square::new(rook_file, king.rank()))
}
