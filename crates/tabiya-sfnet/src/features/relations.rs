//! The inputs that relate two pieces: threats, and pawn pairs where the family has them.

use tabiya_board::{Bitboard, Color, Position};

use super::list::InputLists;
use super::pawn_pairs;
use super::threats::Threats;
use super::view::View;
use crate::architecture::Family;

/// Numbers one family's threats and pawn pairs.
pub(crate) struct Relations {
    threats: Threats,
    /// The number of the first pawn pair input, if there are any.
    first_pair: Option<u32>,
}

impl Relations {
    /// `None` for a family that has only piece inputs.
    pub(crate) fn new(family: Family) -> Option<Box<Self>> {
        let first_pair = (family.pair_inputs() > 0).then_some(family.threat_inputs() as u32);
        (family.relation_inputs() > 0)
            .then(|| Box::new(Self { threats: Threats::new(family), first_pair }))
    }

    /// Fills `lists` with all the inputs of `position`.
    #[inline(always)]
    pub(crate) fn list_all(&self, position: &Position, lists: &mut InputLists) {
        self.list_on(position, Bitboard::FULL, views(position), lists);
    }

    /// Fills `lists` with the inputs that only `old` has and those that only `new` has, in the
    /// views of `new`. An input of both may be in both lists.
    #[inline(always)]
    pub(crate) fn list_changes(
        &self,
        [old, new]: [&Position; 2],
        changed: Bitboard,
        lists: &mut [InputLists; 2],
    ) {
        let views = views(new);
        self.list_on(old, changed, views, &mut lists[0]);
        self.list_on(new, changed, views, &mut lists[1]);
        self.threats.list_bystanders([old, new], changed, views, lists);
    }

    /// Fills `lists` with the threats by the pieces on `squares`, and the pairs that they are in.
    #[inline(always)]
    fn list_on(
        &self,
        position: &Position,
        squares: Bitboard,
        views: [View; 2],
        lists: &mut InputLists,
    ) {
        lists.clear();
        self.threats.list_from(position, squares, views, lists);
        if let Some(first) = self.first_pair {
            pawn_pairs::list(position, squares, first, views, lists);
        }
    }
}

#[inline(always)]
fn views(position: &Position) -> [View; 2] {
    [View::of_relations(Color::White, position), View::of_relations(Color::Black, position)]
}
