//! Quiescence search (qsearch): plays out captures, so that only quiet positions are evaluated.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::MAX_PLY;

use super::correction::CorrectionKeys;
use super::hooks::Hooks;
use super::kernel::Kernel;
use super::mating_net::mating_move;
use super::node::LATE_HALFMOVE;
use super::picker::{MovePicker, is_legal, see_ge};
use crate::transposition::{Bounds, Entry};
use crate::value::{self, DRAW, INFINITE, NONE};

/// Later captures hardly ever matter, and without a limit a board full of queens never settles.
const MOST_CAPTURES: u32 = 2;

impl<H: Hooks, C: Cpu> Kernel<'_, H, C> {
    pub(super) fn qsearch<const PV: bool>(
        &mut self,
        position: &Position,
        alpha: i32,
        beta: i32,
        ply: usize,
    ) -> i32 {
        self.cpu.run(
            #[inline(always)]
            move || self.qsearch_inlined::<PV>(position, alpha, beta, ply),
        )
    }

    #[inline(always)]
    fn qsearch_inlined<const PV: bool>(
        &mut self,
        position: &Position,
        mut alpha: i32,
        beta: i32,
        ply: usize,
    ) -> i32 {
        if PV {
            self.worker.stack.pv[ply].clear();
            self.worker.selective_depth = self.worker.selective_depth.max(ply);
        }
        if self.worker.stopped || ply >= MAX_PLY || self.worker.is_draw(position, ply) {
            return DRAW;
        }
        let key = position.key();
        let tt_entry = self.worker.tt.probe(key, ply).unwrap_or(Entry::EMPTY);
        // TT cutoff.
        if !PV
            && tt_entry.bounds.settles(tt_entry.score, beta)
            && position.halfmove_clock() < LATE_HALFMOVE
        {
            return tt_entry.score;
        }

        let in_check = position.in_check();
        let mut result = Entry { depth: 0, was_pv: tt_entry.was_pv, ..Entry::EMPTY };
        let mut best = -INFINITE;
        let mut futile_below = INFINITE;
        if !in_check {
            result.raw_eval = self.raw_eval(position, tt_entry.raw_eval);
            let keys = CorrectionKeys::of(position, self.worker.stack.frames[ply].previous);
            let static_eval = self.corrected(position, keys, result.raw_eval);
            // Stand pat.
            best = tt_entry.refine(static_eval);
            if best >= beta {
                if tt_entry.raw_eval == NONE {
                    self.worker.tt.store(key, ply, Entry { depth: -1, ..result });
                }
                return if value::is_decisive(beta) { best } else { best.midpoint(beta) };
            }
            alpha = alpha.max(best);
            futile_below = static_eval + self.worker.parameters.qsearch_futility_margin();
            if self.worker.is_hunting(position)
                && let Some(mv) = mating_move(self.cpu, position)
            {
                if PV {
                    self.worker.stack.pv[ply].push(mv);
                }
                return value::mate_in(ply + 1);
            }
        }

        let tt_move = tt_entry
            .mv
            .filter(|&mv| is_legal(self.cpu, position, mv) && (in_check || position.is_noisy(mv)));
        let mut picker =
            if in_check { MovePicker::all(tt_move, None) } else { MovePicker::noisy(tt_move, -30) };
        let context = self.worker.cheap_context(ply);
        let mut tried = 0;
        while let Some(mv) = picker.next(self.cpu, position, self.worker.history, &context) {
            if !value::is_loss(best) {
                // Late move pruning.
                if tried >= MOST_CAPTURES || (in_check && !position.is_noisy(mv)) {
                    break;
                }
                // Futility (delta) pruning.
                if futile_below <= alpha && self.wins_nothing(position, mv) {
                    best = best.max(futile_below);
                    continue;
                }
            }
            tried += 1;
            let child = self.make_move(position, mv, ply);
            let score = -self.qsearch::<PV>(&child, -beta, -alpha, ply + 1);
            self.unmake_move();
            if self.worker.stopped {
                return DRAW;
            }
            best = best.max(score);
            if score > alpha {
                alpha = score;
                result.mv = Some(mv);
                if PV {
                    self.worker.stack.update_pv(ply, mv);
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
        // Fail-high blending, as for a stand pat.
        if best > beta && !value::is_decisive(best) && !value::is_decisive(beta) {
            best = best.midpoint(beta);
        }
        let bounds = if best >= beta { Bounds::LOWER } else { Bounds::UPPER };
        self.worker.tt.store(key, ply, Entry { score: best, bounds, ..result });
        best
    }

    #[inline(always)]
    fn wins_nothing(&self, position: &Position, mv: Move) -> bool {
        mv.promotion().is_none() && !see_ge(self.cpu, position, mv, 1)
    }
}
