//! Judging one move without generating the others.

use crate::{
    Bitboard, CastlingSide, Color, Move, MoveKind, Position, Rank, Role, Square, attacks, castling,
};

impl Position {
    /// Whether a move is among the [`legal_moves`](Self::legal_moves). Any 16 bits may be asked
    /// about, such as those of a hash-table entry that belongs to another position.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// let e4 = start.parse_san("e4")?;
    /// assert!(start.is_legal(e4) && !start.flipped().is_legal(e4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let has_stray_promotion_bits =
            mv.to_bits() & 0x3000 != 0 && mv.kind() != MoveKind::Promotion;
        if !self.by_color(us).contains(from) || has_stray_promotion_bits {
            return false;
        }
        let piece = self.mover(mv);
        let reach = match (mv.kind(), piece.role()) {
            (MoveKind::Normal, Role::Pawn) => self.pawn_reach(from) & !Bitboard::BACK_RANKS,
            (MoveKind::Normal, _) => attacks::of(piece, from, self.occupied()) & !self.by_color(us),
            (MoveKind::Promotion, Role::Pawn) => self.pawn_reach(from) & Bitboard::BACK_RANKS,
            (MoveKind::EnPassant, Role::Pawn) => {
                return self.en_passant() == Some(to)
                    && attacks::pawn(us, from).contains(to)
                    && self.is_en_passant_safe(from, to);
            }
            (MoveKind::Castle, Role::King) => {
                return self.castling_rooks(us).contains(to)
                    && self.can_castle(from, to, self.attacked_on_castling_path(from, to));
            }
            _ => return false,
        };
        reach.contains(to) && self.keeps_king_safe(from, to)
    }

    /// The legal move between two squares, as a user or a book gives them. Castling may name the
    /// rook's square or, if the king travels two or more files, the king's destination.
    ///
    /// ```
    /// use tabiya_board::{Position, Square};
    ///
    /// assert!(Position::start().find_move(Square::E2, Square::E4, None).is_some());
    /// assert!(Position::start().find_move(Square::E2, Square::E5, None).is_none());
    /// ```
    pub fn find_move(&self, from: Square, to: Square, promotion: Option<Role>) -> Option<Move> {
        let us = self.side_to_move;
        let mv = match (self.piece_at(from)?.role(), promotion) {
            (_, Some(Role::Pawn | Role::King)) => return None,
            (_, Some(role)) => Move::promoting(from, to, role),
            (Role::Pawn, None) if self.en_passant() == Some(to) => {
                Move::new(from, to, MoveKind::EnPassant)
            }
            (Role::King, None) if self.castling_rooks(us).contains(to) => {
                Move::new(from, to, MoveKind::Castle)
            }
            (Role::King, None) if from.distance(to) > 1 => {
                let rook = self.castling_rook(us, CastlingSide::of(from, to))?;
                if castling::targets(from, rook).0 != to {
                    return None;
                }
                Move::new(from, rook, MoveKind::Castle)
            }
            _ => Move::new(from, to, MoveKind::Normal),
        };
        self.is_legal(mv).then_some(mv)
    }

    /// Where the pawn on `from` can step or capture, apart from en passant, pins and checks.
    #[inline(always)]
    fn pawn_reach(&self, from: Square) -> Bitboard {
        let us = self.side_to_move;
        let (single, double) = self.pawn_pushes(us, from.into());
        single | double | attacks::pawn(us, from) & self.by_color(!us)
    }

    /// The free squares that these pawns reach by a single and by a double step.
    #[inline(always)]
    pub(super) fn pawn_pushes(&self, us: Color, pawns: Bitboard) -> (Bitboard, Bitboard) {
        let empty = !self.occupied();
        let single = pawns.forward(us) & empty;
        (single, (single & Rank::Third.relative_to(us).into()).forward(us) & empty)
    }

    /// Whether a move that its piece can make leaves the king out of check. Castling and en passant
    /// have their own tests.
    #[inline(always)]
    pub(crate) fn keeps_king_safe(&self, from: Square, to: Square) -> bool {
        let us = self.side_to_move;
        let king = self.king(us);
        if from == king {
            return !self.is_attacked(to, !us, self.occupied() ^ king.into());
        }
        self.check_mask(king).contains(to)
            && (!self.pinned.contains(from) || attacks::line(king, from).contains(to))
    }

    /// The squares on which a piece other than the king answers every check.
    #[inline(always)]
    pub(super) fn check_mask(&self, king: Square) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers.has_several() => Bitboard::EMPTY,
            Some(checker) => attacks::between(king, checker) | self.checkers,
        }
    }

    /// Whether a piece of `color` inside `occupied` attacks `square`. Few pieces are ever in line
    /// with it, so trying each is cheaper than a magic lookup that misses the cache.
    #[inline(always)]
    pub(super) fn is_attacked(&self, square: Square, color: Color, occupied: Bitboard) -> bool {
        let in_line = self.pieces_in_line(square, color)
            | attacks::king(square) & self.pieces(color, Role::King);
        let mut is_attacked = false;
        for attacker in in_line & occupied {
            is_attacked |= (attacks::between(square, attacker) & occupied).is_empty();
        }
        is_attacked
    }

    /// The pawns of the side to move that attack an en-passant square.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, square: Square) -> Bitboard {
        attacks::pawn(!self.side_to_move, square) & self.pieces(self.side_to_move, Role::Pawn)
    }

    /// En passant empties two squares, which pins do not describe, so the board after it is tested.
    #[inline(always)]
    pub(super) fn is_en_passant_safe(&self, from: Square, to: Square) -> bool {
        let us = self.side_to_move;
        let occupied = self.occupied() ^ from.into() ^ to.into() ^ to.en_passant_partner().into();
        !self.is_attacked(self.king(us), !us, occupied)
    }

    fn attacked_on_castling_path(&self, king: Square, rook: Square) -> Bitboard {
        let squares = path(king, castling::targets(king, rook).0).into_iter();
        squares
            .filter(|&square| self.is_attacked(square, !self.side_to_move, self.occupied()))
            .collect()
    }

    /// Whether a king can castle with a rook that has the right, given the squares under attack.
    #[inline(always)]
    pub(super) fn can_castle(&self, king: Square, rook: Square, attacked: Bitboard) -> bool {
        let (king_to, rook_to) = castling::targets(king, rook);
        let (king_path, rook_path) = (path(king, king_to), path(rook, rook_to));
        let others = self.occupied() ^ king.into() ^ rook.into();
        let obstacles = (king_path | rook_path) & others | king_path & attacked | self.checkers;
        // In Chess960 the rook may be all that shields the king's destination along the rank.
        obstacles.is_empty() && !self.pinned.contains(rook)
    }
}

/// The squares that a piece crosses, and the one on which it stops.
#[inline(always)]
fn path(from: Square, to: Square) -> Bitboard {
    attacks::between(from, to) | to.into()
}
