//! `tabiya match`: plays engines against each other, or rates the players of PGN files.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressStyle};
use tabiya_arena::{
    Agreement, Anchor, EloModel, Event, Format, Match, MatchError, Openings, Player, RatingError,
    Report, Skipped, Sprt, Standings, Termination, TimeControl, Verdict, WarningKind,
    parse_seconds,
};
use tabiya_pgn::Input;

const EXAMPLES: &str = "\
Examples:
  tabiya match -e ./new -e ./old --tc 1+0.01 --openings book.epd --sprt 0,10 -j 2 --pgn test.pgn
  tabiya match -e augur name=hce 'args=--eval hce' -e glaurung option.OwnBook=false \\
      --each option.Threads=1 option.Hash=64 --tc 2+0.02 --openings book.epd --games 200
  tabiya match --ratings test.pgn --range 501-1500 --svg table.svg

The same command with the same --pgn resumes a match, and a larger --games extends it.
The exit status is 1 after an interruption, an SPRT that did not pass, or a fault under --strict.";

/// Play UCI engines against each other and rate them, or rate the players of PGN files.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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

    /// Games for each pairing, an even number [default: 100, or 1000000 with --sprt]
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
    /// Use only the first N openings, after any shuffle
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

    /// Append each game to this file, and resume from the games in it
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pgn: Option<PathBuf>,
    /// Resume even though an engine's program has changed
    #[arg(long, requires = "pgn", help_heading = "Results")]
    allow_rebuilt: bool,
    /// Play nothing, and rate the games in these PGN files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = [ENGINE, "pgn"], help_heading = "Results")]
    ratings: Vec<PathBuf>,
    /// Rate only the games with these numbers, such as 501-1500 or 501-
    #[arg(long, value_name = "FIRST-LAST", conflicts_with = ENGINE, value_parser = range, help_heading = "Results")]
    range: Option<RangeInclusive<u64>>,
    /// Measure ratings from this player [default: the second of two, or else the mean]
    #[arg(long, value_name = "NAME[=ELO]", help_heading = "Results")]
    anchor: Option<Anchor>,
    /// Draw the table in this file too
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    svg: Option<PathBuf>,
    /// Exit with 1 after any forfeit, warning or refused option
    #[arg(long, help_heading = "Results")]
    strict: bool,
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
        command.arg(engine.action(clap::ArgAction::Append).required_unless_present("ratings"))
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

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let model = if args.normalized { EloModel::Normalized } else { EloModel::Logistic };
    let sprt = args.sprt.map(|test| test.with_model(model).with_error_rates(args.alpha, args.beta));
    let sprt = sprt.transpose()?;
    let (standings, is_complete) =
        if args.ratings.is_empty() { play(args, sprt)? } else { read(args)? };

    let report = Report::new(&standings, args.anchor.as_ref(), sprt)?;
    let printed = write!(io::stdout().lock(), "{report}");
    if let Some(path) = &args.svg {
        let written = std::fs::write(path, report.ratings().to_svg());
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    printed?;
    let has_passed = sprt.is_none() || report.verdict() == Some(Verdict::AcceptH1);
    let is_success = is_complete && has_passed && (!args.strict || standings.is_clean());
    Ok(if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn open(path: &Path) -> anyhow::Result<Input<'static>> {
    if path == Path::new("-") {
        return Ok(Input::new(io::stdin()));
    }
    Input::open(path).with_context(|| format!("cannot open {}", path.display()))
}

/// Returns the standings, and whether every game could be read.
fn read(args: &Args) -> anyhow::Result<(Standings, bool)> {
    let range = args.range.clone().unwrap_or(1..=u64::MAX);
    let (mut standings, mut is_complete) = (Standings::default(), true);
    for path in &args.ratings {
        standings.add_pgn(open(path)?.into(), &range, |skipped| {
            let is_bad = matches!(skipped, Skipped::Bad(_));
            is_complete &= !is_bad;
            let level = if is_bad { "error" } else { "warning" };
            let _ = writeln!(io::stderr(), "{level}: {}, {skipped}; game skipped", path.display());
        });
    }
    ensure!(standings.games() > 0, "there are no games to rate");
    ensure!(args.sprt.is_none() || standings.players().len() == 2, MatchError::SprtPlayers);
    Ok((standings, is_complete))
}

/// Returns the standings, and whether the match ran to its end.
fn play(args: &Args, sprt: Option<Sprt>) -> anyhow::Result<(Standings, bool)> {
    let contest = contest(args, sprt)?;
    if let Some(name) = args.anchor.as_ref().map(Anchor::name) {
        let is_playing = contest.players.iter().any(|player| player.name == name);
        ensure!(is_playing, RatingError::UnknownAnchor(name.to_owned()));
    }
    let stop = Arc::new(AtomicBool::new(false));
    // A hang-up is left alone, so that `nohup` works.
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }

    let mut progress = Progress::new(&contest)?;
    let standings = contest.run(&stop, |event| progress.show(event));
    progress.bar.finish_and_clear();
    let is_interrupted = stop.load(Ordering::Relaxed);
    if is_interrupted {
        progress.say(if args.pgn.is_some() {
            "interrupted; the same command resumes"
        } else {
            "interrupted"
        });
    }
    Ok((standings?, !is_interrupted))
}

fn contest(args: &Args, sprt: Option<Sprt>) -> anyhow::Result<Match> {
    let limits = [
        args.tc.map(|tc| format!("tc={tc}")),
        args.movetime.map(|time| format!("movetime={time}")),
        args.nodes.map(|nodes| format!("nodes={nodes}")),
        args.depth.map(|depth| format!("depth={depth}")),
    ];
    let shared: Vec<_> = limits.into_iter().flatten().chain(args.each.iter().cloned()).collect();
    let players =
        args.engines.0.iter().map(|words| Player::with_settings(&words[0], &shared, &words[1..]));

    let mut contest = Match::new(players.collect::<Result<_, _>>()?);
    contest.format = args.gauntlet.map_or(Format::RoundRobin, |seeds| Format::Gauntlet { seeds });
    contest.games = args.games.unwrap_or(if sprt.is_some() { 1_000_000 } else { contest.games });
    contest.openings = openings(args)?;
    contest.chess960 = args.chess960;
    let rules = &mut contest.adjudication;
    rules.resign =
        args.resign_score.map(|cp| Agreement { centipawns: cp.get(), moves: args.resign_moves });
    rules.draw = args.draw_score.map(|centipawns| Agreement { centipawns, moves: args.draw_moves });
    rules.draw_after = args.draw_after;
    rules.max_moves = args.max_moves;
    contest.concurrency = args.concurrency;
    contest.time_margin = Duration::from_millis(args.time_margin.into());
    contest.patience = args.patience;
    contest.sprt = sprt;
    contest.pgn.clone_from(&args.pgn);
    contest.allow_rebuilt = args.allow_rebuilt;
    Ok(contest)
}

fn openings(args: &Args) -> anyhow::Result<Openings> {
    let mut openings = match &args.openings {
        Some(path) => {
            Openings::read(open(path)?, args.plies).with_context(|| path.display().to_string())?
        }
        // Neighbours in the standard order are much alike.
        None if args.chess960 => Openings::chess960().shuffled(0),
        None => Openings::default(),
    };
    if let Some(seed) = args.seed {
        openings = openings.shuffled(seed);
    }
    Ok(openings.first(args.opening_count.unwrap_or(NonZeroUsize::MAX)))
}

/// Live news on standard error: a bar on a terminal, and a line now and then in a log.
struct Progress {
    bar: ProgressBar,
    sprt: Option<Sprt>,
    updated: Instant,
    warnings_seen: HashMap<(String, WarningKind), u32>,
}

impl Progress {
    const BAR_INTERVAL: Duration = Duration::from_millis(250);
    const LOG_INTERVAL: Duration = Duration::from_secs(20);
    /// The examples shown of each engine's each kind of warning. The report counts them all.
    const EXAMPLES: u32 = 2;

    fn new(contest: &Match) -> anyhow::Result<Self> {
        // A test ends when it is decided, so it has no length to show.
        let template = match contest.sprt {
            Some(_) => "{pos} games in {elapsed}: {wide_msg}",
            None => "{bar:16} {pos}/{len}, {eta} left: {wide_msg}",
        };
        let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template(template)?);
        Ok(Self { bar, sprt: contest.sprt, updated: Instant::now(), warnings_seen: HashMap::new() })
    }

    fn say(&self, text: impl Display) {
        // A match is not worth abandoning because its log is closed.
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{text}"));
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Started { total, standings, repaired } => {
                if repaired {
                    self.say("removed a half-written game from the end of the PGN file");
                }
                if standings.games() > 0 {
                    self.say(format_args!("resuming after {} games", standings.games()));
                }
                self.bar.set_length(total);
                self.bar.set_position(standings.games());
                self.bar.reset_eta();
            }
            Event::Remark { player, text } => self.say(format_args!("{player}: {text}")),
            Event::Finished { game, reason, warnings, standings } => {
                let (number, [white, black]) = (game.number, &game.players);
                if matches!(game.termination, Termination::Forfeit(_)) {
                    self.say(format_args!("game {number}, {white} - {black}: {reason}"));
                }
                for warning in warnings {
                    let seen = self
                        .warnings_seen
                        .entry((warning.player.clone(), warning.kind))
                        .or_default();
                    *seen += 1;
                    if *seen <= Self::EXAMPLES {
                        self.say(format_args!("warning: game {number}, {warning}"));
                    }
                }
                self.update(standings);
            }
            _ => {}
        }
    }

    fn update(&mut self, standings: &Standings) {
        self.bar.set_position(standings.games());
        let interval = if self.bar.is_hidden() { Self::LOG_INTERVAL } else { Self::BAR_INTERVAL };
        if self.updated.elapsed() >= interval
            && let Ok(report) = Report::new(standings, None, self.sprt)
        {
            self.updated = Instant::now();
            if self.bar.is_hidden() {
                self.say(format_args!("{} games: {}", standings.games(), report.headline()));
            } else {
                self.bar.set_message(report.headline());
            }
        }
    }
}
