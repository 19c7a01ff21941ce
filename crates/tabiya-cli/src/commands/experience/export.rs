//! `tabiya experience export`: writes a table for other programs.

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use tabiya_analysis::experience::to_book;
use tabiya_experience::{TableView, shashchess};
use tabiya_files::FileKind;

use super::common::{self, TreeArgs};
use super::profile::ProfileArgs;
use crate::output::{self, Force, Optional};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// One game, with the other moves as variations and the backed-up scores
    Pgn,
    /// An opening book of the best moves
    Polyglot,
    /// Every best move, as ShashChess and BrainLearn load them
    Shashchess,
}

#[derive(clap::Args)]
pub(super) struct Args {
    table: PathBuf,
    /// The file to write; ShashChess reads experience.exp
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// What to write [default: pgn for a name that ends in .pgn, otherwise shashchess]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// The units of a pawn in the scores of ShashChess
    #[arg(long, value_name = "UNITS", default_value_t = shashchess::DEFAULT_PAWN)]
    scale: NonZeroU16,
    #[command(flatten)]
    tree: TreeArgs,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    profile: ProfileArgs,
}

impl Args {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let name = self.out.display();
        self.force.outputs([&self.table])?.reading(self.profile.files()).check(&self.out)?;
        ensure!(
            FileKind::of_file(&self.out) != Some(FileKind::Experience),
            "{name}: not replaced, since it is a table that engines may be using"
        );
        let store = common::read(&self.table)?;
        let table = store.table();
        let view = table.view(self.profile.read()?);
        let is_pgn = self.out.extension().is_some_and(|it| it.eq_ignore_ascii_case("pgn"));
        let written = match self.to.unwrap_or(if is_pgn { Format::Pgn } else { Format::Shashchess })
        {
            Format::Pgn => self.write_pgn(view),
            Format::Polyglot => self.write_book(view),
            Format::Shashchess => self.write_records(view),
        };
        Ok(writeln!(Optional(io::stdout()), "{name}: {}", written?)?)
    }

    fn write_pgn(&self, view: TableView<'_>) -> anyhow::Result<String> {
        let record = self.tree.read(view)?.0.to_pgn().filter(|it| !it.line.plies().is_empty());
        let record = record.context("the table knows no move of the position; see --fen")?;
        output::save(&self.out, |file| file.write_all(record.to_string().as_bytes()))?;
        Ok(format!("{} moves", record.line.walk().count()))
    }

    fn write_book(&self, view: TableView<'_>) -> anyhow::Result<String> {
        let book = to_book(&self.tree.read(view)?.0);
        let book = book.context("the table knows no best move from the position on; see --fen")?;
        output::save(&self.out, |file| book.write(file))?;
        Ok(format!("{} moves", book.entry_count()))
    }

    fn write_records(&self, view: TableView<'_>) -> anyhow::Result<String> {
        output::save(&self.out, |file| match shashchess::write(view.records(), self.scale, file)? {
            0 => Err(io::Error::other(
                "the table has no best moves, and ShashChess misreads an empty file",
            )),
            written => Ok(format!("{written} records")),
        })
    }
}
