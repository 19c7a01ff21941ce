//! Opening users' files of games, and telling what is wrong in them.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use tabiya_pgn::{GameRecord, Input, ReadError, Reader};

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> anyhow::Result<Input<'static>> {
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
        self.say("error", error);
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
        // The work goes on even if nobody reads the messages.
        let _ = io::stderr().write_all(format!("{kind}: {}, {message}\n", self.name).as_bytes());
    }
}
