//! `tabiya book`: builds an opening book from PGN, and shows a position's moves.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::builder::RangedU64ValueParser;
use serde_json::json;
use tabiya_board::{CastlingMode, Color, Game, Position};
use tabiya_book::{Book, PolyglotBuilder, PolyglotOptions};
use tabiya_pgn::{GameRecord, Reader};

/// Build an opening book from games, or look into one
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Build a Polyglot book from PGN files
    ///
    /// A bad game is reported and left out. The book is still made from the rest, and the exit
    /// status is then 1.
    Build(Build),
    /// List a book's moves for a position
    Show(Show),
}

#[derive(clap::Args)]
struct Build {
    /// PGN files, compressed or not; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The book to write; an earlier book there is replaced
    #[arg(long, short, visible_alias = "out", value_name = "BOOK")]
    output: PathBuf,
    /// How many plies of each game to take
    #[arg(long, default_value_t = PolyglotOptions::default().plies)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    plies: usize,
    /// Leave out moves that were played in fewer games
    #[arg(long, default_value_t = PolyglotOptions::default().min_games, value_name = "GAMES")]
    min_games: u32,
    /// Take only this side's moves
    #[arg(long)]
    side: Option<Side>,
    /// The weight that a move earns when its side won
    #[arg(long, default_value_t = PolyglotOptions::default().win, value_name = "WEIGHT")]
    win: u16,
    /// The weight that a move earns in a draw or a game without a result
    #[arg(long, default_value_t = PolyglotOptions::default().draw, value_name = "WEIGHT")]
    draw: u16,
    /// The weight that a move earns when its side lost
    #[arg(long, default_value_t = PolyglotOptions::default().loss, value_name = "WEIGHT")]
    loss: u16,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
}

#[derive(clap::Args)]
struct Show {
    /// The book; - is standard input
    book: PathBuf,
    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, in SAN or UCI notation, such as "1. e4 c5"
    #[arg(long, num_args = 1..)]
    moves: Vec<String>,
    /// Read and write castling as in Chess960
    #[arg(long)]
    chess960: bool,
    /// Print a JSON list with move, san, weight and share
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.action {
        Action::Build(build) => build.run(),
        Action::Show(show) => show.run().map(|()| ExitCode::SUCCESS),
    }
}

#[derive(Default)]
struct GameCount {
    used: u64,
    skipped: u64,
}

impl Build {
    fn run(&self) -> anyhow::Result<ExitCode> {
        Book::check_destination(&self.output)?;
        let mut builder = PolyglotBuilder::new(self.options());
        let mut count = GameCount::default();
        for file in &self.files {
            self.add_file(file, &mut builder, &mut count)
                .with_context(|| format!("no book was written: {}", file.display()))?;
        }
        if count.used == 0 {
            bail!("no book was written: there is no readable game");
        }
        let book = builder.build()?;
        book.save(&self.output)?;

        let (path, moves) = (self.output.display(), book.entry_count());
        let GameCount { used, skipped } = count;
        writeln!(
            io::stdout().lock(),
            "{path}: {moves} moves from {used} games, {skipped} skipped"
        )?;
        Ok(if skipped == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn options(&self) -> PolyglotOptions {
        let mut options = PolyglotOptions::default();
        (options.plies, options.min_games) = (self.plies, self.min_games);
        (options.win, options.draw, options.loss) = (self.win, self.draw, self.loss);
        options.side = self.side.map(|side| match side {
            Side::White => Color::White,
            Side::Black => Color::Black,
        });
        options
    }

    fn add_file(
        &self,
        file: &Path,
        builder: &mut PolyglotBuilder,
        count: &mut GameCount,
    ) -> anyhow::Result<()> {
        let mut games = if file == "-" { Reader::new(io::stdin()) } else { Reader::open(file)? };
        let tell = |level: &str, message: String| {
            // The book is worth finishing even if nobody is listening.
            let _ = writeln!(io::stderr(), "{level}: {}, {message}", file.display());
        };
        loop {
            let next = games.next();
            if let Some(text) = games.skipped_text() {
                tell("warning", text.to_string());
            }
            match next {
                None => return Ok(()),
                Some(Err(error)) if error.is_fatal() => return Err(error.into()),
                Some(Err(error)) => {
                    count.skipped += 1;
                    tell("error", format!("{error}; game skipped"));
                }
                Some(Ok(record)) => {
                    let game = opening(&record, self.plies)?;
                    if game.moves().len() < record.line.plies().len().min(self.plies) {
                        tell(
                            "warning",
                            format!("game {}: used only up to its null move", games.game_number()),
                        );
                    }
                    count.used += 1;
                    builder.add(&game, record.result());
                }
            }
        }
    }
}

/// The first plies of the main line. It ends at a null move, after which no real game can follow.
fn opening(record: &GameRecord, plies: usize) -> anyhow::Result<Game> {
    let mut game = Game::from(*record.line.start());
    for mv in record.line.plies().iter().take(plies).map_while(tabiya_pgn::Ply::mv) {
        game.play(mv)?;
    }
    Ok(game)
}

impl Show {
    fn run(&self) -> anyhow::Result<()> {
        let book = if self.book == Path::new("-") {
            Book::read(io::stdin().lock()).context("standard input")?
        } else {
            Book::open(&self.book)?
        };
        let game = self.game()?;
        let position = game.position();
        let mode =
            if self.chess960 { CastlingMode::Chess960 } else { game.start().castling_mode() };
        let moves = book.moves(position);
        let total: f64 = moves.iter().map(|entry| entry.weight).sum();
        let rows = moves.iter().map(|entry| {
            let (san, uci) = (position.san(entry.mv), position.uci(entry.mv, mode));
            (san.to_string(), uci.to_string(), entry.weight, entry.weight / total)
        });

        let mut out = io::stdout().lock();
        if self.json {
            let rows = rows.map(|(san, uci, weight, share)| json!({ "move": uci, "san": san, "weight": weight, "share": share }));
            writeln!(out, "{}", rows.collect::<serde_json::Value>())?;
        } else if moves.is_empty() {
            writeln!(out, "The book has no moves for {position}")?;
        } else {
            writeln!(out, "move     uci    weight   share")?;
            for (san, uci, weight, share) in rows {
                writeln!(out, "{san:<8} {uci:<5} {weight:>7} {:>6.1}%", 100.0 * share)?;
            }
        }
        Ok(())
    }

    fn game(&self) -> anyhow::Result<Game> {
        let start = match &self.fen {
            None => Ok(Position::start()),
            Some(fen) if self.chess960 => Position::from_fen(fen, CastlingMode::Chess960),
            Some(fen) => fen.parse(),
        };
        let mut game = Game::from(start.context("--fen")?);
        for word in self.moves.iter().flat_map(|text| text.split_whitespace()) {
            let san = without_move_number(word);
            if !san.is_empty() {
                game.play_san(san)
                    .with_context(|| format!("--moves, ply {}", game.moves().len() + 1))?;
            }
        }
        Ok(game)
    }
}

fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}
