//! Rehearsing a repertoire.

mod progress;

use std::collections::HashSet;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;
use tabiya_board::{Color, Game, Move, Position};

pub use progress::Progress;

use crate::repertoire::Repertoire;

/// Plays the other side of a repertoire, and checks the player's moves.
///
/// The other side chooses by the moves' frequencies, but heads for a missed position when one is
/// due. All that changes is in the game and the [`Progress`].
///
/// ```
/// use tabiya_board::{Color, Game};
/// use tabiya_book::{Drill, Progress, Repertoire, Step};
///
/// let mut repertoire = Repertoire::default();
/// repertoire.add(&"1. e4 (1. d4 Nf6) 1... c5 *".parse()?);
/// let (drill, mut progress) = (Drill::new(&repertoire, Color::Black), Progress::default());
///
/// let mut game = Game::from(drill.start(&progress, 7).unwrap());
/// let Step::Reply(mv) = drill.step(&game, &progress, 7) else { panic!() };
/// game.play(mv)?;
/// assert_eq!(drill.step(&game, &progress, 7), Step::Ask);
/// let guess = game.position().parse_san("h5")?;
/// assert!(!drill.answer(game.position(), guess, &mut progress).is_right);
/// assert_eq!(drill.summary(&progress).missed, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Drill<'a> {
    repertoire: &'a Repertoire,
    side: Color,
}

/// What comes next in a [`Drill`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The player is to find the move.
    Ask,
    /// The other side plays this.
    Reply(Move),
    /// The line is over.
    End,
}

/// The verdict on a player's move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Whether it is one of the expected moves.
    pub is_right: bool,
    /// The repertoire's moves in the position.
    pub expected: Vec<Move>,
}

/// How far a player has come with a repertoire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The positions that can be asked: the sum of the other three.
    pub positions: usize,
    /// Those that never were.
    pub new: usize,
    /// Those that were missed and are still to come back.
    pub missed: usize,
    /// The rest.
    pub known: usize,
}

impl<'a> Drill<'a> {
    /// A drill in which the player has `side`.
    pub fn new(repertoire: &'a Repertoire, side: Color) -> Self {
        Self { repertoire, side }
    }

    /// The position in which the next line begins, or `None` if there is nothing to ask.
    pub fn start(&self, progress: &Progress, seed: u64) -> Option<Position> {
        let starts = self.repertoire.starts().into_iter();
        let starts = starts.filter(|start| self.is_asked(start) || !self.replies(start).is_empty());
        self.draw(starts.map(|&start| (start, start, 1.0)).collect(), progress, seed)
    }

    /// What follows the moves of `game`. The same `seed` gives the same line.
    pub fn step(&self, game: &Game, progress: &Progress, seed: u64) -> Step {
        let position = game.position();
        if game.occurrences() > 1 {
            Step::End
        } else if self.is_asked(position) {
            Step::Ask
        } else {
            // Without the key, one seed would make the same draw at every move.
            let reply = self.draw(self.replies(position), progress, seed ^ position.key().0);
            reply.map_or(Step::End, Step::Reply)
        }
    }

    /// Judges the player's move, and records it if the position is one that the drill asks.
    pub fn answer(&self, position: &Position, mv: Move, progress: &mut Progress) -> Answer {
        self.judge(position, Some(mv), progress)
    }

    /// The moves to play, for a player who gives up. It counts as a miss.
    pub fn reveal(&self, position: &Position, progress: &mut Progress) -> Vec<Move> {
        self.judge(position, None, progress).expected
    }

    fn judge(&self, position: &Position, mv: Option<Move>, progress: &mut Progress) -> Answer {
        let expected: Vec<_> = self.repertoire.advice(position).iter().map(|&(mv, _)| mv).collect();
        let is_right = mv.is_some_and(|mv| expected.contains(&mv));
        if self.is_asked(position) {
            progress.record(position, is_right);
        }
        Answer { is_right, expected }
    }

    /// Counts the repertoire's positions by what the player has made of them.
    pub fn summary(&self, progress: &Progress) -> Summary {
        let (mut summary, mut seen) = (Summary::default(), HashSet::new());
        for start in self.repertoire.starts() {
            let reached = self.repertoire.reach(start, Some(self.side), &mut seen);
            for position in reached.iter().filter(|position| self.is_asked(position)) {
                summary.positions += 1;
                *match progress.card(position).map(|card| card.due) {
                    None => &mut summary.new,
                    Some(Some(_)) => &mut summary.missed,
                    Some(None) => &mut summary.known,
                } += 1;
            }
        }
        summary
    }

    fn is_asked(&self, position: &Position) -> bool {
        position.side_to_move() == self.side && self.repertoire.advises(position)
    }

    /// The other side's moves that have an answer, with the positions after them and their shares.
    fn replies(&self, position: &Position) -> Vec<(Move, Position, f64)> {
        let moves = self.repertoire.frequencies(position).into_iter();
        let moves = moves.map(|(mv, share)| (mv, position.play_unchecked(mv), share));
        moves.filter(|(_, next, _)| self.is_asked(next)).collect()
    }

    /// Draws by weight, among the ways to the position that has been due for longest if any is.
    fn draw<T: Copy>(
        &self,
        mut ways: Vec<(T, Position, f64)>,
        progress: &Progress,
        seed: u64,
    ) -> Option<T> {
        if progress.has_due() {
            let due_since = |from| {
                let reached = self.repertoire.reach(from, Some(self.side), &mut HashSet::new());
                let asked = reached.iter().filter(|position| self.is_asked(position));
                asked.filter_map(|position| progress.due_since(position)).min().unwrap_or(u64::MAX)
            };
            let times: Vec<_> = ways.iter().map(|(_, from, _)| due_since(from)).collect();
            let earliest = *times.iter().min()?;
            let pairs = ways.into_iter().zip(times);
            ways = pairs.filter(|&(_, time)| time == earliest).map(|(way, _)| way).collect();
        }
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        ways.choose_weighted(rng, |&(_, _, weight)| weight).ok().map(|&(way, ..)| way)
    }
}
