//! A run, epoch by epoch.

use std::ops::Range;

use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tabiya_human::{Fit, Learner, Model};

use super::checkpoint::{Checkpoint, Recipe};
use super::chunks::{Chunks, Scored};
use super::epoch::{Epoch, Report};
use super::error::TrainError;
use super::folder::Folder;
use super::games::Games;
use super::settings::{Session, Settings};
use crate::random::{self, Random};

/// The chunks whose positions are shuffled together, and so are in memory at once.
const WINDOW: usize = 10;
/// The rate rises over an epoch's first steps, while Adam's moments settle.
const WARM_UP_STEPS: f32 = 10.0;

/// Trains a model in a folder.
#[derive(Debug)]
pub struct Trainer {
    settings: Settings,
    session: Session,
    chunks: Chunks,
    player_rating: Option<f32>,
    folder: Folder,
    state: Checkpoint,
    pool: ThreadPool,
}

impl Trainer {
    /// Begins a run, or continues the one in the session's folder.
    ///
    /// # Errors
    /// If a setting is out of range, no game can be used, or the folder holds another run or
    /// files that a run would replace.
    pub fn open(settings: &Settings, games: Games, session: Session) -> Result<Self, TrainError> {
        settings.check()?;
        match (games.positions(), games.counts()) {
            (1.., _) => {}
            (0, counts) if counts.positions == 0 && counts.unrated > 0 => {
                return Err(TrainError::Unrated(counts.unrated));
            }
            (0, _) => return Err(TrainError::NoPositions),
        }
        let player_rating = games.player_rating();
        let chunks = Chunks::new(games.into_seats(), &session.folder);
        let recipe = Recipe::new(settings, chunks.checksum(), session.start_from.as_ref());
        let folder = Folder(session.folder.clone());
        let state = folder.open(recipe, session.force)?;
        let pool = ThreadPoolBuilder::new().num_threads(session.threads.get()).build();
        let pool = pool.map_err(|cause| TrainError::Threads(cause.to_string()))?;
        Ok(Self { settings: settings.clone(), session, chunks, player_rating, folder, state, pool })
    }

    /// The positions that each epoch learns from.
    pub fn training_positions(&self) -> u64 {
        self.chunks.positions(self.chunks.training())
    }

    /// The positions that only measure the fit.
    pub fn held_out_positions(&self) -> u64 {
        self.chunks.positions(self.chunks.held_out())
    }

    /// The epochs so far, also those before the run was continued.
    pub fn history(&self) -> &[Epoch] {
        &self.state.history
    }

    /// The epoch whose model is in the folder: the one with the least held-out loss.
    pub fn best_epoch(&self) -> Option<&Epoch> {
        self.state.best_epoch()
    }

    fn is_finished(&self) -> bool {
        self.state.finished_epochs() >= self.settings.epochs
    }

    /// Searches the positions that have not been, which the first epoch would otherwise do.
    /// `progress` is told of each further number of positions that are ready.
    ///
    /// # Errors
    /// If it is interrupted, or the scores cannot be written.
    pub fn search(&self, progress: &mut dyn FnMut(u64)) -> Result<(), TrainError> {
        for piece in Chunks::pieces(0..self.chunks.training().end) {
            if !self.is_finished() && !self.chunks.is_searched(&piece) {
                self.load(piece.clone())?;
            }
            progress(self.chunks.positions(piece));
        }
        Ok(())
    }

    /// Runs and saves an epoch, unless the run is finished. A run that starts from a model
    /// measures it first, as epoch 0. `progress` is told the size of each batch.
    ///
    /// # Errors
    /// If it is interrupted, or a file cannot be written.
    pub fn next_epoch(
        &mut self,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Option<Epoch>, TrainError> {
        if self.is_finished() {
            self.chunks.discard();
            return Ok(None);
        }
        let mut learner = match (&self.state.learner, &self.session.start_from) {
            (Some(learner), _) => learner.clone(),
            (None, Some(start)) => Learner::from_model(start),
            (None, None) => {
                let mut random = random::stream(&[self.settings.seed]);
                Learner::random(|| random.random_range(-1.0..1.0))
            }
        };
        let is_baseline = self.state.history.is_empty() && self.session.start_from.is_some();
        let number = self.state.finished_epochs() + u32::from(!is_baseline);
        let training =
            (number > 0).then(|| self.learn(&mut learner, number, progress)).transpose()?;
        let model = learner.model(self.player_rating);
        let epoch = Epoch { number, training, held_out: self.measure(&model)? };

        self.state.history.push(epoch.clone());
        if self.state.best_epoch().is_some_and(|best| best.number == number) {
            self.state.best = Some(model);
        }
        self.state.learner =
            Learner::from_weights(&learner.weights()).filter(|_| !self.is_finished());
        self.folder.save(&mut self.state)?;
        Ok(Some(epoch))
    }

    fn load(&self, piece: Range<usize>) -> Result<Vec<Scored>, TrainError> {
        self.pool.install(|| self.chunks.load(piece, &self.session.interrupt))
    }

    fn learn(
        &self,
        learner: &mut Learner,
        epoch: u32,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Fit, TrainError> {
        let Settings { epochs, batch, rate, weight_decay, seed } = self.settings;
        let mut random = random::stream(&[seed, epoch.into()]);
        let pieces: Vec<_> = Chunks::pieces(self.chunks.training()).collect();
        // Dealt like cards, so that each window gets its share of the deep chunks, which come first.
        let mut windows = vec![Vec::new(); pieces.len().div_ceil(WINDOW)];
        for round in pieces.chunks(windows.len()) {
            windows.shuffle(&mut random);
            windows.iter_mut().zip(round).for_each(|(window, piece)| window.push(piece.clone()));
        }

        let (positions, mut fit, mut steps) =
            (self.training_positions() as f32, Fit::default(), 0.0);
        for window in windows {
            let mut seats = Vec::new();
            for piece in window {
                seats.extend(self.load(piece)?);
            }
            for picks in shuffled(&seats, &mut random).chunks(batch) {
                self.session.interrupt.check()?;
                let example =
                    |&(seat, index, known): &(&Scored, usize, usize)| seat.example(index, known);
                let examples: Vec<_> = if self.session.threads.get() == 1 {
                    picks.iter().map(example).collect()
                } else {
                    self.pool.install(|| picks.par_iter().map(example).collect())
                };
                steps += 1.0;
                let done = ((epoch - 1) as f32 + fit.moves as f32 / positions) / epochs as f32;
                let rate = rate * (1.0 - done) * (steps / WARM_UP_STEPS).min(1.0);
                fit += learner.step(&examples, rate, weight_decay);
                progress(picks.len() as u64);
            }
        }
        Ok(fit)
    }

    fn measure(&self, model: &Model) -> Result<Report, TrainError> {
        let mut report = Report::default();
        for piece in Chunks::pieces(self.chunks.held_out()) {
            self.session.interrupt.check()?;
            let measure = |seat: Scored| {
                let mut fit = Fit::default();
                for example in (0..seat.plies.len()).map(|index| seat.example(index, usize::MAX)) {
                    fit += Fit::of(
                        &model.probabilities(&example.candidates, example.rating),
                        example.played,
                    );
                }
                (seat.rating, fit)
            };
            let seats = self.load(piece)?;
            let fits: Vec<_> = self.pool.install(|| seats.into_par_iter().map(measure).collect());
            for (rating, fit) in fits {
                report.add(rating, fit);
            }
        }
        Ok(report)
    }
}

/// Each seat's moves in a random order, with how many earlier moves each may see. Engines are
/// often given a position alone, so some see none.
fn shuffled<'a>(seats: &'a [Scored], random: &mut Random) -> Vec<(&'a Scored, usize, usize)> {
    let moves = seats.iter().flat_map(|seat| (0..seat.plies.len()).map(move |index| (seat, index)));
    let mut known = || match random.random_range(0..100_u32) {
        0..25 => 0,
        25..27 => 1,
        _ => usize::MAX,
    };
    let mut picks: Vec<_> = moves.map(|(seat, index)| (seat, index, known())).collect();
    picks.shuffle(random);
    picks
}
