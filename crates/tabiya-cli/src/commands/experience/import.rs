//! `tabiya experience import`: adds files of ShashChess or BrainLearn, or games, to a table.

use std::fs::File;
use std::io;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use tabiya_experience::{Import, ScoredGame, Store, shashchess};
use tabiya_pgn::{GameRecord, ReadError, Reader, Selection};

use super::common::{self, Rates};
use crate::filter::{self, FilterArgs};
use crate::input::Log;
use crate::options::Threads;
use crate::{interrupt, output};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Experience files, or PGN that may be compressed; - is standard input
    ///
    /// A bad file, game or record is reported and left out. The rest is still added, and the exit status
    /// is then 1.
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The table to add to, which is made if it is missing
    #[arg(long, value_name = "TABLE")]
    into: PathBuf,
    /// The units of a pawn in a ShashChess file: 208 until 2022, from 328 to 394 since
    #[arg(long, value_name = "UNITS", default_value_t = shashchess::DEFAULT_PAWN)]
    scale: NonZeroU16,
    /// The depth of PGN scores that give none
    #[arg(long, value_name = "PLIES", default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..))]
    depth: u8,
    /// Back up each decisive game, as an engine does after playing it; a game counts once, however often it is imported
    #[arg(long)]
    backup: bool,
    /// Back up the other games too
    #[arg(long, requires = "backup")]
    draws: bool,
    #[command(flatten)]
    rates: Rates,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Args {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let mut selection = Selection::new(self.filter.filter()?);
        let files = common::sources(&self.files, &self.into)?;
        let (mut store, mut read) = (common::open(&self.into)?, 0);
        interrupt::watch();
        for file in files.into_iter().take_while(|_| !interrupt::is_requested()) {
            match self.add(file, &mut selection, &mut store, &mut read) {
                Ok(()) => {}
                // The table cannot be written, which the next file will not change.
                Err(error) if error.is::<tabiya_experience::Error>() => return Err(error),
                Err(error) => output::error(format_args!("{}: {error}", Log::new(file).name)),
            }
        }
        if !interrupt::is_requested() {
            filter::conclude(&selection).unwrap_or_else(output::error);
        }
        common::conclude(&store, &self.into, format_args!("{read} read"))
    }

    /// Adds to `read` the number of scores in `file`.
    fn add(
        &self,
        file: &Path,
        selection: &mut Selection,
        store: &mut Store,
        read: &mut usize,
    ) -> anyhow::Result<()> {
        let import = if file == "-" {
            Import::read(io::stdin(), self.scale)?
        } else {
            Import::read(File::open(file)?, self.scale)?
        };
        ensure!(
            matches!(import, Import::Games(_)) || !self.filter.is_given(),
            "it holds no games to select from; import it without a filter"
        );
        let (before, selected) = (*read, selection.selected());
        match import {
            Import::Table(table, damage) => {
                common::warn_of(damage, file);
                store.merge_table(&table)?;
                *read += table.records().len();
            }
            Import::ShashChess(contents) => {
                if contents.damaged > 0 {
                    Log::new(file)
                        .error(format_args!("{} damaged records skipped", contents.damaged));
                }
                store.merge(&contents.records)?;
                *read += contents.records.len();
            }
            Import::Games(games) => {
                self.add_games(file, *games, selection, store, read)?;
                if self.filter.is_given() && selection.selected() == selected {
                    return Ok(());
                }
            }
        }
        ensure!(
            *read > before || interrupt::is_requested(),
            "it has no searched moves: neither experience nor games with scores"
        );
        Ok(())
    }

    fn add_games(
        &self,
        file: &Path,
        games: Reader<'_>,
        selection: &mut Selection,
        store: &mut Store,
        read: &mut usize,
    ) -> anyhow::Result<()> {
        let (backup, mut log) =
            (self.backup.then(|| self.rates.backup(self.draws)), Log::new(file));
        let convert = |record: GameRecord| ScoredGame::from_pgn(&record, self.depth.into());
        let outcome = log.map_games(games, selection, self.threads.count(), convert, |_, found| {
            let mut game = found.value;
            // The moves that led to the result are missing, and may come with a later import.
            game.result = game.result.filter(|_| !found.is_cut_short);
            if game.entries.iter().any(Option::is_some) {
                *read += store.add_game(&game, backup)?;
            }
            Ok(())
        });
        match outcome {
            Err(error) if error.downcast_ref().is_some_and(|error: &ReadError| error.game <= 1) => {
                bail!("{error}; experience files are read only uncompressed")
            }
            Err(error) if error.is::<io::Error>() && interrupt::is_requested() => Ok(()),
            outcome => outcome.map(drop),
        }
    }
}
