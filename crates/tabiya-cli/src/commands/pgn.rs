//! `tabiya pgn`: checks and converts files of games or positions.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::{Map, Value, json};
use tabiya_board::{CastlingMode, Position};
use tabiya_pgn::{Advantage, Epd, EpdReader, Format, GameRecord, Line, Ply, Reader};

use crate::Usage;
use crate::input::{Log, open};
use crate::output::Optional;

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
    let mut out = BufWriter::new(io::stdout().lock());
    let mut failed = false;
    for path in &args.files {
        let mut log = Log::new(path);
        match open(path) {
            Ok(mut input) => match input.format() {
                Format::Pgn => convert_games(args, input.into(), &mut log, &mut out)?,
                Format::Epd => convert_positions(args, input.into(), &mut log, &mut out)?,
            },
            Err(error) => {
                writeln!(Optional(io::stderr()), "error: {error:#}")?;
                failed = true;
            }
        }
        failed |= log.errors > 0;
    }
    out.flush()?;
    Ok(u8::from(failed).into())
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
            Target::Jsonl => writeln!(out, "{}", game_json(&game))?,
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
                write_pgn(&as_game(&epd), format_args!("line {}", reader.line()), log, out)?;
            }
            Target::Jsonl => writeln!(out, "{}", game_json(&as_game(&epd)))?,
            Target::Epd => writeln!(out, "{epd}")?,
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
        writeln!(out, "{epd}")
    };
    if all {
        for (position, ply) in game.line.replay() {
            write(position, ply.mv().map(|mv| position.san(mv).to_string()))?;
        }
    }
    write(*game.line.end(), None)
}

/// A game without moves, whose comment keeps the operations.
fn as_game(epd: &Epd) -> GameRecord {
    let mut game = GameRecord::new(epd.position);
    if let Some(id) = epd.text("id") {
        game.tags.set("Event", id);
    }
    for operation in epd.operations().iter().filter(|operation| operation.opcode != "id") {
        let words = [std::slice::from_ref(&operation.opcode), &operation.operands].concat();
        game.line.intro.push(&format!("{};", words.join(" ")));
    }
    game
}

fn game_json(game: &GameRecord) -> Value {
    let mut tags = Map::new();
    for (name, value) in game.tags.iter() {
        tags.entry(name).or_insert(value.into());
    }
    let mut object = line_json(&game.line, game.castling_mode());
    object["tags"] = tags.into();
    object["start_fen"] = game.line.start().to_string().into();
    object["final_fen"] = game.line.end().to_string().into();
    object["result"] = game.result().map_or("*".into(), |result| result.to_string()).into();
    object
}

fn line_json(line: &Line, mode: CastlingMode) -> Value {
    let (mut moves, mut uci, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (position, ply)) in line.replay().enumerate() {
        moves.push(ply.mv().map_or("--".into(), |mv| position.san(mv).to_string()));
        uci.push(ply.mv().map_or("0000".into(), |mv| position.uci(mv, mode).to_string()));
        let mut note = notes_json(ply, mode);
        if !note.is_empty() {
            note.insert("index".into(), index.into());
            notes.push(Value::from(note));
        }
    }
    let mut object = json!({ "moves": moves, "uci": uci });
    if !line.intro.is_empty() {
        object["intro"] = line.intro.as_str().into();
    }
    if !notes.is_empty() {
        object["notes"] = notes.into();
    }
    object
}

fn notes_json(ply: &Ply, mode: CastlingMode) -> Map<String, Value> {
    let notes = ply.notes();
    let variations = ply.variations().iter().map(|variation| {
        let mut object = line_json(&variation.line, mode);
        if !variation.afterword.is_empty() {
            object["afterword"] = variation.afterword.as_str().into();
        }
        object
    });
    let (score_name, score) = match notes.eval.map(|eval| eval.advantage) {
        Some(Advantage::Mate(moves)) => ("mate", Some(moves.into())),
        Some(Advantage::Centipawns(centipawns)) => ("cp", Some(centipawns.into())),
        None => ("cp", None),
    };
    let fields: [(_, Option<Value>); 6] = [
        (score_name, score),
        ("depth", notes.eval.and_then(|eval| eval.depth).map(Value::from)),
        ("clock", notes.clock.map(|clock| clock.as_secs_f64().into())),
        ("nags", (!notes.nags.is_empty()).then(|| notes.nags.iter().map(|nag| nag.0).collect())),
        ("comment", (!notes.comment.is_empty()).then(|| notes.comment.as_str().into())),
        ("variations", (!ply.variations().is_empty()).then(|| variations.collect())),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
