//! What a run is asked to do.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use tabiya_human::Model;

use crate::interrupt::Interrupt;
use crate::setting::{SettingError, check, setters};

/// How to train. The default is for many people's games, from nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Passes over the games.
    pub epochs: u32,
    /// Positions in a step.
    pub batch: usize,
    /// The learning rate at the start. It falls evenly to zero.
    pub rate: f32,
    /// AdamW's weight decay.
    pub weight_decay: f32,
    /// Seeds the first weights and the shuffles.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { epochs: 2, batch: 512, rate: 0.003, weight_decay: 0.05, seed: 1 }
    }
}

impl Settings {
    /// For going on from a trained model, with few games.
    pub fn adapting() -> Self {
        Self { epochs: 4, batch: 128, rate: 0.0005, weight_decay: 0.0, seed: 1 }
    }

    setters! {
        with_epochs(epochs: u32),
        with_batch(batch: usize),
        with_rate(rate: f32),
        with_weight_decay(weight_decay: f32),
        with_seed(seed: u64),
    }

    /// Checks the limits, as opening a run does.
    ///
    /// # Errors
    /// If a setting is outside them.
    pub fn check(&self) -> Result<(), SettingError> {
        check("epochs", self.epochs, 1..=1000)?;
        check("batch", self.batch, 1..=16_384)?;
        check("rate", self.rate, 0.000_001..=0.1)?;
        check("weight decay", self.weight_decay, 0.0..=1.0)
    }
}

/// Where and how a run is carried out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Session {
    /// The run's folder. It is made if need be.
    pub folder: PathBuf,
    /// The model to begin from.
    pub start_from: Option<Model>,
    /// The threads that search positions and find their features. They do not change the model.
    pub threads: NonZeroUsize,
    /// Whether another run in the folder, or files that no run made, may be replaced.
    pub force: bool,
    /// Ends the run early. The finished scores and epochs stay.
    pub interrupt: Interrupt,
}

impl Session {
    /// A run from nothing, on one thread.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            start_from: None,
            threads: NonZeroUsize::MIN,
            force: false,
            interrupt: Interrupt::default(),
        }
    }

    setters! {
        with_start_from(start_from: Option<Model>),
        with_threads(threads: NonZeroUsize),
        with_force(force: bool),
        with_interrupt(interrupt: Interrupt),
    }
}
