//! Threat inputs: one for each way in which a piece can attack or defend another.

use tabiya_board::{Bitboard, Color, Piece, Position, Rank, Role, Square, attacks};

use super::list::InputLists;
use super::view::View;
use crate::architecture::Family;

/// The roles that `attacker` has inputs for.
fn victims(family: Family, attacker: Role) -> &'static [Role] {
    use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
    match (family, attacker) {
        (Family::Pieces, _) | (Family::PawnPairs, King) => &[],
        (Family::Threats, Pawn) => &[Pawn, Knight, Rook],
        (Family::Threats, Knight | Queen) => &[Pawn, Knight, Bishop, Rook, Queen, King],
        (Family::Threats, Bishop | Rook) => &[Pawn, Knight, Bishop, Rook, King],
        (Family::Threats, King) | (Family::PawnPairs, Bishop | Rook) => {
            &[Pawn, Knight, Bishop, Rook]
        }
        (Family::PawnPairs, Pawn) => &[Knight, Rook],
        (Family::PawnPairs, Knight | Queen) => &[Pawn, Knight, Bishop, Rook, Queen],
    }
}

/// The inputs of one attacker and one victim: one for each pair of squares that the attack can join.
#[derive(Clone, Copy, Default)]
struct Pairing {
    first: u32,
    /// Whether there is an input when the victim's square is the lower one, and the higher one.
    counts: [bool; 2],
}

/// What an attacker reaches from one square of an empty board.
#[derive(Clone, Copy, Default)]
struct Reach {
    targets: u64,
    /// The number of its targets from all lower squares.
    before: u32,
}

/// Numbers the threats of one family. The tables have the viewer as White.
pub(super) struct Threats {
    pairings: [[Pairing; 12]; 12],
    reach: [[Reach; 64]; 12],
}

impl Threats {
    pub(super) fn new(family: Family) -> Self {
        let mut pairings = [[Pairing::default(); 12]; 12];
        let mut reach = [[Reach::default(); 64]; 12];
        let mut first = 0;
        for attacker in Piece::ALL {
            let is_pawn = attacker.role() == Role::Pawn;
            let mut size = 0;
            for from in Square::ALL {
                if !(is_pawn && matches!(from.rank(), Rank::First | Rank::Eighth)) {
                    let targets = attacks::of(attacker, from, Bitboard::EMPTY);
                    reach[attacker.index()][from.index()] =
                        Reach { targets: targets.0, before: size };
                    size += targets.count();
                }
            }
            for color in Color::ALL {
                for &role in victims(family, attacker.role()) {
                    // Two pieces that attack each other have one input, from the higher square.
                    let is_mutual =
                        role == attacker.role() && !(is_pawn && color == attacker.color());
                    pairings[attacker.index()][Piece::new(color, role).index()] =
                        Pairing { first, counts: [true, !is_mutual] };
                    first += size;
                }
            }
        }
        debug_assert_eq!(first as usize, family.threat_inputs());
        Self { pairings, reach }
    }

    /// Lists every threat by the pieces on `squares`.
    #[inline(always)]
    pub(super) fn list_from(
        &self,
        position: &Position,
        squares: Bitboard,
        views: [View; 2],
        lists: &mut InputLists,
    ) {
        for from in squares & position.occupied() {
            self.list(position, from, targets(position, from), views, lists);
        }
    }

    /// Lists how the threats change for the pieces that stay where they are.
    ///
    /// Only a piece that attacks a changed square is affected: its victim there is replaced, or its
    /// ray opens or closes. It attacks the nearest such square in both positions, so asking one of
    /// them finds it.
    #[inline(always)]
    pub(super) fn list_bystanders(
        &self,
        [old, new]: [&Position; 2],
        changed: Bitboard,
        views: [View; 2],
        [removed, added]: &mut [InputLists; 2],
    ) {
        let mut bystanders = Bitboard::EMPTY;
        for square in changed {
            bystanders |= old.attackers(square, old.occupied());
        }
        for from in bystanders & !changed {
            let (before, after) = (targets(old, from), targets(new, from));
            let kept = before & after & !changed;
            self.list(old, from, before ^ kept, views, removed);
            self.list(new, from, after ^ kept, views, added);
        }
    }

    /// Lists the threats by the piece on `from` against the pieces on `targets`.
    #[inline(always)]
    fn list(
        &self,
        position: &Position,
        from: Square,
        targets: Bitboard,
        views: [View; 2],
        lists: &mut InputLists,
    ) {
        let Some(attacker) = position.piece_at(from) else { return };
        for to in targets {
            let Some(victim) = position.piece_at(to) else { continue };
            for viewer in Color::ALL {
                let view = views[viewer.index()];
                let (attacker, victim) = (view.piece(attacker).index(), view.piece(victim).index());
                let (from, to) = (view.square(from), view.square(to));
                let (pairing, reach) =
                    (&self.pairings[attacker][victim], &self.reach[attacker][from]);
                let place = reach.before + (reach.targets & ((1 << to) - 1)).count_ones();
                lists.push_if(
                    pairing.counts[usize::from(from < to)],
                    viewer,
                    pairing.first + place,
                );
            }
        }
    }
}

/// The pieces of either colour that the piece on `from` attacks.
#[inline(always)]
fn targets(position: &Position, from: Square) -> Bitboard {
    match position.piece_at(from) {
        Some(piece) => attacks::of(piece, from, position.occupied()) & position.occupied(),
        None => Bitboard::EMPTY,
    }
}
