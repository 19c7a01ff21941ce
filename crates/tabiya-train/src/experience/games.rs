//! The scores in a game's comments.

use tabiya_board::{Color, Game};
use tabiya_eval::Score;
use tabiya_experience::Entry;
use tabiya_pgn::{Advantage, Nag, Notes};

/// An annotator's score that falls by more centipawns than this marks a move that was not the best.
const SLIP: i32 = 30;
/// The same for a score with a depth, which may be that of the engine that chose the move.
const ENGINE_SLIP: i32 = 100;
const FAULTS: [Nag; 3] = [Nag::MISTAKE, Nag::BLUNDER, Nag::DUBIOUS];

/// The main line up to any null move, with an entry for each move that has a score, as
/// [`Store::add_game`](tabiya_experience::Store::add_game) takes them.
///
/// It reads `[%eval 0.25,18]`, the `+0.25/18` of cutechess and fastchess, and TCEC's `d=18, wv=0.25`.
/// A score without a depth is an annotator's, and gets `default_depth`. A move that is marked as
/// a fault, or whose `[%eval]` falls, is kept only as an alternative.
pub fn scored_moves(line: &tabiya_pgn::Line, default_depth: u32) -> (Game, Vec<Option<Entry>>) {
    let (mut game, mut entries) = (Game::from(*line.start()), Vec::new());
    let mut before: Option<Score> = None;
    for ply in line.plies() {
        let mover = game.position().side_to_move();
        let Some(mv) = ply.mv().filter(|&mv| game.play(mv).is_ok()) else { break };
        let notes = ply.notes();
        let mates = game.position().is_checkmate();
        let verdict =
            (command(notes, mover).or_else(|| tcec(notes, mover)).or_else(|| cutechess(notes)))
                .map(|(score, depth)| (if mates { Score::mate_in(1) } else { score }, depth));
        entries.push(verdict.filter(|&(_, depth)| depth != Some(0)).map(|(score, depth)| {
            let slip = if depth.is_some() { ENGINE_SLIP } else { SLIP };
            let slips =
                notes.eval.is_some() && before.is_some_and(|s| score.raw() < s.raw() - slip);
            let mut entry = Entry::new(mv, score, depth.unwrap_or(default_depth));
            entry.is_best = !slips && !notes.nags.iter().any(|nag| FAULTS.contains(nag));
            entry
        }));
        before = verdict.map(|(score, _)| -score);
    }
    (game, entries)
}

/// The mover's score before the move, and the depth.
type Verdict = (Score, Option<u32>);

/// `[%eval]` is White's score after the move.
fn command(notes: &Notes, mover: Color) -> Option<Verdict> {
    let eval = notes.eval?;
    let sign = if mover == Color::White { 1 } else { -1 };
    let score = match eval.advantage {
        Advantage::Centipawns(centipawns) => Score::cp(centipawns.saturating_mul(sign)),
        Advantage::Mate(count) => match count.saturating_mul(sign) {
            count @ 0.. => Score::from_mate_moves(count.saturating_add(1)),
            count => Score::from_mate_moves(count),
        },
    };
    Some((score, eval.depth))
}

fn tcec(notes: &Notes, mover: Color) -> Option<Verdict> {
    let field = |name| notes.comment.split([',', ' ']).find_map(|word| word.strip_prefix(name));
    let score = pawns_or_mate(field("wv=")?)?;
    Some((if mover == Color::White { score } else { -score }, Some(field("d=")?.parse().ok()?)))
}

fn cutechess(notes: &Notes) -> Option<Verdict> {
    let (score, depth) = notes.comment.split([',', ' ']).next()?.split_once('/')?;
    Some((pawns_or_mate(score)?, Some(depth.parse().ok()?)))
}

/// `-0.25`, or `M5` for a mate in five plies. Pawns need their point, which keeps `1/2` out.
fn pawns_or_mate(text: &str) -> Option<Score> {
    let size = text.strip_prefix(['+', '-']).unwrap_or(text);
    let score = if let Some(plies) = size.strip_prefix('M') {
        Score::mate_in(plies.parse().ok().filter(|&plies| plies > 0)?)
    } else {
        size.split_once('.').filter(|_| size.bytes().all(|b| b.is_ascii_digit() || b == b'.'))?;
        Score::cp((size.parse::<f64>().ok()? * 100.0).round() as i32)
    };
    Some(if text.starts_with('-') { -score } else { score })
}
