//! FEN and PGN, in and out.

use serde_json::{Value, json};
use tabiya_board::Position;
use tabiya_pgn::{EpdReader, Format, GameRecord, Input, Ply, Reader};

use super::game::{About, GameText};
use super::{Answer, view};
use crate::limits;
use crate::refusal::Refusal;

/// A game, with what the reader had to say about its text.
type Found = Result<(GameRecord, Vec<String>), String>;

/// Lists the games or positions of a file. A bad one is listed with its fault.
pub(super) fn import(file: &[u8]) -> Answer {
    // The reader would unpack these, to a size that the limit on a request does not bound.
    if let [0x1f, 0x8b, ..] | [0xfd, b'7', ..] | [0x28, 0xb5, ..] | [_, 0x2a, 0x4d, 0x18, ..] = file
    {
        return Err(Refusal::invalid("this file is compressed; unpack it first"));
    }
    let mut found = read(file);
    let entries: Vec<_> = found.by_ref().take(limits::IMPORTED_GAMES).map(describe).collect();
    if entries.iter().all(Result::is_err) {
        let first = entries.into_iter().find_map(Result::err);
        return Err(Refusal::invalid(first.as_deref().unwrap_or("there is no game or position")));
    }
    let games = entries.into_iter().map(|it| it.unwrap_or_else(|error| json!({ "error": error })));
    Ok(json!({ "games": games.collect::<Value>(), "more": found.next().is_some() }))
}

pub(super) fn export(request: &About) -> Answer {
    Ok(json!({ "pgn": request.game.to_record()?.to_pgn().map_err(Refusal::invalid)? }))
}

fn read(file: &[u8]) -> Box<dyn Iterator<Item = Found> + '_> {
    let mut input = Input::new(file);
    if input.format() == Format::Pgn && !resembles_fen(file) {
        let mut games = Reader::from(input);
        return Box::new(std::iter::from_fn(move || next_game(&mut games)));
    }
    Box::new(EpdReader::from(input).map(|line| match line {
        Ok(epd) => Ok((untagged(epd.position), Vec::new())),
        Err(error) => Err(error.to_string()),
    }))
}

fn next_game(games: &mut Reader<'_>) -> Option<Found> {
    let mut warnings = Vec::new();
    let game = games.next_noting(|skipped| warnings.push(skipped.to_string()))?;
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

fn untagged(position: Position) -> GameRecord {
    let mut record = GameRecord::new(position);
    record.tags = tabiya_pgn::Tags::default();
    record
}

fn describe(found: Found) -> Result<Value, String> {
    let (record, warnings) = found?;
    Ok(json!({
        "game": GameText::from_record(&record).map_err(|refusal| refusal.reason)?,
        "turn": view::side(record.line.end().side_to_move()),
        "warnings": warnings,
        "abridged": record.line.plies().iter().any(has_more_than_a_comment),
    }))
}

fn has_more_than_a_comment(ply: &Ply) -> bool {
    let notes = ply.notes();
    !(ply.variations().is_empty() && notes.nags.is_empty())
        || notes.eval.is_some()
        || notes.clock.is_some()
}
