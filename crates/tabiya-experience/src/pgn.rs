//! The scores in the comments of a PGN game.

use tabiya_board::{Color, Game, Position};
use tabiya_eval::Score;
use tabiya_pgn::{Advantage, GameRecord, Nag, Notes};

use crate::entry::{Entry, is_clearly_below};
use crate::scored_game::ScoredGame;

/// A played move counts as best if it loses at most this many centipawns by the annotator's scores.
const MAX_LOSS: i32 = 30;
const FAULTS: [Nag; 3] = [Nag::MISTAKE, Nag::BLUNDER, Nag::DUBIOUS];
/// The tags that tell one game from another. Others come and go as tools rewrite a file.
const IDENTIFYING_TAGS: [&str; 12] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Board",
    "Time",
    "UTCDate",
    "UTCTime",
    "GameStartTime",
    "GameId",
];

impl ScoredGame {
    /// The main line of `record` up to any null move, with an entry for each move that has a score.
    /// A score without a depth gets `default_depth`.
    ///
    /// | Comment | Written by | The move counts as best |
    /// |---|---|---|
    /// | `+0.25/18`, or `d=18, wv=0.25` | The engine that chose the move | Unless that engine's next score is clearly lower |
    /// | `[%eval 0.25,18]` | An annotator | If the position before it has such a score too, and the move loses at most 0.30 |
    ///
    /// A move that is marked `?`, `??` or `?!` never counts as best.
    pub fn from_pgn(record: &GameRecord, default_depth: u32) -> Self {
        let mut game = Game::from(*record.line.start());
        let mut entries: Vec<Option<Entry>> = Vec::new();
        // The annotator's score for the side to move. The usual start is known to be level.
        let mut before = game.start().repeats(&Position::start()).then_some(Score::ZERO);
        for (number, ply) in record.line.plies().iter().enumerate() {
            let mover = game.position().side_to_move();
            let Some(mv) = ply.mv().filter(|&mv| game.play(mv).is_ok()) else { break };
            let (notes, mates) = (ply.notes(), game.position().is_checkmate());
            let annotated = eval_command(notes, mover);
            let scored = annotated.or_else(|| tcec(notes, mover)).or_else(|| cutechess(notes));
            let entry = scored.filter(|&(_, depth)| depth != Some(0)).map(|(score, depth)| {
                let score = if mates { Score::mate_in(1) } else { score };
                let holds = before.is_some_and(|before| score.raw() >= before.raw() - MAX_LOSS);
                let is_faulted = notes.nags.iter().any(|nag| FAULTS.contains(nag));
                let is_best = mates || (!is_faulted && (annotated.is_none() || holds));
                Entry { is_best, ..Entry::new(mv, score, depth.unwrap_or(default_depth)) }
            });
            if let Some(entry) = entry.filter(|_| annotated.is_none())
                && let [.., Some(previous), _] = &mut *entries
                && record.line.plies()[number - 2].notes().eval.is_none()
            {
                // The engine has come to regret its last move.
                previous.is_best &= !is_clearly_below(entry.score, previous.score);
            }
            entries.push(entry);
            before = annotated.map(|(score, _)| -score);
        }
        Self { game, entries, result: record.result(), label: label(record) }
    }
}

fn label(record: &GameRecord) -> String {
    let known = |name| {
        let is_known = |value: &&str| value.contains(|c| !matches!(c, '?' | '.' | '-' | ' '));
        record.tags.get(name).filter(is_known).unwrap_or_default().trim()
    };
    IDENTIFYING_TAGS.map(known).join("\n")
}

/// The mover's score before the move, and the depth.
type ScoreAndDepth = (Score, Option<u32>);

/// `[%eval]` is White's score after the move.
fn eval_command(notes: &Notes, mover: Color) -> Option<ScoreAndDepth> {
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

fn tcec(notes: &Notes, mover: Color) -> Option<ScoreAndDepth> {
    let field = |name| notes.comment.split([',', ' ']).find_map(|word| word.strip_prefix(name));
    let score = pawns_or_mate(field("wv=")?)?;
    Some((if mover == Color::White { score } else { -score }, Some(field("d=")?.parse().ok()?)))
}

fn cutechess(notes: &Notes) -> Option<ScoreAndDepth> {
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
