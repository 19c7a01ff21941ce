//! Reports as JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::report::Report;
use crate::spsa::Spsa;
use crate::standings::Standings;
use crate::stats::{EloModel, Rating, Sprt, Verdict};

impl Report<'_> {
    /// The report as one JSON object. An open end of an error bar is `null`.
    pub fn to_json(&self) -> String {
        let standings = self.standings;
        let players: Vec<_> = self.ratings().rows().iter().map(|r| player(r, standings)).collect();
        let head_to_head = self.head_to_head.as_ref().map(|two| {
            let (normalized, margin) = two.games.normalized_elo().unzip();
            json!({
                "first": two.names[0], "second": two.names[1],
                "wins": two.games.wins, "draws": two.games.draws, "losses": two.games.losses,
                "pairs": two.games.pairs,
                "elo": two.lead.elo, "plus": two.lead.plus, "minus": two.lead.minus,
                "los": two.games.likelihood_of_superiority(),
                "normalized_elo": normalized, "normalized_margin": margin,
            })
        });
        let report = json!({
            "games": standings.games(),
            "distinct": standings.distinct_games(),
            "adjudicated": standings.adjudicated(),
            "players": players,
            "head_to_head": head_to_head,
            "sprt": self.sprt.map(|sprt| self.test(sprt)),
        });
        report.to_string()
    }

    fn test(&self, sprt: Sprt) -> Value {
        let ((elo0, elo1), (lower, upper)) = (sprt.hypotheses(), sprt.thresholds());
        json!({
            "elo0": elo0, "elo1": elo1,
            "model": if sprt.model() == EloModel::Normalized { "normalized" } else { "logistic" },
            "llr": sprt.llr(self.sample.pairs), "lower": lower, "upper": upper,
            "pairs": self.sample.pairs, "repeated": self.sample.repeated, "failed": self.sample.failed,
            "verdict": self.verdict().map(|v| if v == Verdict::AcceptH1 { "H1" } else { "H0" }),
            "obstacle": self.obstacle().map(|obstacle| obstacle.to_string()),
        })
    }
}

fn player(row: &Rating, standings: &Standings) -> Value {
    let kinds = standings.forfeits().get(&row.name).into_iter().flatten();
    let forfeits: BTreeMap<_, _> = kinds.map(|(kind, count)| (kind.key(), count)).collect();
    json!({
        "name": row.name, "elo": row.elo, "plus": row.plus, "minus": row.minus,
        "games": row.games, "score": row.score, "opposition": row.opposition, "draws": row.draws,
        "group": row.group + 1,
        "forfeits": forfeits,
        "warnings": standings.warnings().get(&row.name).unwrap_or(&0),
    })
}

impl Spsa {
    /// The games played and each parameter's name, start and value, as one JSON object.
    pub fn to_json(&self) -> String {
        let parameters: Vec<_> = (self.parameters().iter().zip(self.values()))
            .map(|(it, value)| json!({ "name": it.name, "start": it.start, "value": value }))
            .collect();
        json!({ "games": self.played(), "total": self.games(), "parameters": parameters })
            .to_string()
    }
}
