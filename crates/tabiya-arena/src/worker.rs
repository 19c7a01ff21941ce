//! A thread that keeps one process of each player and plays one game after another.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

use tabiya_board::Color;
use tabiya_pgn::GameRecord;
use tabiya_protocol::{Client, ClientError, Launch};

use crate::game::{Conclusion, Referee};
use crate::schedule::{Fixture, Schedule};
use crate::summary::Identity;
use crate::text::printable;
use crate::{Forfeit, GameSummary, Match, MatchError, Termination, Warning, record};

/// How long an engine gets after `quit` to save what it has learned.
const QUIT_GRACE: Duration = Duration::from_secs(10);

/// What all workers share.
pub(crate) struct Plan {
    pub(crate) contest: Match,
    pub(crate) schedule: Schedule,
    pub(crate) total: u64,
    /// The games of earlier runs.
    pub(crate) played: HashSet<u64>,
    /// The highest game number handed out.
    pub(crate) claimed: AtomicU64,
    pub(crate) halt: AtomicBool,
}

impl Plan {
    fn claim(&self) -> Option<Fixture> {
        let numbers = std::iter::repeat_with(|| self.claimed.fetch_add(1, Ordering::Relaxed) + 1);
        let mut due =
            numbers.take_while(|&n| n <= self.total && !self.halt.load(Ordering::Relaxed));
        due.find(|number| !self.played.contains(number)).map(|number| self.schedule.fixture(number))
    }
}

pub(crate) struct FinishedGame {
    pub(crate) summary: GameSummary,
    pub(crate) reason: String,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) record: Option<GameRecord>,
}

pub(crate) enum Message {
    Refused {
        player: usize,
        text: String,
    },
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
        for player in 0..self.plan.contest.players.len() {
            let client = self.start(player).map_err(|cause| self.blame(player, cause))?;
            self.clients.push(Some(client));
        }
        while let Some(fixture) = self.plan.claim() {
            self.play(fixture)?;
        }
        Ok(())
    }

    fn play(&mut self, fixture: Fixture) -> Result<(), MatchError> {
        let plan = Arc::clone(&self.plan);
        let contest = &plan.contest;
        let players = fixture.players.map(|player| &contest.players[player]);
        let mut referee = Referee::new(contest, players, contest.openings.of_round(fixture.round));

        let conclusion = match self.prepare(fixture)? {
            Some(forfeit) => Some(forfeit),
            None => match self.clients.get_disjoint_mut(fixture.players) {
                Ok([Some(white), Some(black)]) => referee.play(&mut [white, black], &plan.halt),
                _ => unreachable!("two different players have just been prepared"),
            },
        };
        let Some(conclusion) = conclusion else { return Ok(()) };

        let record =
            contest.pgn.is_some().then(|| record::write(contest, fixture, &referee, &conclusion));
        let Conclusion { result, termination, reason } = conclusion;
        let summary = GameSummary {
            number: fixture.number,
            players: players.map(|player| player.name.clone()),
            result,
            termination,
            warnings: referee.warning_counts,
            round: Some(fixture.round),
            scheduled: true,
            identity: Identity::of(&referee.game),
        };
        let warnings = referee.warnings;
        self.send(Message::Finished(Box::new(FinishedGame { summary, reason, warnings, record })));

        // An engine that was merely late has answered, and is fit to play on with all that it knows.
        let is_broken = matches!(termination, Termination::Forfeit(kind) if kind != Forfeit::Time);
        for (side, player) in Color::ALL.into_iter().zip(fixture.players) {
            if is_broken && result.winner() != Some(side) {
                self.clients[player] = None;
            } else if let Some(client) =
                self.clients[player].take_if(|_| contest.players[player].restart)
            {
                client.quit(QUIT_GRACE);
            }
        }
        Ok(())
    }

    /// Gets both engines ready for a new game. Returns the forfeit of the first that is not.
    fn prepare(&mut self, fixture: Fixture) -> Result<Option<Conclusion>, MatchError> {
        for (side, player) in Color::ALL.into_iter().zip(fixture.players) {
            let client = self.clients[player].take().map_or_else(|| self.start(player), Ok);
            match client.and_then(|mut client| client.new_game().map(|()| client)) {
                Ok(client) => self.clients[player] = Some(client),
                Err(cause @ ClientError::Start { .. }) => return Err(self.blame(player, cause)),
                Err(error) => return Ok(Some(Conclusion::failure(side, &error))),
            }
        }
        Ok(None)
    }

    fn start(&self, player: usize) -> Result<Client, ClientError> {
        let contest = &self.plan.contest;
        let settings = &contest.players[player];
        let mut launch = Launch::new(&settings.program);
        launch.arguments = settings.arguments.iter().map(Into::into).collect();
        launch.directory.clone_from(&settings.directory);
        launch.patience = contest.patience;
        let mut client = Client::start(&launch)?;
        // Its banner is of no interest, unlike what it has to say about its options.
        client.take_messages();

        // Engines may reallocate their tables for a new number of threads, so that goes first.
        let mut options: Vec<_> = settings.options.iter().collect();
        options.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("Threads"));
        for (name, value) in options {
            match client.set_option(name, value) {
                Err(ClientError::Option(error)) => {
                    self.send(Message::Refused { player, text: printable(&error.to_string()) });
                }
                other => other?,
            }
        }
        client.set_castling_mode(contest.castling_mode())?;
        client.wait_until_ready()?;
        for text in client.take_messages() {
            self.send(Message::Said { player, text: printable(&text) });
        }
        Ok(client)
    }

    fn blame(&self, player: usize, cause: ClientError) -> MatchError {
        MatchError::Engine { player: self.plan.contest.players[player].name.clone(), cause }
    }

    fn send(&self, message: Message) {
        // Nobody listens only once the match has been halted.
        let _ = self.outbox.send(message);
    }
}
