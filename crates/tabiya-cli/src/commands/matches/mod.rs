//! `tabiya match`: plays engines against each other, tunes one, or rates the players of PGN files.

mod args;
mod command_line;
mod fastchess;
mod files;
mod progress;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{bail, ensure};
pub(crate) use args::Args;
pub(crate) use command_line::arguments;
pub(crate) use files::read_openings;
use progress::Progress;
use tabiya_arena::{
    Anchor, Match, MatchError, RatingError, Report, Skipped, Sprt, Standings, Verdict,
};
use tabiya_files::FileKind;

use crate::input::{Log, open};
use crate::interrupt;
use crate::output::{Optional, message};

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let has_succeeded = if let Some(pgn) = &args.resume {
        let (args, words) = command_line::resume(pgn)?;
        execute(&args, &words)?
    } else {
        execute(args, &command_line::current())?
    };
    Ok(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns whether the test passed, if there is one, and `--strict` is satisfied.
fn execute(args: &Args, words: &[String]) -> anyhow::Result<bool> {
    check_outputs(args)?;
    let sprt = args.sprt()?;
    let standings = if args.ratings.is_empty() {
        let mut settings = args.settings(sprt)?;
        settings.command = command_line::to_record(words);
        if let Some(path) = &args.spsa {
            return tune(args, &settings, files::read_parameters(path, settings.games)?);
        }
        play(args, &settings)?
    } else {
        read(args, sprt)?
    };

    let report = match Report::new(&standings, args.anchor.as_ref(), sprt) {
        Err(error @ RatingError::NoCandidate) => bail!("{error} with --candidate"),
        report => report?,
    };
    let text = if args.json { report.to_json() + "\n" } else { report.to_string() };
    publish(args, &standings, &text, || report.ratings().to_svg())?;
    let has_passed = sprt.is_none() || report.verdict() == Some(Verdict::AcceptH1);
    Ok(has_passed && (!args.strict || standings.is_clean()))
}

fn check_outputs(args: &Args) -> anyhow::Result<()> {
    let mut outputs = args.force.outputs(args.inputs())?;
    if let Some(pgn) = &args.pgn {
        outputs.check_resumed(pgn)?;
    }
    match &args.svg {
        Some(svg) if files::is_own_drawing(svg, args.pgn.as_deref()) => {
            outputs.check_resumed(svg)?;
        }
        Some(svg) => outputs.check(svg)?,
        None => {}
    }
    Ok(())
}

/// Prints the result and saves its drawing. Neither is lost if the other fails.
fn publish(
    args: &Args,
    standings: &Standings,
    text: &str,
    draw: impl FnOnce() -> String,
) -> anyhow::Result<()> {
    let printed = Optional(io::stdout().lock()).write_all(text.as_bytes());
    if let Some(path) = args.svg.as_ref().filter(|_| standings.games() > 0) {
        files::save_drawing(path, &draw(), args.pgn.as_deref())?;
    }
    Ok(printed?)
}

fn read(args: &Args, sprt: Option<Sprt>) -> anyhow::Result<Standings> {
    let range = args.range.clone().unwrap_or(1..=u64::MAX);
    let mut standings = Standings::default();
    for path in &args.ratings {
        if let Some(error) = files::misplaced(path, &[FileKind::Pgn], "games in PGN") {
            return Err(error);
        }
        let mut log = Log::new(path);
        standings.add_pgn(open(path)?.into(), &range, |skipped| match skipped {
            Skipped::Bad(error) => log.bad_game(&error),
            Skipped::Text(text) => log.say("note", text),
            _ => log.say("warning", format_args!("{skipped}; game skipped")),
        });
    }
    ensure!(standings.games() > 0, "there are no games to rate");
    ensure!(sprt.is_none() || standings.players().len() == 2, MatchError::SprtPlayers);
    if let Some(name) = &args.candidate {
        standings.set_candidate(name)?;
    }
    Ok(standings)
}

fn play(args: &Args, settings: &Match) -> anyhow::Result<Standings> {
    if let Some(name) = args.anchor.as_ref().map(Anchor::name) {
        let is_playing = settings.players.iter().any(|player| player.name == name);
        ensure!(is_playing, RatingError::UnknownAnchor(name.to_owned()));
    }
    let mut progress = Progress::new(settings)?;
    let standings = settings.run(interrupt::watch(), |event| progress.show(event));
    progress.finish();
    Ok(standings?)
}

fn tune(args: &Args, settings: &Match, mut spsa: tabiya_arena::Spsa) -> anyhow::Result<bool> {
    let mut progress = Progress::new(settings)?;
    let standings = settings.tune(&mut spsa, interrupt::watch(), |event| progress.show(event));
    progress.finish();
    let standings = standings?;
    let forfeits: u64 = standings.forfeits().values().flat_map(|kinds| kinds.values()).sum();
    let (played, total, distinct) = (spsa.played(), spsa.games(), standings.distinct_games());
    message(format_args!("{played} of {total} games, {distinct} distinct, {forfeits} forfeited"));
    let text = if args.json { spsa.to_json() + "\n" } else { spsa.to_string() };
    publish(args, &standings, &text, || spsa.to_svg())?;
    Ok(!args.strict || standings.is_clean())
}
