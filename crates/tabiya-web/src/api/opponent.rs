//! The opponent's move, and its answer to a draw offer.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tabiya_board::Color;
use tabiya_personality::{Class, Personality};
use tabiya_player::{Played, Source};
use tabiya_search::{Limits, TimeLeft};
use tabiya_skill::{ChoiceKind, Level, SkillStyle};

use super::engine::Engine;
use super::error::{Answer, ApiError};
use super::game::GameText;
use super::{limits, view};

/// The default style. All the others are the engine's.
pub(super) const HUMAN_STYLE: &str = "Human";
/// The engine's style that follows the score.
pub(super) const AUTO_STYLE: &str = "Auto";
/// The opponent takes a draw when it is worse by this many centipawns.
const DRAW_WHEN_WORSE_BY: i32 = 100;
/// From this move on it also takes one when it is no more than slightly better.
const DRAW_FROM_MOVE: u32 = 30;
const SLIGHTLY_BETTER: i32 = 25;

#[derive(Deserialize)]
pub(super) struct Request {
    game: GameText,
    level: Level,
    /// The player's own choice, if the bandit is trying `level` in its place.
    chosen: Option<Level>,
    seed: u64,
    style: Option<String>,
    /// The opponent's time left and its increment, in milliseconds.
    clock: Option<(u64, u64)>,
}

#[derive(Deserialize)]
pub(super) struct DrawOffer {
    game: GameText,
    /// The side that is asked.
    to: view::Side,
}

pub(super) fn reply(engine: &Engine, request: &Request) -> Answer {
    let Request { ref game, level, chosen, seed, ref style, clock } = *request;
    let game = game.unfinished()?;
    let position = game.position();
    // A few moves from the level below would spoil the mate that the chosen one promises.
    let level = chosen.filter(|chosen| chosen.shows_technique(position)).unwrap_or(level);
    let mut limits = Limits::nodes(limits::FULL_STRENGTH_NODES);
    limits.clock = clock.map(|(left, increment)| {
        TimeLeft::new(Duration::from_millis(left), Duration::from_millis(increment), None)
    });
    let (style, personality) = read_style(style.as_deref().unwrap_or(HUMAN_STYLE))?;
    let config = engine
        .config()
        .clone()
        .with_level(level)
        .with_skill_style(style)
        .with_personality(personality);
    // A game has one seed, so taking a move back does not roll the dice again.
    let played = engine.play(config, &game, &limits, seed ^ position.key().0);
    let Played { mv, source, .. } = played.ok_or_else(|| ApiError::invalid("there is no move"))?;
    let kind = match source {
        Source::Human => "human",
        Source::Book => "book",
        Source::Neighbours => "neighbours",
        Source::Search(ChoiceKind::Sampled) => "sampled",
        Source::Search(ChoiceKind::Slip) => "slip",
        _ => "best",
    };
    Ok(json!({ "ply": view::ply(position, mv), "source": { "kind": kind, "level": level } }))
}

pub(super) fn draw(engine: &Engine, offer: &DrawOffer) -> Answer {
    let game = offer.game.unfinished()?;
    let (position, score) = (game.position(), engine.quick_score(&game).raw());
    let own = if position.side_to_move() == Color::from(offer.to) { score } else { -score };
    let is_late = position.fullmove_number() >= DRAW_FROM_MOVE;
    Ok(json!({ "accepted": own <= if is_late { SLIGHTLY_BETTER } else { -DRAW_WHEN_WORSE_BY } }))
}

fn read_style(name: &str) -> Result<(SkillStyle, Option<Personality>), ApiError> {
    let class = Class::ALL.into_iter().find(|class| class.name() == name);
    match (name, class) {
        (HUMAN_STYLE, _) => Ok((SkillStyle::Human, None)),
        (AUTO_STYLE, _) => Ok((SkillStyle::Engine, Some(Personality::auto()))),
        (_, Some(class)) => Ok((SkillStyle::Engine, Some(Personality::forced(class)))),
        _ => Err(ApiError::invalid(format!("there is no style {name:?}"))),
    }
}
