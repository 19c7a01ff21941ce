//! The one place where an evaluator is chosen.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use tabiya_hce::{Hce, Weights};
use tabiya_logistic::Logistic;
use tabiya_nnue::{Network, Nnue};
use tabiya_sfnet::Sfnet;
use tabiya_skill::Skill;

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

/// A network of any format. Clones share its weights.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnyNetwork {
    /// One of ours, or of Prophet's.
    Tabiya(Arc<Network>),
    /// One of Stockfish's.
    Stockfish(Arc<tabiya_sfnet::Network>),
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
    pub network: AnyNetwork,
    /// The small network that Stockfish 17 and 18 pair with their large one. It is used only
    /// beside a Stockfish network.
    pub small_network: Option<Arc<tabiya_sfnet::Network>>,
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

impl From<AnyNetwork> for Evaluation {
    fn from(network: AnyNetwork) -> Self {
        Self {
            kind: EvalKind::Nnue,
            network,
            small_network: None,
            weights: Weights::default(),
            logistic: Logistic::default(),
            logistic_share: 0.0,
        }
    }
}

impl From<Arc<Network>> for Evaluation {
    fn from(network: Arc<Network>) -> Self {
        AnyNetwork::Tabiya(network).into()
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
            EvalKind::Nnue => self.network_evaluator(),
            EvalKind::Hce => AnyEvaluator::Hce(Hce::new(self.weights.clone())),
            EvalKind::Logistic => return AnyEvaluator::Logistic(self.logistic.clone()),
        };
        base.blended(self.logistic.clone(), self.logistic_share)
    }

    /// A name that changes whenever the scores would, such as `nnue 1a2b3c4d`. Shards record it.
    pub fn identity(&self) -> String {
        let logistic = || crc32fast::hash(self.logistic.to_string().as_bytes());
        let model = match (self.kind, &self.network) {
            (EvalKind::Nnue, AnyNetwork::Tabiya(network)) => format!("{:08x}", network.checksum()),
            (EvalKind::Nnue, AnyNetwork::Stockfish(network)) => match &self.small_network {
                Some(small) => format!("{} and {}", network.name(), small.name()),
                None => network.name(),
            },
            (EvalKind::Hce, _) => format!("{:08x}", weights_checksum(&self.weights)),
            (EvalKind::Logistic, _) => format!("{:08x}", logistic()),
        };
        let base = format!("{} {model}", self.kind);
        if self.logistic_share > 0.0 && self.kind != EvalKind::Logistic {
            format!("{base} with {} of logistic {:08x}", self.logistic_share, logistic())
        } else {
            base
        }
    }

    /// About how many bytes Stockfish's networks take on this many threads. The other models are
    /// too small to count.
    pub fn memory(&self, threads: usize) -> usize {
        let main = match &self.network {
            AnyNetwork::Tabiya(_) => None,
            AnyNetwork::Stockfish(network) => Some(network),
        };
        main.into_iter().chain(&self.small_network).map(|network| network.memory(threads)).sum()
    }

    fn network_evaluator(&self) -> AnyEvaluator {
        match (self.network.clone(), self.small_network.clone()) {
            (AnyNetwork::Tabiya(network), _) => AnyEvaluator::Nnue(Nnue::new(network)),
            (AnyNetwork::Stockfish(network), None) => AnyEvaluator::Sfnet(Sfnet::new(network)),
            (AnyNetwork::Stockfish(network), Some(small)) => {
                AnyEvaluator::Sfnet(Sfnet::new(network).with_small(small))
            }
        }
    }

    /// What `skill` evaluates with, unless it leaves that to the user's choice.
    pub(crate) fn at_skill(&self, skill: Skill) -> Option<Self> {
        let (weights, logistic) = skill.models()?;
        let logistic_share = Skill::LOGISTIC_SHARE;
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
