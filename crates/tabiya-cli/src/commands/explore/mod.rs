//! `tabiya explore`: what was played in a position, where a player scores worst, and where they
//! leave a repertoire.

mod print;
mod source;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::builder::RangedU64ValueParser;
use tabiya_board::{Color, Game};
use tabiya_book::{Book, Explorer, ExplorerBuilder, MAX_LISTED, MAX_TREE_PLIES, Scope, Tree, View};
use tabiya_pgn::{Filter, GameRecord, Selection};

use crate::filter::{self, FilterArgs};
use crate::input::Log;
use crate::options::Threads;
use crate::position::PositionArgs;
use crate::{Usage, output};
use source::Source;

/// How deep `--worst` and `--pgn` go into games by default.
const OPENING_PLIES: usize = 20;

/// How many lines `--worst` lists by default.
const WORST_LINES: usize = 10;

const EXAMPLES: &str = "\
Examples:
  tabiya explore games.pgn --black kramnik --moves \"1. d4\"
  tabiya explore games.pgn --player kramnik --worst
  tabiya explore games.pgn --player kramnik --against repertoire.pgn
  tabiya explore book.bin --pgn > book.pgn";

/// Show the moves played in a position and how they scored
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("side", |side| side.help("The colour of --player; without one, the side that scores are for")))]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(crate) struct Args {
    /// PGN files, compressed or not, or one book; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    /// How many plies to follow from the position [default: 1; with --worst or --pgn, 20 of games or all of a book]
    #[arg(long, value_name = "N", value_parser = count_up_to(1, MAX_TREE_PLIES))]
    plies: Option<usize>,
    /// Leave out moves that were played in fewer games
    #[arg(long, value_name = "GAMES")]
    min_games: Option<u32>,
    /// How many of the position's newest games to list
    #[arg(long, value_name = "N", default_value_t = View::default().newest, value_parser = count_up_to(0, MAX_LISTED))]
    newest: usize,
    /// Name openings from a table in the format of Lichess's chess-openings; may be repeated
    #[arg(long, value_name = "TSV")]
    openings: Vec<PathBuf>,
    /// List the lines in which the player scores worst, allowing for chance
    #[arg(long, group = "list")]
    worst: bool,
    /// List where the player's games leave this repertoire, a PGN file or a book, likeliest first
    #[arg(long, value_name = "REPERTOIRE", group = "list", conflicts_with_all = ["fen", "moves", "plies"])]
    against: Option<PathBuf>,
    /// How many lines to list [default: 10 with --worst, all with --against]
    #[arg(long, value_name = "N", requires = "list", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    top: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the tree as PGN, with variations and the figures as comments
    #[arg(long, conflicts_with_all = ["json", "list"])]
    pgn: bool,
    /// Count a game each time it occurs, and not once
    #[arg(long, conflicts_with = "unique")]
    keep_repeats: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    filter: FilterArgs,
}

fn count_up_to(least: u64, most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most as u64)
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut filter = args.filter.filter_with_any_side()?;
    filter.unique = !args.keep_repeats;
    let (line, castling) = args.position.read_line()?;
    let names = source::opening_names(&args.openings)?;
    let mut view = View::default();
    view.plies = args.plies.unwrap_or(if args.worst || args.pgn { OPENING_PLIES } else { 1 });
    view.min_games = args.min_games.unwrap_or(view.min_games);
    (view.newest, view.castling, view.names) = (args.newest, castling, names.as_ref());

    let mut out = BufWriter::new(io::stdout().lock());
    match Source::open(&args.files[0])? {
        Source::Book(book) if args.files.len() == 1 => args.book(&book, &line, view, &mut out)?,
        first => args.games(first, &filter, &line, &view, &mut out)?,
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// The colour that the options give the player, if it is the same in every game.
fn fixed_side(filter: &Filter) -> Option<Color> {
    filter.side.or(match (&filter.player, &filter.white, &filter.black) {
        (None, Some(_), None) => Some(Color::White),
        (None, None, Some(_)) => Some(Color::Black),
        _ => None,
    })
}

impl Args {
    fn book(
        &self,
        book: &Book,
        line: &Game,
        mut view: View<'_>,
        out: &mut dyn Write,
    ) -> anyhow::Result<()> {
        ensure!(
            !self.worst
                && self.against.is_none()
                && self.min_games.is_none()
                && !self.filter.is_given(),
            Usage(
                "a book holds no games, so --worst, --against, --min-games and the options that select games do not go with one"
            )
        );
        let is_whole = self.pgn && self.plies.is_none();
        if is_whole {
            view.plies = MAX_TREE_PLIES;
        }
        let tree = Tree::of_book(book, line, &view);
        let (all, found) = (book.entry_count(), tree.move_count());
        if is_whole && found < all && *line == Game::default() {
            output::message(format_args!(
                "note: {} of the book's {all} moves are left out: they have no weight, or no line leads to them",
                all - found
            ));
        }
        self.show(&tree, out)
    }

    fn games(
        &self,
        first: Source,
        filter: &Filter,
        line: &Game,
        view: &View<'_>,
        out: &mut dyn Write,
    ) -> anyhow::Result<()> {
        let side = fixed_side(filter);
        ensure!(
            side.is_some() || filter.player.is_some() || !self.worst && self.against.is_none(),
            Usage("say whose games to study: with --player, --side, or one of --white and --black")
        );
        if let Some(path) = &self.against {
            ensure!(
                path.as_os_str() != "-" || !self.files.contains(path),
                Usage("standard input can hold the games or the repertoire, but not both")
            );
            let repertoire = source::repertoire(path)?;
            let side = side.unwrap_or_else(|| !repertoire.side());
            let explorer = self.read(first, filter, &Scope::of_repertoire(&repertoire))?;
            let mut lines = explorer.departures(&repertoire, side, view);
            lines.truncate(self.top.unwrap_or(usize::MAX));
            return Ok(if self.json {
                output::json_line(out, &lines)
            } else {
                print::departures(&lines, side, out)
            }?);
        }
        if self.worst {
            let explorer = self.read(first, filter, &Scope::around(line.position(), view.plies))?;
            let lines = explorer.worst(line, view, self.top.unwrap_or(WORST_LINES));
            return Ok(if self.json {
                output::json_line(out, &lines)
            } else {
                print::worst(&lines, out)
            }?);
        }
        let is_mixed = side.is_none() && filter.player.is_some();
        let explorer = self.read(first, filter, &Scope::around(line.position(), view.plies - 1))?;
        if is_mixed {
            output::message(
                "note: the player's games with both colours are mixed; --side picks one",
            );
        }
        self.show(&explorer.tree(line, view), out)
    }

    /// Reads all the files, of which `first` is open already.
    fn read(&self, first: Source, filter: &Filter, scope: &Scope) -> anyhow::Result<Explorer> {
        let mut selection = Selection::new(filter.clone());
        let mut builder = ExplorerBuilder::new(scope.clone());
        let trace = |record: GameRecord| {
            scope.trace(&record, filter.side.or_else(|| filter.side_of(&record.tags)))
        };
        let mut first = Some(first);
        for file in &self.files {
            let mut log = Log::new(file);
            let Source::Games(input) = first.take().map_or_else(|| Source::open(file), Ok)? else {
                bail!("{} is a book, and a book is explored by itself", log.name);
            };
            log.map_games(input.into(), &mut selection, self.threads.count(), trace, |_, game| {
                builder.add_trace(game.value);
                Ok(())
            })
            .with_context(|| log.name.clone())?;
        }
        filter::conclude(&selection)?;
        ensure!(selection.selected() > 0, "there is no readable game");
        Ok(builder.build())
    }

    fn show(&self, tree: &Tree, out: &mut dyn Write) -> anyhow::Result<()> {
        if self.pgn {
            ensure!(!tree.moves.is_empty(), "there are no moves to write from {}", tree.route.fen);
            for record in tree.to_pgn() {
                out.write_all(record.to_pgn()?.as_bytes())?;
            }
        } else if self.json {
            output::json_line(out, tree)?;
        } else {
            print::tree(tree, out)?;
        }
        Ok(())
    }
}
