//! Books and explored trees, written as PGN and read back.

use proptest::prelude::*;
use tabiya_board::{Color, Game, Move};
use tabiya_book::{
    Book, BookBuilder, KnnBuilder, KnnOptions, MAX_TREE_PLIES, PolyglotBuilder, PolyglotOptions,
    Tree,
};
use tabiya_pgn::{GameRecord, Reader};

use crate::{explorer, narrow_games, plies, seeded};

fn builder(is_knn: bool, side: Option<Color>) -> BookBuilder {
    let (mut knn, mut polyglot) = (KnnOptions::default(), PolyglotOptions::default());
    (knn.side, polyglot.side) = (side, side);
    if is_knn {
        BookBuilder::Knn(KnnBuilder::new(knn))
    } else {
        BookBuilder::Polyglot(PolyglotBuilder::new(polyglot))
    }
}

fn rebuilt(tree: &Tree, is_knn: bool) -> Book {
    let text: String = tree.to_pgn().iter().map(|record| record.to_pgn().unwrap()).collect();
    let mut builder = builder(is_knn, None);
    for record in Reader::new(text.as_bytes()) {
        builder.add_repertoire(&record.unwrap());
    }
    builder.build().unwrap()
}

#[test]
fn a_tree_is_written_with_its_figures_and_each_position_once() {
    let games = [
        "[Opening \"Odd [%weight 0]\"] 1. d4 d5 2. Nf3 Nf6 1-0",
        "1. d4 d5 0-1",
        "1. Nf3 d5 2. d4 Nf6 1/2-1/2",
    ];
    let tree = explorer(&games, None).tree(&Game::default(), &plies(4));
    let text = tree.to_pgn()[0].to_string().replace('\n', " ");
    for part in [
        "1. d4 {2 games, 67%, +1 =0 -1, score 50% (Odd [ %weight 0])} (1. Nf3 {1 game,",
        "2. d4 {1 game, 100%, +0 =1 -0, score 50% (transposes)})",
        "2... Nf6 {2 games, 100%, +0 =1 -1, score 25%} *",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert_eq!(rebuilt(&tree, false).entry_count(), 7);
}

#[test]
fn a_large_tree_is_spread_over_several_games() {
    fn add_all(game: &mut Game, builder: &mut BookBuilder) {
        if game.moves().len() == 4 {
            return builder.add(game, None);
        }
        let width = if game.moves().len() == 3 { 5 } else { 30 };
        for mv in game.position().legal_moves().into_iter().take(width) {
            game.play(mv).unwrap();
            add_all(game, builder);
            game.undo();
        }
    }
    let mut builder = builder(false, None);
    add_all(&mut Game::default(), &mut builder);
    let book = builder.build().unwrap();
    let tree = Tree::of_book(&book, &Game::default(), &plies(4));
    assert_eq!(tree.to_pgn().len(), 2);
    assert_eq!(rebuilt(&tree, false).entry_count(), book.entry_count());
}

fn assert_same_moves(book: &Book, again: &Book, games: &[GameRecord]) {
    assert_eq!(book.entry_count(), again.entry_count());
    for (position, _) in games.iter().flat_map(|game| game.line.replay()) {
        let [before, after] = [book, again].map(|book| {
            let exact = book.moves(&position).into_iter().filter(|entry| entry.is_exact);
            let mut moves: Vec<Move> = exact.map(|entry| entry.mv).collect();
            moves.sort();
            moves
        });
        assert_eq!(before, after, "{position}");
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_book_for_either_side_or_both_survives_pgn(games in narrow_games(), is_knn: bool, side in 0..3_usize) {
        let mut builder = builder(is_knn, Color::from_index(side));
        for game in &games {
            builder.add_record(game);
        }
        let Ok(book) = builder.build() else { return Err(TestCaseError::reject("no moves")) };
        let tree = Tree::of_book(&book, &Game::default(), &plies(MAX_TREE_PLIES));
        prop_assert_eq!(tree.move_count(), book.entry_count());
        assert_same_moves(&book, &rebuilt(&tree, is_knn), &games);
    }
}
