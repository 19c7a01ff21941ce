//! After a search: turning its lines into records.

use std::time::Duration;

use tabiya_board::{Move, Position};
use tabiya_eval::Score;

use crate::edit::Edit;
use crate::entry::{Effort, Entry, Flags, is_clearly_below};
use crate::plan::{Action, Finding, Plan};
use crate::view::Basis;

/// The positions along an analysed line are stored for as long as this depth is left, and all
/// along a proof.
const MIN_LINE_DEPTH: u32 = 4;
/// A difference of so few centipawns does not tell which of two moves is best.
const NOISE: i32 = 10;

/// One search, whose lines are being stored.
pub(crate) struct Recording<'a> {
    pub(crate) position: &'a Position,
    pub(crate) plan: &'a Plan,
    pub(crate) elapsed: Duration,
    /// Whether to store the positions along the lines too.
    pub(crate) with_lines: bool,
}

impl Recording<'_> {
    /// Stores `findings`, best first, and returns the first entry that changed.
    pub(crate) fn store(&self, edit: &mut Edit<'_>, findings: &[Finding<'_>]) -> Option<Entry> {
        let best = findings.first()?;
        if let Some(entry) = self.plan.preferred
            && self.plan.overrule(best.score, best.depth).is_some()
        {
            self.confirm(edit, entry, best.depth);
        }
        if matches!(self.plan.action(), Action::Play(_)) {
            return None;
        }
        let mut changed = None;
        for (rank, finding) in findings.iter().enumerate() {
            let Some(&mv) = finding.line.first().filter(|&&mv| self.position.is_legal(mv)) else {
                continue;
            };
            let entry = self.entry(edit, mv, finding, rank == 0);
            changed = changed.or(self.store_move(edit, entry));
            if self.with_lines {
                self.store_line(edit, finding);
            }
        }
        changed
    }

    /// Notes that a stored move has held against a search of `depth`. This also brings an imported
    /// entry under our own key, where games can reach it.
    fn confirm(&self, edit: &mut Edit<'_>, preferred: Entry, depth: u32) {
        let Plan { profile, is_restricted, .. } = *self.plan;
        let known = edit.table().view(profile).entry(self.position, preferred.mv);
        let mut entry = known.unwrap_or(preferred);
        let was_searched = !matches!(self.plan.action(), Action::Play(_));
        if was_searched && (entry.is_chosen() || (depth >= Plan::CHECK_DEPTH && !is_restricted)) {
            entry.effort = entry.effort_if_chosen().max(self.elapsed.into());
            entry.flags = entry.flags.with(Flags::CHOSEN, true);
        }
        edit.put(profile.record(self.position, entry));
    }

    fn entry(&self, edit: &Edit<'_>, mv: Move, finding: &Finding<'_>, is_first: bool) -> Entry {
        let view = edit.table().view(self.plan.profile);
        let known = view.best(self.position, Basis::Searches).filter(|best| best.mv == mv);
        // A search that was not free to choose makes no move the best, but can confirm the one that was.
        let (is_best, is_chosen) = if !is_first {
            (false, false)
        } else if self.plan.is_restricted {
            let holds = known.filter(|best| !is_clearly_below(finding.score, best.score));
            (holds.is_some_and(|best| best.is_own()), holds.is_some_and(|best| best.is_chosen()))
        } else if finding.concession > NOISE {
            (false, true)
        } else if self.plan.outlook.head_start(mv) > NOISE {
            let holds = |best: Entry| finding.score.raw() >= best.score.raw() - NOISE;
            (known.filter(Entry::is_own).is_some_and(holds), true)
        } else {
            (true, true)
        };
        Entry {
            is_best,
            effort: self.elapsed.into(),
            flags: Flags::from(self.plan.occasion.origin()).with(Flags::CHOSEN, is_chosen),
            ..Entry::new(mv, finding.score, finding.depth)
        }
    }

    /// Returns the move's entry, if this changed it.
    fn store_move(&self, edit: &mut Edit<'_>, new: Entry) -> Option<Entry> {
        let view = edit.table().view(self.plan.profile);
        let entry = view.entry(self.position, new.mv).map_or(new, |old| {
            let is_refuted =
                self.plan.refuted.contains(&old.mv) || view.refutes(self.position, &old);
            let standing =
                if is_refuted { Entry { depth: 0, effort: Effort::default(), ..old } } else { old };
            let merged = standing.merged(new);
            let was_steered = self.plan.basis == Some(Basis::Games) && !self.plan.is_restricted;
            if was_steered && new.is_chosen() && old.is_in_doubt() {
                // The search chose the move in spite of what games have shown, which ends the doubt.
                Entry { baseline: merged.value, effort: new.effort, ..merged }
            } else {
                merged
            }
        });
        edit.put(self.plan.profile.record(self.position, entry)).then_some(entry)
    }

    /// Stores the positions along a line, so that all of it can be shown after a restart.
    fn store_line(&self, edit: &mut Edit<'_>, finding: &Finding<'_>) {
        let (mut position, mut score) = (*self.position, finding.score);
        for (moves, plies) in finding.line.windows(2).zip(1..) {
            let depth = finding.depth.saturating_sub(plies).max(1);
            if depth < MIN_LINE_DEPTH && !score.is_decisive() {
                return;
            }
            let Ok(next) = position.play(moves[0]) else { return };
            // A proven result is now one ply nearer.
            let nearer = score.raw() + if score.is_decisive() { score.raw().signum() } else { 0 };
            let Some(negated) = Score::from_raw(-nearer).filter(|_| next.is_legal(moves[1])) else {
                return;
            };
            (position, score) = (next, negated);
            // A line that ends in a repetition has its score only from its own start.
            if score == Score::ZERO {
                return;
            }
            let flags = Flags::from(self.plan.occasion.origin()).with(Flags::CHOSEN, true);
            let entry = Entry { flags, ..Entry::new(moves[1], score, depth) };
            edit.merge(self.plan.profile.record(&position, entry));
        }
    }
}
