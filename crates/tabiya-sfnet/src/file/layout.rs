//! Where the parts of a file are.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use crate::architecture::{Architecture, BUCKETS, Family, PIECE_INPUTS, is_stockfish_network};
use crate::error::NetworkError;

/// What precedes a compressed array and the count of its bytes.
const TAG: [u8; 17] = *b"COMPRESSED_LEB128";
/// The longest LEB128 form of a 32-bit number.
pub(super) const MAX_LEB128_BYTES: u32 = 5;
/// Real descriptions are shorter than 100 bytes.
const MAX_DESCRIPTION_BYTES: u32 = 1 << 20;

/// The array in memory that a part of the file belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Array {
    Biases,
    PieceWeights,
    RelationWeights,
    Psqt,
    LayerStack,
}

impl Array {
    fn element_bytes(self) -> u64 {
        match self {
            Self::RelationWeights | Self::LayerStack => 1,
            Self::Biases | Self::PieceWeights => 2,
            Self::Psqt => 4,
        }
    }
}

/// A run of numbers in the file.
pub(super) struct Part {
    pub(super) name: &'static str,
    pub(super) array: Array,
    /// The elements of the array that it fills.
    pub(super) elements: Range<usize>,
    /// Its place in the file.
    pub(super) bytes: Range<u64>,
    pub(super) is_compressed: bool,
}

pub(super) struct Layout {
    pub(super) architecture: Architecture,
    /// In the order of the file, which ends with the last.
    pub(super) parts: Vec<Part>,
}

impl Layout {
    /// Checks all that can be checked without reading the weights.
    pub(super) fn survey(source: &mut (impl Read + Seek)) -> Result<Self, NetworkError> {
        let length = source.seek(SeekFrom::End(0))?;
        let mut walk = Walk { source, length, offset: 0, part: "header" };
        let architecture = walk.header()?;

        let mut parts = Vec::new();
        for (name, array, elements) in input_arrays(architecture) {
            walk.part = name;
            let compressed = walk.compressed_length(architecture.family, array, elements.len())?;
            let plain = elements.len() as u64 * array.element_bytes();
            let bytes = walk.skip(compressed.unwrap_or(plain))?;
            parts.push(Part { name, array, elements, bytes, is_compressed: compressed.is_some() });
        }

        walk.part = "dense layers";
        for _ in 0..BUCKETS {
            if walk.number()? != architecture.stack_hash() {
                return Err(walk.damaged(4, "the hash does not match the header"));
            }
            parts.push(Part {
                name: walk.part,
                array: Array::LayerStack,
                elements: 0..architecture.stack_bytes(),
                bytes: walk.skip(architecture.stack_bytes() as u64)?,
                is_compressed: false,
            });
        }

        match length - walk.offset {
            0 => Ok(Self { architecture, parts }),
            extra => Err(NetworkError::TrailingBytes(extra)),
        }
    }
}

/// The arrays of the feature transformer in the order of the file.
fn input_arrays(architecture: Architecture) -> Vec<(&'static str, Array, Range<usize>)> {
    let Architecture { family, width } = architecture;
    let (threats, relations) = (family.threat_inputs(), family.relation_inputs());
    let inputs = relations + PIECE_INPUTS;
    let psqt = |name, from, to| (name, Array::Psqt, from * BUCKETS..to * BUCKETS);

    let biases = ("biases", Array::Biases, 0..width);
    let piece_weights = ("piece weights", Array::PieceWeights, 0..PIECE_INPUTS * width);
    let threat_weights = ("threat weights", Array::RelationWeights, 0..threats * width);
    match family {
        Family::Pieces => vec![biases, piece_weights, psqt("PSQT weights", 0, inputs)],
        Family::Threats => {
            vec![biases, threat_weights, piece_weights, psqt("PSQT weights", 0, inputs)]
        }
        Family::PawnPairs => vec![
            biases,
            threat_weights,
            psqt("threat PSQT weights", 0, threats),
            ("pawn pair weights", Array::RelationWeights, threats * width..relations * width),
            psqt("pawn pair PSQT weights", threats, relations),
            piece_weights,
            psqt("piece PSQT weights", relations, inputs),
        ],
    }
}

/// A place in the file, which never moves past its end.
struct Walk<'a, R> {
    source: &'a mut R,
    length: u64,
    offset: u64,
    /// The name of the part that the place is in.
    part: &'static str,
}

impl<R: Read + Seek> Walk<'_, R> {
    fn header(&mut self) -> Result<Architecture, NetworkError> {
        let version = self.take()?;
        if !is_stockfish_network(&version) {
            return Err(NetworkError::Foreign);
        }
        let header_hash = self.number()?;
        let description = self.number()?;
        if description > MAX_DESCRIPTION_BYTES {
            return Err(self.damaged(4, "the description is longer than 1 MiB"));
        }
        self.skip(description.into())?;
        Architecture::identify(u32::from_le_bytes(version), header_hash, self.number()?)
            .ok_or(NetworkError::UnknownArchitecture(header_hash))
    }

    /// If the next array is compressed, passes its tag and count, and returns the count.
    fn compressed_length(
        &mut self,
        family: Family,
        array: Array,
        elements: usize,
    ) -> Result<Option<u64>, NetworkError> {
        if array == Array::RelationWeights {
            return Ok(None);
        }
        if self.take()? != TAG {
            // Later families always compress. Insisting on that refuses the development networks
            // that have the same header but another number of threats.
            if family != Family::Pieces {
                return Err(self.damaged(TAG.len(), "no compressed array begins"));
            }
            self.offset -= TAG.len() as u64;
            return Ok(None);
        }
        let (count, elements) = (u64::from(self.number()?), elements as u64);
        if !(elements..=elements * u64::from(MAX_LEB128_BYTES)).contains(&count) {
            return Err(self.damaged(4, "the length does not fit the number of weights"));
        }
        Ok(Some(count))
    }

    fn skip(&mut self, count: u64) -> Result<Range<u64>, NetworkError> {
        if count > self.length - self.offset {
            return Err(NetworkError::Truncated { length: self.length, part: self.part });
        }
        self.offset += count;
        Ok(self.offset - count..self.offset)
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], NetworkError> {
        let start = self.skip(N as u64)?.start;
        let mut bytes = [0; N];
        self.source.seek(SeekFrom::Start(start))?;
        self.source.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn number(&mut self) -> Result<u32, NetworkError> {
        self.take().map(u32::from_le_bytes)
    }

    /// Blames the field of `size` bytes that was just read.
    fn damaged(&self, size: usize, fault: &'static str) -> NetworkError {
        NetworkError::Damaged { part: self.part, offset: self.offset - size as u64, fault }
    }
}
