//! The arguments of `tabiya match`, and the match that they describe.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::error::ErrorKind;
use tabiya_arena::{
    Agreement, Anchor, EloModel, Format, Match, Openings, Player, Sprt, TimeControl, parse_seconds,
};

use super::read_openings;
use crate::output::{Force, svg_path};

const EXAMPLES: &str = "\
Examples:
  tabiya match -e ./new -e ./old --tc 1+0.01 --openings book.epd --sprt 0,10 -j 2 --pgn test.pgn
  tabiya match -e augur name=hce 'args=--eval hce' -e glaurung option.OwnBook=false \\
      --each option.Threads=1 option.Hash=64 --tc 2+0.02 --openings book.epd --games 200
  tabiya match --ratings games.pgn --range 501-1500 --svg table.svg
  tabiya match -e ./engine --spsa parameters.txt --nodes 5000 --openings book.epd --pgn tune.pgn
  tabiya match -engine cmd=./new -engine cmd=./old -each tc=8+0.08 -rounds 100 -repeat

The command lines of fastchess and cutechess-cli are understood, as in the last example.
The same command with the same --pgn resumes a match, and a larger --games extends it.
The exit status is 1 after an interruption, an SPRT that did not pass, or a fault under --strict.";

/// The arguments that mean nothing unless games are played.
#[rustfmt::skip]
const PLAYING: [&str; 22] = [
    ENGINE, "each", "tc", "movetime", "nodes", "depth", "time_margin", "patience", "games",
    "concurrency", "gauntlet", "openings", "seed", "opening_count", "chess960", "resign_score",
    "draw_score", "max_moves", "pgn", "opening_start", "spsa", "resume",
];

/// Play UCI engines against each other and rate them, or rate the players of PGN files.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch on the command line")]
pub(crate) struct Args {
    #[command(flatten)]
    engines: Engines,
    /// Settings for every engine, which its own override
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE", value_parser = setting)]
    each: Vec<String>,

    /// Clock in seconds, as [MOVES/]BASE[+INCREMENT]
    #[arg(long, value_name = "CLOCK", help_heading = "Limits")]
    tc: Option<TimeControl>,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", help_heading = "Limits")]
    movetime: Option<NonZeroU32>,
    /// Nodes for each move
    #[arg(long, value_name = "N", help_heading = "Limits")]
    nodes: Option<NonZeroU64>,
    /// Plies for each move
    #[arg(long, value_name = "N", help_heading = "Limits")]
    depth: Option<NonZeroU32>,
    /// Milliseconds by which a move may overrun its time
    #[arg(long, value_name = "MS", default_value_t = 0, help_heading = "Limits")]
    time_margin: u32,
    /// Seconds for starting up, or for a move that no time limits, before an engine counts as hung
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds, help_heading = "Limits")]
    patience: Duration,

    /// Games for each pairing, an even number [default: 100; 1000000 with --sprt, 20000 with --spsa]
    #[arg(short = 'n', long, value_name = "N", help_heading = "Schedule")]
    games: Option<u32>,
    /// Games played at once
    #[arg(short = 'j', long, value_name = "N", default_value = "1", help_heading = "Schedule")]
    concurrency: NonZeroUsize,
    /// Only the first engine, or the first SEEDS, play the others [default: round robin]
    #[arg(long, value_name = "SEEDS", num_args = 0..=1, default_missing_value = "1", help_heading = "Schedule")]
    gauntlet: Option<usize>,
    /// EPD or PGN; each opening is played with both colours, and they repeat when used up
    #[arg(long, value_name = "FILE", help_heading = "Schedule")]
    openings: Option<PathBuf>,
    /// Take only this many plies of each PGN opening
    #[arg(long, value_name = "N", requires = "openings", help_heading = "Schedule")]
    plies: Option<usize>,
    /// Shuffle the openings with this seed [default: the file's order]
    #[arg(long, value_name = "N", help_heading = "Schedule")]
    seed: Option<u64>,
    /// Begin with this opening, counted from 1, after any shuffle
    #[arg(long, value_name = "N", help_heading = "Schedule")]
    opening_start: Option<NonZeroUsize>,
    /// Use only N openings, after any shuffle
    #[arg(long, value_name = "N", help_heading = "Schedule")]
    opening_count: Option<NonZeroUsize>,
    /// Play Chess960, from its 960 start positions unless there are --openings
    #[arg(long, help_heading = "Schedule")]
    chess960: bool,

    /// Give a win when both engines see this lead
    #[arg(long, value_name = "CP", help_heading = "Adjudication")]
    resign_score: Option<NonZeroU32>,
    /// Moves of each engine for which the lead must hold
    #[arg(
        long,
        value_name = "N",
        default_value = "3",
        requires = "resign_score",
        help_heading = "Adjudication"
    )]
    resign_moves: NonZeroU32,
    /// Let the losing engine's scores alone decide
    #[arg(long, requires = "resign_score", help_heading = "Adjudication")]
    resign_one_sided: bool,
    /// Give a draw when both engines' scores are this near zero
    #[arg(long, value_name = "CP", help_heading = "Adjudication")]
    draw_score: Option<u32>,
    /// Moves of each engine for which the scores must stay there
    #[arg(
        long,
        value_name = "N",
        default_value = "8",
        requires = "draw_score",
        help_heading = "Adjudication"
    )]
    draw_moves: NonZeroU32,
    /// Moves after the opening before such a draw is given
    #[arg(
        long,
        value_name = "N",
        default_value_t = 40,
        requires = "draw_score",
        help_heading = "Adjudication"
    )]
    draw_after: u32,
    /// The move number, counting the opening, that must be complete too
    #[arg(long, value_name = "N", requires = "draw_score", help_heading = "Adjudication")]
    draw_after_move: Option<u32>,
    /// Give a draw this many moves after the opening
    #[arg(long, value_name = "N", help_heading = "Adjudication")]
    max_moves: Option<NonZeroU32>,

    /// Stop once it is clear whether the first engine leads by ELO0 or by ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = sprt, help_heading = "SPRT")]
    sprt: Option<Sprt>,
    /// The chance of passing at ELO0
    #[arg(long, default_value_t = 0.05, requires = "sprt", help_heading = "SPRT")]
    alpha: f64,
    /// The chance of failing at ELO1
    #[arg(long, default_value_t = 0.05, requires = "sprt", help_heading = "SPRT")]
    beta: f64,
    /// Take the bounds as normalized Elo
    #[arg(long, requires = "sprt", help_heading = "SPRT")]
    normalized: bool,
    /// The player to test, among the games of --ratings [default: the first engine of our own match]
    #[arg(long, value_name = "NAME", requires = "sprt", conflicts_with_all = [ENGINE, "resume"], help_heading = "SPRT")]
    pub(super) candidate: Option<String>,

    /// Tune one engine's options, listed as "name, int|float, value, min, max, c_end, r_end"
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sprt", "gauntlet", "anchor"], help_heading = "Tuning")]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    pub(super) spsa: Option<PathBuf>,

    /// Append each game to this file, and resume from the games in it
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub(super) pgn: Option<PathBuf>,
    /// Go on with the match in this file, by running the command that it records
    #[arg(long, value_name = "FILE", conflicts_with_all = [ENGINE, "pgn", "range"], help_heading = "Results")]
    pub(super) resume: Option<PathBuf>,
    /// Go on even though an engine's program, or a file that its settings name, has changed
    #[arg(long, help_heading = "Results")]
    allow_rebuilt: bool,
    /// Play nothing, and rate the games in these PGN files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = PLAYING, help_heading = "Results")]
    pub(super) ratings: Vec<PathBuf>,
    /// Rate only the games with these numbers, such as 501-1500 or 501-
    #[arg(long, value_name = "FIRST-LAST", conflicts_with = ENGINE, value_parser = range, help_heading = "Results")]
    pub(super) range: Option<RangeInclusive<u64>>,
    /// Measure ratings from this player [default: the second of two, or else the mean]
    #[arg(long, value_name = "NAME[=ELO]", help_heading = "Results")]
    pub(super) anchor: Option<Anchor>,
    /// Draw the table, or the tuned parameters' paths, in this file too
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path, help_heading = "Results")]
    pub(super) svg: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Results")]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) force: Force,
    /// Exit with 1 after any forfeit or warning
    #[arg(long, help_heading = "Results")]
    pub(super) strict: bool,
}

impl Args {
    /// Every file that may be read, by us or by an engine.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        let words = self.engines.0.iter().flatten().chain(&self.each);
        let values = words
            .filter(|word| !word.starts_with("name="))
            .filter_map(|word| word.rsplit('=').next());
        let own = self.ratings.iter().chain(&self.openings).chain(&self.spsa).cloned();
        own.chain(values.map(PathBuf::from).filter(|path| path.is_file())).collect()
    }

    pub(super) fn sprt(&self) -> anyhow::Result<Option<Sprt>> {
        let model = if self.normalized { EloModel::Normalized } else { EloModel::Logistic };
        let sprt =
            self.sprt.map(|test| test.with_model(model).with_error_rates(self.alpha, self.beta));
        Ok(sprt.transpose()?)
    }

    pub(super) fn settings(&self, sprt: Option<Sprt>) -> anyhow::Result<Match> {
        let limits = [
            self.tc.map(|tc| format!("tc={tc}")),
            self.movetime.map(|time| format!("movetime={time}")),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
            self.depth.map(|depth| format!("depth={depth}")),
        ];
        let shared: Vec<_> =
            limits.into_iter().flatten().chain(self.each.iter().cloned()).collect();
        let players = self
            .engines
            .0
            .iter()
            .map(|words| Player::with_settings(&words[0], &shared, &words[1..]));

        let mut settings = Match::new(players.collect::<Result<_, _>>()?);
        settings.format =
            self.gauntlet.map_or(Format::RoundRobin, |seeds| Format::Gauntlet { seeds });
        settings.games = match (self.games, sprt, &self.spsa) {
            (Some(games), ..) => games,
            (_, Some(_), _) => 1_000_000,
            (.., Some(_)) => 20_000,
            _ => settings.games,
        };
        settings.openings = self.openings()?;
        settings.chess960 = self.chess960;
        let rules = &mut settings.adjudication;
        rules.resign = self
            .resign_score
            .map(|cp| Agreement { centipawns: cp.get(), moves: self.resign_moves });
        rules.draw =
            self.draw_score.map(|centipawns| Agreement { centipawns, moves: self.draw_moves });
        rules.resign_one_sided = self.resign_one_sided;
        rules.draw_after = self.draw_after;
        rules.draw_after_move = self.draw_after_move.unwrap_or(0);
        rules.max_moves = self.max_moves;
        settings.concurrency = self.concurrency;
        settings.time_margin = Duration::from_millis(self.time_margin.into());
        settings.patience = self.patience;
        settings.sprt = sprt;
        settings.pgn.clone_from(&self.pgn);
        settings.allow_rebuilt = self.allow_rebuilt;
        Ok(settings)
    }

    fn openings(&self) -> anyhow::Result<Openings> {
        let mut openings = match &self.openings {
            Some(path) => read_openings(path, self.plies)?,
            // Neighbours in the standard order are much alike.
            None if self.chess960 => Openings::chess960().shuffled(0),
            None => Openings::default(),
        };
        if let Some(seed) = self.seed {
            openings = openings.shuffled(seed);
        }
        let openings = openings.starting_at(self.opening_start.unwrap_or(NonZeroUsize::MIN));
        Ok(openings.first(self.opening_count.unwrap_or(NonZeroUsize::MAX)))
    }
}

const ENGINE: &str = "engine";

/// The words after each `--engine`. Clap's derive would run them all together.
struct Engines(Vec<Vec<String>>);

impl clap::Args for Engines {
    fn augment_args(command: clap::Command) -> clap::Command {
        let help = "A program, and its settings: name=TEXT, arg=WORD, args=WORDS, dir=PATH, \
                    option.NAME=VALUE, restart=on, and its own tc=, movetime=, nodes= or depth=";
        let engine = clap::Arg::new(ENGINE).short('e').long(ENGINE).help(help);
        let engine = engine.value_names(["PROGRAM", "KEY=VALUE"]).num_args(1..);
        command.arg(
            engine
                .action(clap::ArgAction::Append)
                .required_unless_present_any(["ratings", "resume"]),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let groups = matches.get_occurrences::<String>(ENGINE).into_iter().flatten();
        let engines: Vec<Vec<_>> = groups.map(|words| words.cloned().collect()).collect();
        for word in engines.iter().flat_map(|words| &words[1..]) {
            setting(word).map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?;
        }
        Ok(Self(engines))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

fn setting(text: &str) -> anyhow::Result<String> {
    Player::new("").set(text)?;
    Ok(text.to_owned())
}

fn sprt(text: &str) -> anyhow::Result<Sprt> {
    let (elo0, elo1) = text.split_once(',').context("write two bounds, such as 0,10")?;
    Ok(Sprt::new(elo0.trim().parse()?, elo1.trim().parse()?)?)
}

fn range(text: &str) -> anyhow::Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').context("write two game numbers, such as 501-1500")?;
    let range = first.parse()?..=if last.is_empty() { u64::MAX } else { last.parse()? };
    ensure!(!range.is_empty(), "the first game comes after the last");
    Ok(range)
}
