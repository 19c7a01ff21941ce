//! `tabiya experience export`: writes a table for other programs.

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::ensure;
use tabiya_experience::shashchess;
use tabiya_files::FileKind;

use super::common;
use crate::options::EvaluatorArgs;
use crate::output::{self, Force, Optional};

#[derive(clap::Args)]
pub(super) struct Args {
    table: PathBuf,
    /// The file to write; ShashChess reads experience.exp
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The units of a pawn in that program's scores
    #[arg(long, value_name = "UNITS", default_value_t = shashchess::DEFAULT_PAWN)]
    scale: NonZeroU16,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
}

impl Args {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let name = self.out.display();
        self.force.outputs([&self.table])?.reading(self.evaluator.files()).check(&self.out)?;
        ensure!(
            FileKind::of_file(&self.out) != Some(FileKind::Experience),
            "{name}: not replaced, since it is a table that engines may be using"
        );
        let store = common::read(&self.table)?;
        let table = store.table();
        let view = table.view(self.evaluator.config()?.profile());
        let written = output::save(&self.out, |file| {
            match shashchess::write(view.records(), self.scale, file)? {
                0 => Err(io::Error::other(
                    "the table has no best moves, and ShashChess misreads an empty file",
                )),
                written => Ok(written),
            }
        })?;
        Ok(writeln!(Optional(io::stdout()), "{name}: {written} records")?)
    }
}
