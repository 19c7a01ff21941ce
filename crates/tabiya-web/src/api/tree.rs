//! A whole game for the page: its PGN, which the page stores, and its tree, which the page shows.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::Position;
use tabiya_pgn::{Advantage, Comment, GameRecord, Line, MovePath, Ply};

use super::error::{Answer, ApiError, check_limit};
use super::game::GameText;
use super::{limits, view};

/// A game of one line. Version 1 of the page's saved state holds its game in this form.
#[derive(Deserialize)]
pub(super) struct NewGame {
    #[serde(flatten)]
    line: GameText,
    #[serde(default)]
    tags: Vec<(String, String)>,
    /// By the number of moves before them.
    #[serde(default)]
    comments: BTreeMap<usize, String>,
    result: Option<String>,
}

pub(super) fn create(game: &NewGame) -> Answer {
    check_limit(game.tags.len(), limits::TAGS, "tags")?;
    let mut record = GameRecord::from(&game.line.replay()?);
    for (name, value) in &game.tags {
        record.tags.set(name, value);
    }
    if let Some(result) = &game.result {
        record.set_result(Some(result.parse().map_err(ApiError::invalid)?));
    }
    let mut cursor = record.cursor();
    for (&ply, text) in &game.comments {
        if !cursor.go_to(&MovePath::main_line(ply)) {
            return Err(ApiError::invalid(format!("there is no ply {ply} for its comment")));
        }
        cursor.comment_mut().push(text);
    }
    describe(&record, &MovePath::default())
}

pub(super) fn read(pgn: &str) -> Result<GameRecord, ApiError> {
    check_limit(pgn.len(), limits::GAME_BYTES, "bytes")?;
    let record: GameRecord = pgn.parse().map_err(ApiError::invalid)?;
    check_limit(record.line.walk().count(), limits::GAME_PLIES, "plies")?;
    check_limit(record.tags.iter().len(), limits::TAGS, "tags")?;
    Ok(record)
}

/// The game as a list of nodes, of which the first is the start and `at` is the one at `place`.
/// A node comes after its parent, and siblings come in order of rank.
pub(super) fn describe(record: &GameRecord, place: &MovePath) -> Answer {
    let pgn = record.to_pgn().map_err(ApiError::invalid)?;
    // The page stores only the text, so a text that would not open again is never handed out.
    let record = read(&pgn)?;
    let mut start = view::frame(record.line.start());
    add_comment(&mut start, &record.line.intro);
    let mut nodes = vec![start];
    let mut indices = HashMap::from([(MovePath::default(), 0)]);
    // The variation that each path opens, noted when its parent line is visited.
    let mut openings = HashMap::new();
    for (path, before, ply) in record.line.walk() {
        let mut node = node(&before, ply);
        node["parent"] = path.parent().and_then(|parent| indices.get(&parent).copied()).into();
        if let Some((intro, afterword)) = openings.remove(&path) {
            node["intro"] = Comment::as_str(intro).into();
            node["afterword"] = Comment::as_str(afterword).into();
        }
        for (index, variation) in ply.variations().iter().enumerate() {
            openings.insert(path.variation(index), (&variation.line.intro, &variation.afterword));
        }
        indices.insert(path, nodes.len());
        nodes.push(node);
    }
    let mut answer = json!({
        "pgn": pgn,
        "tags": record.tags.iter().collect::<Vec<_>>(),
        "result": record.result().map(|result| result.to_string()),
        "ending": ending(&record),
        "at": indices.get(place),
    });
    answer["nodes"] = nodes.into();
    Ok(answer)
}

/// How the rules end the main line, or null.
pub(super) fn ending(record: &GameRecord) -> Value {
    record.to_game().as_ref().map(view::ending).into()
}

fn node(before: &Position, ply: &Ply) -> Value {
    let mut node = ply.mv().map_or_else(|| null_move(before), |mv| view::ply(before, mv));
    let notes = ply.notes();
    add_comment(&mut node, &notes.comment);
    node["glyphs"] = notes.nags.iter().map(|nag| nag.0).collect();
    node["clock"] = notes.clock.map(|time| time.as_millis() as u64).into();
    node["score"] = notes.eval.map(|eval| score(eval.advantage)).into();
    node
}

fn add_comment(node: &mut Value, comment: &Comment) {
    node["comment"] = comment.as_str().into();
    node["shapes"] = comment.arrows().map(|arrow| arrow.to_string()).collect();
}

fn null_move(before: &Position) -> Value {
    let mut line = Line::new(*before);
    line.push_null();
    let mut node = view::frame(line.end());
    for (name, value) in
        [("uci", "0000"), ("san", "--"), ("spoken", "passes"), ("from", ""), ("to", "")]
    {
        node[name] = value.into();
    }
    node["color"] = view::side(before.side_to_move()).into();
    node["number"] = before.fullmove_number().into();
    node
}

fn score(advantage: Advantage) -> Value {
    match advantage {
        Advantage::Centipawns(cp) => json!({ "cp": cp, "mate": null }),
        Advantage::Mate(moves) => json!({ "cp": 30_000 * moves.signum(), "mate": moves }),
    }
}
