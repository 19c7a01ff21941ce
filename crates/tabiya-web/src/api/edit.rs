//! Changes to a game's moves, notes and tags.

use std::time::Duration;

use serde::Deserialize;
use tabiya_board::{Arrow, Color, GameResult};
use tabiya_pgn::{Cursor, GameRecord, Line, MovePath, Nag, Variation};

use super::error::{Answer, ApiError};
use super::tree;
use super::view::Side;

#[derive(Deserialize)]
pub(super) struct Request {
    pgn: String,
    /// From the start, which of the moves to follow at each step. The main one is 0.
    #[serde(default)]
    path: Vec<usize>,
    /// Each applies at the place where the one before it ended.
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Edit {
    /// Follows a move in SAN or UCI notation, and first adds it if it is new.
    Play(String),
    /// Moves the variation that the place is in one rank up.
    Promote,
    MainLine,
    /// Prepares for a move that must not lengthen the main line.
    StepAside,
    Remove,
    Comment(String),
    /// The comment before the first move of a variation.
    Intro(String),
    Glyphs(Vec<u8>),
    /// In milliseconds.
    Clock(Option<u64>),
    /// Adds an arrow or a circle such as `Ge2e4`, or takes it away.
    Shape(String),
    /// Without a value, the tag is removed.
    Tag(String, Option<String>),
    /// Ends the main line here with this result.
    Finish(String),
    /// Ends it here because this side's flag fell.
    Timeout(Side),
}

pub(super) fn edit(request: &Request) -> Answer {
    let mut record = tree::read(&request.pgn)?;
    let mut cursor = record.cursor();
    if !request.path.iter().all(|&choice| cursor.enter(choice)) {
        return Err(ApiError::invalid("the game has no move at that path"));
    }
    let mut place = cursor.path().clone();
    for edit in &request.edits {
        let old_ending = tree::ending(&record);
        place = apply(&mut record, &place, edit)?;
        // A result that the rules gave comes and goes with its moves. Any other is the user's.
        let sets_result = matches!(edit, Edit::Finish(_) | Edit::Timeout(_));
        if !sets_result && tree::ending(&record) != old_ending {
            record.set_result(record.to_game().and_then(|game| Some(game.ending()?.result())));
        }
    }
    tree::describe(&record, &place)
}

fn apply(record: &mut GameRecord, place: &MovePath, edit: &Edit) -> Result<MovePath, ApiError> {
    let no_move = || ApiError::invalid("that needs a move, and this is the start");
    let mut cursor = record.cursor();
    cursor.go_to(place);
    match edit {
        Edit::Play(text) => drop(cursor.play_san(text).map_err(ApiError::invalid)?),
        Edit::Promote => promote(&mut cursor),
        Edit::MainLine => cursor.promote_to_main_line(),
        Edit::StepAside => return step_aside(record, place),
        Edit::Remove => cursor.remove().then_some(()).ok_or_else(no_move)?,
        Edit::Comment(text) => *cursor.comment_mut() = text.as_str().into(),
        Edit::Intro(text) => {
            let elsewhere =
                || ApiError::invalid("only a line's first move has a comment before it");
            *cursor.intro_mut().ok_or_else(elsewhere)? = text.as_str().into();
        }
        Edit::Glyphs(nags) => {
            cursor.notes_mut().ok_or_else(no_move)?.nags = nags.iter().copied().map(Nag).collect();
        }
        Edit::Clock(time) => {
            cursor.notes_mut().ok_or_else(no_move)?.clock = time.map(Duration::from_millis);
        }
        Edit::Shape(text) => toggle_shape(&mut cursor, text.parse().map_err(ApiError::invalid)?),
        Edit::Tag(name, value) => {
            return set_tag(record, name, value.as_deref()).map(|()| place.clone());
        }
        Edit::Finish(result) => {
            return finish(record, place, result.parse().map_err(ApiError::invalid)?);
        }
        Edit::Timeout(side) => {
            let other = !Color::from(*side);
            let can_win = !cursor.position().has_insufficient_material(other);
            record.tags.set("Termination", "time forfeit");
            return finish(
                record,
                place,
                if can_win { GameResult::won_by(other) } else { GameResult::Draw },
            );
        }
    }
    Ok(cursor.path().clone())
}

fn promote(cursor: &mut Cursor<'_>) {
    let mut steps_back = 0;
    while !cursor.promote() && cursor.back() {
        steps_back += 1;
    }
    for _ in 0..steps_back {
        cursor.forward();
    }
}

fn toggle_shape(cursor: &mut Cursor<'_>, shape: Arrow) {
    let comment = cursor.comment_mut();
    let mut shapes: Vec<_> = comment.arrows().collect();
    let is_new = !shapes.contains(&shape);
    shapes.retain(|other| (other.from, other.to) != (shape.from, shape.to));
    shapes.extend(is_new.then_some(shape));
    comment.set_arrows(shapes);
}

fn set_tag(record: &mut GameRecord, name: &str, value: Option<&str>) -> Result<(), ApiError> {
    if ["FEN", "SetUp", "Variant"].iter().any(|fixed| fixed.eq_ignore_ascii_case(name)) {
        return Err(ApiError::invalid(format!(
            "the moves depend on the tag {name}, so it cannot be changed"
        )));
    }
    match (name, value) {
        ("Result", None | Some("*")) => record.set_result(None),
        ("Result", Some(result)) => {
            record.set_result(Some(result.parse().map_err(ApiError::invalid)?));
        }
        (_, Some(value)) => record.tags.set(name, value),
        (_, None) => record.tags.remove(name),
    }
    Ok(())
}

/// Moves that were taken back may still follow `place`. They are kept beside the last move.
fn finish(
    record: &mut GameRecord,
    place: &MovePath,
    result: GameResult,
) -> Result<MovePath, ApiError> {
    record.set_result(Some(result));
    if !(1..record.line.plies().len()).contains(&place.ply_count()) {
        return Ok(place.clone());
    }
    let repeat = repeat(record, place)?;
    let notes = record.line.get(place).map(|ply| ply.notes().clone());
    let mut cursor = record.cursor();
    cursor.go_to(&repeat);
    cursor.promote_to_first();
    if let Some((own, notes)) = cursor.notes_mut().zip(notes) {
        *own = notes;
    }
    Ok(cursor.path().clone())
}

/// Goes to the variation that repeats the move at `place`, and first adds it if there is none.
fn step_aside(record: &mut GameRecord, place: &MovePath) -> Result<MovePath, ApiError> {
    let known = record.line.get(place).and_then(|ply| {
        let repeats = |other: &Variation| {
            other.line.plies().first().is_some_and(|first| first.mv() == ply.mv())
        };
        ply.variations().iter().position(repeats)
    });
    known.map_or_else(|| repeat(record, place), |rank| Ok(place.variation(rank)))
}

/// Adds a variation that repeats the main line's move at `place`. PGN has no other way to hold moves
/// that follow a game's end.
fn repeat(record: &mut GameRecord, place: &MovePath) -> Result<MovePath, ApiError> {
    let elsewhere = || ApiError::invalid("that needs a move of the main line");
    let index =
        place.ply_count().checked_sub(1).filter(|_| place.is_main_line()).ok_or_else(elsewhere)?;
    let (before, ply) = record.line.replay().nth(index).ok_or_else(elsewhere)?;
    let (mut line, rank) = (Line::new(before), ply.variations().len());
    match ply.mv() {
        Some(mv) => line.push(mv).ok(),
        None => line.push_null(),
    };
    record.line.add_variation(index, line).map_err(ApiError::invalid)?;
    Ok(place.variation(rank))
}
