//! Running a match: starting the workers, collecting their games and stopping them.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::journal::{History, Journal};
use crate::worker::{FinishedGame, Message, Plan, Worker};
use crate::{Event, JournalError, Match, MatchError, Standings};

/// How often the caller's stop flag is looked at.
const POLL: Duration = Duration::from_millis(100);
/// How long a stopping match waits for moves that are being thought about.
const STOP_GRACE: Duration = Duration::from_secs(2);

impl Match {
    /// Plays until all games are done, the SPRT is decided or `stop` is set, telling `observe` the news.
    ///
    /// Games in progress at a stop are dropped, and played afresh if the match is resumed. Engines are
    /// sent `quit` and then killed. One that is still thinking two seconds after a stop does not hold
    /// up the return: it is killed when its move or its time ends, or on Unix when this process does.
    ///
    /// # Errors
    /// If the settings are unusable, a program cannot be started, or the PGN file belongs to another
    /// match or cannot be written.
    pub fn run(
        &self,
        stop: &AtomicBool,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Standings, MatchError> {
        let schedule = self.schedule()?;
        let contest =
            Self { chess960: self.chess960 || self.openings.need_chess960(), ..self.clone() };
        let opened = self.pgn.as_ref().map(|path| Journal::open(path, &contest));
        let (journal, history) =
            opened.transpose().map_err(|cause| self.file_error(cause))?.unzip();
        let History { games, numbers: played, repaired } = history.unwrap_or_default();

        let mut standings = Standings::of(self.players.iter().map(|player| player.name.as_str()));
        for game in games {
            standings.add(&game);
        }
        let total = schedule.pairings() * u64::from(self.games);
        let due = total - played.iter().filter(|&&number| number <= total).count() as u64;
        observe(Event::Started { total: standings.games() + due, standings: &standings, repaired });
        let mut desk = Desk { contest: self, journal, standings, remarks: HashSet::new(), observe };
        if desk.is_decided() {
            return Ok(desk.standings);
        }

        let (claimed, halt) = (AtomicU64::new(0), AtomicBool::new(false));
        let plan = Plan { contest, schedule, total, played, claimed, halt };
        let mut crew = Crew::start(plan, due.min(self.concurrency.get() as u64) as usize)?;
        while !desk.is_decided() {
            match crew.receive(POLL) {
                // The signal that stops us may have hit the engines too, and that is not their fault.
                _ if stop.load(Ordering::Relaxed) => break,
                Ok(message) => desk.handle(message)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        desk.journal
            .as_mut()
            .map_or(Ok(()), Journal::sync)
            .map_err(|cause| self.file_error(cause))?;
        Ok(desk.standings)
    }

    fn file_error(&self, cause: JournalError) -> MatchError {
        MatchError::Pgn { path: self.pgn.clone().unwrap_or_default(), cause }
    }
}

/// Records what the workers send, on the caller's thread.
struct Desk<'a, F> {
    contest: &'a Match,
    journal: Option<Journal>,
    standings: Standings,
    remarks: HashSet<(usize, String)>,
    observe: F,
}

impl<F: FnMut(Event<'_>)> Desk<'_, F> {
    fn is_decided(&self) -> bool {
        self.contest.sprt.is_some_and(|sprt| sprt.verdict(self.standings.leading_pairs()).is_some())
    }

    fn handle(&mut self, message: Message) -> Result<(), MatchError> {
        match message {
            Message::Refused { player, text } => {
                self.standings.note_refusal(&self.contest.players[player].name, &text);
                self.remark(player, &text);
            }
            Message::Said { player, text } => self.remark(player, &text),
            Message::Finished(finished) => {
                let FinishedGame { summary: game, reason, warnings, record } = *finished;
                if let (Some(journal), Some(record)) = (&mut self.journal, record) {
                    journal.append(record).map_err(|cause| self.contest.file_error(cause))?;
                }
                self.standings.add(&game);
                let standings = &self.standings;
                (self.observe)(Event::Finished {
                    game: &game,
                    reason: &reason,
                    warnings: &warnings,
                    standings,
                });
            }
            Message::Failed(error) => return Err(error),
            Message::Leaving(_) => {}
        }
        Ok(())
    }

    fn remark(&mut self, player: usize, text: &str) {
        if self.remarks.insert((player, text.to_owned())) {
            (self.observe)(Event::Remark { player: &self.contest.players[player].name, text });
        }
    }
}

/// The worker threads, which are stopped on drop.
struct Crew {
    plan: Arc<Plan>,
    inbox: Receiver<Message>,
    /// Each thread, and whether it has left its last game.
    threads: Vec<(JoinHandle<()>, bool)>,
}

impl Crew {
    fn start(plan: Plan, size: usize) -> Result<Self, MatchError> {
        let (outbox, inbox) = mpsc::channel();
        let mut crew = Self { plan: Arc::new(plan), inbox, threads: Vec::new() };
        for index in 0..size {
            let worker = Worker::new(Arc::clone(&crew.plan), outbox.clone());
            let thread =
                thread::Builder::new().name("match".into()).spawn(move || worker.run(index));
            crew.threads.push((thread.map_err(MatchError::Thread)?, false));
        }
        Ok(crew)
    }

    fn receive(&mut self, timeout: Duration) -> Result<Message, RecvTimeoutError> {
        let message = self.inbox.recv_timeout(timeout)?;
        if let Message::Leaving(index) = message {
            self.threads[index].1 = true;
        }
        Ok(message)
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.plan.halt.store(true, Ordering::Relaxed);
        let deadline = Instant::now() + STOP_GRACE;
        while self.receive(deadline.saturating_duration_since(Instant::now())).is_ok() {}
        for (thread, is_leaving) in self.threads.drain(..) {
            if (is_leaving || thread.is_finished())
                && let Err(panic) = thread.join()
                && !thread::panicking()
            {
                std::panic::resume_unwind(panic);
            }
        }
    }
}
