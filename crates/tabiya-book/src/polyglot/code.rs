use tabiya_board::{Bitboard, Move, MoveKind, Position, Rank, Role, Square, attacks};

/// A move as Polyglot writes it: from the lowest bits, six for the target, six for the origin and
/// three for the promotion. Castling is the king moving onto its rook, in Chess960 too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MoveCode(pub(super) u16);

impl MoveCode {
    pub(crate) const NONE: Self = Self(0);

    fn new(from: Square, to: Square, promotion: Option<Role>) -> Self {
        Self((to.index() | from.index() << 6 | promotion.map_or(0, Role::index) << 12) as u16)
    }

    pub(crate) fn of(mv: Move) -> Self {
        Self::new(mv.from(), mv.to(), mv.promotion())
    }

    /// Whether this is a move in any position at all.
    pub(crate) fn is_possible(self) -> bool {
        let square = |shift: u16| Square::ALL[usize::from(self.0 >> shift & 63)];
        let (from, to) = (square(6), square(0));
        match self.0 >> 12 {
            0 => (attacks::queen(from, Bitboard::EMPTY) | attacks::knight(from)).contains(to),
            1..=4 => {
                let ranks = (from.rank(), to.rank());
                from.distance(to) == 1
                    && matches!(ranks, (Rank::Seventh, Rank::Eighth) | (Rank::Second, Rank::First))
            }
            _ => false,
        }
    }

    /// The one of `legal_moves` that this stands for.
    pub(crate) fn find(self, position: &Position, legal_moves: &[Move]) -> Option<Move> {
        // Some programs write castling as e1g1. A king's single step never means that.
        let is_castling_by_king_target = |&mv: &Move| {
            mv.kind() == MoveKind::Castle && {
                let (target, _) = position.castling_targets(mv);
                mv.from().distance(target) > 1 && Self::new(mv.from(), target, None) == self
            }
        };
        let mut moves = legal_moves.iter().copied();
        moves
            .clone()
            .find(|&mv| Self::of(mv) == self)
            .or_else(|| moves.find(is_castling_by_king_target))
    }
}
