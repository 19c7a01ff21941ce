//! Plays out captures, so that only quiet positions are judged by their static score.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Guide, MAX_PLY};

use super::correction::Likeness;
use super::node::LATE_HALFMOVE;
use super::picker::{Picker, exchange_at_least, is_legal};
use super::worker::Worker;
use crate::table::{Bounds, Entry};
use crate::value::{self, DRAW, INFINITE, NONE};

/// Later captures hardly ever matter, and without a limit a board full of queens never settles.
const MOST_CAPTURES: u32 = 3;

impl<E: Evaluator, G: Guide, C: Cpu> Worker<'_, E, G, C> {
    #[inline(always)]
    pub(super) fn quiesce<const PV: bool>(
        &mut self,
        position: &Position,
        alpha: i32,
        beta: i32,
        ply: usize,
    ) -> i32 {
        self.cpu.run(
            #[inline(always)]
            move || self.quiesce_inlined::<PV>(position, alpha, beta, ply),
        )
    }

    #[inline(always)]
    fn quiesce_inlined<const PV: bool>(
        &mut self,
        position: &Position,
        mut alpha: i32,
        beta: i32,
        ply: usize,
    ) -> i32 {
        if PV {
            self.stack.lines[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if self.stopped || ply >= MAX_PLY || self.is_draw(position, ply) {
            return DRAW;
        }
        let key = position.key();
        let stored = self.table.probe(key, ply).unwrap_or(Entry::EMPTY);
        if !PV
            && stored.bounds.settles(stored.score, beta)
            && position.halfmove_clock() < LATE_HALFMOVE
        {
            return stored.score;
        }

        let in_check = position.in_check();
        let mut result = Entry { depth: 0, was_pv: stored.was_pv, ..Entry::EMPTY };
        let mut best = -INFINITE;
        let mut futile_below = INFINITE;
        if !in_check {
            result.raw_eval = self.raw_eval(position, stored.raw_eval);
            let likeness = Likeness::of(position, self.stack.frames[ply].previous);
            let static_eval = self.corrected(position, likeness, result.raw_eval);
            best = stored.refine(static_eval);
            if best >= beta {
                if stored.raw_eval == NONE {
                    self.table.store(key, ply, Entry { depth: -1, ..result });
                }
                return if value::is_decisive(beta) { best } else { best.midpoint(beta) };
            }
            alpha = alpha.max(best);
            futile_below = static_eval + self.parameters.quiescence_futility_margin();
        }

        let hint = stored
            .mv
            .filter(|&mv| is_legal(self.cpu, position, mv) && (in_check || position.is_noisy(mv)));
        let mut picker = if in_check { Picker::all(hint, None) } else { Picker::noisy(hint, -30) };
        let context = self.cheap_context(ply);
        let mut tried = 0;
        while let Some(mv) = picker.next(self.cpu, position, self.history, &context) {
            if !value::is_loss(best) {
                if tried >= MOST_CAPTURES || (in_check && !position.is_noisy(mv)) {
                    break;
                }
                if futile_below <= alpha && self.wins_nothing(position, mv) {
                    best = best.max(futile_below);
                    continue;
                }
            }
            tried += 1;
            let child = self.play(position, mv, ply);
            let score = -self.quiesce::<PV>(&child, -beta, -alpha, ply + 1);
            self.take_back();
            if self.stopped {
                return DRAW;
            }
            best = best.max(score);
            if score > alpha {
                alpha = score;
                result.mv = Some(mv);
                if PV {
                    self.stack.extend_line(ply, mv);
                }
                if score >= beta {
                    break;
                }
            }
            if !value::is_loss(best) {
                picker.skip_quiets();
            }
        }
        if best == -INFINITE {
            return -value::mate_in(ply);
        }
        let bounds = if best >= beta { Bounds::LOWER } else { Bounds::UPPER };
        self.table.store(key, ply, Entry { score: best, bounds, ..result });
        best
    }

    #[inline(always)]
    fn wins_nothing(&self, position: &Position, mv: Move) -> bool {
        mv.promotion().is_none() && !exchange_at_least(self.cpu, position, mv, 1)
    }
}
