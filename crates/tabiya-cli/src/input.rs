//! Opening users' files of games, and telling what is wrong in them.

use std::fmt::Display;
use std::io;
use std::path::Path;

use anyhow::Context;
use tabiya_files::Outputs;
use tabiya_pgn::{GameRecord, Input, ReadError, Reader};

use crate::output;

/// Opens a file, or standard input for `-`, unless standard output is redirected to it.
pub(crate) fn open(path: &Path) -> anyhow::Result<Input<'static>> {
    Outputs::new([path]).check_stdout()?;
    if path == Path::new("-") {
        return Ok(Input::new(io::stdin()));
    }
    Input::open(path).with_context(|| format!("cannot open {}", path.display()))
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
        self.try_next_game(reader).map_err(|error| self.bad_game(&error)).ok()?
    }

    /// Like `next_game`, but an error that ends the file is left to the caller.
    pub(crate) fn try_next_game(
        &mut self,
        reader: &mut Reader<'_>,
    ) -> Result<Option<GameRecord>, ReadError> {
        loop {
            match reader.next_noting(|text| self.say("note", text)).transpose() {
                Ok(game) => {
                    for warning in reader.warnings() {
                        self.say("note", warning);
                    }
                    if game.is_some() && reader.is_cut_short() {
                        let number = reader.game_number();
                        self.say("note", format_args!("game {number}: the file ends before the result, so moves may be missing"));
                    }
                    return Ok(game);
                }
                Err(error) if error.is_fatal() => return Err(error),
                Err(error) => self.bad_game(&error),
            }
        }
    }

    pub(crate) fn bad_game(&mut self, error: &ReadError) {
        let outcome = if error.is_fatal() { "" } else { "; game skipped" };
        self.error(format_args!("{error}{outcome}"));
    }

    pub(crate) fn say(&self, kind: &str, message: impl Display) {
        output::message(format_args!("{kind}: {}, {message}", self.name));
    }
}
