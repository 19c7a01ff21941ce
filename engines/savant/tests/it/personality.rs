use std::collections::HashSet;

use crate::{last_after, run};

fn with(personality: &str, commands: &[&str]) -> String {
    run(&[&[&*format!("setoption name Personality value {personality}")], commands].concat())
}

#[test]
fn every_setting_searches_another_tree() {
    let nodes = ["Auto", "Tal", "Capablanca", "Petrosian", "Off"]
        .map(|name| last_after(&with(name, &["go depth 9"]), "nodes").to_owned());
    assert_eq!(nodes.iter().collect::<HashSet<_>>().len(), nodes.len(), "{nodes:?}");
}

#[test]
fn the_class_is_shown_by_searches_and_by_eval() {
    let a_rook_down = "position fen r3k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1";
    let search = |name| with(name, &[a_rook_down, "go depth 3"]);
    assert_eq!(search("Auto").matches("info string Personality: Petrosian\n").count(), 1);
    assert!(search("Tal").contains("info string Personality: Tal\n"));
    assert!(!search("Off").contains("Personality"));
    assert!(run(&[a_rook_down, "eval"]).contains("Personality: Petrosian\n"));
    assert!(
        with("Tal", &[a_rook_down, "eval"]).contains("Tal, though the position calls for Petr")
    );
}
