//! What makes one engine differ from another.

use tabiya_board::{Game, GameResult, Move, Position};
use tabiya_eval::Score;
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::{Outcome, Report};

use crate::console::Console;
use crate::error::Refusal;
use crate::request::Request;
use crate::rig::Rig;

/// An engine's own behaviour, in both protocols. Only [`equip`](Self::equip) is required.
///
/// Calls never overlap, and commands wait while one runs, so keep them short. `bench` and `genfens` call nothing
/// but `equip`.
#[expect(unused_variables, reason = "the defaults name their arguments for the reader")]
pub trait Extension: Send {
    /// Chooses the searcher, its evaluator and its guide. Called at the start, and again whenever one of the
    /// extension's options or something that `rig` offers has changed.
    fn equip(&mut self, rig: &mut Rig<'_>);

    /// The options to add. Asked once.
    fn options(&self) -> Vec<OptionSpec> {
        Vec::new()
    }

    /// Takes a new, checked value of an added option, named as it was declared. A value equal to the present one
    /// is not passed on, but for a text that is not empty.
    ///
    /// # Errors
    /// To tell the user why the option keeps its old value.
    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// What must hold for an added option to have any effect, if it does not hold now, such as `OwnBook is true`.
    /// The user is told whenever the option is given another value than its default, and a match does not start.
    fn unmet_condition(&self, name: &str) -> Option<&'static str> {
        None
    }

    /// The most megabytes that the extension's search takes besides the transposition table. xboard's `memory`
    /// command states a total, of which the table gets the rest.
    fn extra_megabytes(&self) -> usize {
        0
    }

    /// The commands to add.
    fn commands(&self) -> &'static [CommandSpec] {
        &[]
    }

    /// Runs an added command. There is no `game` after a refused position.
    ///
    /// # Errors
    /// To tell the user what went wrong.
    fn run_command(
        &mut self,
        name: &str,
        arguments: &str,
        game: Option<&Game>,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// Adds to the output of `eval`, which found the static `score`.
    fn explain(&mut self, position: &Position, score: Score, console: &mut Console) {}

    /// Sees a search before it starts, and may change its limits or [decide](Request::decide) its move. Lines
    /// beyond the user's `MultiPV` are searched but not shown.
    fn prepare_search(&mut self, request: &mut Request, console: &mut Console) {}

    /// Adds to a report of the running search.
    fn comment(&mut self, request: &Request, report: &Report, console: &mut Console) {}

    /// Chooses another move than the search's best. An illegal choice is ignored.
    fn choose_move(
        &mut self,
        request: &Request,
        outcome: &Outcome,
        console: &mut Console,
    ) -> Option<Move> {
        None
    }

    /// Hears of each search once its answer has been sent, so that work done here is not on the clock. `chosen`
    /// is the move that was chosen, unless there was none or nobody wanted it any more.
    fn search_finished(
        &mut self,
        request: &Request,
        outcome: &Outcome,
        chosen: Option<Move>,
        console: &mut Console,
    ) {
    }

    /// Hears once of each move of either side; it is the last of `game`. UCI shows the engine its own move only
    /// with the next search. A move that was merely pondered on is never reported.
    fn move_played(&mut self, game: &Game, console: &mut Console) {}

    /// Hears once of the end of each game in which anything was played or searched.
    fn game_ended(&mut self, end: &GameEnd, console: &mut Console) {}
}

/// A command's line in `help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandSpec {
    /// Its first word.
    pub name: &'static str,
    /// What may follow, such as `[DEPTH]`.
    pub arguments: &'static str,
    /// What it does.
    pub summary: &'static str,
}

impl CommandSpec {
    /// The line for a command.
    pub const fn new(name: &'static str, arguments: &'static str, summary: &'static str) -> Self {
        Self { name, arguments, summary }
    }
}

/// A game that is over, as far as the engine can tell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameEnd {
    /// The moves that [`Extension::move_played`] reported.
    pub game: Game,
    /// The result, if the client gave it or the last position shows it. UCI never gives it.
    pub result: Option<GameResult>,
    /// How the engine knows.
    pub cause: EndCause,
}

/// How an engine learns that a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EndCause {
    /// `ucinewgame`, or xboard's `new`.
    NewGame,
    /// xboard's `result`.
    Result,
    /// A position came that does not follow from the game, or a move was taken back.
    OtherGame,
    /// `quit`, the end of input or a closed output.
    Exit,
}
