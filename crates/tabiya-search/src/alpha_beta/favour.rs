//! Favoured moves: a guide lets them lose some winning chances and still be chosen.

use tabiya_board::{Move, Position};
use tabiya_eval::{ChancesModel, RootAdvice, Score};

use super::node::Query;
use super::node_search::NodeSearch;
use super::root::{RootMove, RootSearch};
use crate::{Line, Report, value};

/// A move with a smaller allowance is so near the best that finding the difference is not worth the nodes.
const NEGLIGIBLE: i32 = 20;

/// What the chosen move gives up, so that the score shown can be the position's.
#[derive(Default)]
pub(super) struct Concession {
    /// The move of the last finished depth, and the centipawns by which another was better.
    chosen: Option<Move>,
    centipawns: i32,
    /// The position's score at that depth.
    best: Score,
}

impl Concession {
    /// Turns each move's favour into centipawns at the latest score.
    pub(super) fn grant(&self, position: &Position, moves: &mut [RootMove]) {
        let least = moves.iter().map(|root| root.advice.favour).min().unwrap_or(0);
        for root in moves {
            root.allowance =
                ChancesModel::SELF_PLAY.allowance(self.best, position, root.advice.favour - least);
        }
    }

    /// Finds out how much better than the first of `moves` the others are, without their allowances.
    pub(super) fn measure(&mut self, search: &mut dyn NodeSearch<'_>, moves: &[RootMove]) {
        let (chosen, others) = (&moves[0], &moves[1..]);
        let mut best = chosen.line.score;
        if chosen.allowance > NEGLIGIBLE && !best.is_decisive() {
            let is_rival = |it: &&RootMove| {
                it.advice.rank == chosen.advice.rank && it.allowance < chosen.allowance
            };
            let unbiased = |root: &RootMove| RootMove::new(RootAdvice::new(root.advice.mv));
            let mut rivals: Vec<_> = others.iter().filter(is_rival).map(unbiased).collect();
            let (alpha, beta) = (best.raw(), best.raw() + chosen.allowance);
            let depth = search.worker().root_depth;
            let query = Query { alpha, beta, depth, ply: 0, cut_node: false, excluded: None };
            if !rivals.is_empty() {
                let observer = &mut |_: &Report| {};
                let found =
                    RootSearch { search, observer, pv_index: 1 }.search_root(&mut rivals, query);
                best = Score::cp(found.clamp(alpha, beta));
            }
        }
        if !search.worker().stopped {
            let centipawns = best.raw() - chosen.line.score.raw();
            *self = Self { chosen: Some(chosen.advice.mv), centipawns, best };
        }
    }

    /// The move's line, with the score that the best move would have had.
    pub(super) fn restore(&self, root: &RootMove) -> Line {
        let score = root.line.score;
        let concession = if score.is_decisive() {
            0
        } else if Some(root.advice.mv) == self.chosen {
            self.centipawns
        } else {
            // The move came to the front in a depth that was not finished.
            (self.best.raw() - score.raw()).clamp(0, root.allowance)
        };
        Line {
            score: value::to_score(value::shift(score.raw(), concession)),
            concession,
            ..root.line.clone()
        }
    }
}
