//! Explanations of scores, for programs.

use serde_json::{Value, json};
use tabiya_board::Position;
use tabiya_eval::Evaluator;

use crate::evaluator::AnyEvaluator;

impl AnyEvaluator {
    /// An account of the score of `position`, as a JSON object. `eval` names the evaluator, `cp` is the score
    /// for the side to move, and the other fields depend on the evaluator.
    pub fn explain_json(&self, position: &Position) -> Value {
        match self {
            Self::Nnue(nnue) => network_json(position, &nnue.explain(position)),
            Self::Sfnet(sfnet) => stockfish_json(position, &sfnet.explain(position)),
            Self::Hce(hce) => hand_crafted_json(position, &hce.explain(position)),
            Self::Logistic(model) => logistic_json(position, &model.explain(position)),
            Self::Blended(blended) => {
                let (base, logistic, share) = blended.0.parts();
                json!({
                    "eval": "blend",
                    "fen": position.to_string(),
                    "cp": self.clone().evaluate_fresh(position).raw(),
                    "base": base.explain_json(position),
                    "logistic": logistic_json(position, &logistic.explain(position)),
                    "logistic_share": share,
                })
            }
        }
    }
}

fn network_json(position: &Position, explanation: &tabiya_nnue::Explanation) -> Value {
    let pieces = explanation.pieces.iter().map(|worth| {
        json!({
            "square": worth.square.to_string(),
            "piece": worth.piece.letter(),
            "cp": worth.centipawns,
        })
    });
    json!({
        "eval": "nnue",
        "fen": position.to_string(),
        "cp": explanation.score.raw(),
        "score_head": explanation.score_head.raw(),
        "result_head": explanation.result_head.raw(),
        "network": explanation.network,
        "kernel": explanation.kernel,
        "pieces": pieces.collect::<Value>(),
    })
}

fn stockfish_json(position: &Position, explanation: &tabiya_sfnet::Explanation) -> Value {
    let small = explanation.small.as_ref().map(|(network, outputs)| {
        json!({ "network": network, "psqt": outputs.psqt, "positional": outputs.positional })
    });
    json!({
        "eval": "nnue",
        "fen": position.to_string(),
        "cp": explanation.score.raw(),
        "psqt": explanation.outputs.psqt,
        "positional": explanation.outputs.positional,
        "network": explanation.network,
        "kernel": explanation.kernel,
        "small": small,
    })
}

fn hand_crafted_json(position: &Position, explanation: &tabiya_hce::Explanation) -> Value {
    let terms = explanation
        .groups()
        .map(|row| json!({ "name": row.group.name(), "white": row.white, "black": row.black }));
    json!({
        "eval": "hce",
        "fen": position.to_string(),
        "cp": explanation.score().raw(),
        "phase": explanation.phase(),
        "scale": explanation.scale(),
        "terms": terms.collect::<Value>(),
    })
}

fn logistic_json(position: &Position, explanation: &tabiya_logistic::Explanation) -> Value {
    let features = explanation.contributions.iter().map(
        |part| json!({ "name": part.feature.name(), "value": part.value, "cp": part.centipawns }),
    );
    json!({
        "eval": "logistic",
        "fen": position.to_string(),
        "cp": explanation.score.raw(),
        "probability": explanation.probability,
        "features": features.collect::<Value>(),
    })
}
