//! Fitting the weights to moves that people played.

use std::fmt;
use std::ops::AddAssign;

use tabiya_board::cpu::{Cpu, Isa, Task};

use crate::candidates::Candidates;
use crate::file::{self, WEIGHT_LIMIT};
use crate::model::Model;
use crate::network::{self, Pass, ROWS};
use crate::row::{Row, WIDTH};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.998;
/// Large enough that a rare feature's tiny gradient does not become a full step.
const EPSILON: f32 = 1e-6;
/// Keeps the numbers of an unused row above the subnormals, which are slow.
const FLOOR: f32 = 1e-25;

/// A move that someone played.
#[derive(Clone, Debug)]
pub struct Example {
    /// The moves that were legal.
    pub candidates: Candidates,
    /// The place among them of the one played.
    pub played: usize,
    /// The player's rating.
    pub rating: f32,
}

/// How well some moves were predicted. The fields are sums, so that fits add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fit {
    /// The number of moves.
    pub moves: u64,
    /// How many of them were the likeliest.
    pub hits: u64,
    /// The sum of minus the natural logarithms of their probabilities.
    pub surprise: f64,
}

impl Fit {
    /// The fit of one prediction.
    ///
    /// # Panics
    /// If `played` is no index of `probabilities`.
    pub fn of(probabilities: &[f32], played: usize) -> Self {
        let given = probabilities[played];
        let is_hit = probabilities.iter().filter(|&&other| other >= given).count() == 1;
        Self { moves: 1, hits: is_hit.into(), surprise: -f64::from(given).ln() }
    }

    /// The mean cross-entropy, in nats.
    pub fn loss(&self) -> f64 {
        self.surprise / self.moves as f64
    }

    /// The percentage of moves that were the likeliest.
    pub fn percent(&self) -> f64 {
        100.0 * self.hits as f64 / self.moves as f64
    }
}

impl AddAssign for Fit {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.hits += other.hits;
        self.surprise += other.surprise;
    }
}

/// A model in training, with the state of AdamW. `tabiya-train` feeds it games.
#[derive(Clone)]
pub struct Learner {
    weights: Vec<Row>,
    gradient: Vec<Row>,
    /// The running means of the gradient and of its square.
    moments: Vec<[Row; 2]>,
    steps: i32,
}

impl Learner {
    /// Starts from nothing. `random` gives numbers that are uniform from -1 to 1.
    pub fn random(random: impl FnMut() -> f32) -> Self {
        Self::new(network::initial_weights(random))
    }

    /// Starts from a trained model.
    pub fn from_model(model: &Model) -> Self {
        Self::new(model.weights.clone())
    }

    /// Starts from another learner's [`weights`](Self::weights), if that is what they are.
    pub fn from_weights(weights: &[f32]) -> Option<Self> {
        let is_sound =
            weights.len() == ROWS * WIDTH && weights.iter().all(|w| w.abs() <= WEIGHT_LIMIT);
        is_sound.then(|| Self::new(weights.as_chunks().0.iter().map(|&row| Row(row)).collect()))
    }

    fn new(weights: Vec<Row>) -> Self {
        Self {
            weights,
            gradient: vec![Row::ZERO; ROWS],
            moments: vec![[Row::ZERO; 2]; ROWS],
            steps: 0,
        }
    }

    /// The weights, unrounded.
    pub fn weights(&self) -> Vec<f32> {
        self.weights.iter().flat_map(|row| row.0).collect()
    }

    /// The model as its file would hold it. `player_rating` marks it as one person's.
    ///
    /// # Panics
    /// If that rating, or one of the steps' settings, was negative or not a number.
    pub fn model(&self, player_rating: Option<f32>) -> Model {
        Model::from_bytes(&file::encode(&self.weights, player_rating))
            .expect("the numbers are sound")
    }

    /// Takes one step towards predicting `batch`, and returns the fit from before it.
    pub fn step(&mut self, batch: &[Example], rate: f32, weight_decay: f32) -> Fit {
        Isa::detect().dispatch(Step { learner: self, batch, rate, weight_decay })
    }
}

impl fmt::Debug for Learner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Learner").field("steps", &self.steps).finish_non_exhaustive()
    }
}

struct Step<'a> {
    learner: &'a mut Learner,
    batch: &'a [Example],
    rate: f32,
    weight_decay: f32,
}

impl Task for Step<'_> {
    type Output = Fit;

    fn run<C: Cpu>(mut self, cpu: C) -> Fit {
        cpu.run(
            #[inline(always)]
            || {
                let fit = self.find_gradient();
                self.adam();
                fit
            },
        )
    }
}

impl Step<'_> {
    #[inline(always)]
    fn find_gradient(&mut self) -> Fit {
        let Learner { weights, gradient, .. } = self.learner;
        let (mut pass, mut fit) = (Pass::new(), Fit::default());
        for Example { candidates, played, rating } in self.batch {
            pass.forward(weights, &candidates.features, *rating);
            fit += Fit::of(&pass.probabilities, *played);
            pass.backward(weights, &candidates.features, *played, gradient);
        }
        fit
    }

    #[inline(always)]
    fn adam(&mut self) {
        let Learner { weights, gradient, moments, steps } = self.learner;
        *steps = steps.saturating_add(1);
        let unbias = |decay: f32| (1.0 - f64::from(decay).powi(*steps)).recip() as f32;
        let (gain, square_gain) = (self.rate * unbias(MEAN_DECAY), unbias(SQUARE_DECAY));
        let (share, kept) =
            (1.0 / self.batch.len().max(1) as f32, 1.0 - self.rate * self.weight_decay);
        let floor = Row([FLOOR; WIDTH]);
        for ((row, gradient), [mean, square]) in weights.iter_mut().zip(gradient).zip(moments) {
            let slope = std::mem::replace(gradient, Row::ZERO) * share;
            *mean = *mean * MEAN_DECAY + slope * (1.0 - MEAN_DECAY) + floor;
            *square = *square * SQUARE_DECAY + slope * slope * (1.0 - SQUARE_DECAY) + floor;
            for ((weight, mean), square) in row.0.iter_mut().zip(mean.0).zip(square.0) {
                let spread = (square * square_gain).sqrt() + EPSILON;
                *weight =
                    (kept * *weight - gain * mean / spread).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
            }
        }
    }
}
