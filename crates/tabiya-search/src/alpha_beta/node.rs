//! The principal-variation search of one node below the root.

use std::ops::ControlFlow::{self, Break, Continue};

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Guide, MAX_PLY, Score, Selectivity, TableResult};

use super::correction::Likeness;
use super::history::Context;
use super::picker::{Picker, is_legal};
use super::reward::Failures;
use super::worker::Worker;
use crate::table::{Bounds, Entry};
use crate::value::{self, DRAW, INFINITE, NONE};

/// Stored scores ignore the fifty-move counter, so they are not trusted from here on.
pub(super) const LATE_HALFMOVE: u32 = 90;

/// What a node is asked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Query {
    pub(super) alpha: i32,
    pub(super) beta: i32,
    pub(super) depth: i32,
    pub(super) ply: usize,
    /// Whether a cutoff is expected.
    pub(super) cut_node: bool,
    /// A move to leave out, to learn whether any other comes close to it.
    pub(super) excluded: Option<Move>,
}

impl Query {
    /// Asks only whether the value reaches `beta`.
    #[inline(always)]
    pub(super) fn scout(beta: i32, depth: i32, ply: usize, cut_node: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, ply, cut_node, excluded: None }
    }
}

/// What is known of a node before its moves are searched.
pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) query: Query,
    /// Its move, if any, is legal.
    pub(super) stored: Entry,
    pub(super) raw_eval: i32,
    /// [`NONE`] in check.
    pub(super) static_eval: i32,
    /// Whether the static score is above that of two plies ago.
    pub(super) improving: bool,
    pub(super) was_pv: bool,
    pub(super) selectivity: Selectivity,
}

/// A move about to be searched.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attempt {
    pub(super) mv: Move,
    /// Its place among the node's moves, from 1.
    pub(super) number: i32,
    pub(super) is_quiet: bool,
    pub(super) history: i32,
}

impl<E: Evaluator, G: Guide, C: Cpu> Worker<'_, E, G, C> {
    /// The value of `position`, or a bound on it outside the window. `PV` nodes have an open window,
    /// and never take a result on trust, so that their line is complete.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(&mut self, position: &Position, query: Query) -> i32 {
        if query.depth <= 0 {
            return self.quiesce::<PV>(position, query.alpha, query.beta, query.ply);
        }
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
            self.stack.lines[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if self.stopped || ply >= MAX_PLY || self.is_draw(position, ply) {
            return Break(DRAW);
        }
        // No mate from here is quicker than one that is already known.
        if !PV && -value::mate_in(ply) >= beta {
            return Break(beta);
        }
        if !PV && value::mate_in(ply + 1) <= alpha {
            return Break(alpha);
        }
        query.depth = query.depth.min(MAX_PLY as i32);

        let mut stored = self.table.probe(position.key(), ply).unwrap_or(Entry::EMPTY);
        if excluded.is_none() {
            self.consult_guide::<PV>(position, query, &mut stored)?;
            if !PV
                && stored.depth >= query.depth
                && stored.bounds.settles(stored.score, beta)
                && position.halfmove_clock() < LATE_HALFMOVE
            {
                return Break(stored.score);
            }
        }
        stored.mv = stored.mv.filter(|&mv| is_legal(self.cpu, position, mv));

        let mut node = self.assess::<PV>(position, query, stored);
        if excluded.is_none()
            && let Some(gain) = self.static_gain(&node)
        {
            self.reward_static_gain(ply, gain);
            node.query.depth += self.second_thought::<PV>(query, gain);
        }
        if !PV && !position.in_check() && excluded.is_none() {
            self.prune_node(&node)?;
        }
        // Without a best move from before, the node is costly and was unimportant so far.
        if (PV || query.cut_node) && node.query.depth >= 4 && stored.mv.is_none() {
            node.query.depth -= 1;
        }
        self.search_moves::<PV>(&node)
    }

    /// Ends the node if the guide knows its value.
    #[inline(always)]
    fn consult_guide<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
        stored: &mut Entry,
    ) -> ControlFlow<i32> {
        if position.halfmove_clock() == 0
            && let Some(result) = self.guide.probe(position)
        {
            self.table_hits += 1;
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
                self.table.store(
                    position.key(),
                    query.ply,
                    Entry { score, depth, bounds, ..*stored },
                );
                return Break(score);
            }
        }
        if let Some(known) = self.guide.recall(position) {
            stored.mv = stored.mv.or(Some(known.mv));
            let needs_line = PV && known.score.is_decisive();
            let score = value::relative_to_root(known.score.raw(), query.ply);
            if i64::from(known.depth) >= i64::from(query.depth)
                && (known.is_exact || score >= query.beta)
                && position.halfmove_clock() < LATE_HALFMOVE
                && !needs_line
                && is_legal(self.cpu, position, known.mv)
            {
                if PV {
                    self.stack.lines[query.ply].push(known.mv);
                }
                return Break(score);
            }
        }
        Continue(())
    }

    /// Evaluates the node, and prepares the frames below it.
    #[inline(always)]
    pub(super) fn assess<'p, const PV: bool>(
        &mut self,
        position: &'p Position,
        query: Query,
        stored: Entry,
    ) -> Node<'p> {
        let ply = query.ply;
        let mut node = Node {
            position,
            query,
            stored,
            raw_eval: NONE,
            static_eval: NONE,
            improving: false,
            was_pv: PV || stored.was_pv,
            selectivity: Selectivity::default(),
        };
        if !position.in_check() {
            node.raw_eval = self.raw_eval(position, stored.raw_eval);
            if stored.raw_eval == NONE {
                let entry = Entry { raw_eval: node.raw_eval, was_pv: node.was_pv, ..Entry::EMPTY };
                self.table.store(position.key(), ply, entry);
            }
            let likeness = Likeness::of(position, self.stack.frames[ply].previous);
            node.static_eval = self.corrected(position, likeness, node.raw_eval);
            node.selectivity = self.guide.selectivity(position, Score::cp(node.static_eval));
            let ago = |plies| {
                ply.checked_sub(plies).map_or(NONE, |ply| self.stack.frames[ply].static_eval)
            };
            let earlier = if ago(2) == NONE { ago(4) } else { ago(2) };
            node.improving = earlier == NONE || node.static_eval > earlier;
        }
        self.stack.frames[ply].static_eval = node.static_eval;
        self.stack.frames[ply + 1].killer = None;
        self.stack.frames[ply + 2].cutoffs = 0;
        node
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, node: &Node<'_>) -> ControlFlow<i32, i32> {
        let (position, Query { mut alpha, beta, depth, ply, excluded, .. }) =
            (node.position, node.query);
        let context = self.context(position, ply);
        let mut picker = Picker::all(node.stored.mv, self.stack.frames[ply].killer);
        let mut failures = Failures::new();
        let (mut best, mut best_move) = (-INFINITE, None);
        let mut number = 0;

        while let Some(mv) = picker.next(self.cpu, position, self.history, &context) {
            if Some(mv) == excluded {
                continue;
            }
            number += 1;
            let attempt = self.attempt(position, &context, mv, number);
            // While every move so far loses, the one pruned might be the only defence.
            if !value::is_loss(best) && self.prunes_move(node, attempt, alpha, &mut picker) {
                continue;
            }
            let extension = if Some(mv) == node.stored.mv {
                self.singular_extension::<PV>(node, mv)?
            } else {
                0
            };

            let child = self.play(position, mv, ply);
            let frame = &mut self.stack.frames[ply + 1];
            frame.long_extensions += u32::from(extension > 1);
            frame.after_quiet = attempt.is_quiet.then(|| context.slot(position, mv));
            let score = self.search_child::<PV>(
                node,
                &child,
                attempt,
                (alpha, beta),
                depth - 1 + extension,
            );
            self.take_back();
            if self.stopped {
                return Break(DRAW);
            }

            best = best.max(score);
            if score > alpha {
                alpha = score;
                best_move = Some(mv);
                if PV {
                    self.stack.extend_line(ply, mv);
                }
                if score >= beta {
                    self.stack.frames[ply].cutoffs += 1;
                    break;
                }
            } else if !failures.is_full() {
                failures.push(mv);
            }
        }

        if number == 0 {
            return Break(match excluded {
                Some(_) => alpha,
                None if position.in_check() => -value::mate_in(ply),
                None => DRAW,
            });
        }
        // A shallow cutoff's margin is partly luck.
        if !PV && best >= beta && !value::is_decisive(best) && !value::is_decisive(beta) {
            best = (best * depth + beta) / (depth + 1);
        }
        match best_move {
            Some(mv) => self.reward(node, &context, mv, &failures),
            None => self.reward_previous_move(node),
        }
        if excluded.is_none() {
            self.remember(node, best, best_move);
        }
        Continue(best)
    }

    #[inline(always)]
    pub(super) fn attempt(
        &self,
        position: &Position,
        context: &Context,
        mv: Move,
        number: i32,
    ) -> Attempt {
        let is_quiet = !position.is_noisy(mv);
        let history = if is_quiet {
            self.history.quiet(position, context, mv)
        } else {
            self.history.noisy(position, mv)
        };
        Attempt { mv, number, is_quiet, history }
    }

    /// The score of a move that has been played. After the first, a move must beat `alpha` in a
    /// reduced search, then at full depth, before it gets the whole window.
    #[inline(always)]
    pub(super) fn search_child<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        child: &Position,
        attempt: Attempt,
        (alpha, beta): (i32, i32),
        mut depth: i32,
    ) -> i32 {
        let (ply, cut_node) = (node.query.ply + 1, node.query.cut_node);
        let may_extend = ply < 2 * self.root_depth as usize;
        // A check forces the reply, so the pair of moves costs one ply.
        if child.in_check() && may_extend && depth < node.query.depth {
            depth += 1;
        }
        let mut score = alpha + 1;
        if depth >= 1 && attempt.number > 1 + i32::from(ply == 1) {
            let reduction = self.reduction::<PV>(node, attempt, child.in_check());
            let reduced = (depth - reduction).clamp(1, depth + i32::from(PV && may_extend));
            self.stack.frames[ply].reduction = depth - reduced;
            score = -self.search::<false>(child, Query::scout(-alpha, reduced, ply, true));
            self.stack.frames[ply].reduction = 0;
            if score > alpha && reduced < depth {
                depth += i32::from(score > alpha + self.parameters.deeper_margin() + 2 * depth);
                depth -= i32::from(score < alpha + self.parameters.shallower_margin());
                if reduced < depth {
                    score =
                        -self.search::<false>(child, Query::scout(-alpha, depth, ply, !cut_node));
                }
            }
        } else if !PV || attempt.number > 1 {
            score = -self.search::<false>(child, Query::scout(-alpha, depth, ply, !cut_node));
        }
        if PV && score > alpha {
            let query =
                Query { alpha: -beta, beta: -alpha, depth, ply, cut_node: false, excluded: None };
            score = -self.search::<true>(child, query);
        }
        score
    }

    /// Stores the node's result, and learns from how far off its static score was.
    #[inline(always)]
    pub(super) fn remember(&mut self, node: &Node<'_>, score: i32, mv: Option<Move>) {
        let Node { position, raw_eval, static_eval, was_pv, .. } = *node;
        let Query { beta, depth, ply, .. } = node.query;
        let bounds = match mv {
            Some(_) if score >= beta => Bounds::LOWER,
            Some(_) => Bounds::EXACT,
            None => Bounds::UPPER,
        };
        self.table.store(position.key(), ply, Entry { mv, score, raw_eval, depth, bounds, was_pv });

        // A gain by capture is no fault of the static score.
        let is_positional = static_eval != NONE && !mv.is_some_and(|mv| position.is_noisy(mv));
        if is_positional && !value::is_decisive(score) && bounds.settles(score, static_eval) {
            let likeness = Likeness::of(position, self.stack.frames[ply].previous);
            self.correction.learn(likeness, depth, score - static_eval);
        }
    }
}
