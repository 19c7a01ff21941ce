//! The match between a candidate and the best network, at a fixed number of nodes.

use std::f64::consts::LN_10;
use std::ops::{AddAssign, Range};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tabiya_board::Game;

use crate::datagen::{self, Adjudication, play_game, random_opening};
use crate::interrupt::Interrupt;
use crate::player::{Player, hard_nodes, node_limits};
use crate::run::Failure;
use crate::scoring::Scorer;
use crate::{random, threads};

/// The results of a match as a pentanomial: how many pairs of games, each from one opening with the
/// colours swapped, brought the candidate 0, ½, 1, 1½ and 2 points.
///
/// ```
/// use tabiya_train::generations::Pairs;
///
/// let pairs = Pairs([10, 40, 100, 60, 20]);
/// assert_eq!(format!("{:.0} ± {:.0}", pairs.elo(), 1.96 * pairs.standard_error()), "30 ± 22");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairs(pub [u32; 5]);

impl Pairs {
    /// The games played.
    pub fn games(&self) -> u64 {
        2 * self.0.iter().map(|&count| u64::from(count)).sum::<u64>()
    }

    /// The candidate's lead, in logistic Elo.
    pub fn elo(&self) -> f64 {
        let score = self.mean(|score| score);
        400.0 * (score / (1.0 - score)).log10()
    }

    /// The standard error of [`elo`](Self::elo).
    pub fn standard_error(&self) -> f64 {
        let mean = self.mean(|score| score);
        let variance = self.mean(|score| (score - mean).powi(2)) / self.weight();
        400.0 / LN_10 * variance.sqrt() / (mean * (1.0 - mean))
    }

    /// The mean of `value` over the pairs' shares of the points. Half a lost pair and half a won
    /// one are added, so that a short or one-sided match still has a finite Elo and an error.
    fn mean(&self, value: impl Fn(f64) -> f64) -> f64 {
        let terms = (0..5)
            .zip(self.0)
            .map(|(half_points, count)| f64::from(count) * value(f64::from(half_points) / 4.0));
        (terms.sum::<f64>() + f64::midpoint(value(0.0), value(1.0))) / self.weight()
    }

    fn weight(&self) -> f64 {
        self.games() as f64 / 2.0 + 1.0
    }
}

impl AddAssign for Pairs {
    fn add_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|index| self.0[index] + other.0[index]);
    }
}

pub(super) struct Match<'a> {
    pub(super) candidate: Player,
    pub(super) best: Player,
    /// Gives the openings and the adjudication.
    pub(super) self_play: &'a datagen::Settings,
    pub(super) nodes: u64,
    pub(super) generation: u32,
    pub(super) interrupt: &'a Interrupt,
}

impl Match<'_> {
    /// Plays the pairs with these numbers. The result does not depend on the threads.
    pub(super) fn play(&self, numbers: Range<u64>, threads: usize) -> Result<Pairs, Failure> {
        let numbers = Mutex::new(numbers);
        let next = || numbers.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || -> Result<Pairs, Failure> {
            let limits = node_limits(self.nodes, hard_nodes(self.nodes));
            let candidate = &mut Scorer::new(&self.candidate, limits.clone())?;
            let best = &mut Scorer::new(&self.best, limits)?;
            let mut pairs = Pairs::default();
            while let Some(number) = next() {
                best.clear();
                let random =
                    &mut random::stream(&[self.self_play.seed, self.generation.into(), number]);
                let opening = random_opening(self.self_play, best, random)?;
                let first = self.half_points(&opening, candidate, best)?;
                let second = 2 - self.half_points(&opening, best, candidate)?;
                pairs.0[first + second] += 1;
            }
            Ok(pairs)
        };
        let mut total = Pairs::default();
        for pairs in threads::run(threads, &work)? {
            total += pairs?;
        }
        Ok(total)
    }

    /// What `mover`, who plays first, wins in one game.
    fn half_points<'s>(
        &self,
        opening: &Game,
        mover: &mut Scorer<'s>,
        other: &mut Scorer<'s>,
    ) -> Result<usize, Failure> {
        mover.clear();
        other.clear();
        let adjudication = Adjudication { win_score: self.self_play.win_score, play_out: false };
        let record = play_game(opening.clone(), &mut [mover, other], adjudication, self.interrupt)?;
        let result = record.result.ok_or("a game has no result")?;
        Ok((2.0 * result.points(opening.position().side_to_move())) as usize)
    }
}
