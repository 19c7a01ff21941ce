//! What each thread does.

use std::thread;

use tabiya_board::cpu::{Cpu, Task};
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Guide, MAX_PLY};

use super::survey::{MateHunt, Survey};
use super::tree::{Errand, Path, SharedTree, Standing};
use crate::alpha_beta::{Assignment, Scout, Trend};
use crate::{Limits, Outcome, Report};

/// Nodes between looks at the soft limits.
const LOOK_INTERVAL: u64 = 2048;

/// One thread's part in a Monte-Carlo search.
pub(super) struct Duty<'a, 'r, E, G> {
    pub(super) assignment: Assignment<'a, 'r, E, G>,
    pub(super) tree: &'a SharedTree,
    /// If so, they grow the tree and the main thread runs alpha-beta.
    pub(super) has_helpers: bool,
}

impl<E: Evaluator, G: Guide> Task for Duty<'_, '_, E, G> {
    type Output = Outcome;

    fn run<C: Cpu>(self, cpu: C) -> Outcome {
        let Self { assignment, tree, has_helpers } = self;
        let (root, limits) = (assignment.job.game.position(), assignment.job.limits);
        let (scout, report) = Scout::new(cpu, assignment);
        let mut explorer = Explorer { scout, tree, root, limits, survey: Survey::default() };
        match report {
            Some(report) if has_helpers => explorer.consult(report),
            Some(report) => explorer.lead(report),
            None => explorer.help(),
        }
    }
}

struct Explorer<'a, E, G, C> {
    scout: Scout<'a, E, G, C>,
    tree: &'a SharedTree,
    root: &'a Position,
    limits: &'a Limits,
    survey: Survey,
}

impl<E: Evaluator, G: Guide, C: Cpu> Explorer<'_, E, G, C> {
    /// Grows the tree until a limit is reached, and reports each depth.
    fn lead(&mut self, report: &mut dyn FnMut(&Report)) -> Outcome {
        let (mut outcome, mut trend) = (Outcome::default(), Trend::default());
        loop {
            self.play_out();
            let has_deepened = self.tree.lock().depth() > outcome.depth;
            let is_time_to_look = self.scout.nodes() >= outcome.nodes + LOOK_INTERVAL;
            if !(has_deepened || is_time_to_look || self.scout.is_stopped()) {
                continue;
            }
            self.tree.lock().describe(self.root, &mut outcome);
            self.scout.update_counters(&mut outcome);
            let best = outcome.candidates[0];
            if has_deepened {
                trend.follow(best.mv, best.score.raw());
            }
            // Alpha-beta overruns the soft limit to finish a depth. Claiming less confidence gives
            // the tree, which can stop at any playout, about as much time.
            let visits: u64 = outcome.candidates.iter().map(|candidate| candidate.visits).sum();
            let effort = best.visits as f64 / visits.max(1) as f64 / 2.0;
            let is_done = outcome.depth >= self.limits.last_depth()
                || self.scout.has_done_enough(&outcome, effort, &trend);
            if has_deepened || is_done {
                report(&outcome);
            }
            if is_done {
                return outcome;
            }
        }
    }

    /// Runs alpha-beta, with the advice of the tree that the helpers grow.
    fn consult(&mut self, report: &mut dyn FnMut(&Report)) -> Outcome {
        let (tree, root) = (self.tree, self.root);
        let mut outcome = Outcome::default();
        self.scout.deepen(&|advice| tree.lock().vote(advice), &mut |latest| {
            outcome.clone_from(latest);
            tree.lock().amend(root, &mut outcome);
            report(&outcome);
        });
        outcome
    }

    /// Grows the tree until the main thread is done.
    fn help(&mut self) -> Outcome {
        while !self.scout.is_stopped() && self.tree.lock().depth() < MAX_PLY as u32 - 1 {
            self.play_out();
        }
        Outcome::default()
    }

    fn play_out(&mut self) {
        let mut path = Path::new();
        let errand = self.tree.lock().descend(&mut path);
        if let Errand::Survey(depth) = errand {
            self.visit(self.root, &path, 0, depth);
        }
        self.tree.lock().come_back(&path, errand);
        if errand == Errand::Blocked {
            thread::yield_now();
        }
        self.scout.poll();
    }

    /// Follows `path` from `ply` to its end, surveys that to `depth`, and backs the result up.
    /// Returns whether the parent has anything to back up in turn.
    fn visit(
        &mut self,
        position: &Position,
        path: &[(usize, Option<Move>)],
        ply: usize,
        depth: i32,
    ) -> bool {
        let index = path[ply].0;
        let mut standing = if let Some(&(_, Some(mv))) = path.get(ply + 1) {
            let child = self.scout.enter(position, mv, ply);
            let has_news = !self.scout.is_stopped() && self.visit(&child, path, ply + 1, depth);
            self.scout.leave();
            if !has_news {
                return false;
            }
            self.tree.lock().back_up(index, &mut self.survey)
        } else if ply > 0 && self.scout.is_final(position, ply, depth) {
            self.tree.lock().close(index)
        } else {
            self.tree.lock().open(index, position, depth, &mut self.survey)
        };
        loop {
            standing = match standing {
                Standing::Surveying => self.carry_out_survey(position, index, ply),
                Standing::Settled(mv, score, depth) => {
                    self.scout.share(position, ply, mv, score, depth);
                    return true;
                }
                Standing::Left => return false,
            };
        }
    }

    fn carry_out_survey(&mut self, position: &Position, index: usize, ply: usize) -> Standing {
        let (scout, survey) = (&mut self.scout, &mut self.survey);
        let (depth, first) = (survey.depth(), survey.favourite());
        if let Some(floor) = self.limits.below_wanted_mate().filter(|_| ply == 0) {
            scout.inquire(position, ply, depth, first, &mut MateHunt { survey, floor });
        }
        if !scout.is_stopped() {
            scout.inquire(position, ply, depth, first, survey);
        }
        if scout.is_stopped() {
            self.tree.lock().record(index, survey, false);
            return Standing::Left;
        }
        survey.finish();
        let mut tree = self.tree.lock();
        tree.record(index, survey, true);
        tree.back_up(index, survey)
    }
}
