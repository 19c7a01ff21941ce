//! An engine as a program: its arguments and its exit status.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;

use lexopt::prelude::{Long, Short, Value, ValueExt};
use tabiya_protocol::uci::{Command, Go};
use tabiya_search::STACK_SIZE;

use crate::engine::Engine;
use crate::error::RunError;
use crate::server::Source;

const USAGE: &str = r#"
Arguments: [--eval KIND] [--net FILE] [--option NAME=VALUE]... [COMMAND]...

  --eval KIND          the default of the option Eval
  --net FILE           the default of the option EvalFile
  --option NAME=VALUE  the default of any option
  --help, --version

Without commands, the engine speaks UCI or xboard on standard input and output.
With commands, it runs each to its end and exits. The command help lists them.

  bench
  "position startpos moves e2e4" "go depth 12""#;

enum Action {
    Print(String),
    Run(Vec<String>),
}

impl Engine {
    /// Does all that an engine's `main` must, given the arguments without the program's name and the three standard
    /// streams. The status is 1 if an option's default or a command among the arguments fails, and 2 on bad usage.
    ///
    /// A thread may be left waiting for `input`, so the process should exit next.
    pub fn launch(
        mut self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
        mut errors: impl Write,
    ) -> ExitCode {
        // If these streams are closed, there is nowhere left to say so.
        let result = match self.read_arguments(lexopt::Parser::from_args(arguments)) {
            Err(error) => {
                let _ = writeln!(errors, "error: {error}\n{USAGE}");
                return ExitCode::from(2);
            }
            Ok(Action::Print(text)) => {
                let _ = writeln!(output, "{text}");
                Ok(())
            }
            Ok(Action::Run(commands)) if commands.is_empty() => self.run_detached(input, output),
            Ok(Action::Run(commands)) => self.run_commands(commands, output),
        };
        result.map_or_else(
            |error| {
                let _ = writeln!(errors, "error: {error}");
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }

    fn read_arguments(&mut self, mut parser: lexopt::Parser) -> Result<Action, lexopt::Error> {
        let mut commands = Vec::new();
        while let Some(argument) = parser.next()? {
            match argument {
                Short('h') | Long("help") => {
                    return Ok(Action::Print(format!("{}, a chess engine\n{USAGE}", self.name)));
                }
                Short('V') | Long("version") => return Ok(Action::Print(self.name.clone())),
                // First, since loading a file for an evaluator that is not playing draws a remark.
                Long("eval") => self.defaults.insert(0, ("Eval".into(), parser.value()?.string()?)),
                Long("net") => self.defaults.push(("EvalFile".into(), parser.value()?.string()?)),
                Long("option") => {
                    let setting = parser.value()?.string()?;
                    let (name, value) =
                        setting.split_once('=').ok_or("--option needs NAME=VALUE")?;
                    self.defaults.push((name.into(), value.into()));
                }
                Value(command) => commands.push(command.string()?),
                other => return Err(other.unexpected()),
            }
        }
        // `go depth 12` without quotes would search for ever.
        if commands.iter().any(|command| command.parse() == Ok(Command::Go(Go::default())))
            && commands.first().is_some_and(|command| command != "xboard")
        {
            return Err(r#"go needs its limits in the same argument, as in "go depth 12""#.into());
        }
        Ok(Action::Run(commands))
    }

    /// Like `run`, but returns even while the input is silent, since a read cannot be interrupted.
    fn run_detached(
        self,
        mut input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
    ) -> Result<(), RunError> {
        let (ended, ending) = mpsc::channel();
        let serve = move || self.serve_and_tell(Source::Client(&mut input), &mut output, &ended);
        thread::Builder::new().name("commands".into()).stack_size(STACK_SIZE).spawn(serve)?;
        ending.recv().unwrap_or(Err(RunError::Panicked)).map(drop)
    }
}
