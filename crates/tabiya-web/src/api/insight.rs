//! The evaluation of a position with its reasons, and hints.

use std::cmp::Reverse;

use serde_json::{Value, json};
use tabiya_board::{Color, Position};
use tabiya_logistic::{Feature, Logistic};
use tabiya_personality::Class;
use tabiya_search::Limits;

use super::engine::Engine;
use super::error::{Answer, ApiError};
use super::game::About;
use super::limits;
use super::view;

/// A short search cannot tell fewer centipawns than these from nothing.
pub(super) const BALANCED_WITHIN: i32 = 50;
const FEATURES_SHOWN: usize = 4;

pub(super) fn evaluate(engine: &Engine, request: &About) -> Answer {
    let game = request.game.replay()?;
    let score = engine.quick_score(&game);
    let for_white = if game.position().side_to_move() == Color::White { score } else { -score };
    let class = Class::of(for_white);
    Ok(json!({
        "score": view::score(for_white),
        "personality": { "white": personality(class), "black": personality(class.opposite()) },
        "features": features(&engine.config().evaluation().logistic, game.position()),
    }))
}

pub(super) fn hint(engine: &Engine, request: &About) -> Answer {
    let game = request.game.unfinished()?;
    let best = engine.search(&game, &Limits::nodes(limits::HINT_NODES)).best_move();
    Ok(view::ply(game.position(), best.ok_or_else(|| ApiError::invalid("there is no move"))?))
}

pub(super) fn personality(class: Class) -> Value {
    let plan = match class {
        Class::Tal => "attack",
        Class::CapablancaTal => "steady pressure",
        Class::Capablanca => "manoeuvring",
        Class::PetrosianCapablanca => "some caution",
        Class::Petrosian => "defence",
    };
    json!({ "name": class.name(), "plan": plan })
}

/// The largest contributions to the logistic evaluation, from White's view.
fn features(logistic: &Logistic, position: &Position) -> Value {
    let sign = if position.side_to_move() == Color::White { 1.0 } else { -1.0 };
    let mut parts: Vec<(&str, i32)> = Vec::new();
    for contribution in logistic.explain(position).contributions {
        let name = label(contribution.feature);
        let cp = (sign * contribution.centipawns).round() as i32;
        match parts.iter_mut().find(|(other, _)| *other == name) {
            Some((_, sum)) => *sum += cp,
            None => parts.push((name, cp)),
        }
    }
    parts.retain(|&(_, cp)| cp != 0);
    parts.sort_by_key(|&(_, cp)| Reverse(cp.abs()));
    parts.iter().take(FEATURES_SHOWN).map(|(name, cp)| json!({ "name": name, "cp": cp })).collect()
}

/// Features that are one thing to a player share a label, and are added up.
fn label(feature: Feature) -> &'static str {
    match feature {
        Feature::Bias | Feature::Phase => "Having the move",
        Feature::Pawns | Feature::PawnsByPhase => "Pawns",
        Feature::Knights => "Knights",
        Feature::Bishops => "Bishops",
        Feature::Rooks | Feature::RooksByPhase => "Rooks",
        Feature::Queens | Feature::QueensByPhase => "Queens",
        Feature::Center => "The centre",
        Feature::Activity => "Piece activity",
        Feature::KingShield => "King's shelter",
        Feature::PawnStructure => "Pawn structure",
        Feature::PassedPawns => "Passed pawns",
        Feature::Tempo => "Threats",
    }
}
