//! Shows the bandit the player's moves and results, and reports its advice.

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::Game;
use tabiya_skill::{Arm, Bandit, Level, Verdict, quality};

use super::engine::Engine;
use super::error::{Answer, ApiError};
use super::game::GameText;
use super::limits::COACH_NODES;

#[derive(Deserialize)]
pub(super) struct Request {
    level: Level,
    automatic: bool,
    bandit: Option<Bandit>,
    /// Tells this game from the player's others.
    #[serde(default)]
    id: u64,
    exchange: Option<Exchange>,
    /// The player's, if the game is over.
    points: Option<f64>,
}

/// A game that ends in the player's move.
#[derive(Deserialize)]
struct Exchange {
    game: GameText,
    /// That of the move before it, if the opponent made one.
    level: Option<Level>,
    #[serde(default)]
    helped: bool,
}

pub(super) fn coach(engine: &Engine, request: Request) -> Answer {
    let Request { level, automatic, bandit, id, exchange, points } = request;
    if let Some(points) = points.filter(|points| !(0.0..=1.0).contains(points)) {
        return Err(ApiError::invalid(format!("{points} points are not from 0 to 1")));
    }
    let mut bandit = bandit.unwrap_or_else(|| Bandit::new(level));
    bandit.set_level(level);
    bandit.set_automatic(automatic);
    // Looking at a finished game must not take the bandit away from the one that it follows.
    if points.is_none() || exchange.is_some() {
        bandit.begin(id);
    }
    let before = bandit.clone();
    if let Some(exchange) = exchange {
        show(engine, &mut bandit, &exchange)?;
    }
    let is_followed = bandit.game() == id;
    if let Some(points) = points.filter(|_| is_followed) {
        bandit.finish(points);
    }
    let verdict = match bandit.verdict() {
        Verdict::Close if is_followed => Some("close"),
        Verdict::OneSided if is_followed => Some("one-sided"),
        _ => None,
    };
    let arms = bandit.arms().map(|report| {
        let name = match report.arm {
            Arm::Easier => "Easier",
            Arm::Keep => "Same",
            Arm::Harder => "Harder",
        };
        json!({ "name": name, "level": report.level, "pulls": report.pulls, "closeness": report.closeness })
    });
    Ok(json!({
        "bandit": bandit,
        "learned": bandit != before,
        "level": bandit.level(),
        "opponent": bandit.opponent(),
        "suggestion": bandit.suggestion(),
        "rating": bandit.estimate().rating(),
        "verdict": verdict,
        "arms": arms.collect::<Value>(),
    }))
}

fn show(engine: &Engine, bandit: &mut Bandit, exchange: &Exchange) -> Result<(), ApiError> {
    let score = |game: &Game| engine.score(game, COACH_NODES);
    let too_short = || ApiError::invalid("an exchange has too few moves");
    let mut game = exchange.game.replay()?;
    let after = -score(&game);
    game.moves().last().ok_or_else(too_short)?;
    if exchange.helped {
        bandit.note_help();
    } else {
        bandit.observe(&engine.resources.people, &game);
        // After a change of level, the exchange may belong to another arm than the one due.
        if exchange.level == Some(bandit.opponent()) {
            game.undo();
            let between = score(&game);
            game.undo().ok_or_else(too_short)?;
            let before = -score(&game);
            bandit.set_standing(before);
            bandit.record(quality(between, after), quality(-before, -between));
        }
    }
    bandit.set_standing(after);
    Ok(())
}
