//! The routes under `/api`. Each turns the body of a POST into JSON.

mod coach;
mod game;
mod insight;
mod opponent;
mod review;
mod transfer;
mod view;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabiya_skill::Level;

use crate::engine::Engine;
use crate::limits;
use crate::refusal::Refusal;

type Answer = Result<Value, Refusal>;
pub(crate) type Route = fn(&Engine, &[u8]) -> Answer;

/// The rating of the level that a newcomer to the page meets.
const FIRST_RATING: u32 = 1_000;

pub(crate) fn route(path: &str) -> Option<Route> {
    Some(match path.strip_prefix("/api/")? {
        "setup" => |_, _| Ok(setup()),
        "view" => |_, body| view::view(&read(body)?),
        "parse" => |_, body| view::parse(&read(body)?),
        "evaluate" => |engine, body| insight::evaluate(engine, &read(body)?),
        "hint" => |engine, body| insight::hint(engine, &read(body)?),
        "reply" => |engine, body| opponent::reply(engine, &read(body)?),
        "coach" => |engine, body| coach::coach(engine, read(body)?),
        "review" => |engine, body| review::review(engine, &read(body)?),
        "import" => |_, body| transfer::import(body),
        "export" => |_, body| transfer::export(&read(body)?),
        _ => return None,
    })
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(Refusal::invalid)
}

fn setup() -> Value {
    let describe =
        |level: Level| json!({ "level": level, "name": level.name(), "rating": level.rating() });
    json!({
        "levels": Level::all().map(describe).collect::<Value>(),
        "defaultLevel": Level::nearest(FIRST_RATING),
        "balancedWithin": insight::BALANCED_WITHIN,
        "maxRequestBytes": limits::BODY_BYTES,
    })
}
