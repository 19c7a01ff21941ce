//! Describing an engine, and running it.

use std::fmt;
use std::io::{Read, Write};
use std::sync::mpsc::{self, Sender};

use crate::dialect;
use crate::error::RunError;
use crate::extension::Extension;
use crate::parts::PartId;
use crate::server::{self, Ending, Source};
use crate::state::State;

/// A chess engine that is ready to run. It speaks UCI, or xboard if the client starts with `xboard`.
///
/// ```
/// use tabiya_engine::{Engine, Extension, Rig};
///
/// struct Plain;
///
/// impl Extension for Plain {
///     fn equip(&mut self, rig: &mut Rig<'_>) {
///         rig.assemble(&rig.config());
///     }
/// }
///
/// let mut output = Vec::new();
/// let engine = Engine::new("Plain 1.0", "You", Plain).with_default("MultiPV", "2");
/// engine.run_commands(["go depth 2"], &mut output)?;
/// assert!(String::from_utf8(output)?.contains("multipv 2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub(crate) name: String,
    pub(crate) author: String,
    pub(crate) extension: Box<dyn Extension>,
    pub(crate) parts: Vec<PartId>,
    pub(crate) defaults: Vec<(String, String)>,
}

impl Engine {
    /// The most bytes in a command, which is room for the longest game that the rules allow.
    pub const MAX_LINE: usize = dialect::MAX_LINE;

    /// An engine with the common options. By custom, `name` ends with the version.
    pub fn new(name: &str, author: &str, extension: impl Extension + 'static) -> Self {
        Self {
            name: name.into(),
            author: author.into(),
            extension: Box::new(extension),
            parts: Vec::new(),
            defaults: Vec::new(),
        }
    }

    /// Adds `Eval`, `EvalFile` and `WeightsFile`, for an extension that uses [`Rig::evaluator`](crate::Rig::evaluator).
    #[cfg(feature = "evaluators")]
    #[must_use]
    pub fn with_evaluator_options(mut self) -> Self {
        self.parts.push(|parts| &mut parts.evaluators);
        self
    }

    /// Adds `SyzygyPath` and the options that go with it, for an extension that uses [`Rig::tables`](crate::Rig::tables).
    #[cfg(feature = "syzygy")]
    #[must_use]
    pub fn with_syzygy_options(mut self) -> Self {
        self.parts.push(|parts| &mut parts.tables);
        self
    }

    /// Starts with an option set, and declares that value as its default.
    #[must_use]
    pub fn with_default(mut self, option: &str, value: &str) -> Self {
        self.defaults.push((option.into(), value.into()));
        self
    }

    /// Talks to a client until `quit` or the end of `input`. If `output` closes, the engine ends at once and this
    /// call returns with the next line of input.
    ///
    /// At the end of input, waiting commands still run, and so do searches to a depth, a mate, a number of nodes or a
    /// fixed time. Other searches answer at once.
    ///
    /// # Errors
    /// When a default is refused or the output fails. Bad commands are answered, and are no error.
    pub fn run(self, mut input: impl Read, mut output: impl Write + Send) -> Result<(), RunError> {
        self.serve(Source::Client(&mut input), &mut output).map(drop)
    }

    /// Runs commands in turn, each to its end.
    ///
    /// # Errors
    /// As for [`run`](Self::run), and when any command is refused.
    pub fn run_commands(
        self,
        commands: impl IntoIterator<Item = impl Into<String>>,
        mut output: impl Write + Send,
    ) -> Result<(), RunError> {
        match self
            .serve(Source::Arguments(commands.into_iter().map(Into::into).collect()), &mut output)?
        {
            0 => Ok(()),
            refused => Err(RunError::Commands(refused)),
        }
    }

    fn serve(self, source: Source<'_>, output: &mut (dyn Write + Send)) -> Ending {
        let (ended, ending) = mpsc::channel();
        self.serve_and_tell(source, output, &ended);
        ending.try_recv().unwrap_or(Err(RunError::Panicked))
    }

    /// The ending goes to `ended` as soon as it is known, which may be while this call is still waiting for input.
    pub(crate) fn serve_and_tell(
        self,
        source: Source<'_>,
        output: &mut (dyn Write + Send),
        ended: &Sender<Ending>,
    ) {
        let Self { name, author, extension, parts, defaults } = self;
        let state = State::new(name, author, extension, &parts).map_err(RunError::Setup);
        if let Err(error) =
            state.and_then(|state| server::serve(state, &defaults, source, output, ended))
        {
            let _ = ended.send(Err(error));
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("name", &self.name)
            .field("defaults", &self.defaults)
            .finish_non_exhaustive()
    }
}
