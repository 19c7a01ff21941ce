//! Writing a refereed game as PGN.

use std::time::SystemTime;

use tabiya_board::Color;
use tabiya_pgn::{Eval, GameRecord, Notes};
use tabiya_protocol::ScoreText;

use crate::referee::{Conclusion, MoveInfo, Referee};
use crate::schedule::Pairing;
use crate::{Match, tags};

/// The record of a game that we refereed.
pub(crate) fn write(
    settings: &Match,
    pairing: Pairing,
    referee: &Referee,
    end: &Conclusion,
) -> GameRecord {
    let game = &referee.game;
    let mut record = GameRecord::with_castling_mode(*game.start(), settings.castling_mode());
    record.set_result(Some(end.result));

    let tags = &mut record.tags;
    let now = humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH))
        .to_string();
    tags.set("Event", tags::EVENT);
    tags.set("Date", now[..10].replace('-', "."));
    tags.set("Round", pairing.round);
    tags.set(tags::NUMBER, pairing.number);
    tags.set("GameEndTime", now);
    let controls = referee.players.map(|player| player.limits.time_control);
    match controls {
        [Some(white), Some(black)] if white == black => tags.set("TimeControl", white),
        [None, None] => tags.set("TimeControl", "-"),
        _ => tags.set("TimeControl", "?"),
    }
    for (side, player) in referee.players.iter().enumerate() {
        tags.set(tags::SIDES[side], &player.name);
        tags.set(&format!("{}Limits", tags::SIDES[side]), player.limits);
        if referee.warning_counts[side] > 0 {
            tags.set(tags::WARNINGS[side], referee.warning_counts[side]);
        }
    }
    tags.set("Termination", end.termination.tag());
    tags.set(tags::PLIES, game.moves().len());

    let book_plies = game.moves().len() - referee.infos.len();
    for (ply, (&mv, position)) in game.moves().iter().zip(game.positions()).enumerate() {
        let notes = record.line.push(mv).expect("a game holds only legal moves");
        match ply.checked_sub(book_plies) {
            Some(index) => annotate(notes, &referee.infos[index], position.side_to_move()),
            None => notes.comment.push("book"),
        }
    }
    match record.line.last_notes_mut() {
        Some(notes) => notes.comment.push(&end.reason),
        None => record.line.intro.push(&end.reason),
    }
    record
}

fn annotate(notes: &mut Notes, info: &MoveInfo, side: Color) {
    let sign = if side == Color::White { 1 } else { -1 };
    // `%eval` scores the position after the move, where the mover's mate is one move nearer.
    let eval = info.score.and_then(|score| match score {
        ScoreText::Centipawns(centipawns) => {
            Some(Eval::centipawns(centipawns.saturating_mul(sign)))
        }
        ScoreText::Mate(0 | 1) => None,
        ScoreText::Mate(moves) => {
            Some(Eval::mate((moves - i32::from(moves > 0)).saturating_mul(sign)))
        }
    });
    notes.eval = eval.map(|eval| eval.with_depth(info.depth));
    notes.clock =
        info.remaining.map(|time| std::time::Duration::from_millis(time.as_millis() as u64));
    let (seconds, millis) = (info.elapsed.as_secs(), info.elapsed.subsec_millis());
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    notes.comment.push(&format!("[%emt {hours}:{minutes:02}:{seconds:02}.{millis:03}]"));
    if let Some(nodes) = info.nodes {
        notes.comment.push(&format!("[%nodes {nodes}]"));
    }
    notes.comment.push(info.comment.as_deref().unwrap_or_default());
}
