//! One thread's state, and the bookkeeping around a move: the line, the counters, the limits.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use tabiya_board::cpu::Cpu;
use tabiya_board::{Bitboard, Key, Move, Position};
use tabiya_eval::{Evaluator, Guide, MAX_PLY, Score};

use super::correction::{Correction, Likeness};
use super::history::{Context, History, Placement, QuietSlot};
use super::pruning::Logarithms;
use super::{Job, Memory, boxed_rows};
use crate::dispatch::ONLY_BASELINE;
use crate::parameters::Parameters;
use crate::table::Table;
use crate::time::Budget;
use crate::value;

/// Nodes between looks at the clock and the flags: well under a millisecond.
const POLL_INTERVAL: u64 = 512;
/// No repetition reaches further back, since the fifty-move rule draws first.
const REVERSIBLE_PLIES: usize = 100;

/// What the search notes about one node on its current path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// The moves one and two plies before this node.
    pub(super) previous: [Placement; 2],
    /// The record of the move that led here, if it was quiet.
    pub(super) after_quiet: Option<QuietSlot>,
    /// The plies taken off the search that is entering this node.
    pub(super) reduction: i32,
    /// Plies since the last capture, pawn move or pass.
    reversible: usize,
    /// [`value::NONE`] in check.
    pub(super) static_eval: i32,
    pub(super) killer: Option<Move>,
    /// Cutoffs at this ply since the grandparent was entered.
    pub(super) cutoffs: u32,
    /// Extensions of more than a ply on the path here.
    pub(super) long_extensions: u32,
}

impl Frame {
    const EMPTY: Self = Self {
        previous: [Placement::NONE; 2],
        after_quiet: None,
        reduction: 0,
        reversible: 0,
        static_eval: value::NONE,
        killer: None,
        cutoffs: 0,
        long_extensions: 0,
    };
}

/// The current path, by ply.
pub(super) struct Stack {
    pub(super) frames: [Frame; MAX_PLY + 2],
    /// The best line found from each principal node.
    pub(super) lines: Box<[ArrayVec<Move, MAX_PLY>; MAX_PLY + 1]>,
    /// The root's key is at [`REVERSIBLE_PLIES`], after the game's.
    keys: [Key; REVERSIBLE_PLIES + MAX_PLY + 1],
}

impl Default for Stack {
    fn default() -> Self {
        Self { frames: [Frame::EMPTY; _], lines: boxed_rows(ArrayVec::new()), keys: [Key(0); _] }
    }
}

impl Stack {
    fn start(&mut self, job: &Job<'_>) {
        let (positions, moves) = (job.game.positions(), job.game.moves());
        for (key, position) in
            self.keys[..=REVERSIBLE_PLIES].iter_mut().rev().zip(positions.iter().rev())
        {
            *key = position.key();
        }
        self.frames.fill(Frame::EMPTY);
        let root = &mut self.frames[0];
        root.reversible = moves.len().min(job.game.position().halfmove_clock() as usize);
        for (placement, (position, &mv)) in
            root.previous.iter_mut().zip(positions.iter().zip(moves).rev())
        {
            *placement = Placement::of(position, mv);
        }
    }

    /// Makes the line at `ply` this move followed by the line below it.
    pub(super) fn extend_line(&mut self, ply: usize, mv: Move) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        let line = &mut above[ply];
        line.clear();
        line.push(mv);
        line.extend(below[0].iter().copied());
    }

    #[inline(always)]
    fn enter(&mut self, ply: usize, key: Key, placement: Placement, reversible: usize) {
        let parent = self.frames[ply - 1];
        let frame = &mut self.frames[ply];
        frame.previous = [placement, parent.previous[0]];
        frame.after_quiet = None;
        frame.reversible = reversible.min(parent.reversible + 1);
        frame.long_extensions = parent.long_extensions;
        self.keys[REVERSIBLE_PLIES + ply] = key;
    }

    /// The moves one, two and four plies before the node at `ply`.
    #[inline(always)]
    pub(super) fn moves_before(&self, ply: usize) -> [Placement; 3] {
        let [one, two] = self.frames[ply].previous;
        [one, two, ply.checked_sub(2).map_or(Placement::NONE, |ply| self.frames[ply].previous[1])]
    }

    /// A position met again below the root is as good as drawn, since either side could repeat
    /// once more. One from the game must really stand for the third time.
    #[inline(always)]
    fn is_repetition(&self, ply: usize) -> bool {
        let here = REVERSIBLE_PLIES + ply;
        let reach = self.frames[ply].reversible.min(REVERSIBLE_PLIES);
        let mut seen_before = false;
        let mut distance = 4;
        while distance <= reach {
            if self.keys[here - distance] == self.keys[here] {
                if distance < ply || seen_before {
                    return true;
                }
                seen_before = true;
            }
            distance += 2;
        }
        false
    }
}

pub(super) struct Worker<'a, E, G, C> {
    pub(super) cpu: C,
    pub(super) job: &'a Job<'a>,
    pub(super) table: &'a Table,
    pub(super) parameters: Parameters,
    pub(super) budget: Budget,
    evaluator: &'a mut E,
    pub(super) guide: &'a G,
    pub(super) history: &'a mut History,
    pub(super) correction: &'a mut Correction,
    pub(super) logarithms: &'a Logarithms,
    pub(super) stack: &'a mut Stack,
    pub(super) is_main: bool,
    pub(super) root_depth: i32,
    pub(super) selective_depth: usize,
    /// No null move is tried above this ply, while one is being verified.
    pub(super) null_move_floor: usize,
    pub(super) nodes: u64,
    /// Those not yet added to the shared total.
    pub(super) table_hits: u64,
    nodes_shared: u64,
    next_poll: u64,
    /// The time ran out while pondering, so the search ends when pondering does.
    pub(super) overdue: bool,
    /// Once set, every node returns at once, with a score that means nothing.
    pub(super) stopped: bool,
}

impl<'a, E: Evaluator, G: Guide, C: Cpu> Worker<'a, E, G, C> {
    pub(super) fn new(
        cpu: C,
        job: &'a Job<'a>,
        memory: &'a mut Memory,
        evaluator: &'a mut E,
        guide: &'a G,
        is_main: bool,
    ) -> Self {
        let Memory { history, correction, stack, logarithms } = memory;
        stack.start(job);
        evaluator.reset(job.game.position());
        Self {
            cpu,
            job,
            table: job.table,
            parameters: job.parameters,
            budget: Budget::new(job.limits),
            evaluator,
            guide,
            history,
            correction,
            logarithms,
            stack,
            is_main,
            root_depth: 0,
            selective_depth: 0,
            null_move_floor: 0,
            nodes: 0,
            table_hits: 0,
            nodes_shared: 0,
            next_poll: 0,
            overdue: false,
            stopped: false,
        }
    }

    /// Plays a legal move in the position at `ply`. [`take_back`](Self::take_back) must follow.
    #[inline(always)]
    pub(super) fn play(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        self.table.prefetch(position.key_hint_after(mv));
        self.evaluator.push(position, mv);
        let child = play_unchecked(self.cpu, position, mv);
        let placement = Placement::of(position, mv);
        self.stack.enter(ply + 1, child.key(), placement, child.halfmove_clock() as usize);
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
        child
    }

    #[inline(always)]
    pub(super) fn take_back(&mut self) {
        self.evaluator.pop();
    }

    /// Passes in the position at `ply`, unless in check. There is nothing to take back.
    #[inline(always)]
    pub(super) fn pass(&mut self, position: &Position, ply: usize) -> Option<Position> {
        let child = position.pass()?;
        self.table.prefetch(child.key());
        self.stack.enter(ply + 1, child.key(), Placement::NONE, 0);
        Some(child)
    }

    #[inline(always)]
    pub(super) fn is_draw(&self, position: &Position, ply: usize) -> bool {
        if position.halfmove_clock() >= 100 {
            return !is_checkmate(position);
        }
        self.stack.is_repetition(ply) || position.is_insufficient_material()
    }

    /// The evaluator's own score: `known` from the table, or else computed.
    #[inline(always)]
    pub(super) fn raw_eval(&mut self, position: &Position, known: i32) -> i32 {
        if known != value::NONE {
            return known;
        }
        let (cpu, evaluator) = (self.cpu, &mut *self.evaluator);
        let score = cpu.run(
            #[inline(always)]
            move || {
                // Left to itself, an evaluator can still choose its SIMD kernel.
                if ONLY_BASELINE {
                    evaluator.evaluate(position)
                } else {
                    evaluator.evaluate_on(cpu, position)
                }
            },
        );
        Score::cp(score.raw()).raw()
    }

    /// The static score that the search works with.
    #[inline(always)]
    pub(super) fn corrected(&self, position: &Position, likeness: Likeness, raw_eval: i32) -> i32 {
        // An advantage fades as the fifty-move rule nears, which makes the search seek progress.
        let faded = raw_eval * (256 - position.halfmove_clock().min(100) as i32) / 256;
        let learned = self.correction.centipawns(likeness, self.parameters.correction_weight());
        Score::cp(self.guide.adjust(position, Score::cp(faded + learned)).raw()).raw()
    }

    #[inline(always)]
    pub(super) fn context(&self, position: &Position, ply: usize) -> Context {
        let threats = position.attacked_by(!position.side_to_move());
        Context { threats, previous: self.stack.moves_before(ply) }
    }

    /// A context for nodes where the order of quiet moves matters too little to find the threats.
    #[inline(always)]
    pub(super) fn cheap_context(&self, ply: usize) -> Context {
        Context { threats: Bitboard::EMPTY, previous: self.stack.moves_before(ply) }
    }

    /// Adds this thread's counts to the shared totals, and returns all threads' nodes.
    pub(super) fn share_counts(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.job.progress.table_hits.fetch_add(std::mem::take(&mut self.table_hits), Relaxed);
        self.job.progress.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    pub(super) fn poll(&mut self) {
        let Job { limits, control, progress, .. } = self.job;
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.share_counts());
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        if !self.is_main {
            self.stopped |= nodes_left == 0 || progress.finished.load(Relaxed);
        } else if self.root_depth > 1 {
            let out_of_time = self.budget.is_timed()
                && !control.signals.is_pondering()
                && (self.overdue || self.budget.is_spent(control.clock.elapsed()));
            self.stopped |= nodes_left == 0 || out_of_time || control.signals.is_stopped();
        }
    }
}

#[inline(always)]
fn play_unchecked(cpu: impl Cpu, position: &Position, mv: Move) -> Position {
    cpu.run(
        #[inline(always)]
        move || position.play_unchecked(mv),
    )
}

#[cold]
fn is_checkmate(position: &Position) -> bool {
    position.is_checkmate()
}
