//! The features of a position that all its moves share.

use tabiya_board::{CastlingSide, Color, Role};

use super::control::dearest;
use super::{Board, Rows, Value, role_at, seen_by};

pub(super) fn describe(board: &Board, rows: &mut Rows) {
    let position = &board.position;
    let us = position.side_to_move();
    let material = |side| {
        let values = Role::ALL.into_iter().zip([1, 3, 3, 5, 9]);
        values.map(|(role, value)| value * position.pieces(side, role).count() as i32).sum::<i32>()
    };
    for side in [us, !us] {
        let men = position.by_color(side);
        rows.add_each(men, |at| Value::from(role_at(position, at)).and(seen_by(us, at)));
        rows.add(Value::bucket(material(side), [1, 3, 6, 10, 14, 18, 22, 26, 30, 33, 36, 38, 39]));
        let [short, long] =
            CastlingSide::ALL.map(|wing| position.castling_rook(side, wing).is_some());
        rows.add(Value::from(short).and(long).and(position.pieces(side, Role::Queen).any()));
        rows.add(dearest(position, board.of(side).en_prise).into());
    }
    rows.add(Value::bucket(
        material(us) - material(!us),
        [-9, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 10],
    ));
    rows.add(Value::from(us == Color::White).and(position.in_check()));
    rows.add(Value::bucket(position.halfmove_clock().min(100) as i32, [1, 2, 4, 10]));
}
