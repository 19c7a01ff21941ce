//! `tabiya pgn`: checks, selects from and converts files of games or positions.

mod json;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use tabiya_board::Position;
use tabiya_files::Outputs;
use tabiya_pgn::{Epd, EpdReader, Format, GameRecord, Reader, Selection, WriteError};

use self::json::game_json;
use crate::Usage;
use crate::filter::{self, FilterArgs};
use crate::input::{Log, open};
use crate::options::Threads;
use crate::output::{self, Optional};

/// Check, search and convert PGN or EPD, in any encoding and compressed or not.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The files to read; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to write for each good game
    #[arg(long, value_name = "FORMAT", default_value = "pgn")]
    to: Target,
    /// With --to epd, write every position of the main line and not only the last
    #[arg(long)]
    all_positions: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    /// Standard PGN in UTF-8
    Pgn,
    /// One line of JSON
    Jsonl,
    /// The final position
    Epd,
    /// Nothing: only check and count
    None,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(!args.all_positions || args.to == Target::Epd, Usage("--all-positions needs --to epd"));
    let mut selection = Selection::new(args.filter.filter()?);
    Outputs::new(&args.files).check_stdout()?;
    // A check's verdict needs every file read, even if nobody reads the counts.
    let mut out: Box<dyn Write> = match args.to {
        Target::None => Box::new(Optional(io::stdout().lock())),
        _ => Box::new(BufWriter::new(io::stdout().lock())),
    };
    for path in &args.files {
        let mut log = Log::new(path);
        match open(path) {
            Ok(mut input) => match input.format() {
                Format::Pgn => {
                    convert_games(args, input.into(), &mut selection, &mut log, &mut out)?;
                }
                Format::Epd => {
                    convert_positions(args, input.into(), &mut selection, &mut log, &mut out)?;
                }
            },
            Err(error) => output::error(format_args!("{error:#}")),
        }
    }
    out.flush()?;
    filter::conclude(&selection)?;
    Ok(u8::from(output::has_failed()).into())
}

fn convert_games(
    args: &Args,
    reader: Reader<'_>,
    selection: &mut Selection,
    log: &mut Log,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let (mut games, mut moves) = (0_u64, 0);
    let convert = |game: GameRecord| (game.line.plies().len(), args.text_of(&game));
    let outcome = log.map_games(reader, selection, args.threads.count(), convert, |log, game| {
        let (plies, text) = game.value;
        games += 1;
        moves += plies;
        Ok(write_text(text, format_args!("game {}", game.number), log, out)?)
    });
    match outcome {
        Ok(0) if args.to != Target::None => log.say("note", "the file is empty"),
        Ok(_) => {}
        Err(error) => log.bad_game(&error.downcast()?),
    }
    if args.to == Target::None {
        let (name, verb) = (&log.name, args.verb());
        writeln!(out, "{name}: {games} games with {moves} moves {verb}, {} bad", log.errors)?;
    }
    Ok(())
}

fn convert_positions(
    args: &Args,
    mut reader: EpdReader<'_>,
    selection: &mut Selection,
    log: &mut Log,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut positions = 0_u64;
    while let Some(epd) = reader.next() {
        let Ok(epd) = epd.map_err(|error| log.error(error)) else { continue };
        let game = || GameRecord::from(&epd);
        if args.filter.is_given() && !selection.admit(&game()) {
            continue;
        }
        positions += 1;
        match args.to {
            Target::Pgn | Target::Jsonl => {
                write_text(
                    args.text_of(&game()),
                    format_args!("line {}", reader.line()),
                    log,
                    out,
                )?;
            }
            Target::Epd => out.write_all(line(epd).as_bytes())?,
            Target::None => {}
        }
    }
    if args.to == Target::None {
        writeln!(out, "{}: {positions} positions {}, {} bad", log.name, args.verb(), log.errors)?;
    }
    Ok(())
}

impl Args {
    fn verb(&self) -> &'static str {
        if self.filter.is_given() { "selected" } else { "read" }
    }

    fn text_of(&self, game: &GameRecord) -> Result<String, WriteError> {
        match self.to {
            Target::Pgn => game.to_pgn(),
            Target::Jsonl => Ok(line(game_json(game))),
            Target::Epd => Ok(positions(game, self.all_positions)),
            Target::None => Ok(String::new()),
        }
    }
}

fn line(record: impl Display) -> String {
    format!("{record}\n")
}

/// Hands over a whole record at once, so that the buffer is never flushed in the middle of one and an
/// interrupted run leaves whole records.
fn write_text(
    text: Result<String, WriteError>,
    place: impl Display,
    log: &mut Log,
    out: &mut impl Write,
) -> io::Result<()> {
    match text {
        Ok(text) => out.write_all(text.as_bytes())?,
        Err(error) => log.error(format_args!("{place}: {error}; game skipped")),
    }
    Ok(())
}

fn positions(game: &GameRecord, all: bool) -> String {
    let epd = |position: Position, played: Option<String>| {
        let mut epd = Epd::new(position);
        if let Some(san) = played {
            epd.set("sm", [san]);
        }
        if let Some(result) = game.result() {
            epd.set("c9", [result]);
        }
        line(epd)
    };
    let earlier = game.line.replay().take_while(|_| all);
    earlier
        .map(|(position, ply)| epd(position, ply.mv().map(|mv| position.san(mv).to_string())))
        .chain([epd(*game.line.end(), None)])
        .collect()
}
