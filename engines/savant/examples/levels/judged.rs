//! Positions from people's games, with a judge's score for every legal move.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Game, MAX_MOVES, Move};
use tabiya_pgn::Reader;
use tabiya_protocol::uci::Go;
use tabiya_protocol::{Client, Launch};

pub(crate) const PATIENCE: Duration = Duration::from_mins(1);
const DEPTH: u32 = 7;
/// The plies that count as the opening.
const SKIPPED_PLIES: usize = 10;
/// A band reaches this far to either side of its rating.
const HALF_BAND: u32 = 100;
/// A larger lead, or a mate, counts as this many centipawns.
const DECIDED: i32 = 1000;
/// Of Lichess's curve from centipawns to expected points.
const SLOPE: f64 = 0.003_682;

/// A position in which a person moved.
pub(crate) struct Judged {
    /// The game up to the position.
    pub(crate) game: Game,
    pub(crate) played: Move,
    /// Every legal move's centipawns for the mover, up to [`DECIDED`].
    scores: Vec<(Move, i32)>,
}

impl Judged {
    pub(crate) fn centipawns_lost(&self, mv: Move) -> i32 {
        let [best, own] = self.best_and_own(mv);
        best - own
    }

    /// The expected result that `mv` gives away, in percent of a point.
    pub(crate) fn points_lost(&self, mv: Move) -> f64 {
        let expected = |centipawns| 100.0 / (1.0 + (-SLOPE * f64::from(centipawns)).exp());
        let [best, own] = self.best_and_own(mv).map(expected);
        best - own
    }

    fn best_and_own(&self, mv: Move) -> [i32; 2] {
        let best = self.scores.iter().map(|it| it.1).max();
        let own = self.scores.iter().find(|it| it.0 == mv).map(|it| it.1);
        [best, own].map(|score| score.expect("every legal move has a score"))
    }
}

/// A line of the file: the band, the game's moves with the person's last, and the scores.
type Row = (u32, Vec<String>, BTreeMap<String, i32>);

/// Has `judge` score `count` random positions of each band, and writes them to `out`.
pub(crate) fn write(
    games: &str,
    out: &str,
    judge: &str,
    count: usize,
    bands: &[u32],
) -> Result<()> {
    let mut records = Vec::new();
    for record in Reader::open(games).with_context(|| format!("cannot read {games}"))? {
        records.push(record?);
    }
    records.retain(|record| *record.line.start() == *Game::default().position());
    let mut judge = Client::start(&Launch::new(judge))?;
    judge.set_option("Hash", "1")?;
    judge.set_option("MultiPV", &MAX_MOVES.to_string())?;
    let mut out = File::create_new(out).with_context(|| format!("cannot create {out}"))?;
    for &band in bands {
        let mut turns = Vec::new();
        for record in &records {
            for (ply, (position, _)) in record.line.replay().enumerate().skip(SKIPPED_PLIES) {
                let rating = record.tags.elo(position.side_to_move()).map_or(0, u32::from);
                if (band..band + 2 * HALF_BAND).contains(&(rating + HALF_BAND)) {
                    turns.push((record, ply));
                }
            }
        }
        ensure!(turns.len() >= count, "{games} has only {} moves near {band}", turns.len());
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(band.into());
        for &(record, ply) in turns.choose_multiple(rng, count) {
            let (mut game, mut moves) = (Game::default(), Vec::new());
            for mv in record.line.moves().take(ply + 1) {
                moves.push(game.position().san(mv).to_string());
                game.play(mv)?;
            }
            game.undo();
            let row: Row = (band, moves, score_moves(&mut judge, &game)?);
            writeln!(out, "{}", serde_json::to_string(&row)?)?;
        }
    }
    Ok(())
}

fn score_moves(judge: &mut Client, game: &Game) -> Result<BTreeMap<String, i32>> {
    let (position, mut scores) = (game.position(), BTreeMap::new());
    // The judge sees the position alone, so that a repetition is no mistake.
    judge.set_position(&Game::from(*position))?;
    judge.go(&Go::depth(DEPTH), PATIENCE, |info| {
        if let (Some((score, _)), Some(mv)) = (info.score, info.pv.first())
            && let Ok(mv) = mv.to_move(position)
        {
            scores.insert(position.san(mv).to_string(), score.to_score().raw());
        }
    })?;
    ensure!(scores.len() == position.count_moves(), "the judge left out moves of {position}");
    Ok(scores)
}

/// The positions of a file that [`write`] made, by band.
pub(crate) fn read(path: &str) -> Result<BTreeMap<u32, Vec<Judged>>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let mut bands = BTreeMap::<_, Vec<_>>::new();
    for (line, number) in text.lines().zip(1..) {
        let (band, judged) = parse(line).with_context(|| format!("{path}, line {number}"))?;
        bands.entry(band).or_default().push(judged);
    }
    Ok(bands)
}

fn parse(line: &str) -> Result<(u32, Judged)> {
    let (band, moves, by_san): Row = serde_json::from_str(line)?;
    let mut game = Game::default();
    for san in moves {
        game.play_san(&san)?;
    }
    let played = game.undo().context("there is no move")?;
    let mut scores = Vec::new();
    for mv in game.position().legal_moves() {
        let san = game.position().san(mv).to_string();
        let score = *by_san.get(&san).with_context(|| format!("{san} has no score"))?;
        scores.push((mv, score.clamp(-DECIDED, DECIDED)));
    }
    Ok((band, Judged { game, played, scores }))
}
