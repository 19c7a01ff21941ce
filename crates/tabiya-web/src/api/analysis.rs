//! The best lines of a position.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::{Color, Position};
use tabiya_search::{Limits, Line};

use super::engine::Engine;
use super::error::Answer;
use super::game::GameText;
use super::{limits, view};

/// The end of a long line is searched least, and does not fit on the page.
const SHOWN_PLIES: usize = 12;

#[derive(Deserialize)]
pub(super) struct Request {
    game: GameText,
    lines: usize,
    milliseconds: u64,
}

/// The page deepens the lines by asking again with more time, which needs nothing of a transport
/// but a request and its answer.
pub(super) fn analyse(engine: &Engine, request: &Request) -> Answer {
    let game = request.game.replay()?;
    let time = Duration::from_millis(request.milliseconds).min(limits::ANALYSIS_TIME);
    let limits = Limits::move_time(time).with_lines(request.lines.clamp(1, limits::ANALYSIS_LINES));
    let outcome = engine.deepen(&game, &limits);
    let lines = outcome.lines.iter().filter(|line| !line.moves.is_empty());
    Ok(json!({
        "depth": outcome.depth,
        "lines": lines.map(|line| describe(*game.position(), line)).collect::<Value>(),
    }))
}

fn describe(mut position: Position, line: &Line) -> Value {
    let for_white = if position.side_to_move() == Color::White { line.score } else { -line.score };
    let plies = line.moves.iter().take(SHOWN_PLIES).map(|&mv| {
        let ply = view::ply(&position, mv);
        position.advance_unchecked(mv);
        ply
    });
    json!({ "score": view::score(for_white), "plies": plies.collect::<Value>() })
}
