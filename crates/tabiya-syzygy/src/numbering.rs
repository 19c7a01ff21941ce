//! Numbers for the placements of a table's leading men, which take up the board's symmetries.
//!
//! Squares are plain numbers here, from 0 for a1 to 63 for h8.

use crate::MAX_MEN;

/// Placements of the two kings, up to symmetry.
pub(crate) const KING_PAIRS: u64 = 462;

/// Where the placements of three distinct men begin, by how many in a row are on the diagonal.
const ONE_ON_DIAGONAL: usize = 6 * 63 * 62;
const TWO_ON_DIAGONAL: usize = ONE_ON_DIAGONAL + 4 * 28 * 62;
const THREE_ON_DIAGONAL: usize = TWO_ON_DIAGONAL + 4 * 7 * 28;

/// Placements of three distinct men, up to symmetry.
pub(crate) const TRIPLES: u64 = (THREE_ON_DIAGONAL + 4 * 7 * 6) as u64;

/// The triangle a1-d1-d4 in the format's order: b1, c1, d1, c2, d2, d3, and then the diagonal.
const TRIANGLE: [usize; 10] = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27];

const fn file(square: usize) -> usize {
    square % 8
}

const fn rank(square: usize) -> usize {
    square / 8
}

const fn on_diagonal(square: usize) -> bool {
    file(square) == rank(square)
}

/// The number of ways to choose `k` of `n` squares.
pub(crate) fn choose(n: usize, k: usize) -> u64 {
    static PASCAL: [[u32; MAX_MEN]; 64] = {
        let mut table = [[0; MAX_MEN]; 64];
        let mut n = 0;
        while n < 64 {
            table[n][0] = 1;
            let mut k = 1;
            while n > 0 && k < MAX_MEN {
                table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
                k += 1;
            }
            n += 1;
        }
        table
    };
    u64::from(PASCAL[n][k])
}

/// Mirrors the board so that the first man is on files a to d.
pub(crate) fn mirror_to_queenside(squares: &mut [usize]) {
    if file(squares[0]) > 3 {
        for square in squares {
            *square ^= 7;
        }
    }
}

/// Turns a pawnless board so that the first man is in the triangle a1-d1-d4, and the first of the
/// `leaders` that is off the diagonal is below it.
pub(crate) fn turn_to_triangle(squares: &mut [usize], leaders: usize) {
    mirror_to_queenside(squares);
    if rank(squares[0]) > 3 {
        for square in &mut *squares {
            *square ^= 0o70;
        }
    }
    let off_diagonal = squares[..leaders].iter().find(|&&square| !on_diagonal(square));
    if off_diagonal.is_some_and(|&square| rank(square) > file(square)) {
        for square in squares {
            *square = 8 * file(*square) + rank(*square);
        }
    }
}

fn triangle_number(square: usize) -> usize {
    TRIANGLE.iter().take_while(|&&earlier| earlier != square).count()
}

/// Numbers the 28 squares below the diagonal, rank by rank.
fn below_diagonal_number(square: usize) -> usize {
    square - (rank(square) + 1) * (rank(square) + 2) / 2
}

/// Numbers three distinct men on a board that is turned to the triangle.
pub(crate) fn triple(first: usize, second: usize, third: usize) -> u64 {
    // Squares taken by earlier men are left out of a later man's count.
    let second_skips = usize::from(second > first);
    let third_skips = usize::from(third > first) + usize::from(third > second);
    let number = if !on_diagonal(first) {
        (triangle_number(first) * 63 + second - second_skips) * 62 + third - third_skips
    } else if !on_diagonal(second) {
        let pair = rank(first) * 28 + below_diagonal_number(second);
        ONE_ON_DIAGONAL + pair * 62 + third - third_skips
    } else {
        let pair = rank(first) * 7 + rank(second) - second_skips;
        if on_diagonal(third) {
            THREE_ON_DIAGONAL + pair * 6 + rank(third) - third_skips
        } else {
            TWO_ON_DIAGONAL + pair * 28 + below_diagonal_number(third)
        }
    };
    number as u64
}

/// Numbers the two kings on a board that is turned to the triangle.
pub(crate) fn king_pair(first: usize, second: usize) -> u64 {
    // Pairs are counted in board order, those with both kings on the diagonal in a second pass.
    static NUMBERS: [[u16; 64]; 10] = {
        let mut table = [[0; 64]; 10];
        let (mut step, mut next) = (0, 0);
        while step < 2 * 10 * 64 {
            let (second_pass, row, second) = (step >= 10 * 64, step / 64 % 10, step % 64);
            let first = TRIANGLE[row];
            let apart =
                file(first).abs_diff(file(second)) > 1 || rank(first).abs_diff(rank(second)) > 1;
            let turned = !on_diagonal(first) || rank(second) <= file(second);
            if apart && turned && second_pass == (on_diagonal(first) && on_diagonal(second)) {
                table[row][second] = next;
                next += 1;
            }
            step += 1;
        }
        assert!(next as u64 == KING_PAIRS);
        table
    };
    u64::from(NUMBERS[triangle_number(first)][second])
}

/// 0 for files a and h, up to 3 for d and e.
pub(crate) fn distance_from_edge(square: usize) -> usize {
    file(square).min(7 - file(square))
}

/// Orders the 48 squares of pawns: higher toward the edge, then toward the second rank, then on the
/// queenside. The highest pawn leads, so its number is also how many squares the others can have.
pub(crate) fn pawn_order(square: usize) -> usize {
    47 - 12 * distance_from_edge(square) - 2 * (rank(square) - 1) - usize::from(file(square) > 3)
}

/// Placements of `count` pawns whose leader is on `square`'s file and behind it.
fn pawn_placements_behind(square: usize, count: usize) -> u64 {
    let behind = (8 + file(square)..square).step_by(8);
    behind.map(|leader| choose(pawn_order(leader), count - 1)).sum()
}

/// Placements of `count` pawns whose leader is on `file`.
pub(crate) fn pawn_placements(file: usize, count: usize) -> u64 {
    pawn_placements_behind(56 + file, count)
}

/// Numbers pawns that are in descending [`pawn_order`], with the leader on the queenside.
pub(crate) fn pawns(squares: &[usize]) -> u64 {
    let followers = squares[1..].iter().rev().zip(1..);
    pawn_placements_behind(squares[0], squares.len())
        + followers.map(|(&square, k)| choose(pawn_order(square), k)).sum::<u64>()
}
