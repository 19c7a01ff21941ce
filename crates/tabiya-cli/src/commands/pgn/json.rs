//! A game as one JSON object.

use serde_json::{Map, Value, json};
use tabiya_board::CastlingMode;
use tabiya_pgn::{Advantage, GameRecord, Line, Ply};

pub(super) fn game_json(game: &GameRecord) -> Value {
    let mut tags = Map::new();
    for (name, value) in game.tags.iter() {
        tags.entry(name).or_insert(value.into());
    }
    let mut object = line_json(&game.line, game.castling_mode());
    object["tags"] = tags.into();
    object["start_fen"] = game.line.start().to_string().into();
    object["final_fen"] = game.line.end().to_string().into();
    object["result"] = game.result().map_or("*".into(), |result| result.to_string()).into();
    object
}

fn line_json(line: &Line, mode: CastlingMode) -> Value {
    let (mut moves, mut uci, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (position, ply)) in line.replay().enumerate() {
        moves.push(ply.mv().map_or("--".into(), |mv| position.san(mv).to_string()));
        uci.push(ply.mv().map_or("0000".into(), |mv| position.uci(mv, mode).to_string()));
        let mut note = notes_json(ply, mode);
        if !note.is_empty() {
            note.insert("index".into(), index.into());
            notes.push(Value::from(note));
        }
    }
    let mut object = json!({ "moves": moves, "uci": uci });
    if !line.intro.is_empty() {
        object["intro"] = line.intro.as_str().into();
    }
    if !notes.is_empty() {
        object["notes"] = notes.into();
    }
    object
}

fn notes_json(ply: &Ply, mode: CastlingMode) -> Map<String, Value> {
    let notes = ply.notes();
    let variations = ply.variations().iter().map(|variation| {
        let mut object = line_json(&variation.line, mode);
        if !variation.afterword.is_empty() {
            object["afterword"] = variation.afterword.as_str().into();
        }
        object
    });
    let (score_name, score) = match notes.eval.map(|eval| eval.advantage) {
        Some(Advantage::Mate(moves)) => ("mate", Some(moves.into())),
        Some(Advantage::Centipawns(centipawns)) => ("cp", Some(centipawns.into())),
        None => ("cp", None),
    };
    let fields: [(_, Option<Value>); 6] = [
        (score_name, score),
        ("depth", notes.eval.and_then(|eval| eval.depth).map(Value::from)),
        ("clock", notes.clock.map(|clock| clock.as_secs_f64().into())),
        ("nags", (!notes.nags.is_empty()).then(|| notes.nags.iter().map(|nag| nag.0).collect())),
        ("comment", (!notes.comment.is_empty()).then(|| notes.comment.as_str().into())),
        ("variations", (!ply.variations().is_empty()).then(|| variations.collect())),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
