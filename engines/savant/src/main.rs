//! Savant: Tabiya's search with Shashin's personalities, lasting learning and Monte-Carlo search.
//!
//! ```sh
//! savant "setoption name Personality value Tal" "position startpos moves e2e4" "go depth 12"
//! ```
//!
//! Each feature comes from `tabiya_engine::extensions`, and [`Savant`] only passes events on to them.

use std::process::ExitCode;
use std::{env, io};

use tabiya_board::{Game, Move, Position};
use tabiya_engine::extensions::{Experience, Levels, Personalities, ShashChess, TreeSearch};
use tabiya_engine::{
    CommandSpec, Console, Engine, Extension, GameEnd, OptionSpec, OptionValue, Refusal, Request,
    Rig,
};
use tabiya_eval::Score;
use tabiya_search::{Outcome, Report};

struct Savant {
    experience: Experience,
    personalities: Personalities,
    levels: Levels,
    tree: TreeSearch,
    shashchess: ShashChess,
}

impl Extension for Savant {
    fn equip(&mut self, rig: &mut Rig<'_>) {
        let mut config = self.tree.configure(self.personalities.configure(rig.config()));
        if !rig.must_be_repeatable() {
            self.levels.follow(&config);
            config = self.experience.configure(self.shashchess.configure(config));
        }
        rig.assemble(&config);
    }

    fn options(&self) -> Vec<OptionSpec> {
        let mut options = Vec::new();
        options.extend(self.experience.options());
        options.extend(Personalities::options());
        options.extend(Levels::options());
        options.extend(TreeSearch::options());
        options.extend(ShashChess::options());
        options
    }

    fn unmet_condition(&self, name: &str) -> Option<&'static str> {
        let conditions = [
            self.experience.unmet_condition(name),
            self.personalities.unmet_condition(name),
            self.levels.unmet_condition(name),
            self.tree.unmet_condition(name),
        ];
        conditions.into_iter().flatten().next()
    }

    fn extra_megabytes(&self) -> usize {
        self.tree.extra_megabytes()
    }

    /// Each feature ignores the options of the others.
    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        self.experience.set_option(name, value, console);
        self.personalities.set_option(name, value);
        self.levels.set_option(name, value, console)?;
        self.shashchess.set_option(name, value, console)?;
        self.tree.set_option(name, value)
    }

    fn commands(&self) -> &'static [CommandSpec] {
        Experience::COMMANDS
    }

    fn run_command(
        &mut self,
        _: &str,
        _: &str,
        game: Option<&Game>,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        self.experience.list(game, console)
    }

    fn explain(&mut self, position: &Position, score: Score, console: &mut Console) {
        self.levels.explain(position, console);
        self.personalities.explain(score, console);
    }

    fn prepare_search(&mut self, request: &mut Request, console: &mut Console) {
        self.shashchess.prepare_search(request, console);
        if !self.levels.prepare_search(request, console) {
            self.experience.prepare_search(request, console);
        }
        self.shashchess.set_pace(request);
        self.personalities.prepare_search();
    }

    fn comment(&mut self, request: &Request, report: &Report, console: &mut Console) {
        self.experience.comment(request, report, console);
        self.personalities.comment(report, console);
        TreeSearch::comment(request, report, console);
    }

    fn choose_move(
        &mut self,
        request: &Request,
        outcome: &Outcome,
        console: &mut Console,
    ) -> Option<Move> {
        TreeSearch::conclude(request, outcome, console);
        let by_level = self.levels.choose_move(outcome);
        by_level.or_else(|| self.experience.choose_move(request, outcome, console))
    }

    fn search_finished(
        &mut self,
        request: &Request,
        outcome: &Outcome,
        chosen: Option<Move>,
        console: &mut Console,
    ) {
        self.experience.search_finished(request, outcome, chosen, console);
        self.shashchess.search_finished(request, outcome);
    }

    fn move_played(&mut self, game: &Game, console: &mut Console) {
        self.experience.move_played(game, console);
    }

    fn game_ended(&mut self, end: &GameEnd, console: &mut Console) {
        self.experience.game_ended(end, console);
        self.shashchess.game_ended();
    }
}

fn main() -> ExitCode {
    let name = concat!("Savant ", env!("CARGO_PKG_VERSION"));
    let savant = Savant {
        experience: Experience::new("savant.experience"),
        personalities: Personalities::default(),
        levels: Levels::default(),
        tree: TreeSearch::default(),
        shashchess: ShashChess::default(),
    };
    Engine::new(name, env!("CARGO_PKG_AUTHORS"), savant)
        .with_evaluator_options()
        .with_syzygy_options()
        .launch(env::args_os().skip(1), io::stdin(), io::stdout(), io::stderr())
}
