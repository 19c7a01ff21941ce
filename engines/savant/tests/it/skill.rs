//! The levels, as a client meets them.

use std::collections::HashSet;
use std::process::Command;
use std::time::Duration;

use tabiya_board::{Game, Move, Position};
use tabiya_player::{Player, PlayerConfig};
use tabiya_protocol::uci::Go;
use tabiya_protocol::{Client, Launch};
use tabiya_search::Limits;
use tabiya_skill::{Level, SkillStyle};

use crate::{SAVANT, last_after, run};

const PATIENCE: Duration = Duration::from_mins(2);
/// Stands in for a clock, which only the top level would use up.
const MOST_NODES: u64 = 50_000;
const ENGINE_STYLE: &str = "setoption name Skill Style value Engine";
const OUT_OF_BOOK: &str =
    "position fen r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQ1RK1 w - - 0 7";

fn start(options: &[(&str, &str)]) -> Client {
    let mut client = Client::start(&Launch::new(SAVANT)).unwrap();
    for (name, value) in options {
        client.set_option(name, value).unwrap();
    }
    client
}

fn think(savant: &mut Client, game: &Game) -> Move {
    savant.set_position(game).unwrap();
    let answer = savant.go(&Go::nodes(MOST_NODES), PATIENCE, |_| {}).unwrap();
    answer.best.unwrap().to_move(game.position()).unwrap()
}

#[test]
fn a_rating_counts_only_when_strength_is_limited_and_then_overrides_the_level() {
    let rating = "setoption name UCI_Elo value 1234";
    let number = "setoption name Skill Level value 9";
    assert_eq!(last_after(&run(&[number, rating]), "playing at level"), "9");
    let limit = "setoption name UCI_LimitStrength value true";
    let output = run(&[limit, rating, number]);
    assert_eq!(last_after(&output, "playing at a rating of"), "1234");
    assert!(!output.contains("playing at level"), "{output}");
    assert!(run(&["uci"]).contains("UCI_Elo type spin default 1500 min 450 max 2600"));
}

#[test]
fn only_the_engine_style_opens_from_the_book_and_for_four_plies() {
    let level = "setoption name Skill Level value 1";
    for (moves, is_in_book) in
        [("e2e4", true), ("e2e4 e7e5 g1f3", true), ("e2e4 e7e5 g1f3 b8c6", false)]
    {
        let position = format!("position startpos moves {moves}");
        assert_eq!(
            run(&[level, ENGINE_STYLE, &position, "go depth 1"]).contains("book move"),
            is_in_book
        );
        assert!(!run(&[level, &position, "go depth 1"]).contains("book move"));
    }
}

#[test]
fn a_weak_level_searches_little_shows_one_line_and_varies_by_its_seed() {
    let answer = |seed: u32| {
        let seed = format!("setoption name Skill Seed value {seed}");
        let output =
            run(&["setoption name Skill Level value 1", &seed, OUT_OF_BOOK, "go depth 30"]);
        assert!(last_after(&output, "nodes").parse::<u64>().unwrap() < 10_000, "{output}");
        assert!(!output.contains("multipv 2"), "{output}");
        assert_eq!(last_after(&output, " pv"), last_after(&output, "bestmove"));
        last_after(&output, "bestmove").to_owned()
    };
    assert_eq!(answer(1), answer(1));
    assert!((1..=8).map(answer).collect::<HashSet<_>>().len() > 2);
}

#[test]
fn the_lowest_levels_know_nothing_of_pawn_structure_or_king_safety() {
    let knowledge = |level: u32| {
        let level = format!("setoption name Skill Level value {level}");
        let output = run(&[
            &level,
            ENGINE_STYLE,
            "position fen 3rk3/3ppp2/8/8/8/P6P/P6P/3RK3 w - - 0 1",
            "eval",
        ]);
        let account = output.split_once("this counts instead").expect(&output).1;
        ["pawn structure", "pawn_structure", "king safety", "king_shield"].map(|term| {
            let row = account.lines().find(|line| line.trim_start().starts_with(term));
            let worth = row.and_then(|row| row.split_whitespace().last());
            worth.is_some_and(|worth| worth.parse::<f64>().expect(account).abs() > 0.0)
        })
    };
    assert_eq!([knowledge(1), knowledge(7)], [[false; 4], [true; 4]]);
}

#[test]
fn stockfishs_levels_beyond_ours_mean_the_nearest() {
    let [weakest, strongest] =
        [0, 20].map(|level| format!("setoption name Skill Level value {level}"));
    assert_eq!(last_after(&run(&[&weakest]), "playing at level"), "1");
    assert_eq!(last_after(&run(&[&weakest, &strongest]), "playing at level"), "16");
}

#[test]
fn a_level_plays_alike_whatever_mcts_says() {
    let level =
        ["setoption name Skill Level value 6", "setoption name Skill Seed value 1", OUT_OF_BOOK];
    let [off, single] = ["Off", "Single"].map(|mode| {
        let mode = format!("setoption name MCTS value {mode}");
        let output = run(&[&level[..], &[&mode, "go depth 30"]].concat());
        ["nodes", "bestmove"].map(|key| last_after(&output, key).to_owned())
    });
    assert_eq!(off, single);
}

#[test]
fn a_rating_plays_as_the_librarys_player_does() {
    let fen = OUT_OF_BOOK.trim_start_matches("position fen ");
    for (style, name) in [(SkillStyle::Human, "Human"), (SkillStyle::Engine, "Engine")] {
        for rating in [450, 1337, *Level::RATINGS.end()] {
            let config = PlayerConfig::default().with_rating(rating).with_skill_style(style);
            let mut library = Player::new(config, 5);
            let mut savant = start(&[
                ("UCI_LimitStrength", "true"),
                ("UCI_Elo", &rating.to_string()),
                ("Skill Style", name),
                ("Skill Seed", "5"),
            ]);
            let mut game = Game::from(fen.parse::<Position>().unwrap());
            for _ in 0..6 {
                let mv = library.play(&game, &Limits::nodes(MOST_NODES)).unwrap().mv;
                assert_eq!(think(&mut savant, &game), mv, "{name} at {rating}");
                game.play(mv).unwrap();
            }
        }
    }
}

#[test]
fn a_users_model_plays_until_it_is_unset_and_a_wrong_file_changes_nothing() {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");
    let [model, wrong] =
        ["human-v1.human", "logistic-v1.json"].map(|it| format!("{fixtures}/{it}"));
    let moves = |files: &[&str]| {
        let mut savant = start(&[("Skill Level", "5"), ("Skill Seed", "1")]);
        for file in files {
            savant.set_option("HumanFile", file).unwrap();
        }
        let mut game = Game::default();
        while game.moves().len() < 16 && game.ending().is_none() {
            game.play(think(&mut savant, &game)).unwrap();
        }
        game.moves().to_vec()
    };
    let (embedded, own) = (moves(&[]), moves(&[&model]));
    assert_ne!(own, embedded);
    assert_eq!([moves(&[&model, &wrong]), moves(&[&model, ""])], [own, embedded]);

    let refusal =
        Command::new(SAVANT).arg(format!("setoption name HumanFile value {wrong}")).output();
    let refusal = String::from_utf8(refusal.unwrap().stdout).unwrap();
    assert!(
        refusal.contains("HumanFile is unchanged") && refusal.contains("logistic-v1.json"),
        "{refusal}"
    );
}

#[test]
fn a_level_stays_out_of_analysis() {
    let analyse = |level: &str| {
        let level = format!("setoption name Skill Level value {level}");
        let output = run(&[&level, "setoption name UCI_AnalyseMode value true", "go depth 8"]);
        ["nodes", "cp", "bestmove"].map(|key| last_after(&output, key).to_owned())
    };
    assert_eq!(analyse("1"), analyse("16"));
}
