//! `tabiya book`: builds an opening book from PGN or self-play, and shows a position's moves.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::builder::RangedU64ValueParser;
use clap::value_parser;
use serde::Serialize;
use tabiya_analysis::{Analyst, openings};
use tabiya_board::Color;
use tabiya_book::{
    Book, BookBuilder, KnnBuilder, KnnOptions, MAX_TREE_PLIES, PolyglotBuilder, PolyglotOptions,
};
use tabiya_files::{FileKind, Outputs};
use tabiya_pgn::{GameRecord, Selection};
use tabiya_search::{Limits, Stopwatch};

use crate::filter::{self, FilterArgs};
use crate::input::{self, Log};
use crate::options::{EvaluatorArgs, SyzygyArgs, Threads};
use crate::output::{self, Force};
use crate::position::PositionArgs;
use crate::progress::progress_bar;
use crate::{Usage, search};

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
    ///
    /// After Ctrl-C the book is made from the openings that were finished.
    SelfPlay(SelfPlay),
    /// List a book's moves for a position
    Show(Show),
}

#[derive(clap::Args)]
#[command(mut_arg("side", |side| side.help("Take only this side's moves; with --player, that player's moves with this colour")))]
struct Build {
    /// PGN files, compressed or not; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Read a repertoire: variations count, results do not, and moves marked ? or ?? are left out
    #[arg(long, conflicts_with_all = ["win", "draw", "loss"])]
    variations: bool,
    /// Count a game each time it occurs, and not once
    #[arg(long, conflicts_with = "unique")]
    keep_repeats: bool,
    #[command(flatten)]
    book: Target,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(clap::Args)]
struct SelfPlay {
    #[command(flatten)]
    book: Target,
    /// Take only this side's moves
    #[arg(long)]
    side: Option<Side>,
    /// How many openings to play
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// Nodes for each position
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    nodes: u64,
    /// The loss that makes a move e times less likely; more gives a wider book
    #[arg(long, value_name = "CP", default_value_t = openings::Settings::default().temperature, value_parser = value_parser!(u32).range(1..=1_000))]
    temperature: u32,
    /// Seeds the choice of moves
    #[arg(long, value_name = "N", default_value_t = openings::Settings::default().seed)]
    seed: u64,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    tablebases: SyzygyArgs,
}

/// The book to make.
#[derive(clap::Args)]
struct Target {
    /// The book to write
    #[arg(long, short, value_name = "BOOK")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
    /// The kind of book [default: knn if its name ends in .json, otherwise polyglot]
    #[arg(long)]
    kind: Option<Kind>,
    /// How many plies of each game to take [default: 24 for polyglot, 12 for knn, 200 with --variations]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    plies: Option<usize>,
    /// Leave out moves that were played in fewer games
    #[arg(long, default_value_t = PolyglotOptions::default().min_games, value_name = "GAMES")]
    min_games: u32,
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
        Action::Build(build) => build.run()?,
        Action::SelfPlay(play) => play.run()?,
        Action::Show(show) => show.run()?,
    }
    Ok(ExitCode::SUCCESS)
}

#[derive(Default)]
struct GameCount {
    used: u64,
    skipped: u64,
}

impl Target {
    fn kind(&self) -> Kind {
        let is_json = self.out.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        self.kind.unwrap_or(if is_json { Kind::Knn } else { Kind::Polyglot })
    }

    fn plies(&self, is_repertoire: bool) -> usize {
        self.plies.unwrap_or(match self.kind() {
            // A repertoire's lines end where its author chose.
            _ if is_repertoire => MAX_TREE_PLIES,
            Kind::Polyglot => PolyglotOptions::default().plies,
            Kind::Knn => KnnOptions::default().plies,
        })
    }

    fn begin<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        side: Option<Color>,
        plies: usize,
    ) -> anyhow::Result<BookBuilder> {
        self.force.outputs(inputs)?.check(&self.out)?;
        ensure!(
            FileKind::of_name(&self.out).is_none_or(|kind| kind == FileKind::Json),
            Usage(
                "--out has the extension of another format; a book's name ends in .bin (Polyglot) or .json (k-NN)"
            )
        );
        if self.kind() == Kind::Knn {
            ensure!(
                self.win.or(self.draw).or(self.loss).is_none(),
                Usage(
                    "--win, --draw and --loss go only with a Polyglot book; a k-NN book counts games"
                )
            );
            let mut options = KnnOptions::default();
            (options.plies, options.min_games, options.side) = (plies, self.min_games, side);
            return Ok(BookBuilder::Knn(KnnBuilder::new(options)));
        }
        let mut options = PolyglotOptions::default();
        (options.plies, options.min_games, options.side) = (plies, self.min_games, side);
        options.win = self.win.unwrap_or(options.win);
        options.draw = self.draw.unwrap_or(options.draw);
        options.loss = self.loss.unwrap_or(options.loss);
        Ok(BookBuilder::Polyglot(PolyglotBuilder::new(options)))
    }

    fn finish(
        &self,
        builder: BookBuilder,
        &GameCount { used, skipped }: &GameCount,
    ) -> anyhow::Result<()> {
        let book = builder.build()?;
        output::save(&self.out, |file| book.write(file))?;
        let (path, moves) = (self.out.display(), book.entry_count());
        Ok(writeln!(
            io::stdout().lock(),
            "{path}: {moves} moves from {used} games, {skipped} skipped"
        )?)
    }
}

impl SelfPlay {
    fn run(&self) -> anyhow::Result<()> {
        let side = self.side.map(|side| match side {
            Side::White => Color::White,
            Side::Black => Color::Black,
        });
        let mut builder = self.book.begin(self.evaluator.files(), side, self.book.plies(false))?;
        ensure!(builder.plies() <= 100, Usage("--plies is at most 100 for self-play"));
        let settings = openings::Settings::default()
            .with_plies(builder.plies())
            .with_temperature(self.temperature)
            .with_seed(self.seed);
        let config = self.evaluator.config()?.with_tablebases(self.tablebases.open()?);
        let (mut searcher, clock) = (config.searcher(), Stopwatch::start());
        let mut analyst =
            Analyst::new(&mut searcher, Limits::nodes(self.nodes), search::control(&clock));

        let bar = progress_bar(self.games.into(), "games")?;
        let mut count = GameCount::default();
        for game in analyst.openings(settings).take(self.games as usize) {
            builder.add(&game, None);
            count.used += 1;
            bar.inc(1);
        }
        bar.finish_and_clear();
        search::report_damaged_tables(&config);
        ensure!(count.used > 0, "interrupted within the first game, so no book was written");
        if count.used < self.games.into() {
            output::message(format_args!(
                "interrupted after {} of {} games",
                count.used, self.games
            ));
        }
        self.book.finish(builder, &count)
    }
}

impl Build {
    fn run(&self) -> anyhow::Result<()> {
        let mut filter = self.filter.filter_with_any_side()?;
        // The chapters of a repertoire may differ in their variations alone.
        filter.unique |= !self.keep_repeats && !self.variations;
        let plies = self.book.plies(self.variations);
        let mut builder = self.book.begin(&self.files, filter.side, plies)?;
        let mut selection = Selection::new(filter);
        let mut count = GameCount::default();
        for file in &self.files {
            self.add_file(file, &mut selection, &mut builder, &mut count)
                .context("no book was written")?;
        }
        filter::conclude(&selection).context("no book was written")?;
        if count.used == 0 {
            bail!("no book was written: there is no readable game");
        }
        self.book.finish(builder, &count)
    }

    fn add_file(
        &self,
        file: &Path,
        selection: &mut Selection,
        builder: &mut BookBuilder,
        count: &mut GameCount,
    ) -> anyhow::Result<()> {
        let (games, mut log) = (input::open(file)?.into(), Log::new(file));
        let (plies, filter) = (builder.plies(), selection.filter().clone());
        // Most of a game is then freed by the thread that read it.
        let opening = |mut record: GameRecord| {
            record.line.truncate(plies);
            record
        };
        log.map_games(games, selection, self.threads.count(), opening, |log, game| {
            let (number, record) = (game.number, game.value);
            if record.line.plies().iter().any(|ply| ply.mv().is_none()) {
                log.say("warning", format_args!("game {number}: used only up to its null move"));
            }
            count.used += 1;
            if filter.player.is_some() {
                builder.set_side(filter.side_of(&record.tags));
            }
            if self.variations {
                builder.add_repertoire(&record);
            } else {
                builder.add_record(&record);
            }
            Ok(())
        })
        .with_context(|| log.name.clone())?;
        count.skipped += log.errors;
        Ok(())
    }
}

#[derive(Serialize)]
struct Row {
    #[serde(rename = "move")]
    uci: String,
    san: String,
    weight: f64,
    share: f64,
    exact: bool,
}

impl Show {
    fn run(&self) -> anyhow::Result<()> {
        Outputs::new([&self.book]).check_stdout()?;
        let book = if self.book == Path::new("-") {
            Book::read(io::stdin().lock()).context("standard input")?
        } else {
            Book::open(&self.book)?
        };
        let (position, mode) = self.position.read()?;
        let moves = book.moves(&position);
        let total: f64 = moves.iter().map(|entry| entry.weight).sum();
        let is_exact = moves.iter().all(|entry| entry.is_exact);
        let rows = moves.iter().map(|entry| Row {
            uci: position.uci(entry.mv, mode).to_string(),
            san: position.san(entry.mv).to_string(),
            weight: entry.weight,
            share: entry.weight / total,
            exact: entry.is_exact,
        });

        let mut out = io::stdout().lock();
        if self.json {
            output::json_line(&mut out, &rows.collect::<Vec<_>>())?;
        } else if moves.is_empty() {
            writeln!(out, "The book has no moves for {position}")?;
        } else {
            if !is_exact {
                writeln!(out, "The book lacks this position; similar ones vote for:")?;
            }
            let decimals = if is_exact { 0 } else { 2 };
            writeln!(out, "move     uci    weight   share")?;
            for Row { san, uci, weight, share, .. } in rows {
                writeln!(out, "{san:<8} {uci:<5} {weight:>7.decimals$} {:>6.1}%", 100.0 * share)?;
            }
        }
        Ok(())
    }
}
