//! The engine's side of xboard, where the engine keeps the game and decides for itself when to think.

mod background;
mod clock;
mod features;

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use background::{leaves_search_alone, status};
use clock::Clock;
use tabiya_board::{CastlingMode, Color, Ending, Game, Move, Position, SanError};
use tabiya_protocol::xboard::{Command, Reply, spell_move};
use tabiya_protocol::{Excerpt, ParseError};

use crate::console::Style;
use crate::dialect::{Dialect, Flow, Input};
use crate::options::{HASH, SYZYGY_PATH, THREADS};
use crate::player::{Player, Verdict};
use crate::{EndCause, Engine, Purpose, Refusal, tools};

/// As long a game as UCI can send.
const MAX_PLIES: usize = Engine::MAX_LINE / "e2e4 ".len();

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Force,
    Play(Color),
    Analyse,
}

pub(crate) struct Xboard {
    mode: Mode,
    clock: Clock,
    ponders: bool,
    posts: bool,
    /// The reply that the engine's last search expects in the present position.
    guess: Option<Move>,
    /// Moves left out of the analysis of the present position.
    excluded: Vec<Move>,
    /// When the engine's clock last started.
    turn_start: Instant,
    /// Whether the last moves are news to the extension.
    unreported_moves: bool,
}

impl Dialect for Xboard {
    fn execute(&mut self, player: &mut Player, input: &Input) -> Flow {
        self.report_moves(player);
        if input.verb() == "setboard" {
            self.set_game(player, None);
        }
        let result = match input.line.as_deref().map(str::parse) {
            Ok(Ok(Command::Quit)) => return Flow::Quit,
            // Prophet's console is left this way.
            Ok(Ok(Command::Exit)) if self.mode != Mode::Analyse => return Flow::Quit,
            Ok(Ok(command)) => self.obey(player, command, input.read_at),
            Ok(Err(ParseError::Unknown(_))) => {
                tools::run(player, input.text()).unwrap_or_else(|| self.bare_move(player, input))
            }
            Ok(Err(error)) => Err(error.into()),
            Err(bad) => Err(bad.clone().into()),
        };
        if let Err(reason) = result {
            let command = Excerpt(input.text().trim()).to_string().trim_matches('"').into();
            refuse(player, Reply::Error { reason: reason.to_string(), command });
        }
        self.set_style(player);
        Flow::Continue
    }

    fn triage(&mut self, player: &mut Player, waiting: &VecDeque<Input>) -> Option<usize> {
        let first = waiting.front()?.text().parse().ok();
        if player.purpose() == Some(Purpose::Play) {
            // The rest waits for the move; above all `ping`, whose answer must follow it.
            for input in waiting {
                match input.verb() {
                    "?" => player.stop(),
                    "new" | "force" | "result" | "setboard" | "undo" | "remove" | "analyze"
                    | "playother" | "exit" | "quit" => {
                        player.abandon();
                    }
                    _ => continue,
                }
                break;
            }
            return matches!(first, Some(Command::Post(_))).then_some(0);
        }
        let undisturbed = match &first {
            Some(Command::UserMove(text)) => self.is_ponder_hit(player, text),
            Some(command) => leaves_search_alone(command),
            None => false,
        };
        if !undisturbed {
            player.abandon();
        }
        undisturbed.then_some(0)
    }

    fn answer(&mut self, player: &mut Player, verdict: &Verdict) {
        let Verdict { request, outcome, chosen: Some(mv), reply } = verdict else { return };
        if request.purpose != Purpose::Play {
            return;
        }
        let mode = player.console.mode;
        player.console.print(Reply::Move(spell_move(request.game.position(), *mv, mode)));
        self.clock.charge(request.game.moves().len(), self.turn_start.elapsed(), outcome.nodes);
        let mut game = Game::clone(&request.game);
        if game.play(*mv).is_ok() {
            let is_over = claim_result(player, &game);
            let reply = reply.filter(|&reply| !is_over && game.position().is_legal(reply));
            if let Some(reply) = reply.filter(|_| self.ponders) {
                player.console.print(Reply::Hint(spell_move(game.position(), reply, mode)));
            }
            self.set_game(player, Some(Arc::new(game)));
            self.guess = reply;
        }
    }

    fn idle(&mut self, player: &mut Player) {
        self.report_moves(player);
        if let Some((game, limits, purpose)) = self.background_search(player) {
            player
                .think(game, limits, purpose, Instant::now())
                .unwrap_or_else(|reason| player.console.refuse(reason));
            self.set_style(player);
        }
    }
}

impl Xboard {
    pub(crate) fn new(player: &mut Player) -> Self {
        let xboard = Self {
            mode: Mode::Play(Color::Black),
            clock: Clock::default(),
            ponders: false,
            posts: false,
            guess: None,
            excluded: Vec::new(),
            turn_start: Instant::now(),
            unreported_moves: false,
        };
        xboard.set_style(player);
        xboard
    }

    fn obey(
        &mut self,
        player: &mut Player,
        command: Command,
        read_at: Instant,
    ) -> Result<(), Refusal> {
        match command {
            Command::ProtocolVersion(2..) => features::announce(player),
            Command::New => self.new_game(player)?,
            Command::Variant(name) => {
                player.console.mode = match name.as_str() {
                    "normal" => CastlingMode::Standard,
                    "fischerandom" => CastlingMode::Chess960,
                    _ => return Err("unsupported variant".into()),
                };
            }
            Command::SetBoard(fen) => match Position::from_fen(&fen, player.console.mode) {
                Ok(position) => {
                    self.set_game(player, Some(Arc::new(position.into())));
                    self.clock.restart_count();
                }
                Err(error) => player.console.refuse(format_args!("Illegal position: {error}")),
            },
            Command::Force if self.mode != Mode::Analyse => self.mode = Mode::Force,
            Command::Go => {
                self.mode = Mode::Play(player.game()?.position().side_to_move());
                self.think(player, read_at)?;
            }
            Command::PlayOther => self.mode = Mode::Play(!player.game()?.position().side_to_move()),
            Command::Analyze => self.mode = Mode::Analyse,
            Command::Exit => self.mode = Mode::Force,
            Command::UserMove(text) => self.user_move(player, &text, read_at)?,
            Command::Undo => self.take_back(player, 1)?,
            Command::Remove => self.take_back(player, 2)?,
            Command::Result { result, .. } => {
                player.end_game(EndCause::Result, result);
                self.mode = if self.mode == Mode::Analyse { Mode::Analyse } else { Mode::Force };
            }
            Command::Level(level) => self
                .clock
                .set_level(level, player.game.as_ref().map_or(0, |game| game.moves().len())),
            Command::MoveTime(time) => self.clock.move_time = Some(time),
            Command::Depth(depth) => self.clock.depth = Some(depth).filter(|&depth| depth > 0),
            Command::NodeRate(rate) => self.clock.node_rate = rate,
            Command::Time(time) => self.clock.remaining = time,
            Command::Ponder(on) => self.ponders = on,
            Command::Post(on) => self.posts = on,
            Command::Ping(number) => player.console.print(Reply::Pong(number)),
            Command::Hint => self.hint(player),
            Command::Book => tools::run(player, "bk").unwrap_or(Ok(()))?,
            Command::Status => status(player),
            Command::Exclude(text) => self.exclude(player, &text)?,
            Command::Include(text) => self.include(player, &text)?,
            Command::Memory(megabytes) => set_option(player, HASH, megabytes.max(1)),
            Command::Cores(cores) => set_option(player, THREADS, cores),
            Command::TablePath { kind, path } if kind == "syzygy" => {
                set_option(player, SYZYGY_PATH, path);
            }
            Command::Option { name, value } => set_option(player, &name, value.unwrap_or_default()),
            // The rest is news that the engine has no use for.
            _ => {}
        }
        Ok(())
    }

    fn new_game(&mut self, player: &mut Player) -> Result<(), Refusal> {
        if self.mode != Mode::Analyse {
            self.mode = Mode::Play(Color::Black);
        }
        self.clock.new_game();
        self.set_game(player, Some(Arc::default()));
        player.console.mode = CastlingMode::Standard;
        player.new_game()
    }

    fn set_game(&mut self, player: &mut Player, game: Option<Arc<Game>>) {
        self.unreported_moves = game.as_ref().is_some_and(|game| !game.moves().is_empty());
        self.guess = None;
        self.excluded.clear();
        player.game = game;
    }

    /// Moves are reported a moment late, so that the extension hears of a search before the move that it led to.
    fn report_moves(&mut self, player: &mut Player) {
        if std::mem::take(&mut self.unreported_moves)
            && let Ok(game) = player.game()
        {
            player.follow(&game, 0);
        }
    }

    /// Thinking is not shown while pondering: clients would take it for that of the move just played.
    fn set_style(&self, player: &mut Player) {
        let shows_thinking =
            self.mode == Mode::Analyse || self.posts && player.purpose() != Some(Purpose::Ponder);
        player.console.style = Style::Xboard { shows_thinking };
    }

    /// People at a console type moves in SAN, without `usermove`.
    fn bare_move(&mut self, player: &mut Player, input: &Input) -> Result<(), Refusal> {
        let text = input.text().trim();
        match player.game().map(|game| game.position().parse_san(text)) {
            Ok(Err(SanError::Malformed(_))) | Err(_) => Err("unknown command".into()),
            Ok(_) => self.user_move(player, text, input.read_at),
        }
    }

    fn user_move(
        &mut self,
        player: &mut Player,
        text: &str,
        read_at: Instant,
    ) -> Result<(), Refusal> {
        let attempt =
            player.game.as_mut().ok_or("no position").and_then(|game| match game.moves().len() {
                MAX_PLIES.. => Err("the game is too long"),
                _ => Arc::make_mut(game).play_san(text).map_err(|error| {
                    if matches!(error, SanError::Ambiguous { .. }) { "ambiguous" } else { "" }
                }),
            });
        if let Err(reason) = attempt {
            refuse(
                player,
                Reply::IllegalMove { reason: reason.into(), text: text.chars().take(20).collect() },
            );
            return Ok(());
        }
        let game = player.game()?;
        self.set_game(player, Some(Arc::clone(&game)));
        if let Some(thought) = player.thought() {
            // Only a ponder hit gets here during a search.
            let latest = thought.latest.clone();
            self.turn_start = read_at;
            player.ponder_hit();
            self.set_style(player);
            player.console.report(game.position(), &latest);
        } else if self.mode == Mode::Play(game.position().side_to_move())
            && !claim_result(player, &game)
        {
            self.think(player, read_at)?;
        }
        Ok(())
    }

    fn take_back(&mut self, player: &mut Player, plies: usize) -> Result<(), Refusal> {
        let mut game = Game::clone(&*player.game()?);
        for _ in 0..plies {
            game.undo().ok_or("no move to take back")?;
        }
        self.set_game(player, Some(Arc::new(game)));
        Ok(())
    }

    /// Searches for a move. After `go` that happens even where a draw could be claimed, as the client has not.
    fn think(&mut self, player: &mut Player, read_at: Instant) -> Result<(), Refusal> {
        let game = player.game()?;
        if !game.position().has_legal_move() {
            claim_result(player, &game);
            return Ok(());
        }
        self.turn_start = read_at;
        let limits = self.clock.limits(game.moves().len());
        player.think(game, limits, Purpose::Play, read_at)
    }
}

/// Announces the end of `game`, if the rules have ended it.
fn claim_result(player: &mut Player, game: &Game) -> bool {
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
    player.console.print(Reply::Result { result: ending.result(), comment: comment.into() });
    true
}

/// A refused setting is for the user's eyes; as an `Error` it would make some clients give up the game.
fn set_option(player: &mut Player, name: &str, value: impl Display) {
    player
        .set_option(name, &value.to_string())
        .unwrap_or_else(|reason| player.console.refuse(reason));
}

fn refuse(player: &mut Player, reply: Reply) {
    player.console.refusals += 1;
    player.console.print(reply);
}
