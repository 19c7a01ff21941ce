use tabiya_board::Move;

/// A legal move that a book recommends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// Above zero, and meaningful only beside the other moves of the position.
    pub weight: f64,
    /// Whether the book has this very position, rather than similar ones that voted for the move.
    pub is_exact: bool,
}
