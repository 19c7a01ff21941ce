use proptest::prelude::*;
use proptest::sample::Index;
use tabiya_board::{CastlingMode, Color, Game, Position};
use tabiya_book::{Book, BuildError, KnnBuilder, KnnOptions};

use crate::{game, listing, seeded};

const FIXTURE: &str = include_str!("../../../../fixtures/knn-book-v1.json");

fn book(games: &[&str]) -> Book {
    let mut builder = KnnBuilder::default();
    builder.extend(games.iter().map(|sans| game(sans)));
    builder.build().unwrap()
}

fn sans(book: &Book, moves: &str) -> Vec<String> {
    let position = *game(moves).position();
    book.moves(&position).iter().map(|entry| position.san(entry.mv).to_string()).collect()
}

fn bytes(book: &Book) -> Vec<u8> {
    let mut bytes = Vec::new();
    book.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn moves_are_filed_under_the_position_before_them_and_an_exact_match_stands_alone() {
    let book = book(&["e4 e5", "e4 c5", "e4 e5", "e3 d5"]);
    let listed = |moves| listing(&book, game(moves).position(), CastlingMode::Standard);
    assert_eq!(listed(""), "e2e4 3, e2e3 1");
    assert_eq!(listed("e4"), "e7e5 2, c7c5 1");
    assert!(book.moves(&Position::start()).iter().all(|entry| entry.is_exact));
}

#[test]
fn neighbours_vote_by_their_distance() {
    // After 1. a4, two squares differ from 1. a3 and four from 1. h3, at 0.2 each.
    let moves = book(&["a3 e5", "h3 e5", "h3 d5"]).moves(game("a4").position());
    let (near, far) = (1.0 / (0.15 + 0.08_f64.sqrt()), 1.0 / (0.15 + 0.4));
    assert!((moves[0].weight - near - far).abs() < 1e-9 && (moves[1].weight - far).abs() < 1e-9);
    assert!(moves.len() == 2 && !moves[0].is_exact);
}

#[test]
fn only_the_five_nearest_within_the_threshold_vote() {
    let book = book(&["a3 a6", "h3 b6", "h4 c6", "b4 d6", "g4 e6", "Nf3 g6"]);
    assert_eq!(sans(&book, "a4").len(), 5);
    assert!(!sans(&book, "a4").contains(&"g6".to_owned()));
    assert!(sans(&book, "e4 e5 Nf3 Nc6 Bb5").is_empty());
}

#[test]
fn a_vote_neither_hangs_nor_overlooks_anything() {
    assert_eq!(sans(&book(&["a3 e5", "a3 d5"]), "Nf3"), ["d5"]);
    let book = book(&["e4 e6 Nf3 a6 a3", "f3 e5 g3 d5", "f3 e5 h4 d5"]);
    assert_eq!(sans(&book, "e4 d6 Nf3 a6"), ["a3"]);
    assert!(sans(&book, "e4 e5 Nf3 a6").is_empty(), "the pawn on e5 is there for the taking");
    assert!(sans(&book, "f3 e5 g4").is_empty(), "Qh4 mates");
}

#[test]
fn options_narrow_the_book() {
    let build = |plies, min_games, side| {
        let mut options = KnnOptions::default();
        (options.plies, options.min_games, options.side) = (plies, min_games, side);
        let mut builder = KnnBuilder::new(options);
        builder.extend([game("Nf3 Nf6 Ng1 Ng8 Nf3"), game("e4 e5"), game("e4 c5")]);
        builder.build().map(|book| book.entry_count())
    };
    assert_eq!(build(12, 1, None), Ok(7));
    assert_eq!(build(1, 1, None), Ok(2));
    assert_eq!(build(12, 2, None), Ok(1));
    assert_eq!(build(12, 2, Some(Color::Black)), Err(BuildError::Empty));
}

#[test]
fn a_file_of_version_1_keeps_its_meaning() {
    for text in [FIXTURE.to_owned(), format!("\u{feff}\r\n{FIXTURE}")] {
        let book = Book::read(text.as_bytes()).unwrap();
        assert_eq!(listing(&book, &Position::start(), CastlingMode::Standard), "e2e4 3, d2d4 2");
    }
}

#[test]
fn a_faulty_file_is_refused_with_the_place_and_the_cause() {
    for (old, new, expected) in [
        ("tabiya-knn-book", "other", "this is a JSON file"),
        ("\"version\":1", "\"version\":2", "version 2"),
        ("\"c5\"", "\"e4\"", "position 2: "),
        ("\"c5\"", "\"e5\"", "position 2: e5 is listed twice"),
        ("\"c5\",1", "\"c5\",0", "position 2: c5 has no games"),
        ("\"c5\",1", "\"c5\",-1", "line 3"),
        ("3P4/8/PPP1PPPP", "4P3/8/PPPP1PPP", "position 3: it is listed twice"),
        ("3P4", "3P5", "position 3: "),
        ("\n]}", "", "EOF"),
    ] {
        let message = Book::read(FIXTURE.replace(old, new).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_embedded_book_offers_a_choice_from_the_start() {
    let book = Book::embedded();
    assert!(sans(&book, "").len() > 1 && !sans(&book, "e4").is_empty());
}

fn games() -> impl Strategy<Value = Game> {
    (prop_oneof![Just(518), 0..960_u32], prop::collection::vec(any::<Index>(), 1..8)).prop_map(
        |(number, choices)| {
            let mut game = Game::from(Position::chess960(number).unwrap());
            for choice in choices {
                let moves = game.position().legal_moves();
                if !moves.is_empty() {
                    game.play(*choice.get(&moves)).unwrap();
                }
            }
            game
        },
    )
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn books_give_legal_moves_and_survive_their_file(
        seen in prop::collection::vec(games(), 1..30),
        unseen in games(),
    ) {
        let [mut forwards, mut backwards] = [(); 2].map(|()| KnnBuilder::default());
        forwards.extend(&seen);
        backwards.extend(seen.iter().rev());
        let book = forwards.build().unwrap();
        prop_assert_eq!(bytes(&book), bytes(&backwards.build().unwrap()));

        let copy = Book::read(&bytes(&book)[..]).unwrap();
        for position in seen[0].positions().iter().chain(unseen.positions()) {
            prop_assert_eq!(book.moves(position), copy.moves(position));
            prop_assert!(book.moves(position).iter().all(|entry| position.is_legal(entry.mv)));
        }
        for (position, &mv) in seen[0].positions().iter().zip(seen[0].moves()) {
            prop_assert!(book.moves(position).iter().any(|entry| entry.mv == mv));
        }
    }
}
