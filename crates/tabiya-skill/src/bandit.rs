//! Finding the level that suits a player.

use serde::{Deserialize, Serialize};
use tabiya_eval::Score;

use crate::Level;

const FORMAT: &str = "tabiya-bandit";
const VERSION: u32 = 1;

/// Beyond this many centipawns a game is decided, and more or less of an advantage means nothing.
const DECIDED: i32 = 1_000;
/// The loss, in centipawns, that halves a move's quality.
const HALVING_LOSS: f64 = 100.0;
/// A move better by this much quality wins its exchange outright, so one blunder weighs no more
/// than the loss of a piece.
const WINNING_MARGIN: f64 = 0.75;
/// The exchanges that every arm must have had before any suggestion.
const LEAST_PULLS: u32 = 4;
/// The exchanges at a level before the next is suggested: about a game, since one lopsided game
/// would otherwise carry the player several levels away.
const LEAST_STAY: u32 = 40;
/// How much better than keeping the level another arm must fit.
const CLEAR_LEAD: f64 = 0.02;
/// By how many standard errors one side must be ahead over all arms.
const CLEAR_IMBALANCE: f64 = 1.25;
/// At this many exchanges all tallies are halved, so that a player who improves is followed.
const MEMORY: u32 = 400;

/// A move's quality: 1 if it is as good as the best, 1/2 if it loses a pawn, and towards 0 for
/// more. Both scores are for the side that moved, and should come from equal searches.
pub fn quality(best: Score, played: Score) -> f64 {
    let bounded = |score: Score| score.raw().clamp(-DECIDED, DECIDED);
    HALVING_LOSS / (HALVING_LOSS + f64::from((bounded(best) - bounded(played)).max(0)))
}

/// One of the bandit's three choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arm {
    /// The level below.
    Easier,
    /// The present level.
    Keep,
    /// The level above.
    Harder,
}

/// What the bandit knows of one arm.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArmReport {
    /// The arm.
    pub arm: Arm,
    /// The level that it stands for.
    pub level: Level,
    /// The exchanges played at that level.
    pub pulls: u32,
    /// Its mean reward, from 0 to 1: how far those exchanges bear it out. An even record gives 1/2,
    /// and no record 0.
    pub fit: f64,
    /// How evenly its exchanges went, from 0 for one-sided, or for no record, to 1.
    pub closeness: f64,
    /// UCB1's bonus for exploration, `sqrt(2 ln(all pulls) / pulls)`; infinite before the first pull.
    pub bonus: f64,
}

/// The exchanges at one level. Each has an outcome from -1, lost by the player, to 1, won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tally {
    pulls: u32,
    sum: f64,
    squares: f64,
}

impl Tally {
    fn is_possible(&self) -> bool {
        // Rounding may take a sum a hair past the number of its terms.
        let most = f64::from(self.pulls) + 1e-6;
        self.pulls <= MEMORY && self.sum.abs() <= most && (0.0..=most).contains(&self.squares)
    }

    fn halve(&mut self) {
        let pulls = self.pulls.div_ceil(2);
        let kept = f64::from(pulls) / f64::from(self.pulls.max(1));
        *self = Self { pulls, sum: self.sum * kept, squares: self.squares * kept };
    }
}

/// A UCB1 bandit over three arms: the player's level and its two neighbours.
///
/// A pull is one exchange: the [`opponent`](Self::opponent) moves at the arm's level, the player
/// replies, and [`record`](Self::record) compares the two moves. Only that arm learns from it.
/// *Harder* is rewarded when the player outplays even the level above, *easier* when the player is
/// outplayed even by the level below, and *keep* as far as its exchanges balance out. The next pull
/// goes to the arm with the highest sum of mean reward and bonus, so a level that has been tried
/// less is tried again.
///
/// The state serialises, and is checked when it is read back.
///
/// ```
/// use tabiya_skill::{Bandit, Level};
///
/// let level = Level::nearest(900);
/// let mut bandit = Bandit::new(level);
/// for _ in 0..50 {
///     // The player finds the best move each time, and the opponent loses a pawn.
///     bandit.record(1.0, 0.5);
/// }
/// assert_eq!(bandit.suggestion(), level.harder());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Bandit {
    level: Level,
    automatic: bool,
    /// The exchanges since the level last changed.
    stay: u32,
    /// Indexed by [`Arm`].
    tallies: [Tally; 3],
}

impl Bandit {
    /// A bandit that knows nothing of the player, and only suggests.
    pub fn new(level: Level) -> Self {
        Self { level, automatic: false, stay: 0, tallies: Default::default() }
    }

    /// The level that the player is at.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Moves to another level, keeping what is known of those that remain arms.
    pub fn set_level(&mut self, level: Level) {
        let known: Vec<_> =
            self.arms().map(|old| (old.level, self.tallies[old.arm as usize])).collect();
        if std::mem::replace(&mut self.level, level) != level {
            self.stay = 0;
        }
        self.tallies = [Arm::Easier, Arm::Keep, Arm::Harder].map(|arm| {
            let old = known.iter().find(|&&(level, _)| Some(level) == self.level_of(arm));
            old.map(|&(_, tally)| tally).unwrap_or_default()
        });
    }

    /// Whether [`record`](Self::record) follows suggestions by itself.
    pub fn is_automatic(&self) -> bool {
        self.automatic
    }

    /// Switches automatic changes of level on or off.
    pub fn set_automatic(&mut self, automatic: bool) {
        self.automatic = automatic;
    }

    /// The arms from easier to harder. At either end of the ladder there are only two.
    pub fn arms(&self) -> impl Iterator<Item = ArmReport> {
        [Arm::Easier, Arm::Keep, Arm::Harder]
            .into_iter()
            .filter_map(|arm| Some(self.report(arm, self.level_of(arm)?)))
    }

    /// The level to play the next move at. It stays the same until the next
    /// [`record`](Self::record) or [`set_level`](Self::set_level).
    pub fn opponent(&self) -> Level {
        self.best_by(|arm| arm.fit + arm.bonus).level
    }

    /// Notes the [`quality`] of a move by the [`opponent`](Self::opponent) and of the player's
    /// reply, and returns the new level if it has changed automatically. Leave out exchanges with a
    /// book move or a hint. A quality outside 0 to 1 is ignored.
    pub fn record(&mut self, player_quality: f64, opponent_quality: f64) -> Option<Level> {
        if ![player_quality, opponent_quality].iter().all(|value| (0.0..=1.0).contains(value)) {
            return None;
        }
        let outcome = ((player_quality - opponent_quality) / WINNING_MARGIN).clamp(-1.0, 1.0);
        let tally = &mut self.tallies[self.best_by(|arm| arm.fit + arm.bonus).arm as usize];
        tally.pulls += 1;
        tally.sum += outcome;
        tally.squares += outcome * outcome;
        self.stay = self.stay.saturating_add(1);
        if self.pulls() >= MEMORY {
            self.tallies.iter_mut().for_each(Tally::halve);
        }
        let level = self.suggestion().filter(|_| self.automatic)?;
        self.set_level(level);
        Some(level)
    }

    /// The neighbouring level, if it clearly suits the player better: its arm has the best fit by a
    /// margin, and all the exchanges together lean its way by more than chance explains.
    pub fn suggestion(&self) -> Option<Level> {
        let leader = self.best_by(|arm| arm.fit);
        let direction = match leader.arm {
            Arm::Easier => -1.0,
            Arm::Keep => return None,
            Arm::Harder => 1.0,
        };
        // Each arm counts alike, or the one that was pulled most would tilt the balance.
        let (mut balance, mut variance) = (0.0, 0.0);
        for Tally { pulls, sum, squares } in self.tallies.into_iter().filter(|it| it.pulls > 0) {
            balance += sum / f64::from(pulls);
            variance += squares / f64::from(pulls).powi(2);
        }
        let is_clear = self.stay >= LEAST_STAY
            && self.arms().all(|arm| arm.pulls >= LEAST_PULLS)
            && leader.fit >= self.report(Arm::Keep, self.level).fit + CLEAR_LEAD
            && direction * balance > CLEAR_IMBALANCE * variance.sqrt();
        is_clear.then_some(leader.level)
    }

    fn pulls(&self) -> u32 {
        self.tallies.iter().map(|tally| tally.pulls).sum()
    }

    fn level_of(&self, arm: Arm) -> Option<Level> {
        match arm {
            Arm::Easier => self.level.easier(),
            Arm::Keep => Some(self.level),
            Arm::Harder => self.level.harder(),
        }
    }

    fn report(&self, arm: Arm, level: Level) -> ArmReport {
        let Tally { pulls, sum, .. } = self.tallies[arm as usize];
        if pulls == 0 {
            return ArmReport { arm, level, pulls, fit: 0.0, closeness: 0.0, bonus: f64::INFINITY };
        }
        let support = match arm {
            Arm::Easier => -sum,
            Arm::Keep => -sum.abs(),
            Arm::Harder => sum,
        };
        let fit = f64::midpoint(1.0, support / f64::from(pulls)).clamp(0.0, 1.0);
        let bonus = (2.0 * f64::from(self.pulls()).ln() / f64::from(pulls)).sqrt();
        let closeness = (1.0 - sum.abs() / f64::from(pulls)).max(0.0);
        ArmReport { arm, level, pulls, fit, closeness, bonus }
    }

    /// Ties go to keeping the level.
    fn best_by(&self, value: impl Fn(&ArmReport) -> f64) -> ArmReport {
        let keep = self.report(Arm::Keep, self.level);
        self.arms().fold(keep, |best, arm| if value(&arm) > value(&best) { arm } else { best })
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    level: Level,
    automatic: bool,
    stay: u32,
    arms: [Tally; 3],
}

impl From<Bandit> for Stored {
    fn from(Bandit { level, automatic, stay, tallies }: Bandit) -> Self {
        Self { format: FORMAT.into(), version: VERSION, level, automatic, stay, arms: tallies }
    }
}

impl TryFrom<Stored> for Bandit {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        let Stored { format, version, level, automatic, stay, arms } = stored;
        if format != FORMAT {
            Err(format!("this is not a bandit's state, whose format is {FORMAT}"))
        } else if version != VERSION {
            Err(format!("the state has version {version}, and this release reads {VERSION}"))
        } else if !arms.iter().all(Tally::is_possible) {
            Err("the bandit's counts are impossible".into())
        } else {
            Ok(Self { level, automatic, stay, tallies: arms })
        }
    }
}
