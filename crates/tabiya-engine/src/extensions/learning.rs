//! The option `Persisted learning` with those that go with it, and the command `experience`.

use std::fmt::Display;

use tabiya_board::{Game, Move};
use tabiya_experience::{Action, Backup, Book, Learner, Settings, Store};
use tabiya_player::{Learning, PlayerConfig};
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::{Outcome, Report};

use crate::console::Console;
use crate::error::Refusal;
use crate::extension::{CommandSpec, EndCause, GameEnd};
use crate::request::{Purpose, Request};

const MODE: &str = "Persisted learning";
const FILE: &str = "Experience File";
const READ_ONLY: &str = "Read only learning";
const MAX_SIZE: &str = "Experience Max MB";
const ALPHA: &str = "Learning Rate";
const GAMMA: &str = "Learning Discount";
const DRAWS: &str = "Learn From Draws";
const BOOK: &str = "Experience Book";
const BOOK_DEPTH: &str = "Experience Book Min Depth";
const BOOK_MOVES: &str = "Experience Book Max Moves";

const OFF: &str = "Off";
const SELF: &str = "Self";

/// Learning that lasts, in an experience file.
#[derive(Debug)]
pub struct Experience {
    default_file: String,
    file: String,
    settings: Settings,
    /// These two are kept while they are switched off.
    backup: Backup,
    book: Book,
    /// Present while learning or the book is on, and the file is usable.
    learning: Option<Learning>,
}

impl Experience {
    /// Switched off, with this default for `Experience File`.
    pub fn new(default_file: &str) -> Self {
        let mut settings = Settings::default();
        settings.steers = false;
        let (backup, book) = (Backup::default(), Book::default());
        let file = default_file.to_owned();
        Self { default_file: file.clone(), file, settings, backup, book, learning: None }
    }

    /// The command `experience`, and ShashChess's name for it. [`list`](Self::list) carries them out.
    pub const COMMANDS: &[CommandSpec] = &[
        CommandSpec::new("experience", "", "list the moves that are stored for the position"),
        CommandSpec::new("showexp", "", "the same"),
    ];

    /// `Persisted learning` and the options that go with it.
    pub fn options(&self) -> [OptionSpec; 10] {
        let (backup, book) = (Backup::default(), Book::default());
        let percent =
            |name, rate: f64| OptionSpec::spin(name, (100.0 * rate).round() as i64, 0..=100);
        [
            OptionSpec::combo(MODE, OFF, &[OFF, "Standard", SELF]),
            OptionSpec::text(FILE, &self.default_file),
            OptionSpec::check(READ_ONLY, false),
            OptionSpec::spin(MAX_SIZE, 0, 0..=(Store::MAX_BYTES >> 22) as i64),
            percent(ALPHA, backup.alpha),
            percent(GAMMA, backup.gamma),
            OptionSpec::check(DRAWS, backup.draws),
            OptionSpec::check(BOOK, false),
            OptionSpec::spin(BOOK_DEPTH, book.min_depth.into(), 1..=255),
            OptionSpec::spin(BOOK_MOVES, book.max_moves.into(), 1..=1000),
        ]
    }

    /// Options come in any order, so none is refused for the sake of another, and none writes.
    pub fn set_option(&mut self, name: &str, value: &OptionValue, console: &mut Console) {
        let Self { settings, backup, book, .. } = self;
        match name {
            MODE => {
                settings.steers = value.text() != OFF;
                settings.backup = (value.text() == SELF).then_some(*backup);
            }
            FILE => {
                let file = if value.text().is_empty() { &self.default_file } else { value.text() };
                if self.file != file {
                    (self.file, self.learning) = (file.into(), None);
                }
            }
            READ_ONLY => settings.read_only = value.is_on(),
            MAX_SIZE => settings.max_bytes = Some((value.number() as u64) << 20).filter(|&b| b > 0),
            ALPHA => backup.alpha = value.number() as f64 / 100.0,
            GAMMA => backup.gamma = value.number() as f64 / 100.0,
            DRAWS => backup.draws = value.is_on(),
            BOOK => settings.book = value.is_on().then_some(*book),
            BOOK_DEPTH => book.min_depth = value.number() as u8,
            BOOK_MOVES => book.max_moves = value.number() as u32,
            _ => return,
        }
        settings.backup = settings.backup.and(Some(*backup));
        settings.book = settings.book.and(Some(*book));
        if !settings.steers && settings.book.is_none() {
            self.learning = None;
        } else if let Some(learning) = &mut self.learning {
            learning.learner.settings = *settings;
        } else if matches!(name, MODE | FILE | BOOK) {
            self.open(console);
        }
    }

    /// What must hold for its option `name` to have any effect, if it does not hold now.
    pub fn unmet_condition(&self, name: &str) -> Option<&'static str> {
        let Settings { steers, backup, book, .. } = self.settings;
        match name {
            FILE if !steers && book.is_none() => {
                Some("Persisted learning or Experience Book is on")
            }
            ALPHA | GAMMA | DRAWS if backup.is_none() => Some("Persisted learning is Self"),
            BOOK_DEPTH | BOOK_MOVES if book.is_none() => Some("Experience Book is true"),
            _ => None,
        }
    }

    fn open(&mut self, console: &mut Console) {
        match Store::open(&self.file) {
            Ok(store) => {
                say(console, summary(&store));
                self.learning = Some(Learning::new(Learner::new(store, self.settings)));
                self.act(console, |_| {});
            }
            Err(error) => console.error(format_args!("{error}; playing without experience")),
        }
    }

    /// Adds the experience to `config`, if it is switched on. Call it last, since the evaluation
    /// and the style of `config` decide whose records are used.
    pub fn configure(&mut self, config: PlayerConfig) -> PlayerConfig {
        self.settings.profile = config.profile();
        if let Some(learning) = &mut self.learning {
            learning.learner.settings = self.settings;
        }
        config.with_experience(self.learning.as_ref().map(|learning| learning.learner.guide()))
    }

    /// Lets the learner, if there is one, do something, and passes on what it has to tell.
    fn act<T>(
        &mut self,
        console: &mut Console,
        action: impl FnOnce(&mut Learning) -> T,
    ) -> Option<T> {
        let learning = self.learning.as_mut()?;
        let value = action(learning);
        learning.learner.take_events().into_iter().for_each(|event| say(console, event));
        Some(value)
    }

    /// Lists the moves that are stored for the game's last position.
    ///
    /// # Errors
    /// If there is no position, or the file cannot be read.
    pub fn list(&mut self, game: Option<&Game>, console: &mut Console) -> Result<(), Refusal> {
        let position = game.ok_or("there is no position, as the last one was refused")?.position();
        self.act(console, |learning| learning.learner.catch_up());
        let store = match &self.learning {
            Some(learning) => learning.learner.store(),
            None => &Store::open_read_only(&self.file)?,
        };
        console.print(summary(store));
        console.print(
            store.table().view(self.settings.profile).listing(position, console.castling_mode()),
        );
        Ok(())
    }

    /// Shows what is stored for the position, and may play it at once.
    pub fn prepare_search(&mut self, request: &mut Request, console: &mut Console) {
        if request.is_decided() {
            return;
        }
        let action = self
            .act(console, |it| it.begin(request.game(), &request.limits, request.is_analysis()));
        let Some((learning, action)) = self.learning.as_ref().zip(action) else { return };

        let (position, mode) = (*request.game().position(), console.castling_mode());
        let known = learning.learner.store().table().view(self.settings.profile).moves(&position);
        for entry in known.iter().filter(|_| self.settings.steers) {
            let (mv, score, depth) = (position.uci(entry.mv, mode), entry.score, entry.depth);
            let (value, games) = (entry.value, entry.games);
            say(
                console,
                format_args!("knows {mv} {score} at depth {depth}, {value} after {games} games"),
            );
        }
        match action {
            Action::Play(mv) => {
                request.decide(mv);
                say(console, "playing from memory");
            }
            Action::Deepen(time) if request.purpose() == Purpose::Play => {
                request.limits.replace_clock(time + request.limits.overhead);
                say(console, "searching a frequent position deeper");
            }
            _ if Learning::is_analysis(&request.limits, request.is_analysis()) => {
                learning.stored_line().inspect(|stored| console.report(&position, stored));
            }
            _ => {}
        }
    }

    /// Follows a report of the running search. An analyst sees only the last line, which should be the deepest.
    pub fn comment(&mut self, request: &Request, report: &Report, console: &mut Console) {
        if request.is_analysis() {
            self.show_overruling(request, report, console);
        }
        if request.purpose() == Purpose::Play
            && self.learning.as_ref().is_some_and(|learning| learning.is_confirmed(report))
        {
            request.conclude();
            say(console, "playing from memory, after a short check");
        }
        self.act(console, |learning| learning.progress(request.game(), report));
    }

    /// The stored move, if it stands in place of the search's.
    pub fn choose_move(
        &self,
        request: &Request,
        outcome: &Outcome,
        console: &mut Console,
    ) -> Option<Move> {
        self.show_overruling(request, outcome, console)?.best_move()
    }

    fn show_overruling(
        &self,
        request: &Request,
        report: &Report,
        console: &mut Console,
    ) -> Option<Report> {
        let stored = self.learning.as_ref()?.overrule(report)?;
        console.report(request.game().position(), &stored);
        Some(stored)
    }

    /// Stores the search.
    pub fn search_finished(
        &mut self,
        request: &Request,
        outcome: &Outcome,
        chosen: Option<Move>,
        console: &mut Console,
    ) {
        let played =
            chosen.filter(|_| request.purpose() == Purpose::Play && !request.is_analysis());
        self.act(console, |learning| learning.finish(request.game(), outcome, played));
    }

    /// Notes a move of the game.
    pub fn move_played(&mut self, game: &Game, console: &mut Console) {
        self.act(console, |learning| learning.learner.move_played(game));
    }

    /// Backs the game up.
    pub fn game_ended(&mut self, end: &GameEnd, console: &mut Console) {
        self.act(console, |Learning { learner, .. }| match end.cause {
            // That is noticed only when the first search of the next game is asked for.
            EndCause::OtherGame => learner.end_game_on_clock(end.result),
            _ => learner.end_game(end.result),
        });
    }
}

impl Drop for Experience {
    /// Even a process that never searched backs up the games that killed ones left.
    fn drop(&mut self) {
        self.learning.iter_mut().for_each(|learning| learning.learner.catch_up());
    }
}

fn summary(store: &Store) -> String {
    format!("{} records in {}", store.table().records().len(), store.path().display())
}

fn say(console: &mut Console, message: impl Display) {
    console.say(format_args!("Experience: {message}"));
}
