//! Chooses the copy of the search that runs.
//!
//! A release build has a copy for each evaluator, guide and instruction set, with all three inlined.
//! A build with debug assertions has one for each instruction set, in this crate, which calls any
//! evaluator and guide through `dyn`. So a test or an example with a searcher of its own compiles
//! quickly, and still runs the same code.

use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Guide, StoredEntry, TableResult};

use super::history::Context;
use super::hooks::Hooks;
use super::kernel::Kernel;
use super::node::{MoveInfo, Node, Query};
use super::node_search::NodeSearch;
use super::picker::MovePicker;
use super::worker::Worker;
use crate::Outcome;
use crate::transposition::Entry;

/// What a thread does with its search of nodes: iterative deepening, or playouts.
pub(crate) type Driver<'d, 'a> = &'d mut dyn FnMut(&mut dyn NodeSearch<'a>) -> Outcome;

/// Gives `driver` a search of nodes on `isa`.
pub(crate) fn dispatch<'a>(
    isa: Isa,
    worker: Worker<'a>,
    evaluator: &mut impl Evaluator,
    guide: &impl Guide,
    driver: Driver<'_, 'a>,
) -> Outcome {
    evaluator.reset(worker.job.game.position());
    #[cfg(debug_assertions)]
    return dispatch_dyn(isa, Run { worker, hooks: &mut (evaluator, guide), driver });
    #[cfg(not(debug_assertions))]
    isa.dispatch(Run { worker, hooks: (evaluator, guide), driver })
}

#[cfg(debug_assertions)]
#[inline(never)]
fn dispatch_dyn(isa: Isa, run: Run<'_, '_, &mut dyn Hooks>) -> Outcome {
    isa.dispatch(run)
}

struct Run<'d, 'a, H> {
    worker: Worker<'a>,
    hooks: H,
    driver: Driver<'d, 'a>,
}

impl<H: Hooks> Task for Run<'_, '_, H> {
    type Output = Outcome;

    fn run<C: Cpu>(self, cpu: C) -> Outcome {
        (self.driver)(&mut Kernel { worker: self.worker, hooks: self.hooks, cpu })
    }
}

impl<'a, H: Hooks, C: Cpu> NodeSearch<'a> for Kernel<'a, H, C> {
    fn worker(&mut self) -> &mut Worker<'a> {
        &mut self.worker
    }

    fn make_move(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        Self::make_move(self, position, mv, ply)
    }

    fn unmake_move(&mut self) {
        Self::unmake_move(self);
    }

    fn evaluate_node<'p>(
        &mut self,
        position: &'p Position,
        query: Query,
        tt_entry: Entry,
    ) -> Node<'p> {
        Self::evaluate_node::<true>(self, position, query, tt_entry)
    }

    fn next_move(
        &self,
        picker: &mut MovePicker,
        position: &Position,
        context: &Context,
    ) -> Option<Move> {
        picker.next(self.cpu, position, self.worker.history, context)
    }

    fn prunes_move(
        &self,
        node: &Node<'_>,
        info: MoveInfo,
        alpha: i32,
        picker: &mut MovePicker,
    ) -> bool {
        Self::prunes_move(self, node, info, alpha, picker)
    }

    fn search_child(
        &mut self,
        node: &Node<'_>,
        child: &Position,
        info: MoveInfo,
        window: (i32, i32),
        depth: i32,
    ) -> i32 {
        Self::search_child::<true>(self, node, child, info, window, depth)
    }

    fn probe(&self, position: &Position, depth: i32) -> Option<TableResult> {
        self.hooks.probe(position, depth)
    }

    fn recall(&self, position: &Position) -> Option<StoredEntry> {
        self.hooks.recall(position)
    }
}
