//! Totals over a suite.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::time::Duration;

use super::attempt::{Attempt, MateVerdict, Points};
use super::problem::Problem;

/// The sum of some attempts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The problems attempted.
    pub problems: u64,
    /// The problems solved.
    pub solved: u64,
    /// The problems that are mates.
    pub mate_problems: u64,
    /// The mates found, of any length.
    pub mates_found: u64,
    /// The mates found that are at least as quick as the suite's.
    pub best_mates: u64,
    /// The mates claimed for the wrong side.
    pub wrong_mates: u64,
    /// The points.
    pub points: Points,
    /// The nodes searched.
    pub nodes: u64,
    /// The time searched.
    pub elapsed: Duration,
}

impl Tally {
    /// Counts one more attempt.
    pub fn add(&mut self, attempt: &Attempt) {
        self.problems += 1;
        self.solved += u64::from(attempt.is_solved());
        if let Some(mate) = attempt.mate {
            self.mate_problems += 1;
            self.mates_found += u64::from(mate.is_found());
            self.best_mates += u64::from(mate.is_best());
            self.wrong_mates += u64::from(mate == MateVerdict::WrongSide);
        }
        self.points.earned += attempt.points.earned;
        self.points.possible += attempt.points.possible;
        self.nodes += attempt.effort.nodes;
        self.elapsed += attempt.effort.elapsed;
    }
}

/// A suite's results in all, by theme and by rating.
///
/// ```
/// use tabiya_analysis::{Analyst, Problem, Totals};
/// use tabiya_hce::Hce;
/// use tabiya_pgn::Epd;
/// use tabiya_search::{Control, Limits, Searcher, Signals, Stopwatch};
///
/// let mut searcher = Searcher::new(Hce::default());
/// let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
/// let mut analyst = Analyst::new(&mut searcher, Limits::depth(3), control);
///
/// let problem = Problem::try_from(&"6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8;".parse::<Epd>()?)?;
/// let mut totals = Totals::default();
/// totals.add(&problem, &analyst.attempt(&problem)?);
/// assert_eq!(totals.all().solved, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    all: Tally,
    themes: BTreeMap<String, Tally>,
    /// In the order of the file.
    id_themes: Vec<(String, Tally)>,
    /// By the lowest rating of each band.
    ratings: BTreeMap<u32, Tally>,
}

impl Totals {
    const BAND_WIDTH: u32 = 200;
    /// Past this, ids are names of problems and not of themes.
    const MAX_ID_THEMES: usize = 40;

    /// Counts one more attempt. A puzzle counts under each of its themes.
    pub fn add(&mut self, problem: &Problem, attempt: &Attempt) {
        self.all.add(attempt);
        for theme in problem.themes.iter().collect::<BTreeSet<_>>() {
            self.themes.entry(theme.clone()).or_default().add(attempt);
        }
        if let Some(rating) = problem.rating {
            self.ratings.entry(rating - rating % Self::BAND_WIDTH).or_default().add(attempt);
        }
        if let Some(theme) = problem.theme().filter(|_| self.id_themes.len() <= Self::MAX_ID_THEMES)
        {
            let index =
                self.id_themes.iter().position(|(known, _)| known == theme).unwrap_or_else(|| {
                    self.id_themes.push((theme.to_owned(), Tally::default()));
                    self.id_themes.len() - 1
                });
            self.id_themes[index].1.add(attempt);
        }
    }

    /// The sum of all attempts.
    pub fn all(&self) -> &Tally {
        &self.all
    }

    /// The puzzles' themes in alphabetical order, or else the themes that the ids form, if there
    /// are from 2 to 40.
    pub fn by_theme(&self) -> Vec<(&str, &Tally)> {
        if self.themes.is_empty() && (2..=Self::MAX_ID_THEMES).contains(&self.id_themes.len()) {
            return self.id_themes.iter().map(|(name, tally)| (name.as_str(), tally)).collect();
        }
        self.themes.iter().map(|(name, tally)| (name.as_str(), tally)).collect()
    }

    /// The bands of 200 rating points that have any problem, from the lowest.
    pub fn by_rating(&self) -> impl Iterator<Item = (RangeInclusive<u32>, &Tally)> {
        self.ratings
            .iter()
            .map(|(&low, tally)| (low..=low.saturating_add(Self::BAND_WIDTH - 1), tally))
    }
}
