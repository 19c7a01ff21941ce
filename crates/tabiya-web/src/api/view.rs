//! All that the page needs to show a game without knowing the rules.

use std::fmt::Write;

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::{
    CastlingMode, CastlingSide, Color, Ending, Game, Move, MoveKind, Position, Role, SanError,
    Square,
};
use tabiya_eval::Score;

use super::error::{Answer, ApiError};
use super::game::{About, GameText, fen, uci};

#[derive(Deserialize)]
pub(super) struct Typed {
    game: GameText,
    text: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Side {
    White,
    Black,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        match side {
            Side::White => Self::White,
            Side::Black => Self::Black,
        }
    }
}

pub(super) fn view(request: &About) -> Answer {
    let game = request.game.replay()?;
    let position = game.position();
    Ok(json!({
        "legal": position.legal_moves().into_iter().map(|mv| ply(position, mv)).collect::<Value>(),
        "premoves": premoves(position),
        "ending": ending(&game),
    }))
}

/// How the rules end the game, or null.
pub(super) fn ending(game: &Game) -> Value {
    let describe = |ending: Ending| json!({ "result": ending.result().to_string(), "reason": ending.to_string() });
    game.ending().map(describe).into()
}

/// Where each piece of the side that waits might go next, whatever stands in its way now.
fn premoves(position: &Position) -> Value {
    let us = !position.side_to_move();
    let can_castle = |side| position.castling_rook(us, side).is_some();
    let (forward, pawn_rank) = if us == Color::White { (1, 1) } else { (-1, 6) };
    let pieces = position.piece_map().filter(|(_, piece)| piece.color() == us);
    let moves = pieces.map(|(from, piece)| {
        let targets = Square::ALL.into_iter().filter(|&to| {
            let right = to.file() as i32 - from.file() as i32;
            let up = to.rank() as i32 - from.rank() as i32;
            let (is_straight, is_diagonal) = (right * up == 0, right.abs() == up.abs());
            to != from
                && match piece.role() {
                    Role::Pawn if right == 0 && from.rank() as i32 == pawn_rank => matches!(up * forward, 1 | 2),
                    Role::Pawn => up == forward && right.abs() <= 1,
                    Role::Knight => (right * up).abs() == 2,
                    Role::Bishop => is_diagonal,
                    Role::Rook => is_straight,
                    Role::Queen => is_straight || is_diagonal,
                    Role::King if (right, up) == (2, 0) => can_castle(CastlingSide::King),
                    Role::King if (right, up) == (-2, 0) => can_castle(CastlingSide::Queen),
                    Role::King => right.abs() <= 1 && up.abs() <= 1,
                }
        });
        json!({ "from": from.to_string(), "targets": targets.map(|to| to.to_string()).collect::<Value>() })
    });
    moves.collect()
}

/// Reads a typed move. Those in a hurry leave out the capital, which only `b` needs.
pub(super) fn parse(request: &Typed) -> Answer {
    let position = *request.game.replay()?.position();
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
    let mv = readings.into_iter().min_by_key(rank).ok_or_else(|| ApiError::invalid("no move"))?;
    Ok(ply(&position, mv.map_err(ApiError::invalid)?))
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

pub(super) fn frame(position: &Position) -> Value {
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
