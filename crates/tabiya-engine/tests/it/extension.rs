//! What a second engine can do without changing this crate.

use tabiya_board::{Game, Move, Position};
use tabiya_engine::{
    CommandSpec, Console, Engine, Extension, OptionSpec, OptionValue, Refusal, Request, Rig,
    RunError,
};
use tabiya_eval::{Bound, Score, Unguided};
use tabiya_search::{Control, Limits, Line, Outcome, Report, Search, TableError};

use crate::talk::{Spy, Talk, assert_mentions, best_moves, scored, starting, transcript};

fn events(input: &str) -> Vec<String> {
    let spy = Spy::default();
    transcript(spy.engine(), input.replace(';', "\ngo depth 1\n"));
    spy.events().into_iter().filter(|event| !event.starts_with("Play")).collect()
}

#[test]
fn each_move_and_each_end_is_heard_once() {
    let heard = events(
        "position startpos moves e2e4; position startpos moves e2e4 e7e5 g1f3;; position startpos moves d2d4; ucinewgame
        ucinewgame\nposition startpos moves f2f3 e7e5 g2g4 d8h4;",
    );
    let expected = "e4, e5, Nf3, OtherGame * after 3, d4, NewGame * after 1, f3, e5, g4, Qh4#, Exit 0-1 after 4";
    assert_eq!(heard.join(", "), expected);
}

#[test]
fn a_client_that_sends_no_history_still_plays_one_game() {
    let heard = events(
        "position fen 4k3/7p/8/8/8/8/P7/4K3 w; position fen 4k3/8/7p/8/8/P7/8/4K3 w; position startpos;",
    );
    assert_eq!(heard, ["a3", "h6", "OtherGame * after 2", "Exit * after 0"]);
}

#[test]
fn a_guess_counts_only_when_it_comes_true() {
    let mut talk = Talk::new("position startpos moves e2e4 c7c5\ngo ponder\nstop");
    talk.send("position startpos moves e2e4 e7e5 g1f3 b8c6\ngo ponder depth 1\nponderhit");
    let spy = talk.spy.clone();
    talk.hang_up();
    assert_eq!(spy.events(), ["e4", "Ponder", "e5", "Nf3", "Nc6", "Play", "Exit * after 4"]);
}

/// Plays the first legal move, and reports its threads and megabytes as depth and nodes.
#[derive(Default)]
struct Hasty(Report);

impl Search for Hasty {
    fn search_with(
        &mut self,
        game: &Game,
        _: &Limits,
        _: Control<'_>,
        report: &mut dyn FnMut(&Report),
    ) -> Outcome {
        let mut outcome = self.0.clone();
        let moves = game.position().legal_moves();
        outcome.lines.push(Line::new(Score::ZERO, Bound::Exact, &moves[..moves.len().min(1)]));
        report(&outcome);
        outcome
    }

    fn set_threads(&mut self, threads: usize) {
        self.0.depth = threads as u32;
    }

    fn set_table_size(&mut self, megabytes: usize) -> Result<(), TableError> {
        self.0.nodes = megabytes as u64;
        Ok(())
    }

    fn clear(&mut self) {}
}

/// Plays its third choice, or switches to another searcher.
#[derive(Default)]
struct Modest {
    hasty: bool,
}

impl Extension for Modest {
    fn equip(&mut self, rig: &mut Rig<'_>) {
        if self.hasty && !rig.must_be_repeatable() {
            rig.install(rig.evaluator(), |_| Hasty::default(), |_, _| {});
        } else {
            rig.alpha_beta(rig.evaluator(), Unguided);
        }
    }

    fn options(&self) -> Vec<OptionSpec> {
        vec![OptionSpec::combo("Manner", "Modest", &["Modest", "Hasty", "Rude"])]
    }

    fn set_option(&mut self, _: &str, value: &OptionValue, _: &mut Console) -> Result<(), Refusal> {
        if value.text() == "Rude" {
            return Err("never".into());
        }
        self.hasty = value.text() == "Hasty";
        Ok(())
    }

    fn commands(&self) -> &'static [CommandSpec] {
        const { &[CommandSpec::new("greet", "NAME", "say hello")] }
    }

    fn run_command(
        &mut self,
        _: &str,
        arguments: &str,
        _: Option<&Game>,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        console.say(format_args!("hello\n{arguments}"));
        Ok(())
    }

    fn explain(&mut self, _: &Position, _: Score, console: &mut Console) {
        console.print("In my humble opinion:");
    }

    fn prepare_search(&mut self, request: &mut Request, _: &mut Console) {
        request.limits.lines = 3;
    }

    fn comment(&mut self, _: &Request, report: &Report, console: &mut Console) {
        console.say(format_args!("weighing {}", report.lines.len()));
    }

    fn choose_move(&mut self, _: &Request, outcome: &Outcome, _: &mut Console) -> Option<Move> {
        outcome.lines.get(2)?.moves.first().copied()
    }
}

fn modest(input: &str) -> Vec<String> {
    transcript(Engine::new("Modest", "", Modest::default()), input)
}

#[test]
fn an_extension_chooses_among_lines_that_the_user_does_not_see() {
    let lines = modest("go depth 3");
    let infos = scored(&lines);
    let [.., best, chosen] = &infos[..] else { panic!() };
    assert!(infos.iter().all(|info| info.multipv == Some(1)) && best.pv[0] != chosen.pv[0]);
    assert_eq!(best_moves(&lines), [chosen.pv[0].as_str()]);
    assert_mentions(&lines, "info string weighing 3");
}

#[test]
fn an_extension_switches_searchers_and_the_settings_carry_over() {
    let set = "setoption name";
    let lines = modest(&format!(
        "{set} Threads value 3\n{set} Hash value 5\n{set} manner value hasty\n{set} Manner value Rude\ngo depth 1\nbench 2"
    ));
    assert_eq!(lines[0], "info string error: Manner is unchanged: never");
    assert_eq!((scored(&lines)[0].depth, scored(&lines)[0].nodes), (Some(3), Some(5)));
    assert_eq!(
        lines.last().unwrap().split(' ').next(),
        modest("bench 2").last().unwrap().split(' ').next()
    );
}

#[test]
fn xboards_memory_is_a_total_that_threads_share_with_the_table() {
    let table = |commands: &str| {
        let lines = modest(&format!("xboard\noption Manner=Hasty\n{commands}\npost\nsd 1\ngo"));
        lines[0].split_whitespace().nth(3).unwrap().parse::<u32>().unwrap()
    };
    assert_eq!(["memory 64", "memory 64\ncores 4", "memory 2"].map(table), [50, 44, 1]);
}

#[test]
fn an_extension_adds_options_commands_and_text_in_both_protocols() {
    let lines = modest("uci\nhelp\neval\ngreet  you two");
    for text in
        ["option name Manner type combo", "greet NAME", "humble opinion", "info string you two"]
    {
        assert_mentions(&lines, text);
    }
    assert!(starting(&lines, "option name Eval").is_empty());
    assert_eq!(modest("xboard\ngreet you"), ["# hello", "# you"]);
}

#[test]
fn an_engine_that_is_put_together_wrongly_does_not_start() {
    struct Careless(&'static str);
    impl Extension for Careless {
        fn equip(&mut self, _: &mut Rig<'_>) {}

        fn options(&self) -> Vec<OptionSpec> {
            vec![OptionSpec::button(self.0)]
        }
    }
    for (option, message) in [("hash", "declared twice"), ("Fine", "no searcher")] {
        let result = Engine::new("", "", Careless(option)).run(&b""[..], Vec::new());
        assert!(
            matches!(result, Err(RunError::Setup(reason)) if reason.to_string().contains(message))
        );
    }
}
