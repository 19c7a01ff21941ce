//! Checks against published suites, read from the folder that `TABIYA_DATA` names.

use std::path::Path;
use std::{env, fs};

use tabiya_board::{Game, PerftCase, SanError, perft};

use crate::position;

fn read(name: &str) -> String {
    let path = Path::new(&env::var("TABIYA_DATA").expect("TABIYA_DATA is set")).join(name);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

#[test]
#[ignore = "needs TABIYA_DATA"]
fn perft_suites_pass_to_depth_four() {
    for (suite, unreachable) in [("standard.epd", 0), ("fischer.epd", 0), ("tricky.perft", 1)] {
        let cases = PerftCase::read_all(&read(&format!("perft/{suite}"))).unwrap();
        assert!(cases.len() > 20);
        assert_eq!(
            cases.iter().filter(|case| case.position.is_none()).count(),
            unreachable,
            "{suite}"
        );
        for case in cases {
            let Some(position) = case.position else { continue };
            for (depth, leaves) in case.counts.into_iter().filter(|&(depth, _)| depth <= 4) {
                assert_eq!(perft(&position, depth), leaves, "{suite}, line {}", case.line);
            }
        }
    }
}

#[test]
#[ignore = "needs TABIYA_DATA"]
fn polyglot_keys_match_shakmaty() {
    let table = read("polyglot/zobrist.csv");
    let rows: Vec<_> =
        table.lines().filter_map(|row| row.strip_prefix("chess,")?.split_once(',')).collect();
    assert_eq!(rows.len(), 100);
    for (moves, wide_key) in rows {
        let mut game = Game::default();
        for uci in moves.split_whitespace() {
            game.play_uci(uci).unwrap();
        }
        let wide_key = u128::from_str_radix(wide_key.trim_start_matches("0x"), 16).unwrap();
        assert_eq!(game.position().polyglot_key(), wide_key as u64, "{moves}");
    }
}

#[test]
#[ignore = "needs TABIYA_DATA"]
fn exchange_values_match_leorik() {
    let suite = read("suites/see.epd");
    assert!(suite.lines().count() > 60);
    let differs = |line: &&str| {
        let fields: Vec<_> = line.split(';').map(str::trim).collect();
        let position = position(fields[0]);
        // One row's move is ambiguous; either piece gives its value.
        let moves = match position.parse_san(fields[1]) {
            Err(SanError::Ambiguous { origins, to, .. }) => origins
                .into_iter()
                .map(|from| position.find_move(from, to, None).unwrap())
                .collect(),
            parsed => vec![parsed.unwrap()],
        };
        moves.iter().any(|&mv| position.exchange_value(mv).to_string() != fields[2])
    };
    // The suite has Black recapture with the bishop there, though cxd1=Q wins more.
    let differing: Vec<_> = suite.lines().filter(differs).collect();
    assert!(
        matches!(differing[..], [row] if row.starts_with("8/8/8/1k6/6b1/4N3/")),
        "{differing:?}"
    );
}
