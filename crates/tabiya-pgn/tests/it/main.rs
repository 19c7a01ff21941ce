//! Tests of the public interface.

mod cases;
mod editing;
mod encodings;
mod epd;
mod faults;
mod limits;
mod properties;
mod public_data;
mod reading;
mod selecting;
mod variations;
mod writing;

use std::path::{Path, PathBuf};

use tabiya_pgn::{GameRecord, Reader};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/pgn").join(name)
}

/// All games of a text that has no bad one.
#[track_caller]
fn games(text: impl AsRef<[u8]>) -> Vec<GameRecord> {
    Reader::new(text.as_ref()).collect::<Result<_, _>>().unwrap()
}

#[track_caller]
fn game(text: &str) -> GameRecord {
    let mut games = games(text);
    assert_eq!(games.len(), 1, "{text}");
    games.remove(0)
}

/// The moves of a game as we write them, on one line.
fn movetext(game: &GameRecord) -> String {
    let text = game.to_pgn().unwrap();
    text.trim_end().rsplit("\"]\n\n").next().unwrap().replace('\n', " ")
}

/// Each game's moves, or its error.
fn outcomes(text: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |game: Result<_, tabiya_pgn::ReadError>| {
        game.map_or_else(|error| error.to_string(), |game| movetext(&game))
    };
    Reader::new(text.as_ref()).map(describe).collect()
}
