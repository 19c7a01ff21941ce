//! Our network file. `docs/network.md` gives the layout; all numbers are little-endian.

use crate::accumulator::InputLayer;
use crate::kernel::Block;
use crate::network::check_width;
use crate::output::{Dialect, Heads};
use crate::{INPUTS, Network, NetworkError};

pub(crate) const VERSION: u16 = 1;

const MAGIC: [u8; 8] = *b"TABIYANN";
const OUTPUT_BUCKETS: u16 = 1;
const HEADER_BYTES: usize = 32;

/// Whether `bytes` start as our files do, as far as they go.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().zip(MAGIC).all(|(&byte, expected)| byte == expected)
}

/// Names the files that are easily mistaken for a network. `None` leaves text to be tried.
pub(crate) fn foreign_kind(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [_, 0x2f, 0xf3, 0x7a, ..] => "a Stockfish network",
        [0x1f, 0x8b, ..] => "a gzip archive",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "a Zstandard archive",
        [b'P', b'K', 3, 4, ..] => "a zip archive or PyTorch model",
        [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..] => "UTF-16 text (save it as UTF-8)",
        _ if bytes.starts_with(b"version https://git-lfs") => "a Git LFS pointer",
        _ if bytes.iter().take(256).any(|&byte| byte < b'\t') => "an unknown binary file",
        _ => return None,
    })
}

/// The checksum of all that precedes it in the header, which includes the body's checksum.
pub(crate) fn header_checksum(file: &[u8]) -> u32 {
    crc32fast::hash(&file[..HEADER_BYTES - size_of::<u32>()])
}

pub(crate) fn encode(network: &Network, result_share: f32, scale: f32) -> Vec<u8> {
    let words = Block::unpack(&network.input.weights).chain(network.biases_and_heads());
    let mut body: Vec<u8> = words.flat_map(i16::to_le_bytes).collect();
    body.extend(network.heads.biases.into_iter().flat_map(i32::to_le_bytes));

    let mut file = Vec::with_capacity(HEADER_BYTES + body.len());
    file.extend(MAGIC);
    file.extend(VERSION.to_le_bytes());
    file.extend(OUTPUT_BUCKETS.to_le_bytes());
    file.extend((network.width() as u32).to_le_bytes());
    file.extend(result_share.to_le_bytes());
    file.extend(scale.to_le_bytes());
    file.extend(crc32fast::hash(&body).to_le_bytes());
    file.extend(header_checksum(&file).to_le_bytes());
    file.extend(body);
    file
}

pub(crate) fn decode(file: &[u8]) -> Result<Network, NetworkError> {
    let truncated = |needed| NetworkError::Truncated { found: file.len(), needed };
    let (header, body) = file.split_at_checked(HEADER_BYTES).ok_or(truncated(HEADER_BYTES))?;

    let mut fields = Fields(&header[MAGIC.len()..]);
    // A later version may arrange everything after its number differently.
    let version = u16::from_le_bytes(fields.take());
    if version > VERSION {
        return Err(NetworkError::NewerVersion(version));
    }
    let buckets = u16::from_le_bytes(fields.take());
    let width = u32::from_le_bytes(fields.take());
    let result_share = f32::from_le_bytes(fields.take());
    let scale = f32::from_le_bytes(fields.take());
    let body_checksum = u32::from_le_bytes(fields.take());
    if u32::from_le_bytes(fields.take()) != header_checksum(header) || version == 0 {
        return Err(NetworkError::Corrupt("header"));
    }
    if buckets != OUTPUT_BUCKETS {
        return Err(NetworkError::Buckets(buckets));
    }
    let width = check_width(width as usize)?;

    let body_bytes = (INPUTS + 1 + 4) * width * size_of::<i16>() + 2 * size_of::<i32>();
    if body.len() < body_bytes {
        return Err(truncated(HEADER_BYTES + body_bytes));
    }
    if body.len() > body_bytes {
        return Err(NetworkError::TrailingBytes(body.len() - body_bytes));
    }
    if crc32fast::hash(body) != body_checksum {
        return Err(NetworkError::Corrupt("weights"));
    }

    let mut fields = Fields(body);
    let input = InputLayer::new(&fields.words(INPUTS * width), &fields.words(width))?;
    let heads = Heads {
        weights: [fields.words(2 * width), fields.words(2 * width)],
        biases: [fields.take(), fields.take()].map(i32::from_le_bytes),
    };
    Network::new(input, heads, Dialect::Tabiya { result_share, scale })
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
