//! Writes a review into its game.

use tabiya_board::Move;
use tabiya_eval::Score;
use tabiya_personality::Class;
use tabiya_pgn::{Comment, Eval, GameRecord, Line, Notes, Ply, Variation};

use super::data::{Assessment, Review};
use crate::judgement::Judgement;

const ANNOTATOR: &str = "Tabiya";

/// What may follow the grade in a verdict, and how every verdict ends.
const MISSED_MATE: &str = "Missed a forced mate. ";
const ALLOWS_MATE: &str = "Allows a forced mate. ";
const SPOILS_ENDING: &str = "Changes the ending's true result. ";
const VERDICT_END: &str = " was better.";

/// These follow a verdict where the user's own grade or variation looks just like one of ours, so
/// that the next review leaves it alone.
const USERS_GRADE: &str = "[%own grade]";
const USERS_LINE: &str = "[%own line]";

impl Review {
    /// The game with a score after each move, and a grade and a better line for each bad one.
    /// A side's first move, and each that it plays in another class than its last, gets a command
    /// such as `[%class Tal]`.
    ///
    /// The user's comments, clocks, glyphs and variations stay. The main line's `[%eval]` commands are
    /// replaced, and so is whatever an earlier review added. A move that the user graded keeps that
    /// grade, and no line is added whose first move a variation already has.
    pub fn annotated(&self) -> GameRecord {
        let mut game = self.game.clone();
        match self.game.tags.get("Annotator").filter(|names| !matches!(*names, "" | "?")) {
            Some(names) if names.contains(ANNOTATOR) => {}
            Some(names) => game.tags.set("Annotator", format_args!("{names}, {ANNOTATOR}")),
            None => game.tags.set("Annotator", ANNOTATOR),
        }
        for index in 0..self.moves.len() {
            if self.has_earlier_review() {
                remove_verdict(&mut game.line, index);
            }
            self.annotate(&mut game.line, index);
        }
        game
    }

    fn has_earlier_review(&self) -> bool {
        self.tag("Annotator").is_some_and(|names| names.contains(ANNOTATOR))
    }

    /// What the user wrote about a move, without commands.
    pub(crate) fn own_comment(&self, index: usize) -> String {
        let comment = &self.game.line.plies()[index].notes().comment;
        let earlier = find_verdict(comment).filter(|_| self.has_earlier_review());
        let text = earlier.map_or(comment.to_string(), |verdict| verdict.rest);
        let mut parts = text.split("[%");
        let first = parts.next();
        let later = parts.map(|part| part.split_once(']').map_or(part, |(_, after)| after));
        first.into_iter().chain(later).collect::<String>().trim().to_owned()
    }

    fn annotate(&self, line: &mut Line, index: usize) -> Option<()> {
        let (before, after) = (&self.positions[index], &self.positions[index + 1]);
        let notes = line.notes_mut(index)?;
        notes.eval = eval(after);
        let last_class = index.checked_sub(2).map(|turn| self.positions[turn].class());
        set_class(&mut notes.comment, Some(before.class()).filter(|&it| Some(it) != last_class));

        let (judgement, best) = (self.moves[index].judgement?, *before.line.first()?);
        let (cause, san) = (cause(before.score, -after.score), before.position.san(best));
        notes.comment.push(&format!("{judgement}. {cause}{san}{VERDICT_END}"));
        if notes.nags.contains(&judgement.nag()) {
            notes.comment.push(USERS_GRADE);
        } else if !notes.nags.iter().any(|nag| nag.grades_move()) {
            notes.nags.insert(0, judgement.nag());
        }
        let ply = &line.plies()[index];
        if !ply.variations().iter().any(|variation| starts_with(variation, best)) {
            line.add_variation(index, better_line(before)).ok()?;
        } else if find_better_line(ply, best).is_some() {
            line.notes_mut(index)?.comment.push(USERS_LINE);
        }
        Some(())
    }
}

fn cause(best: Score, played: Score) -> &'static str {
    if best.is_mate() && best > Score::ZERO {
        MISSED_MATE
    } else if played.is_mate() {
        ALLOWS_MATE
    } else if best.is_decisive() && played <= Score::ZERO
        || played.is_decisive() && best == Score::ZERO
    {
        SPOILS_ENDING
    } else {
        ""
    }
}

/// A verdict that an earlier review wrote into a comment.
struct Verdict {
    judgement: Judgement,
    better: String,
    /// The comment without it.
    rest: String,
}

fn find_verdict(comment: &str) -> Option<Verdict> {
    comment.rmatch_indices(VERDICT_END).find_map(|(end, _)| {
        let (head, better) = comment[..end].split_at(comment[..end].rfind(' ')? + 1);
        let causes = [MISSED_MATE, ALLOWS_MATE, SPOILS_ENDING];
        let head = causes.iter().find_map(|cause| head.strip_suffix(cause)).unwrap_or(head);
        Judgement::ALL.into_iter().find_map(|judgement| {
            let rest = [
                head.strip_suffix(&format!("{judgement}. "))?,
                &comment[end + VERDICT_END.len()..],
            ];
            Some(Verdict { judgement, better: better.to_owned(), rest: rest.concat() })
        })
    })
}

/// Takes back the verdicts of earlier reviews, each with its glyph and its line.
fn remove_verdict(line: &mut Line, index: usize) {
    while let Some(Verdict { judgement, better, rest }) =
        find_verdict(&line.plies()[index].notes().comment)
    {
        let ply = &line.plies()[index];
        let better =
            ply.variations().first().and_then(|first| first.line.start().parse_san(&better).ok());
        let ours = better.and_then(|mv| find_better_line(ply, mv));
        if let Some(which) = ours.filter(|_| !rest.contains(USERS_LINE)) {
            line.remove_variation(index, which);
        }
        let Some(notes) = line.notes_mut(index) else { return };
        if !rest.contains(USERS_GRADE) {
            notes.nags.retain(|&nag| nag != judgement.nag());
        }
        notes.comment = rest.replace(USERS_GRADE, "").replace(USERS_LINE, "").as_str().into();
    }
}

/// The variation with this first move that is as a review writes it: a score, and no other note.
fn find_better_line(ply: &Ply, first: Move) -> Option<usize> {
    let is_bare = |ply: &Ply| {
        let Notes { nags, clock, comment, .. } = ply.notes();
        nags.is_empty() && clock.is_none() && comment.is_empty() && ply.variations().is_empty()
    };
    ply.variations().iter().rposition(|variation| {
        let plies = variation.line.plies();
        starts_with(variation, first)
            && (plies[0].notes().eval.is_some() || variation.line.end().is_checkmate())
            && plies.iter().all(is_bare)
            && variation.line.intro.is_empty()
            && variation.afterword.is_empty()
    })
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

fn starts_with(variation: &Variation, first: Move) -> bool {
    variation.line.moves().next() == Some(first)
}

fn better_line(before: &Assessment) -> Line {
    let mut line = Line::new(before.position);
    for &mv in before.shown_line() {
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
