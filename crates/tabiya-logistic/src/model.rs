//! The weights, and the score that they give.

use std::ops::RangeInclusive;

use tabiya_board::cpu::Cpu;
use tabiya_board::{Position, Role};
use tabiya_eval::{Evaluator, Score};

use crate::{Contribution, Explanation, Feature, ModelError, features};

/// How the weighted sum `z` of the features becomes a score:
/// `centipawns = scale * z / temperature - neutral_offset`, and
/// `probability = 1 / (1 + exp(-centipawns / scale))`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Calibration {
    /// The centipawns that make one logit, from 1 to 10,000.
    pub scale: f32,
    /// Above 1, it makes the model less sure of itself. From 0.01 to 100.
    pub temperature: f32,
    /// The centipawns that the model reads in a level position, at most 10,000 either way.
    pub neutral_offset: f32,
}

impl Calibration {
    /// The given scale, with no correction.
    pub const fn new(scale: f32) -> Self {
        Self { scale, temperature: 1.0, neutral_offset: 0.0 }
    }
}

/// A logistic model, which is also its own evaluator. [`Default`] gives the embedded one.
///
/// [`Display`](std::fmt::Display) writes it as JSON, which [`str::parse`] and [`Logistic::load`]
/// read.
///
/// ```
/// use tabiya_board::Role;
/// use tabiya_logistic::{Feature, Logistic};
///
/// let model = Logistic::default().without(Feature::KingShield);
/// assert!(model.piece_value(Role::Rook, 0.5) > model.piece_value(Role::Knight, 0.5));
/// assert_eq!(model.to_string().parse::<Logistic>()?, model);
/// # Ok::<(), tabiya_logistic::ModelError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Logistic {
    weights: [f32; Feature::COUNT],
    calibration: Calibration,
}

impl Logistic {
    /// A model with these weights, in logits and in the order of [`Feature::ALL`].
    ///
    /// # Errors
    ///
    /// If a weight is beyond 100 either way, or the calibration is out of its range.
    pub fn new(
        weights: [f32; Feature::COUNT],
        calibration: Calibration,
    ) -> Result<Self, ModelError> {
        for (feature, weight) in Feature::ALL.into_iter().zip(weights) {
            check(feature.name(), weight, -100.0..=100.0)?;
        }
        check("scale", calibration.scale, 1.0..=10_000.0)?;
        check("temperature", calibration.temperature, 0.01..=100.0)?;
        check("neutral_offset", calibration.neutral_offset, -10_000.0..=10_000.0)?;
        Ok(Self { weights, calibration })
    }

    /// The logits that one unit of `feature` adds, before calibration.
    pub fn weight(&self, feature: Feature) -> f32 {
        self.weights[feature as usize]
    }

    /// The same model, blind to `feature`.
    #[must_use]
    pub fn without(mut self, feature: Feature) -> Self {
        self.weights[feature as usize] = 0.0;
        self
    }

    /// How the weighted sum becomes a score.
    pub fn calibration(&self) -> Calibration {
        self.calibration
    }

    /// The unrounded score of a position with these [`features`].
    #[inline(always)]
    pub fn centipawns(&self, features: &[f32; Feature::COUNT]) -> f32 {
        let logit: f32 = self.weights.iter().zip(features).map(|(w, x)| w * x).sum();
        logit * self.centipawns_per_logit() - self.calibration.neutral_offset
    }

    /// The points, from 0 to 1, that the side to move can expect: the chance of a win, with a draw
    /// as half of one.
    pub fn probability(&self, position: &Position) -> f32 {
        1.0 / (1.0 + (-self.centipawns(&features(position)) / self.calibration.scale).exp())
    }

    /// The centipawns that the material weights give a piece at a [phase](Feature::Phase), without
    /// what it adds through other features. A king has none.
    pub fn piece_value(&self, role: Role, phase: f32) -> Option<f32> {
        let (base, by_phase) = match role {
            Role::Pawn => (Feature::Pawns, self.weight(Feature::PawnsByPhase)),
            Role::Knight => (Feature::Knights, 0.0),
            Role::Bishop => (Feature::Bishops, 0.0),
            Role::Rook => (Feature::Rooks, self.weight(Feature::RooksByPhase)),
            Role::Queen => (Feature::Queens, self.weight(Feature::QueensByPhase)),
            Role::King => return None,
        };
        Some((self.weight(base) + by_phase * phase) * self.centipawns_per_logit())
    }

    /// The score of `position`, with what each feature contributes to it.
    pub fn explain(&self, position: &Position) -> Explanation {
        let values = features(position);
        let mut contributions = Feature::ALL.map(|feature| {
            let value = values[feature as usize];
            let centipawns = value * self.weight(feature) * self.centipawns_per_logit();
            Contribution { feature, value, centipawns }
        });
        contributions[Feature::Bias as usize].centipawns -= self.calibration.neutral_offset;
        Explanation {
            score: self.score(position),
            probability: self.probability(position),
            contributions,
        }
    }

    #[inline(always)]
    fn centipawns_per_logit(&self) -> f32 {
        self.calibration.scale / self.calibration.temperature
    }

    #[inline(always)]
    fn score(&self, position: &Position) -> Score {
        Score::cp(self.centipawns(&features(position)).round() as i32)
    }
}

impl Evaluator for Logistic {
    fn evaluate(&mut self, position: &Position) -> Score {
        self.score(position)
    }

    // A search should hold one copy of the body, not one for each call.
    #[inline(never)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        cpu.run(
            #[inline(always)]
            || self.score(position),
        )
    }
}

fn check(name: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), ModelError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(ModelError::OutOfRange { name, value, low, high })
}
