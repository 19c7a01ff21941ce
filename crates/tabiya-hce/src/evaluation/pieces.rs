//! Material, placement and activity of the pieces, and the map of what they attack.

use tabiya_board::{Bitboard, CastlingSide, Color, Position, Rank, Role, Square, attacks};

use super::geometry::{on_both_shades, rank_of, relative, same_shade, spread, table_entry};
use crate::sink::Sink;
use crate::terms::Term;

const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);
const INNER_SQUARES: Bitboard = Bitboard(0x007e_7e7e_7e7e_7e00);
/// Ranks 4 to 6 without the edge files.
const OUTPOST_ZONE: Bitboard = Bitboard(0x0000_7e7e_7e00_0000);
/// a7 and h7.
const BISHOP_TRAPS: Bitboard = Bitboard(0x0081_0000_0000_0000);

/// What one side attacks.
pub(super) struct AttackInfo {
    by_role: [Bitboard; 6],
    pub(super) all: Bitboard,
    pub(super) twice: Bitboard,
    /// The nine squares around the enemy king.
    pub(super) king_zone: Bitboard,
    /// How many knights, bishops, rooks and queens attack that zone.
    pub(super) king_attackers: [i32; 4],
    /// How many attacks they make on it in all.
    pub(super) king_attacks: i32,
}

impl AttackInfo {
    #[inline(always)]
    fn of_pawns_and_king(position: &Position, us: Color) -> Self {
        let steps = position.pieces(us, Role::Pawn).forward(us);
        let mut reach = Self {
            by_role: [Bitboard::EMPTY; 6],
            all: Bitboard::EMPTY,
            twice: Bitboard::EMPTY,
            king_zone: king_zone(position.king(!us)),
            king_attackers: [0; 4],
            king_attacks: 0,
        };
        reach.record(Role::Pawn, steps.east());
        reach.record(Role::Pawn, steps.west());
        reach.record(Role::King, attacks::king(position.king(us)));
        reach
    }

    #[inline(always)]
    pub(super) fn by(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    #[inline(always)]
    fn record(&mut self, role: Role, attacked: Bitboard) {
        self.by_role[role.index()] |= attacked;
        self.twice |= self.all & attacked;
        self.all |= attacked;
    }
}

/// A king on the edge gets the zone of the nearest inner square, so that hiding there does not
/// shrink it.
#[inline(always)]
fn king_zone(king: Square) -> Bitboard {
    if INNER_SQUARES.contains(king) {
        spread(king.into())
    } else {
        let (file, rank) = (king.file().index().clamp(1, 6), king.rank().index().clamp(1, 6));
        spread(Bitboard(1 << (8 * rank + file)))
    }
}

/// Counts the terms of the pieces and king of `us`, and returns what that side attacks.
#[inline(always)]
pub(super) fn count_pieces(position: &Position, us: Color, sink: &mut impl Sink) -> AttackInfo {
    let pawns = position.pieces(us, Role::Pawn);
    let their_pawn_attacks = attacks::pawns(!us, position.pieces(!us, Role::Pawn));
    let blocked_pawns = pawns & position.occupied().forward(!us);
    // Other own pieces can step aside, so their squares still count as useful.
    let fixtures =
        blocked_pawns | pawns & relative(us, Rank::Second.into()) | position.pieces(us, Role::King);
    let mut count_pieces = Survey {
        position,
        us,
        useful: !(fixtures | their_pawn_attacks),
        blocked_pawns,
        can_castle: position.castling_rook(us, CastlingSide::King).is_some()
            || position.castling_rook(us, CastlingSide::Queen).is_some(),
        reach: AttackInfo::of_pawns_and_king(position, us),
    };

    count_pieces.knights(sink);
    count_pieces.bishops(sink);
    count_pieces.minor_posts(their_pawn_attacks, sink);
    count_pieces.rooks(sink);
    count_pieces.queens(sink);
    sink.add_one(us, Term::KingSquare, table_entry(us, position.king(us)));
    sink.add_if(us, Term::CastlingRight, 0, count_pieces.can_castle);

    let extra_pawns = pawns.count() as i32 - 5;
    for (role, term) in [(Role::Knight, Term::KnightPerPawn), (Role::Rook, Term::RookPerPawn)] {
        sink.add(us, term, 0, extra_pawns * position.pieces(us, role).count() as i32);
    }
    if rank_of(us, position.king(!us)) == 7 {
        let seventh = relative(us, Rank::Seventh.into());
        sink.add_each(us, Term::MajorOnSeventh, 0, position.pieces(us, Role::Rook) & seventh);
        sink.add_each(us, Term::MajorOnSeventh, 1, position.pieces(us, Role::Queen) & seventh);
    }
    count_pieces.reach
}

struct Survey<'a> {
    position: &'a Position,
    us: Color,
    /// The squares that count towards mobility.
    useful: Bitboard,
    blocked_pawns: Bitboard,
    can_castle: bool,
    reach: AttackInfo,
}

impl Survey<'_> {
    #[inline(always)]
    fn ours(&self, role: Role) -> Bitboard {
        self.position.pieces(self.us, role)
    }

    /// Counts what every piece has, and returns its mobility.
    #[inline(always)]
    fn visit(&mut self, role: Role, at: Square, attacked: Bitboard, sink: &mut impl Sink) -> usize {
        let (placement, mobility) = match role {
            Role::Knight => (Term::KnightSquare, Term::KnightMobility),
            Role::Bishop => (Term::BishopSquare, Term::BishopMobility),
            Role::Rook => (Term::RookSquare, Term::RookMobility),
            _ => (Term::QueenSquare, Term::QueenMobility),
        };
        let moves = (attacked & self.useful).count() as usize;
        sink.add_one(self.us, Term::Material, role.index());
        sink.add_one(self.us, placement, table_entry(self.us, at));
        sink.add_one(self.us, mobility, moves);

        let near_king = attacked & self.reach.king_zone;
        self.reach.king_attackers[role.index() - 1] += i32::from(near_king.any());
        self.reach.king_attacks += near_king.count() as i32;
        self.reach.record(role, attacked);
        moves
    }

    #[inline(always)]
    fn knights(&mut self, sink: &mut impl Sink) {
        let (position, us) = (self.position, self.us);
        for square in self.ours(Role::Knight) {
            self.visit(Role::Knight, square, attacks::knight(square), sink);
            sink.add(us, Term::KnightTropism, 0, square.distance(position.king(!us)) as i32);
            sink.add(us, Term::MinorFromKing, 0, square.distance(position.king(us)) as i32);
        }
    }

    #[inline(always)]
    fn bishops(&mut self, sink: &mut impl Sink) {
        let (position, us) = (self.position, self.us);
        let bishops = self.ours(Role::Bishop);
        // A battery attacks as one, so a bishop sees through its queen.
        let obstacles = position.occupied() ^ self.ours(Role::Queen);
        for square in bishops {
            self.visit(Role::Bishop, square, attacks::bishop(square, obstacles), sink);
            sink.add(us, Term::MinorFromKing, 1, square.distance(position.king(us)) as i32);

            let in_the_way = self.ours(Role::Pawn) & same_shade(square);
            sink.add_each(us, Term::BishopPawns, 0, in_the_way & !self.blocked_pawns);
            sink.add_each(us, Term::BishopPawns, 1, in_the_way & self.blocked_pawns);
            let past_pieces = attacks::bishop(square, position.by_role(Role::Pawn));
            sink.add_if(us, Term::BishopLongDiagonal, 0, (past_pieces & CENTRE).has_several());
        }
        sink.add_if(us, Term::BishopPair, 0, on_both_shades(bishops));
        let shut_in = attacks::pawns(us, position.pieces(!us, Role::Pawn));
        sink.add_each(us, Term::TrappedBishop, 0, bishops & relative(us, BISHOP_TRAPS) & shut_in);
    }

    #[inline(always)]
    fn minor_posts(&self, their_pawn_attacks: Bitboard, sink: &mut impl Sink) {
        let us = self.us;
        let (knights, bishops) = (self.ours(Role::Knight), self.ours(Role::Bishop));
        let contestable = their_pawn_attacks | their_pawn_attacks.ahead(!us);
        let outposts = relative(us, OUTPOST_ZONE) & !contestable;
        let backed = self.reach.by(Role::Pawn);
        for (row, minors) in [(0, knights), (2, bishops)] {
            sink.add_each(us, Term::Outpost, row, minors & outposts & !backed);
            sink.add_each(us, Term::Outpost, row + 1, minors & outposts & backed);
        }
        let behind_pawns = self.position.by_role(Role::Pawn).forward(!us);
        sink.add_each(us, Term::MinorBehindPawn, 0, (knights | bishops) & behind_pawns);
    }

    #[inline(always)]
    fn rooks(&mut self, sink: &mut impl Sink) {
        let (position, us) = (self.position, self.us);
        let obstacles = position.occupied() ^ self.ours(Role::Rook) ^ self.ours(Role::Queen);
        for square in self.ours(Role::Rook) {
            let moves = self.visit(Role::Rook, square, attacks::rook(square, obstacles), sink);
            let file_pawns = position.by_role(Role::Pawn) & Bitboard::from(square.file());
            if (file_pawns & position.by_color(us)).is_empty() {
                sink.add_one(us, Term::RookFile, usize::from(file_pawns.is_empty()));
            } else if moves <= 3 && !self.can_castle {
                sink.add_if(us, Term::TrappedRook, 0, is_cornered(square, position.king(us)));
            }
        }
    }

    #[inline(always)]
    fn queens(&mut self, sink: &mut impl Sink) {
        for square in self.ours(Role::Queen) {
            self.visit(Role::Queen, square, attacks::queen(square, self.position.occupied()), sink);
        }
    }
}

/// Whether the rook stands between its king and the nearer side of the board.
#[inline(always)]
fn is_cornered(rook: Square, king: Square) -> bool {
    let (rook_file, king_file) = (rook.file().index(), king.file().index());
    rook.rank() == king.rank() && (king_file < 4) == (rook_file < king_file)
}
