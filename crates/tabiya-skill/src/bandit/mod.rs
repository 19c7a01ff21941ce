//! Finding the level that suits a player.

mod course;
mod exchange;
mod stored;

use serde::{Deserialize, Serialize};
use tabiya_board::Game;
use tabiya_eval::Score;
use tabiya_human::Model;

use self::course::Course;
pub use self::course::Verdict;
pub use self::exchange::quality;
use self::stored::Stored;
use crate::{Estimate, Level};

/// The exchanges at a level before another is suggested in the middle of a game.
const LEAST_STAY: u32 = 15;
/// By how many standard deviations the estimate must differ from the level's rating.
const CLEAR_GAP: f64 = 0.5;
/// With a smaller standard deviation, an estimate owes little to its prior.
const SETTLED: f64 = 225.0;
/// At this many pulls all tallies are halved, so that a player who improves is followed.
const MEMORY: u32 = 400;
/// For the same reason the estimate rests on no more moves than those of about 25 games.
const MOVES_REMEMBERED: f64 = 800.0;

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

impl Arm {
    const ALL: [Self; 3] = [Self::Easier, Self::Keep, Self::Harder];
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
    /// Its mean reward: how close the game was after those exchanges, from 0, also for no record, to 1.
    pub fit: f64,
    /// What to show a player: the fit, but no more than the closeness of the present game.
    pub closeness: f64,
    /// UCB1's bonus for exploration, `sqrt(2 ln(all pulls) / pulls)`; infinite before the first pull.
    pub bonus: f64,
}

/// The exchanges at one level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tally {
    pulls: u32,
    /// The sums of the rewards from earlier games, and from the present one.
    earlier: f64,
    present: f64,
}

impl Tally {
    fn is_possible(&self) -> bool {
        // Rounding may take a sum a hair past the number of its terms.
        self.pulls <= MEMORY
            && self.earlier.min(self.present) >= 0.0
            && self.earlier + self.present <= f64::from(self.pulls) + 1e-6
    }

    fn halve(&mut self) {
        let pulls = self.pulls.div_ceil(2);
        let kept = f64::from(pulls) / f64::from(self.pulls.max(1));
        *self = Self { pulls, earlier: self.earlier * kept, present: self.present * kept };
    }
}

/// A coach: it [estimates](Estimate) the player's rating and suggests the level nearest to it, however far
/// that is. Around the level, UCB1 chooses for each move among three arms: easier, keep and harder.
///
/// A pull is one exchange: the [`opponent`](Self::opponent) moves at the arm's level, and the player
/// replies. Its reward is how close the game then is, so a one-sided game rewards no arm.
///
/// | When | Call |
/// |---|---|
/// | A game starts | [`begin`](Self::begin) |
/// | The player has replied | [`observe`](Self::observe), [`record`](Self::record), and then [`set_standing`](Self::set_standing) |
/// | The player had help with it | [`note_help`](Self::note_help) and [`set_standing`](Self::set_standing) |
/// | The game is over | [`finish`](Self::finish) |
///
/// The state serialises, and is checked when it is read back.
///
/// ```
/// use tabiya_skill::{Bandit, Level, Verdict};
///
/// let level = Level::nearest(900);
/// let mut bandit = Bandit::new(level);
/// for game in 0..3 {
///     bandit.begin(game);
///     for _ in 0..30 {
///         // The player finds the best move each time, and the opponent loses a pawn.
///         bandit.record(1.0, 0.5);
///     }
///     bandit.finish(1.0);
/// }
/// assert_eq!(bandit.verdict(), Verdict::OneSided);
/// assert!(bandit.suggestion() > level.harder());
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
    estimate: Estimate,
    course: Course,
}

impl Bandit {
    /// A bandit that knows nothing of the player, and only suggests.
    pub fn new(level: Level) -> Self {
        let (tallies, estimate, course) = Default::default();
        Self { level, automatic: false, stay: 0, tallies, estimate, course }
    }

    /// The level that the player is at.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Moves to another level, keeping the estimate and what is known of the levels that remain arms.
    pub fn set_level(&mut self, level: Level) {
        let known: Vec<_> =
            self.arms().map(|old| (old.level, self.tallies[old.arm as usize])).collect();
        if std::mem::replace(&mut self.level, level) != level {
            self.stay = 0;
        }
        self.tallies = Arm::ALL.map(|arm| {
            let old = known.iter().find(|&&(level, _)| Some(level) == self.level_of(arm));
            old.map(|&(_, tally)| tally).unwrap_or_default()
        });
    }

    /// Whether the bandit follows its suggestions by itself.
    pub fn is_automatic(&self) -> bool {
        self.automatic
    }

    /// Switches automatic changes of level on or off.
    pub fn set_automatic(&mut self, automatic: bool) {
        self.automatic = automatic;
    }

    /// What is known of the player's rating.
    pub fn estimate(&self) -> &Estimate {
        &self.estimate
    }

    /// How close the present game is, or was if it is over.
    pub fn verdict(&self) -> Verdict {
        self.course.verdict()
    }

    /// The number that [`begin`](Self::begin) gave the present game.
    pub fn game(&self) -> u64 {
        self.course.id
    }

    /// The arms from easier to harder. At either end of the ladder there are only two.
    pub fn arms(&self) -> impl Iterator<Item = ArmReport> {
        Arm::ALL.into_iter().filter_map(|arm| Some(self.report(arm, self.level_of(arm)?)))
    }

    /// The level to play the next move at. It stays the same until the bandit is told something.
    pub fn opponent(&self) -> Level {
        self.next_arm().level
    }

    /// Turns to the game with this number, unless that is being played already. A game that is left
    /// unfinished while one side is far ahead counts as won by that side. One that is taken up again after
    /// its end gets no second result.
    pub fn begin(&mut self, game: u64) {
        if self.course.id != game || self.course.points.is_some() {
            self.close(self.course.likely_points());
            let is_reopened = self.course.id == game;
            self.course = Course::new(game);
            self.course.unrated = is_reopened;
        }
    }

    /// Gives the player's score in the present position. Without it the bandit starts from an equal
    /// game, and adds up what the moves lose.
    pub fn set_standing(&mut self, score: Score) {
        self.course.set_standing(exchange::centipawns(score));
    }

    /// Notes the last move of `game`, which the player found unaided. The estimate's margin holds for [`Model::embedded`].
    pub fn observe(&mut self, model: &Model, game: &Game) {
        self.estimate.add_move(model, game, game.moves().len().saturating_sub(1));
        self.estimate.fade_to(MOVES_REMEMBERED);
    }

    /// Notes that the player had a hint or took a move back, so that the game's result will not count.
    pub fn note_help(&mut self) {
        self.course.unrated = true;
    }

    /// Notes the [`quality`] of a move by the [`opponent`](Self::opponent) and of the player's unaided
    /// reply, and returns the new level if it has changed automatically. A quality outside 0 to 1 is ignored.
    pub fn record(&mut self, player_quality: f64, opponent_quality: f64) -> Option<Level> {
        if ![player_quality, opponent_quality].iter().all(|value| (0.0..=1.0).contains(value)) {
            return None;
        }
        let ArmReport { arm, level, .. } = self.next_arm();
        self.begin(self.course.id);
        // Once a game is decided no move loses anything, which would make any two players look equal.
        let weight = self.course.openness();
        let outcome = exchange::outcome(player_quality, opponent_quality);
        exchange::weigh(&mut self.estimate, level, weight, weight * outcome);

        let gain = exchange::loss(opponent_quality) - exchange::loss(player_quality);
        let tally = &mut self.tallies[arm as usize];
        tally.pulls += 1;
        tally.present += self.course.advance(gain, level.rating());
        self.stay = self.stay.saturating_add(1);
        if self.pulls() >= MEMORY {
            self.tallies.iter_mut().for_each(Tally::halve);
        }
        self.follow()
    }

    /// Ends the game with the player's points, from 0 to 1, and returns the new level if it has changed
    /// automatically. Other points, or a second call for one game, are ignored.
    pub fn finish(&mut self, points: f64) -> Option<Level> {
        if !(0.0..=1.0).contains(&points) || self.course.points.is_some() {
            return None;
        }
        self.close(Some(points));
        self.follow()
    }

    /// The level nearest to the player's rating, if that clearly differs from the present level's.
    /// It is never a harder one while the player is far behind, nor an easier one while far ahead.
    pub fn suggestion(&self) -> Option<Level> {
        let present = f64::from(self.level.rating());
        let (mean, deviation) = self.estimate.spread();
        let (target, direction) = (Level::nearest(mean as u32), (mean - present).signum());
        // An early estimate leans to the average player, which is no reason to leave the chosen level.
        let shift = if deviation < SETTLED { mean - present } else { self.estimate.shift(present) };
        let gap = (direction * shift).min((mean - present).abs());
        let is_clear = self.stay >= LEAST_STAY && gap > CLEAR_GAP * deviation;
        let is_perverse =
            self.course.likely_points().is_some_and(|points| (points > 0.5) != (mean > present));
        (is_clear && !is_perverse && target != self.level).then_some(target)
    }

    fn follow(&mut self) -> Option<Level> {
        let level = self.suggestion().filter(|_| self.automatic)?;
        self.set_level(level);
        Some(level)
    }

    /// Settles the game's rewards, and counts its result if it has a new one.
    fn close(&mut self, points: Option<f64>) {
        let mut kept = 1.0;
        if let Some(points) = points {
            self.course.points = Some(points);
            // A short game's moves were close only because it had not yet been decided.
            kept = (self.course.closeness() / self.course.mean()).min(1.0);
            if let Some(opponent) = self.course.rated_opponent() {
                self.estimate.add_result(points, opponent);
                self.stay = self.stay.max(LEAST_STAY);
            }
        }
        for tally in &mut self.tallies {
            tally.earlier += kept * std::mem::take(&mut tally.present);
        }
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
        let Tally { pulls, earlier, present } = self.tallies[arm as usize];
        if pulls == 0 {
            return ArmReport { arm, level, pulls, fit: 0.0, closeness: 0.0, bonus: f64::INFINITY };
        }
        let fit = ((earlier + present) / f64::from(pulls)).min(1.0);
        let bonus = (2.0 * f64::from(self.pulls()).ln() / f64::from(pulls)).sqrt();
        ArmReport { arm, level, pulls, fit, closeness: fit.min(self.course.closeness()), bonus }
    }

    /// UCB1's choice. Ties go to keeping the level.
    fn next_arm(&self) -> ArmReport {
        let keep = self.report(Arm::Keep, self.level);
        // Whoever asks for full strength wants it on every move.
        if self.level == Level::FULL && !self.automatic {
            return keep;
        }
        let bound = |arm: &ArmReport| arm.fit + arm.bonus;
        self.arms().fold(keep, |best, arm| if bound(&arm) > bound(&best) { arm } else { best })
    }
}
