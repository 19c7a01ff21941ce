//! The mate hunt: a second search of a decided position, which looks only for mate.
//!
//! A side that is far ahead can win more material in countless ways, and the ordinary search spends
//! its nodes on choosing among them. The hunt is the same search with the evaluation of
//! [`mating_net`](super::mating_net). Its estimates mean nothing, so only a mate is taken from it.

use tabiya_board::Color;
use tabiya_eval::{Bound, MAX_PLY};

use super::node_search::NodeSearch;
use super::root::{RootMove, RootSearch};
use super::worker::Worker;
use crate::transposition::Entry;
use crate::{Line, Report, value};

/// Shorter searches, such as those of self-play, have no nodes to spare.
const FIRST_NODE: u64 = 10_000;
const FIRST_DEPTH: i32 = 4;
/// The lead at which the hunt begins, in centipawns.
const DECIDED: i32 = 250;
/// In a game a quicker mate scores no more, so the win must be safe first.
const DECIDED_IN_A_GAME: i32 = 700;
/// The hunt gets at most this many nodes for each hundred of the ordinary search.
const MOST_EFFORT: i32 = 300;
/// An earlier hunt's mate is disbelieved if it is not found again with this much more depth.
const PATIENCE: i32 = 6;

#[derive(Default)]
pub(super) struct MateHunt {
    moves: Vec<RootMove>,
    depth: i32,
    pub(super) nodes: u64,
    /// The quickest mate that it has proved.
    mate: Option<Line>,
    /// The mate that an earlier hunt left in the table. After a sacrifice, the ordinary search
    /// may see only that material is lost.
    recalled: Option<Entry>,
}

impl MateHunt {
    pub(super) fn new(worker: &mut Worker<'_>) -> Self {
        // The table does not know this game, in which the way to its mate might repeat a third time.
        if worker.stack.game_has_repeated() {
            return Self::default();
        }
        let position = worker.job.game.position();
        let recalled = Color::ALL.into_iter().find_map(|hunter| {
            worker.set_hunter(Some(hunter));
            let entry = worker.tt.probe(position.key(), 0)?;
            let plies = entry.proven_mate()?.unsigned_abs();
            (position.halfmove_clock().saturating_add(plies) <= 100).then_some(entry)
        });
        worker.set_hunter(None);
        Self { recalled, ..Self::default() }
    }

    /// Deepens the hunt until it has had its share of the nodes. `ordinary` are the root moves of
    /// the ordinary search, best first.
    pub(super) fn catch_up(&mut self, search: &mut dyn NodeSearch<'_>, ordinary: &[RootMove]) {
        let worker = search.worker();
        let known = self.mate.as_ref().map(|mate| mate.score.raw());
        let known = known.or(self.recalled.map(|entry| entry.score));
        let lead = known.unwrap_or(ordinary[0].value);
        let allowance = (worker.nodes - self.nodes) * effort(worker, lead) / 100;
        let is_early = worker.nodes < FIRST_NODE || worker.root_depth < FIRST_DEPTH;
        if (is_early && known.is_none()) || self.nodes >= allowance {
            return;
        }
        if self.moves.is_empty() {
            self.moves = ordinary.iter().map(|root| RootMove::new(root.advice)).collect();
            // The first ply of a search cannot be interrupted, so the hunt skips it.
            self.depth = 1;
        }
        let (us, root_depth) = (worker.job.game.position().side_to_move(), worker.root_depth);
        worker.set_hunter(Some(if lead > 0 { us } else { !us }));
        while self.nodes < allowance && self.depth < MAX_PLY as i32 / 2 && !search.worker().stopped
        {
            self.deepen(search);
        }
        search.worker().set_hunter(None);
        search.worker().root_depth = root_depth;
    }

    fn deepen(&mut self, search: &mut dyn NodeSearch<'_>) {
        self.depth += 1;
        search.worker().root_depth = self.depth;
        let nodes_before = search.worker().nodes;
        let observer = &mut |_: &Report| {};
        RootSearch { search, observer, pv_index: 0 }.aspiration_search(&mut self.moves);
        self.nodes += search.worker().nodes - nodes_before;

        // A pass that stopped before trying every defence has not proved a loss.
        let best = &self.moves[0];
        if best.line.score.is_mate() && (value::is_win(best.value) || !search.worker().stopped) {
            self.mate = Some(quicker(best.line.clone(), self.mate.take()));
        }
        self.recalled = self.recalled.filter(|entry| self.depth <= entry.depth + PATIENCE);
    }

    /// The line to report: the ordinary search's, unless the hunt knows a quicker mate.
    pub(super) fn best_line(&self, worker: &Worker<'_>, ordinary: Line) -> Line {
        let line = quicker(ordinary, self.mate.clone());
        // A search for a mate would end at once on a recalled one, without its line.
        let recalled =
            self.recalled.filter(|entry| entry.score > 0 && worker.job.limits.mate.is_none());
        let recalled = recalled.and_then(|Entry { mv, score, .. }| {
            let rank = self.moves.first()?.advice.rank;
            let root = self.moves.iter().find(|root| Some(root.advice.mv) == mv)?;
            (root.advice.rank == rank)
                .then(|| Line::new(value::to_score(score), Bound::Lower, &[root.advice.mv]))
        });
        quicker(line, recalled)
    }
}

fn quicker(line: Line, mate: Option<Line>) -> Line {
    let proof = |line: &Line| (line.score.raw().abs(), line.bound == Bound::Exact);
    mate.filter(|mate| proof(mate) > proof(&line)).unwrap_or(line)
}

/// The hunt's nodes for each hundred of the ordinary search: one for each centipawn beyond a decided game.
fn effort(worker: &Worker<'_>, lead: i32) -> u64 {
    let limits = worker.job.limits;
    // Tablebases end the hunt's lines before the mate, and MultiPV asks for more than one line.
    let is_table_result = value::is_decisive(lead) && !value::to_score(lead).is_mate();
    if is_table_result || limits.lines > 1 {
        return 0;
    }
    let excess =
        if limits.is_for_a_game() { lead - DECIDED_IN_A_GAME } else { lead.abs() - DECIDED };
    excess.clamp(0, MOST_EFFORT) as u64
}
