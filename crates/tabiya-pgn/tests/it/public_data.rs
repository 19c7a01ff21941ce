//! Real files, from the folder that `TABIYA_DATA` names.

use std::path::{Path, PathBuf};

use tabiya_pgn::{Epd, EpdReader, ReadErrorKind, Reader};

fn files(folder: &str) -> Vec<PathBuf> {
    let data = std::env::var_os("TABIYA_DATA").expect("TABIYA_DATA names the public data");
    let mut pending = vec![Path::new(&data).join(folder)];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files.push(path),
        }
    }
    files
}

/// Returns the numbers of games read and of games refused as another variant.
fn round_trip(folder: &str) -> (usize, usize) {
    let (mut read, mut refused) = (0, 0);
    for path in files(folder) {
        for game in Reader::open(&path).unwrap() {
            match game {
                Ok(game) => {
                    assert_eq!(crate::game(&game.to_pgn().unwrap()), game);
                    read += 1;
                }
                Err(error) if matches!(error.kind, ReadErrorKind::Variant(_)) => refused += 1,
                Err(error) => panic!("{}, {error}", path.display()),
            }
        }
    }
    (read, refused)
}

#[test]
#[ignore = "needs TABIYA_DATA"]
fn every_chess_game_survives_a_round_trip() {
    let (read, refused) = round_trip("pgn");
    assert!(read > 1000);
    assert_eq!(refused, 4);
}

#[test]
#[ignore = "needs TABIYA_DATA"]
#[cfg(feature = "compression")]
fn every_tcec_game_survives_a_round_trip() {
    assert_eq!(round_trip("games"), (20_630, 0));
}

#[test]
#[ignore = "needs TABIYA_DATA"]
fn every_epd_line_survives_a_round_trip() {
    let mut count = 0;
    let paths = ["mates", "openings", "perft", "suites"].into_iter().flat_map(files);
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "epd")) {
        for epd in EpdReader::open(&path).unwrap() {
            let epd = epd.unwrap_or_else(|error| panic!("{}, {error}", path.display()));
            epd.best_moves().unwrap_or_else(|error| panic!("{epd}: {error}"));
            assert_eq!(
                epd.mate().unwrap().is_some(),
                path.parent().unwrap().ends_with("mates"),
                "{epd}"
            );
            assert_eq!(epd.to_string().parse::<Epd>().unwrap(), epd);
            count += 1;
        }
    }
    assert!(count > 50_000);
}
