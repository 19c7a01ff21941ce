//! The engine's side of xboard, where the engine keeps the game and decides for itself when to think.

mod background;
mod clock;
mod features;
mod session;

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use background::{leaves_search_alone, status};
use clock::Clock;
use session::Mode;
pub(crate) use session::Xboard;
use tabiya_board::{CastlingMode, Color, Ending, Game, Position, SanError};
use tabiya_protocol::xboard::{Command, Reply, spell_move};
use tabiya_protocol::{Excerpt, ParseError};

use crate::console::Style;
use crate::dialect::{Dialect, Flow, Input, MAX_LINE};
use crate::error::Refusal;
use crate::extension::EndCause;
use crate::request::Purpose;
use crate::settings::{HASH, SYZYGY_PATH, THREADS};
use crate::state::State;
use crate::task::Answer;
use crate::tools;

/// As long a game as UCI can send.
const MAX_PLIES: usize = MAX_LINE / "e2e4 ".len();

impl Dialect for Xboard {
    fn execute(&mut self, state: &mut State, input: &Input) -> Flow {
        self.report_moves(state);
        if input.verb() == "setboard" {
            self.set_game(state, None);
        }
        let result = match input.line.as_deref().map(str::parse) {
            Ok(Ok(Command::Quit)) => return Flow::Quit,
            // Prophet's console is left this way.
            Ok(Ok(Command::Exit)) if self.mode != Mode::Analyse => return Flow::Quit,
            Ok(Ok(command)) => self.obey(state, command, input.read_at),
            Ok(Err(ParseError::Unknown(_))) => {
                tools::run(state, input.text()).unwrap_or_else(|| self.bare_move(state, input))
            }
            Ok(Err(error)) => Err(error.into()),
            Err(bad) => Err(bad.clone().into()),
        };
        if let Err(reason) = result {
            let command = Excerpt(input.text().trim()).to_string().trim_matches('"').into();
            refuse(state, Reply::Error { reason: reason.to_string(), command });
        }
        self.set_style(state);
        Flow::Continue
    }

    fn triage(&mut self, state: &mut State, waiting: &VecDeque<Input>) -> Option<usize> {
        let first = waiting.front()?.text().parse().ok();
        if state.purpose() == Some(Purpose::Play) {
            // The rest waits for the move; above all `ping`, whose answer must follow it.
            for input in waiting {
                match input.verb() {
                    "?" => state.stop(),
                    "new" | "force" | "result" | "setboard" | "undo" | "remove" | "analyze"
                    | "playother" | "exit" | "quit" => {
                        state.abandon();
                    }
                    _ => continue,
                }
                break;
            }
            return matches!(first, Some(Command::Post(_))).then_some(0);
        }
        let undisturbed = match &first {
            Some(Command::UserMove(text)) => self.is_ponder_hit(state, text),
            Some(command) => leaves_search_alone(command),
            None => false,
        };
        if !undisturbed {
            state.abandon();
        }
        undisturbed.then_some(0)
    }

    fn answer(&mut self, state: &mut State, answer: &Answer) {
        let Answer { request, outcome, chosen: Some(mv), reply } = answer else { return };
        if request.purpose != Purpose::Play {
            return;
        }
        let mode = state.console.mode;
        let mut game = Game::clone(&request.game);
        if game.play(*mv).is_ok() {
            // A claim after the move could cross the opponent's reply, and a false claim loses.
            let is_claimable =
                matches!(game.ending(), Some(Ending::Repetition | Ending::FiftyMoves));
            if is_claimable {
                state.console.print(Reply::OfferDraw);
            }
            state.console.print(Reply::Move(spell_move(request.game.position(), *mv, mode)));
            self.clock.charge(request.game.moves().len(), self.turn_start.elapsed(), outcome.nodes);
            let is_over = is_claimable || claim_result(state, &game);
            let reply = reply.filter(|&reply| !is_over && game.position().is_legal(reply));
            if let Some(reply) = reply.filter(|_| self.ponders) {
                state.console.print(Reply::Hint(spell_move(game.position(), reply, mode)));
            }
            self.set_game(state, Some(Arc::new(game)));
            self.guess = reply;
        }
    }

    fn idle(&mut self, state: &mut State) {
        self.report_moves(state);
        if let Some((game, limits, purpose)) = self.background_search(state) {
            state
                .think(game, limits, purpose, Instant::now())
                .unwrap_or_else(|reason| state.console.refuse(reason));
            self.set_style(state);
        }
    }
}

impl Xboard {
    pub(crate) fn new(state: &mut State) -> Self {
        let xboard = Self {
            mode: Mode::Play(Color::Black),
            clock: Clock::default(),
            ponders: false,
            posts: false,
            guess: None,
            excluded: Vec::new(),
            turn_start: Instant::now(),
            memory: None,
            unreported_moves: false,
        };
        xboard.set_style(state);
        xboard
    }

    fn obey(
        &mut self,
        state: &mut State,
        command: Command,
        read_at: Instant,
    ) -> Result<(), Refusal> {
        match command {
            Command::ProtocolVersion(2..) => features::announce(state),
            Command::New => self.new_game(state)?,
            Command::Variant(name) => {
                state.console.mode = match name.as_str() {
                    "normal" => CastlingMode::Standard,
                    "fischerandom" => CastlingMode::Chess960,
                    _ => return Err("unsupported variant".into()),
                };
            }
            Command::SetBoard(fen) => match Position::from_fen(&fen, state.console.mode) {
                Ok(position) => {
                    self.set_game(state, Some(Arc::new(position.into())));
                    self.clock.restart_count();
                }
                Err(error) => state.console.refuse(format_args!("Illegal position: {error}")),
            },
            Command::Force if self.mode != Mode::Analyse => self.mode = Mode::Force,
            Command::Go => {
                self.mode = Mode::Play(state.game()?.position().side_to_move());
                self.think(state, read_at)?;
            }
            Command::PlayOther => self.mode = Mode::Play(!state.game()?.position().side_to_move()),
            Command::Analyze => self.mode = Mode::Analyse,
            Command::Exit => self.mode = Mode::Force,
            Command::UserMove(text) => self.user_move(state, &text, read_at)?,
            Command::Undo => self.take_back(state, 1)?,
            Command::Remove => self.take_back(state, 2)?,
            Command::Result { result, .. } => {
                state.end_game(EndCause::Result, result);
                self.mode = if self.mode == Mode::Analyse { Mode::Analyse } else { Mode::Force };
            }
            Command::Level(level) => self
                .clock
                .set_level(level, state.game.as_ref().map_or(0, |game| game.moves().len())),
            Command::MoveTime(time) => self.clock.move_time = Some(time),
            Command::Depth(depth) => self.clock.depth = Some(depth).filter(|&depth| depth > 0),
            Command::NodeRate(rate) => self.clock.node_rate = rate,
            Command::Time(time) => self.clock.remaining = time,
            Command::Ponder(on) => self.ponders = on,
            Command::Post(on) => self.posts = on,
            Command::Ping(number) => state.console.print(Reply::Pong(number)),
            Command::Hint => self.hint(state),
            Command::Book => tools::run(state, "bk").unwrap_or(Ok(()))?,
            Command::Status => status(state),
            Command::Exclude(text) => self.exclude(state, &text)?,
            Command::Include(text) => self.include(state, &text)?,
            Command::Memory(megabytes) => {
                self.memory = Some(megabytes.try_into()?);
                self.fit_memory(state);
            }
            Command::Cores(cores) => {
                set_option(state, THREADS, cores);
                self.fit_memory(state);
            }
            Command::Rejected(feature) if feature == "debug" => {
                state.console.takes_comments = false;
            }
            Command::TablePath { kind, path } if kind == "syzygy" => {
                set_option(state, SYZYGY_PATH, path);
            }
            Command::Option { name, value } => {
                set_option(state, &name, value.unwrap_or_default());
                self.fit_memory(state);
            }
            // The rest is news that the engine has no use for.
            _ => {}
        }
        Ok(())
    }

    /// Gives the transposition table what the rest of the engine leaves of the total.
    fn fit_memory(&mut self, state: &mut State) {
        if let Some(total) = self.memory
            && let Err(reason) = state.set_option(HASH, &state.hash_within(total).to_string())
        {
            state.console.refuse(reason);
            self.memory = None;
        }
    }

    fn new_game(&mut self, state: &mut State) -> Result<(), Refusal> {
        if self.mode != Mode::Analyse {
            self.mode = Mode::Play(Color::Black);
        }
        self.clock.new_game();
        self.set_game(state, Some(Arc::default()));
        state.console.mode = CastlingMode::Standard;
        state.new_game()
    }

    fn set_game(&mut self, state: &mut State, game: Option<Arc<Game>>) {
        self.unreported_moves = game.as_ref().is_some_and(|game| !game.moves().is_empty());
        self.guess = None;
        self.excluded.clear();
        state.game = game;
    }

    /// Moves are reported a moment late, so that the extension hears of a search before the move that it led to.
    fn report_moves(&mut self, state: &mut State) {
        if std::mem::take(&mut self.unreported_moves)
            && let Ok(game) = state.game()
        {
            state.follow(&game, 0);
        }
    }

    /// Thinking is not shown while pondering: clients would take it for that of the move just played.
    fn set_style(&self, state: &mut State) {
        let shows_thinking =
            self.mode == Mode::Analyse || self.posts && state.purpose() != Some(Purpose::Ponder);
        state.console.style = Style::Xboard { shows_thinking };
    }

    /// People at a console type moves in SAN, without `usermove`.
    fn bare_move(&mut self, state: &mut State, input: &Input) -> Result<(), Refusal> {
        let text = input.text().trim();
        match state.game().map(|game| game.position().parse_san(text)) {
            Ok(Err(SanError::Malformed(_))) | Err(_) => Err("unknown command".into()),
            Ok(_) => self.user_move(state, text, input.read_at),
        }
    }

    fn user_move(
        &mut self,
        state: &mut State,
        text: &str,
        read_at: Instant,
    ) -> Result<(), Refusal> {
        let attempt =
            state.game.as_mut().ok_or("no position").and_then(|game| match game.moves().len() {
                MAX_PLIES.. => Err("the game is too long"),
                _ => Arc::make_mut(game).play_san(text).map_err(|error| {
                    if matches!(error, SanError::Ambiguous { .. }) { "ambiguous" } else { "" }
                }),
            });
        if let Err(reason) = attempt {
            refuse(
                state,
                Reply::IllegalMove { reason: reason.into(), text: text.chars().take(20).collect() },
            );
            return Ok(());
        }
        let game = state.game()?;
        self.set_game(state, Some(Arc::clone(&game)));
        if let Some(search) = state.search() {
            // Only a ponder hit gets here during a search.
            let latest = search.latest.clone();
            self.turn_start = read_at;
            state.lag.observe(&game, self.clock.limits(game.moves().len()).clock);
            state.ponder_hit();
            self.set_style(state);
            state.console.report(game.position(), &latest);
        } else if self.mode == Mode::Play(game.position().side_to_move())
            && !claim_result(state, &game)
        {
            self.think(state, read_at)?;
        }
        Ok(())
    }

    fn take_back(&mut self, state: &mut State, plies: usize) -> Result<(), Refusal> {
        let mut game = Game::clone(&*state.game()?);
        for _ in 0..plies {
            game.undo().ok_or("no move to take back")?;
        }
        self.set_game(state, Some(Arc::new(game)));
        Ok(())
    }

    /// Searches for a move. After `go` that happens even where a draw could be claimed, as the client has not.
    fn think(&mut self, state: &mut State, read_at: Instant) -> Result<(), Refusal> {
        let game = state.game()?;
        if !game.position().has_legal_move() {
            claim_result(state, &game);
            return Ok(());
        }
        self.turn_start = read_at;
        let limits = self.clock.limits(game.moves().len());
        state.think(game, limits, Purpose::Play, read_at)
    }
}

/// Announces the end of `game`, if the rules have ended it.
fn claim_result(state: &mut State, game: &Game) -> bool {
    let Some(ending) = game.ending() else { return false };
    let comment = match ending {
        Ending::Checkmate { winner: Color::White } => "White mates",
        Ending::Checkmate { winner: Color::Black } => "Black mates",
        Ending::Stalemate => "Stalemate",
        Ending::Repetition => "Draw by repetition",
        Ending::FiftyMoves => "Draw by fifty-move rule",
        Ending::InsufficientMaterial => "Insufficient material",
        _ => "Draw",
    };
    state.console.print(Reply::Result { result: ending.result(), comment: comment.into() });
    true
}

/// A refused setting is for the user's eyes; as an `Error` it would make some clients give up the game.
fn set_option(state: &mut State, name: &str, value: impl Display) {
    state
        .set_option(name, &value.to_string())
        .unwrap_or_else(|reason| state.console.refuse(reason));
}

fn refuse(state: &mut State, reply: Reply) {
    state.console.refusals += 1;
    state.console.print(reply);
}
