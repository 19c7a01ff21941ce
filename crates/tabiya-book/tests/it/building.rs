use std::fs;

use proptest::prelude::*;
use tabiya_board::CastlingMode::Standard;
use tabiya_board::GameResult::{self, BlackWins, Draw, WhiteWins};
use tabiya_board::{Color, Game, Position};
use tabiya_book::{Book, BuildError, PolyglotBuilder, PolyglotOptions, SaveError};

use crate::{game, listing, seeded};

fn build(
    games: &[(&str, Option<GameResult>)],
    adjust: impl FnOnce(&mut PolyglotOptions),
) -> Result<Book, BuildError> {
    let mut options = PolyglotOptions::default();
    adjust(&mut options);
    let mut builder = PolyglotBuilder::new(options);
    builder.extend(games.iter().map(|&(sans, result)| (game(sans), result)));
    builder.build()
}

fn after(book: &Book, sans: &str) -> String {
    listing(book, game(sans).position(), Standard)
}

const GAMES: [(&str, Option<GameResult>); 5] = [
    ("e4 e5 Nf3", Some(WhiteWins)),
    ("e4 c5 Nf3", Some(BlackWins)),
    ("e4 e6", Some(Draw)),
    ("d4 d5", None),
    ("g4 e5", Some(BlackWins)),
];

#[test]
fn weights_come_from_the_movers_results() {
    let book = build(&GAMES, |_| {}).unwrap();
    assert_eq!(after(&book, ""), "e2e4 3, d2d4 1");
    assert_eq!(after(&book, "e4"), "c7c5 2, e7e6 1");
}

#[test]
fn options_limit_plies_games_and_side() {
    let short = build(&GAMES, |options| options.plies = 2).unwrap();
    assert_eq!([after(&short, "d4"), after(&short, "e4 e5")], ["d7d5 1", ""]);
    let popular = build(&GAMES, |options| options.min_games = 3).unwrap();
    assert_eq!((after(&popular, ""), popular.entry_count()), ("e2e4 3".into(), 1));
    let black = build(&GAMES, |options| options.side = Some(Color::Black)).unwrap();
    assert_eq!([after(&black, ""), after(&black, "g4")], ["", "e7e5 2"]);
    assert_eq!(build(&GAMES, |options| options.min_games = 4), Err(BuildError::Empty));
}

#[test]
fn transpositions_add_up_but_repetitions_do_not() {
    let games = [("Nf3 d5 d4 Nf6", None), ("d4 d5 Nf3 Nf6", None), ("Nc3 Nc6 Nb1 Nb8 Nc3", None)];
    let book = build(&games, |_| {}).unwrap();
    assert_eq!(after(&book, "d4 d5 Nf3"), "g8f6 2");
    assert_eq!(after(&book, ""), "b1c3 1, g1f3 1, d2d4 1");
}

#[test]
fn large_weights_keep_their_proportions() {
    let mut games = vec![("e4", Some(WhiteWins)); 4];
    games.extend([("d4", Some(WhiteWins)), ("c4 e5", Some(Draw))]);
    let book = build(&games, |options| options.win = 60_000).unwrap();
    assert_eq!(after(&book, ""), "e2e4 65535, d2d4 16383, c2c4 1");
    assert_eq!(after(&book, "c4"), "e7e5 1");
}

#[test]
fn the_file_is_plain_polyglot() {
    let mut bytes = Vec::new();
    build(&[("e4", Some(WhiteWins))], |_| {}).unwrap().write(&mut bytes).unwrap();
    assert_eq!(bytes, 0x463b_9618_1691_fc9c_031c_0002_0000_0000_u128.to_be_bytes());
}

#[test]
fn saving_replaces_a_book_but_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (path, notes) = (folder.path().join("my book.bin"), folder.path().join("games.pgn"));
    let book = build(&GAMES, |_| {}).unwrap();
    build(&GAMES[..1], |_| {}).unwrap().save(&path).unwrap();
    book.save(&path).unwrap();
    assert_eq!(Book::open(&path).unwrap(), book);

    fs::write(&notes, "1. e4 e5 *\n").unwrap();
    assert!(matches!(book.save(&notes), Err(SaveError::Occupied(_))));
    assert_eq!(fs::read_to_string(&notes).unwrap(), "1. e4 e5 *\n");
    assert!(matches!(book.save(folder.path().join("nowhere/book.bin")), Err(SaveError::Io { .. })));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_move_of_a_chess960_game_comes_back(
        start in 0..960_u32,
        choices in prop::collection::vec(any::<prop::sample::Index>(), 1..200),
    ) {
        let mut game = Game::from(Position::chess960(start).unwrap());
        for choice in choices {
            let moves = game.position().legal_moves();
            let castling = moves.iter().find(|mv| mv.kind() == tabiya_board::MoveKind::Castle);
            if !moves.is_empty() {
                game.play(*castling.unwrap_or_else(|| choice.get(&moves))).unwrap();
            }
        }
        let mut options = PolyglotOptions::default();
        options.plies = usize::MAX;
        let mut builder = PolyglotBuilder::new(options);
        builder.add(&game, None);
        let mut bytes = Vec::new();
        builder.build().unwrap().write(&mut bytes).unwrap();

        let book = Book::read(&*bytes).unwrap();
        for (position, &mv) in game.positions().iter().zip(game.moves()) {
            prop_assert!(book.moves(position).iter().any(|entry| entry.mv == mv));
        }
    }
}
