//! `tabiya match`: plays engines against each other, or rates the players of PGN files.

mod args;
mod progress;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::ensure;
pub(crate) use args::Args;
use progress::Progress;
use tabiya_arena::{Anchor, MatchError, RatingError, Report, Skipped, Sprt, Standings, Verdict};

use crate::input::{Log, open};
use crate::output::{Optional, save_svg};

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let sprt = args.sprt()?;
    let (standings, is_complete) =
        if args.ratings.is_empty() { play(args, sprt)? } else { read(args, sprt)? };

    let report = Report::new(&standings, args.anchor.as_ref(), sprt)?;
    let printed = write!(Optional(io::stdout().lock()), "{report}");
    if let Some(path) = &args.svg {
        save_svg(path, &report.ratings().to_svg())?;
    }
    let has_passed = sprt.is_none() || report.verdict() == Some(Verdict::AcceptH1);
    let is_success = is_complete && has_passed && (!args.strict || standings.is_clean());
    printed?;
    Ok(if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns the standings, and whether every game could be read.
fn read(args: &Args, sprt: Option<Sprt>) -> anyhow::Result<(Standings, bool)> {
    let range = args.range.clone().unwrap_or(1..=u64::MAX);
    let (mut standings, mut is_complete) = (Standings::default(), true);
    for path in &args.ratings {
        let mut log = Log::new(path);
        standings.add_pgn(open(path)?.into(), &range, |skipped| match skipped {
            Skipped::Bad(error) => log.bad_game(&error),
            Skipped::Text(text) => log.say("note", text),
            _ => log.say("warning", format_args!("{skipped}; game skipped")),
        });
        is_complete &= log.errors == 0;
    }
    ensure!(standings.games() > 0, "there are no games to rate");
    ensure!(sprt.is_none() || standings.players().len() == 2, MatchError::SprtPlayers);
    Ok((standings, is_complete))
}

/// Returns the standings, and whether the match ran to its end.
fn play(args: &Args, sprt: Option<Sprt>) -> anyhow::Result<(Standings, bool)> {
    let contest = args.contest(sprt)?;
    if let Some(name) = args.anchor.as_ref().map(Anchor::name) {
        let is_playing = contest.players.iter().any(|player| player.name == name);
        ensure!(is_playing, RatingError::UnknownAnchor(name.to_owned()));
    }
    let stop = Arc::new(AtomicBool::new(false));
    // A hang-up is left alone, so that `nohup` works.
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }

    let mut progress = Progress::new(&contest)?;
    let standings = contest.run(&stop, |event| progress.show(event));
    progress.finish();
    let is_interrupted = stop.load(Ordering::Relaxed);
    if is_interrupted {
        progress.say(if args.pgn.is_some() {
            "interrupted; the same command resumes"
        } else {
            "interrupted"
        });
    }
    Ok((standings?, !is_interrupted))
}
