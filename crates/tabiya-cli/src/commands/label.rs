//! `tabiya label`: scoring the positions of games, lists and shards.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use tabiya_arena::parse_seconds;
use tabiya_files::FileKind;
use tabiya_protocol::Launch;
use tabiya_train::label::{self, Effort, Engine, Positions, Skipped, Teacher};
use tabiya_train::shard::{EXTENSION, ShardSet};

use super::shards::ShardArgs;
use crate::input::{self, Log};
use crate::output;

/// Score each different position of games, lists or shards, into shards. Run it again to resume.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files of PGN or EPD (- for standard input), shards, or folders of shards
    #[arg(required = true)]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    making: ShardArgs,
    /// Search each position to this depth
    #[arg(long, value_name = "PLIES", default_value_t = 5, conflicts_with = "nodes")]
    depth: u32,
    /// Search each position for this many nodes instead
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// A UCI program to score with, in place of our own search
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["eval", "net", "weights", "model", "syzygy"])]
    engine: Option<PathBuf>,
    /// An argument for the program; may be repeated
    #[arg(long, value_name = "TEXT", requires = "engine", allow_hyphen_values = true)]
    engine_arg: Vec<OsString>,
    /// An option for the program; may be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = name_and_value)]
    option: Vec<(String, String)>,
    /// The longest that the program may take over one position
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds, requires = "engine")]
    patience: Duration,
    /// Only warn of bad games and lines, so that they do not fail a scheduler's job
    #[arg(long)]
    allow_bad: bool,
    /// Positions in a shard, rounded up to a whole game
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    shard_size: u32,
    /// How many shards to make [default: all]
    #[arg(long, value_name = "N")]
    shards: Option<u64>,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let teacher = teacher(args)?;
    let first = args.making.first;
    let end = first.saturating_add(args.shards.unwrap_or(u64::MAX));
    let mut positions = Positions::new(args.shard_size, first..end)?;
    for source in &args.sources {
        let mut log = Log::new(source);
        read(source, &mut positions, &mut |part| {
            if args.allow_bad || matches!(part, Skipped::Text(_)) {
                log.say("warning", part);
            } else {
                log.error(part);
            }
        })?;
    }
    let (count, duplicates, shards) =
        (positions.count(), positions.duplicates(), positions.shard_count());
    ensure!(count > 0, "the sources hold no position to label");
    output::message(format_args!(
        "{count} positions in {shards} shards, {duplicates} duplicates left out"
    ));

    let effort = args.nodes.map_or(Effort::Depth(args.depth), Effort::Nodes);
    args.making.make(positions.shards(), |run, report| {
        label::label(&positions, &teacher, effort, run, report)
    })
}

fn teacher(args: &Args) -> anyhow::Result<Teacher> {
    let Some(program) = &args.engine else {
        return Ok(Teacher::Own(args.making.player()?));
    };
    let mut launch = Launch::new(program);
    launch.arguments.clone_from(&args.engine_arg);
    Ok(Teacher::Uci(
        Engine::new(launch).with_options(args.option.clone()).with_timeout(args.patience),
    ))
}

fn read(
    source: &Path,
    positions: &mut Positions,
    skipped: &mut dyn FnMut(Skipped),
) -> anyhow::Result<()> {
    let is_shard = source.extension().is_some_and(|found| found == EXTENSION)
        || FileKind::of_file(source) == Some(FileKind::Shard);
    if is_shard || source.is_dir() {
        return Ok(positions.add_shards(&ShardSet::open(&[source])?)?);
    }
    positions.add_text(input::open(source)?, skipped).with_context(|| source.display().to_string())
}
