//! Where the evaluation's counts go.

use tabiya_board::{Bitboard, Color, Position};

use crate::packed::Packed;
use crate::terms::Term;
use crate::weights::WeightTable;

/// Receives the counts. A score, an explanation and a tuner's input differ only in their sink.
pub(crate) trait Sink: Sized {
    /// `color` earns the weight `entry` of `term`, `count` times.
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32);

    #[inline(always)]
    fn add_one(&mut self, color: Color, term: Term, entry: usize) {
        self.add(color, term, entry, 1);
    }

    #[inline(always)]
    fn add_if(&mut self, color: Color, term: Term, entry: usize, applies: bool) {
        self.add(color, term, entry, i32::from(applies));
    }

    #[inline(always)]
    fn add_each(&mut self, color: Color, term: Term, entry: usize, squares: Bitboard) {
        self.add(color, term, entry, squares.count() as i32);
    }

    /// A sink with a pawn hash table adds the terms of pawns and kings from it, and returns the
    /// passed pawns.
    #[inline(always)]
    fn add_cached_pawns(&mut self, _position: &Position) -> Option<Bitboard> {
        None
    }
}

/// What turns a value for `color` into one for White, or back.
#[inline(always)]
pub(crate) fn sign(color: Color) -> i32 {
    if color == Color::White { 1 } else { -1 }
}

/// Adds up the weights, for White.
pub(crate) struct Sum<'a> {
    pub(crate) table: &'a WeightTable,
    pub(crate) total: Packed,
}

impl<'a> Sum<'a> {
    #[inline(always)]
    pub(crate) fn new(table: &'a WeightTable) -> Self {
        Self { table, total: Packed::ZERO }
    }
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32) {
        self.total += self.table[term.index(entry)] * count * sign(color);
    }
}
