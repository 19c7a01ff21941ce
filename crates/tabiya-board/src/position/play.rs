//! Making moves.

use super::EnPassant;
use crate::{
    Bitboard, Color, Key, Move, MoveKind, Piece, Position, Role, Square, attacks, castling,
};

/// A move is not legal in the position in which it was to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is not a legal move")]
#[non_exhaustive]
pub struct IllegalMove {
    /// The move that was refused.
    pub mv: Move,
}

impl Position {
    /// The position after a move.
    ///
    /// # Errors
    /// If the move is not legal.
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.is_legal(mv) { Ok(self.play_unchecked(mv)) } else { Err(IllegalMove { mv }) }
    }

    /// The position after a move that is known to be legal. Any other move gives a meaningless
    /// position, though never undefined behaviour.
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        let (us, them) = (self.side_to_move, !self.side_to_move);
        let (from, to) = (mv.from(), mv.to());
        let role = self.mover(mv).role();
        let mut next = *self;
        next.end_turn();
        next.remove(us, role, from);

        match mv.kind() {
            MoveKind::Normal | MoveKind::Promotion => {
                if role == Role::Pawn {
                    next.halfmove_clock = 0;
                }
                if let Some(victim) = self.piece_at(to) {
                    next.remove(them, victim.role(), to);
                    next.halfmove_clock = 0;
                }
                next.put(us, mv.promotion().unwrap_or(role), to);
            }
            MoveKind::EnPassant => {
                next.remove(them, Role::Pawn, to.en_passant_partner());
                next.put(us, Role::Pawn, to);
                next.halfmove_clock = 0;
            }
            MoveKind::Castle => {
                let (king_to, rook_to) = castling::targets(from, to);
                next.remove(us, Role::Rook, to);
                next.put(us, Role::King, king_to);
                next.put(us, Role::Rook, rook_to);
            }
        }

        if self.castling.any() {
            let left: Bitboard = if role == Role::King { from.rank().into() } else { from.into() };
            let ours = self.castling.rooks(us) & left;
            next.castling = self.castling.without(ours | to.into());
            if next.castling != self.castling {
                next.key ^=
                    Key::castling(self.castling_mask()) ^ Key::castling(next.castling_mask());
            }
        }
        next.find_checks_and_pins(them);
        if role == Role::Pawn && from.index() ^ to.index() == 16 {
            next.offer_en_passant(to.en_passant_partner());
        }
        next
    }

    /// The position after a null move, which counts as a quiet move. In check there is none.
    #[inline(always)]
    pub fn pass(&self) -> Option<Self> {
        if self.in_check() {
            return None;
        }
        let mut next = *self;
        next.end_turn();
        next.find_checks_and_pins(next.side_to_move);
        Some(next)
    }

    /// A cheap guess at the key after a move, for prefetching. It is exact for a
    /// [`MoveKind::Normal`] move that changes no castling right and offers no en-passant capture.
    #[inline(always)]
    pub fn key_hint_after(&self, mv: Move) -> Key {
        let piece = self.mover(mv);
        let mut key =
            self.key_after_turn() ^ Key::piece(piece, mv.from()) ^ Key::piece(piece, mv.to());
        if let Some(victim) = self.piece_at(mv.to()) {
            key ^= Key::piece(victim, mv.to());
        }
        key
    }

    #[inline(always)]
    fn key_after_turn(&self) -> Key {
        let mut key = self.key ^ Key::BLACK_TO_MOVE;
        if let Some(square) = self.en_passant() {
            key ^= Key::en_passant(square.file());
        }
        key
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        self.key = self.key_after_turn();
        self.en_passant = EnPassant::NONE;
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.fullmove_number = self.fullmove_number.saturating_add(self.side_to_move as u16);
        self.side_to_move = !self.side_to_move;
    }

    #[inline(always)]
    pub(super) fn put(&mut self, color: Color, role: Role, square: Square) {
        self.toggle(color, role, square);
        self.board[square.index()] = Some(Piece::new(color, role));
    }

    #[inline(always)]
    fn remove(&mut self, color: Color, role: Role, square: Square) {
        self.toggle(color, role, square);
        self.board[square.index()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, role: Role, square: Square) {
        self.colors[color.index()] ^= square.into();
        self.roles[role.index()] ^= square.into();
        self.key ^= Key::piece(Piece::new(color, role), square);
    }

    /// One pass over the sliders in line with `us`'s king finds both, without a magic lookup.
    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self, us: Color) {
        let (king, enemies) = (self.king(us), self.by_color(!us));
        let steppers = attacks::pawn(us, king) & self.by_role(Role::Pawn)
            | attacks::knight(king) & self.by_role(Role::Knight);
        let sliders = attacks::bishop_rays(king) & self.diagonal_sliders()
            | attacks::rook_rays(king) & self.straight_sliders();
        let (mut checkers, mut shields) = (steppers & enemies, Bitboard::EMPTY);
        for slider in sliders & enemies {
            let blockers = attacks::between(king, slider) & self.occupied();
            if blockers.is_empty() {
                checkers |= slider.into();
            } else if !blockers.has_several() {
                shields |= blockers;
            }
        }
        self.checkers = checkers;
        self.pinned = shields & !enemies;
    }

    /// Records that the opponent's pawn has just passed `square`.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        let capturers = self.en_passant_capturers(square);
        if capturers.is_empty() {
            return;
        }
        let is_legal = capturers.into_iter().any(|from| self.is_en_passant_safe(from, square));
        self.en_passant = EnPassant::new(square, is_legal);
        if is_legal {
            self.key ^= Key::en_passant(square.file());
        }
    }
}
