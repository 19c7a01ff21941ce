//! Endings against a lone king. Scores are centipawns for the strong side.

use tabiya_board::{Bitboard, File, Rank, Role, Square};

use crate::basic_mate::BasicMate;
use crate::ending::{Ending, KNOWN_WIN};
use crate::geometry::{distance, file, rank};
use crate::kpk;

/// What an ending scores that is usually won, but that no rule here proves.
const LIKELY_WIN: i32 = 200;
/// The same with three pawns or a piece ahead. It is within a pawn of a proven win, or a search would
/// give men away to reach one.
const EASY_WIN: i32 = KNOWN_WIN - 50;

pub(crate) fn evaluate(ending: Ending<'_>) -> i32 {
    // A quiescence search never notices stalemate, which is the usual way to spoil these.
    if !ending.is_strong_to_move() && ending.position.is_stalemate() {
        return 0;
    }
    let pawns = ending.men(Role::Pawn);
    let advance: i32 = pawns.into_iter().map(|pawn| 20 * (rank(pawn) - 1)).sum();
    if let Some(mate) = BasicMate::of(ending.position) {
        return KNOWN_WIN + ending.lead() + advance + mating_progress(mate);
    }
    // KK, KNK, KBK and KNNK have no pawn, and no mate that can be forced.
    let Some(leader) = pawns.last() else { return 0 };
    if is_fortress(ending, leader) {
        return 0;
    }
    let (strong, weak) = (ending.strong_king, ending.weak_king);
    let wins_alone = |pawn| kpk::is_win(strong, pawn, weak, ending.is_strong_to_move());
    let progress = advance + 4 * (7 - distance(strong, leader));
    if pawns.into_iter().any(wins_alone) {
        return KNOWN_WIN + ending.lead() + progress;
    }
    let has_piece = ending.position.has_pieces(ending.strong);
    match ending.safe_corner() {
        // KPK is exact, and more pawns on a rook's file hardly help.
        None if !has_piece && !pawns.has_several() => 0,
        Some(_) if !has_piece => 0,
        // The bishop may yet keep the king from the corner.
        Some(corner) => 10 * distance(weak, corner),
        None if has_piece || pawns.count() > 2 => EASY_WIN + ending.lead() + progress,
        None => LIKELY_WIN + ending.lead() + progress,
    }
}

/// Drives the king to the edge or the right corner, and closes in on it. The constant keeps the sum
/// positive, so that a basic mate scores above any win that still needs a promotion.
fn mating_progress(mate: BasicMate) -> i32 {
    300 + 20 * mate.edge + 50 * mate.corner
        - 20 * mate.king_distance
        - 10 * mate.knight_distance
        - mate.room
}

/// The known draws against pawns and at most a minor piece.
fn is_fortress(ending: Ending<'_>, leader: Square) -> bool {
    let (pawns, weak) = (ending.men(Role::Pawn), ending.weak_king);
    let (knights, bishops) = (ending.men(Role::Knight), ending.men(Role::Bishop));
    let corner = Square::new(if file(leader) < 4 { File::A } else { File::H }, Rank::Eighth);
    let is_on_one_file = (pawns & !Bitboard::from(leader.file())).is_empty();
    // A knight cannot guard a rook pawn on the seventh rank and also let the king in, short of
    // stalemate.
    let is_knight_draw = knights.count() == 1
        && bishops.is_empty()
        && is_on_one_file
        && (leader.file(), leader.rank()) == (corner.file(), Rank::Seventh)
        && distance(weak, corner) <= 1;
    is_knight_draw || ending.is_rook_pawn_fortress()
}
