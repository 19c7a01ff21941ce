//! A client, and an engine that tells the test what happens inside it.

use std::io::{BufRead, BufReader, PipeWriter, Write, pipe};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tabiya_board::{Game, Move};
use tabiya_engine::{Console, Engine, Extension, GameEnd, Request, Rig, RunError};
use tabiya_protocol::uci::{Info, Reply};
use tabiya_search::{Limits, Outcome};

/// Only a hang takes this long.
pub(crate) const PATIENCE: Duration = Duration::from_mins(2);
pub(crate) const MATE_IN_1: &str = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1";
pub(crate) const MATE_IN_2: &str = "7k/8/8/8/8/8/R7/1R4K1 w - - 0 1";
pub(crate) const MATED: &str = "1R4k1/5ppp/8/8/8/8/8/6K1 b - - 1 1";

#[derive(Clone, Default)]
pub(crate) struct Spy {
    events: Arc<Mutex<Vec<String>>>,
    limits: Arc<Mutex<Limits>>,
}

impl Spy {
    pub(crate) fn engine(&self) -> Engine {
        let engine = Engine::new("Spy 1", "Tester", self.clone())
            .with_evaluator_options()
            .with_default("Hash", "1");
        #[cfg(feature = "syzygy")]
        let engine = engine.with_syzygy_options();
        engine
    }

    pub(crate) fn events(&self) -> Vec<String> {
        self.events.lock().unwrap().clone()
    }

    /// Those of the latest search.
    pub(crate) fn limits(&self) -> Limits {
        self.limits.lock().unwrap().clone()
    }

    fn note(&self, event: String) {
        self.events.lock().unwrap().push(event);
    }
}

impl Extension for Spy {
    fn equip(&mut self, rig: &mut Rig<'_>) {
        rig.assemble(&rig.config());
    }

    fn prepare_search(&mut self, request: &mut Request, _: &mut Console) {
        *self.limits.lock().unwrap() = request.limits.clone();
    }

    fn search_finished(
        &mut self,
        request: &Request,
        _: &Outcome,
        chosen: Option<Move>,
        _: &mut Console,
    ) {
        self.note(format!(
            "{:?}{}",
            request.purpose(),
            if chosen.is_some() { "" } else { " in vain" }
        ));
    }

    fn move_played(&mut self, game: &Game, _: &mut Console) {
        let before = game.positions()[game.moves().len() - 1];
        self.note(before.san(*game.moves().last().unwrap()).to_string());
    }

    fn game_ended(&mut self, end: &GameEnd, _: &mut Console) {
        let result = end.result.map_or("*".into(), |result| result.to_string());
        self.note(format!("{:?} {result} after {}", end.cause, end.game.moves().len()));
    }
}

/// A conversation with a running engine.
pub(crate) struct Talk {
    pub(crate) spy: Spy,
    input: PipeWriter,
    output: Receiver<String>,
    engine: JoinHandle<Result<(), RunError>>,
}

impl Talk {
    pub(crate) fn new(opening: &str) -> Self {
        let spy = Spy::default();
        let ((engine_input, input), (replies, engine_output)) = (pipe().unwrap(), pipe().unwrap());
        let engine = spy.engine();
        let engine = thread::spawn(move || engine.run(engine_input, engine_output));
        let (sender, output) = channel();
        thread::spawn(move || {
            BufReader::new(replies)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut talk = Self { spy, input, output, engine };
        talk.send(opening);
        talk
    }

    pub(crate) fn send(&mut self, lines: &str) -> &mut Self {
        writeln!(self.input, "{lines}").unwrap();
        self
    }

    /// The lines up to and including the next that starts with `start`.
    pub(crate) fn until(&mut self, start: &str) -> Vec<String> {
        self.until_one(start, |line| line.starts_with(start))
    }

    /// The lines up to and including the next that `fits`, which a failure calls `name`.
    pub(crate) fn until_one(&mut self, name: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| fits(line)) {
            lines.push(
                self.output
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|error| panic!("no {name}, {error}: {lines:?}")),
            );
        }
        lines
    }

    /// The rest of the next line that starts with `start`.
    pub(crate) fn after(&mut self, start: &str) -> String {
        self.until(start).pop().unwrap()[start.len()..].trim().into()
    }

    /// Ends the input, and returns what the engine still says.
    pub(crate) fn hang_up(self) -> Vec<String> {
        drop(self.input);
        let rest = std::iter::from_fn(|| self.output.recv_timeout(PATIENCE).ok()).collect();
        self.engine.join().unwrap().unwrap();
        rest
    }
}

/// All the output for an input that arrives at once.
pub(crate) fn transcript(engine: Engine, input: impl AsRef<[u8]>) -> Vec<String> {
    let mut output = Vec::new();
    engine.run(input.as_ref(), &mut output).unwrap();
    String::from_utf8(output).unwrap().lines().map(String::from).collect()
}

pub(crate) fn run(input: impl AsRef<[u8]>) -> Vec<String> {
    transcript(Spy::default().engine(), input)
}

pub(crate) fn starting<'a>(lines: &'a [String], start: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(start)).map(str::trim).collect()
}

pub(crate) fn best_moves(lines: &[String]) -> Vec<&str> {
    starting(lines, "bestmove").into_iter().map(|rest| rest.split(' ').next().unwrap()).collect()
}

pub(crate) fn scored(lines: &[String]) -> Vec<Info> {
    let info =
        |line: &String| if let Ok(Reply::Info(info)) = line.parse() { Some(info) } else { None };
    lines.iter().filter_map(info).filter(|info| info.score.is_some()).collect()
}

#[track_caller]
pub(crate) fn assert_mentions(lines: &[String], text: &str) {
    assert!(lines.iter().any(|line| line.contains(text)), "no {text:?} in {lines:#?}");
}
