//! From a network's raw outputs to centipawns.

use tabiya_eval::Score;

/// Raw units in one of our centipawns. The example `calibrate` measures it, as the number with
/// which our model of winning chances best predicts the results of games. The large networks of
/// all releases come out alike, and the small one shares their unit.
const UNITS_PER_CENTIPAWN: i64 = 48;

/// What a network says of a position, exactly as Stockfish computes it: for the side to move, in
/// sixteenths of Stockfish's internal unit. [`Sfnet::outputs`](crate::Sfnet::outputs) gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outputs {
    /// The piece-square part, which is mostly material.
    pub psqt: i32,
    /// The part that the dense layers add.
    pub positional: i32,
}

impl Outputs {
    /// The sum of both parts, on the scale that all of Tabiya's evaluators share.
    pub fn score(self) -> Score {
        let sum = i64::from(self.psqt) + i64::from(self.positional);
        Score::cp((sum / UNITS_PER_CENTIPAWN) as i32)
    }
}
