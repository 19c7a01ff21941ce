//! `tabiya book`: builds an opening book from PGN or self-play, and shows a position's moves.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::builder::RangedU64ValueParser;
use serde_json::json;
use tabiya_board::{Color, Game, GameResult};
use tabiya_book::{Book, BuildError, KnnBuilder, KnnOptions, PolyglotBuilder, PolyglotOptions};
use tabiya_pgn::{GameRecord, Reader};
use tabiya_train::openings;

use crate::Usage;
use crate::input::Log;
use crate::options::EvaluatorArgs;
use crate::position::PositionArgs;
use crate::progress::progress_bar;

/// Build an opening book from games, or look into one
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Build a book from PGN files
    ///
    /// A bad game is reported and left out. The book is still made from the rest, and the exit
    /// status is then 1.
    Build(Build),
    /// Build a book from openings that the engine plays against itself
    SelfPlay(SelfPlay),
    /// List a book's moves for a position
    Show(Show),
}

#[derive(clap::Args)]
struct Build {
    /// PGN files, compressed or not; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    book: Target,
}

#[derive(clap::Args)]
struct SelfPlay {
    #[command(flatten)]
    book: Target,
    /// How many openings to play
    #[arg(long, value_name = "N", default_value_t = openings::Settings::default().games)]
    games: u32,
    /// Nodes for each position
    #[arg(long, value_name = "N", default_value_t = openings::Settings::default().nodes)]
    nodes: u64,
    /// The loss that makes a move e times less likely; more gives a wider book
    #[arg(long, value_name = "CP", default_value_t = openings::Settings::default().temperature)]
    temperature: u32,
    /// Seeds the choice of moves
    #[arg(long, value_name = "N", default_value_t = openings::Settings::default().seed)]
    seed: u64,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
}

/// The book to make.
#[derive(clap::Args)]
struct Target {
    /// The book to write; an earlier book there is replaced
    #[arg(long, short, value_name = "BOOK")]
    out: PathBuf,
    /// The kind of book [default: knn if its name ends in .json, otherwise polyglot]
    #[arg(long)]
    kind: Option<Kind>,
    /// How many plies of each game to take [default: 24 for polyglot, 12 for knn]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    plies: Option<usize>,
    /// Leave out moves that were played in fewer games
    #[arg(long, default_value_t = PolyglotOptions::default().min_games, value_name = "GAMES")]
    min_games: u32,
    /// Take only this side's moves
    #[arg(long)]
    side: Option<Side>,
    /// The weight that a Polyglot move earns when its side won [default: 2]
    #[arg(long, value_name = "WEIGHT")]
    win: Option<u16>,
    /// The weight that a Polyglot move earns in a draw or a game without a result [default: 1]
    #[arg(long, value_name = "WEIGHT")]
    draw: Option<u16>,
    /// The weight that a Polyglot move earns when its side lost [default: 0]
    #[arg(long, value_name = "WEIGHT")]
    loss: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// The .bin format that most chess programs read
    Polyglot,
    /// Tabiya's JSON format, in which similar positions vote for a move
    Knn,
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
    #[command(flatten)]
    position: PositionArgs,
    /// Print a JSON list with move, san, weight, share and exact
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.action {
        Action::Build(build) => build.run(),
        Action::SelfPlay(play) => play.run().map(|()| ExitCode::SUCCESS),
        Action::Show(show) => show.run().map(|()| ExitCode::SUCCESS),
    }
}

#[derive(Default)]
struct GameCount {
    used: u64,
    skipped: u64,
}

enum Builder {
    Polyglot(PolyglotBuilder),
    Knn(KnnBuilder),
}

impl Builder {
    fn add(&mut self, game: &Game, result: Option<GameResult>) {
        match self {
            Self::Polyglot(builder) => builder.add(game, result),
            Self::Knn(builder) => builder.add(game),
        }
    }

    fn build(self) -> Result<Book, BuildError> {
        match self {
            Self::Polyglot(builder) => builder.build(),
            Self::Knn(builder) => builder.build(),
        }
    }
}

impl Target {
    fn kind(&self) -> Kind {
        let is_json = self.out.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        self.kind.unwrap_or(if is_json { Kind::Knn } else { Kind::Polyglot })
    }

    fn plies(&self) -> usize {
        self.plies.unwrap_or(match self.kind() {
            Kind::Polyglot => PolyglotOptions::default().plies,
            Kind::Knn => KnnOptions::default().plies,
        })
    }

    fn begin(&self) -> anyhow::Result<Builder> {
        Book::check_destination(&self.out)?;
        let side = self.side.map(|side| match side {
            Side::White => Color::White,
            Side::Black => Color::Black,
        });
        if self.kind() == Kind::Knn {
            ensure!(
                self.win.or(self.draw).or(self.loss).is_none(),
                Usage(
                    "--win, --draw and --loss go only with a Polyglot book; a k-NN book counts games"
                )
            );
            let mut options = KnnOptions::default();
            (options.plies, options.min_games, options.side) = (self.plies(), self.min_games, side);
            return Ok(Builder::Knn(KnnBuilder::new(options)));
        }
        let mut options = PolyglotOptions::default();
        (options.plies, options.min_games, options.side) = (self.plies(), self.min_games, side);
        options.win = self.win.unwrap_or(options.win);
        options.draw = self.draw.unwrap_or(options.draw);
        options.loss = self.loss.unwrap_or(options.loss);
        Ok(Builder::Polyglot(PolyglotBuilder::new(options)))
    }

    fn finish(
        &self,
        builder: Builder,
        &GameCount { used, skipped }: &GameCount,
    ) -> anyhow::Result<()> {
        let book = builder.build()?;
        book.save(&self.out)?;
        let (path, moves) = (self.out.display(), book.entry_count());
        Ok(writeln!(
            io::stdout().lock(),
            "{path}: {moves} moves from {used} games, {skipped} skipped"
        )?)
    }
}

impl SelfPlay {
    fn run(&self) -> anyhow::Result<()> {
        let mut builder = self.book.begin()?;
        let mut settings = openings::Settings::default();
        (settings.games, settings.plies, settings.nodes) =
            (self.games, self.book.plies(), self.nodes);
        (settings.temperature, settings.seed) = (self.temperature, self.seed);
        let bar = progress_bar(self.games.into(), "games")?;
        let played = openings::play(&settings, &self.evaluator.player()?, &mut |game| {
            builder.add(game, None);
            bar.inc(1);
        });
        bar.finish_and_clear();
        played?;
        self.book.finish(builder, &GameCount { used: self.games.into(), skipped: 0 })
    }
}

impl Build {
    fn run(&self) -> anyhow::Result<ExitCode> {
        let mut builder = self.book.begin()?;
        let mut count = GameCount::default();
        for file in &self.files {
            self.add_file(file, &mut builder, &mut count)
                .with_context(|| format!("no book was written: {}", file.display()))?;
        }
        if count.used == 0 {
            bail!("no book was written: there is no readable game");
        }
        self.book.finish(builder, &count)?;
        Ok(if count.skipped == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn add_file(
        &self,
        file: &Path,
        builder: &mut Builder,
        count: &mut GameCount,
    ) -> anyhow::Result<()> {
        let mut games = if file == "-" { Reader::new(io::stdin()) } else { Reader::open(file)? };
        let mut log = Log::new(file);
        while let Some(record) = log.try_next_game(&mut games)? {
            let game = opening(&record, self.book.plies())?;
            if game.moves().len() < record.line.plies().len().min(self.book.plies()) {
                let number = games.game_number();
                log.say("warning", format_args!("game {number}: used only up to its null move"));
            }
            count.used += 1;
            builder.add(&game, record.result());
        }
        count.skipped += log.errors;
        Ok(())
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
        let (position, mode) = self.position.read()?;
        let moves = book.moves(&position);
        let total: f64 = moves.iter().map(|entry| entry.weight).sum();
        let is_exact = moves.iter().all(|entry| entry.is_exact);
        let rows = moves.iter().map(|entry| {
            let (san, uci) = (position.san(entry.mv), position.uci(entry.mv, mode));
            (san.to_string(), uci.to_string(), entry.weight, entry.weight / total)
        });

        let mut out = io::stdout().lock();
        if self.json {
            let rows = rows.map(|(san, uci, weight, share)| json!({ "move": uci, "san": san, "weight": weight, "share": share, "exact": is_exact }));
            writeln!(out, "{}", rows.collect::<serde_json::Value>())?;
        } else if moves.is_empty() {
            writeln!(out, "The book has no moves for {position}")?;
        } else {
            if !is_exact {
                writeln!(out, "The book lacks this position; similar ones vote for:")?;
            }
            let decimals = if is_exact { 0 } else { 2 };
            writeln!(out, "move     uci    weight   share")?;
            for (san, uci, weight, share) in rows {
                writeln!(out, "{san:<8} {uci:<5} {weight:>7.decimals$} {:>6.1}%", 100.0 * share)?;
            }
        }
        Ok(())
    }
}
