//! From a position to its place in a table.
//!
//! The men fall into groups: the leaders, then the other side's pawns, then runs of like pieces.
//! Each group's placement has a number, and those numbers are the digits of the index.

use std::cmp::Reverse;
use std::ops::Range;

use arrayvec::ArrayVec;
use tabiya_board::{Bitboard, Color, Piece, Position, Role, Square};

use crate::material::Material;
use crate::{Damage, MAX_MEN, numbering};

pub(crate) type Men = ArrayVec<Piece, MAX_MEN>;

/// A position in a table's colours, which may be the opposite of its own.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) position: &'a Position,
    pub(crate) flipped: bool,
}

impl View<'_> {
    pub(crate) fn side_to_move(self) -> Color {
        let side = self.position.side_to_move();
        if self.flipped { !side } else { side }
    }

    fn squares_of(self, piece: Piece) -> Bitboard {
        if self.flipped {
            self.position.pieces(!piece.color(), piece.role()).flip_ranks()
        } else {
            self.position.pieces(piece.color(), piece.role())
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Leaders {
    /// All the pawns of one side.
    Pawns,
    /// Three men that have no twins.
    Triple,
    /// The kings, when every other man has a twin.
    Kings,
}

#[derive(Debug)]
struct Group {
    men: Range<usize>,
    /// What one step of this group's number adds to the index.
    stride: u64,
}

/// How one section of a table orders its positions.
#[derive(Debug)]
pub(crate) struct Layout {
    men: Men,
    leaders: Leaders,
    groups: ArrayVec<Group, MAX_MEN>,
    size: u64,
}

impl Layout {
    /// `men` must make up a valid ending. `places` says which digit, from the lowest, belongs to the
    /// leaders and, if both sides have pawns, to the second group. `file` is the leading pawn's.
    pub(crate) fn new(men: Men, places: &[usize], file: usize) -> Result<Self, Damage> {
        let material = Material::of_pieces(&men);
        let (leaders, leading_men, leading_placements) = if material.sides_with_pawns() > 0 {
            let count = material.pawns(men[0].color());
            if count == 0 {
                return Err(Damage::Header);
            }
            (Leaders::Pawns, count, numbering::pawn_placements(file, count))
        } else if material.unique_men() > 2 {
            (Leaders::Triple, 3, numbering::TRIPLES)
        } else {
            (Leaders::Kings, 2, numbering::KING_PAIRS)
        };
        let (pawns, pieces) =
            men.split_at(Color::ALL.map(|side| material.pawns(side)).iter().sum());
        if pieces.iter().any(|piece| piece.role() == Role::Pawn)
            || pawns.iter().take(leading_men).any(|&pawn| pawn != men[0])
        {
            return Err(Damage::Header);
        }

        let mut groups = ArrayVec::<_, MAX_MEN>::new();
        let mut placements = ArrayVec::<_, MAX_MEN>::new();
        groups.push(Group { men: 0..leading_men, stride: 0 });
        placements.push(leading_placements);
        let mut grouped = leading_men;
        for run in men[leading_men..].chunk_by(Piece::eq) {
            let squares = if run[0].role() == Role::Pawn { 48 } else { 64 };
            groups.push(Group { men: grouped..grouped + run.len(), stride: 0 });
            placements.push(numbering::choose(squares - grouped, run.len()));
            grouped += run.len();
        }

        let mut size = 1;
        let mut unplaced_groups = places.len()..groups.len();
        for digit in 0..groups.len() {
            let named = places.iter().position(|&place| place == digit);
            let group = named.or_else(|| unplaced_groups.next()).ok_or(Damage::Header)?;
            groups[group].stride = size;
            size *= placements[group];
        }
        Ok(Self { men, leaders, groups, size })
    }

    /// The number of indices.
    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    pub(crate) fn men(&self) -> &[Piece] {
        &self.men
    }

    /// Which of a table's four parts holds the position, or 0 if there are no pawns.
    pub(crate) fn leading_file(&self, view: View<'_>) -> usize {
        if self.leaders != Leaders::Pawns {
            return 0;
        }
        let pawns = view.squares_of(self.men[0]).into_iter();
        pawns.map(|square| numbering::distance_from_edge(square.index())).min().unwrap_or(0)
    }

    /// The index of a position that has this layout's men and leading file.
    pub(crate) fn index(&self, view: View<'_>) -> u64 {
        let mut listed = Bitboard::EMPTY;
        let mut squares = ArrayVec::<usize, MAX_MEN>::new();
        for &piece in &self.men {
            let square = (view.squares_of(piece) & !listed).first().unwrap_or(Square::A1);
            listed |= Bitboard::from(square);
            squares.push(square.index());
        }

        let mut index = self.number_leaders(&mut squares) * self.groups[0].stride;
        for group in &self.groups[1..] {
            let (earlier, own) = squares[..group.men.end].split_at_mut(group.men.start);
            let first_square = if self.men[group.men.start].role() == Role::Pawn { 8 } else { 0 };
            own.sort_unstable();
            for (&square, k) in own.iter().zip(1..) {
                let taken = earlier.iter().filter(|&&other| other < square).count();
                index += numbering::choose(square - first_square - taken, k) * group.stride;
            }
        }
        index
    }

    /// Turns the whole board to the one orientation that is stored, and numbers the leaders there.
    fn number_leaders(&self, squares: &mut [usize]) -> u64 {
        let count = self.groups[0].men.end;
        match self.leaders {
            Leaders::Pawns => {
                let highest_first = |&square: &usize| Reverse(numbering::pawn_order(square));
                squares[..count].sort_unstable_by_key(highest_first);
                numbering::mirror_to_queenside(squares);
                // Mirroring swaps the order of two pawns that are each other's image.
                squares[..count].sort_unstable_by_key(highest_first);
                numbering::pawns(&squares[..count])
            }
            Leaders::Triple => {
                numbering::turn_to_triangle(squares, count);
                numbering::triple(squares[0], squares[1], squares[2])
            }
            Leaders::Kings => {
                numbering::turn_to_triangle(squares, count);
                numbering::king_pair(squares[0], squares[1])
            }
        }
    }
}
