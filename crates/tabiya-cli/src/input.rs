//! Opening users' files of games, and telling what is wrong in them.

use std::fmt::Display;
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::Context;
use tabiya_files::Outputs;
use tabiya_pgn::{Event, Filter, GameRecord, Input, ReadError, Reader, Selection};

use crate::{interrupt, output};

/// Opens a file, or standard input for `-`, unless standard output is redirected to it.
pub(crate) fn open(path: &Path) -> anyhow::Result<Input<'static>> {
    Outputs::new([path]).check_stdout()?;
    if path == Path::new("-") {
        return Ok(Input::new(io::stdin()));
    }
    Input::open(path).with_context(|| format!("cannot open {}", path.display()))
}

/// What was made of a selected game.
pub(crate) struct Found<T> {
    /// The game's number in its file.
    pub(crate) number: u64,
    pub(crate) is_cut_short: bool,
    pub(crate) value: T,
}

/// Reports the faults of one file on standard error, and counts them.
pub(crate) struct Log {
    pub(crate) name: String,
    pub(crate) errors: u64,
}

impl Log {
    pub(crate) fn new(path: &Path) -> Self {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        Self { name, errors: 0 }
    }

    pub(crate) fn error(&mut self, error: impl Display) {
        self.errors += 1;
        output::error(format_args!("{}, {error}", self.name));
    }

    /// The next good game, after reporting whatever comes before it.
    pub(crate) fn next_game(&mut self, reader: &mut Reader<'_>) -> Option<GameRecord> {
        self.next_selected(reader, &mut Selection::new(Filter::default()))
    }

    /// Like `next_game`, among the games that `selection` admits.
    pub(crate) fn next_selected(
        &mut self,
        reader: &mut Reader<'_>,
        selection: &mut Selection,
    ) -> Option<GameRecord> {
        loop {
            let game = selection.next_game(reader).transpose();
            if let Some(text) = reader.skipped_text() {
                self.say("note", text);
            }
            match game {
                Ok(game) => {
                    for warning in reader.warnings() {
                        self.say("note", warning);
                    }
                    if reader.is_cut_short() {
                        self.cut_short(reader.game_number());
                    }
                    return game;
                }
                Err(error) => self.bad_game(&error),
            }
        }
    }

    /// Maps the selected games on `threads` threads, and gives `each` the results in order. Returns the
    /// number of games in the file. A `ReadError` that ends the file is left to the caller.
    pub(crate) fn map_games<T: Send>(
        &mut self,
        reader: Reader<'_>,
        selection: &mut Selection,
        threads: NonZeroUsize,
        map: impl Fn(GameRecord) -> T + Sync,
        mut each: impl FnMut(&mut Self, Found<T>) -> anyhow::Result<()>,
    ) -> anyhow::Result<u64> {
        selection.map_games(reader, threads, map, |event| {
            interrupt::check()?;
            match event {
                Event::Game { number, is_cut_short, value } => {
                    if is_cut_short {
                        self.cut_short(number);
                    }
                    each(self, Found { number, is_cut_short, value })?;
                }
                Event::Error(error) if error.is_fatal() => return Err(error.into()),
                Event::Error(error) => self.bad_game(&error),
                Event::Warning(warning) => self.say("note", warning),
                Event::Skipped(text) => self.say("note", text),
                Event::Progress(_) => {}
            }
            Ok(())
        })
    }

    fn cut_short(&self, number: u64) {
        self.say(
            "note",
            format_args!("game {number}: the file ends before the result, so moves may be missing"),
        );
    }

    pub(crate) fn bad_game(&mut self, error: &ReadError) {
        let outcome = if error.is_fatal() { "" } else { "; game skipped" };
        self.error(format_args!("{error}{outcome}"));
    }

    pub(crate) fn say(&self, kind: &str, message: impl Display) {
        output::message(format_args!("{kind}: {}, {message}", self.name));
    }
}
