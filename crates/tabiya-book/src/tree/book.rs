//! A book as a tree.

use tabiya_board::{Game, Position};

use super::{Branch, Figures, Tree, View};
use crate::book::Book;

impl Tree {
    /// The book's moves from the end of `line`. Positions that a k-NN book lacks get no vote.
    ///
    /// A book for one side has none of the other side's moves. So every move to which the book has
    /// an answer is in the tree as a [link](Figures::Book). Where the book has moves of its own,
    /// only those links are kept that lead somewhere new.
    ///
    /// ```
    /// use tabiya_board::{Color, Game};
    /// use tabiya_book::{BookBuilder, PolyglotBuilder, PolyglotOptions, Tree, View};
    ///
    /// let mut options = PolyglotOptions::default();
    /// options.side = Some(Color::Black);
    /// let mut builder = BookBuilder::Polyglot(PolyglotBuilder::new(options));
    /// builder.add_repertoire(&"1. e4 c5 *".parse()?);
    ///
    /// let mut view = View::default();
    /// view.plies = 2;
    /// let tree = Tree::of_book(&builder.build()?, &Game::default(), &view);
    /// assert_eq!([&*tree.moves[0].san, &*tree.moves[0].moves[0].san], ["e4", "c5"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_book(book: &Book, line: &Game, view: &View<'_>) -> Self {
        Self::grow(line, view, &mut |position| branches(book, position, view))
    }
}

fn branches(book: &Book, position: &Position, view: &View<'_>) -> Vec<Branch> {
    let moves = if book.has(position) { book.moves(position) } else { Vec::new() };
    let total: f64 = moves.iter().map(|entry| entry.weight).sum();
    let links = position.legal_moves().into_iter().filter(|&mv| {
        moves.iter().all(|entry| entry.mv != mv) && book.has(&position.play_unchecked(mv))
    });
    let answers = |mv| book.moves(&position.play_unchecked(mv)).iter().map(|it| it.weight).sum();
    let mut links: Vec<(_, f64)> = links.map(|mv| (mv, answers(mv))).collect();
    // The weight of the answers is the only hint of how often a link was played.
    links.sort_by(|a, b| b.1.total_cmp(&a.1));

    let own = moves.iter().map(|entry| (entry.mv, entry.weight, entry.weight / total));
    own.chain(links.into_iter().map(|(mv, _)| (mv, 0.0, 0.0)))
        .map(|(mv, weight, share)| Branch::new(position, mv, share, Figures::Book { weight }, view))
        .collect()
}
