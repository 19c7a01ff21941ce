//! The KBNK table: the distance to mate with bishop and knight, by retrograde analysis.
//!
//! Driving the king to the bishop's corner is not enough: the mate takes up to 33 moves, in which
//! the king must at times be let back towards the centre, and a short search then shuffles.
//!
//! White has the pieces, with the bishop on dark squares and the king in its own half of the board.
//! For each placement of White's men, a bitboard holds squares of Black's king.

use std::sync::LazyLock;

use tabiya_board::{Bitboard, Square, attacks};

use crate::geometry::{forced_into, king_steps, king_zone};

/// No mate takes longer, with Black to move.
pub(crate) const MAX_PLIES: i32 = 66;

const PLACEMENTS: usize = 32 * 32 * 64;

static TABLE: LazyLock<Table> = LazyLock::new(solve);

/// White's men.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) king: Square,
    pub(crate) bishop: Square,
    pub(crate) knight: Square,
}

/// The plies to mate in this legal position, unless it is a draw.
pub(crate) fn plies_to_mate(
    mut white: Placement,
    mut black: Square,
    is_whites_move: bool,
) -> Option<i32> {
    if white.bishop.is_light() {
        let Placement { king, bishop, knight } = white;
        let [king, bishop, knight] = [king, bishop, knight].map(Square::flip_file);
        (white, black) = (Placement { king, bishop, knight }, black.flip_file());
    }
    let (index, black) = white.locate(black.into());
    let side = if is_whites_move { &TABLE.white_to_move } else { &TABLE.black_to_move };
    let round = side[index].get(black);
    (round > 0).then_some(2 * (round - 1) + i32::from(is_whites_move))
}

impl Placement {
    fn at(index: usize) -> Self {
        // One of each two neighbours in a rank is dark.
        let left = Square::ALL[index / 64 % 32 * 2];
        let bishop = Square::ALL[left.index() + usize::from(left.is_light())];
        Self { king: Square::ALL[index / 2048], bishop, knight: Square::ALL[index % 64] }
    }

    /// The index, and the squares of Black's king as they are stored there. Turning the board
    /// round keeps the bishop's colour, and reverses both.
    #[inline(always)]
    fn locate(self, black: Bitboard) -> (usize, Bitboard) {
        let index = (self.king.index() * 32 + self.bishop.index() / 2) * 64 + self.knight.index();
        if index < PLACEMENTS {
            (index, black)
        } else {
            (2 * PLACEMENTS - 1 - index, Bitboard(black.0.reverse_bits()))
        }
    }

    #[inline(always)]
    fn occupied(self) -> Bitboard {
        Bitboard::from(self.king) | Bitboard::from(self.bishop) | Bitboard::from(self.knight)
    }

    /// The squares on which Black's king may stand, and those that White attacks.
    #[inline(always)]
    fn free_and_attacked(self) -> (Bitboard, Bitboard) {
        let (occupied, zone) = (self.occupied(), king_zone(self.king));
        let attacked = zone | attacks::bishop(self.bishop, occupied) | attacks::knight(self.knight);
        (if occupied.count() == 3 { !occupied & !zone } else { Bitboard::EMPTY }, attacked)
    }

    /// Adds `lost` to each placement from which White can move to this one.
    fn unmove(self, lost: Bitboard, reached: &mut [Bitboard]) {
        let occupied = self.occupied();
        let mut add = |before: Self| {
            let (index, lost) = before.locate(lost);
            reached[index] |= lost;
        };
        for king in attacks::king(self.king) & !occupied {
            add(Self { king, ..self });
        }
        for bishop in attacks::bishop(self.bishop, occupied) & !occupied {
            add(Self { bishop, ..self });
        }
        for knight in attacks::knight(self.knight) & !occupied {
            add(Self { knight, ..self });
        }
    }
}

/// For each square of Black's king, the round of the analysis that decided it, or 0. Each bitboard
/// holds one bit of the numbers.
#[derive(Clone, Copy, Default)]
struct Rounds([Bitboard; 6]);

impl Rounds {
    fn set(&mut self, squares: Bitboard, round: i32) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            if round >> bit & 1 == 1 {
                *plane |= squares;
            }
        }
    }

    fn get(self, square: Bitboard) -> i32 {
        self.0
            .into_iter()
            .rev()
            .fold(0, |round, plane| 2 * round + i32::from((plane & square).any()))
    }
}

struct Table {
    white_to_move: Vec<Rounds>,
    black_to_move: Vec<Rounds>,
}

/// Works back from the mates, one move of each side in a round.
fn solve() -> Table {
    let mut white_to_move = vec![Rounds::default(); PLACEMENTS];
    let mut black_to_move = white_to_move.clone();
    let mut won = vec![Bitboard::EMPTY; PLACEMENTS];
    let mut reached = won.clone();
    let mut newly_lost: Vec<_> = (0..PLACEMENTS)
        .filter_map(|index| {
            let (free, attacked) = Placement::at(index).free_and_attacked();
            let mated = free & attacked & !king_steps(!attacked);
            mated.any().then_some((index, mated))
        })
        .collect();

    let mut round = 0;
    while !newly_lost.is_empty() {
        round += 1;
        for (index, lost) in newly_lost.drain(..) {
            black_to_move[index].set(lost, round);
            Placement::at(index).unmove(lost, &mut reached);
        }
        for (index, (reached, won)) in reached.iter_mut().zip(&mut won).enumerate() {
            let fresh = std::mem::replace(reached, Bitboard::EMPTY) & !*won;
            if fresh.is_empty() {
                continue;
            }
            let (free, attacked) = Placement::at(index).free_and_attacked();
            let fresh = fresh & free & !attacked;
            white_to_move[index].set(fresh, round);
            *won |= fresh;
            // A capture is a move to a square that is never won.
            let lost = free & king_steps(fresh) & forced_into(*won, !attacked);
            if lost.any() {
                newly_lost.push((index, lost));
            }
        }
    }
    Table { white_to_move, black_to_move }
}
