//! Our network file. `docs/network.md` gives the layout; all numbers are little-endian.

use crate::accumulator::InputLayer;
use crate::buckets::Buckets;
use crate::error::NetworkError;
use crate::layers::{Layers, check_shape};
use crate::limits::{INPUTS, VERSION};
use crate::output::{Dialect, Heads};
use crate::threats::{THREAT_WEIGHTS, ThreatLayer};

const MAGIC: [u8; 8] = *b"TABIYANN";
const HEADER_BYTES: usize = 32;
/// The version that ends with the weights of threats, and is otherwise version 2.
const WITH_THREATS: u16 = 3;
/// From version 2 the body begins with the king layout, padded with zeros to this length.
const LAYOUT_BYTES: usize = 64;
/// Added to the header's number of king buckets if the layout lists all 64 squares.
const UNMIRRORED: u8 = 0x80;

/// Whether `bytes` start as our files do, as far as they go.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().zip(MAGIC).all(|(&byte, expected)| byte == expected)
}

/// The checksum of all that precedes it in the header, which includes the body's checksum.
pub(crate) fn header_checksum(file: &[u8]) -> u32 {
    crc32fast::hash(&file[..HEADER_BYTES - size_of::<u32>()])
}

/// A network is written in the earliest version that can hold it, so that it keeps its checksum.
pub(crate) fn encode(layers: &Layers, result_share: f32, scale: f32) -> Vec<u8> {
    let (buckets, threats) = (&layers.buckets, &layers.input.threats);
    let (mut version, mut kings, mut body) = (1, 0, Vec::new());
    if *buckets != Buckets::NONE || threats.is_some() {
        version = if threats.is_some() { WITH_THREATS } else { 2 };
        kings = buckets.kings() as u8 | if buckets.is_mirrored() { 0 } else { UNMIRRORED };
        body = buckets.king_layout();
        body.resize(LAYOUT_BYTES, 0);
    }
    body.extend(layers.input.weights().chain(layers.biases_and_heads()).flat_map(i16::to_le_bytes));
    body.extend(layers.heads.biases.iter().flatten().flat_map(|bias| bias.to_le_bytes()));
    body.extend(threats.iter().flat_map(ThreatLayer::weights).flat_map(i16::to_le_bytes));

    let mut file = Vec::with_capacity(HEADER_BYTES + body.len());
    file.extend(MAGIC);
    file.extend(version.to_le_bytes());
    file.extend([buckets.outputs() as u8, kings]);
    file.extend((layers.input.width() as u32).to_le_bytes());
    file.extend(result_share.to_le_bytes());
    file.extend(scale.to_le_bytes());
    file.extend(crc32fast::hash(&body).to_le_bytes());
    file.extend(header_checksum(&file).to_le_bytes());
    file.extend(body);
    file
}

pub(crate) fn decode(file: &[u8]) -> Result<Layers, NetworkError> {
    let truncated = |needed| NetworkError::Truncated { found: file.len(), needed };
    let (header, body) = file.split_at_checked(HEADER_BYTES).ok_or(truncated(HEADER_BYTES))?;

    let mut fields = Fields(&header[MAGIC.len()..]);
    // A later version may arrange everything after its number differently.
    let version = u16::from_le_bytes(fields.take());
    if version > VERSION {
        return Err(NetworkError::NewerVersion(version));
    }
    let [outputs, kings] = fields.take();
    let width = u32::from_le_bytes(fields.take()) as usize;
    let result_share = f32::from_le_bytes(fields.take());
    let scale = f32::from_le_bytes(fields.take());
    let body_checksum = u32::from_le_bytes(fields.take());
    if u32::from_le_bytes(fields.take()) != header_checksum(header) || version == 0 {
        return Err(NetworkError::Corrupt("header"));
    }

    let mut fields = Fields(body);
    let (buckets, layout_bytes) = match (version, outputs, kings) {
        (1, 1, 0) => (Buckets::NONE, 0),
        (1, ..) => {
            return Err(NetworkError::OutputBuckets(u16::from_le_bytes([outputs, kings]).into()));
        }
        _ if body.len() < LAYOUT_BYTES => return Err(truncated(HEADER_BYTES + LAYOUT_BYTES)),
        _ => (king_buckets(kings, &fields.take())?.with_outputs(outputs.into())?, LAYOUT_BYTES),
    };
    let threat_bytes = if version == WITH_THREATS { THREAT_WEIGHTS * size_of::<i16>() } else { 0 };
    let body_bytes = layout_bytes + check_shape(width, &buckets)? + threat_bytes;
    if body.len() < body_bytes {
        return Err(truncated(HEADER_BYTES + body_bytes));
    }
    if body.len() > body_bytes {
        return Err(NetworkError::TrailingBytes(body.len() - body_bytes));
    }
    if crc32fast::hash(body) != body_checksum {
        return Err(NetworkError::Corrupt("weights"));
    }

    let input_weights = fields.words(buckets.kings() * INPUTS * width);
    let input_biases = fields.words(width);
    let weights = [(); 2].map(|()| fields.words(buckets.outputs() * 2 * width));
    let pair = |_| [fields.take(), fields.take()].map(i32::from_le_bytes);
    let heads = Heads { weights, biases: (0..buckets.outputs()).map(pair).collect() };
    let threats = (threat_bytes > 0).then(|| ThreatLayer::new(&fields.words(THREAT_WEIGHTS)));
    let input = InputLayer::new(&input_weights, &input_biases, threats, &buckets)?;
    Ok(Layers { buckets, input, heads, dialect: Dialect::Tabiya { result_share, scale } })
}

/// Reads the layout, which must have as many buckets as the header's byte `kings` says.
fn king_buckets(kings: u8, layout: &[u8; LAYOUT_BYTES]) -> Result<Buckets, NetworkError> {
    let squares = if kings & UNMIRRORED == 0 { 32 } else { 64 };
    let buckets = Buckets::NONE.with_king_layout(&layout[..squares]).ok();
    buckets
        .filter(|buckets| buckets.kings() == usize::from(kings & !UNMIRRORED))
        .ok_or(NetworkError::Corrupt("weights"))
}

/// The unread part of bytes whose length has been checked.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let (field, rest) = self.0.split_first_chunk().expect("the length was checked");
        self.0 = rest;
        *field
    }

    fn words(&mut self, count: usize) -> Vec<i16> {
        (0..count).map(|_| i16::from_le_bytes(self.take())).collect()
    }
}
