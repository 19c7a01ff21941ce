//! The settings of a run, and why one is refused.

/// How to tune. Start from [`Settings::new`] and change what you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The score, in centipawns, at which the odds are e to 1. From 1 to 10,000.
    pub sigmoid_scale: f32,
    /// Passes over the training positions. At least 1; 30 by default.
    pub epochs: u32,
    /// Roughly how many positions make one step. At least 1; 16,384 by default.
    pub batch_size: usize,
    /// The size of the first steps, in centipawns; it then falls to nothing. Above 0 and up to 100;
    /// 1 by default.
    pub learning_rate: f32,
    /// L2 regularisation towards the starting weights: a term that occurs in this share of the
    /// positions moves about half as far as it would without it. From 0 to 1; 0.0002 by default.
    #[doc(alias = "l2")]
    pub pull: f32,
    /// The share of positions kept out of training to measure it, in runs of 256 so that few games
    /// fall on both sides. From 0 to 0.5; 0.05 by default.
    pub held_out: f32,
    /// Reading stops when the positions would take more bytes than this. 512 MiB by default.
    pub memory: usize,
    /// Threads that share each batch. From 1 to 1,024; 1 by default.
    pub threads: usize,
}

impl Settings {
    /// The default settings for the given sigmoid.
    pub fn new(sigmoid_scale: f32) -> Self {
        Self {
            sigmoid_scale,
            epochs: 30,
            batch_size: 16_384,
            learning_rate: 1.0,
            pull: 0.0002,
            held_out: 0.05,
            memory: 512 << 20,
            threads: 1,
        }
    }

    pub(super) fn check(&self) -> Result<(), TuneError> {
        let rate = self.learning_rate;
        let rules = [
            ("sigmoid scale", "from 1 to 10000", (1.0..=10_000.0).contains(&self.sigmoid_scale)),
            ("number of epochs", "at least 1", self.epochs > 0),
            ("batch size", "at least 1", self.batch_size > 0),
            ("learning rate", "above 0 and at most 100", rate > 0.0 && rate <= 100.0),
            ("pull", "from 0 to 1", (0.0..=1.0).contains(&self.pull)),
            ("held-out share", "from 0 to 0.5", (0.0..=0.5).contains(&self.held_out)),
            ("number of threads", "from 1 to 1024", (1..=1024).contains(&self.threads)),
        ];
        match rules.into_iter().find(|&(_, _, holds)| !holds) {
            Some((name, allowed, _)) => Err(TuneError::Setting { name, allowed }),
            None => Ok(()),
        }
    }
}

/// Why [`tune`](super::tune) gave no weights.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TuneError {
    /// A setting is out of range.
    #[error("the {name} must be {allowed}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its range.
        allowed: &'static str,
    },
    /// A target is not a chance.
    #[error("position {number} has the target {target}, which is not from 0 to 1")]
    Target {
        /// The position's place in the input, counted from 1.
        number: usize,
        /// Its target.
        target: f32,
    },
    /// The input is empty, or every position was skipped.
    #[error("there is no position to train on ({skipped} skipped as in check or a basic mate)")]
    NoPositions {
        /// How many were skipped.
        skipped: usize,
    },
    /// Not even the first run of positions fits in [`Settings::memory`].
    #[error("{0} bytes of memory are too few to tune in")]
    Memory(usize),
}
