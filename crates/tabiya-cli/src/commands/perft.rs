//! `tabiya perft`: counts of the move tree's leaves, for one position or a whole suite.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use tabiya_board::{CastlingMode, PerftCase, Position, divide, perft};
use tabiya_pgn::Input;

use crate::input::open;
use crate::interrupt;
use crate::output::Optional;
use crate::position::read_position;

const MAX_SUITE_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").args(["depth", "suite"]).required(true))]
pub(crate) struct Args {
    /// The number of plies, up to 64
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(PerftCase::MAX_DEPTH)))]
    depth: Option<u32>,
    /// The position, with castling rights read as in Chess960 [default: the start]
    #[arg(long, conflicts_with = "suite")]
    fen: Option<String>,
    /// Check lines of "FEN ;D1 20 ;D2 400", or of "epd FEN" and "perft 1 20"; - is standard input
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Leave out the suite's deeper counts
    #[arg(long, value_name = "DEPTH", conflicts_with = "depth")]
    max_depth: Option<u32>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.suite {
        let cases = read_suite(open(path)?).with_context(|| path.display().to_string())?;
        return check_suite(&cases, args.max_depth.unwrap_or(PerftCase::MAX_DEPTH));
    }
    let position = match &args.fen {
        Some(fen) => read_position(fen, CastlingMode::Chess960, false)?,
        None => Position::start(),
    };
    let depth = args.depth.unwrap_or_default();
    let mut out = io::stdout().lock();
    // At depth 0 the position itself is the one leaf.
    let mut total = u64::from(depth == 0);
    for (mv, leaves) in divide(&position, depth) {
        writeln!(out, "{}: {leaves}", position.uci(mv, position.castling_mode()))?;
        total += leaves;
    }
    writeln!(out, "\n{total}")?;
    Ok(ExitCode::SUCCESS)
}

fn read_suite(input: Input<'_>) -> anyhow::Result<Vec<PerftCase>> {
    let mut text = String::new();
    for line in input.into_lines() {
        text.extend([&line?, "\n"]);
        ensure!(text.len() <= MAX_SUITE_BYTES, "it is longer than {} MiB", MAX_SUITE_BYTES >> 20);
    }
    Ok(PerftCase::read_all(&text)?)
}

fn check_suite(cases: &[PerftCase], max_depth: u32) -> anyhow::Result<ExitCode> {
    let mut out = Optional(io::stdout().lock());
    let progress = ProgressBar::new(cases.len() as u64);
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    interrupt::watch();
    for case in progress.wrap_iter(cases.iter()) {
        let counts: Vec<_> = case.counts.iter().filter(|(depth, _)| *depth <= max_depth).collect();
        let (tally, remark) = match &case.position {
            None => (&mut skipped, Some("skipped: no game can reach this material".to_owned())),
            Some(_) if counts.is_empty() => {
                (&mut skipped, Some(format!("skipped: no count up to depth {max_depth}")))
            }
            Some(position) => match first_mismatch(position, &counts) {
                Ok(None) => (&mut passed, None),
                Ok(failure) => (&mut failed, failure),
                Err(_) => break,
            },
        };
        *tally += 1;
        if let Some(remark) = remark {
            progress.suspend(|| writeln!(out, "line {}: {remark}", case.line))?;
        }
    }
    progress.finish_and_clear();
    writeln!(out, "{passed} passed, {failed} failed, {skipped} skipped")?;
    interrupt::check()?;
    ensure!(passed + failed > 0, "the suite has nothing to check");
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Describes the first count that differs. It fails only when interrupted.
fn first_mismatch(position: &Position, counts: &[&(u32, u64)]) -> io::Result<Option<String>> {
    for &&(depth, expected) in counts {
        let found = interruptible_perft(position, depth)?;
        if found != expected {
            return Ok(Some(format!(
                "failed: depth {depth} gives {found}, not {expected}, in {position}"
            )));
        }
    }
    Ok(None)
}

/// Counts in parts that each take a fraction of a second, so that Ctrl-C is heard between them.
fn interruptible_perft(position: &Position, depth: u32) -> io::Result<u64> {
    const QUICK_DEPTH: u32 = 5;
    interrupt::check()?;
    if depth <= QUICK_DEPTH {
        return Ok(perft(position, depth));
    }
    let children = position.legal_moves().into_iter().map(|mv| position.play_unchecked(mv));
    children.map(|child| interruptible_perft(&child, depth - 1)).sum()
}
