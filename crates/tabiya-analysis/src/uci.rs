//! Any UCI engine as a [`Search`].

use std::time::Duration;

use tabiya_board::{CastlingMode, Game, Position};
use tabiya_eval::Bound;
use tabiya_protocol::uci::{Go, Info};
use tabiya_protocol::{Client, ClientError, Launch, MoveText};
use tabiya_search::{Control, Limits, Line, Outcome, Report, Search, TableError};
use thiserror::Error;

const QUIT_GRACE: Duration = Duration::from_millis(500);
/// In centipawns; more than the first steps of an aspiration window.
const FAR_OFF: i32 = 50;

/// Why an engine gave no usable answer.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum UciError {
    /// It crashed, hung, or refused an option.
    #[error(transparent)]
    Client(#[from] ClientError),
    /// It named no legal move, or gave no score for it.
    #[error("the engine gave no legal move with a score in {0}")]
    NoAnswer(Box<Position>),
}

/// Another program that searches for an [`Analyst`](crate::Analyst).
///
/// A [`Search`] cannot fail, so after a failure this one answers at once with empty outcomes. Ask
/// [`take_failure`](Self::take_failure) after each piece of work, and discard the work if there was
/// one; the engine is then started anew. A stop signal takes effect between searches.
///
/// ```no_run
/// use std::time::Duration;
/// use tabiya_analysis::{Analyst, UciSearch};
/// use tabiya_pgn::Reader;
/// use tabiya_protocol::Launch;
/// use tabiya_search::{Control, Limits, Signals, Stopwatch};
///
/// let mut engine = UciSearch::start(Launch::new("stockfish"), Vec::new(), Duration::from_secs(60))?;
/// let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
/// let game = Reader::open("game.pgn")?.next().unwrap()?;
/// let review = Analyst::new(&mut engine, Limits::depth(12), control).review(&game, |_| {})?;
/// match engine.take_failure() {
///     Some(failure) => println!("{failure}"),
///     None => println!("{}", review.annotated().to_pgn()?),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct UciSearch {
    launch: Launch,
    options: Vec<(String, String)>,
    /// Options that are set only if the engine has them and `options` does not.
    defaults: Vec<(&'static str, String)>,
    timeout: Duration,
    client: Option<Client>,
    is_new_game: bool,
    failure: Option<UciError>,
    may_retry: bool,
    retries: u64,
}

impl UciSearch {
    /// Starts an engine and sets its options. One that takes longer than `timeout` over a position has hung.
    ///
    /// # Errors
    ///
    /// If it does not start, or refuses an option.
    pub fn start(
        launch: Launch,
        options: Vec<(String, String)>,
        timeout: Duration,
    ) -> Result<Self, UciError> {
        let defaults = vec![("UCI_AnalyseMode", "true".into()), ("OwnBook", "false".into())];
        let mut search = Self {
            launch,
            options,
            defaults,
            timeout,
            client: None,
            is_new_game: true,
            failure: None,
            may_retry: false,
            retries: 0,
        };
        search.client = Some(search.connect()?);
        Ok(search)
    }

    /// Gives each failed search a second try, on a newly started engine, before it counts as a failure.
    #[must_use]
    pub fn with_retry(mut self) -> Self {
        self.may_retry = true;
        self
    }

    /// How many searches have had a [second try](Self::with_retry).
    pub fn retries(&self) -> u64 {
        self.retries
    }

    /// The running engine, for its name and options.
    pub fn client(&self) -> Option<&Client> {
        self.client.as_ref()
    }

    /// The failure since the last call, if there was one.
    pub fn take_failure(&mut self) -> Option<UciError> {
        self.failure.take()
    }

    fn connect(&self) -> Result<Client, ClientError> {
        let mut client = Client::start(&self.launch)?;
        client.configure(&self.options)?;
        Ok(client)
    }

    fn set_default(&mut self, name: &'static str, value: usize) {
        self.defaults.retain(|&(known, _)| known != name);
        self.defaults.push((name, value.to_string()));
        self.is_new_game = true;
    }

    fn try_search(&mut self, game: &Game, limits: &Limits) -> Result<Outcome, UciError> {
        // On any error the client is dropped, which kills the engine.
        let mut client = match self.client.take() {
            Some(client) => client,
            None => self.connect().inspect(|_| self.is_new_game = true)?,
        };
        let mode = game.start().castling_mode();
        client.set_castling_mode(mode)?;
        if std::mem::take(&mut self.is_new_game) {
            for (name, value) in &self.defaults {
                let is_given =
                    self.options.iter().any(|(given, _)| given.eq_ignore_ascii_case(name));
                if !is_given && client.option(name).is_some() {
                    client.set_option(name, value)?;
                }
            }
            client.new_game()?;
        }
        if client.option("MultiPV").is_some() {
            client.set_option("MultiPV", &limits.lines.to_string())?;
        }
        client.set_position(game)?;

        let mut infos: Vec<Option<Info>> = vec![None; limits.lines.max(1)];
        let answer = client.go(&go(game.position(), limits, mode), self.timeout, |info| {
            let slot = infos.get_mut(info.multipv.unwrap_or(1).saturating_sub(1) as usize);
            if let Some(slot) = slot.filter(|slot| replaces(info, slot.as_ref())) {
                *slot = Some(info.clone());
            }
        })?;
        let outcome = outcome(game.position(), answer.best, &infos, answer.elapsed);
        let outcome = outcome.ok_or_else(|| UciError::NoAnswer(Box::new(*game.position())))?;
        self.client = Some(client);
        Ok(outcome)
    }
}

/// A search that ends on a bound has a better score in its last full iteration, unless the bound
/// shows that score to be far off.
fn replaces(new: &Info, old: Option<&Info>) -> bool {
    let Some((score, bound)) = new.score else { return false };
    let same_move = old.filter(|old| old.pv.first() == new.pv.first());
    let Some((old_score, _)) = same_move.and_then(|old| old.score) else { return true };
    let rise = score.to_score().raw() - old_score.to_score().raw();
    match bound {
        Bound::Exact => true,
        Bound::Lower => rise > FAR_OFF,
        Bound::Upper => rise < -FAR_OFF,
    }
}

fn go(position: &Position, limits: &Limits, mode: CastlingMode) -> Go {
    let mut go = Go::default();
    // UCI has no soft limit.
    (go.depth, go.nodes) = (limits.depth, limits.nodes.into_iter().chain(limits.soft_nodes).min());
    (go.move_time, go.mate) = (limits.move_time, limits.mate);
    if position.legal_moves().iter().any(|mv| !limits.root_moves.contains(mv)) {
        go.search_moves =
            limits.root_moves.iter().map(|&mv| MoveText::new(position, mv, mode)).collect();
    }
    go
}

fn outcome(
    position: &Position,
    best: Option<MoveText>,
    infos: &[Option<Info>],
    elapsed: Duration,
) -> Option<Outcome> {
    let (best, first) = (best?.to_move(position).ok()?, infos.first()?.as_ref()?);
    let mut outcome = Outcome::default();
    (outcome.depth, outcome.nodes, outcome.elapsed) =
        (first.depth.unwrap_or(1), first.nodes.unwrap_or(0), elapsed);
    for info in infos.iter().map_while(Option::as_ref) {
        let mut end = *position;
        let moves = info
            .pv
            .iter()
            .map_while(|text| text.to_move(&end).ok().inspect(|&mv| end = end.play_unchecked(mv)));
        let mut moves: Vec<_> = moves.collect();
        if outcome.lines.is_empty() && moves.first() != Some(&best) {
            moves = vec![best];
        }
        let (score, bound) = info.score?;
        outcome.lines.push(Line::new(score.to_score(), bound, &moves));
    }
    Some(outcome)
}

impl Search for UciSearch {
    fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
        report: &mut dyn FnMut(&Report),
    ) -> Outcome {
        if self.failure.is_some()
            || control.signals.is_stopped()
            || !game.position().has_legal_move()
        {
            return Outcome::default();
        }
        let mut outcome = self.try_search(game, limits);
        if outcome.is_err() && self.may_retry && !control.signals.is_stopped() {
            self.retries += 1;
            outcome = self.try_search(game, limits);
        }
        let outcome = outcome.map_err(|error| self.failure = Some(error));
        outcome.inspect(report).unwrap_or_default()
    }

    fn set_threads(&mut self, threads: usize) {
        self.set_default("Threads", threads.max(1));
    }

    fn set_table_size(&mut self, megabytes: usize) -> Result<(), TableError> {
        self.set_default("Hash", megabytes);
        Ok(())
    }

    fn clear(&mut self) {
        self.is_new_game = true;
    }
}

impl Drop for UciSearch {
    fn drop(&mut self) {
        self.client.take().map(|client| client.quit(QUIT_GRACE));
    }
}
