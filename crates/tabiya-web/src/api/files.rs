//! The games or positions in a file, or in pasted text.

use serde_json::{Value, json};
use tabiya_pgn::{EpdReader, Format, GameRecord, Input, MovePath, Reader};

use super::error::{Answer, ApiError};
use super::game::fen;
use super::{limits, tree};

/// A game, with what the reader had to say about its text.
type Found = Result<(GameRecord, Vec<String>), String>;

/// A row for each game or position. A bad one is listed with its fault.
pub(super) fn list(file: &[u8]) -> Answer {
    let rows: Vec<_> = read(file)?
        .take(limits::FILE_GAMES + 1)
        .map(|found| found.map(|(game, _)| row(&game)))
        .collect();
    if rows.iter().all(Result::is_err) {
        let first = rows.into_iter().find_map(Result::err);
        return Err(ApiError::invalid(first.as_deref().unwrap_or("there is no game or position")));
    }
    check_count(rows.len())?;
    Ok(rows.into_iter().map(|row| row.unwrap_or_else(|error| json!({ "error": error }))).collect())
}

/// The game in row `index` of the list.
pub(super) fn import(file: &[u8], index: &str) -> Answer {
    let missing = || ApiError::invalid("there is no such game or position");
    let index = index.parse().map_err(|_| missing())?;
    let (record, warnings) =
        read(file)?.nth(index).ok_or_else(missing)?.map_err(ApiError::Invalid)?;
    let mut game = tree::describe(&record, &MovePath::default())?;
    game["warnings"] = warnings.into();
    Ok(game)
}

pub(super) fn check_count(games: usize) -> Result<(), ApiError> {
    if games > limits::FILE_GAMES {
        let limit = limits::FILE_GAMES;
        return Err(ApiError::invalid(format!(
            "the file has more than the limit of {limit} games"
        )));
    }
    Ok(())
}

pub(super) fn write(games: &[GameRecord]) -> Result<String, ApiError> {
    games.iter().map(|game| game.to_pgn().map_err(ApiError::invalid)).collect()
}

fn row(record: &GameRecord) -> Value {
    let tag = |name| record.tags.get(name).unwrap_or_default();
    let plies = record.line.plies().len();
    json!({
        "white": tag("White"),
        "black": tag("Black"),
        "event": tag("Event"),
        "date": record.tags.get("Date").or_else(|| record.tags.get("UTCDate")).unwrap_or_default(),
        "result": record.result().map(|result| result.to_string()),
        "fen": (plies == 0).then(|| fen(record.line.start())),
    })
}

fn open(file: &[u8]) -> Result<Input<'_>, ApiError> {
    // The reader would unpack these, to a size that the limit on a request does not bound.
    if let [0x1f, 0x8b, ..] | [0xfd, b'7', ..] | [0x28, 0xb5, ..] | [_, 0x2a, 0x4d, 0x18, ..] = file
    {
        return Err(ApiError::invalid("this file is compressed; unpack it first"));
    }
    Ok(Input::new(file))
}

pub(super) fn games(file: &[u8]) -> Result<Reader<'_>, ApiError> {
    open(file).map(Reader::from)
}

pub(super) fn read(file: &[u8]) -> Result<Box<dyn Iterator<Item = Found> + '_>, ApiError> {
    let mut input = open(file)?;
    if input.format() == Format::Pgn && !resembles_fen(file) {
        let mut games = Reader::from(input);
        return Ok(Box::new(std::iter::from_fn(move || next_game(&mut games))));
    }
    Ok(Box::new(EpdReader::from(input).map(|line| match line {
        Ok(epd) => Ok((GameRecord::new(epd.position), Vec::new())),
        Err(error) => Err(error.to_string()),
    })))
}

fn next_game(games: &mut Reader<'_>) -> Option<Found> {
    let mut warnings = Vec::new();
    let game = games.next_noting(|skipped| warnings.push(skipped.to_string()))?;
    warnings.extend(games.warnings().iter().map(ToString::to_string));
    if games.is_cut_short() {
        warnings.push("the text ends before the game's result, so moves may be missing".into());
    }
    Some(game.map(|game| (game, warnings)).map_err(|error| error.to_string()))
}

/// A FEN with a rank too few is still better explained as a FEN than as a game.
fn resembles_fen(file: &[u8]) -> bool {
    let word = file.trim_ascii().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    word.split(|&byte| byte == b'/').count() > 4
        && word.iter().all(|&byte| byte == b'/' || byte.is_ascii_alphanumeric())
}
