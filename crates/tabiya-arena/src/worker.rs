//! A thread that keeps one process of each player and plays one game after another.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tabiya_board::Color;
use tabiya_pgn::GameRecord;
use tabiya_protocol::{Client, ClientError, Launch, OptionSpec};

use crate::engine_files::EngineFile;
use crate::referee::{Conclusion, Referee};
use crate::schedule::{Pairing, Schedule};
use crate::summary::identity;
use crate::text::printable;
use crate::{GameSummary, Match, MatchError, Spsa, Warning, record};

/// How long an engine gets after `quit` to save what it has learned.
const QUIT_GRACE: Duration = Duration::from_secs(10);

/// What all workers share.
pub(crate) struct Plan {
    pub(crate) settings: Match,
    /// Each player's files, as they were at the start.
    pub(crate) files: Vec<Vec<EngineFile>>,
    /// The workers' own copy, which has counted a game before the next one starts.
    pub(crate) spsa: Option<Mutex<Spsa>>,
    pub(crate) schedule: Schedule,
    pub(crate) total: u64,
    /// The games of earlier runs.
    pub(crate) played: HashSet<u64>,
    /// The highest game number handed out.
    pub(crate) claimed: AtomicU64,
    pub(crate) halt: AtomicBool,
}

impl Plan {
    fn spsa(&self) -> Option<MutexGuard<'_, Spsa>> {
        self.spsa.as_ref().map(|spsa| spsa.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The options that White and Black are to try in a game, when tuning.
    fn trial(&self, pairing: Pairing) -> [Vec<(String, String)>; 2] {
        let Some(spsa) = self.spsa() else { return Default::default() };
        spsa.trial(pairing.number).map(|values| {
            let names = spsa.parameters().iter().map(|parameter| parameter.name.clone());
            names.zip(values.iter().map(f64::to_string)).collect()
        })
    }

    fn claim(&self) -> Option<Pairing> {
        let numbers = std::iter::repeat_with(|| self.claimed.fetch_add(1, Ordering::Relaxed) + 1);
        let mut due =
            numbers.take_while(|&n| n <= self.total && !self.halt.load(Ordering::Relaxed));
        due.find(|number| !self.played.contains(number)).map(|number| self.schedule.pairing(number))
    }
}

pub(crate) struct FinishedGame {
    pub(crate) pairing: Pairing,
    pub(crate) summary: GameSummary,
    pub(crate) reason: String,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) record: Option<GameRecord>,
}

pub(crate) enum Message {
    Said {
        player: usize,
        text: String,
    },
    Finished(Box<FinishedGame>),
    Failed(MatchError),
    /// The worker with this index has played its last game and is dismissing its engines.
    Leaving(usize),
}

pub(crate) struct Worker {
    plan: Arc<Plan>,
    outbox: Sender<Message>,
    /// Indexed by player.
    clients: Vec<Option<Client>>,
}

impl Worker {
    pub(crate) fn new(plan: Arc<Plan>, outbox: Sender<Message>) -> Self {
        Self { plan, outbox, clients: Vec::new() }
    }

    pub(crate) fn run(mut self, index: usize) {
        if let Err(error) = self.play_all() {
            self.send(Message::Failed(error));
        }
        self.send(Message::Leaving(index));
        for client in self.clients.into_iter().flatten() {
            client.quit(QUIT_GRACE);
        }
    }

    fn play_all(&mut self) -> Result<(), MatchError> {
        // A program that cannot play at all is a mistake in the settings, so it is found before any game.
        for player in 0..self.plan.settings.players.len() {
            let client = self.start(player).map_err(|cause| self.blame(player, cause))?;
            self.clients.push(Some(client));
        }
        while let Some(pairing) = self.plan.claim() {
            self.play(pairing)?;
        }
        Ok(())
    }

    fn play(&mut self, pairing: Pairing) -> Result<(), MatchError> {
        let plan = Arc::clone(&self.plan);
        let settings = &plan.settings;
        let players = pairing.players.map(|player| &settings.players[player]);
        let mut referee =
            Referee::new(settings, players, settings.openings.of_round(pairing.round));

        let conclusion = match self.prepare(pairing)? {
            Some(forfeit) => Some(forfeit),
            None => match self.clients.get_disjoint_mut(pairing.players) {
                Ok([Some(white), Some(black)]) => referee.play(&mut [white, black], &plan.halt),
                _ => unreachable!("two different players have just been prepared"),
            },
        };
        let Some(conclusion) = conclusion else { return Ok(()) };

        let record =
            settings.pgn.is_some().then(|| record::write(settings, pairing, &referee, &conclusion));
        let Conclusion { result, termination, reason } = conclusion;
        let game = &referee.game;
        let summary = GameSummary {
            number: pairing.number,
            players: players.map(|player| player.name.clone()),
            result,
            termination,
            warnings: referee.warning_counts,
            round: Some(pairing.round),
            scheduled: true,
            start: game.start().key().0,
            identity: Some(identity(game.start(), game.moves().iter().copied(), result)),
        };
        let warnings = referee.warnings;
        if let Some(mut spsa) = plan.spsa() {
            spsa.record(pairing.number, result);
        }
        let finished = FinishedGame { pairing, summary, reason, warnings, record };
        self.send(Message::Finished(Box::new(finished)));

        for (side, player) in Color::ALL.into_iter().zip(pairing.players) {
            if termination.is_failure() && result.winner() != Some(side) {
                self.clients[player] = None;
            } else if let Some(client) =
                self.clients[player].take_if(|_| settings.players[player].restart)
            {
                client.quit(QUIT_GRACE);
            }
        }
        Ok(())
    }

    /// Gets both engines ready for a new game. Returns the forfeit of the first that is not.
    fn prepare(&mut self, pairing: Pairing) -> Result<Option<Conclusion>, MatchError> {
        let sides = Color::ALL.into_iter().zip(pairing.players);
        for ((side, player), trial) in sides.zip(self.plan.trial(pairing)) {
            let running = self.clients[player].take();
            if running.is_none() {
                self.check_files(player)?;
            }
            let ready = running.map_or_else(|| self.start(player), Ok).and_then(|mut client| {
                if !trial.is_empty() {
                    client.configure(&trial)?;
                }
                client.new_game().map(|()| client)
            });
            match ready {
                Ok(client) => self.clients[player] = Some(client),
                Err(
                    cause @ (ClientError::Start { .. }
                    | ClientError::Option(_)
                    | ClientError::Rejected(_)),
                ) => return Err(self.blame(player, cause)),
                Err(error) => return Ok(Some(Conclusion::failure(side, &error))),
            }
        }
        Ok(None)
    }

    /// A new process must be the same engine as the one that it replaces.
    fn check_files(&self, player: usize) -> Result<(), MatchError> {
        let Plan { settings, files, .. } = &*self.plan;
        match files[player].iter().find(|file| !settings.allow_rebuilt && file.has_changed()) {
            Some(file) => Err(MatchError::Replaced {
                player: settings.players[player].name.clone(),
                path: file.path.clone(),
            }),
            None => Ok(()),
        }
    }

    fn start(&self, index: usize) -> Result<Client, ClientError> {
        let settings = &self.plan.settings;
        let player = &settings.players[index];
        let mut launch = Launch::new(&player.program);
        launch.arguments = player.arguments.iter().map(Into::into).collect();
        launch.directory.clone_from(&player.directory);
        launch.patience = settings.patience;
        let mut client = Client::start(&launch)?;
        for text in client.configure(&player.options)? {
            self.send(Message::Said { player: index, text: printable(&text) });
        }
        client.set_castling_mode(settings.castling_mode())?;

        let spsa = self.plan.spsa();
        for parameter in spsa.iter().flat_map(|spsa| spsa.parameters()) {
            let option = &client.options()[OptionSpec::find(client.options(), &parameter.name)?];
            parameter.extremes().iter().try_for_each(|end| option.parse_value(end).map(drop))?;
        }
        Ok(client)
    }

    fn blame(&self, player: usize, cause: ClientError) -> MatchError {
        MatchError::Engine { player: self.plan.settings.players[player].name.clone(), cause }
    }

    fn send(&self, message: Message) {
        // Nobody listens only once the match has been halted.
        let _ = self.outbox.send(message);
    }
}
