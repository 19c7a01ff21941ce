//! `tabiya experience merge` and `prune`.

use std::path::PathBuf;

use anyhow::Context;
use tabiya_experience::Retention;

use super::common;
use crate::interrupt;

#[derive(clap::Args)]
pub(super) struct Merge {
    #[arg(required = true)]
    tables: Vec<PathBuf>,
    /// The table to add to, which is made if it is missing
    #[arg(long, value_name = "TABLE")]
    into: PathBuf,
}

impl Merge {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let tables = common::sources(&self.tables, &self.into)?;
        let (mut store, mut changed) = (common::open(&self.into)?, 0);
        interrupt::watch();
        for table in tables.into_iter().take_while(|_| !interrupt::is_requested()) {
            changed += store.merge_table(&common::read(table)?.table())?;
        }
        common::conclude(&store, &self.into, format_args!("{changed} added or changed"))
    }
}

#[derive(clap::Args)]
pub(super) struct Prune {
    table: PathBuf,
    /// Drop shallower records
    #[arg(long, value_name = "PLIES", default_value_t = 0)]
    min_depth: u8,
    /// Drop the shallowest and least played records until the file is no larger
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    max_mb: Option<u32>,
}

impl Prune {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        self.table.metadata().with_context(|| self.table.display().to_string())?;
        let mut store = common::open(&self.table)?;
        let (records, bytes) = (store.table().records().len(), store.bytes());
        let mut retention = Retention::default();
        retention.min_depth = self.min_depth;
        retention.max_bytes = self.max_mb.map(|megabytes| u64::from(megabytes) << 20);
        // An interruption waits for the new file, which would otherwise be left half written.
        interrupt::watch();
        store.compact(retention)?;
        let dropped = records.saturating_sub(store.table().records().len());
        let what = format!("{dropped} dropped; {} bytes, from {bytes}", store.bytes());
        common::conclude(&store, &self.table, what)
    }
}
