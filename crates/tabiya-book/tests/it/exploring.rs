//! The explorer's figures, names, weak lines and departures.

use proptest::prelude::*;
use tabiya_board::{Color, Game, Position};
use tabiya_book::{ExplorerBuilder, OpeningNames, Repertoire, Scope, Tree, View};

use crate::{explorer, game, narrow_games, plies, seeded};

fn counts(tree: &Tree) -> Vec<(&str, f64)> {
    tree.moves.iter().map(|branch| (&*branch.san, branch.figures.weight())).collect()
}

#[test]
fn figures_leave_out_what_a_game_does_not_say() {
    let games = [
        r#"[WhiteElo "2000"] [BlackElo "1800"] [Date "2019.05.??"] 1. e4 1-0"#,
        r#"[WhiteElo "2100"] [BlackElo "2000"] [Date "2021.01.02"] 1. e4 1/2-1/2"#,
        r#"[WhiteElo "?"] [Date "????.??.??"] 1. e4 0-1"#,
        r#"[BlackElo "2500"] [White "Ann"] [Date "2020"] 1. e4 *"#,
    ];
    let tree = explorer(&games, None).tree(&Game::default(), &View::default());
    let it = tree.moves[0].figures.stats().unwrap();
    assert_eq!([it.games, it.white, it.draws, it.black, it.unfinished], [4, 1, 1, 1, 1]);
    assert_eq!((it.score, it.rating, it.opponent_rating), (Some(0.5), Some(2050), Some(2100)));
    // 75% against 1900.
    assert_eq!((it.performance, it.last_year), (Some(2091), Some(2021)));
    assert_eq!(tree.newest.iter().map(|game| game.index).collect::<Vec<_>>(), [1, 3, 0, 2]);
    assert_eq!((tree.newest[1].white.as_deref(), &tree.newest[1].black), (Some("Ann"), &None));

    let as_black = explorer(&games[..1], Some(Color::Black));
    let it = as_black.tree(&Game::default(), &View::default()).stats.unwrap();
    assert_eq!((it.white, it.wins, it.losses), (1, 0, 1));
    assert_eq!((it.rating, it.performance), (Some(1800), Some(1200)));
}

#[test]
fn a_repetition_counts_once_and_a_null_move_ends_the_game() {
    let games = ["1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 *", "1. e4 -- 2. d4 *"];
    let explorer = explorer(&games, None);
    let tree = explorer.tree(&Game::default(), &plies(50));
    assert_eq!((tree.stats.unwrap().games, counts(&tree)), (2, vec![("e4", 2.0), ("Nf3", 1.0)]));
    assert_eq!((tree.move_count(), tree.newest[1].san.as_deref()), (5, Some("Nf3")));
}

#[test]
fn set_up_games_count_from_their_own_start() {
    let start = Position::chess960(0).unwrap();
    let games = [
        format!("[Variant \"Chess960\"] [FEN \"{start}\"] 1. d4 *"),
        format!("[FEN \"{}\"] 1... c5 *", game("e4").position()),
        "1. e4 c5 *".into(),
    ];
    let explorer = explorer(&games, None);
    let at = |line| explorer.tree(&line, &View::default());
    assert_eq!(counts(&at(game(""))), [("e4", 1.0)]);
    assert_eq!(counts(&at(game("e4"))), [("c5", 2.0)]);
    assert_eq!(counts(&at(start.into())), [("d4", 1.0)]);
}

#[test]
fn tags_name_a_line_as_far_as_its_games_agree() {
    let games = [
        r#"[ECO "B22a"] [Opening "Sicilian: Alapin, Barmen"] 1. e4 c5 2. c3 d5 *"#,
        r#"[ECO "B22"] [Opening "Sicilian"] [Variation "Alapin"] 1. e4 c5 2. c3 Nf6 *"#,
        r#"[ECO "B23"] [Opening "Sicilian: Closed"] 1. e4 c5 2. Nc3 *"#,
        r#"[ECO "C00"] [Opening "French"] 1. e4 e6 *"#,
    ];
    let explorer = explorer(&games, None);
    let name = |line| explorer.tree(&game(line), &plies(1)).opening.map(|it| it.to_string());
    assert_eq!(name("e4"), None);
    assert_eq!(name("e4 c5").unwrap(), "Sicilian");
    assert_eq!(name("e4 c5 c3").unwrap(), "B22 Sicilian: Alapin");

    let names = OpeningNames::parse("B00\tKing's Pawn\t1. e4\nC00\tFrench\t1. e4 e6").unwrap();
    let mut view = plies(1);
    view.names = Some(&names);
    let moves = explorer.tree(&game("e4"), &view).moves;
    let names = moves.iter().map(|branch| branch.opening.as_ref().unwrap().to_string());
    assert_eq!(names.collect::<Vec<_>>(), ["B00 King's Pawn", "C00 French"]);
}

#[test]
fn a_table_of_names_is_read_as_saved_or_refused_with_the_line() {
    let saved = "\u{feff}PGN\tuci\tName\r\n\r\n1.e4 c5\te2e4 c7c5\t\"The \"\"Sicilian\"\"\" \r\n";
    let names = OpeningNames::parse(saved).unwrap();
    assert_eq!(names.of_game(&game("e4 c5")).unwrap().to_string(), "The \"Sicilian\"");
    for (text, message) in [
        ("eco\tname\tpgn\n", "no openings"),
        ("eco,name,pgn\n", "line 1: expected the columns"),
        ("\nA00\tOdd\t1. e5", "line 2: "),
    ] {
        let error = OpeningNames::parse(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_worst_lines_allow_for_chance_and_are_not_repeated() {
    let mut games = vec!["1. b3 e5 1-0", "1. c4 e5 1-0", "1. c4 e5 1-0"];
    games.extend(["1. d4 d5 2. c4 1-0"; 8]);
    games.extend(["1. d4 d5 2. c4 0-1"; 2]);
    games.extend(["1. e4 c5 0-1"; 12]);
    let worst = explorer(&games, Some(Color::Black)).worst(&Game::default(), &plies(10), 10);
    assert_eq!(worst.iter().map(|it| &*it.route.line).collect::<Vec<_>>(), ["1. d4", "1. c4"]);
    assert_eq!((worst[0].side, worst[0].overall), (Color::Black, 0.56));
    assert!((worst[0].bound - 0.5098).abs() < 1e-4, "{}", worst[0].bound);
}

#[test]
fn departures_follow_the_players_choices_and_ignore_their_opponents() {
    let mut repertoire = Repertoire::default();
    repertoire.add(&"1. d4 d5 (1... Nf6 2. Nf3) 2. Nf3 Nf6 3. c4 *".parse().unwrap());
    let games = [
        "1. d4 Nf6 2. Nf3 d5 3. c4 e6 *",
        "1. d4 d5 2. Nf3 c5 *",
        "1. d4 d5 2. c4 e6 *",
        "1. d4 f5 *",
        "1. e4 e5 *",
    ];
    let mut builder = ExplorerBuilder::new(Scope::of_repertoire(&repertoire));
    for game in games {
        builder.add(&game.parse().unwrap(), Some(Color::Black));
    }
    builder.add(&"1. d4 a6 *".parse().unwrap(), Some(Color::White));
    let found = builder.build().departures(&repertoire, Color::Black, &View::default());
    assert_eq!(
        found.iter().map(|it| (&*it.route.line, it.chance, it.is_past_end)).collect::<Vec<_>>(),
        [
            ("1. d4 d5 2. Nf3 c5", 0.5, false),
            ("1. d4 Nf6 2. Nf3 d5 3. c4 e6", 0.25, true),
            ("1. d4 f5", 0.25, false),
        ]
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_narrow_scope_gives_the_same_tree(games in narrow_games(), at in 0..8_usize, depth in 1..8_usize) {
        let mut line = games[0].to_game().unwrap();
        while line.moves().len() > at {
            line.undo();
        }
        let [whole, narrow] = [Scope::everything(), Scope::around(line.position(), depth - 1)].map(|scope| {
            let mut builder = ExplorerBuilder::new(scope);
            for game in &games {
                builder.add(game, None);
            }
            builder.build().tree(&line, &plies(depth))
        });
        prop_assert_eq!(whole, narrow);
    }
}
