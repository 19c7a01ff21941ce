//! The search's scores, and how each move's compare with the others'.

use super::{Rows, Value};
use crate::search::{DEPTHS, Scores};

const QUIESCENCE: usize = 1;
const STANDINGS: [i32; 14] =
    [-5000, -900, -550, -330, -180, -90, -30, 30, 90, 180, 330, 550, 900, 5000];
const GAPS: [i32; 18] =
    [1, 6, 12, 20, 30, 42, 56, 75, 100, 130, 170, 220, 290, 380, 500, 700, 1000, 5000];
const GAINS: [i32; 14] = [-5000, -400, -200, -80, -30, -10, 10, 25, 45, 80, 140, 250, 500, 5000];

pub(super) struct Ranking<'a> {
    scores: &'a Scores,
    /// The scores at each depth, from the best down.
    sorted: [Vec<i32>; DEPTHS],
}

impl<'a> Ranking<'a> {
    pub(super) fn new(scores: &'a Scores) -> Self {
        let sorted = std::array::from_fn(|depth| {
            let mut sorted: Vec<i32> =
                scores.moves.iter().map(|mv| mv.by_depth[depth].into()).collect();
            sorted.sort_unstable_by(|a, b| b.cmp(a));
            sorted
        });
        Self { scores, sorted }
    }

    /// The score of the move in this place at this depth, or of the last if there are fewer.
    fn placed(&self, depth: usize, place: usize) -> i32 {
        self.sorted[depth].get(place).or(self.sorted[depth].last()).copied().unwrap_or(0)
    }

    pub(super) fn describe_position(&self, rows: &mut Rows) {
        let (shallow, deep) = (self.placed(QUIESCENCE, 0), self.placed(DEPTHS - 1, 0));
        rows.add(Value::bucket(shallow, STANDINGS));
        rows.add(Value::bucket(shallow - i32::from(self.scores.pass), GAINS));
        rows.add(Value::bucket(shallow - self.placed(QUIESCENCE, 1), GAPS));
        rows.add_if(self.scores.is_deep, Value::bucket(deep - shallow, GAINS));
        rows.add_if(self.scores.is_deep, Value::bucket(deep - self.placed(DEPTHS - 1, 1), GAPS));
        rows.add(Value::bucket(self.scores.moves.len() as i32, [3, 6, 12, 20, 30, 40]));
    }

    pub(super) fn describe_move(&self, index: usize, rows: &mut Rows) {
        let (mv, is_deep) = (self.scores.moves[index], self.scores.is_deep);
        let scores = mv.by_depth.map(i32::from);
        for (depth, score) in scores.into_iter().enumerate() {
            let is_known = is_deep || depth <= QUIESCENCE;
            // A shallow score counts for more when it is all there is, so it gets other weights then.
            let gap = Value::bucket(self.placed(depth, 0) - score, GAPS);
            rows.add_if(is_known, gap.and(is_deep));
            let place = self.sorted[depth].partition_point(|&other| other > score);
            rows.add_if(
                is_known,
                Value::bucket(place as i32, [1, 2, 3, 4, 6, 9, 14, 21]).and(is_deep),
            );
        }
        rows.add(Value::bucket(scores[QUIESCENCE] - i32::from(self.scores.pass), GAINS));
        rows.add(Value::bucket(scores[QUIESCENCE] - scores[0], GAINS));
        rows.add(Value::bucket(i32::from(mv.unanswered) - scores[QUIESCENCE], GAINS));
        rows.add(Value::bucket(scores[DEPTHS - 1], STANDINGS).and(is_deep));
    }
}
