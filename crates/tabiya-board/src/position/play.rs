//! Making moves.

use core::hint::select_unpredictable;

use super::EnPassant;
use crate::{Bitboard, Color, Key, Move, MoveKind, Piece, Position, Role, Square, attacks};

/// A move is not legal in the position in which it was to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is not a legal move")]
#[non_exhaustive]
pub struct IllegalMove {
    /// The move that was refused.
    pub mv: Move,
}

/// For each piece, `FULL` in the places of its role and its colour among a position's sets.
static MEMBERSHIP: [[Bitboard; 8]; 12] = {
    let mut table = [[Bitboard::EMPTY; 8]; 12];
    let mut index = 0;
    while index < table.len() {
        let piece = Piece::ALL[index];
        table[index][piece.role().index()] = Bitboard::FULL;
        table[index][Role::ALL.len() + piece.color().index()] = Bitboard::FULL;
        index += 1;
    }
    table
};

impl Position {
    /// The position after a move.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// let e4 = start.parse_san("e4")?;
    /// let next = start.play(e4)?;
    /// assert!(next.play(e4).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the move is not legal.
    #[doc(alias = "make_move", alias = "push")]
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.is_legal(mv) { Ok(self.play_unchecked(mv)) } else { Err(IllegalMove { mv }) }
    }

    /// The position after a move that is known to be legal. Any other move gives a meaningless
    /// position, though never undefined behaviour.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// for mv in start.legal_moves() {
    ///     assert_eq!(start.play_unchecked(mv).count_moves(), 20);
    /// }
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        if !self.is_plain(mv) {
            return self.play_any(mv);
        }
        let mut next = self.play_plain(self.side_to_move, mv);
        next.board[mv.from().index()] = None;
        next.board[mv.to().index()] = Some(self.mover(mv));
        next
    }

    /// Like [`play_unchecked`](Self::play_unchecked), but changes this position, which is quicker
    /// when the old one is not needed again.
    ///
    /// ```
    /// use tabiya_board::{Color, Position};
    ///
    /// let mut position = Position::start();
    /// position.advance_unchecked(position.parse_san("e4")?);
    /// assert_eq!(position.side_to_move(), Color::Black);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn advance_unchecked(&mut self, mv: Move) {
        if self.is_plain(mv) {
            let piece = self.mover(mv);
            *self = self.play_plain(self.side_to_move, mv);
            self.board[mv.from().index()] = None;
            self.board[mv.to().index()] = Some(piece);
        } else {
            *self = self.play_any(mv);
        }
    }

    /// Whether a move is normal, costs no castling right and offers no en-passant capture.
    #[inline(always)]
    fn is_plain(&self, mv: Move) -> bool {
        let squares = Bitboard::from(mv.from()) | mv.to().into();
        let changed_rights = self.castlers & squares | self.pawns_beside_double_step(mv);
        mv.kind() == MoveKind::Normal && changed_rights.is_empty()
    }

    /// If a move is a double step, the enemy pawns that may be able to capture en passant.
    #[inline(always)]
    pub(super) fn pawns_beside_double_step(&self, mv: Move) -> Bitboard {
        let pawn = (self.by_role(Role::Pawn) & mv.from().into()).0;
        let double_step = (pawn << 16 | pawn >> 16) & Bitboard::from(mv.to()).0;
        // Wrapping round the board's edge only sends a move the slow way.
        Bitboard(double_step << 1 | double_step >> 1) & self.pieces(!self.side_to_move, Role::Pawn)
    }

    /// The bitboards after a normal move.
    #[inline(always)]
    pub(super) fn sets_after(&self, piece: Piece, from: Bitboard, to: Bitboard) -> [Bitboard; 8] {
        // `array::from_fn` would be a call, without the caller's instruction set, unless LTO is on.
        let membership = &MEMBERSHIP[piece.index()];
        let mut sets = self.sets;
        let mut set = 0;
        while set < sets.len() {
            sets[set] = sets[set] & !(from | to) | membership[set] & to;
            set += 1;
        }
        sets
    }

    /// Plays a plain move of `us`, the side to move, but leaves the mailbox to the caller.
    ///
    /// Nine moves in ten come this way, captures and pawn moves among them in no predictable order,
    /// so it does not branch on those. It reads only the old position and writes each field of the
    /// new one once, because reading back fresh stores of another width stalls the processor.
    #[inline(always)]
    pub(super) fn play_plain(&self, us: Color, mv: Move) -> Self {
        let them = !us;
        let (from, to) = (Bitboard::from(mv.from()), Bitboard::from(mv.to()));
        let piece = self.mover(mv);

        let king = self.king(them);
        let in_line = self.sliders_in_line(king, us) & !from | attacks::origins(piece, king) & to;
        let (checkers, shields) = checkers_and_shields(king, in_line, self.occupied() & !from | to);
        let resets_clock = self.by_role(Role::Pawn) & from | self.occupied() & to;

        Self {
            sets: self.sets_after(piece, from, to),
            board: self.board,
            key: self.key_hint_after(mv),
            checkers,
            pinned: shields & self.by_color(them) & !to,
            castlers: self.castlers,
            halfmove_clock: select_unpredictable(
                resets_clock.any(),
                0,
                self.halfmove_clock.saturating_add(1),
            ),
            fullmove_number: self.fullmove_number.saturating_add(us as u16),
            en_passant: EnPassant::NONE,
            side_to_move: them,
        }
    }

    /// Plays a move of any kind.
    #[inline(never)]
    pub(super) fn play_any(&self, mv: Move) -> Self {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let role = self.mover(mv).role();
        let mut next = *self;
        next.end_turn();
        if role == Role::Pawn || self.captured(mv).is_some() {
            next.halfmove_clock = 0;
        }

        next.clear(from);
        next.clear(if mv.kind() == MoveKind::EnPassant { to.en_passant_partner() } else { to });
        if mv.kind() == MoveKind::Castle {
            let (king_to, rook_to) = self.castling_targets(mv);
            next.put(Piece::new(us, Role::King), king_to);
            next.put(Piece::new(us, Role::Rook), rook_to);
        } else {
            next.put(Piece::new(us, mv.promotion().unwrap_or(role)), to);
        }

        if self.castlers.contains(from) || self.castlers.contains(to) {
            let moved = if role == Role::King { self.by_color(us) } else { from.into() };
            next.set_castling_rooks(
                self.castlers & self.by_role(Role::Rook) & !(moved | to.into()),
            );
            next.key ^= Key::castling(self.castling_mask()) ^ Key::castling(next.castling_mask());
        }
        next.find_checks_and_pins();
        if role == Role::Pawn && from.index().abs_diff(to.index()) == 16 {
            next.offer_en_passant(to.en_passant_partner());
        }
        next
    }

    /// The position after a null move, which counts as a quiet move. In check there is none.
    ///
    /// ```
    /// use tabiya_board::{Color, Position};
    ///
    /// assert_eq!(Position::start().play_null().unwrap().side_to_move(), Color::Black);
    /// ```
    #[inline(always)]
    #[doc(alias = "null move", alias = "null_move")]
    pub fn play_null(&self) -> Option<Self> {
        if self.in_check() {
            return None;
        }
        let mut next = *self;
        next.end_turn();
        next.find_checks_and_pins();
        Some(next)
    }

    /// A cheap guess at the key after a move, for prefetching. It is exact for a
    /// [`MoveKind::Normal`] move that changes no castling right and offers no en-passant capture.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// let mv = start.parse_san("Nf3")?;
    /// assert_eq!(start.key_hint_after(mv), start.play(mv)?.key());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "key_after")]
    pub fn key_hint_after(&self, mv: Move) -> Key {
        let (piece, from, to) = (self.mover(mv), mv.from(), mv.to());
        let captured = Key::occupant(self.piece_at(to), to);
        self.key_after_turn() ^ Key::piece(piece, from) ^ Key::piece(piece, to) ^ captured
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
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.board[square.index()] = Some(piece);
    }

    #[inline(always)]
    fn clear(&mut self, square: Square) {
        if let Some(piece) = self.board[square.index()].take() {
            self.toggle(piece, square);
        }
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.sets[piece.role().index()] ^= square.into();
        self.sets[Role::ALL.len() + piece.color().index()] ^= square.into();
        self.key ^= Key::piece(piece, square);
    }

    /// Leaves the key to the caller.
    #[inline(always)]
    pub(super) fn set_castling_rooks(&mut self, rooks: Bitboard) {
        self.castlers = rooks;
        for color in Color::ALL {
            if (rooks & self.by_color(color)).any() {
                self.castlers |= self.pieces(color, Role::King);
            }
        }
    }

    /// The sliders of `color` that would attack `square` on an otherwise empty board.
    #[inline(always)]
    pub(super) fn sliders_in_line(&self, square: Square, color: Color) -> Bitboard {
        let in_line = attacks::bishop_rays(square) & self.diagonal_sliders()
            | attacks::rook_rays(square) & self.straight_sliders();
        in_line & self.by_color(color)
    }

    /// The same for all pieces but the king.
    #[inline(always)]
    pub(super) fn pieces_in_line(&self, square: Square, color: Color) -> Bitboard {
        self.sliders_in_line(square, color)
            | attacks::pawn(!color, square) & self.pieces(color, Role::Pawn)
            | attacks::knight(square) & self.pieces(color, Role::Knight)
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (us, them) = (self.side_to_move, !self.side_to_move);
        let king = self.king(us);
        let in_line = self.pieces_in_line(king, them);
        let (checkers, shields) = checkers_and_shields(king, in_line, self.occupied());
        self.checkers = checkers;
        self.pinned = shields & self.by_color(us);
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

/// Of the pieces that would attack `king` on an empty board, those that do; and the pieces of
/// either side that alone stand in the way of one. It needs no magic lookup.
#[inline(always)]
pub(super) fn checkers_and_shields(
    king: Square,
    in_line: Bitboard,
    occupied: Bitboard,
) -> (Bitboard, Bitboard) {
    let (mut checkers, mut shields) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for attacker in in_line {
        let blockers = attacks::between(king, attacker) & occupied;
        checkers |= select_unpredictable(blockers.is_empty(), attacker.into(), Bitboard::EMPTY);
        shields |= select_unpredictable(blockers.has_several(), Bitboard::EMPTY, blockers);
    }
    (checkers, shields)
}
