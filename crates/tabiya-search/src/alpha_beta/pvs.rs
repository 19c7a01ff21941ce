//! Principal variation search (PVS) of one node below the root.

use std::ops::ControlFlow::{self, Break, Continue};

use tabiya_board::Position;
use tabiya_board::cpu::Cpu;
use tabiya_eval::{MAX_PLY, Score, Selectivity, TableResult};

use super::correction::CorrectionKeys;
use super::history::NoisyIndex;
use super::hooks::Hooks;
use super::kernel::Kernel;
use super::mating_net::count_moves;
use super::node::{LATE_HALFMOVE, MoveInfo, Node, Query};
use super::picker::{MovePicker, is_legal};
use super::updates::SearchedMoves;
use crate::transposition::{Bounds, Entry};
use crate::value::{self, DRAW, INFINITE, NONE};

impl<H: Hooks, C: Cpu> Kernel<'_, H, C> {
    /// The value of `position`, or a bound on it outside the window. `PV` nodes have an open window,
    /// and never take a result on trust, so that their line is complete.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(&mut self, position: &Position, query: Query) -> i32 {
        if query.depth <= 0 {
            return self.qsearch::<PV>(position, query.alpha, query.beta, query.ply);
        }
        self.search_node::<PV>(position, query)
    }

    fn search_node<const PV: bool>(&mut self, position: &Position, query: Query) -> i32 {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (Break(score) | Continue(score)) = self.search_inlined::<PV>(position, query);
                score
            },
        )
    }

    #[inline(always)]
    fn search_inlined<const PV: bool>(
        &mut self,
        position: &Position,
        mut query: Query,
    ) -> ControlFlow<i32, i32> {
        let Query { alpha, beta, ply, excluded, .. } = query;
        if PV {
            self.worker.stack.pv[ply].clear();
            self.worker.selective_depth = self.worker.selective_depth.max(ply);
        }
        if self.worker.stopped || ply >= MAX_PLY || self.worker.is_draw(position, ply) {
            return Break(DRAW);
        }
        // Mate distance pruning: no mate from here is quicker than one that is already known.
        if !PV && -value::mate_in(ply) >= beta {
            return Break(beta);
        }
        if !PV && value::mate_in(ply + 1) <= alpha {
            return Break(alpha);
        }
        query.depth = query.depth.min(MAX_PLY as i32);

        // Transposition table (TT) probe.
        let mut tt_entry = self.worker.tt.probe(position.key(), ply).unwrap_or(Entry::EMPTY);
        if excluded.is_none() {
            self.probe_guide::<PV>(position, query, &mut tt_entry)?;
            // TT cutoff.
            if !PV
                && tt_entry.depth >= query.depth
                && tt_entry.bounds.settles(tt_entry.score, beta)
                && position.halfmove_clock() < LATE_HALFMOVE
            {
                if tt_entry.score >= beta
                    && let Some(mv) = tt_entry.mv
                    && is_legal(self.cpu, position, mv)
                    && !position.is_noisy(mv)
                {
                    self.worker.update_after_tt_cutoff(position, query, mv);
                }
                return Break(tt_entry.score);
            }
        }
        tt_entry.mv = tt_entry.mv.filter(|&mv| is_legal(self.cpu, position, mv));

        let mut node = self.evaluate_node::<PV>(position, query, tt_entry);
        if excluded.is_none()
            && let Some(gain) = self.worker.static_gain(&node)
        {
            self.worker.update_by_static_gain(ply, gain);
            node.query.depth += self.worker.hindsight_reduction::<PV>(query, gain);
        }
        if !PV && excluded.is_none() && self.worker.is_selective {
            if !position.in_check() {
                self.prune_node(&node)?;
            }
            if position.halfmove_clock() < LATE_HALFMOVE {
                self.tt_probcut(query, tt_entry)?;
            }
        }
        // A node that stands well above beta and was not pruned deserves a wide search.
        node.improving |= node.static_eval != NONE
            && node.static_eval >= beta + self.worker.parameters.improving_margin();
        // Internal iterative reduction (IIR): with no TT move, ordering is poor and the node has
        // not mattered so far.
        let is_unordered = (PV || query.cut_node) && tt_entry.mv.is_none();
        if is_unordered && node.query.depth >= 4 && self.worker.is_selective {
            node.query.depth -= 1;
        }
        self.search_moves::<PV>(&node)
    }

    /// Ends the node if the guide knows its value.
    #[inline(always)]
    fn probe_guide<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
        tt_entry: &mut Entry,
    ) -> ControlFlow<i32> {
        // Tablebase probe, by WDL.
        if position.halfmove_clock() == 0
            && let Some(result) = self.hooks.probe(position, query.depth)
        {
            self.worker.tbhits += 1;
            let win = Score::table_win_in(query.ply as u32).raw();
            let (score, bounds) = match result {
                TableResult::Win => (win, Bounds::LOWER),
                TableResult::Loss => (-win, Bounds::UPPER),
                TableResult::CursedWin => (DRAW + 1, Bounds::EXACT),
                TableResult::BlessedLoss => (DRAW - 1, Bounds::EXACT),
                TableResult::Draw => (DRAW, Bounds::EXACT),
            };
            // Only a search for a mate, which outranks a table win, has more to learn here.
            let seeks_mate = match result {
                TableResult::Win => query.alpha > Score::table_win_in(0).raw(),
                TableResult::Loss => query.beta < -Score::table_win_in(0).raw(),
                _ => false,
            };
            if !seeks_mate {
                let depth = (query.depth + 6).min(MAX_PLY as i32);
                self.worker.tt.store(
                    position.key(),
                    query.ply,
                    Entry { score, depth, bounds, ..*tt_entry },
                );
                return Break(score);
            }
        }
        // Experience probe: like a TT hit, from an earlier game.
        if self.worker.hunter().is_none()
            && let Some(known) = self.hooks.recall(position)
        {
            tt_entry.mv = tt_entry.mv.or(Some(known.mv));
            let needs_line = PV && known.score.is_decisive();
            let score = value::relative_to_root(known.score.raw(), query.ply);
            if i64::from(known.depth) >= i64::from(query.depth)
                && (known.is_exact || score >= query.beta)
                && position.halfmove_clock() < LATE_HALFMOVE
                && !needs_line
                && is_legal(self.cpu, position, known.mv)
            {
                if PV {
                    self.worker.stack.pv[query.ply].push(known.mv);
                }
                return Break(score);
            }
        }
        Continue(())
    }

    /// Finds the static evaluation and whether it is improving, and prepares the stack below.
    #[inline(always)]
    pub(super) fn evaluate_node<'p, const PV: bool>(
        &mut self,
        position: &'p Position,
        query: Query,
        tt_entry: Entry,
    ) -> Node<'p> {
        let ply = query.ply;
        let mut node = Node {
            position,
            query,
            tt_entry,
            raw_eval: NONE,
            static_eval: NONE,
            improving: false,
            was_pv: PV || tt_entry.was_pv,
            selectivity: Selectivity::default(),
        };
        if !position.in_check() {
            node.raw_eval = self.raw_eval(position, tt_entry.raw_eval);
            if tt_entry.raw_eval == NONE {
                let entry = Entry { raw_eval: node.raw_eval, was_pv: node.was_pv, ..Entry::EMPTY };
                self.worker.tt.store(position.key(), ply, entry);
            }
            let keys = CorrectionKeys::of(position, self.worker.stack.frames[ply].previous);
            node.static_eval = self.corrected(position, keys, node.raw_eval);
            node.selectivity = self.hooks.selectivity(position, Score::cp(node.static_eval));
            let ago = |plies| {
                ply.checked_sub(plies).map_or(NONE, |ply| self.worker.stack.frames[ply].static_eval)
            };
            let earlier = if ago(2) == NONE { ago(4) } else { ago(2) };
            node.improving = earlier == NONE || node.static_eval > earlier;
        }
        self.worker.stack.frames[ply].static_eval = node.static_eval;
        self.worker.stack.frames[ply + 1].killer = None;
        self.worker.stack.frames[ply + 2].cutoffs = 0;
        node
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, node: &Node<'_>) -> ControlFlow<i32, i32> {
        let (position, Query { mut alpha, beta, depth, ply, excluded, .. }) =
            (node.position, node.query);
        let context = self.worker.context(position, ply);
        let mut picker = MovePicker::all(node.tt_entry.mv, self.worker.stack.frames[ply].killer);
        let mut searched = SearchedMoves::new();
        let (mut best, mut best_move) = (-INFINITE, None);
        let mut number = 0;

        while let Some(mv) = picker.next(self.cpu, position, self.worker.history, &context) {
            if Some(mv) == excluded {
                continue;
            }
            number += 1;
            let info = self.worker.move_info(position, &context, mv, number);
            // While every move so far loses, the one pruned might be the only defence.
            if !value::is_loss(best) && self.prunes_move(node, info, alpha, &mut picker) {
                continue;
            }
            let extension = if Some(mv) == node.tt_entry.mv {
                self.singular_extension::<PV>(node, mv)?
            } else {
                0
            };

            let child = self.make_move(position, mv, ply);
            let frame = &mut self.worker.stack.frames[ply + 1];
            frame.long_extensions += u32::from(extension > 1);
            frame.after_quiet = info.is_quiet.then(|| context.quiet_index(position, mv));
            frame.after_noisy = (!info.is_quiet).then(|| NoisyIndex::of(position, mv));
            frame.history = info.history;
            let score =
                self.search_child::<PV>(node, &child, info, (alpha, beta), depth - 1 + extension);
            self.unmake_move();
            if self.worker.stopped {
                return Break(DRAW);
            }

            best = best.max(score);
            if score > alpha {
                alpha = score;
                best_move = Some(mv);
                if PV {
                    self.worker.stack.update_pv(ply, mv);
                }
                // Beta cutoff.
                if score >= beta {
                    self.worker.stack.frames[ply].cutoffs += 1;
                    break;
                }
            } else if !searched.is_full() {
                searched.push(mv);
            }
        }

        // Checkmate or stalemate, unless the only move was excluded.
        if number == 0 {
            return Break(match excluded {
                Some(_) => alpha,
                None if position.in_check() => -value::mate_in(ply),
                None => DRAW,
            });
        }
        match best_move {
            Some(mv) => self.worker.update_histories(node, &context, (mv, best), &searched),
            None => self.worker.update_after_fail_low(node),
        }
        // Fail-high blending: a shallow cutoff's margin is partly luck.
        if !PV && best >= beta && !value::is_decisive(best) && !value::is_decisive(beta) {
            best = (best * depth + beta) / (depth + 1);
        }
        if excluded.is_none() {
            self.worker.store_result(node, best, best_move);
        }
        Continue(best)
    }

    /// The score of a move that has been played. After the first, a move must beat `alpha` in a
    /// reduced search, then at full depth, before it gets the whole window.
    #[inline(always)]
    pub(super) fn search_child<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        child: &Position,
        info: MoveInfo,
        (alpha, beta): (i32, i32),
        mut depth: i32,
    ) -> i32 {
        let (ply, cut_node) = (node.query.ply + 1, node.query.cut_node);
        let may_extend = ply < 2 * self.worker.root_depth as usize;
        // Check extension: a check forces the reply, so the pair of moves costs one ply.
        // In a mate hunt, so does any move with only one reply.
        let is_forcing = child.in_check()
            || (self.worker.is_hunting(node.position) && count_moves(self.cpu, child) <= 1);
        if is_forcing && may_extend && depth < node.query.depth {
            depth += 1;
        }
        let mut score = alpha + 1;
        // Late move reductions (LMR).
        if depth >= 1 && info.number > 1 + i32::from(ply == 1) && self.worker.is_selective {
            let reduction = self.worker.late_move_reduction::<PV>(node, info, child.in_check());
            let reduced = (depth - reduction).clamp(1, depth + i32::from(PV && may_extend));
            self.worker.stack.frames[ply].reduction = depth - reduced;
            score = -self.search::<false>(child, Query::zero_window(-alpha, reduced, ply, true));
            self.worker.stack.frames[ply].reduction = 0;
            // LMR re-search, deeper or shallower as the reduced score suggests.
            if score > alpha && reduced < depth {
                depth += i32::from(
                    score > alpha + self.worker.parameters.lmr_deeper_margin() + 2 * depth,
                );
                depth -= i32::from(score < alpha + self.worker.parameters.lmr_shallower_margin());
                if reduced < depth {
                    score = -self
                        .search::<false>(child, Query::zero_window(-alpha, depth, ply, !cut_node));
                    if info.is_quiet {
                        self.worker.update_after_re_search(ply, depth, score > alpha);
                    }
                }
            }
        } else if !PV || info.number > 1 {
            // Zero-window search at full depth.
            score = -self.search::<false>(child, Query::zero_window(-alpha, depth, ply, !cut_node));
        }
        // PVS re-search with the full window.
        if PV && score > alpha {
            let query =
                Query { alpha: -beta, beta: -alpha, depth, ply, cut_node: false, excluded: None };
            score = -self.search::<true>(child, query);
        }
        score
    }
}
