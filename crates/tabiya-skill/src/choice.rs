//! Choosing a move as a fallible player would.

use std::cmp::Reverse;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Move, MoveKind, Position, Role, Square};
use tabiya_eval::Score;

use crate::Level;

/// A smaller loss is a matter of taste, not a slip.
const LEAST_SLIP: i32 = 60;

/// How a move came to be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChoiceKind {
    /// No move scored better.
    Best,
    /// It was drawn with a chance that falls with its loss.
    Sampled,
    /// It is a deliberate mistake that looks natural.
    Slip,
}

/// The move that a level plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub mv: Move,
    /// Its score.
    pub score: Score,
    /// How it was chosen.
    pub kind: ChoiceKind,
}

impl Level {
    /// Chooses among moves and their scores, given in any order, or gives `None` if none of them is
    /// legal. Only the best [`lines`](Self::lines) count. The scores must be exact: the bounds that
    /// a search for one line leaves on the other moves make blunders look harmless.
    ///
    /// A level that sees a forced win plays it, and never walks into a forced loss that it sees.
    /// Give each move another `seed`: the same one makes the same choice.
    pub fn choose(
        self,
        position: &Position,
        lines: impl IntoIterator<Item = (Move, Score)>,
        seed: u64,
    ) -> Option<Choice> {
        let mut lines: Vec<_> =
            lines.into_iter().filter(|&(mv, _)| position.is_legal(mv)).collect();
        lines.sort_by_key(|&(_, score)| Reverse(score));
        lines.truncate(self.lines(position));
        let &(mv, best) = lines.first()?;
        let first = Choice { mv, score: best, kind: ChoiceKind::Best };
        let parameters = self.parameters();
        if best.is_decisive() || parameters.temperature == 0 {
            return Some(first);
        }
        lines.retain(|(_, score)| !score.is_decisive());
        let loss = |score: Score| best.raw() - score.raw();

        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        if rng.random_ratio(parameters.slip_percent, 100) {
            let is_slip = |score| (LEAST_SLIP..=parameters.slip_limit).contains(&loss(score));
            let weight = |&(mv, score): &_| if is_slip(score) { appeal(position, mv) } else { 0 };
            if let Ok(&(mv, score)) = lines.choose_weighted(rng, weight) {
                return Some(Choice { mv, score, kind: ChoiceKind::Slip });
            }
        }
        let softmax =
            |&(_, score): &_| (-f64::from(loss(score)) / f64::from(parameters.temperature)).exp();
        Some(lines.choose_weighted(rng, softmax).map_or(first, |&(mv, score)| {
            let kind = if score == best { ChoiceKind::Best } else { ChoiceKind::Sampled };
            Choice { mv, score, kind }
        }))
    }
}

/// How tempting a move looks to someone who has not seen the reply.
fn appeal(position: &Position, mv: Move) -> u32 {
    let rank = |square: Square| square.relative_to(position.side_to_move()).rank().index();
    if mv.promotion().is_some_and(|role| role != Role::Queen) {
        0
    } else if position.is_noisy(mv) || position.play_unchecked(mv).in_check() {
        12
    } else if mv.kind() == MoveKind::Castle
        || position.mover(mv).role() != Role::King && rank(mv.to()) > rank(mv.from())
    {
        4
    } else {
        1
    }
}
