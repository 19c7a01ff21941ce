//! The moves that each champion likes. Only the root's moves are judged, so a look costs nothing.

use tabiya_board::{Move, Position, Role};

use crate::Class;
use crate::features::{
    FULL_FORCE, blocked_pawns, counterplay, force, king_danger, offers_exchange, weak_pawns,
};

/// The appeal of a move on which a style spends its whole budget. The least is zero.
const FULL_APPEAL: i32 = 100;
/// An exchange on a square that loses this many centipawns gives up more than a pawn.
const SACRIFICE: i32 = 200;
/// An exchange that wins or loses less is an even one.
const EVEN: i32 = 60;
/// After this many plies without a capture or pawn move, progress counts for more than any style.
const PATIENCE: i32 = 30;

/// The thousandths of a point that `class` gives up for each of `moves`, at `strength` from 0 to 100.
pub(crate) fn favours(class: Class, strength: u32, root: &Position, moves: &[Move]) -> Vec<u32> {
    let champions: &[Champion] = match class {
        Class::Petrosian => &[Champion::Petrosian],
        Class::PetrosianCapablanca => &[Champion::Petrosian, Champion::Capablanca],
        Class::Capablanca => &[Champion::Capablanca],
        Class::CapablancaTal => &[Champion::Capablanca, Champion::Tal],
        Class::Tal => &[Champion::Tal],
    };
    // An ending has its own laws, so a style fades once half of the pieces are gone.
    let pieces = f64::from((2 * force(root)).min(FULL_FORCE)) / f64::from(FULL_FORCE);
    let idleness = f64::from(root.halfmove_clock()) / f64::from(PATIENCE);
    let scale = pieces * (1.0 - idleness).max(0.0) * f64::from(strength) / 100.0;

    let mut favours = vec![0.0; moves.len()];
    for champion in champions {
        let budget = scale * champion.budget() / champions.len() as f64;
        for (favour, appeal) in favours.iter_mut().zip(champion.appeals(root, moves)) {
            *favour += budget * f64::from(appeal.clamp(0, FULL_APPEAL)) / f64::from(FULL_APPEAL);
        }
    }
    favours.into_iter().map(|favour| favour as u32).collect()
}

#[derive(Clone, Copy)]
enum Champion {
    Tal,
    Capablanca,
    Petrosian,
}

impl Champion {
    /// In thousandths of a point, at full strength. A sound sacrifice is rare, and a quiet preference
    /// is paid for at every move.
    fn budget(self) -> f64 {
        match self {
            Self::Tal => 300.0,
            Self::Capablanca | Self::Petrosian => 100.0,
        }
    }

    fn appeals(self, root: &Position, moves: &[Move]) -> Vec<i32> {
        match self {
            Self::Tal => moves.iter().map(|&mv| tal(root, mv)).collect(),
            Self::Capablanca => moves.iter().map(|&mv| capablanca(root, mv)).collect(),
            Self::Petrosian => petrosian(root, moves),
        }
    }
}

fn exchanges_pieces(root: &Position, mv: Move) -> bool {
    root.captured(mv).is_some_and(|role| role != Role::Pawn) && root.exchange_value(mv).abs() < EVEN
}

/// Sacrifices, checks and pieces near the other king, and no exchanges.
fn tal(root: &Position, mv: Move) -> i32 {
    let (after, them) = (root.play_unchecked(mv), !root.side_to_move());
    let offered = match -root.exchange_value(mv) {
        // Giving up a piece to get out of check is no attack.
        _ if root.in_check() => 0,
        SACRIFICE.. => FULL_APPEAL,
        EVEN.. => 30,
        _ => 0,
    };
    let attack = (king_danger(&after, them) - king_danger(root, them)).clamp(-3, 5);
    let keeps_pieces = i32::from(!exchanges_pieces(root, mv));
    offered + 2 * attack + 10 * i32::from(after.in_check()) + 10 * keeps_pieces
}

/// Exchanges, offered or made, and the better pawns for the ending that follows.
fn capablanca(root: &Position, mv: Move) -> i32 {
    let (after, us) = (root.play_unchecked(mv), root.side_to_move());
    let pawns = |position| weak_pawns(position, !us) - weak_pawns(position, us);
    let exchange = if exchanges_pieces(root, mv) {
        85
    } else {
        40 * i32::from(root.exchange_at_least(mv, 0) && offers_exchange(&after, mv.to()))
    };
    15 + exchange + 15 * (pawns(&after) - pawns(root))
}

/// Prophylaxis: the moves that leave the opponent least to do, and his own king safe.
fn petrosian(root: &Position, moves: &[Move]) -> Vec<i32> {
    let us = root.side_to_move();
    let worry = |&mv: &Move| {
        let after = root.play_unchecked(mv);
        // A check only puts the opponent's plans off, and a sacrifice invites them.
        (!after.in_check() && root.exchange_at_least(mv, -EVEN))
            .then(|| counterplay(&after) + 2 * king_danger(&after, us) - 3 * blocked_pawns(&after))
    };
    let worries: Vec<_> = moves.iter().map(worry).collect();
    let least = worries.iter().flatten().min().copied().unwrap_or(0);
    let appeal = |worry: Option<i32>| worry.map_or(0, |worry| FULL_APPEAL - 6 * (worry - least));
    worries.into_iter().map(appeal).collect()
}
