//! The built program, on real pipes.

mod learning;
mod personality;
mod shashchess;
mod skill;
mod strategy;
mod survival;

use std::process::Command;

const SAVANT: &str = env!("CARGO_BIN_EXE_savant");

/// The output of commands that must all succeed.
fn run(commands: &[&str]) -> String {
    let output = Command::new(SAVANT).args(commands).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

/// The word after the last `key`.
fn last_after<'a>(output: &'a str, key: &str) -> &'a str {
    let (_, rest) = output.rsplit_once(&format!("{key} ")).expect(output);
    rest.split_whitespace().next().unwrap()
}

#[test]
fn it_has_the_common_options_in_both_protocols() {
    let uci = run(&["uci"]);
    for option in ["Hash", "Threads", "MultiPV", "SyzygyPath", "OwnBook", "Eval", "EvalFile"] {
        assert!(uci.contains(&format!("option name {option} type")), "{option}");
    }
    assert!(run(&["xboard", "protover 2"]).contains("option=\"Personality -combo"));
}

#[test]
fn an_option_without_effect_says_so_each_time_that_it_is_sent() {
    for (option, enabler) in [
        ("UCI_Elo value 450", "UCI_LimitStrength value true"),
        ("Skill Style value Engine", "Skill Level value 3"),
        ("MCTS Memory value 32", "MCTS value Single"),
        ("MCTSThreads value 2", "MCTS by Shashin value true"),
        ("MCTS Explore value true", "MCTS by Shashin value true"),
        ("Personality Strength value 20", "Low Tal value true"),
    ] {
        let [option, enabler] = [option, enabler].map(|it| format!("setoption name {it}"));
        let hints = |commands: &[&str]| run(commands).matches("takes effect when").count();
        assert_eq!([hints(&[&option, &option]), hints(&[&enabler, &option])], [2, 0], "{option}");
    }
    assert!(run(&["setoption name Experience File value unused"]).contains("takes effect when"));
    assert_eq!(run(&["setoption name UCI_Elo value 1500"]), "");
}
