//! Where a move goes: its squares, the kings, the pawns and the piece's scope.

use tabiya_board::{Bitboard, Color, MoveKind, Position, Role, Square, attacks};

use super::{Change, Rows, Value, distance, seen_by};

pub(super) fn describe(change: &Change<'_>, rows: &mut Rows) {
    let &Change { mv, us, from, to, .. } = change;
    let (before, after, piece) = (&change.before.position, &change.after.position, change.piece());
    // These two come first, since they are the keys.
    rows.add(piece.and(seen_by(us, from)));
    rows.add(piece.and(seen_by(us, to)));

    let rank = |square: Square| square.rank().relative_to(us).index() as i32;
    let advance = Value::bucket(rank(to) - rank(from), [-3, -1, 0, 1, 2, 4]);
    let sideways = Value::capped(from.file().index().abs_diff(to.file().index()), 4);
    rows.add(piece.and(advance).and(sideways));
    let kind = Value::capped(mv.kind().index(), 4);
    rows.add_if(mv.kind() != MoveKind::Normal, kind.and(mv.promotion() == Some(Role::Queen)));
    rows.add_if(
        before.castling_mask() != after.castling_mask(),
        piece.and(mv.kind() == MoveKind::Castle),
    );

    for king in [before.king(us), before.king(!us)] {
        let approach = Value::bucket(to.distance(king) as i32 - from.distance(king) as i32, [0, 1]);
        rows.add(piece.and(distance(to, king)).and(approach));
    }
    let zone = attacks::king(after.king(!us));
    let pressure = Value::capped((after.attacks(to) & zone).count(), 4);
    let flights = zone & !after.by_color(!us) & !change.after.of(us).attacked;
    rows.add_if(pressure.case > 0, piece.and(pressure).and(Value::capped(flights.count(), 4)));

    let scope = |position: &Position, square| {
        let free = !position.by_color(us) & !change.before.of(!us).by_pawns;
        Value::bucket((position.attacks(square) & free).count() as i32, [2, 4, 6, 9])
    };
    rows.add(piece.and(scope(before, from)).and(scope(after, to)));
    describe_pawns(change, rows);
}

fn describe_pawns(change: &Change<'_>, rows: &mut Rows) {
    let &Change { us, role, from, to, .. } = change;
    let (before, after, piece) = (&change.before.position, &change.after.position, change.piece());
    let [ours, theirs] = [us, !us].map(|side| after.pieces(side, Role::Pawn));
    let (here, file) = (Bitboard::from(to), Bitboard::from(to.file()));
    let (beside, ahead) = (file.east() | file.west(), here.ahead(us));

    let can_be_chased = (theirs & (ahead.east() | ahead.west())).any();
    let is_chased_at_once = (theirs & attacks::pawn(us, to).forward(us)).any();
    let chase = Value::capped(u8::from(can_be_chased) + u8::from(is_chased_at_once), 3);
    rows.add(piece.and((ours & file & !here).any()).and((theirs & file).any()).and(chase));

    let [our_passers, their_passers] = [us, !us].map(|side| passers(after, side));
    let rank = Value::capped(to.rank().relative_to(us).index(), 8);
    let shape = rank.and(our_passers.contains(to)).and((ours & beside).any());
    rows.add_if(role == Role::Pawn, shape.and(change.after.of(us).by_pawns.contains(to)));
    // A pawn that is taken back by a pawn changes the structure on both sides.
    rows.add_if(change.victim == Some(Role::Pawn), piece.and(passers(before, !us).contains(to)));

    for (side, passers) in [(us, our_passers), (!us, their_passers)] {
        let path = passers.ahead(side);
        let relation = piece.and(path.contains(to)).and((after.attacks(to) & path).any());
        rows.add_if(passers.any(), relation.and((passers & file).any()));
    }
    for pawns in [ours, theirs, their_passers] {
        let nearest = |square: Square| pawns.into_iter().map(|at| at.distance(square) as i32).min();
        let steps = (role == Role::King).then(|| nearest(to).zip(nearest(from))).flatten();
        let (now, earlier) = steps.unwrap_or_default();
        rows.add_if(
            steps.is_some(),
            Value::capped(now, 5).and(Value::bucket(now - earlier, [0, 1])),
        );
    }
}

fn passers(position: &Position, side: Color) -> Bitboard {
    let barred = position.pieces(!side, Role::Pawn).ahead(!side);
    position.pieces(side, Role::Pawn) & !(barred | barred.east() | barred.west())
}
