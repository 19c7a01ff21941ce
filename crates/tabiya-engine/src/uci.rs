//! The engine's side of UCI.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use tabiya_board::Position;
use tabiya_protocol::uci::{Command, Go, Reply};
use tabiya_protocol::{Excerpt, MoveText, ParseError};
use tabiya_search::{Limits, TimeLeft};

use crate::console::Console;
use crate::dialect::{Dialect, Flow, Input};
use crate::error::Refusal;
use crate::request::Purpose;
use crate::state::State;
use crate::task::Answer;
use crate::tools;
use crate::xboard::Xboard;

const NO_MOVE: Reply = Reply::BestMove { best: None, ponder: None };

#[derive(Default)]
pub(crate) struct Uci {
    /// Whether the client has chosen this protocol.
    greeted: bool,
    /// Whether an endless `go` that had no position is still to be answered.
    owes_answer: bool,
}

impl Dialect for Uci {
    fn execute(&mut self, state: &mut State, input: &Input) -> Flow {
        if input.verb() == "position" {
            state.game = None;
        }
        let result = match input.line.as_deref().map(str::parse) {
            Ok(Ok(Command::Quit)) => return Flow::Quit,
            Ok(Ok(command)) => self.obey(state, command, input.read_at),
            Ok(Err(ParseError::Unknown(verb))) if verb == "xboard" && !self.greeted => {
                return Flow::Switch(Box::new(Xboard::new(state)));
            }
            Ok(Err(error @ ParseError::Unknown(_))) => tools::run(state, input.text())
                .unwrap_or_else(|| Err(format!("{error}; try help").into())),
            Ok(Err(error)) => self.recover(state, input, error.into()),
            Err(bad) => self.recover(state, input, bad.clone().into()),
        };
        if let Err(reason) = result {
            state.console.refuse(reason);
        }
        Flow::Continue
    }

    fn triage(&mut self, state: &mut State, waiting: &VecDeque<Input>) -> Option<usize> {
        let request = &state.search()?.request;
        for (index, input) in waiting.iter().enumerate() {
            match input.verb() {
                "isready" => return Some(index),
                "ponderhit" if request.purpose == Purpose::Ponder => return Some(index),
                // These two stay in line, so that they also end searches that are waiting before them.
                "stop" | "quit" => {}
                "go" | "ucinewgame" if request.is_endless() => {}
                _ => continue,
            }
            state.stop();
            break;
        }
        None
    }

    fn answer(&mut self, state: &mut State, answer: &Answer) {
        let moves: Vec<_> = answer.chosen.into_iter().chain(answer.reply).collect();
        let mut moves =
            MoveText::line(answer.request.game.position(), &moves, state.console.mode).into_iter();
        state.console.print(Reply::BestMove { best: moves.next(), ponder: moves.next() });
    }
}

impl Uci {
    fn obey(
        &mut self,
        state: &mut State,
        command: Command,
        read_at: Instant,
    ) -> Result<(), Refusal> {
        let console = &mut state.console;
        if matches!(command, Command::Stop | Command::PonderHit | Command::Go(_))
            && std::mem::take(&mut self.owes_answer)
        {
            console.print(NO_MOVE);
        }
        match command {
            Command::Uci => {
                self.greeted = true;
                console.print(Reply::Name(state.name.clone()));
                console.print(Reply::Author(state.author.clone()));
                state
                    .options
                    .specs()
                    .iter()
                    .for_each(|spec| console.print(Reply::Option(spec.clone())));
                console.print(Reply::UciOk);
            }
            Command::IsReady => console.print(Reply::ReadyOk),
            Command::SetOption { name, value } => {
                state.set_option(&name, value.as_deref().unwrap_or_default())?;
            }
            Command::NewGame => state.new_game()?,
            Command::Position(text) => {
                let game = text
                    .to_game(console.mode)
                    .map_err(|error| format!("position refused: {error}"))?;
                state.game = Some(Arc::new(game));
            }
            Command::Go(go) => self.go(state, &go, read_at),
            Command::PonderHit => state.ponder_hit(),
            // `stop` and `quit` have had their effect by now, and the rest need none.
            _ => {}
        }
        Ok(())
    }

    /// Deals with a known command that cannot be read. A `go` is still answered, or the client would wait for ever.
    fn recover(
        &mut self,
        state: &mut State,
        input: &Input,
        reason: Refusal,
    ) -> Result<(), Refusal> {
        match input.verb() {
            "position" => Err(format!("position refused: {reason}").into()),
            "go" if input.text().split_whitespace().nth(1) != Some("perft") => {
                state.console.refuse(format_args!("{reason}; searching to depth 1"));
                self.obey(state, Command::Go(Go::depth(1)), input.read_at)
            }
            _ => Err(reason),
        }
    }

    fn go(&mut self, state: &mut State, go: &Go, read_at: Instant) {
        if !go.ignored.is_empty() {
            state.console.refuse(format_args!("go ignores {}", Excerpt(&go.ignored.join(" "))));
            // A misspelt limit must not turn into a search without end.
            let mut understood = go.clone();
            understood.ignored.clear();
            understood.search_moves.clear();
            if understood == Go::default() {
                understood.search_moves.clone_from(&go.search_moves);
                understood.depth = Some(1);
                state.console.say("searching to depth 1");
                return self.go(state, &understood, read_at);
            }
        }
        if let Some(depth) = go.perft {
            return tools::perft(state, depth)
                .unwrap_or_else(|reason| state.console.refuse(reason));
        }
        let purpose = match go {
            Go { infinite: true, .. } => Purpose::Analyse,
            Go { ponder: true, .. } => Purpose::Ponder,
            _ => Purpose::Play,
        };
        let started = state.game().and_then(|game| {
            let limits = limits(go, game.position(), &mut state.console);
            state.think(game, limits, purpose, read_at)
        });
        if let Err(reason) = started {
            state.console.refuse(reason);
            self.owes_answer = purpose != Purpose::Play;
            if !self.owes_answer {
                state.console.print(NO_MOVE);
            }
        }
    }
}

fn limits(go: &Go, position: &Position, console: &mut Console) -> Limits {
    let mut limits = Limits::default();
    limits.depth = go.depth;
    limits.nodes = go.nodes;
    limits.mate = go.mate;
    if !go.infinite {
        limits.move_time = go.move_time;
        let us = position.side_to_move().index();
        // Given only the opponent's clock, the client still expects a move in about that time.
        limits.clock = go.time[us].or(go.time[1 - us]).map(|remaining| {
            TimeLeft::new(remaining, go.increment[us].unwrap_or_default(), go.moves_to_go)
        });
    }
    for text in &go.search_moves {
        match text.to_move(position) {
            Ok(mv) => limits.root_moves.push(mv),
            Err(_) => console.say(format_args!("searchmoves skips the illegal move {text}")),
        }
    }
    limits
}
