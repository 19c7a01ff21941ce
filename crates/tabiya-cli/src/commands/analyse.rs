//! `tabiya analyse`: reviews games.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::value_parser;
use tabiya_analysis::{Analyst, Class, Review};
use tabiya_board::Color;
use tabiya_pgn::{GameRecord, Reader};

use super::pgn::write_pgn;
use super::suite::SearchArgs;
use crate::input::{Log, open};
use crate::output::{Optional, save_svg, svg_path};
use crate::progress::progress_bar;

/// Annotate games with scores, marked mistakes and better lines.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The games, in PGN; - is standard input
    file: PathBuf,
    /// Analyse only game N of the file, counted from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Draw the game as a graph; a later game N goes to FILE-N.svg
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut reader = Reader::from(open(&args.file)?);
    let mut log = Log::new(&args.file);
    args.search.with_analyst(|analyst| {
        if let Some(number) = args.game {
            let game =
                find(&mut reader, number).with_context(|| args.file.display().to_string())?;
            return analyse(analyst, &game, number, args.svg.as_deref(), &mut log);
        }
        let mut is_first = true;
        while let Some(game) = log.next_game(&mut reader) {
            let number = reader.game_number();
            let svg = args
                .svg
                .as_deref()
                .map(|path| if is_first { path.into() } else { numbered(path, number) });
            analyse(analyst, &game, number, svg.as_deref(), &mut log)?;
            is_first = false;
        }
        if reader.game_number() == 0 {
            bail!("{} holds no game", args.file.display());
        }
        Ok(())
    })?;
    Ok(u8::from(log.errors > 0).into())
}

fn find(reader: &mut Reader<'_>, number: u64) -> anyhow::Result<GameRecord> {
    while let Some(game) = reader.next() {
        if reader.game_number() == number
            || game.as_ref().is_err_and(tabiya_pgn::ReadError::is_fatal)
        {
            return Ok(game?);
        }
    }
    bail!("there is no game {number}, only {}", reader.game_number())
}

fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}.svg"));
    path.with_file_name(name)
}

fn analyse(
    analyst: &mut Analyst<'_>,
    game: &GameRecord,
    number: u64,
    svg: Option<&Path>,
    log: &mut Log,
) -> anyhow::Result<()> {
    let bar = progress_bar(game.line.plies().len() as u64 + 1, "positions")?;
    let review = analyst.review(game, |_| bar.inc(1))?;
    bar.finish_and_clear();
    write_pgn(&review.annotated(), format_args!("game {number}"), log, &mut io::stdout().lock())?;
    if let Some(path) = svg {
        save_svg(path, &review.to_svg())?;
    }
    Ok(summarise(&review, number, &mut Optional(io::stderr().lock()))?)
}

fn summarise(review: &Review, number: u64, out: &mut impl Write) -> io::Result<()> {
    let heading = format!("game {number}");
    writeln!(out, "{heading:<24}  moves  best  inaccuracies  mistakes  blunders")?;
    let sides = [(Color::White, "White"), (Color::Black, "Black")].map(|(side, tag)| {
        let name = review.game().tags.get(tag).filter(|name| !matches!(*name, "" | "?"));
        (name.unwrap_or(tag), review.summary(side))
    });
    for (name, summary) in sides {
        writeln!(
            out,
            "{:<24.24}  {:>5}  {:>4}  {:>12}  {:>8}  {:>8}",
            name,
            summary.moves,
            summary.best_moves,
            summary.inaccuracies,
            summary.mistakes,
            summary.blunders,
        )?;
    }
    writeln!(out, "{:<24}  {}", "moves by class", Class::ALL.map(Class::name).join("  "))?;
    for (name, summary) in sides {
        write!(out, "{name:<24.24}")?;
        for (class, moves) in Class::ALL.into_iter().zip(summary.classes) {
            write!(out, "  {moves:>0$}", class.name().len())?;
        }
        writeln!(out)?;
    }
    Ok(())
}
