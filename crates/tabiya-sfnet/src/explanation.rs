//! What a score is made of.

use std::fmt;

use tabiya_board::Color;
use tabiya_eval::Score;

use crate::scale::Outputs;

/// An account of a score, from [`Sfnet::explain`](crate::Sfnet::explain). It displays as a few
/// lines of text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The evaluation, for the side to move.
    pub score: Score,
    /// The player whom the score and the outputs are for.
    pub side_to_move: Color,
    /// The main network, described as it displays.
    pub network: String,
    /// The main network's raw outputs.
    pub outputs: Outputs,
    /// The small network and its raw outputs, if the score is that network's.
    pub small: Option<(String, Outputs)>,
    /// The kernel that computed all this.
    pub kernel: &'static str,
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Network: {}", self.network)?;
        writeln!(out, "Kernel:  {}\n", self.kernel)?;
        write_parts(out, self.outputs)?;
        if let Some((network, outputs)) = &self.small {
            writeln!(out, "\nOne side is well ahead, so the score is that of {network}:")?;
            write_parts(out, *outputs)?;
        }
        write!(out, "Evaluation:  {} for {}, the side to move", self.score, self.side_to_move)
    }
}

fn write_parts(out: &mut fmt::Formatter<'_>, outputs: Outputs) -> fmt::Result {
    let (psqt, positional) = (Outputs { positional: 0, ..outputs }, Outputs { psqt: 0, ..outputs });
    writeln!(out, "PSQT:        {} (raw {})", psqt.score(), outputs.psqt)?;
    writeln!(out, "Positional:  {} (raw {})", positional.score(), outputs.positional)
}
