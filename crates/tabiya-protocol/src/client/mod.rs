//! Driving a UCI program.

mod error;
mod process;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::mpsc::{RecvTimeoutError, TrySendError};
use std::time::{Duration, Instant};

pub use error::ClientError;
use process::{Process, UNREAD_LINES};
use tabiya_board::{CastlingMode, Game};

use crate::uci::{Command, Go, Info, PositionText, Reply};
use crate::{BadLine, MoveText, OptionSpec, OptionValue, ParseError};

const CHESS960: &str = "UCI_Chess960";
const MAX_MESSAGES: usize = 32;

/// How to start a program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    /// The executable. No shell interprets it or its arguments.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<OsString>,
    /// Its working directory, if not ours. A relative `program` is still found from ours.
    pub directory: Option<PathBuf>,
    /// How long it may take to answer `uci` or `isready`; a minute by default.
    pub patience: Duration,
}

impl Launch {
    /// Starts `program` without arguments.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            directory: None,
            patience: Duration::from_mins(1),
        }
    }

    fn spawn(&self) -> std::io::Result<Process> {
        let is_path = self.program.components().count() > 1;
        let program =
            if is_path { std::path::absolute(&self.program)? } else { self.program.clone() };
        let mut command = std::process::Command::new(program);
        command.args(&self.arguments);
        if let Some(directory) = &self.directory {
            // The system's own message would seem to be about the program.
            if !directory.is_dir() {
                let message = format!("there is no folder {} to run it in", directory.display());
                return Err(std::io::Error::new(std::io::ErrorKind::NotFound, message));
            }
            command.current_dir(directory);
        }
        Process::spawn(command)
    }
}

/// The result of a search. Its moves are as the engine spelled them: check them with [`MoveText::to_move`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The engine's move, unless it said that it has none.
    pub best: Option<MoveText>,
    /// The reply that it expects.
    pub ponder: Option<MoveText>,
    /// The last `info` that scored the best line.
    pub info: Option<Info>,
    /// The time from sending `go`, or `ponderhit`, until `bestmove` arrived.
    pub elapsed: Duration,
}

/// A running UCI program.
///
/// No call waits longer than it is told to, and memory is bounded whatever the program prints. After a crash, a
/// timeout or garbage the conversation is lost and every call fails: start another client.
///
/// Dropping the client kills the program. On Unix that includes the processes that it started, and happens even
/// if this process is killed; elsewhere the program then only sees its input end.
///
/// ```no_run
/// use std::time::Duration;
/// use tabiya_board::Game;
/// use tabiya_protocol::{Client, Launch, uci::Go};
///
/// let mut engine = Client::start(&Launch::new("augur"))?;
/// engine.set_option("Hash", "64")?;
/// engine.new_game()?;
/// engine.set_position(&Game::default())?;
/// let answer = engine.go(&Go::depth(10), Duration::from_secs(30), |info| println!("{info}"))?;
/// println!("{} plays {:?}", engine.name(), answer.best);
/// # Ok::<(), tabiya_protocol::ClientError>(())
/// ```
#[derive(Debug)]
pub struct Client {
    process: Process,
    patience: Duration,
    name: String,
    author: String,
    options: Vec<OptionSpec>,
    mode: CastlingMode,
    messages: VecDeque<String>,
    clock_start: Instant,
    lost: bool,
}

impl Client {
    /// The most bytes in a line from the program.
    pub const MAX_LINE: usize = 32 * 1024;
    /// The most options that it may declare.
    pub const MAX_OPTIONS: usize = 2048;

    /// Starts a program and reads its name and options.
    ///
    /// # Errors
    /// When it cannot be started or does not answer `uci`.
    pub fn start(launch: &Launch) -> Result<Self, ClientError> {
        let process = launch
            .spawn()
            .map_err(|cause| ClientError::Start { program: launch.program.clone(), cause })?;
        let mut client = Self {
            process,
            patience: launch.patience,
            name: launch.program.file_stem().unwrap_or_default().to_string_lossy().into(),
            author: String::new(),
            options: Vec::new(),
            mode: CastlingMode::Standard,
            messages: VecDeque::new(),
            clock_start: Instant::now(),
            lost: false,
        };
        client.send(&Command::Uci)?;
        let wait = Wait::new("uciok", Instant::now(), client.patience);
        loop {
            match client.receive(&wait)?.1 {
                Reply::UciOk => return Ok(client),
                Reply::Name(name) => client.name = name,
                Reply::Author(author) => client.author = author,
                Reply::Option(option) if client.options.len() < Self::MAX_OPTIONS => {
                    client.options.push(option);
                }
                Reply::Option(option) => {
                    return Err(client
                        .garbage(option.name, format!("more than {} options", Self::MAX_OPTIONS)));
                }
                _ => {}
            }
        }
    }

    /// The name that the engine gave, or else that of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The author that the engine gave.
    pub fn author(&self) -> &str {
        &self.author
    }

    /// The options that the engine declared.
    pub fn options(&self) -> &[OptionSpec] {
        &self.options
    }

    /// The declared option of this name.
    pub fn option(&self, name: &str) -> Option<&OptionSpec> {
        self.options.get(OptionSpec::find(&self.options, name).ok()?)
    }

    /// The system's number for the program's process.
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// The latest `info string` lines and text that is not UCI, which is where engines explain their troubles.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages).into()
    }

    /// Sets an option; a button ignores `value`. `UCI_Chess960` also changes how this client spells positions.
    ///
    /// # Errors
    /// When the engine did not declare the option or that value, which leaves the client usable, or is gone.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let option = &self.options[OptionSpec::find(&self.options, name)?];
        let value = option.parse_value(value)?;
        if option.is_named(CHESS960) {
            self.mode = if value.is_on() { CastlingMode::Chess960 } else { CastlingMode::Standard };
        }
        let value = (value != OptionValue::Button).then(|| value.to_string());
        self.send(&Command::SetOption { name: option.name.clone(), value })
    }

    /// Sets options by name and value, `Threads` first, and makes sure that they took effect. Returns what
    /// the engine had to say about them.
    ///
    /// UCI has no reply to `setoption`, so a failure is known only from messages: one that starts with
    /// `error`, Stockfish's `Found 0 tablebases`, or `NAME takes effect when`, which Tabiya's engines say
    /// of a file that they will not use.
    ///
    /// # Errors
    /// When the engine did not declare an option or a value, says that it failed, or does not answer.
    pub fn configure(&mut self, options: &[(String, String)]) -> Result<Vec<String>, ClientError> {
        const UNUSED: &str = " takes effect when ";
        self.messages.clear();
        // Engines may reallocate their tables for a new number of threads.
        let mut options: Vec<_> = options.iter().collect();
        options.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("Threads"));
        options.iter().try_for_each(|(name, value)| self.set_option(name, value))?;
        self.wait_until_ready()?;

        // A later option may have put such a file to use, so it is sent again.
        let (hints, mut messages): (Vec<_>, Vec<_>) =
            self.take_messages().into_iter().partition(|text| text.contains(UNUSED));
        for (unused, _) in hints.iter().filter_map(|text| text.split_once(UNUSED)) {
            let is_meant = |name| self.option(name).is_some_and(|option| option.is_named(unused));
            if let Some((name, value)) = options.iter().find(|(name, _)| is_meant(name)) {
                self.set_option(name, value)?;
                self.wait_until_ready()?;
            }
        }
        messages.append(&mut self.take_messages());

        let is_failure = |text: &&String| {
            let text = text.to_ascii_lowercase();
            let is_empty_folder = text.starts_with("found 0 tablebases");
            text.starts_with("error") || is_empty_folder || text.contains(UNUSED)
        };
        match messages.iter().find(is_failure) {
            Some(text) => {
                Err(ClientError::Rejected(text.strip_prefix("error: ").unwrap_or(text).into()))
            }
            None => Ok(messages),
        }
    }

    /// Switches `UCI_Chess960`, if that changes anything.
    ///
    /// # Errors
    /// When the engine does not play Chess960 or is gone.
    pub fn set_castling_mode(&mut self, mode: CastlingMode) -> Result<(), ClientError> {
        if mode == self.mode {
            Ok(())
        } else {
            self.set_option(CHESS960, &(mode == CastlingMode::Chess960).to_string())
        }
    }

    /// Sends `isready` and waits for `readyok`. Call it between searches: it passes over `bestmove`.
    ///
    /// # Errors
    /// When the engine does not answer.
    pub fn wait_until_ready(&mut self) -> Result<(), ClientError> {
        self.send(&Command::IsReady)?;
        let wait = Wait::new("readyok", Instant::now(), self.patience);
        while self.receive(&wait)?.1 != Reply::ReadyOk {}
        Ok(())
    }

    /// Sends `ucinewgame` and waits until the engine is ready.
    ///
    /// # Errors
    /// When the engine does not answer.
    pub fn new_game(&mut self) -> Result<(), ClientError> {
        self.send(&Command::NewGame)?;
        self.wait_until_ready()
    }

    /// Sends a game, with all its moves so that the engine sees repetitions.
    ///
    /// # Errors
    /// When the engine is gone.
    pub fn set_position(&mut self, game: &Game) -> Result<(), ClientError> {
        self.send(&Command::Position(PositionText::new(game, self.mode)))
    }

    /// Searches the position, passing each `info` to `on_info`.
    ///
    /// # Errors
    /// When no readable `bestmove` comes within `timeout`.
    pub fn go(
        &mut self,
        go: &Go,
        timeout: Duration,
        on_info: impl FnMut(&Info),
    ) -> Result<Answer, ClientError> {
        self.send(&Command::Go(go.clone()))?;
        self.wait_for_answer(timeout, on_info)
    }

    /// Sends any command without waiting; with [`wait_for_answer`](Self::wait_for_answer), this is how to ponder
    /// or to stop a search.
    ///
    /// # Errors
    /// When the engine is gone or has long stopped reading.
    pub fn send(&mut self, command: &Command) -> Result<(), ClientError> {
        if self.lost {
            return Err(ClientError::Lost);
        }
        if matches!(command, Command::Go(_)) {
            // What came before `go`, such as a repeated `bestmove`, is no answer to it.
            for _ in 0..UNREAD_LINES {
                let Some((_, line)) = self.process.try_receive() else { break };
                self.interpret(line)?;
            }
        }
        if matches!(command, Command::Go(_) | Command::PonderHit) {
            self.clock_start = Instant::now();
        }
        tracing::trace!(engine = self.name, "< {command}");
        self.process.send(command.to_string()).map_err(|error| match error {
            TrySendError::Full(_) => self.lose(ClientError::NotReading),
            TrySendError::Disconnected(_) => self.crashed(),
        })
    }

    /// Waits for the `bestmove` of a search, until `timeout` after its `go` or `ponderhit`.
    ///
    /// # Errors
    /// When no readable `bestmove` comes in time.
    pub fn wait_for_answer(
        &mut self,
        timeout: Duration,
        mut on_info: impl FnMut(&Info),
    ) -> Result<Answer, ClientError> {
        let wait = Wait::new("bestmove", self.clock_start, timeout);
        let mut last = None;
        loop {
            match self.receive(&wait)? {
                (arrival, Reply::BestMove { best, ponder }) => {
                    return Ok(Answer {
                        best,
                        ponder,
                        info: last,
                        elapsed: arrival.duration_since(self.clock_start),
                    });
                }
                (_, Reply::Info(info)) => {
                    on_info(&info);
                    if info.scores_best_line() {
                        last = Some(info);
                    }
                }
                _ => {}
            }
        }
    }

    /// Sends `quit` and gives the engine `grace` to save its files. Returns its status if it ended by itself.
    pub fn quit(mut self, grace: Duration) -> Option<ExitStatus> {
        let asked = self.send(&Command::Quit).is_ok();
        self.process.wait(if asked { grace } else { Duration::ZERO })
    }

    fn receive(&mut self, wait: &Wait) -> Result<(Instant, Reply), ClientError> {
        while !self.lost {
            let (arrival, line) =
                self.process.receive(wait.deadline).map_err(|error| match error {
                    RecvTimeoutError::Timeout => {
                        self.lose(ClientError::Timeout { awaited: wait.reply, after: wait.length })
                    }
                    RecvTimeoutError::Disconnected => self.crashed(),
                })?;
            if let Some(reply) = self.interpret(line)? {
                return Ok((arrival, reply));
            }
        }
        Err(ClientError::Lost)
    }

    /// Banners and odd `info` lines are common and harmless; only what derails the conversation is an error.
    fn interpret(&mut self, line: Result<String, BadLine>) -> Result<Option<Reply>, ClientError> {
        let line = match line {
            Ok(line) | Err(BadLine::NotUtf8 { lossy: line }) => line,
            Err(bad) => return Err(self.garbage(bad.text().into(), bad.to_string())),
        };
        tracing::trace!(engine = self.name, "> {line}");
        match line.parse() {
            Ok(reply) => {
                if let Reply::Info(Info { string: Some(text), .. }) = &reply {
                    self.remember(text.clone());
                }
                return Ok(Some(reply));
            }
            Err(
                error @ (ParseError::Missing { field: "bestmove", .. }
                | ParseError::Invalid { field: "bestmove", .. }),
            ) => {
                return Err(self.garbage(line, error.to_string()));
            }
            Err(ParseError::Empty) => {}
            Err(_) => self.remember(line),
        }
        Ok(None)
    }

    fn remember(&mut self, message: String) {
        if self.messages.len() == MAX_MESSAGES {
            self.messages.pop_front();
        }
        self.messages.push_back(message);
    }

    fn garbage(&mut self, line: String, reason: String) -> ClientError {
        self.lose(ClientError::Garbage { line, reason })
    }

    fn crashed(&mut self) -> ClientError {
        let (status, last_line) = self.process.exit_details();
        self.lose(ClientError::Crashed { status, last_line })
    }

    fn lose(&mut self, error: ClientError) -> ClientError {
        self.lost = true;
        error
    }
}

/// A reply that is due.
struct Wait {
    reply: &'static str,
    length: Duration,
    /// None if it lies beyond what the clock can count.
    deadline: Option<Instant>,
}

impl Wait {
    fn new(reply: &'static str, start: Instant, length: Duration) -> Self {
        Self { reply, length, deadline: start.checked_add(length) }
    }
}
