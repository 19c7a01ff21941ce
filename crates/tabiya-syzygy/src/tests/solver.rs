//! Solves king and rook against king, to have true tables without shipping any.

use std::sync::LazyLock;

use tabiya_board::{Color, Piece, Position, Setup, Square};

use super::writer::{self, Section};
use crate::layout::{Layout, View};
use crate::material::Kind;
use crate::table::flag;

pub(super) static ROOK: LazyLock<RookEnding> = LazyLock::new(RookEnding::solve);

pub(super) struct RookEnding {
    /// One position for each index, with its plies to mate unless it is drawn.
    pub(super) positions: Vec<(Position, Option<u16>)>,
    pub(super) wdl: Vec<u8>,
    /// Holds White's turn, in whole moves.
    pub(super) dtz_in_moves: Vec<u8>,
    /// Holds Black's turn, in plies.
    pub(super) dtz_in_plies: Vec<u8>,
}

pub(super) fn place(men: &[Piece], squares: &[usize], side_to_move: Color) -> Option<Position> {
    let mut setup = Setup::empty();
    setup.side_to_move = side_to_move;
    for (&piece, &square) in men.iter().zip(squares) {
        if setup.board[square].replace(piece).is_some() {
            return None;
        }
    }
    Position::try_from(setup).ok()
}

impl RookEnding {
    fn solve() -> Self {
        let men = writer::men("KRk");
        let layout = Layout::new(men.clone(), &[0], 0).unwrap();
        let size = layout.size() as usize;
        let slot_of = |position: &Position| {
            let index = layout.index(View { position, flipped: false }) as usize;
            position.side_to_move().index() * size + index
        };

        let mut slots = vec![None; 2 * size];
        for king in Square::ALL.map(Square::index).into_iter().filter(|square| square & 0o44 == 0) {
            for (others, side) in
                (0..64 * 64).flat_map(|others| Color::ALL.map(|side| (others, side)))
            {
                if let Some(position) = place(&men, &[king, others / 64, others % 64], side) {
                    slots[slot_of(&position)] = Some(position);
                }
            }
        }
        let plies = plies_to_mate(&slots, slot_of);

        let (white, black) = plies.split_at(size);
        let values = |side: &[Option<u16>], draw, value: fn(u16) -> u16| {
            side.iter().map(|plies| plies.map_or(draw, value)).collect()
        };
        let results = [values(white, 2, |_| 4), values(black, 2, |_| 0)].map(Section::plain);
        // The maps run backwards, so that a reader that ignored them would be caught.
        let map: Vec<_> = (0..64).rev().collect();
        let in_moves = Section {
            flags: flag::MAPPED,
            values: values(white, 0, |plies| 63 - plies / 2),
            maps: [map.clone(), vec![], vec![], vec![]],
        };
        let in_plies = Section {
            flags: flag::BLACK_TO_MOVE | flag::LOSSES_IN_PLIES | flag::MAPPED | flag::WIDE_MAPS,
            values: values(black, 0, |plies| 63 - plies.saturating_sub(1)),
            maps: [vec![], map, vec![], vec![]],
        };
        Self {
            wdl: writer::table(Kind::Wdl, &men, &results),
            dtz_in_moves: writer::table(Kind::Dtz, &men, &[in_moves]),
            dtz_in_plies: writer::table(Kind::Dtz, &men, &[in_plies]),
            positions: slots
                .iter()
                .zip(plies)
                .filter_map(|(slot, plies)| Some(((*slot)?, plies)))
                .collect(),
        }
    }
}

fn plies_to_mate(
    slots: &[Option<Position>],
    slot_of: impl Fn(&Position) -> usize,
) -> Vec<Option<u16>> {
    let mut plies: Vec<_> =
        slots.iter().map(|slot| slot.filter(Position::is_checkmate).map(|_| 0)).collect();
    // Stalemate, and any position where the rook can be taken, stay drawn.
    let successors = |position: &Position| {
        let moves = position.legal_moves();
        let is_open = moves.iter().all(|&mv| position.captured(mv).is_none());
        moves.iter().filter(|_| is_open).map(|&mv| slot_of(&position.play_unchecked(mv))).collect()
    };
    let successors: Vec<Vec<_>> =
        slots.iter().map(|slot| slot.as_ref().map(successors).unwrap_or_default()).collect();

    let half = slots.len() / 2;
    for ply in 1.. {
        let is_white = ply % 2 == 1;
        let is_solved = |&slot: &usize| plies[slot].is_some();
        let solved: Vec<_> = (if is_white { 0..half } else { half..slots.len() })
            .filter(|slot| !is_solved(slot) && successors[*slot].iter().any(is_solved))
            .filter(|&slot| is_white || successors[slot].iter().all(is_solved))
            .collect();
        if solved.is_empty() {
            break;
        }
        for slot in solved {
            plies[slot] = Some(ply);
        }
    }
    plies
}
