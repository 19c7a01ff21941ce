use tabiya_board::{CastlingMode, Position};

use crate::talk::{MATED, Talk, assert_mentions, run, starting};

#[test]
fn perft_ends_with_the_total_and_quit_waits_for_it() {
    let lines = run("go perft 5\nperft 0\nquit\n");
    assert_mentions(&lines, "e2e4: 405385");
    assert_eq!(starting(&lines, "Nodes searched:"), ["4865609", "1"]);
    assert_mentions(&run("go perft 33"), "depth 32 at most");
}

#[test]
fn stop_ends_long_chores() {
    for chore in ["go perft 20", "bench 99", "genfens 99999999 seed 1 book None"] {
        assert!(Talk::new(chore).send("stop").after("info string error:").ends_with("was stopped"));
    }
}

#[test]
fn bench_counts_the_same_nodes_whatever_came_before() {
    let count = |before: &str| {
        let last = run(format!("{before}\nbench 4")).pop().unwrap();
        let [nodes, "nodes", nps, "nps"] = last.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{last}")
        };
        assert!(nps.parse::<u64>().is_ok());
        nodes.parse::<u64>().unwrap()
    };
    let before = "setoption name Threads value 2\nsetoption name MultiPV value 3\nsetoption name Hash value 3\ngo depth 5\nbench 2";
    assert_eq!(count(""), count(before));
}

#[test]
fn genfens_gives_seeded_playable_openings() {
    let generate = |seed| run(format!("genfens 5 seed {seed} book None \nquit"));
    let lines = generate(u64::MAX);
    let fens = starting(&lines, "info string genfens");
    assert_eq!((fens.len(), lines.len()), (5, 5));
    for fen in fens {
        let position = Position::from_fen_strict(fen, CastlingMode::Standard).unwrap();
        assert!(position.has_legal_move() && position.fullmove_number() == 5);
    }
    assert!(lines == generate(u64::MAX) && lines != generate(1));
}

#[test]
fn genfens_starts_from_a_book_or_says_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my book.epd");
    let generate = |book: &str| {
        std::fs::write(&path, book).unwrap();
        run(format!("genfens 3 seed 1 book {} plies 0", path.display()))
    };
    let lines = generate("\u{feff}4k3/7p/8/8/8/8/7P/4K3 w - - bm h4; id \"x\";\r\n\r\n");
    assert_eq!(starting(&lines, "info string genfens 4k3/7p/").len(), 3);
    assert_mentions(&generate("4k3/7p/8/8/8/8/7P/4K3 w - -\nnonsense"), "line 2");
    assert_mentions(&generate("1rkr4/pppp4/8/8/8/8/PPPP4/1RKR4 w KQkq - 0 1"), "kq - ");
    let lines = generate("[Event \"?\"]\n\n1. h4 h5 2. a4 a5 *\n");
    assert_eq!(starting(&lines, "info string genfens rnbqkbnr/1pppppp1/").len(), 3);
    assert_mentions(&generate(""), "no positions");
    assert_mentions(&generate(MATED), "no level opening");
}

#[test]
fn the_board_is_drawn_and_help_lists_the_commands() {
    let lines = run(format!("position fen {MATED}\nd\nmoves\nhelp"));
    assert_eq!(starting(&lines, "Fen:"), [MATED]);
    assert_mentions(&lines, "Legal moves (0)");
    assert_mentions(&lines, "bench [DEPTH]");
}
