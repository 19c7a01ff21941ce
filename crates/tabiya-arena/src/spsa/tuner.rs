//! The steps of SPSA.

use std::fmt;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Color, GameResult};

use super::parameter::{Parameter, ParameterError};

/// How quickly the steps shrink. This and the next two are the values that are usual for SPSA.
const ALPHA: f64 = 0.602;
/// How quickly the perturbations shrink.
const GAMMA: f64 = 0.101;
/// The share of the run that is added to each pair's number, to damp the first steps.
const STABILITY: f64 = 0.1;
/// Roughly the points kept of each parameter's path.
const PATH_POINTS: u64 = 400;

/// The state of a tuning run. `Display` gives the parameters' lines again, with their current values.
///
/// For each pair of games, every parameter is nudged up for one side and down for the other, at random.
/// A win moves the values a little towards the winner's. [`Match::tune`](crate::Match::tune) plays the games
/// between UCI engines; any other source of results will do too:
///
/// ```
/// use tabiya_arena::Spsa;
/// use tabiya_board::GameResult::{BlackWins, WhiteWins};
///
/// let mut spsa = Spsa::new("Margin, int, 100, 0, 300, 10, 0.02", 2_000)?;
/// for game in 1..=2_000 {
///     // The side whose margin is nearer to 150 wins.
///     let [white, black] = spsa.trial(game).map(|values| (values[0] - 150.0).abs());
///     spsa.record(game, if white < black { WhiteWins } else { BlackWins });
/// }
/// assert!((spsa.values()[0] - 150.0).abs() < 2.0);
/// # Ok::<(), tabiya_arena::ParameterError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Spsa {
    parameters: Vec<Parameter>,
    games: u32,
    values: Vec<f64>,
    played: u64,
    /// The games played and the values then, at even intervals.
    path: Vec<(u64, Vec<f64>)>,
}

/// How one parameter is perturbed in one pair of games.
struct Nudge {
    /// Added for White, and subtracted for Black.
    offset: f64,
    /// What a win for White adds to the value.
    step: f64,
    /// From 0 to 1. Adding it before rounding down keeps an integer's mean at its unrounded value.
    dither: f64,
}

impl Spsa {
    /// A run of `games` games on the parameters in `text`, one [`Parameter`] a line.
    ///
    /// # Errors
    /// At the first bad line, or if there are no parameters.
    pub fn new(text: &str, games: u32) -> Result<Self, ParameterError> {
        let parameters = Parameter::parse_list(text)?;
        let values: Vec<_> = parameters.iter().map(|parameter| parameter.start).collect();
        Ok(Self { parameters, games, path: vec![(0, values.clone())], values, played: 0 })
    }

    /// The parameters, as they were read.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The best estimate of each parameter so far, unrounded.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The length of the run, which sets how quickly its steps shrink.
    pub fn games(&self) -> u32 {
        self.games
    }

    /// The number of games recorded.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// The values that White and Black are to play with in a game, counted from 1. Games 1 and 2 are a
    /// pair, with the sides exchanged, and so on.
    pub fn trial(&self, game: u64) -> [Vec<f64>; 2] {
        let nudges = self.nudges(game);
        [1.0, -1.0].map(|sign| {
            let each = self.parameters.iter().zip(&self.values).zip(&nudges);
            let value = |((parameter, value), nudge): ((&Parameter, &f64), &Nudge)| {
                let value = value + sign * nudge.offset;
                let value =
                    if parameter.is_integer { (value + nudge.dither).floor() } else { value };
                value.clamp(parameter.min, parameter.max)
            };
            each.map(value).collect()
        })
    }

    /// Counts the result of a game that was played with the values of [`trial`](Self::trial). Games may
    /// come in any order.
    pub fn record(&mut self, game: u64, result: GameResult) {
        let lead = 2.0 * result.points(Color::White) - 1.0;
        let nudges = self.nudges(game);
        for ((value, parameter), nudge) in self.values.iter_mut().zip(&self.parameters).zip(nudges)
        {
            *value = (*value + lead * nudge.step).clamp(parameter.min, parameter.max);
        }
        self.played += 1;
        // An opening's bias cancels within a pair, so the path is sampled between pairs.
        let interval = 2 * (u64::from(self.games) / (2 * PATH_POINTS)).max(1);
        if self.played.is_multiple_of(interval) {
            self.path.push((self.played, self.values.clone()));
        }
    }

    /// They depend on the game's number alone, so that the results in a PGN file give the values again.
    /// That makes the order in which random numbers are drawn here a part of the file's format.
    fn nudges(&self, game: u64) -> Vec<Nudge> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(game.div_ceil(2));
        let (pair, pairs) = (game.div_ceil(2).max(1) as f64, f64::from(self.games.max(2) / 2));
        let widening = (pairs / pair).powf(GAMMA);
        let quickening = ((1.0 + STABILITY) * pairs / (STABILITY * pairs + pair)).powf(ALPHA);
        let nudge = |parameter: &Parameter| {
            let sign = if rng.random::<bool>() == game.is_multiple_of(2) { 1.0 } else { -1.0 };
            // Any less, and both sides would often round to the same integer.
            let c_end = parameter.c_end.max(if parameter.is_integer { 0.5 } else { 0.0 });
            let step = sign * parameter.r_end * c_end * quickening / widening;
            Nudge { offset: sign * c_end * widening, step, dither: rng.random() }
        };
        self.parameters.iter().map(nudge).collect()
    }

    /// The games played and one parameter's value, from the start until now.
    pub(crate) fn path(&self, index: usize) -> Vec<(u64, f64)> {
        let earlier = self.path.iter().map(|(games, values)| (*games, values[index]));
        earlier.chain([(self.played, self.values[index])]).collect()
    }

    /// A parameter's value, as precisely as is worth showing.
    pub(crate) fn rounded(&self, index: usize, value: f64) -> f64 {
        let Parameter { is_integer, min, max, c_end, .. } = self.parameters[index];
        let decimals =
            if is_integer { 0.0 } else { (3.0 - c_end.log10().floor()).clamp(0.0, 15.0) };
        let unit = 10f64.powf(decimals);
        // Adding zero turns a negative zero into a plain one.
        ((value * unit).round() / unit).clamp(min, max) + 0.0
    }

    pub(crate) fn checksum(&self) -> u32 {
        let lines: Vec<_> = self.parameters.iter().map(|it| it.line(it.start)).collect();
        crc32fast::hash(lines.join("\n").as_bytes())
    }
}

impl fmt::Display for Spsa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, parameter) in self.parameters.iter().enumerate() {
            writeln!(f, "{}", parameter.line(self.rounded(index, self.values[index])))?;
        }
        Ok(())
    }
}
