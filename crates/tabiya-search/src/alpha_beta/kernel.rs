//! The part of the search that is compiled for each evaluator, guide and instruction set.
//!
//! Small steps are `#[inline(always)]`, which gives them their caller's instruction set. A large
//! step with several callers is a plain function around [`Cpu::run`], so that there is one copy of
//! it: forcing that inline would repeat it at each call in the baseline search.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::Score;

use super::correction::CorrectionKeys;
use super::history::PieceTo;
use super::hooks::Hooks;
use super::mating_net;
use super::worker::Worker;
use crate::value;

pub(super) struct Kernel<'a, H, C> {
    pub(super) worker: Worker<'a>,
    pub(super) hooks: H,
    pub(super) cpu: C,
}

impl<H: Hooks, C: Cpu> Kernel<'_, H, C> {
    /// Plays a legal move in the position at `ply`. [`unmake_move`](Self::unmake_move) must follow.
    #[inline(always)]
    pub(super) fn make_move(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        self.worker.tt.prefetch(position.key_hint_after(mv));
        self.hooks.push(position, mv);
        let child = play_unchecked(self.cpu, position, mv);
        let piece_to = PieceTo::of(position, mv);
        self.worker.stack.enter(ply + 1, child.key(), piece_to, child.halfmove_clock() as usize);
        self.worker.count_node();
        child
    }

    #[inline(always)]
    pub(super) fn unmake_move(&mut self) {
        self.hooks.pop();
    }

    /// The evaluator's own score: `known` from the TT, or else computed.
    #[inline(always)]
    pub(super) fn raw_eval(&mut self, position: &Position, known: i32) -> i32 {
        if known != value::NONE {
            return known;
        }
        Score::cp(evaluate(self.cpu, &mut self.hooks, position).raw()).raw()
    }

    /// The static evaluation that the search works with, after correction history and the guide.
    #[inline(always)]
    pub(super) fn corrected(
        &self,
        position: &Position,
        keys: CorrectionKeys,
        raw_eval: i32,
    ) -> i32 {
        if let Some(hunter) = self.worker.hunter() {
            return mating_net::evaluate(
                self.cpu,
                position,
                hunter,
                raw_eval,
                self.worker.logarithms,
            );
        }
        // An advantage fades as the fifty-move rule nears, which makes the search seek progress.
        let faded = raw_eval * (256 - position.halfmove_clock().min(100) as i32) / 256;
        let learned =
            self.worker.correction.centipawns(keys, self.worker.parameters.correction_weight());
        Score::cp(self.hooks.adjust(position, Score::cp(faded + learned)).raw()).raw()
    }
}

fn evaluate(cpu: impl Cpu, hooks: &mut impl Hooks, position: &Position) -> Score {
    cpu.run(
        #[inline(always)]
        move || hooks.evaluate_on(cpu, position),
    )
}

fn play_unchecked(cpu: impl Cpu, position: &Position, mv: Move) -> Position {
    cpu.run(
        #[inline(always)]
        move || position.play_unchecked(mv),
    )
}
