//! The evaluation proper: it counts what it sees and tells a [`Sink`].
//!
//! Everything here is inlined, so that it is compiled for the caller's instruction set and once for
//! each colour, with the colour and the term as constants.

mod geometry;
mod king;
mod mating;
mod passed;
pub(crate) mod pawns;
mod pieces;
mod scale;
mod threats;

use tabiya_board::Color::{Black, White};
use tabiya_board::{Bitboard, Color, Position, Role};
use tabiya_endgame::BasicMate;

use self::pieces::AttackInfo;
pub(crate) use self::scale::FULL_SCALE;
use crate::packed::{FULL_PHASE, Packed};
use crate::sink::{Sink, sign};
use crate::terms::Term;

/// How the sum of the weights becomes a score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stage {
    pub(crate) phase: i32,
    pub(crate) is_basic_mate: bool,
}

impl Stage {
    /// The share of its advantage that `leader` keeps, out of [`FULL_SCALE`].
    #[inline(always)]
    pub(crate) fn scale(self, position: &Position, leader: Color) -> i32 {
        if self.is_basic_mate {
            // A quiescence search never notices stalemate, which is the one way to spoil these.
            let is_stalemate =
                !position.has_pieces(position.side_to_move()) && position.is_stalemate();
            if is_stalemate { 0 } else { FULL_SCALE }
        } else {
            scale::for_leader(position, leader, self.phase)
        }
    }

    /// Turns White's sum into centipawns for the side to move, and gives the scale that applied.
    #[inline(always)]
    pub(crate) fn conclude(self, position: &Position, sum: Packed) -> (i32, i32) {
        let for_white = sum.taper(self.phase);
        let us = position.side_to_move();
        let for_us = for_white * sign(us);
        let scale = self.scale(position, if for_us >= 0 { us } else { !us });
        (for_us * scale / FULL_SCALE, scale)
    }
}

/// Tells `sink` of every term that applies in `position`.
#[inline(always)]
pub(crate) fn count_terms(position: &Position, sink: &mut impl Sink) -> Stage {
    if let Some(mate) = BasicMate::of(position) {
        mating::drive(position, mate, sink);
        return Stage { phase: 0, is_basic_mate: true };
    }

    let passed = if let Some(passed) = sink.add_cached_pawns(position) {
        passed
    } else {
        pawns::shelter(position, White, sink);
        pawns::shelter(position, Black, sink);
        pawns::structure(position, sink)
    };
    let white = pieces::count_pieces(position, White, sink);
    let black = pieces::count_pieces(position, Black, sink);
    count_interplay(position, White, &white, &black, passed, sink);
    count_interplay(position, Black, &black, &white, passed, sink);
    sink.add_one(position.side_to_move(), Term::Tempo, 0);
    Stage { phase: phase(position), is_basic_mate: false }
}

/// The terms that need to know what both sides attack.
#[inline(always)]
fn count_interplay(
    position: &Position,
    us: Color,
    ours: &AttackInfo,
    theirs: &AttackInfo,
    passed: Bitboard,
    sink: &mut impl Sink,
) {
    king::attack(position, us, ours, theirs, sink);
    threats::count(position, us, ours, theirs, sink);
    passed::prospects(position, us, passed & position.by_color(us), theirs, sink);
}

#[inline(always)]
fn phase(position: &Position) -> i32 {
    let minors = position.by_role(Role::Knight) | position.by_role(Role::Bishop);
    let rooks = position.by_role(Role::Rook);
    let queens = position.by_role(Role::Queen);
    ((minors.count() + 2 * rooks.count() + 4 * queens.count()) as i32).min(FULL_PHASE)
}
