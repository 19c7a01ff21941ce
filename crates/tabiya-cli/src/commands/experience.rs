//! `tabiya experience`: looks into, converts and maintains files of experience.

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use serde_json::json;
use tabiya_experience::{Backup, ErrorKind, Retention, Statistics, Store, shashchess};
use tabiya_train::replace_file;

use super::{experience_import, experience_train};
use crate::position::PositionArgs;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the moves that a table knows for a position
    Show {
        table: PathBuf,
        #[command(flatten)]
        position: PositionArgs,
        /// Print a JSON list with move, depth, cp and more
        #[arg(long)]
        json: bool,
    },
    /// Count a table's records
    Stats {
        table: PathBuf,
        /// Print a JSON object with records, positions and more
        #[arg(long)]
        json: bool,
    },
    /// Check every record; the exit status is 1 if any is damaged
    Verify { table: PathBuf },
    /// Add tables to another; the deeper search stands, and the value of more games
    Merge {
        #[arg(required = true)]
        tables: Vec<PathBuf>,
        /// The table to add to, which is made if it is missing
        #[arg(long, value_name = "TABLE")]
        into: PathBuf,
    },
    /// Rewrite a table without damage, outdated records and whatever the options drop
    Prune {
        table: PathBuf,
        /// Drop shallower records
        #[arg(long, value_name = "PLIES", default_value_t = 0)]
        min_depth: u8,
        /// Drop the shallowest and least played records until the file is no larger
        #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
        max_mb: Option<u32>,
    },
    /// Add files of ShashChess or BrainLearn, or games with scores, to a table
    Import(experience_import::Args),
    /// Write a table as a file that ShashChess and BrainLearn load
    Export {
        table: PathBuf,
        /// The file to write; ShashChess reads experience.exp
        #[arg(long, short, value_name = "FILE")]
        out: PathBuf,
        /// The units of a pawn in that program's scores
        #[arg(long, value_name = "UNITS", default_value_t = shashchess::DEFAULT_PAWN)]
        scale: NonZeroU16,
        /// Replace a ShashChess file that is already there, with all that it has learned
        #[arg(long)]
        force: bool,
    },
    /// Play openings against oneself repeatedly, and learn from each game
    Train(experience_train::Args),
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

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.action {
        Action::Show { table, position, json } => show(&read(table)?, position, *json)?,
        Action::Stats { table, json } => stats(&read(table)?, *json)?,
        Action::Verify { table } => verify(table)?,
        Action::Merge { tables, into } => merge(tables, into)?,
        Action::Prune { table, min_depth, max_mb } => prune(table, *min_depth, *max_mb)?,
        Action::Import(args) => return args.run(),
        Action::Export { table, out, scale, force } => export(&read(table)?, out, *scale, *force)?,
        Action::Train(args) => args.run()?,
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn read(table: &Path) -> anyhow::Result<Store> {
    Ok(warn_of_damage(Store::open_read_only(table)?, table))
}

pub(super) fn open(table: &Path) -> anyhow::Result<Store> {
    Ok(warn_of_damage(Store::open(table)?, table))
}

fn warn_of_damage(store: Store, table: &Path) -> Store {
    if let Some(damage) = store.damage() {
        let _ = writeln!(io::stderr(), "warning: {}: {damage}; the rest was read", table.display());
    }
    store
}

/// Says what `store` holds after `what` was done to it.
pub(super) fn conclude(store: &Store, table: &Path, what: &str) -> io::Result<()> {
    let records = store.table().records().len();
    writeln!(io::stdout().lock(), "{}: {records} records, {what}", table.display())
}

fn show(store: &Store, args: &PositionArgs, json: bool) -> anyhow::Result<()> {
    let (position, mode) = args.read()?;
    let (table, mut out) = (store.table(), io::stdout().lock());
    if !json {
        return Ok(writeln!(out, "{}", table.listing(&position, mode))?);
    }
    let rows = table.moves(&position).into_iter().map(|entry| {
        json!({
            "move": position.uci(entry.mv, mode).to_string(),
            "san": position.san(entry.mv).to_string(),
            "depth": entry.depth,
            "cp": entry.value.centipawns(),
            "mate": entry.value.mate_moves(),
            "search_cp": entry.score.centipawns(),
            "search_mate": entry.score.mate_moves(),
            "games": entry.games,
            "best": entry.is_best,
            "in_doubt": entry.is_in_doubt(),
        })
    });
    Ok(writeln!(out, "{}", rows.collect::<serde_json::Value>())?)
}

fn stats(store: &Store, json: bool) -> io::Result<()> {
    let Statistics { records, positions, learned, imported, depths, .. } =
        store.table().statistics();
    let (bytes, damaged) = (store.bytes(), store.damage().map_or(0, |damage| damage.bytes));
    let mut out = io::stdout().lock();
    if json {
        let facts = json!({
            "records": records, "positions": positions, "learned": learned, "imported": imported,
            "depths": depths, "bytes": bytes, "damaged_bytes": damaged,
        });
        return writeln!(out, "{facts}");
    }
    writeln!(out, "{records} records of {positions} positions, in {bytes} bytes")?;
    writeln!(
        out,
        "{learned} have learned from games, {imported} are imported\n\ndepth    records"
    )?;
    for (depth, count) in depths.iter().enumerate().filter(|&(_, &count)| count > 0) {
        writeln!(out, "{depth:>5} {count:>10}")?;
    }
    Ok(())
}

fn verify(table: &Path) -> anyhow::Result<()> {
    let store = Store::open_read_only(table)?;
    if let Some(damage) = store.damage() {
        let (table, records) = (table.display(), store.table().records().len());
        bail!(
            "{table}: {damage}; {records} records are intact, and `tabiya experience prune` keeps those"
        );
    }
    Ok(conclude(&store, table, "no damage")?)
}

fn merge(tables: &[PathBuf], into: &Path) -> anyhow::Result<()> {
    let (mut store, mut changed) = (open(into)?, 0);
    for table in tables {
        changed += store.merge(read(table)?.table().records())?;
    }
    Ok(conclude(&store, into, &format!("{changed} added or changed"))?)
}

fn prune(table: &Path, min_depth: u8, max_mb: Option<u32>) -> anyhow::Result<()> {
    table.metadata().with_context(|| table.display().to_string())?;
    let mut store = open(table)?;
    let (records, bytes) = (store.table().records().len(), store.bytes());
    let mut retention = Retention::default();
    (retention.min_depth, retention.max_bytes) = (min_depth, max_mb.map(|mb| u64::from(mb) << 20));
    store.compact(retention)?;
    let dropped = records.saturating_sub(store.table().records().len());
    Ok(conclude(
        &store,
        table,
        &format!("{dropped} dropped; {} bytes, from {bytes}", store.bytes()),
    )?)
}

fn export(store: &Store, output: &Path, scale: NonZeroU16, force: bool) -> anyhow::Result<()> {
    let name = output.display();
    if output.metadata().is_ok_and(|metadata| metadata.len() > 0 || !metadata.is_file()) {
        let is_theirs =
            Store::open_read_only(output).is_err_and(|e| matches!(e.kind, ErrorKind::ShashChess));
        ensure!(is_theirs, "{name}: not replaced, since it is not a ShashChess experience file");
        ensure!(
            force,
            "{name}: not replaced without --force; import it first to keep what it holds"
        );
    }
    let written = replace_file(output, |file| {
        match shashchess::write(store.table().records(), scale, file)? {
            0 => Err(io::Error::other(
                "the table has no best moves, and ShashChess misreads an empty file",
            )),
            written => Ok(written),
        }
    });
    let written = written.with_context(|| format!("{name} was not written"))?;
    Ok(writeln!(io::stdout().lock(), "{name}: {written} records")?)
}
