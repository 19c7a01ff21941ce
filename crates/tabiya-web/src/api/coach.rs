//! Shows the bandit an exchange of moves, and reports its advice.

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::Game;
use tabiya_skill::{Arm, Bandit, Level, quality};

use super::engine::Engine;
use super::error::{Answer, ApiError};
use super::game::GameText;

#[derive(Deserialize)]
pub(super) struct Request {
    level: Level,
    automatic: bool,
    bandit: Option<Bandit>,
    exchange: Option<Exchange>,
}

/// A game that ends in the opponent's move, made at `level`, and the player's reply.
#[derive(Deserialize)]
struct Exchange {
    game: GameText,
    level: Level,
}

pub(super) fn coach(engine: &Engine, request: Request) -> Answer {
    let mut bandit = request.bandit.unwrap_or_else(|| Bandit::new(request.level));
    bandit.set_level(request.level);
    bandit.set_automatic(request.automatic);
    // Whoever asks for full strength wants it on every move.
    let explores = request.automatic || request.level != Level::FULL;
    // After a change of level, the exchange may belong to another arm than the one due.
    if let Some(exchange) = request.exchange.filter(|it| explores && it.level == bandit.opponent())
    {
        let [player, opponent] = judge(engine, exchange.game.replay()?)?;
        bandit.record(player, opponent);
    }
    let arms = bandit.arms().map(|report| {
        let name = match report.arm {
            Arm::Easier => "Easier",
            Arm::Keep => "Keep",
            Arm::Harder => "Harder",
        };
        json!({ "name": name, "level": report.level, "pulls": report.pulls, "closeness": report.closeness })
    });
    Ok(json!({
        "bandit": bandit,
        "level": bandit.level(),
        "explores": explores,
        "opponent": if explores { bandit.opponent() } else { bandit.level() },
        "suggestion": bandit.suggestion().filter(|_| explores),
        "arms": arms.collect::<Value>(),
    }))
}

/// The qualities of the last move and the one before, from the scores on either side of each.
fn judge(engine: &Engine, mut game: Game) -> Result<[f64; 2], ApiError> {
    let mut qualities = [0.0; 2];
    let mut after = engine.quick_score(&game);
    for judged in &mut qualities {
        game.undo().ok_or_else(|| ApiError::invalid("an exchange needs two moves"))?;
        let before = engine.quick_score(&game);
        *judged = quality(before, -after);
        after = before;
    }
    Ok(qualities)
}
