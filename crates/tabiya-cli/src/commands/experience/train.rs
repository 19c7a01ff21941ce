//! `tabiya experience train`: plays openings against itself repeatedly, and draws what it prefers.

use std::io::{self, Write};
use std::path::PathBuf;

use tabiya_analysis::experience::{SelfPlay, chart};
use tabiya_board::Game;
use tabiya_experience::{Learner, Settings};

use super::common::{self, Rates};
use crate::commands::matches::read_openings;
use crate::interrupt;
use crate::options::{EvaluatorArgs, SyzygyArgs};
use crate::output::{self, Force, Optional, save_svg, svg_path};
use crate::progress::progress_bar;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The table to learn into, which is made if it is missing
    table: PathBuf,
    /// EPD, FEN lines or PGN [default: the start position]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Take only the first N plies of each PGN game
    #[arg(long, value_name = "N", requires = "openings")]
    plies: Option<usize>,
    /// Take only the first N openings
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    opening_count: u32,
    /// The games of each opening
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// The nodes for each move, which double after a repeated game
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Draw how the preferred line and its value change
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    rates: Rates,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    tablebases: SyzygyArgs,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let mut outputs = self.force.outputs(&self.openings)?.reading(self.evaluator.files());
        outputs.check_resumed(&self.table)?;
        self.svg.iter().try_for_each(|svg| outputs.check(svg))?;
        let mut openings = self.openings()?;
        let config = self.evaluator.config()?.with_tablebases(self.tablebases.open()?);

        let mut settings = Settings::default();
        // Or the first drawn game would be played again for ever.
        settings.backup = Some(self.rates.backup(true));
        settings.profile = config.profile();
        let mut learner = Learner::new(common::open(&self.table)?, settings);
        let mut searcher = config.with_experience(learner.guide()).searcher();

        let bar = progress_bar(u64::from(self.games) * openings.len() as u64, "games")?;
        let signals = interrupt::search_signals();
        'rounds: for round in 1..=self.games {
            for opening in &mut openings {
                if opening.play(&mut searcher, &mut learner, signals)?.is_none() {
                    break 'rounds;
                }
                bar.inc(1);
            }
            // A run that is killed still leaves a picture.
            if round.is_power_of_two() || round % 64 == 0 {
                self.draw(&openings)?;
            }
        }
        bar.finish_and_clear();
        self.draw(&openings)?;

        for opening in &openings {
            if let Some((last, line)) = opening.rounds().last().zip(opening.lines().next_back()) {
                let (title, value, distinct) =
                    (opening.title(), last.value, opening.distinct_games());
                writeln!(
                    Optional(io::stdout()),
                    "{title}\n  {value} {line} ({distinct} distinct games)"
                )?;
            }
        }
        let games: usize = openings.iter().map(|opening| opening.rounds().len()).sum();
        common::conclude(learner.store(), &self.table, format_args!("{games} games played"))
    }

    fn openings(&self) -> anyhow::Result<Vec<SelfPlay>> {
        let play = |game| SelfPlay::new(game, self.nodes);
        let Some(file) = &self.openings else { return Ok(vec![play(Game::default())]) };
        let (openings, count) = (read_openings(file, self.plies)?, self.opening_count as usize);
        if openings.count() > count {
            output::message(format_args!(
                "note: the openings after the first {count} are left out; see --opening-count"
            ));
        }
        Ok(openings.games().take(count).map(play).collect())
    }

    fn draw(&self, openings: &[SelfPlay]) -> anyhow::Result<()> {
        let Some(file) = &self.svg else { return Ok(()) };
        save_svg(file, &chart(openings)?)
    }
}
