//! `tabiya experience import`: adds files of ShashChess or BrainLearn, or games, to a table.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{bail, ensure};
use tabiya_experience::{ErrorKind, Store, shashchess};
use tabiya_pgn::Reader;
use tabiya_train::experience::scored_moves;

use super::experience::{self, Rates};
use crate::input::Log;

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
    /// Back up each decisive game, as an engine does after playing it
    #[arg(long)]
    backup: bool,
    /// Back up the other games too
    #[arg(long, requires = "backup")]
    draws: bool,
    #[command(flatten)]
    rates: Rates,
}

#[derive(Default)]
struct Tally {
    read: usize,
    faults: u64,
}

impl Args {
    pub(super) fn run(&self) -> anyhow::Result<ExitCode> {
        let (mut store, mut tally) = (experience::open(&self.into)?, Tally::default());
        for file in &self.files {
            if let Err(error) = self.add(file, &mut store, &mut tally) {
                tally.faults += 1;
                let _ = writeln!(
                    io::stderr(),
                    "error: {}: {}",
                    file.display(),
                    crate::describe(&error)
                );
            }
        }
        experience::conclude(&store, &self.into, &format!("{} read", tally.read))?;
        Ok(if tally.faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn add(&self, file: &Path, store: &mut Store, tally: &mut Tally) -> anyhow::Result<()> {
        let mut input: Box<dyn Read + Send> =
            if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
        let mut start = Vec::new();
        input.by_ref().take(1 << 14).read_to_end(&mut start)?;
        let is_theirs = shashchess::recognises(&start);
        let input = Cursor::new(start).chain(input);
        let before = tally.read;
        if is_theirs {
            let contents = shashchess::read(input, self.scale)?;
            if contents.damaged > 0 {
                Log::new(file).error(format_args!("{} damaged records skipped", contents.damaged));
            }
            store.merge(&contents.records)?;
            (tally.read, tally.faults) =
                (before + contents.records.len(), tally.faults + contents.damaged);
        } else {
            match Store::open_read_only(file).map_err(|error| error.kind) {
                Ok(table) if table.bytes() > 0 => {
                    store.merge(table.table().records())?;
                    tally.read += table.table().records().len();
                }
                Err(kind @ ErrorKind::Version(_)) => return Err(kind.into()),
                _ => self.add_games(file, Reader::new(input), store, tally)?,
            }
        }
        ensure!(
            tally.read > before,
            "it has no searched moves: neither experience nor games with scores"
        );
        Ok(())
    }

    fn add_games(
        &self,
        file: &Path,
        mut games: Reader<'_>,
        store: &mut Store,
        tally: &mut Tally,
    ) -> anyhow::Result<()> {
        let backup = self.backup.then(|| self.rates.backup(self.draws));
        let mut log = Log::new(file);
        let ending = loop {
            let record = match log.try_next_game(&mut games) {
                Ok(Some(record)) => record,
                ending => break ending,
            };
            let (game, entries) = scored_moves(&record.line, self.depth.into());
            if entries.iter().any(Option::is_some) {
                tally.read += store.add_game(&game, &entries, record.result(), backup)?;
            }
        };
        tally.faults += log.errors;
        match ending {
            Err(error) if error.game <= 1 => bail!(
                "{error}; experience is read only uncompressed, and Tabiya's own only from a named file"
            ),
            ending => Ok(ending.map(drop)?),
        }
    }
}
