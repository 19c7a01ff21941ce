//! One thread's state during a search, apart from its evaluator and guide.

use std::sync::atomic::Ordering::Relaxed;

use tabiya_board::{Bitboard, Color, Key, Move, Position};

use super::correction::CorrectionHistory;
use super::history::{Context, History, PieceTo};
use super::node::MoveInfo;
use super::shared::{Job, Progress, Shared};
use super::stack::Stack;
use super::thread_data::{Logarithms, ThreadData};
use crate::Outcome;
use crate::parameters::Parameters;
use crate::time::TimeManager;
use crate::transposition::TableView;

/// Nodes between looks at the clock and the flags: well under a millisecond.
const POLL_INTERVAL: u64 = 512;

pub(crate) struct Worker<'a> {
    pub(crate) job: Job<'a>,
    pub(crate) tt: TableView<'a>,
    /// The side that looks for mate, during a mate hunt.
    hunter: Option<Color>,
    pub(crate) parameters: Parameters,
    pub(super) time_manager: TimeManager,
    progress: &'a Progress,
    pub(super) history: &'a mut History,
    pub(super) correction: &'a mut CorrectionHistory,
    pub(super) logarithms: &'a Logarithms,
    pub(super) stack: &'a mut Stack,
    /// The thread's number, from 0 for the main one.
    pub(crate) number: usize,
    /// Whether it uses forward pruning and reductions.
    pub(super) is_selective: bool,
    pub(crate) root_depth: i32,
    pub(super) selective_depth: usize,
    /// No null move is tried above this ply, while one is being verified.
    pub(super) null_move_min_ply: usize,
    pub(crate) nodes: u64,
    /// Tablebase hits not yet added to the shared total.
    pub(super) tbhits: u64,
    nodes_shared: u64,
    next_poll: u64,
    /// Stop on ponderhit: the time ran out while pondering.
    pub(super) overdue: bool,
    /// Once set, every node returns at once, with a score that means nothing.
    pub(crate) stopped: bool,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, data: &'a mut ThreadData, number: usize) -> Self {
        let ThreadData { history, correction, stack, logarithms } = data;
        stack.start(shared.job.game);
        Self {
            job: shared.job,
            tt: TableView { table: shared.tt, salt: Key(0) },
            hunter: None,
            parameters: shared.parameters,
            time_manager: TimeManager::new(shared.job.limits),
            progress: &shared.progress,
            history,
            correction,
            logarithms,
            stack,
            number,
            is_selective: number < shared.selective_threads,
            root_depth: 0,
            selective_depth: 0,
            null_move_min_ply: 0,
            nodes: 0,
            tbhits: 0,
            nodes_shared: 0,
            next_poll: 0,
            overdue: false,
            stopped: false,
        }
    }

    /// Only the main thread reports, and only it watches the clock.
    pub(crate) fn is_main(&self) -> bool {
        self.number == 0
    }

    /// Begins or ends a mate hunt, whose entries in the table are apart from all others.
    pub(super) fn set_hunter(&mut self, hunter: Option<Color>) {
        const SALTS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD1B5_4A32_D192_ED03];
        self.hunter = hunter;
        self.tt.salt = Key(hunter.map_or(0, |color| SALTS[color.index()]));
    }

    #[inline(always)]
    pub(super) fn hunter(&self) -> Option<Color> {
        self.hunter
    }

    /// Whether the side to move is on a mate hunt.
    #[inline(always)]
    pub(super) fn is_hunting(&self, position: &Position) -> bool {
        self.hunter == Some(position.side_to_move())
    }

    /// The principal variation of the last PV node at `ply`.
    pub(crate) fn pv(&self, ply: usize) -> &[Move] {
        &self.stack.pv[ply]
    }

    #[inline(always)]
    pub(super) fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Passes in the position at `ply`, unless in check. There is nothing to unmake.
    #[inline(always)]
    pub(super) fn make_null_move(&mut self, position: &Position, ply: usize) -> Option<Position> {
        let child = position.play_null()?;
        self.tt.prefetch(child.key());
        self.stack.enter(ply + 1, child.key(), PieceTo::NONE, 0);
        Some(child)
    }

    #[inline(always)]
    pub(crate) fn is_draw(&self, position: &Position, ply: usize) -> bool {
        if position.halfmove_clock() >= 100 {
            return !is_checkmate(position);
        }
        self.stack.is_repetition(ply) || position.is_insufficient_material()
    }

    #[inline(always)]
    pub(crate) fn context(&self, position: &Position, ply: usize) -> Context {
        let threats = position.attacked_by(!position.side_to_move());
        Context { threats, is_hunting: self.is_hunting(position), ..self.cheap_context(ply) }
    }

    /// A context for nodes where the order of quiet moves matters too little to find the threats.
    #[inline(always)]
    pub(super) fn cheap_context(&self, ply: usize) -> Context {
        Context {
            threats: Bitboard::EMPTY,
            previous: self.stack.moves_before(ply),
            is_hunting: false,
        }
    }

    #[inline(always)]
    pub(crate) fn move_info(
        &self,
        position: &Position,
        context: &Context,
        mv: Move,
        number: i32,
    ) -> MoveInfo {
        let is_quiet = !position.is_noisy(mv);
        let history = if is_quiet {
            self.history.quiet(position, context, mv)
        } else {
            self.history.noisy(position, mv)
        };
        MoveInfo { mv, number, is_quiet, history }
    }

    /// Adds this thread's counts to the shared totals, and returns all threads' nodes.
    fn share_counts(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.progress.tbhits.fetch_add(std::mem::take(&mut self.tbhits), Relaxed);
        self.progress.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    pub(crate) fn update_counters(&mut self, outcome: &mut Outcome) {
        outcome.selective_depth = outcome.selective_depth.max(self.selective_depth as u32);
        outcome.nodes = self.share_counts();
        outcome.tbhits = self.progress.tbhits.load(Relaxed);
        outcome.hashfull = self.tt.table.hashfull();
        outcome.elapsed = self.job.control.clock.elapsed();
    }

    /// Checks the hard limits.
    #[cold]
    pub(crate) fn poll(&mut self) {
        let Job { limits, control, .. } = self.job;
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.share_counts());
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        if !self.is_main() {
            self.stopped |= nodes_left == 0 || self.progress.finished.load(Relaxed);
        } else if self.root_depth > 1 {
            let out_of_time = self.time_manager.is_timed()
                && !control.signals.is_pondering()
                && (self.overdue || self.time_manager.is_spent(control.clock.elapsed()));
            self.stopped |= nodes_left == 0 || out_of_time || control.signals.is_stopped();
        }
    }
}

#[cold]
fn is_checkmate(position: &Position) -> bool {
    position.is_checkmate()
}
