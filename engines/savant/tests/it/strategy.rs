use crate::{last_after, run};

#[test]
fn the_tree_reports_visits_and_chances_for_every_root_move() {
    let output = run(&["setoption name MCTS value Single", "go nodes 20000"]);
    let rows: Vec<_> =
        output.lines().filter(|line| line.starts_with("info string MCTS ")).collect();
    assert_eq!(rows.len(), 20);
    assert_eq!(last_after(rows[0], "MCTS"), last_after(&output, "bestmove"));
    assert!(rows.iter().any(|row| last_after(row, "visits") != "0"));
    let chance: f64 = last_after(rows[0], "chance").trim_end_matches('%').parse().unwrap();
    assert!((25.0..75.0).contains(&chance));
}

#[test]
fn switching_off_restores_alpha_beta() {
    let off = ["setoption name MCTS value Multi", "setoption name MCTS value Off", "go depth 7"];
    let output = run(&off);
    assert!(!output.contains("MCTS"));
    assert_eq!(last_after(&output, "nodes"), last_after(&run(&["go depth 7"]), "nodes"));
}
