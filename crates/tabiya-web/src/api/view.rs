//! All that the page needs to show a game without knowing the rules.

use std::fmt::Write;

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::{CastlingMode, Color, Move, MoveKind, Position, SanError};
use tabiya_eval::Score;

use super::Answer;
use super::game::{About, GameText, ending, fen, uci};
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub(super) struct Typed {
    game: GameText,
    text: String,
}

pub(super) fn view(request: &About) -> Answer {
    let game = request.game.replay()?;
    let (position, ending) = (game.position(), ending(&game));
    let plies = game.positions().iter().zip(game.moves()).map(|(before, &mv)| ply(before, mv));
    let legal = position.legal_moves().into_iter().filter(|_| ending.is_none());
    Ok(json!({
        "start": frame(game.start()),
        "plies": plies.collect::<Value>(),
        "legal": legal.map(|mv| ply(position, mv)).collect::<Value>(),
        "ending": ending.map(|(result, reason)| json!({ "result": result, "reason": reason })),
    }))
}

/// Reads a typed move. Those in a hurry leave out the capital, which only `b` needs.
pub(super) fn parse(request: &Typed) -> Answer {
    let position = *request.game.unfinished()?.position();
    let text = request.text.trim();
    let mut letters = text.chars();
    let capitalised = letters.next().map(|first| first.to_ascii_uppercase()).into_iter();
    let retries: [String; 2] = [capitalised.chain(letters).collect(), text.to_ascii_uppercase()];
    let readings = [text, &retries[0], &retries[1]].map(|text| position.parse_san(text));
    // A reading that is at least a move says best what is wrong.
    let rank = |reading: &Result<_, _>| match reading {
        Ok(_) => 0,
        Err(SanError::Malformed(_)) => 2,
        Err(_) => 1,
    };
    let mv = readings.into_iter().min_by_key(rank).ok_or_else(|| Refusal::invalid("no move"))?;
    Ok(ply(&position, mv.map_err(Refusal::invalid)?))
}

/// A move, with the position after it.
pub(super) fn ply(before: &Position, mv: Move) -> Value {
    let after = before.play_unchecked(mv);
    // Castling is stored as the king taking its rook. Only in standard chess is the king's own
    // destination sure not to be an ordinary move too.
    let is_castling = mv.kind() == MoveKind::Castle;
    let to = if is_castling { before.castling_targets(mv).0 } else { mv.to() };
    let mut targets = vec![mv.to().to_string()];
    if is_castling && before.castling_mode() == CastlingMode::Standard {
        targets.push(to.to_string());
    }
    let mut ply = frame(&after);
    ply["uci"] = uci(before, mv).into();
    ply["san"] = before.san(mv).to_string().into();
    ply["spoken"] = spoken(before, mv, &after).into();
    ply["color"] = side(before.side_to_move()).into();
    ply["number"] = before.fullmove_number().into();
    ply["from"] = mv.from().to_string().into();
    ply["to"] = to.to_string().into();
    ply["targets"] = targets.into();
    ply["promotion"] = mv.promotion().map(|role| role.to_string()).into();
    ply["capture"] = before.captured(mv).is_some().into();
    ply
}

pub(super) fn score(for_white: Score) -> Value {
    json!({ "cp": for_white.raw(), "mate": for_white.mate_moves() })
}

pub(super) fn side(color: Color) -> &'static str {
    if color == Color::White { "white" } else { "black" }
}

fn frame(position: &Position) -> Value {
    let us = position.side_to_move();
    let check = position.in_check().then(|| position.king(us).to_string());
    json!({ "fen": fen(position), "turn": side(us), "check": check })
}

/// A move in words, since a screen reader makes nothing of SAN.
fn spoken(before: &Position, mv: Move, after: &Position) -> String {
    let (role, from, to) = (before.mover(mv).role(), mv.from(), mv.to());
    let mut text = match (mv.kind(), before.captured(mv)) {
        (MoveKind::Castle, _) if to.file() > from.file() => "castles kingside".into(),
        (MoveKind::Castle, _) => "castles queenside".into(),
        (MoveKind::EnPassant, _) => format!("pawn {from} takes en passant on {to}"),
        (_, Some(victim)) => format!("{role} {from} takes {victim} on {to}"),
        (_, None) => format!("{role} {from} to {to}"),
    };
    if let Some(role) = mv.promotion() {
        let _ = write!(text, ", promotes to {role}");
    }
    if after.in_check() {
        text.push_str(if after.is_checkmate() { ", checkmate" } else { ", check" });
    }
    text
}
