//! The review of a game, and the verdict on a second try at one of its moves.

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_analysis::{Analyst, Review};
use tabiya_board::{Color, Game};
use tabiya_pgn::GameRecord;
use tabiya_search::Limits;

use super::engine::Engine;
use super::error::{Answer, ApiError};
use super::game::About;
use super::{limits, tree, view};

#[derive(Deserialize)]
pub(super) struct Request {
    pgn: String,
}

pub(super) fn review(engine: &Engine, request: &Request) -> Answer {
    let review = search(engine, &tree::read(&request.pgn)?)?;
    let positions = review.positions().iter().map(|assessment| {
        json!({ "score": view::score(assessment.white_score()), "points": assessment.white_points() })
    });
    Ok(json!({
        "positions": positions.collect::<Value>(),
        "mistakes": mistakes(&review),
        "summary": { "white": summary(&review, Color::White), "black": summary(&review, Color::Black) },
        "pgn": annotated(&review).to_pgn().map_err(ApiError::invalid)?,
    }))
}

/// Grades the last move of a game as a review would. A good move has no grade.
pub(super) fn judge(engine: &Engine, request: &About) -> Answer {
    let mut game = request.game.replay()?;
    let mv = game.undo().ok_or_else(|| ApiError::invalid("there is no move to judge"))?;
    let mut alone = Game::from(*game.position());
    alone.play(mv).map_err(ApiError::invalid)?;
    let review = search(engine, &GameRecord::from(&alone))?;
    let judgement = review.moves().first().and_then(|played| played.judgement);
    Ok(json!({ "grade": judgement.map(|grade| grade.to_string().to_lowercase()) }))
}

fn search(engine: &Engine, record: &GameRecord) -> Result<Review, ApiError> {
    let share = limits::REVIEW_NODES / (record.line.plies().len() as u64 + 1);
    let limits = Limits::nodes(share.min(limits::REVIEW_NODES_EACH));
    engine
        .with_searcher(|searcher| {
            Analyst::new(searcher, limits, engine.control).review(record, |_| {})
        })
        .map_err(|_| ApiError::Stopped)
}

/// The scores that a game came with may be from a far longer search than ours, so they stay.
fn annotated(review: &Review) -> GameRecord {
    let mut game = review.annotated();
    for (index, ply) in review.game().line.plies().iter().enumerate() {
        if let Some(notes) = game.line.notes_mut(index) {
            notes.eval = ply.notes().eval.or(notes.eval);
        }
    }
    game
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
        "accuracy": summary.accuracy,
        "inaccuracies": summary.inaccuracies,
        "mistakes": summary.mistakes,
        "blunders": summary.blunders,
    })
}
