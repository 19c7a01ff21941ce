//! `tabiya suite`: runs a test suite.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::value_parser;
use serde::Serialize;
use tabiya_analysis::{Analyst, Attempt, Problem, SuiteReader, Tally, Totals};
use tabiya_board::Move;
use tabiya_search::Stopwatch;

use crate::input::{Log, open};
use crate::interrupt;
use crate::output::{self, Optional};
use crate::search::{self, SearchArgs};

/// Run a test suite of best moves (bm), moves to avoid (am), mates, STS points or puzzles.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The suite, as EPD, PGN or Lichess's puzzle CSV; - is standard input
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

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut problems = SuiteReader::new(open(&args.file)?);
    let mut log = Log::new(&args.file);
    let config = args.search.config()?;
    let (mut searcher, clock) = (args.search.searcher(&config)?, Stopwatch::start());
    let mut analyst = Analyst::new(&mut searcher, args.search.limits(), search::control(&clock));
    let out: &mut dyn Write =
        if args.require > 0 { &mut Optional(io::stdout()) } else { &mut io::stdout() };

    let mut totals = Totals::default();
    while args.count != Some(totals.all().problems)
        && let Some(problem) = problems.next()
    {
        let Ok(problem) = problem.map_err(|error| log.error(error)) else { continue };
        let Ok(attempt) = analyst.attempt(&problem) else {
            output::message(format_args!("interrupted after {} problems", totals.all().problems));
            break;
        };
        totals.add(&problem, &attempt);
        if args.json && !args.quiet {
            output::json_line(out, &AttemptJson::new(problems.place(), &problem, &attempt))?;
        } else if !args.quiet {
            writeln!(out, "{}", attempt_text(problems.place(), &problem, &attempt))?;
        }
    }
    search::report_damaged_tables(&config);
    let Tally { problems, solved, .. } = *totals.all();
    ensure!(problems > 0 || interrupt::is_requested(), "{} holds no problem to solve", log.name);

    if args.json {
        output::json_line(out, &TotalsJson::new(&totals))?;
    } else {
        write_totals(&totals, out)?;
    }
    ensure!(solved >= args.require, "{solved} solved, but {} required", args.require);
    Ok(ExitCode::SUCCESS)
}

fn bands(totals: &Totals) -> impl Iterator<Item = (String, &Tally)> {
    totals.by_rating().map(|(band, tally)| (format!("{}-{}", band.start(), band.end()), tally))
}

fn write_totals(totals: &Totals, out: &mut dyn Write) -> io::Result<()> {
    let themes = totals.by_theme().into_iter().map(|(name, tally)| (name.to_owned(), tally));
    let bands = bands(totals).map(|(band, tally)| (format!("rating {band}"), tally));
    let rows: Vec<_> = themes.chain(bands).collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(80);
    for (name, tally) in &rows {
        writeln!(out, "{name:width$}  {}", tally_text(tally))?;
    }
    let all = totals.all();
    writeln!(out, "{} nodes in {:.1} s", all.nodes, all.elapsed.as_secs_f64())?;
    writeln!(out, "{}", tally_text(all))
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
        attempt.missed_later.map(|(position, mv)| format!("later played {}", position.san(mv))),
        problem.rating.map(|rating| format!("rating {rating}")),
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

fn tally_text(tally: &Tally) -> String {
    let share = |part: u64, whole: u64| {
        format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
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

#[derive(Serialize)]
struct AttemptJson<'a> {
    line: u64,
    id: Option<&'a str>,
    solved: bool,
    #[serde(rename = "move")]
    uci: Option<String>,
    san: Option<String>,
    cp: Option<i32>,
    mate: Option<i32>,
    depth: u32,
    nodes: u64,
    solved_at_nodes: Option<u64>,
    points: u64,
    rating: Option<u32>,
    themes: &'a [String],
}

impl<'a> AttemptJson<'a> {
    fn new(line: u64, problem: &'a Problem, attempt: &Attempt) -> Self {
        let position = &problem.position;
        Self {
            line,
            id: problem.id.as_deref(),
            solved: attempt.is_solved(),
            uci: attempt.mv.map(|mv| position.uci(mv, position.castling_mode()).to_string()),
            san: attempt.mv.map(|mv| position.san(mv).to_string()),
            cp: attempt.score.centipawns(),
            mate: attempt.score.mate_moves(),
            depth: attempt.effort.depth,
            nodes: attempt.effort.nodes,
            solved_at_nodes: attempt.solved_after.map(|effort| effort.nodes),
            points: attempt.points.earned,
            rating: problem.rating,
            themes: &problem.themes,
        }
    }
}

#[derive(Serialize)]
struct TotalsJson<'a> {
    total: TallyJson,
    themes: BTreeMap<&'a str, TallyJson>,
    ratings: BTreeMap<String, TallyJson>,
}

impl<'a> TotalsJson<'a> {
    fn new(totals: &'a Totals) -> Self {
        Self {
            total: totals.all().into(),
            themes: totals.by_theme().into_iter().map(|(name, it)| (name, it.into())).collect(),
            ratings: bands(totals).map(|(band, tally)| (band, tally.into())).collect(),
        }
    }
}

#[derive(Serialize)]
struct TallyJson {
    problems: u64,
    solved: u64,
    points: u64,
    possible_points: u64,
    mate_problems: u64,
    mates_found: u64,
    best_mates: u64,
    wrong_mates: u64,
    nodes: u64,
    seconds: f64,
}

impl From<&Tally> for TallyJson {
    fn from(tally: &Tally) -> Self {
        Self {
            problems: tally.problems,
            solved: tally.solved,
            points: tally.points.earned,
            possible_points: tally.points.possible,
            mate_problems: tally.mate_problems,
            mates_found: tally.mates_found,
            best_mates: tally.best_mates,
            wrong_mates: tally.wrong_mates,
            nodes: tally.nodes,
            seconds: tally.elapsed.as_secs_f64(),
        }
    }
}
