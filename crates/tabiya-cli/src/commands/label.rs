//! `tabiya label`: scoring the positions of games, lists and shards.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use tabiya_arena::parse_seconds;
use tabiya_pgn::Input;
use tabiya_protocol::Launch;
use tabiya_train::Run;
use tabiya_train::label::{self, Effort, Engine, Positions, Skipped, Teacher};
use tabiya_train::shard::{EXTENSION, ShardSet};

use crate::options::{EvaluatorArgs, Threads};
use crate::progress::watch;

/// Score each different position of games, lists or shards, into shards. Run it again to resume.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files of PGN or EPD (- for standard input), shards, or folders of shards
    #[arg(required = true)]
    sources: Vec<PathBuf>,
    /// The folder for the shards
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// Search each position to this depth
    #[arg(long, value_name = "PLIES", default_value_t = 5, conflicts_with = "nodes")]
    depth: u32,
    /// Search each position for this many nodes instead
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    /// A UCI program to score with, in place of our own search
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["eval", "net", "weights", "model"])]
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
    /// The number of the first shard
    #[arg(long, value_name = "N", default_value_t = 0)]
    first: u64,
    #[command(flatten)]
    threads: Threads,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let teacher = teacher(args)?;
    let end = args.first.saturating_add(args.shards.unwrap_or(u64::MAX));
    let mut positions = Positions::new(args.shard_size, args.first..end)?;
    let mut faults = 0;
    for source in &args.sources {
        let mut skipped = |part| {
            let is_fault = !args.allow_bad && !matches!(part, Skipped::Text(_));
            faults += u64::from(is_fault);
            let level = if is_fault { "error" } else { "warning" };
            let _ = writeln!(io::stderr(), "{level}: {}, {part}", source.display());
        };
        read(source, &mut positions, &mut skipped)?;
    }
    let (count, duplicates, shards) =
        (positions.count(), positions.duplicates(), positions.shard_count());
    ensure!(count > 0, "the sources hold no position to label");
    let _ = writeln!(
        io::stderr(),
        "{count} positions in {shards} shards, {duplicates} duplicates left out"
    );

    let mut run = Run::new(&args.out, positions.shards());
    run.threads = args.threads.count();
    let effort = args.nodes.map_or(Effort::Depth(args.depth), Effort::Nodes);
    let status = watch(&run, |report| label::label(&positions, &teacher, effort, &run, report))?;
    Ok(if faults == 0 { status } else { ExitCode::FAILURE })
}

fn teacher(args: &Args) -> anyhow::Result<Teacher> {
    let Some(program) = &args.engine else {
        return Ok(Teacher::Own(args.evaluator.player()?));
    };
    let mut engine = Engine::new(Launch::new(program));
    engine.launch.arguments.clone_from(&args.engine_arg);
    engine.options.clone_from(&args.option);
    engine.timeout = args.patience;
    Ok(Teacher::Uci(engine))
}

fn read(
    source: &Path,
    positions: &mut Positions,
    skipped: &mut dyn FnMut(Skipped),
) -> anyhow::Result<()> {
    if source.is_dir() || source.extension().is_some_and(|found| found == EXTENSION) {
        return Ok(positions.add_shards(&ShardSet::open(&[source])?)?);
    }
    let name = || source.display().to_string();
    let is_stdin = source == Path::new("-");
    let input =
        if is_stdin { Input::new(io::stdin()) } else { Input::open(source).with_context(name)? };
    positions.add_text(input, skipped).with_context(name)
}
