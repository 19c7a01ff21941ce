//! Writes a review into its game.

use tabiya_board::Move;
use tabiya_eval::Score;
use tabiya_personality::Class;
use tabiya_pgn::{Comment, Eval, GameRecord, Line, Ply};

use crate::{Assessment, Review};

/// The ends of long lines are searched least, and nobody plays through them.
const BETTER_LINE_PLIES: usize = 10;

const ANNOTATOR: &str = "Tabiya";

impl Review {
    /// The game with a score after each move, and a grade and a better line for each bad one.
    /// A side's first move, and each that it plays in another class than its last, gets a command
    /// such as `[%class Tal]`.
    ///
    /// Its comments, clocks, glyphs and variations stay, and only the main line's `[%eval]` and
    /// `[%class]` commands are replaced. A move that has a grade keeps it, and no line is added whose
    /// first move a variation already has.
    pub fn annotated(&self) -> GameRecord {
        let mut game = self.game.clone();
        match self.game.tags.get("Annotator").filter(|names| !matches!(*names, "" | "?")) {
            Some(names) if names.contains(ANNOTATOR) => {}
            Some(names) => game.tags.set("Annotator", format_args!("{names}, {ANNOTATOR}")),
            None => game.tags.set("Annotator", ANNOTATOR),
        }
        for (index, (played, ply)) in self.moves.iter().zip(self.game.line.plies()).enumerate() {
            let (before, after) = (&self.positions[index], &self.positions[index + 1]);
            let Some(notes) = game.line.notes_mut(index) else { continue };
            notes.eval = eval(after);
            let last_class = index.checked_sub(2).map(|turn| self.positions[turn].class());
            set_class(
                &mut notes.comment,
                Some(before.class()).filter(|&it| Some(it) != last_class),
            );
            let (Some(judgement), Some(&best)) = (played.judgement, before.line.first()) else {
                continue;
            };
            if !notes.nags.iter().any(|nag| nag.grades_move()) {
                notes.nags.insert(0, judgement.nag());
            }
            let verdict = format!("{judgement}. {} was better.", before.position.san(best));
            if !notes.comment.contains(&verdict) {
                notes.comment.push(&verdict);
            }
            if !has_variation(ply, best) {
                let added = game.line.add_variation(index, better_line(before));
                debug_assert!(added.is_ok(), "the search's line starts before this move");
            }
        }
        game
    }
}

/// The score as PGN has it. Checkmate speaks for itself.
fn eval(assessment: &Assessment) -> Option<Eval> {
    let score = assessment.white_score();
    let eval = match score.mate_moves() {
        Some(0) => return None,
        Some(moves) => Eval::mate(moves),
        None => Eval::centipawns(score.centipawns()?),
    };
    Some(if assessment.depth > 0 { eval.at_depth(assessment.depth) } else { eval })
}

fn set_class(comment: &mut Comment, class: Option<Class>) {
    let command = |class: Class| format!("[%class {class}]");
    let rest =
        Class::ALL.iter().fold(comment.to_string(), |text, &old| text.replace(&command(old), ""));
    *comment = class.map(command).unwrap_or_default().as_str().into();
    comment.push(&rest);
}

fn has_variation(ply: &Ply, first: Move) -> bool {
    ply.variations().iter().any(|variation| variation.line.moves().next() == Some(first))
}

fn better_line(before: &Assessment) -> Line {
    let length = if before.score.is_mate() { usize::MAX } else { BETTER_LINE_PLIES };
    let mut line = Line::new(before.position);
    for &mv in before.line.iter().take(length) {
        if line.push(mv).is_err() {
            break;
        }
    }
    // A mate is a ply nearer after the first move.
    let score = match before.score.mate_plies() {
        Some(plies @ 1..) => Score::mate_in(plies as u32 - 1),
        Some(plies) => Score::mated_in(plies.unsigned_abs().saturating_sub(1)),
        None => before.score,
    };
    if let Some(notes) = line.notes_mut(0) {
        notes.eval = eval(&Assessment { score, ..before.clone() });
    }
    line
}
