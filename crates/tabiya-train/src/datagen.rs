//! Seeded self-play into shards.

use rand::Rng;
use rand::seq::IndexedRandom;
use tabiya_board::{Color, Ending, Game, GameResult, Position};
use tabiya_eval::Score;
use tabiya_search::{Limits, Search};

use crate::player::{self, Player};
use crate::random::{self, Random};
use crate::run::{Failure, Made};
use crate::setting::check;
use crate::shard::{Job, Record};
use crate::{Progress, Run, RunError, SettingError};

/// A win is called when both sides have agreed on a winning score for this many plies.
const WIN_PLIES: usize = 5;
/// A draw is called when the score has been within [`DRAW_SCORE`] for this many plies...
const DRAW_PLIES: usize = 10;
const DRAW_SCORE: i32 = 10;
/// ...in a game at least this long.
const DRAW_EARLIEST_PLY: usize = 70;
/// A game this long is called a draw even if it was to be played out.
const LONGEST_GAME: usize = 600;
/// Bounds the search for an opening when the settings let almost none pass.
const OPENING_ATTEMPTS: u32 = 1_000;

/// How games are played. With the player and a shard's number, these decide the shard's bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Runs that differ only in their seed play different games.
    pub seed: u64,
    /// Games in a shard.
    pub games: u32,
    /// A search begins no new iteration after this many nodes.
    pub soft_nodes: u64,
    /// A search stops at this many nodes, wherever it is.
    pub hard_nodes: u64,
    /// A game opens with this many random plies, or one more.
    pub random_plies: u32,
    /// An opening that scores beyond this, in centipawns, is discarded.
    pub opening_limit: i32,
    /// The percentage of games that start from a double Chess960 position.
    pub chess960_percent: u32,
    /// The score, in centipawns, at which a win is called.
    pub win_score: i32,
    /// The percentage of games played to their end, so that a network learns to convert.
    pub play_out_percent: u32,
}

impl Settings {
    /// The default number of nodes a move.
    pub const SOFT_NODES: u64 = 2_500;

    /// The defaults for `soft_nodes` a move, with shards that take some 10 to 20 seconds.
    pub fn new(soft_nodes: u64) -> Self {
        Self {
            seed: 0,
            games: (100_000 / soft_nodes.max(100)).max(1) as u32,
            soft_nodes,
            hard_nodes: player::hard_nodes(soft_nodes),
            random_plies: 8,
            opening_limit: 400,
            chess960_percent: 10,
            win_score: 1_250,
            play_out_percent: 10,
        }
    }

    fn check(&self) -> Result<(), SettingError> {
        check("nodes", self.soft_nodes, 1..=1_000_000_000)?;
        check("hard nodes", self.hard_nodes, self.soft_nodes.max(1_000)..=100_000_000_000)?;
        check("games", self.games, 1..=20_000)?;
        check("random plies", self.random_plies, 0..=100)?;
        check("opening limit", self.opening_limit, 0..=20_000)?;
        check("the Chess960 percentage", self.chess960_percent, 0..=100)?;
        check("win score", self.win_score, 100..=20_000)?;
        check("the percentage played out", self.play_out_percent, 0..=100)
    }

    fn job(&self, player: &Player) -> Job {
        Job::new("datagen")
            .with("release", env!("CARGO_PKG_VERSION"))
            .with("evaluator", player.identity())
            .with("seed", self.seed)
            .with("games", self.games)
            .with("nodes", self.soft_nodes)
            .with("hard-nodes", self.hard_nodes)
            .with("random-plies", self.random_plies)
            .with("opening-limit", self.opening_limit)
            .with("chess960", self.chess960_percent)
            .with("win-score", self.win_score)
            .with("play-out", self.play_out_percent)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Self::SOFT_NODES)
    }
}

/// Plays the shards of `run` that its folder lacks, calling `report` at the start and after each.
///
/// # Errors
///
/// If a setting is out of range, the folder holds shards that are damaged or were made with other
/// settings, or a shard cannot be written.
pub fn generate(
    settings: &Settings,
    player: &Player,
    run: &Run,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Progress, RunError> {
    settings.check()?;
    let job = settings.job(player);
    // Mixing in the whole job gives a new network new openings, even under the same seed.
    let job_hash = crc32fast::hash(&job.to_json()).into();
    let make = |shard| -> Made {
        let limits = player::node_limits(settings.soft_nodes, settings.hard_nodes);
        let mut play = SelfPlay { settings, limits, searcher: player.searcher()? };
        (0..settings.games.into())
            .map(|game| play.game(&mut random::stream(&[settings.seed, job_hash, shard, game])))
            .collect()
    };
    run.execute(&job, &make, report)
}

struct SelfPlay<'a> {
    settings: &'a Settings,
    limits: Limits,
    searcher: Box<dyn Search>,
}

impl SelfPlay<'_> {
    fn game(&mut self, random: &mut Random) -> Result<Record, Failure> {
        self.searcher.clear();
        let play_out = random.random_ratio(self.settings.play_out_percent, 100);
        let mut game = self.opening(random).ok_or("no opening scores within the opening limit")?;
        let mut record = Record::new(*game.position());
        while record.result.is_none() {
            let (mv, score) = player::choose(&mut *self.searcher, &game, &self.limits)
                .ok_or("the search found no move")?;
            record.push(mv, Some(score))?;
            game.play(mv)?;
            record.result = game.ending().map(Ending::result);
            if record.result.is_none() && (!play_out || record.plies().len() >= LONGEST_GAME) {
                record.result = adjudicate(&record, self.settings.win_score);
                record.adjudicated = record.result.is_some();
            }
        }
        Ok(record)
    }

    fn opening(&mut self, random: &mut Random) -> Option<Game> {
        let chess960 = random.random_ratio(self.settings.chess960_percent, 100);
        let plies = self.settings.random_plies + random.random_range(0..=1);
        (0..OPENING_ATTEMPTS).find_map(|_| {
            let mut position = Position::start();
            if chess960 {
                let [white, black] = [(); 2].map(|()| random.random_range(0..960));
                position = Position::double_chess960(white, black)?;
            }
            for _ in 0..plies {
                position = position.play_unchecked(*position.legal_moves().choose(random)?);
            }
            let game = Game::from(position);
            let (_, score) = player::choose(&mut *self.searcher, &game, &self.limits)?;
            (score.raw().abs() <= self.settings.opening_limit).then_some(game)
        })
    }
}

/// The result that the last scores of an unfinished game call for, if any.
fn adjudicate(record: &Record, win_score: i32) -> Option<GameResult> {
    let plies = record.plies();
    let last_mover: Color = !record.end().side_to_move();
    let lately = |count: usize, holds: &dyn Fn(i32) -> bool| {
        let scores = plies.iter().rev().map(|(_, score)| score.map_or(0, Score::raw));
        let for_last_mover = scores.zip([1, -1].into_iter().cycle()).map(|(s, sign)| s * sign);
        plies.len() >= count && for_last_mover.take(count).all(holds)
    };
    if lately(WIN_PLIES, &|score| score >= win_score) {
        Some(GameResult::won_by(last_mover))
    } else if lately(WIN_PLIES, &|score| score <= -win_score) {
        Some(GameResult::won_by(!last_mover))
    } else {
        let level = plies.len() >= DRAW_EARLIEST_PLY
            && lately(DRAW_PLIES, &|score| score.abs() <= DRAW_SCORE);
        (level || plies.len() >= LONGEST_GAME).then_some(GameResult::Draw)
    }
}
