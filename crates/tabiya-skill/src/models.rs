//! Tabiya's own evaluations, as each level knows them.

use tabiya_hce::{Group, Weights};
use tabiya_logistic::{Feature, Logistic};

use crate::{Skill, SkillStyle};

/// Below this rating, pawn structure and king safety count for nothing.
const POSITIONAL_FROM: u32 = 1050;
const NETWORK_FROM: u32 = 1500;

impl Skill {
    /// The share of the score to take from the logistic one of the [`models`](Self::models).
    pub const LOGISTIC_SHARE: f32 = 0.25;

    /// The embedded hand-crafted weights and logistic model, less what this rating does not know.
    /// `None` if it searches with a network, as the human style always does.
    pub fn models(self) -> Option<(Weights, Logistic)> {
        if self.style() == SkillStyle::Human || self.rating() >= NETWORK_FROM {
            return None;
        }
        let (weights, logistic) = (Weights::default(), Logistic::default());
        Some(if self.rating() >= POSITIONAL_FROM {
            (weights, logistic)
        } else {
            (
                weights.without(Group::PawnStructure).without(Group::KingSafety),
                logistic.without(Feature::PawnStructure).without(Feature::KingShield),
            )
        })
    }
}
