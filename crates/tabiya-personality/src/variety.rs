//! Not playing the same thing again: in the next game, or in this one.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::Game;
use tabiya_eval::{Guide, RootAdvice};

/// By this move a game has become its own, and chance would only cost points.
const LAST_MOVE: u32 = 20;
/// In thousandths of a point. That is 0.13 in a level game, and about half a pawn in a won one.
const FOR_A_NEW_POSITION: u32 = 30;

/// A guide that varies the choice among nearly equal moves. The default changes nothing.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_eval::{Guide, RootAdvice};
/// use tabiya_personality::Variety;
///
/// let game = Game::default();
/// let mut moves: Vec<_> = game.position().legal_moves().into_iter().map(RootAdvice::new).collect();
/// Variety::default().with_chance(30, 1).advise_root(&game, &mut moves);
/// assert!(moves.iter().all(|advice| advice.favour <= 30));
/// assert!(moves.iter().any(|advice| advice.favour != moves[0].favour));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Variety {
    budget: u32,
    seed: u64,
    avoids_repetition: bool,
}

impl Variety {
    /// Up to move 20, lets chance give up at most `budget` thousandths of a point. Each search draws anew,
    /// and the same `seed` gives the same series of draws.
    #[must_use]
    pub fn with_chance(self, budget: u32, seed: u64) -> Self {
        Self { budget, seed, ..self }
    }

    /// Prefers a move to a new position over one that goes back to an earlier one, the more so the
    /// further ahead it is.
    #[must_use]
    pub fn avoiding_repetition(self, avoids_repetition: bool) -> Self {
        Self { avoids_repetition, ..self }
    }

    /// The most thousandths of a point that chance gives up.
    pub fn budget(&self) -> u32 {
        self.budget
    }
}

impl Guide for Variety {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        let root = game.position();
        if self.budget > 0 && root.fullmove_number() <= LAST_MOVE {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
            self.seed = rng.random();
            for advice in &mut *moves {
                advice.favour = advice.favour.saturating_add(rng.random_range(0..=self.budget));
            }
        }
        if self.avoids_repetition {
            let recent = game.positions().iter().rev().take(root.halfmove_clock() as usize + 1);
            let goes_back = |advice: &RootAdvice| {
                let after = root.play_unchecked(advice.mv);
                recent.clone().any(|earlier| earlier.repeats(&after))
            };
            if moves.iter().any(goes_back) {
                for advice in moves.iter_mut().filter(|advice| !goes_back(advice)) {
                    advice.favour = advice.favour.saturating_add(FOR_A_NEW_POSITION);
                }
            }
        }
    }
}
