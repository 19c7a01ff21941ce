//! What a loop is asked to do.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use tabiya_nnue::Network;
use tabiya_syzygy::Tablebases;

use super::error::LoopError;
use crate::interrupt::Interrupt;
use crate::nnue::{Growth, Start};
use crate::setting::{check, setters};
use crate::{datagen, nnue};

/// The schedule of a loop. It may change whenever the loop is opened.
///
/// The defaults fine-tune: the network has learnt from far more games than a window holds, and must
/// not forget them. So the learning rate is a fortieth of a new run's, there is one epoch, and there
/// is no weight decay, which would erase whatever the window does not exercise.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How games are played. Its seed also seeds the openings of the matches.
    pub self_play: datagen::Settings,
    /// The new positions that a generation waits for, from self-play or from other machines.
    pub positions: u64,
    /// How many of the latest positions a candidate trains on, as far as they fit in memory.
    pub window: u64,
    /// How a candidate is trained. Its width, buckets, threats and scale are ignored.
    pub training: nnue::Settings,
    /// How candidates outgrow the best network.
    pub growth: Growth,
    /// The games of a promotion match, rounded up to whole pairs.
    pub match_games: u32,
    /// Their nodes for each move.
    pub match_nodes: u64,
    /// A candidate is promoted if its lead exceeds this many standard errors.
    pub margin: f64,
    /// The most that the folder may hold. The oldest games are deleted to keep to it.
    pub disk_megabytes: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            self_play: datagen::Settings::new(600)
                .with_opening_limit(200)
                .with_win_score(700)
                .with_ending_percent(5)
                .with_play_out_percent(5),
            positions: 500_000,
            window: 1_500_000,
            training: nnue::Settings::default()
                .with_epochs(1)
                .with_rate(0.000_05)
                .with_threat_boost(10.0)
                .with_weight_decay(0.0)
                .with_td_lambda(0.9)
                .with_result_weight(0.03)
                .with_validation_percent(1.0),
            growth: Growth::default(),
            match_games: 1_000,
            match_nodes: 1_000,
            margin: 0.0,
            disk_megabytes: None,
        }
    }
}

impl Settings {
    setters! {
        with_self_play(self_play: datagen::Settings),
        with_positions(positions: u64),
        with_window(window: u64),
        with_training(training: nnue::Settings),
        with_growth(growth: Growth),
        with_match_games(match_games: u32),
        with_match_nodes(match_nodes: u64),
        with_margin(margin: f64),
        with_disk_megabytes(disk_megabytes: Option<u64>),
    }

    /// Checks everything, so that no mistake waits for the end of self-play to show.
    pub(super) fn check(&self, best: &Start) -> Result<(), LoopError> {
        self.self_play.check()?;
        check("positions", self.positions, 1..=1_000_000_000)?;
        check("window", self.window, 1..=10_000_000_000)?;
        check("match games", self.match_games, 2..=1_000_000)?;
        check("match nodes", self.match_nodes, 1..=1_000_000_000)?;
        check("margin", self.margin, -100.0..=100.0)?;
        self.training_from(best).map(drop)
    }

    /// The settings for a candidate that starts from `best`.
    pub(super) fn training_from(&self, best: &Start) -> Result<nnue::Settings, LoopError> {
        let training = self.growth.apply(best.inherit(self.training.clone()))?;
        training.check()?;
        best.check(&training)?;
        Ok(training)
    }
}

/// Where a loop runs, and with what.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Session {
    /// The loop's folder. It is made if need be.
    pub folder: PathBuf,
    /// The threads that play and train.
    pub threads: NonZeroUsize,
    /// The network that a new loop begins with, in place of the embedded one.
    pub start_from: Option<Network>,
    /// Syzygy tables that [adjudicate and label](crate::Player::with_label_tables) in self-play.
    pub tables: Option<Arc<Tablebases>>,
    /// Makes [`Loop::next_generation`](super::Loop::next_generation) return early.
    pub interrupt: Interrupt,
}

impl Session {
    /// One thread, from the embedded network.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (folder, threads) = (folder.into(), NonZeroUsize::MIN);
        Self { folder, threads, start_from: None, tables: None, interrupt: Interrupt::default() }
    }

    setters! {
        with_threads(threads: NonZeroUsize),
        with_start_from(start_from: Option<Network>),
        with_tables(tables: Option<Arc<Tablebases>>),
        with_interrupt(interrupt: Interrupt),
    }
}
