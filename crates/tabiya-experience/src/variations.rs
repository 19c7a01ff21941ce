//! A tree as a game with variations.

use std::mem;

use tabiya_board::Color;
use tabiya_pgn::limits::MAX_NESTING;
use tabiya_pgn::{Eval, GameRecord, Line};

use crate::branch::Branch;
use crate::tree::Tree;

impl Tree {
    /// The tree as one game from its first root: the best moves are the main line, the others are
    /// variations, and each has its backed-up score as `[%eval]`. A position that several lines
    /// reach is continued in only one of them.
    pub fn to_pgn(&self) -> Option<GameRecord> {
        let root = self.nodes.first()?;
        let mut record = GameRecord::new(root.position);
        let mut is_written = vec![false; self.nodes.len()];
        is_written[0] = true;
        if !root.branches.is_empty() {
            record.line = self.write_line(0, 0, &mut is_written, 0);
        }
        Some(record)
    }

    /// The line that begins with the branch `first` of the node `start`.
    fn write_line(
        &self,
        start: usize,
        first: usize,
        is_written: &mut [bool],
        nesting: usize,
    ) -> Line {
        let mut line = Line::new(self.nodes[start].position);
        let mut path = vec![start];
        let mut branch = &self.nodes[start].branches[first];
        loop {
            let mover = line.end().side_to_move();
            if let Ok(notes) = line.push(branch.entry.mv) {
                notes.eval = eval(branch, mover);
            }
            match branch.child.filter(|&child| !self.nodes[child].branches.is_empty()) {
                Some(child) if !mem::replace(&mut is_written[child], true) => {
                    path.push(child);
                    branch = &self.nodes[child].branches[0];
                }
                _ => break,
            }
        }
        // The alternatives to a variation's first move belong to the line that it branches from.
        let plies = path.into_iter().enumerate().skip((first > 0).into());
        for (ply, index) in plies.filter(|_| nesting < MAX_NESTING) {
            for (number, other) in self.nodes[index].branches.iter().enumerate().skip(1) {
                // A move without a score is written only to lead to a part that is still missing.
                if other.counts() || other.child.is_some_and(|child| !is_written[child]) {
                    let variation = self.write_line(index, number, is_written, nesting + 1);
                    // It starts where the move that it replaces does, so it cannot be refused.
                    let _ = line.add_variation(ply, variation);
                }
            }
        }
        line
    }
}

/// `[%eval]` is White's score after the move, which a mating move does not have.
fn eval(branch: &Branch, mover: Color) -> Option<Eval> {
    let sign = if mover == Color::White { 1 } else { -1 };
    let eval = match branch.score.mate_moves() {
        Some(1) => return None,
        Some(count) => Eval::mate(sign * if count > 0 { count - 1 } else { count }),
        None => Eval::centipawns(sign * branch.score.raw()),
    };
    branch.counts().then(|| eval.at_depth(branch.entry.depth.into()))
}
