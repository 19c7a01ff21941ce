//! Weights as text.

use std::fmt;

use super::values::Weights;
use crate::packed::Packed;
use crate::terms::Term;

pub(super) const MAGIC: &str = "tabiya-hce";
pub(super) const VERSION: u32 = 1;

const PREAMBLE: &str = "\
# Each weight is middlegame/endgame, in centipawns for the side that earns it.
# Ranks count from that side's own first rank, and files e to h mirror d to a.";

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {VERSION}\n{PREAMBLE}")?;
        let mut group = None;
        for term in Term::ALL {
            let description = term.description();
            if group.replace(description.group) != Some(description.group) {
                writeln!(f, "\n# ---- {} ----", description.group)?;
            }
            write!(f, "\n# {}\n{} = [", description.meaning, description.name)?;

            let weights = &self.0[term.range()];
            if description.rows == 1 {
                weights.iter().try_for_each(|&weight| write!(f, " {}", pair(weight)))?;
                writeln!(f, " ]")?;
            } else {
                for row in weights.chunks(description.columns) {
                    writeln!(f)?;
                    row.iter().try_for_each(|&weight| write!(f, " {:>9}", pair(weight)))?;
                }
                writeln!(f, "\n]")?;
            }
        }
        Ok(())
    }
}

fn pair(weight: Packed) -> String {
    format!("{}/{}", weight.middlegame(), weight.endgame())
}
