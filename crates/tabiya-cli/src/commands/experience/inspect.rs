//! `tabiya experience show`, `tree`, `stats` and `verify`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::bail;
use tabiya_experience::Store;

use super::common::{self, TreeArgs};
use super::profile::ProfileArgs;
use crate::output;
use crate::position::PositionArgs;

#[derive(clap::Args)]
pub(super) struct Show {
    table: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    /// Print a JSON list with move, depth, cp and more
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    profile: ProfileArgs,
}

impl Show {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let (store, (position, mode)) = (common::read(&self.table)?, self.position.read()?);
        let table = store.table();
        let view = table.view(self.profile.read()?);
        let listing = view.listing(&position, mode);
        if self.json {
            return Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&listing)?)?);
        }
        writeln!(io::stdout(), "{listing}")?;
        if view.moves(&position).is_empty() && view.records().count() < table.records().len() {
            output::message(
                "note: other evaluators, styles or engines have records of their own; see --eval, --net and --engine",
            );
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub(super) struct Lines {
    table: PathBuf,
    #[command(flatten)]
    tree: TreeArgs,
    /// Print a JSON list with moves, cp, depth, positions and more
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    profile: ProfileArgs,
}

impl Lines {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let store = common::read(&self.table)?;
        let (tree, mode) = self.tree.read(store.table().view(self.profile.read()?))?;
        let listing = tree.listing(mode);
        let text = if self.json { serde_json::to_string(&listing)? } else { listing.to_string() };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

#[derive(clap::Args)]
pub(super) struct Stats {
    table: PathBuf,
    /// Print a JSON object with records, positions and more
    #[arg(long)]
    json: bool,
}

impl Stats {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let statistics = common::read(&self.table)?.statistics();
        let text =
            if self.json { serde_json::to_string(&statistics)? } else { statistics.to_string() };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

#[derive(clap::Args)]
pub(super) struct Verify {
    table: PathBuf,
}

impl Verify {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        tabiya_files::Outputs::new([&self.table]).check_stdout()?;
        let store = Store::open_read_only(&self.table)?;
        if let Some(damage) = store.damage() {
            let (table, records) = (self.table.display(), store.table().records().len());
            bail!(
                "{table}: {damage}; {records} records are intact, and `tabiya experience prune` keeps those"
            );
        }
        common::conclude(&store, &self.table, "no damage")
    }
}
