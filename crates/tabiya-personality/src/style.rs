//! What each class prefers.

use tabiya_board::{Color, Move, Position};
use tabiya_eval::{Score, Selectivity};

use crate::Class;
use crate::features::{
    FULL_FORCE, blocked_pawns, force, king_danger, material, pieces, weak_pawns,
};

/// Centipawns that a style adds to its own side's score on a full board. All but `pawn_structure` fade as
/// pieces are exchanged, since an ending has its own laws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StyleTerms {
    /// For each point of danger to the other king.
    attack: i32,
    /// Against each point of danger to its own.
    king_safety: i32,
    /// For each pawn's worth of material ahead.
    material: i32,
    /// For keeping the pieces on.
    keep_pieces: i32,
    /// For each pair of pawns that block each other.
    blocked_pawns: i32,
    /// For each weak pawn fewer than the opponent has.
    pawn_structure: i32,
    /// For a sacrifice at the root, and half for a check.
    sacrifice: i32,
}

/// A style gives up or grabs at most this many pawns' worth on principle.
const MATERIAL_AT_STAKE: i32 = 3;

impl StyleTerms {
    const NONE: Self = Self {
        attack: 0,
        king_safety: 0,
        material: 0,
        keep_pieces: 0,
        blocked_pawns: 0,
        pawn_structure: 0,
        sacrifice: 0,
    };
    const TAL: Self = Self {
        attack: 12,
        material: -40,
        keep_pieces: 30,
        blocked_pawns: -6,
        sacrifice: 80,
        ..Self::NONE
    };
    const CAPABLANCA: Self = Self { keep_pieces: -20, pawn_structure: 8, ..Self::NONE };
    const PETROSIAN: Self = Self {
        attack: -3,
        king_safety: 8,
        material: 25,
        blocked_pawns: 18,
        pawn_structure: 4,
        sacrifice: -50,
        ..Self::NONE
    };

    pub(crate) const fn of(class: Class) -> Self {
        match class {
            Class::Petrosian => Self::PETROSIAN,
            Class::PetrosianCapablanca => Self::PETROSIAN.mixed(Self::CAPABLANCA),
            Class::Capablanca => Self::CAPABLANCA,
            Class::CapablancaTal => Self::CAPABLANCA.mixed(Self::TAL),
            Class::Tal => Self::TAL,
        }
    }

    const fn mixed(self, other: Self) -> Self {
        Self {
            attack: self.attack.midpoint(other.attack),
            king_safety: self.king_safety.midpoint(other.king_safety),
            material: self.material.midpoint(other.material),
            keep_pieces: self.keep_pieces.midpoint(other.keep_pieces),
            blocked_pawns: self.blocked_pawns.midpoint(other.blocked_pawns),
            pawn_structure: self.pawn_structure.midpoint(other.pawn_structure),
            sacrifice: self.sacrifice.midpoint(other.sacrifice),
        }
    }

    /// The centipawns by which `us` likes `position` more than the evaluator does.
    #[inline(always)]
    pub(crate) fn bonus(&self, position: &Position, us: Color) -> i32 {
        let lead = material(position, us) - material(position, !us);
        let fading = self.attack * king_danger(position, !us)
            - self.king_safety * king_danger(position, us)
            + self.material * lead.clamp(-MATERIAL_AT_STAKE, MATERIAL_AT_STAKE)
            + self.blocked_pawns * blocked_pawns(position)
            + self.keep_pieces;
        fading * force(position) / FULL_FORCE
            + self.pawn_structure * (weak_pawns(position, !us) - weak_pawns(position, us))
    }

    /// The centipawns by which `mv` may be worse than another move and still be played.
    pub(crate) fn bias(&self, root: &Position, mv: Move) -> i32 {
        let Ok(after) = root.play(mv) else { return 0 };
        let halves = 2 * i32::from(!root.exchange_at_least(mv, 0)) + i32::from(after.in_check());
        self.sacrifice * halves * force(root) / (2 * FULL_FORCE)
    }
}

/// The largest score of the class [`Class::Capablanca`], in centipawns.
const LEVEL: i32 = (Class::BOUNDARIES[2] * 100 - 1) / Class::PAWN;

/// The [`pieces`] halfway between a pawn ending and a full board.
const HALF_OF_THE_PIECES: i32 = 9;

/// A lead counts for more the more pieces there are, so the side ahead keeps its attackers and the
/// side behind exchanges them.
///
/// Only the part beyond a level score changes, which leaves no jump between classes for the search
/// to chase.
#[inline(always)]
pub(crate) fn press_or_simplify(position: &Position, score: Score) -> Score {
    let lead = score.raw() - score.raw().clamp(-LEVEL, LEVEL);
    Score::cp(score.raw() + lead * (pieces(position) - HALF_OF_THE_PIECES) / 256)
}

/// How a side of this class spends its search, `strength` times as markedly as in automatic play.
///
/// Tal looks deeper into checks and captures. Petrosian looks deeper into quiet defences and trusts
/// static scores less. Capablanca, in no hurry, drops late quiet moves sooner.
pub(crate) fn selectivity(class: Class, strength: i16) -> Selectivity {
    let (margin, quiet_depth, forcing_depth) = match class {
        Class::Petrosian => (2, 12, 0),
        Class::PetrosianCapablanca => (1, 0, 0),
        Class::Capablanca => (0, -12, 0),
        Class::CapablancaTal => (0, -6, 48),
        Class::Tal => (0, 0, 96),
    };
    let mut selectivity = Selectivity::default();
    selectivity.margin = strength * margin;
    selectivity.quiet_depth = strength * quiet_depth;
    selectivity.forcing_depth = strength * forcing_depth;
    selectivity
}
