//! The three steps of a generation.

use std::sync::Arc;

use rand::RngCore;
use tabiya_nnue::Network;

use super::error::LoopError;
use super::folder::{Folder, SELF_PLAY};
use super::games::Games;
use super::promotion::{Match, Pairs};
use super::settings::{Session, Settings};
use super::state::{Generation, State};
use crate::nnue::{self, Start, TrainError, Trainer};
use crate::player::Player;
use crate::run::Run;
use crate::shard::ShardError;
use crate::{datagen, random};

/// The most shards that a thread plays before the folder is searched for other machines' shards.
const SHARDS_PER_ROUND: u64 = 8;
/// The pairs that a thread plays before the match's score is saved.
const PAIRS_PER_ROUND: u64 = 16;

/// What a loop is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// It is playing until it has enough new positions.
    SelfPlay {
        /// The new positions so far.
        done: u64,
        /// How many it waits for.
        total: u64,
    },
    /// It is training the candidate.
    Training {
        /// The positions seen so far, over all epochs.
        done: u64,
        /// How many that will be.
        total: u64,
    },
    /// It is playing the promotion match.
    Match {
        /// The results so far.
        pairs: Pairs,
        /// The games that it will have.
        total: u64,
    },
    /// It leaves out a shard that is damaged, or still being copied.
    Skipped(&'a ShardError),
}

type Report<'a> = &'a (dyn Fn(Event<'_>) + Sync);

/// A loop with its folder open. The [module](super) has an example.
#[derive(Debug)]
pub struct Loop {
    settings: Settings,
    session: Session,
    folder: Folder,
    state: State,
    best: Arc<Network>,
    games: Games,
}

impl Loop {
    /// Begins a loop in the session's folder, or continues the one that is there.
    ///
    /// # Errors
    ///
    /// If a setting is out of range or does not fit the best network, another loop is running there,
    /// the loop there began with another network than the session names, or a file of someone else's
    /// has a name that the loop uses.
    pub fn open(settings: Settings, mut session: Session) -> Result<Self, LoopError> {
        let folder = Folder::lock(&session.folder)?;
        let (state, start) = (folder.load_state()?, session.start_from.take());
        let best = match (&state, start) {
            (Some(state), Some(start)) if start.checksum() != state.start => {
                return Err(LoopError::OtherStart(session.folder));
            }
            (Some(state), _) => folder.load_best(state)?,
            (None, start) => start.unwrap_or_else(Network::embedded),
        };
        settings.check(&Start::try_from(&best)?)?;
        let state = state.map_or_else(|| folder.begin(&best), Ok)?;
        folder.sweep();
        folder.publish(&state, &best)?;
        Ok(Self { settings, session, folder, state, best: Arc::new(best), games: Games::default() })
    }

    /// The finished generations, in order.
    pub fn generations(&self) -> &[Generation] {
        &self.state.generations
    }

    /// The best network so far.
    pub fn best(&self) -> &Arc<Network> {
        &self.best
    }

    /// Finishes the generation in progress, or returns `None` if the session is interrupted first.
    /// Finished shards, epochs and rounds of the match are kept either way.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or written, or the cap on disk is too low. To try again, open the
    /// loop anew.
    pub fn next_generation(
        &mut self,
        report: &(dyn Fn(Event<'_>) + Sync),
    ) -> Result<Option<&Generation>, LoopError> {
        match self.advance(report) {
            Ok(()) => Ok(self.state.generations.last()),
            Err(_) if self.session.interrupt.is_requested() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn advance(&mut self, report: Report<'_>) -> Result<(), LoopError> {
        let start = self.folder.load_start(&self.best)?;
        let training = self.settings.training_from(&start)?;
        self.games.scan(&self.folder, &|error| report(Event::Skipped(error)))?;
        // A generation whose games have been deleted meanwhile has to play them again.
        let has_games = |state| self.games.window(state, 1).positions() > 0;
        let mut generation = match self.state.pending.clone().filter(|_| has_games(&self.state)) {
            Some(generation) => generation,
            None => self.gather(&training, report)?,
        };
        let candidate = Arc::new(self.train(&mut generation, start, &training, report)?);
        self.play_match(&mut generation, &candidate, report)?;

        let pairs = generation.pairs;
        generation.is_promoted = pairs.elo() > self.settings.margin * pairs.standard_error();
        if generation.is_promoted {
            self.folder.save_network(generation.number, &candidate)?;
            self.best = candidate;
        }
        self.state.pending = None;
        self.state.generations.push(generation);
        self.folder.save_state(&self.state)?;
        self.folder.publish(&self.state, &self.best)
    }

    /// Plays until there are enough new positions, and begins a generation with them.
    fn gather(
        &mut self,
        training: &nnue::Settings,
        report: Report<'_>,
    ) -> Result<Generation, LoopError> {
        let (number, total) = (self.state.next_number(), self.settings.positions);
        let mut player = Player::nnue(Arc::clone(&self.best));
        if let Some(tables) = &self.session.tables {
            player = player.with_label_tables(Arc::clone(tables));
        }
        // After a failed match the same network plays again, and must not repeat its games.
        let seed = random::stream(&[self.settings.self_play.seed, number.into()]).next_u64();
        let self_play = self.settings.self_play.clone().with_seed(seed);
        // A folder for each job, so that the settings and the build may change between runs.
        let name = format!("{number:04}-{:08x}", self_play.job(&player)?.checksum());
        let own = self.folder.path.join(SELF_PLAY).join(name);
        let threads = self.session.threads.get() as u64;
        loop {
            self.session.interrupt.check().map_err(|_| TrainError::Interrupted)?;
            let (shards, done) = self.games.fresh(&self.state);
            if let Some(megabytes) = self.settings.disk_megabytes {
                // A checkpoint, the next one while it is written, and the copies of the network.
                let (reserve, cap) =
                    (3 * training.checkpoint_bytes(), megabytes.saturating_mul(1 << 20));
                // Other machines may deliver more than fits, and only training lets that go.
                let may_overflow = done >= total;
                self.games.make_room(&self.folder, &self.state, reserve, cap, may_overflow)?;
            }
            report(Event::SelfPlay { done, total });
            if done >= total {
                let generation =
                    Generation { number, new_positions: done, shards, ..Generation::default() };
                self.save_pending(&generation)?;
                return Ok(generation);
            }

            self.games.discard_damaged(&own)?;
            let last = self.games.within(&own).max_by_key(|header| header.number);
            let first = last.map_or(0, |last| last.number + 1);
            let per_round = |positions: u32| threads * u64::from(positions.max(1));
            let each = last.map_or(1, |last| (total - done).div_ceil(per_round(last.positions)));
            let run = Run::new(&own, first..first + threads * each.min(SHARDS_PER_ROUND))
                .with_threads(self.session.threads)
                .with_interrupt(self.session.interrupt.clone());
            datagen::generate(&self_play, &player, &run, &|progress| {
                report(Event::SelfPlay { done: done + progress.positions, total });
            })?;
            self.games.scan(&self.folder, &|error| report(Event::Skipped(error)))?;
        }
    }

    fn train(
        &self,
        generation: &mut Generation,
        start: Start,
        training: &nnue::Settings,
        report: Report<'_>,
    ) -> Result<Network, LoopError> {
        let window = self.settings.window.max(generation.new_positions);
        let shards =
            self.games.window(&self.state, window.min(nnue::positions_in_memory(training) as u64));
        // The folder is the loop's own, so a run there with other settings may go.
        let session = nnue::Session::new(self.folder.training_path())
            .with_threads(self.session.threads)
            .with_start_from(Some(start))
            .with_force(true)
            .with_interrupt(self.session.interrupt.clone());
        let mut trainer = Trainer::open(training, shards, session, &mut |_| {})?;

        let positions = trainer.training_positions();
        let mut done = positions * trainer.checkpoint().history().len() as u64;
        let total = positions * u64::from(training.epochs);
        let mut count = |batch: usize| {
            done += batch as u64;
            report(Event::Training { done, total });
        };
        while trainer.next_epoch(&mut count)?.is_some() {}

        let checkpoint = trainer.checkpoint();
        let epoch = checkpoint.history()[checkpoint.best_epoch() as usize - 1];
        generation.training_positions = positions;
        generation.training_loss = epoch.training.score;
        generation.held_out_loss = epoch.validation.map(|loss| loss.score);
        Ok(checkpoint.network()?)
    }

    fn play_match(
        &mut self,
        generation: &mut Generation,
        candidate: &Arc<Network>,
        report: Report<'_>,
    ) -> Result<(), LoopError> {
        // With other settings, training has made another candidate than the saved games tested.
        if generation.network != candidate.checksum() {
            (generation.network, generation.pairs) = (candidate.checksum(), Pairs::default());
        }
        let (self_play, interrupt) =
            (self.settings.self_play.clone(), self.session.interrupt.clone());
        let contest = Match {
            candidate: Player::nnue(Arc::clone(candidate)),
            best: Player::nnue(Arc::clone(&self.best)),
            self_play: &self_play,
            nodes: self.settings.match_nodes,
            generation: generation.number,
            interrupt: &interrupt,
        };
        let (wanted, threads) =
            (self.settings.match_games.div_ceil(2).into(), self.session.threads.get());
        loop {
            report(Event::Match { pairs: generation.pairs, total: 2 * wanted });
            let played = generation.pairs.games() / 2;
            if played >= wanted {
                return Ok(());
            }
            let round = played..u64::min(wanted, played + PAIRS_PER_ROUND * threads as u64);
            generation.pairs += contest.play(round, threads).map_err(LoopError::Match)?;
            self.save_pending(generation)?;
        }
    }

    fn save_pending(&mut self, generation: &Generation) -> Result<(), LoopError> {
        self.state.pending = Some(generation.clone());
        self.folder.save_state(&self.state)
    }
}
