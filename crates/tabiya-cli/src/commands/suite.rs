//! `tabiya suite`: runs a test suite.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use clap::value_parser;
use serde_json::{Value, json};
use tabiya_analysis::{Analyst, Attempt, Problem, Tally};
use tabiya_board::Move;
use tabiya_pgn::{EpdReader, Format};
use tabiya_search::{Control, Limits, Signals, Stopwatch};

use crate::input::{Log, open};
use crate::options::EvaluatorArgs;
use crate::output::Optional;

/// Past this, ids are names of problems and not of themes.
const MAX_THEMES: usize = 40;

/// Run a test suite of best moves (bm), moves to avoid (am), mates or STS points.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The suite, in EPD; - is standard input
    file: PathBuf,
    #[command(flatten)]
    search: SearchArgs,
    /// Attempt only the first N problems
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Exit with status 1 unless at least N are solved
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    require: u64,
    /// Print only the totals
    #[arg(short, long)]
    quiet: bool,
    /// Print a line of JSON for each problem, and one for the totals
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct SearchArgs {
    /// Search each position this many plies deep
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u32).range(1..=120))]
    depth: Option<u32>,
    /// Search this many nodes of each position [default: 500000, if there is no other limit]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search each position for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Threads to search with; results repeat exactly only with one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The size of the transposition table
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
    hash: u32,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
}

impl SearchArgs {
    const DEFAULT_NODES: u64 = 500_000;

    pub(super) fn with_analyst<R>(
        &self,
        work: impl FnOnce(&mut Analyst<'_>) -> anyhow::Result<R>,
    ) -> anyhow::Result<R> {
        let mut search = self.evaluator.player()?.searcher()?;
        search.set_threads(self.threads.into());
        search.set_table_size(self.hash as usize)?;
        let mut limits = Limits::default();
        limits.depth = self.depth;
        limits.nodes = self.nodes;
        limits.move_time = self.movetime.map(|time| Duration::from_millis(time.into()));
        if limits == Limits::default() {
            limits = Limits::nodes(Self::DEFAULT_NODES);
        }
        let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
        work(&mut Analyst::new(search.as_mut(), limits, control))
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut input = open(&args.file)?;
    let is_epd = input.format() == Format::Epd;
    let mut reader = EpdReader::from(input);
    let mut log = Log::new(&args.file);
    let mut total = Tally::default();
    let mut themes: Vec<(String, Tally)> = Vec::new();
    let out: &mut dyn Write =
        if args.require > 0 { &mut Optional(io::stdout()) } else { &mut io::stdout() };
    args.search.with_analyst(|analyst| {
        while args.count != Some(total.problems)
            && let Some(problem) = next_problem(&mut reader, is_epd, &mut log)
        {
            let attempt = analyst.attempt(&problem)?;
            total.add(&attempt);
            if let Some(theme) = problem.theme().filter(|_| themes.len() <= MAX_THEMES) {
                let index = themes.iter().position(|(known, _)| known == theme);
                let index = index.unwrap_or_else(|| {
                    themes.push((theme.to_owned(), Tally::default()));
                    themes.len() - 1
                });
                themes[index].1.add(&attempt);
            }
            if !args.quiet {
                let describe = if args.json { attempt_json } else { attempt_text };
                writeln!(out, "{}", describe(reader.line(), &problem, &attempt))?;
            }
        }
        Ok(())
    })?;
    ensure!(total.problems > 0, "{} holds no problem to solve", args.file.display());

    if !(2..=MAX_THEMES).contains(&themes.len()) {
        themes.clear();
    }
    if args.json {
        let themes: Value = themes.iter().map(|(name, tally)| (name, tally_json(tally))).collect();
        writeln!(out, "{}", json!({ "total": tally_json(&total), "themes": themes }))?;
    } else {
        let width = themes.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        for (name, tally) in &themes {
            writeln!(out, "{name:width$}  {}", tally_text(tally))?;
        }
        writeln!(out, "{} nodes in {:.1} s", total.nodes, total.elapsed.as_secs_f64())?;
        writeln!(out, "{}", tally_text(&total))?;
    }
    ensure!(total.solved >= args.require, "{} solved, but {} required", total.solved, args.require);
    Ok(u8::from(log.errors > 0).into())
}

/// A file that is not EPD gets one message, and not one for each line.
fn next_problem(reader: &mut EpdReader<'_>, is_epd: bool, log: &mut Log) -> Option<Problem> {
    loop {
        match reader.next()?.map(|epd| Problem::try_from(&epd)) {
            Ok(Ok(problem)) => return Some(problem),
            Ok(Err(error)) => log.error(format_args!("line {}: {error}", reader.line())),
            Err(error) if is_epd => log.error(error),
            Err(error) => {
                log.error(format_args!("{error}; a suite is a file of EPD lines"));
                return None;
            }
        }
    }
}

fn attempt_text(line: u64, problem: &Problem, attempt: &Attempt) -> String {
    let san = |moves: &[Move]| {
        let moves: Vec<_> = moves.iter().map(|&mv| problem.position.san(mv).to_string()).collect();
        moves.join(" ")
    };
    let details = [
        (!problem.best.is_empty()).then(|| format!("bm {}", san(&problem.best))),
        (!problem.avoid.is_empty()).then(|| format!("am {}", san(&problem.avoid))),
        problem.mate.map(|moves| format!("mate #{moves}")),
        (attempt.points.possible > 0).then(|| format!("{} points", attempt.points.earned)),
        attempt.solved_after.map(|effort| format!("from depth {}", effort.depth)),
        problem.id.clone(),
    ];
    format!(
        "{line:>5}  {:<6}  {:<7} {:>7}  depth {:<3} {}",
        if attempt.is_solved() { "solved" } else { "missed" },
        san(attempt.mv.as_slice()),
        attempt.score,
        attempt.effort.depth,
        details.into_iter().flatten().collect::<Vec<_>>().join("; "),
    )
}

fn attempt_json(line: u64, problem: &Problem, attempt: &Attempt) -> String {
    let position = &problem.position;
    let object = json!({
        "line": line,
        "id": problem.id,
        "solved": attempt.is_solved(),
        "move": attempt.mv.map(|mv| position.uci(mv, position.castling_mode()).to_string()),
        "san": attempt.mv.map(|mv| position.san(mv).to_string()),
        "cp": attempt.score.centipawns(),
        "mate": attempt.score.mate_moves(),
        "depth": attempt.effort.depth,
        "nodes": attempt.effort.nodes,
        "solved_at_nodes": attempt.solved_after.map(|effort| effort.nodes),
        "points": attempt.points.earned,
    });
    object.to_string()
}

fn tally_text(tally: &Tally) -> String {
    let share = |part: u64, whole: u64| {
        format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64)
    };
    let parts = [
        Some(format!("solved {}", share(tally.solved, tally.problems))),
        (tally.points.possible > 0)
            .then(|| format!("points {}", share(tally.points.earned, tally.points.possible))),
        (tally.mate_problems > 0)
            .then(|| format!("mates found {}, best mates {}", tally.mates_found, tally.best_mates)),
        (tally.wrong_mates > 0).then(|| format!("mates for the wrong side {}", tally.wrong_mates)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn tally_json(tally: &Tally) -> Value {
    json!({
        "problems": tally.problems,
        "solved": tally.solved,
        "points": tally.points.earned,
        "possible_points": tally.points.possible,
        "mate_problems": tally.mate_problems,
        "mates_found": tally.mates_found,
        "best_mates": tally.best_mates,
        "wrong_mates": tally.wrong_mates,
        "nodes": tally.nodes,
        "seconds": tally.elapsed.as_secs_f64(),
    })
}
