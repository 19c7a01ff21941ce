//! `tabiya analyse`: reviews games.

mod args;
mod games;
mod pool;
mod print;
mod reviewer;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, iter};

use anyhow::{Context, ensure};
use tabiya_analysis::{HtmlReport, Journal, Ratings};
use tabiya_files::Outputs;

pub(crate) use self::args::Args;
use self::games::{Games, Job};
use self::pool::Reviewed;
use self::print::GameJson;
use self::reviewer::Reviewer;
use crate::output::{self, Optional};
use crate::progress::progress_bar;
use crate::{interrupt, search};

/// So many games are read before the first is reviewed, to size the progress bar and check the graphs' names.
const READ_AHEAD: usize = 10_000;

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let filter = args.filter.filter()?;
    let title =
        filter.subject().map_or("Game review".into(), |name| format!("Game review: {name}"));
    let mut outputs = args
        .force
        .outputs(&args.files)?
        .reading(args.search.evaluator.files())
        .reading(&args.uci.engine);
    args.report.iter().chain(&args.puzzles).try_for_each(|path| outputs.check(path))?;
    args.journal.iter().try_for_each(|path| outputs.check_resumed(path))?;
    for file in args.files.iter().filter(|&file| file != Path::new("-")) {
        fs::metadata(file).with_context(|| format!("cannot open {}", file.display()))?;
    }
    let config = args.search.config()?;

    let mut games = Games::new(args, filter);
    // Games from a pipe are reviewed as they come.
    let can_read_ahead = args.svg.is_some() || args.files.iter().all(|file| file.is_file());
    let ahead = if can_read_ahead { READ_AHEAD + 1 } else { 1 };
    let mut jobs = iter::from_fn(move || games.next_job().transpose()).fuse();
    let first: Vec<Job> = jobs.by_ref().take(ahead).collect::<anyhow::Result<_>>()?;
    if first.is_empty() {
        return Ok(ExitCode::FAILURE);
    }

    let count = args.concurrency().min(if first.len() < ahead { first.len() } else { usize::MAX });
    let reviewers: Vec<_> =
        (0..count).map(|_| Reviewer::new(args, &config)).collect::<Result<_, _>>()?;
    let open = |path: &PathBuf| {
        Journal::open(path, &reviewers[0].settings)
            .with_context(|| format!("--journal {}", path.display()))
    };
    // A refused run must leave no new journal behind.
    let earlier = args.journal.as_ref().filter(|path| path.exists()).map(open).transpose()?;
    let mut results =
        Results::new(args, &title, graph_paths(args, &first, earlier.as_ref(), &mut outputs)?);
    let journal = earlier.map(Ok).or_else(|| args.journal.as_ref().map(open)).transpose()?;

    let positions = |job: &Job| job.record.line.plies().len() as u64 + 1;
    let bar = progress_bar(first.iter().map(positions).sum(), "positions")?;
    let growing = bar.clone();
    let later = jobs.inspect(move |job| growing.inc_length(job.as_ref().map_or(0, positions)));
    interrupt::watch();
    let jobs = Box::new(first.into_iter().map(Ok).chain(later));
    let outcome = pool::run(jobs, reviewers, journal, &bar, |job, review| results.add(job, review));
    bar.finish_and_clear();
    search::report_damaged_tables(&config);
    // Even after a failure, what was finished is worth its files.
    let saved = results.save(outcome.is_ok() && !interrupt::is_requested());
    saved.and(outcome).map(|()| ExitCode::SUCCESS)
}

/// Checks the file of each game's graph, and gives it by the game's number.
fn graph_paths(
    args: &Args,
    jobs: &[Job],
    journal: Option<&Journal>,
    outputs: &mut Outputs,
) -> anyhow::Result<HashMap<u64, PathBuf>> {
    let mut paths = HashMap::new();
    let Some(first) = &args.svg else { return Ok(paths) };
    ensure!(
        jobs.len() <= READ_AHEAD,
        "--svg draws at most {READ_AHEAD} games; use --report for more"
    );
    for job in jobs {
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}.svg", job.overall_number));
        let path = if paths.is_empty() { first.clone() } else { first.with_file_name(name) };
        let drawn =
            journal.and_then(|journal| journal.find(&job.record)).map(|review| review.to_svg());
        let is_ours = drawn.is_some_and(|svg| {
            tabiya_files::read(&path, svg.len() as u64).is_ok_and(|old| old == svg.as_bytes())
        });
        if is_ours { outputs.check_resumed(&path) } else { outputs.check(&path) }?;
        paths.insert(job.overall_number, path);
    }
    Ok(paths)
}

/// Everything that is made from the reviews.
struct Results<'a> {
    args: &'a Args,
    graphs: HashMap<u64, PathBuf>,
    report: HtmlReport,
    ratings: Ratings,
    puzzles: Vec<String>,
    games: u64,
}

impl<'a> Results<'a> {
    fn new(args: &'a Args, title: &str, graphs: HashMap<u64, PathBuf>) -> Self {
        let (report, ratings) = (HtmlReport::new(title), Ratings::default());
        Self { args, graphs, report, ratings, puzzles: Vec::new(), games: 0 }
    }

    fn add(&mut self, job: &Job, reviewed: &Reviewed) -> anyhow::Result<()> {
        let Reviewed { review, estimates } = reviewed;
        let Job { file, number, side, .. } = job;
        let unwritable =
            |error| output::error(format_args!("{file}, game {number}: {error}; game skipped"));
        self.games += 1;
        self.ratings.add(review, estimates, *side);
        if self.args.report.is_some() {
            self.report.add(review, estimates, *side);
        }
        self.puzzles.extend(
            review.puzzles(*side).filter_map(|puzzle| puzzle.to_pgn().map_err(unwritable).ok()),
        );
        if let Some(path) = self.graphs.get(&job.overall_number) {
            output::save_svg(path, &review.to_svg())?;
        }

        let out: &mut dyn Write =
            if self.args.writes_files() { &mut Optional(io::stdout()) } else { &mut io::stdout() };
        if self.args.json {
            return Ok(output::json_line(out, &GameJson::new(job, reviewed))?);
        }
        if let Ok(text) = review.annotated().to_pgn().map_err(unwritable) {
            out.write_all(text.as_bytes())?;
        }
        let heading = if self.args.files.len() > 1 {
            format!("{file}, game {number}")
        } else {
            format!("game {number}")
        };
        Ok(print::summarise(reviewed, &heading, &mut Optional(io::stderr().lock()))?)
    }

    fn save(&self, is_complete: bool) -> anyhow::Result<()> {
        // The journal has the finished work, and part of a report would stand in the way of the whole.
        let will_resume = !is_complete && self.args.journal.is_some();
        if interrupt::is_requested() {
            let hint = if will_resume { "; the same command continues" } else { "" };
            output::message(format_args!("interrupted after {} games{hint}", self.games));
        }
        if will_resume || self.games == 0 {
            return Ok(());
        }
        print::ratings(&self.ratings, &mut Optional(io::stderr().lock()))?;
        if let Some(path) = &self.args.report {
            output::save(path, |file| write!(file, "{}", self.report))?;
        }
        if let Some(path) = &self.args.puzzles {
            output::save(path, |file| file.write_all(self.puzzles.concat().as_bytes()))?;
            output::message(format_args!("{}: {} puzzles", path.display(), self.puzzles.len()));
        }
        Ok(())
    }
}
