//! Lichess's puzzles, and problems in PGN.

use tabiya_analysis::{Attempt, Problem, SuiteReader, Totals};
use tabiya_board::Game;
use tabiya_eval::Score;
use tabiya_pgn::Input;

use crate::{Scripted, with_analyst};

const HEADER: &str = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl";
const FEN: &str = "r5k1/5ppp/8/8/8/8/5PPP/1RR3K1 b - - 0 30";

fn row(moves: &str, rating: u32, themes: &str) -> String {
    format!("a1,{FEN},{moves},{rating},80,90,100,{themes},https://lichess.org/abcdefgh/black#60")
}

fn read(text: &str) -> Vec<Result<Problem, String>> {
    let problems = SuiteReader::new(Input::new(text.as_bytes()));
    problems.map(|problem| problem.map_err(|error| error.to_string())).collect()
}

fn answer(problem: &Problem, sans: &str) -> Attempt {
    let mut sans = sans.split(' ');
    let mut search = Scripted(|game: &Game| {
        vec![(game.position().parse_san(sans.next().unwrap()).unwrap(), Score::ZERO)]
    });
    with_analyst(&mut search, |analyst| analyst.attempt(problem).unwrap())
}

#[test]
fn a_puzzle_reads_the_same_however_it_was_saved() {
    let row = row("a8a2 b1b8", 600, "mate short");
    let clean = read(&format!("{HEADER}\n{row}\n"));
    let puzzle = clean[0].as_ref().unwrap();
    assert_eq!((puzzle.id.as_deref(), puzzle.rating), (Some("a1"), Some(600)));
    assert_eq!(puzzle.themes, ["mate", "short"]);
    for text in [
        row.clone(),
        format!("FEN,Moves,Rating,Themes,PuzzleId\n{FEN},a8a2 b1b8,600,mate short,a1"),
        format!("{row},Extra,\"More, quoted\""),
        format!("\u{feff}{HEADER}\r\n\r\n{row}\r\n,,,\r\n{HEADER}"),
        format!("My puzzles\n{HEADER}\n{row}").replace(',', ";"),
        format!("{HEADER}\n{row}").replace(',', "\t"),
        format!("\"{}\"", row.replace(',', "\",\"")),
        format!(",themes,moves,fen,rating,puzzleid\n0,mate short,a8a2 b1b8,{FEN},600.0,a1"),
    ] {
        assert_eq!(read(&text), clean, "{text}");
    }
}

#[test]
fn any_mate_in_one_is_right() {
    let puzzle = read(&row("a8a2 b1b8", 600, "")).remove(0).unwrap();
    assert_eq!(
        ["Rb8", "Rc8", "h3"].map(|san| answer(&puzzle, san).is_solved()),
        [true, true, false]
    );
}

#[test]
fn every_move_of_the_solver_counts() {
    let pgn = "[FEN \"r6k/5ppp/8/8/8/8/5PPP/1RR3K1 w - - 0 31\"]\n31. Rb8+ Rxb8 32. h3 *";
    for text in [&*row("g8h8 b1b8 a8b8 h2h3", 600, ""), pgn] {
        let puzzle = read(text).remove(0).unwrap();
        assert!(answer(&puzzle, "Rb8 h3").is_solved());
        let missed = answer(&puzzle, "Rb8 h4");
        assert!(!missed.is_solved());
        assert_eq!(missed.missed_later.unwrap().1.to_string(), "h2h4");
        assert!(!answer(&puzzle, "h3").is_solved());
    }
}

#[test]
fn totals_go_by_rating_band_and_theme() {
    let mut totals = Totals::default();
    for (rating, themes, san) in [(600, "mate short", "Rb8"), (799, "mate", "h3"), (800, "", "Rb8")]
    {
        let puzzle = read(&row("a8a2 b1b8", rating, themes)).remove(0).unwrap();
        totals.add(&puzzle, &answer(&puzzle, san));
    }
    let bands: Vec<_> =
        totals.by_rating().map(|(band, it)| (band, it.solved, it.problems)).collect();
    assert_eq!(bands, [(600..=799, 1, 2), (800..=999, 1, 1)]);
    let themes: Vec<_> = totals.by_theme().iter().map(|(name, it)| (*name, it.problems)).collect();
    assert_eq!(themes, [("mate", 2), ("short", 1)]);
}

#[test]
fn a_bad_row_is_named_and_the_rest_are_read() {
    let good = row("a8a2 b1b8", 600, "");
    for (bad, cause) in [
        (row("a8a2", 600, ""), "no move for the solver"),
        (row("a8a2 b1h8", 600, ""), "in the puzzle's moves"),
        (row(" ", 600, ""), "Moves is empty"),
        (good.replace("600", "hard"), "\"hard\" is not a whole number"),
        (good.replace("r5k1", "r5k2"), "bad FEN"),
        (format!("\"{good}"), "not closed"),
    ] {
        let [Err(error), Ok(_)] = &read(&format!("{HEADER}\n{bad}\n{good}"))[..] else {
            panic!("{bad}")
        };
        assert!(error.starts_with("line 2: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn another_kind_of_file_gets_one_message() {
    for (text, cause) in [
        ("{\"a\":1}\n{\"a\":2}\n", "JSON lines"),
        ("[Event \"a\"]\n1. e4 *\n[Event \"b\"]\n1. d4 *", "a whole game"),
        ("PuzzleId,Position\na,b\nc,d", "FEN and Moves"),
        ("Dear\nreader", "a text file"),
    ] {
        let [Err(error)] = &read(text)[..] else { panic!("{text}") };
        assert!(error.contains(cause), "{error}");
    }
}
