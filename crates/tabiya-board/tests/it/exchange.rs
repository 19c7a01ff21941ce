use crate::position;

#[test]
fn exchanges_are_valued_by_what_each_side_would_take() {
    for (what, fen, san, value) in [
        ("a loose pawn", "4k3/8/8/3p4/8/8/8/3RK3 w", "Rxd5", 100),
        ("a defended pawn", "4k3/8/4p3/3p4/8/8/8/3RK3 w", "Rxd5", -400),
        ("a quiet blunder", "4k3/8/4p3/8/8/8/8/3QK3 w", "Qd5", -900),
        ("a rook behind a rook", "3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5", 100),
        ("a battery on each side", "3rk3/3r4/8/3p4/8/8/3R4/3RK3 w", "Rxd5", -400),
        ("a bishop behind a pawn", "4k3/8/5n2/3p4/4P3/5B2/8/4K3 w", "exd5", 100),
        ("a king that may recapture", "8/8/4k3/3p4/8/8/8/3RK3 w", "Rxd5", -400),
        ("a king that may not", "8/8/4k3/3p4/8/8/3R4/3RK3 w", "Rxd5", 100),
        ("a file opened en passant", "3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6", 100),
        ("a safe promotion", "8/P6k/8/8/8/8/8/4K3 w", "a8=Q", 800),
        ("a guarded promotion", "7r/P6k/8/8/8/8/8/4K3 w", "a8=Q", -100),
        ("a recapture that promotes", "7k/8/8/8/8/7K/1p6/n6R w", "Rxa1", -1000),
        ("castling", "4k3/8/8/8/8/8/8/4K2R w K", "O-O", 0),
    ] {
        let position = position(fen);
        let mv = position.parse_san(san).unwrap();
        assert_eq!(position.exchange_value(mv), value, "{what}");
        for (threshold, holds) in
            [(i32::MIN, true), (value, true), (value + 1, false), (i32::MAX, false)]
        {
            assert_eq!(position.exchange_at_least(mv, threshold), holds, "{what} at {threshold}");
        }
    }
}
