//! What makes one engine differ from another.

use std::sync::Arc;

use tabiya_board::{Game, GameResult, Move, Position};
use tabiya_eval::Score;
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::{Limits, Outcome, Report};

use crate::{Console, Rig};

/// Why an option or a command was refused, in words for the user. Any error or text converts into it.
pub type Refusal = Box<dyn std::error::Error + Send + Sync>;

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

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// A move is wanted.
    Play,
    /// The game's last move is a guess. If it comes true, the purpose becomes `Play`.
    Ponder,
    /// The search goes on until it is stopped.
    Analyse,
}

/// A search that was asked for.
#[derive(Clone, Debug)]
pub struct Request {
    /// What to search and when to stop.
    pub limits: Limits,
    pub(crate) game: Arc<Game>,
    pub(crate) purpose: Purpose,
    decided: bool,
}

impl Request {
    pub(crate) fn new(game: Arc<Game>, limits: Limits, purpose: Purpose) -> Self {
        Self { limits, game, purpose, decided: false }
    }

    /// The game whose last position is searched.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What the search is for.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// Whether the user lets the search choose `mv`.
    pub fn allows(&self, mv: Move) -> bool {
        self.game.position().is_legal(mv)
            && (self.limits.root_moves.is_empty() || self.limits.root_moves.contains(&mv))
    }

    /// Plays `mv` at once, as from a book, if the request [allows](Self::allows) it. It is still searched to
    /// depth 1, since match runners expect a score.
    pub fn decide(&mut self, mv: Move) {
        if self.allows(mv) {
            self.limits.root_moves = vec![mv];
            self.limits.depth = Some(1);
            self.decided = true;
        }
    }

    /// Whether a book has decided the move already.
    pub fn is_decided(&self) -> bool {
        self.decided
    }

    /// Whether a move is wanted after an amount of work that no game's clock dictates.
    pub(crate) fn has_fixed_size(&self) -> bool {
        let Limits { depth, nodes, soft_nodes, mate, move_time, .. } = self.limits;
        self.purpose == Purpose::Play
            && (depth.or(mate).is_some() || nodes.or(soft_nodes).is_some() || move_time.is_some())
    }

    /// Whether only the client will end this search.
    pub(crate) fn is_endless(&self) -> bool {
        self.purpose != Purpose::Play || !(self.has_fixed_size() || self.limits.clock.is_some())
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
