//! Savant: Tabiya's search with Shashin's personalities, lasting learning and Monte-Carlo search.
//!
//! ```sh
//! savant "setoption name Personality value Tal" "position startpos moves e2e4" "go depth 12"
//! ```
//!
//! Each feature is a module with its own options, and [`Savant`] only passes events on to them.

mod learning;
mod personality;
mod skill;
mod strategy;

use std::process::ExitCode;
use std::{env, io};

use tabiya_board::{Game, Move, Position};
use tabiya_engine::{
    CommandSpec, Console, Engine, Extension, GameEnd, OptionSpec, OptionValue, Refusal, Request,
    Rig,
};
use tabiya_eval::Score;
use tabiya_search::{Outcome, Report};

use crate::learning::Learning;
use crate::personality::Personalities;
use crate::skill::Skill;
use crate::strategy::Strategy;

#[derive(Default)]
struct Savant {
    learning: Learning,
    personalities: Personalities,
    skill: Skill,
    strategy: Strategy,
}

impl Extension for Savant {
    fn equip(&mut self, rig: &mut Rig<'_>) {
        let evaluator = self.skill.evaluator().unwrap_or_else(|| rig.evaluator());
        // Tables and experience would lift a level above its rating.
        let is_full = !self.skill.is_limited();
        let tables = rig.tables().filter(|_| is_full);
        let experience = self.learning.guide().filter(|_| is_full && !rig.must_be_repeatable());
        // Every part is an `Option`, so one type serves all settings and the search is compiled
        // once. Where two parts disagree, the earlier is right.
        let guide = (tables, (experience, self.personalities.guide()));
        if is_full {
            self.strategy.install(rig, evaluator, guide);
        } else {
            // A level's few nodes are measured for alpha-beta.
            rig.alpha_beta(evaluator, guide);
        }
    }

    fn options(&self) -> Vec<OptionSpec> {
        let mut options = Vec::new();
        options.extend(Learning::options());
        options.extend(Personalities::options());
        options.extend(Skill::options());
        options.extend(Strategy::options());
        options
    }

    /// Each feature ignores the options of the others.
    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        let stores_a_style = |it: &Self| it.learning.is_writing() && it.personalities.is_forced();
        let did_so = stores_a_style(self);
        self.learning.set_option(name, value, console);
        self.personalities.set_option(name, value);
        self.skill.set_option(name, value, console);
        self.strategy.set_option(name, value);
        if stores_a_style(self) && !did_so {
            console.say("a forced style's taste is stored too, so give it its own Experience File");
        }
        Ok(())
    }

    fn commands(&self) -> &'static [CommandSpec] {
        &[Learning::COMMAND]
    }

    fn run_command(
        &mut self,
        _: &str,
        _: &str,
        game: Option<&Game>,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        self.learning.list(game, console)
    }

    fn explain(&mut self, position: &Position, score: Score, console: &mut Console) {
        self.skill.explain(position, console);
        self.personalities.explain(score, console);
    }

    fn prepare_search(&mut self, request: &mut Request, console: &mut Console) {
        if self.skill.is_limited() {
            self.skill.prepare_search(request, console);
        } else {
            self.learning.prepare_search(request, console);
        }
        self.personalities.prepare_search();
    }

    fn comment(&mut self, request: &Request, report: &Report, console: &mut Console) {
        self.learning.comment(request, report, console);
        self.personalities.comment(report, console);
        strategy::comment(request, report, console);
    }

    fn choose_move(
        &mut self,
        request: &Request,
        outcome: &Outcome,
        console: &mut Console,
    ) -> Option<Move> {
        strategy::conclude(request, outcome, console);
        let by_level = self.skill.choose_move(request, outcome);
        by_level.or_else(|| self.learning.choose_move(request, outcome, console))
    }

    fn search_finished(
        &mut self,
        request: &Request,
        outcome: &Outcome,
        chosen: Option<Move>,
        console: &mut Console,
    ) {
        self.learning.search_finished(request, outcome, chosen, console);
    }

    fn move_played(&mut self, game: &Game, console: &mut Console) {
        self.learning.move_played(game, console);
    }

    fn game_ended(&mut self, end: &GameEnd, console: &mut Console) {
        self.learning.game_ended(end, console);
    }
}

fn main() -> ExitCode {
    let name = concat!("Savant ", env!("CARGO_PKG_VERSION"));
    Engine::new(name, env!("CARGO_PKG_AUTHORS"), Savant::default())
        .with_evaluator_options()
        .with_syzygy_options()
        .launch(env::args_os().skip(1), io::stdin(), io::stdout(), io::stderr())
}
