//! `tabiya pgn`: checks and converts files of games or positions.

mod json;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use tabiya_board::Position;
use tabiya_files::Outputs;
use tabiya_pgn::{Epd, EpdReader, Format, GameRecord, Reader};

use self::json::game_json;
use crate::Usage;
use crate::input::{Log, open};
use crate::output::{self, Optional};

/// Check and convert PGN or EPD, in any encoding and compressed or not.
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
                Format::Pgn => convert_games(args, input.into(), &mut log, &mut out)?,
                Format::Epd => convert_positions(args, input.into(), &mut log, &mut out)?,
            },
            Err(error) => output::error(format_args!("{error:#}")),
        }
    }
    out.flush()?;
    Ok(u8::from(output::has_failed()).into())
}

/// Hands over a whole line at once, so that the buffer is never flushed in the middle of one and an
/// interrupted run leaves whole records.
fn write_line(record: impl Display, out: &mut impl Write) -> io::Result<()> {
    out.write_all(format!("{record}\n").as_bytes())
}

fn convert_games(
    args: &Args,
    mut reader: Reader<'_>,
    log: &mut Log,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut games, mut moves) = (0_u64, 0);
    while let Some(game) = log.next_game(&mut reader) {
        games += 1;
        moves += game.line.plies().len();
        match args.to {
            Target::Pgn => {
                write_pgn(&game, format_args!("game {}", reader.game_number()), log, out)?;
            }
            Target::Jsonl => write_line(game_json(&game), out)?,
            Target::Epd => write_positions(&game, args.all_positions, out)?,
            Target::None => {}
        }
    }
    if args.to == Target::None {
        writeln!(out, "{}: {games} games with {moves} moves read, {} bad", log.name, log.errors)?;
    } else if reader.game_number() == 0 {
        log.say("note", "the file is empty");
    }
    Ok(())
}

fn convert_positions(
    args: &Args,
    mut reader: EpdReader<'_>,
    log: &mut Log,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut positions = 0_u64;
    while let Some(epd) = reader.next() {
        let Ok(epd) = epd.map_err(|error| log.error(error)) else { continue };
        positions += 1;
        match args.to {
            Target::Pgn => {
                write_pgn(
                    &GameRecord::from(&epd),
                    format_args!("line {}", reader.line()),
                    log,
                    out,
                )?;
            }
            Target::Jsonl => write_line(game_json(&GameRecord::from(&epd)), out)?,
            Target::Epd => write_line(epd, out)?,
            Target::None => {}
        }
    }
    if args.to == Target::None {
        writeln!(out, "{}: {positions} positions read, {} bad", log.name, log.errors)?;
    }
    Ok(())
}

pub(super) fn write_pgn(
    game: &GameRecord,
    place: impl Display,
    log: &mut Log,
    out: &mut impl Write,
) -> io::Result<()> {
    match game.to_pgn() {
        Ok(text) => out.write_all(text.as_bytes())?,
        Err(error) => log.error(format_args!("{place}: {error}; game skipped")),
    }
    Ok(())
}

fn write_positions(game: &GameRecord, all: bool, out: &mut impl Write) -> io::Result<()> {
    let mut write = |position: Position, played: Option<String>| {
        let mut epd = Epd::new(position);
        if let Some(san) = played {
            epd.set("sm", [san]);
        }
        if let Some(result) = game.result() {
            epd.set("c9", [result]);
        }
        write_line(epd, out)
    };
    if all {
        for (position, ply) in game.line.replay() {
            write(position, ply.mv().map(|mv| position.san(mv).to_string()))?;
        }
    }
    write(*game.line.end(), None)
}
