//! The root moves that are most likely to be better than they look, which a guide may have verified.

use std::cmp::Reverse;

use tabiya_board::{Move, Position};

use super::node::Node;
use super::root::RootMove;

/// A move that takes many nodes to refute has nearly worked. This many of them are rivals.
const STUBBORN_MOVES: usize = 2;
/// A sacrifice loses more centipawns than this in the exchange on its square.
const EVEN_EXCHANGE: i32 = 50;

pub(super) struct Rivals(Vec<Move>);

impl Rivals {
    /// Those of the first of `moves`, if the guide cares for them.
    pub(super) fn of(node: &Node<'_>, moves: &[RootMove]) -> Self {
        if node.selectivity.root_depth == 0 {
            return Self(Vec::new());
        }
        Self::among(node.position, moves)
    }

    fn among(position: &Position, moves: &[RootMove]) -> Self {
        let mut others: Vec<_> = moves[1..].iter().collect();
        others.sort_by_key(|root| Reverse(root.nodes));
        let others = others.into_iter().map(|root| root.advice.mv).enumerate();
        let is_rival = |&(rank, mv): &_| rank < STUBBORN_MOVES || is_sacrifice(position, mv);
        Self(others.filter(is_rival).map(|(_, mv)| mv).collect())
    }

    /// The root as `mv` is to be searched from it.
    pub(super) fn node_for<'p>(&self, mut node: Node<'p>, mv: Move) -> Node<'p> {
        let care = &mut node.selectivity;
        let depth = care.root_depth.saturating_mul(if self.0.contains(&mv) { 2 } else { 1 });
        care.quiet_depth = care.quiet_depth.saturating_add(depth);
        care.forcing_depth = care.forcing_depth.saturating_add(depth);
        node
    }
}

fn is_sacrifice(position: &Position, mv: Move) -> bool {
    !position.exchange_at_least(mv, -EVEN_EXCHANGE)
}

#[cfg(test)]
mod tests {
    use tabiya_eval::RootAdvice;

    use super::*;

    #[test]
    fn the_rivals_are_the_two_most_stubborn_moves_and_the_sacrifices() {
        let position: Position = "6k1/6pp/8/8/8/3B4/P6P/6K1 w - - 0 1".parse().unwrap();
        let spent = [("Bc4+", 900), ("a3", 10), ("Bxh7+", 1), ("h4", 30), ("Kf2", 20)];
        let moves = spent.map(|(san, nodes)| {
            let advice = RootAdvice::new(position.parse_san(san).unwrap());
            RootMove { nodes, ..RootMove::new(advice) }
        });
        let rivals = Rivals::among(&position, &moves).0;
        assert_eq!(rivals, [3, 4, 2].map(|index| moves[index].advice.mv));
    }
}
