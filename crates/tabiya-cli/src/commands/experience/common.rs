//! What the subcommands share: opening a table, and saying what became of it.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tabiya_board::CastlingMode;
use tabiya_experience::{Backup, Damage, Store, TableView, Tree};
use tabiya_files::{OutputError, Outputs};

use crate::output::{self, Optional};
use crate::position::PositionArgs;

#[derive(clap::Args)]
pub(super) struct TreeArgs {
    #[command(flatten)]
    position: PositionArgs,
    /// Visit at most N positions, and leave out the least promising lines
    #[arg(long, value_name = "N", default_value_t = 500_000)]
    max_positions: usize,
}

impl TreeArgs {
    /// The tree from the position on, and the way to write its castling.
    pub(super) fn read(&self, view: TableView<'_>) -> anyhow::Result<(Tree, CastlingMode)> {
        let (position, mode) = self.position.read()?;
        let tree = view.tree(&[position], self.max_positions);
        if tree.is_cut() {
            output::message("note: the least promising lines are left out; see --max-positions");
        }
        Ok((tree, mode))
    }
}

#[derive(clap::Args)]
pub(super) struct Rates {
    /// The learning rate of the backup
    #[arg(long, default_value_t = Backup::default().alpha, value_parser = rate)]
    alpha: f64,
    /// The discount of the backup
    #[arg(long, default_value_t = Backup::default().gamma, value_parser = rate)]
    gamma: f64,
}

impl Rates {
    pub(super) fn backup(&self, draws: bool) -> Backup {
        let mut backup = Backup::default();
        (backup.alpha, backup.gamma, backup.draws) = (self.alpha, self.gamma, draws);
        backup
    }
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate)).ok_or("not a number from 0 to 1")
}

pub(super) fn read(table: &Path) -> anyhow::Result<Store> {
    Outputs::new([table]).check_stdout()?;
    let store = Store::open_read_only(table)?;
    warn_of(store.damage(), table);
    Ok(store)
}

/// Opens a table to add to. A file of any other kind is refused.
pub(super) fn open(table: &Path) -> anyhow::Result<Store> {
    Outputs::new([table]).check_stdout()?;
    let store = Store::open(table)?;
    warn_of(store.damage(), table);
    Ok(store)
}

pub(super) fn warn_of(damage: Option<Damage>, table: &Path) {
    if let Some(damage) = damage {
        output::message(format_args!("warning: {}: {damage}; the rest was read", table.display()));
    }
}

/// The `files` that are to be added to `table`. A pattern such as `*.experience` also names the
/// table itself, which is then not read. With nothing else to add, it is refused.
pub(super) fn sources<'a>(files: &'a [PathBuf], table: &Path) -> anyhow::Result<Vec<&'a Path>> {
    Outputs::new(files).check_stdout()?;
    let is_table = |file: &&Path| {
        matches!(Outputs::new([file]).check_resumed(table), Err(OutputError::IsInput(_)))
    };
    let others: Vec<_> = files.iter().map(PathBuf::as_path).filter(|it| !is_table(it)).collect();
    if others.is_empty() { Err(OutputError::IsInput(table.into()).into()) } else { Ok(others) }
}

/// Says what `store` holds after `what` was done to it.
pub(super) fn conclude(store: &Store, table: &Path, what: impl Display) -> anyhow::Result<()> {
    let records = store.table().records().len();
    Ok(writeln!(Optional(io::stdout()), "{}: {records} records, {what}", table.display())?)
}
