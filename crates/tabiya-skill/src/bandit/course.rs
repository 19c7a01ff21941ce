//! How close one game is.

use serde::{Deserialize, Serialize};

use super::exchange::DECIDED;

/// The centipawns at which people score 88%, by Lichess's formula on Tabiya's scale.
const SCALE: f64 = 435.0;
/// The least closeness of a game that is called close. A lead of 325 centipawns has it.
const CLOSE: f64 = 0.6;
/// A game that ends sooner counts as having stayed decided up to this move, or resigning at once
/// after a blunder would make it a close one.
const FULL_GAME: u32 = 40;
/// Every game begins close, so it is not called that before so many exchanges.
const LEAST_FOR_CLOSE: u32 = 15;
/// The result of a game with fewer exchanges says nothing of the player.
const LEAST_FOR_RESULT: u32 = 5;
/// Nor does that of a game which one side began more centipawns ahead than this.
const FAIR_START: f64 = 150.0;

/// What can be said of the game that is being played, or has just ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// It is too early to say.
    Open,
    /// The result stayed open for most of it.
    Close,
    /// One side is far ahead, or was for much of it.
    OneSided,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Course {
    /// The caller's number for the game.
    pub(super) id: u64,
    /// The player's score, in centipawns.
    standing: f64,
    /// The greatest lead that either side has had.
    peak: f64,
    exchanges: u32,
    /// Sums over the exchanges, of the closeness after each and of the opponent's rating.
    closeness: f64,
    opposition: f64,
    /// The player had help, or one side had a head start.
    pub(super) unrated: bool,
    /// The player's, once the game is over.
    pub(super) points: Option<f64>,
}

impl Course {
    pub(super) fn new(id: u64) -> Self {
        Self { id, ..Self::default() }
    }

    pub(super) fn set_standing(&mut self, centipawns: f64) {
        self.standing = centipawns;
        self.peak = self.peak.max(centipawns.abs());
        self.unrated |= self.exchanges == 0 && centipawns.abs() > FAIR_START;
    }

    /// Notes an exchange that gained the player these centipawns, and returns the closeness after it.
    pub(super) fn advance(&mut self, gain: f64, opponent: u32) -> f64 {
        self.standing = (self.standing + gain).clamp(-DECIDED, DECIDED);
        self.peak = self.peak.max(self.standing.abs());
        self.exchanges = self.exchanges.saturating_add(1);
        self.closeness += self.openness();
        self.opposition += f64::from(opponent);
        self.openness()
    }

    /// How open the result is now.
    pub(super) fn openness(&self) -> f64 {
        openness(self.standing)
    }

    /// The points that the player is heading for, if one side is far ahead in a game that goes on.
    pub(super) fn likely_points(&self) -> Option<f64> {
        (self.points.is_none() && self.openness() < CLOSE).then(|| f64::from(self.standing > 0.0))
    }

    /// The mean rating of the opponent, if the result should count.
    pub(super) fn rated_opponent(&self) -> Option<f64> {
        (!self.unrated && self.exchanges >= LEAST_FOR_RESULT)
            .then(|| self.opposition / f64::from(self.exchanges))
    }

    /// The mean closeness after the exchanges.
    pub(super) fn mean(&self) -> f64 {
        if self.exchanges == 0 { 1.0 } else { self.closeness / f64::from(self.exchanges) }
    }

    /// The closeness of the whole game. While it goes on, that is no more than its position's.
    pub(super) fn closeness(&self) -> f64 {
        let Some(points) = self.points else { return self.mean().min(self.openness()) };
        // A stalemate or a perpetual check does not make a lost game a close one.
        let ending = openness(self.peak) * 4.0 * points * (1.0 - points);
        let length = self.exchanges.max(FULL_GAME);
        (self.closeness + ending * f64::from(length - self.exchanges)) / f64::from(length)
    }

    pub(super) fn verdict(&self) -> Verdict {
        if self.closeness() < CLOSE {
            Verdict::OneSided
        } else if self.exchanges >= LEAST_FOR_CLOSE {
            Verdict::Close
        } else {
            Verdict::Open
        }
    }

    pub(super) fn is_possible(&self) -> bool {
        let exchanges = f64::from(self.exchanges);
        self.standing.abs() <= self.peak
            && self.peak <= DECIDED
            && (0.0..=exchanges).contains(&self.closeness)
            && (0.0..=4_000.0 * exchanges).contains(&self.opposition)
            && self.points.is_none_or(|points| (0.0..=1.0).contains(&points))
    }
}

/// `4p(1 - p)`, where the side with this lead expects `p` points.
fn openness(centipawns: f64) -> f64 {
    1.0 - (centipawns / SCALE).tanh().powi(2)
}
