//! The terms that depend only on pawns and kings, and so can be cached.

use tabiya_board::{Bitboard, Color, File, Position, Role, attacks};

use super::geometry::{beside, folded_file, rank_of, relative, table_entry};
use crate::sink::Sink;
use crate::terms::Term;

const SPACE_ZONE: Bitboard = Bitboard(0x3c3c_3c00);

/// Counts the terms that depend on the pawns alone, and returns both sides' passed pawns.
#[inline(always)]
pub(crate) fn structure(position: &Position, sink: &mut impl Sink) -> Bitboard {
    side_structure(position, Color::White, sink) | side_structure(position, Color::Black, sink)
}

#[inline(always)]
fn side_structure(position: &Position, us: Color, sink: &mut impl Sink) -> Bitboard {
    let ours = position.pieces(us, Role::Pawn);
    let theirs = position.pieces(!us, Role::Pawn);
    let their_attacks = attacks::pawns(!us, theirs);
    let (in_front, behind) = (ours.ahead(us), ours.ahead(!us));
    let opposed = theirs.ahead(!us);

    let doubled = ours & behind;
    let isolated = ours & !beside(ours | in_front | behind);
    let supportable = beside(ours | in_front);
    let backward = ours & !isolated & !supportable & (theirs | their_attacks).forward(!us);
    let leaders = ours & !opposed & !doubled;
    let passed = leaders & !beside(opposed);
    let supported = attacks::pawns(us, ours);

    sink.add_each(us, Term::Material, Role::Pawn.index(), ours);
    sink.add_each(us, Term::Space, 0, relative(us, SPACE_ZONE) & behind & !ours & !their_attacks);
    sink.add_each(us, Term::Doubled, 0, doubled);
    for (entry, files) in [(0, opposed), (1, !opposed)] {
        sink.add_each(us, Term::Isolated, entry, isolated & files);
        sink.add_each(us, Term::Backward, entry, backward & files);
    }

    for square in ours {
        // Pawns never stand on the first rank, so their tables start at the second.
        let rank = rank_of(us, square) - 1;
        sink.add_one(us, Term::PawnSquare, table_entry(us, square) - 4);
        sink.add_if(us, Term::Supported, rank, supported.contains(square));
        sink.add_if(us, Term::Phalanx, rank, beside(ours).contains(square));
    }
    for square in leaders {
        let rank = rank_of(us, square) - 1;
        if passed.contains(square) {
            sink.add_one(us, Term::Passed, rank);
            sink.add_one(us, Term::PassedFile, folded_file(square));
        } else {
            let neighbours = beside(Bitboard::from(square.file()));
            let guard_posts = neighbours & beside(Bitboard::from(square).ahead(us));
            let helpers = ours & neighbours & !guard_posts;
            sink.add_if(
                us,
                Term::Candidate,
                rank,
                helpers.count() >= (theirs & guard_posts).count(),
            );
        }
    }
    passed
}

/// Counts the pawns of both sides on the three files around the king of `us`.
#[inline(always)]
pub(crate) fn shelter(position: &Position, us: Color, sink: &mut impl Sink) {
    // Turn the board so that we are White. Pawns behind the king neither shield nor threaten it.
    let king = position.king(us).relative_to(us);
    let not_behind = Bitboard(u64::MAX << (8 * king.rank().index()));
    let ours = relative(us, position.pieces(us, Role::Pawn)) & not_behind;
    let theirs = relative(us, position.pieces(!us, Role::Pawn)) & not_behind;

    let middle = king.file().index().clamp(1, 6);
    for &file in &File::ALL[middle - 1..=middle + 1] {
        let squares = Bitboard::from(file);
        let (shield, stormer) = (lowest_rank(ours & squares), lowest_rank(theirs & squares));
        let row = 7 * file.index().min(7 - file.index());
        sink.add_one(us, Term::Shelter, row + shield);
        if shield > 0 && stormer == shield + 1 {
            sink.add_one(us, Term::BlockedStorm, stormer);
        } else {
            sink.add_one(us, Term::Storm, row + stormer);
        }
        if file == king.file() && shield == 0 {
            sink.add_one(us, Term::KingFile, usize::from(stormer == 0));
        }
    }
}

/// The rank index of the lowest pawn, or 0 if there is none.
#[inline(always)]
fn lowest_rank(pawns: Bitboard) -> usize {
    pawns.first().map_or(0, |square| square.rank().index())
}
