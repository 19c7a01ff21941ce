//! What a loop has done so far, and its file. Saving it is what makes a step count.

use serde::{Deserialize, Serialize};

use super::promotion::Pairs;

const FORMAT: &str = "tabiya-loop";
const VERSION: u32 = 1;

/// One finished round of self-play, training and match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// Counted from 1. The network that the loop started from is generation 0.
    pub number: u32,
    /// The scored positions that were new in this generation.
    pub new_positions: u64,
    /// The positions that the candidate trained on: the quiet ones of the window.
    pub training_positions: u64,
    /// The score head's loss on those.
    pub training_loss: f64,
    /// Its loss on the games held out, if any were.
    pub held_out_loss: Option<f64>,
    /// The [checksum](tabiya_nnue::Network::checksum) of the candidate.
    pub network: u32,
    /// The candidate's results against the best network before it.
    pub pairs: Pairs,
    /// Whether the candidate became the best network.
    pub is_promoted: bool,
    /// The fingerprints of the shards that were new.
    pub(super) shards: Vec<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct State {
    format: String,
    version: u32,
    /// The checksum of generation 0.
    pub(super) start: u32,
    pub(super) generations: Vec<Generation>,
    /// The generation whose self-play is over, but not yet its match.
    pub(super) pending: Option<Generation>,
}

/// What every version begins with.
#[derive(Deserialize)]
struct Identity {
    format: String,
    version: u32,
}

impl State {
    pub(super) fn new(start: u32) -> Self {
        let format = FORMAT.to_owned();
        Self { format, version: VERSION, start, generations: Vec::new(), pending: None }
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let unreadable = |cause| format!("this is not the state of a training loop: {cause}");
        let Identity { format, version } = serde_json::from_str(text).map_err(unreadable)?;
        if format != FORMAT {
            Err(format!(
                "this is a file of the format {format:?}, not the state of a training loop"
            ))
        } else if version != VERSION {
            Err(format!("a loop of version {version}, which this release of Tabiya cannot read"))
        } else {
            serde_json::from_str(text).map_err(unreadable)
        }
    }

    /// The number and the checksum of each network that has been the best, in order.
    pub(super) fn best_networks(&self) -> impl Iterator<Item = (u32, u32)> {
        let promoted = self.generations.iter().filter(|generation| generation.is_promoted);
        [(0, self.start)].into_iter().chain(promoted.map(|best| (best.number, best.network)))
    }

    /// The shards that generations have taken, oldest first.
    pub(super) fn shards(&self) -> impl DoubleEndedIterator<Item = u64> {
        let generations = self.generations.iter().chain(&self.pending);
        generations.flat_map(|generation| &generation.shards).copied()
    }

    /// The number of the generation in progress.
    pub(super) fn next_number(&self) -> u32 {
        self.generations.len() as u32 + 1
    }
}
