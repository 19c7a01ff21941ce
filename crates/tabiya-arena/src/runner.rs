//! Running a match: starting the workers, collecting their games and stopping them.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use crate::error::{JournalError, MatchError};
use crate::event::Event;
use crate::fingerprint::Fingerprint;
use crate::journal::{History, Journal};
use crate::player::Player;
use crate::pool::Pool;
use crate::schedule::Format;
use crate::settings::Match;
use crate::spsa::Spsa;
use crate::standings::Standings;
use crate::summary::GameSummary;
use crate::worker::{FinishedGame, Message, Plan};

/// How often the caller's stop flag is looked at.
const POLL: Duration = Duration::from_millis(100);

impl Match {
    /// Plays until all games are done, the SPRT has ended or `stop` is set, telling `observe` the news.
    ///
    /// Games in progress at a stop are dropped, and played afresh if the match is resumed. Engines are
    /// sent `quit` and then killed. One that is still thinking two seconds after a stop does not hold
    /// up the return: it is killed when its move or its time ends, or on Unix when this process does.
    ///
    /// # Errors
    /// If the settings are unusable, a program cannot be started, an option does not take effect, or the
    /// PGN file belongs to another match or cannot be written.
    pub fn run(
        &self,
        stop: &AtomicBool,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Standings, MatchError> {
        self.clone().play(None, stop, &mut observe)
    }

    /// Tunes the options of this match's only player, which meets itself for [`Spsa::games`] games.
    ///
    /// `spsa` must be new. The games already in the PGN file are counted into it first, so a run resumes
    /// like any match.
    ///
    /// # Errors
    /// As [`run`](Self::run), and if there is not exactly one player or it lacks a parameter's option.
    pub fn tune(
        &self,
        spsa: &mut Spsa,
        stop: &AtomicBool,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Standings, MatchError> {
        let ([engine], None) = (&self.players[..], self.sprt) else {
            return Err(MatchError::SpsaPlayers);
        };
        let side = |sign| Player { name: format!("{}{sign}", engine.name), ..engine.clone() };
        let (players, games) = (vec![side('+'), side('-')], spsa.games());
        let settings = Self { players, games, format: Format::RoundRobin, ..self.clone() };
        settings.play(Some(spsa), stop, &mut observe)
    }

    fn play(
        mut self,
        spsa: Option<&mut Spsa>,
        stop: &AtomicBool,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> Result<Standings, MatchError> {
        let schedule = self.schedule()?;
        self.chess960 |= self.openings.need_chess960();
        let mut fingerprint = Fingerprint::new(&self, spsa.as_deref());
        let opened = self.pgn.as_ref().map(|path| Journal::open(path, &schedule, &mut fingerprint));
        let (journal, history) =
            opened.transpose().map_err(|cause| self.file_error(cause))?.unzip();
        let History { games, numbers: played, repaired } = history.unwrap_or_default();

        let mut collector = Collector {
            settings: &self,
            command: Some(&self.command),
            fingerprint,
            journal,
            standings: Standings::of(self.players.iter().map(|player| player.name.as_str())),
            spsa,
            remarks: HashSet::new(),
            observe,
        };
        for game in games {
            collector.count(&game);
        }
        let total = schedule.pairings() * u64::from(self.games);
        let due = total - played.iter().filter(|&&number| number <= total).count() as u64;
        let standings = &collector.standings;
        (collector.observe)(Event::Started { total: standings.games() + due, standings, repaired });
        if collector.has_test_ended() || stop.load(Ordering::Relaxed) {
            return Ok(collector.standings);
        }

        let plan = Plan {
            settings: self.clone(),
            files: collector.fingerprint.files.clone(),
            spsa: collector.spsa.as_deref().cloned().map(Mutex::new),
            schedule,
            total,
            played,
            claimed: AtomicU64::new(0),
            halt: AtomicBool::new(false),
        };
        let mut pool = Pool::start(plan, due.min(self.concurrency.get() as u64) as usize)?;
        while !collector.has_test_ended() {
            match pool.receive(POLL) {
                // The signal that stops us may have hit the engines too, and that is not their fault.
                _ if stop.load(Ordering::Relaxed) => break,
                Ok(message) => collector.handle(message)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let synced = collector.journal.as_mut().map_or(Ok(()), Journal::sync);
        synced.map_err(|cause| self.file_error(cause))?;
        Ok(collector.standings)
    }

    fn file_error(&self, cause: JournalError) -> MatchError {
        MatchError::Pgn { path: self.pgn.clone().unwrap_or_default(), cause }
    }
}

/// Records what the workers send, on the caller's thread.
struct Collector<'a> {
    settings: &'a Match,
    /// Until it has been written, which is once in a run.
    command: Option<&'a [String]>,
    fingerprint: Fingerprint<'a>,
    journal: Option<Journal>,
    standings: Standings,
    spsa: Option<&'a mut Spsa>,
    remarks: HashSet<(usize, String)>,
    observe: &'a mut dyn FnMut(Event<'_>),
}

impl Collector<'_> {
    fn has_test_ended(&self) -> bool {
        self.settings.sprt.is_some_and(|sprt| self.standings.sample().verdict(sprt) != Ok(None))
    }

    fn count(&mut self, game: &GameSummary) {
        self.standings.add(game);
        if let Some(spsa) = &mut self.spsa {
            spsa.record(game.number, game.result);
        }
    }

    fn handle(&mut self, message: Message) -> Result<(), MatchError> {
        match message {
            Message::Said { player, text } => {
                if self.remarks.insert((player, text.clone())) {
                    let player = &self.settings.players[player].name;
                    (self.observe)(Event::Remark { player, text: &text });
                }
            }
            Message::Finished(finished) => {
                let FinishedGame { pairing, summary: game, reason, warnings, record } = *finished;
                if let (Some(journal), Some(mut record)) = (&mut self.journal, record) {
                    self.fingerprint.write(pairing, &mut record.tags);
                    let appended = journal.append(record, self.command.take().unwrap_or_default());
                    appended.map_err(|cause| self.settings.file_error(cause))?;
                }
                self.count(&game);
                (self.observe)(Event::Finished {
                    game: &game,
                    reason: &reason,
                    warnings: &warnings,
                    standings: &self.standings,
                });
            }
            Message::Failed(error) => return Err(error),
            Message::Leaving(_) => {}
        }
        Ok(())
    }
}
