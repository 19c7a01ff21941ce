//! The games to review, from all the files in order.

use std::path::PathBuf;
use std::vec;

use anyhow::{bail, ensure};
use tabiya_board::Color;
use tabiya_pgn::{Filter, GameRecord, Reader, Selection};

use super::args::Args;
use crate::input::{self, Log};
use crate::{filter, output};

pub(super) struct Job {
    pub(super) record: GameRecord,
    pub(super) file: String,
    /// Its place in its file, and in all the files together.
    pub(super) number: u64,
    pub(super) overall_number: u64,
    /// The side of the person that the filter names.
    pub(super) side: Option<Color>,
}

pub(super) struct Games {
    files: vec::IntoIter<PathBuf>,
    current: Option<(Reader<'static>, Log)>,
    /// The games of the files before the current one.
    passed: u64,
    only: Option<u64>,
    selection: Selection,
}

impl Games {
    pub(super) fn new(args: &Args, filter: Filter) -> Self {
        Self {
            files: args.files.clone().into_iter(),
            current: None,
            passed: 0,
            only: args.game,
            selection: Selection::new(filter),
        }
    }

    /// The next game that is wanted, after reporting the faults before it. It is an error if there is none at all.
    pub(super) fn next_job(&mut self) -> anyhow::Result<Option<Job>> {
        while self.only.is_none() || self.selection.selected() == 0 {
            let Some((reader, log)) = &mut self.current else {
                let Some(file) = self.files.next() else { break };
                let opened =
                    input::open(&file).map_err(|error| output::error(format_args!("{error:#}")));
                self.current = opened.ok().map(|input| (input.into(), Log::new(&file)));
                continue;
            };
            let record = match self.only {
                Some(number) => find(reader, number - self.passed, log)?,
                None => log.next_selected(reader, &mut self.selection),
            };
            let number = reader.game_number();
            let Some(record) = record else {
                if number == 0 && log.errors == 0 {
                    output::error(format_args!("{} holds no game", log.name));
                }
                (self.passed, self.current) = (self.passed + number, None);
                continue;
            };
            ensure!(
                self.only.is_none() || self.selection.admit(&record),
                "that game does not match the filter"
            );
            let side = self.selection.filter().side_of(&record.tags);
            let (file, overall_number) = (log.name.clone(), self.passed + number);
            return Ok(Some(Job { record, file, number, overall_number, side }));
        }
        match self.only {
            Some(number) if self.selection.selected() == 0 => {
                bail!("there is no game {number}, only {}", self.passed)
            }
            _ => filter::conclude(&self.selection).map(|()| None),
        }
    }
}

/// The game with this number, if the file has so many. Faults in the others do not matter.
fn find(reader: &mut Reader<'_>, number: u64, log: &Log) -> anyhow::Result<Option<GameRecord>> {
    while let Some(game) = reader.next() {
        match game {
            Ok(game) if reader.game_number() == number => return Ok(Some(game)),
            Err(error) if reader.game_number() == number || error.is_fatal() => {
                bail!("{}, {error}", log.name)
            }
            _ => {}
        }
    }
    ensure!(reader.game_number() < number, "{}: game {number} cannot be read", log.name);
    Ok(None)
}
