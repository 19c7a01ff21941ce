//! Experience around a search: what is read before it, and what is stored after it.

use tabiya_board::{Game, Move};
use tabiya_eval::Bound;
use tabiya_experience::{Action, Finding, Learner, Occasion, Plan};
use tabiya_search::{Limits, Line, Outcome, Report};

/// A [`Learner`] that follows searches. [`Player`](crate::Player) calls these steps by itself; they are for
/// programs that run the search on their own.
///
/// For each search, call [`begin`](Self::begin), [`progress`](Self::progress) with each report,
/// [`overrule`](Self::overrule) with the outcome, and then [`finish`](Self::finish).
#[derive(Debug)]
pub struct Learning {
    /// It must hear of each move and of each game's end.
    pub learner: Learner,
    /// For the running search.
    plan: Option<Plan>,
}

impl Learning {
    /// Follows searches with `learner`.
    pub fn new(learner: Learner) -> Self {
        Self { learner, plan: None }
    }

    /// Looks the position up, and says what to do with it.
    pub fn begin(&mut self, game: &Game, limits: &Limits, is_analysis: bool) -> Action {
        let plan = self.learner.plan(game, occasion(limits, is_analysis), &limits.root_moves);
        self.plan.insert(plan).action()
    }

    /// The line that is stored for the position, as a search would report it.
    pub fn stored_line(&self) -> Option<Report> {
        Some(as_report(self.plan.as_ref()?.stored_line()?, &Report::default()))
    }

    /// The stored line, if it stands in place of the one in `report`. Several lines do not compare with it.
    pub fn overrule(&self, report: &Report) -> Option<Report> {
        let plan = self.plan.as_ref().filter(|_| report.lines.len() == 1)?;
        Some(as_report(plan.overrule(report.score(), report.depth)?, report))
    }

    /// Whether the search that gave `report` has confirmed the book's move after
    /// [`Action::Check`], and may stop.
    pub fn is_confirmed(&self, report: &Report) -> bool {
        let is_exact = matches!(&*report.lines, [line] if line.bound == Bound::Exact);
        is_exact
            && self.plan.as_ref().is_some_and(|it| it.is_confirmed(report.score(), report.depth))
    }

    /// Stores what a long analysis has found so far, in case it is killed.
    pub fn progress(&mut self, game: &Game, report: &Report) {
        if let Some(plan) = &self.plan {
            self.learner.record_progress(game, plan, &findings(report), report.elapsed);
        }
    }

    /// Stores the search, and notes the move if one is `played`.
    pub fn finish(&mut self, game: &Game, outcome: &Outcome, played: Option<Move>) {
        let Some(plan) = self.plan.take() else { return };
        let found = findings(outcome);
        let stored = plan.overrule(outcome.score(), outcome.depth);
        let choice =
            stored.iter().chain(&found).find(|finding| finding.line.first() == played.as_ref());
        self.learner.record(game, &plan, &found, outcome.elapsed);
        if let Some(&choice) = choice {
            self.learner.move_chosen(game, &plan, choice);
        }
    }

    /// Whether a search with these limits counts as analysis.
    pub fn is_analysis(limits: &Limits, is_analysis: bool) -> bool {
        occasion(limits, is_analysis) == Occasion::Analysis
    }
}

/// A line whose score is only a bound has not finished its last depth.
fn findings(report: &Report) -> Vec<Finding<'_>> {
    let depth = |line: &Line| report.depth.saturating_sub((line.bound != Bound::Exact).into());
    let mut findings = Vec::new();
    for line in &report.lines {
        let mut finding = Finding::new(&line.moves, line.own_score(), depth(line));
        finding.concession = line.concession;
        findings.push(finding);
    }
    findings
}

fn occasion(limits: &Limits, is_analysis: bool) -> Occasion {
    let Limits { depth, nodes, soft_nodes, mate, move_time, clock, overhead, lines, .. } = *limits;
    let is_fixed = nodes.or(soft_nodes).is_some() || move_time.is_some();
    match clock {
        _ if mate.is_some() => Occasion::Mate,
        _ if is_analysis => Occasion::Analysis,
        None if lines > 1 => Occasion::Analysis,
        _ if depth.is_some() => Occasion::ToDepth,
        _ if is_fixed => Occasion::Fixed,
        Some(clock) => Occasion::Clock {
            remaining: clock.remaining.saturating_sub(overhead),
            increment: clock.increment,
            moves_to_go: clock.moves_to_go,
        },
        None => Occasion::Analysis,
    }
}

/// A stored line with the counters of `progress`.
fn as_report(stored: Finding<'_>, progress: &Report) -> Report {
    // Clients expect the line of an exact mate to reach it.
    let bound = match stored.score.mate_plies() {
        Some(plies) if plies.unsigned_abs() as usize == stored.line.len() => Bound::Exact,
        Some(1..) => Bound::Lower,
        Some(_) => Bound::Upper,
        None => Bound::Exact,
    };
    let mut report = progress.clone();
    (report.depth, report.selective_depth) =
        (stored.depth, stored.depth.max(progress.selective_depth));
    report.lines = [Line::new(stored.score, bound, stored.line)].into();
    report
}
