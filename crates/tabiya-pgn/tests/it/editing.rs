//! Editing with a cursor, checked against a plain tree of moves.

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabiya_board::{Arrow, ArrowColor, Move, Square};
use tabiya_pgn::{Comment, Cursor, MovePath, Nag};

use crate::properties::{record, text};
use crate::{game, movetext};

/// The moves from one position, the main one first, each with what follows it.
#[derive(Debug, Default, PartialEq)]
struct Tree(Vec<(Option<Move>, Tree)>);

impl Tree {
    fn under(cursor: &mut Cursor<'_>) -> Self {
        let mut tree = Self::default();
        while cursor.enter(tree.0.len()) {
            tree.0.push((cursor.ply().unwrap().mv(), Self::under(cursor)));
            assert!(cursor.back());
        }
        tree
    }

    fn at(&mut self, choices: &[usize]) -> &mut Vec<(Option<Move>, Self)> {
        &mut choices.iter().fold(self, |tree, &choice| &mut tree.0[choice].1).0
    }
}

/// What a cursor should do to a tree.
struct Model {
    tree: Tree,
    choices: Vec<usize>,
}

impl Model {
    fn play(&mut self, mv: Option<Move>) {
        let moves = self.tree.at(&self.choices);
        let choice = moves.iter().position(|(known, _)| *known == mv).unwrap_or(moves.len());
        if choice == moves.len() {
            moves.push((mv, Tree::default()));
        }
        self.choices.push(choice);
    }

    /// Gives the move at this depth another place among its alternatives.
    fn reorder(&mut self, depth: usize, place: impl Fn(usize) -> usize) -> bool {
        let Some(&from) = self.choices.get(depth) else { return false };
        let moves = self.tree.at(&self.choices[..depth]);
        let to = place(from).min(moves.len() - 1);
        let branch = moves.remove(from);
        moves.insert(to, branch);
        self.choices[depth] = to;
        to != from
    }
}

fn edit(cursor: &mut Cursor<'_>, model: &mut Model, kind: u8, number: u8, text: &str) {
    let last = model.choices.len().wrapping_sub(1);
    match kind {
        0..=6 => match cursor.position().legal_moves().get(usize::from(number % 4)) {
            Some(&mv) if number > 9 => {
                cursor.play(mv).unwrap();
                model.play(Some(mv));
            }
            _ if cursor.play_null() => model.play(None),
            _ => {}
        },
        7..=10 => assert_eq!(cursor.back(), model.choices.pop().is_some()),
        11..=13 if cursor.enter(usize::from(number % 3)) => {
            model.choices.push(usize::from(number % 3));
        }
        14 => assert_eq!(cursor.promote(), model.reorder(last, |at| at.saturating_sub(1))),
        15 => assert_eq!(cursor.demote(), model.reorder(last, |at| at + 1)),
        16 => assert_eq!(cursor.promote_to_first(), model.reorder(last, |_| 0)),
        17 => {
            cursor.promote_to_main_line();
            (0..model.choices.len()).for_each(|depth| _ = model.reorder(depth, |_| 0));
        }
        18 => {
            let removed = model.choices.pop().map(|at| model.tree.at(&model.choices).remove(at));
            assert_eq!(cursor.remove(), removed.is_some());
        }
        19 => {
            cursor.truncate();
            model.tree.at(&model.choices).clear();
        }
        20 => cursor.comment_mut().push(text),
        21 => cursor.intro_mut().into_iter().for_each(|intro| intro.push(text)),
        _ => {
            let arrow =
                Arrow::new(ArrowColor::Blue, Square::A2, Square::ALL[usize::from(number % 16)]);
            cursor.comment_mut().set_arrows([arrow]);
            assert!(cursor.comment_mut().arrows().eq([arrow]));
            if let Some(notes) = cursor.notes_mut() {
                notes.nags.push(Nag(number));
                notes.clock = Some(Duration::from_secs(number.into()));
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1852),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_edited_game_has_the_right_tree_and_reads_back_equal(
        mut record in record(),
        edits in vec((0..23_u8, any::<u8>(), text(5)), 0..80),
    ) {
        let mut cursor = record.cursor();
        let mut model = Model { tree: Tree::under(&mut cursor), choices: Vec::new() };
        for (kind, number, text) in edits {
            edit(&mut cursor, &mut model, kind, number, &text);
            prop_assert_eq!(cursor.path().ply_count(), model.choices.len());
        }
        let (path, position) = (cursor.path().clone(), *cursor.position());
        cursor.go_to_start();
        prop_assert_eq!(Tree::under(&mut cursor), model.tree);
        prop_assert!(model.choices.into_iter().all(|choice| cursor.enter(choice)));
        prop_assert_eq!(cursor.path(), &path);
        prop_assert_eq!(record.line.position_at(&path), Some(position));

        for (path, before, ply) in record.line.walk() {
            prop_assert_eq!(record.line.get(&path), Some(ply));
            prop_assert_eq!(record.line.position_at(&path.parent().unwrap()), Some(before));
        }
        prop_assert_eq!(game(&record.to_pgn().unwrap()), record);
    }
}

#[test]
fn promoting_a_nested_alternative_loses_no_text() {
    let mut record = game("1. e4 {a} e5 ({b}) (1... c5 ({c} 1... e6 2. d4 {d}) {e}) {f} 2. Nf3");
    let mut cursor = record.cursor();
    cursor.play_line("e4 e6 d4").unwrap();
    cursor.promote_to_main_line();
    assert_eq!(cursor.to_game().unwrap().moves().len(), 3);
    assert_eq!(
        movetext(&record),
        "1. e4 {a c} 1... e6 (1... e5 2. Nf3) (1... c5) {f} ({b}) 2. d4 {d e} *"
    );
}

#[test]
fn a_refused_step_changes_nothing() {
    let mut record = game("1. e4 e5");
    let mut cursor = record.cursor();
    assert!(cursor.play_line("d4 d5 Ke3").is_err());
    for path in [
        MovePath::main_line(3),
        MovePath::main_line(1).variation(0),
        MovePath::default().variation(0),
    ] {
        assert!(!cursor.go_to(&path));
    }
    assert_eq!(*cursor.path(), MovePath::default());
    assert_eq!(record, game("1. e4 e5"));
}

#[test]
fn arrows_are_read_as_other_programs_write_them() {
    let mut comment = Comment::from("[%csl Gd4][%cal Ra1a8, Ye2e4,Xa1a2] [%calm] a [b] [%cal");
    let arrows: Vec<_> = comment.arrows().map(|arrow| arrow.to_string()).collect();
    assert_eq!(arrows, ["Gd4", "Ra1a8", "Ye2e4"]);
    comment.set_arrows([]);
    assert_eq!(comment.as_str(), "[%calm] a [b] [%cal");
}
