//! The review of a game.

use hyper::StatusCode;
use serde_json::{Value, json};
use tabiya_analysis::{Analyst, Review};
use tabiya_board::Color;
use tabiya_search::{Control, Limits, Stopwatch};

use super::game::About;
use super::{Answer, view};
use crate::engine::Engine;
use crate::limits;
use crate::refusal::Refusal;

pub(super) fn review(engine: &Engine, request: &About) -> Answer {
    let record = request.game.to_record()?;
    let share = limits::REVIEW_NODES / (record.line.plies().len() as u64 + 1);
    let limits = Limits::nodes(share.min(limits::REVIEW_NODES_EACH));
    let control = Control { clock: &Stopwatch::start(), signals: engine.signals };
    let review = Analyst::new(&mut engine.config.searcher(), limits, control)
        .review(&record, |_| {})
        .map_err(|stopped| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, stopped))?;
    let positions = review.positions().iter().map(|assessment| {
        json!({ "score": view::score(assessment.white_score()), "points": assessment.white_points() })
    });
    Ok(json!({
        "positions": positions.collect::<Value>(),
        "mistakes": mistakes(&review),
        "summary": { "white": summary(&review, Color::White), "black": summary(&review, Color::Black) },
        "pgn": review.annotated().to_pgn().map_err(Refusal::invalid)?,
    }))
}

fn mistakes(review: &Review) -> Value {
    let moves = (1..).zip(review.moves().iter().zip(review.positions()));
    let judged = moves.filter_map(|(ply, (played, before))| {
        let judgement = played.judgement?;
        Some(json!({
            "ply": ply,
            "grade": judgement.to_string().to_lowercase(),
            "mark": judgement.mark(),
            "better": before.line.first().map(|&mv| view::ply(&before.position, mv)),
        }))
    });
    judged.collect()
}

fn summary(review: &Review, side: Color) -> Value {
    let summary = review.summary(side);
    json!({
        "moves": summary.moves,
        "best": summary.best_moves,
        "inaccuracies": summary.inaccuracies,
        "mistakes": summary.mistakes,
        "blunders": summary.blunders,
    })
}
