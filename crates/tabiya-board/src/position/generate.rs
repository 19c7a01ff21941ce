//! Legal move generation.
//!
//! Destinations are masked by checks and pins, so no move is made in order to test it. Moves reach
//! a [`Sink`] as sets of destinations, which counting never has to take apart.

use crate::attacks::Posts;
use crate::{
    Bitboard, Color, MAX_MOVES, Move, MoveKind, MoveList, Position, Role, Square, attacks,
};

/// Receives the generated moves.
pub(super) trait Sink {
    /// Normal moves of the piece on `from`.
    fn piece(&mut self, from: Square, targets: Bitboard);
    /// Normal moves of pawns that each advance by `step` square indices.
    fn pawns(&mut self, step: isize, targets: Bitboard);
    /// Like `pawns`, with one move for each of the `roles`.
    fn promotions(&mut self, step: isize, targets: Bitboard, roles: &[Role]);
    /// Castling or en passant.
    fn special(&mut self, mv: Move);
}

/// Hands each move to a closure.
struct Visit<F>(F);

#[inline(always)]
pub(super) fn origin(to: Square, step: isize) -> Square {
    Square::from_low_bits(to.index().wrapping_sub(step as usize))
}

impl<F: FnMut(Move)> Sink for Visit<F> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        Move::for_each_from(from, targets, &mut self.0);
    }

    #[inline(always)]
    fn pawns(&mut self, step: isize, targets: Bitboard) {
        for to in targets {
            self.0(Move::new(origin(to, step), to, MoveKind::Normal));
        }
    }

    #[inline(always)]
    fn promotions(&mut self, step: isize, targets: Bitboard, roles: &[Role]) {
        for to in targets {
            for &role in roles {
                self.0(Move::promoting(origin(to, step), to, role));
            }
        }
    }

    #[inline(always)]
    fn special(&mut self, mv: Move) {
        self.0(mv);
    }
}

pub(super) struct Count(pub(super) usize);

impl Sink for Count {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.count() as usize;
    }

    #[inline(always)]
    fn pawns(&mut self, _: isize, targets: Bitboard) {
        self.0 += targets.count() as usize;
    }

    #[inline(always)]
    fn promotions(&mut self, _: isize, targets: Bitboard, roles: &[Role]) {
        self.0 += targets.count() as usize * roles.len();
    }

    #[inline(always)]
    fn special(&mut self, _: Move) {
        self.0 += 1;
    }
}

/// Which moves to generate. It is always a constant, so the tests on it compile away.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    noisy: bool,
    quiet: bool,
}

impl Wanted {
    pub(super) const ALL: Self = Self { noisy: true, quiet: true };
    const NOISY: Self = Self { noisy: true, quiet: false };
    const QUIET: Self = Self { noisy: false, quiet: true };
}

const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop];

impl Position {
    /// Every legal move.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// let moves = start.legal_moves();
    /// assert_eq!(moves.len(), 20);
    /// assert!(moves.contains(&start.parse_san("Nf3")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    #[allow(unsafe_code)]
    #[doc(alias = "movegen")]
    pub fn legal_moves(&self) -> MoveList {
        // `push` would keep the length in memory and check it for every move.
        const { assert!(MAX_MOVES > u8::MAX as usize) };
        let mut moves = MoveList::new();
        let (slots, mut count) = (moves.as_mut_ptr(), 0_u8);
        self.for_each_move(
            #[inline(always)]
            |mv| {
                // SAFETY: every `u8` is below the capacity.
                unsafe { slots.add(count.into()).write(mv) };
                count += 1;
            },
        );
        // SAFETY: `count` has passed each smaller index, and written its slot.
        unsafe { moves.set_len(count.into()) };
        moves
    }

    /// Calls `visit` with every legal move. It is inlined many times over, so keep it small.
    ///
    /// ```
    /// use tabiya_board::{Bitboard, Position};
    ///
    /// let mut targets = Bitboard::EMPTY;
    /// Position::start().for_each_move(|mv| targets |= mv.to().into());
    /// assert_eq!(targets.count(), 16);
    /// ```
    #[inline(always)]
    pub fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.generate(Wanted::ALL, &mut Visit(visit));
    }

    /// Calls `visit` with every legal capture and promotion to a queen.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "4k3/8/8/3p4/4P3/8/8/4K3 w".parse()?;
    /// let mut captures = Vec::new();
    /// position.for_each_noisy_move(|mv| captures.push(mv));
    /// assert_eq!(captures, [position.parse_san("exd5")?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn for_each_noisy_move(&self, visit: impl FnMut(Move)) {
        self.generate(Wanted::NOISY, &mut Visit(visit));
    }

    /// Calls `visit` with every legal move that is not [noisy](Self::is_noisy).
    #[inline(always)]
    pub fn for_each_quiet_move(&self, visit: impl FnMut(Move)) {
        self.generate(Wanted::QUIET, &mut Visit(visit));
    }

    /// The number of legal moves, found much faster than by listing them.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert_eq!(Position::start().count_moves(), 20);
    /// ```
    #[inline(always)]
    pub fn count_moves(&self) -> usize {
        let mut count = Count(0);
        self.generate(Wanted::ALL, &mut count);
        count.0
    }

    /// Whether the side to move can move.
    pub fn has_legal_move(&self) -> bool {
        // A pawn's step settles it in most positions.
        let us = self.side_to_move;
        let (pushes, _) = self.pawn_pushes(us, self.pieces(us, Role::Pawn) & !self.pinned);
        pushes.any() && !self.in_check() || self.count_moves() != 0
    }

    #[inline(always)]
    fn generate(&self, wanted: Wanted, sink: &mut impl Sink) {
        // With the colour a constant, every shift and rank mask is one too.
        match self.side_to_move {
            Color::White => self.generate_for(Color::White, wanted, sink),
            Color::Black => self.generate_for(Color::Black, wanted, sink),
        }
    }

    #[inline(always)]
    pub(super) fn generate_for(&self, us: Color, wanted: Wanted, sink: &mut impl Sink) {
        let king = self.king(us);
        let targets = match wanted {
            Wanted { noisy: true, quiet: true } => !self.by_color(us),
            Wanted { noisy: true, .. } => self.by_color(!us),
            Wanted { noisy: false, .. } => !self.occupied(),
        };
        let check_mask = self.check_mask(king);
        self.pawn_moves(us, king, check_mask, wanted, sink);
        self.piece_moves(us, king, targets & check_mask, sink);
        self.king_moves(us, king, targets, wanted, sink);
    }

    #[inline(always)]
    pub(super) fn pawn_moves(
        &self,
        us: Color,
        king: Square,
        check_mask: Bitboard,
        wanted: Wanted,
        sink: &mut impl Sink,
    ) {
        let pawns = self.pieces(us, Role::Pawn);
        let (mut pushers, mut east_takers, mut west_takers) = (pawns, pawns, pawns);
        if (pawns & self.pinned).any() {
            // A pinned pawn keeps the one direction that lies on its line to the king.
            let (east_diagonal, west_diagonal) = attacks::capture_diagonals(us, king);
            pushers &= !self.pinned | king.file().into();
            east_takers &= !self.pinned | east_diagonal;
            west_takers &= !self.pinned | west_diagonal;
        }

        let ahead = if us == Color::White { 8 } else { -8 };
        let victims = self.by_color(!us) & check_mask;
        let east = east_takers.forward(us).east() & victims;
        let west = west_takers.forward(us).west() & victims;
        let (single, double) = self.pawn_pushes(us, pushers);
        let (single, double) = (single & check_mask, double & check_mask);

        let last_rank = Bitboard::BACK_RANKS;
        if ((single | east | west) & last_rank).any() {
            let roles = &PROMOTIONS[usize::from(!wanted.noisy)..if wanted.quiet { 4 } else { 1 }];
            sink.promotions(ahead, single & last_rank, roles);
            if wanted.noisy {
                sink.promotions(ahead + 1, east & last_rank, &PROMOTIONS);
                sink.promotions(ahead - 1, west & last_rank, &PROMOTIONS);
            }
        }
        if wanted.noisy {
            sink.pawns(ahead + 1, east & !last_rank);
            sink.pawns(ahead - 1, west & !last_rank);
            if let Some(to) = self.en_passant() {
                for from in self.en_passant_capturers(to) {
                    if self.is_en_passant_safe(from, to) {
                        sink.special(Move::new(from, to, MoveKind::EnPassant));
                    }
                }
            }
        }
        if wanted.quiet {
            sink.pawns(ahead, single & !last_rank);
            sink.pawns(2 * ahead, double);
        }
    }

    #[inline(always)]
    pub(super) fn piece_moves(
        &self,
        us: Color,
        king: Square,
        targets: Bitboard,
        sink: &mut impl Sink,
    ) {
        let occupied = self.occupied();
        let free = self.by_color(us) & !self.pinned;
        for from in self.by_role(Role::Knight) & free {
            sink.piece(from, attacks::knight(from) & targets);
        }
        for from in self.diagonal_sliders() & free {
            sink.piece(from, attacks::bishop(from, occupied) & targets);
        }
        for from in self.straight_sliders() & free {
            sink.piece(from, attacks::rook(from, occupied) & targets);
        }
        if self.pinned.any() {
            let along_their_pin = self.diagonal_sliders() & attacks::bishop_rays(king)
                | self.straight_sliders() & attacks::rook_rays(king);
            for from in along_their_pin & self.pinned {
                sink.piece(
                    from,
                    attacks::queen(from, occupied) & attacks::line(king, from) & targets,
                );
            }
        }
    }

    #[inline(always)]
    pub(super) fn king_moves(
        &self,
        us: Color,
        king: Square,
        targets: Bitboard,
        wanted: Wanted,
        sink: &mut impl Sink,
    ) {
        let steps = attacks::king(king) & targets;
        let mut partners = Bitboard::EMPTY;
        if wanted.quiet {
            for rook in self.castling_rooks(us) {
                if (attacks::between(king, rook) & self.occupied()).is_empty() {
                    partners |= rook.into();
                }
            }
        }
        if (steps | partners).is_empty() {
            return;
        }

        // Unless it may castle, only pieces that bear on the king's neighbours matter. It is lifted
        // from the board because it cannot hide behind the square that it leaves.
        let among = if partners.any() { Posts::ANYWHERE } else { Posts::near(king) };
        let attacked = self.attacks_from(!us, among, self.occupied() ^ king.into());
        sink.piece(king, steps & !attacked);
        for rook in partners {
            if self.can_castle(king, rook, attacked) {
                sink.special(Move::new(king, rook, MoveKind::Castle));
            }
        }
    }
}
