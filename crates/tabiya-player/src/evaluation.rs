//! The one place where an evaluator is chosen.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use tabiya_hce::{Hce, Weights};
use tabiya_logistic::Logistic;
use tabiya_nnue::{Network, Nnue};
use tabiya_skill::Level;

use crate::evaluator::AnyEvaluator;

/// A kind of evaluator. It reads and prints as its [`name`](Self::name).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EvalKind {
    /// A neural network.
    #[default]
    Nnue,
    /// The hand-crafted evaluation.
    Hce,
    /// The logistic evaluation.
    Logistic,
}

impl EvalKind {
    /// Every kind, the default first.
    pub const ALL: [Self; 3] = [Self::Nnue, Self::Hce, Self::Logistic];

    /// The word for it in options and arguments.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Nnue => "nnue",
            Self::Hce => "hce",
            Self::Logistic => "logistic",
        }
    }
}

impl fmt::Display for EvalKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for EvalKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|kind| kind.name() == text).ok_or_else(|| {
            format!("{text:?} is not one of {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

/// A model of each kind, and which of them plays. The default is the embedded network.
///
/// ```
/// use tabiya_player::{EvalKind, Evaluation};
///
/// let evaluation = Evaluation::default().with_kind(EvalKind::Hce);
/// assert!(evaluation.identity().starts_with("hce "));
/// let evaluator = evaluation.evaluator();
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// The evaluator that plays.
    pub kind: EvalKind,
    /// The network, for [`EvalKind::Nnue`].
    pub network: Arc<Network>,
    /// The weights, for [`EvalKind::Hce`].
    pub weights: Weights,
    /// The model, for [`EvalKind::Logistic`] and for blending.
    pub logistic: Logistic,
    /// The share of the score, from 0 to 1, that the logistic evaluation gives beside another.
    pub logistic_share: f32,
}

impl Default for Evaluation {
    fn default() -> Self {
        Arc::new(Network::embedded()).into()
    }
}

impl From<Arc<Network>> for Evaluation {
    fn from(network: Arc<Network>) -> Self {
        let (weights, logistic) = (Weights::default(), Logistic::default());
        Self { kind: EvalKind::Nnue, network, weights, logistic, logistic_share: 0.0 }
    }
}

impl From<Weights> for Evaluation {
    fn from(weights: Weights) -> Self {
        Self { kind: EvalKind::Hce, weights, ..Self::default() }
    }
}

impl From<Logistic> for Evaluation {
    fn from(logistic: Logistic) -> Self {
        Self { kind: EvalKind::Logistic, logistic, ..Self::default() }
    }
}

impl Evaluation {
    /// The same models, with another kind playing.
    #[must_use]
    pub fn with_kind(self, kind: EvalKind) -> Self {
        Self { kind, ..self }
    }

    /// The evaluator that plays.
    pub fn evaluator(&self) -> AnyEvaluator {
        let base = match self.kind {
            EvalKind::Nnue => AnyEvaluator::Nnue(Nnue::new(Arc::clone(&self.network))),
            EvalKind::Hce => AnyEvaluator::Hce(Hce::new(self.weights.clone())),
            EvalKind::Logistic => return AnyEvaluator::Logistic(self.logistic.clone()),
        };
        base.blended(self.logistic.clone(), self.logistic_share)
    }

    /// A name that changes whenever the scores would, such as `nnue 1a2b3c4d`. Shards record it.
    pub fn identity(&self) -> String {
        let logistic = || crc32fast::hash(self.logistic.to_string().as_bytes());
        let checksum = match self.kind {
            EvalKind::Nnue => self.network.checksum(),
            EvalKind::Hce => weights_checksum(&self.weights),
            EvalKind::Logistic => logistic(),
        };
        let base = format!("{} {checksum:08x}", self.kind);
        if self.logistic_share > 0.0 && self.kind != EvalKind::Logistic {
            format!("{base} with {} of logistic {:08x}", self.logistic_share, logistic())
        } else {
            base
        }
    }

    /// What `level` evaluates with, unless it leaves that to the user's choice.
    pub(crate) fn at_level(&self, level: Level) -> Option<Self> {
        let (weights, logistic) = level.models()?;
        let logistic_share = level.logistic_share();
        Some(Self { kind: EvalKind::Hce, weights, logistic, logistic_share, ..self.clone() })
    }
}

/// Of the numbers alone, so that the text format's comments can change.
fn weights_checksum(weights: &Weights) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    for weight in (0..Weights::COUNT).filter_map(|index| weights.get(index)) {
        checksum.update(&weight.middlegame.to_le_bytes());
        checksum.update(&weight.endgame.to_le_bytes());
    }
    checksum.finalize()
}
