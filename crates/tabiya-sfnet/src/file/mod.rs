//! Reading a network file, in two passes.
//!
//! The first seeks from part to part and checks the structure, so that a truncated or unknown file
//! is refused before anything is allocated. The second decodes each part straight into its final
//! array, so that the file is never in memory as a whole.

mod decoder;
mod layout;

use std::io::{Read, Seek};

use crate::architecture::{Architecture, BUCKETS};
use crate::error::NetworkError;
use crate::layers::LayerStack;
use crate::transformer::FeatureTransformer;
use decoder::Decoder;
use layout::{Array, Layout};

/// All that a file holds.
pub(crate) struct Contents {
    pub(crate) architecture: Architecture,
    pub(crate) transformer: FeatureTransformer,
    /// One for each bucket.
    pub(crate) stacks: Vec<LayerStack>,
    pub(crate) sha256: [u8; 32],
}

pub(crate) fn read(mut source: impl Read + Seek) -> Result<Contents, NetworkError> {
    let layout = Layout::survey(&mut source)?;
    source.rewind()?;
    decode(&layout, Decoder::new(&mut source))
}

fn decode(layout: &Layout, mut decoder: Decoder<'_>) -> Result<Contents, NetworkError> {
    let architecture = layout.architecture;
    let mut transformer = FeatureTransformer::zeroed(architecture)?;
    let mut stacks = Vec::with_capacity(BUCKETS);
    for part in &layout.parts {
        let range = part.elements.clone();
        match part.array {
            Array::Biases => decoder.read(part, &mut transformer.biases)?,
            Array::PieceWeights => decoder.read(part, &mut transformer.piece_weights)?,
            Array::RelationWeights => {
                decoder.read(part, &mut transformer.relation_weights[range])?;
            }
            Array::Psqt => decoder.read(part, &mut transformer.psqt[range])?,
            Array::LayerStack => {
                let mut bytes = vec![0; range.len()];
                decoder.read(part, &mut bytes)?;
                stacks.push(LayerStack::new(architecture, &bytes));
            }
        }
    }
    Ok(Contents { architecture, transformer, stacks, sha256: decoder.sha256() })
}
