//! Tabiya's own evaluations, as each level knows them.

use tabiya_hce::{Group, Weights};
use tabiya_logistic::{Feature, Logistic};

use crate::{Knowledge, Level};

impl Level {
    /// The embedded hand-crafted weights and logistic model, less what this level does not know,
    /// to be blended by [`logistic_share`](Self::logistic_share). `None` if it uses a network.
    pub fn models(self) -> Option<(Weights, Logistic)> {
        let (weights, logistic) = (Weights::default(), Logistic::default());
        match self.knowledge() {
            Knowledge::Basic => Some((
                weights.without(Group::PawnStructure).without(Group::KingSafety),
                logistic.without(Feature::PawnStructure).without(Feature::KingShield),
            )),
            Knowledge::HandCrafted => Some((weights, logistic)),
            Knowledge::Network => None,
        }
    }
}
