//! The checksum that ends a table. What precedes it is cut into chunks of 16 MiB, each chunk gets
//! a 256-bit CRC hash, and the checksum is the 128-bit CRC hash of those hashes. Both are as defined
//! by version 1.0.3 of Google's `CityHash`; later versions give other numbers.

use std::array;
use std::num::Wrapping;

pub(crate) const LENGTH: usize = 16;

/// The unit tests' chunks are smaller, since they hash several without optimisation.
pub(crate) const CHUNK: usize = if cfg!(test) { 1 << 17 } else { 1 << 24 };

/// Up to this length, the 128-bit CRC hash is the ordinary 128-bit hash.
const MAX_WITHOUT_CRC: usize = 900;

type Word = Wrapping<u64>;

const K0: Word = Wrapping(0xc3a5_c85c_97cb_3127);

/// Bytes absorbed by one round, and by one batch of six.
const ROUND: usize = 40;
const BATCH: usize = 6 * ROUND;

/// The hashes of the chunks so far.
#[derive(Debug, Default)]
pub(crate) struct Hasher(Vec<[u8; 32]>);

impl Hasher {
    /// Where the next chunk starts.
    pub(crate) fn offset(&self) -> usize {
        self.0.len().saturating_mul(CHUNK)
    }

    pub(crate) fn add_chunk(&mut self, chunk: &[u8]) {
        self.0.push(crc_256(chunk));
    }

    pub(crate) fn finish(&self) -> [u8; LENGTH] {
        let hashes = self.0.as_flattened();
        if hashes.len() <= MAX_WITHOUT_CRC {
            // The library has the hash's first word in the high half.
            cityhash_rs::cityhash_103_128(hashes).rotate_left(64).to_le_bytes()
        } else {
            crc_256(hashes).as_chunks().0[1]
        }
    }
}

pub(crate) fn of(contents: &[u8]) -> [u8; LENGTH] {
    let mut hasher = Hasher::default();
    contents.chunks(CHUNK).for_each(|chunk| hasher.add_chunk(chunk));
    hasher.finish()
}

fn crc_256(bytes: &[u8]) -> [u8; 32] {
    let digest = if bytes.len() < BATCH {
        let mut padded = [0; BATCH];
        padded[..bytes.len()].copy_from_slice(bytes);
        wide_hash(&padded, !(bytes.len() as u32))
    } else {
        wide_hash(bytes, 0)
    };
    array::from_fn(|index| digest[index / 8].0.to_le_bytes()[index % 8])
}

/// Hashes at least one batch to 256 bits.
#[expect(clippy::many_single_char_names, reason = "the lanes of a hash have no meaning to name")]
fn wide_hash(bytes: &[u8], seed: u32) -> [Word; 4] {
    let words = bytes.as_chunks::<8>().0;
    let word = |index: usize| Wrapping(u64::from_le_bytes(words[index]));
    let length = Wrapping(bytes.len() as u64);
    let start = [mix(word(12) + K0, length), word(15) * K0 + length];
    let mut state = State {
        lanes: [
            word(7) + K0,
            word(12) + K0,
            start[0],
            start[1],
            word(23) + Wrapping(u64::from(seed)),
            start[0] + start[1],
        ],
        crcs: [seed, 0, 0, 0, 0],
    };

    let (rounds, rest) = bytes.as_chunks::<ROUND>();
    let batched = bytes.len() / BATCH * 6;
    for (index, round) in rounds.iter().enumerate() {
        state.absorb(round, index < batched && index % 2 == 0);
    }
    if !rest.is_empty() {
        state.absorb(&bytes[bytes.len() - ROUND..], false);
    }

    let [a, b, c, d, e, t] = state.lanes;
    let [f, g, h, i, j] = state.crcs.map(|crc| Wrapping(u64::from(crc)));
    let (h, j) = (h + (g << 32), j + (i << 32));
    let (a, b, c, d) = (mix(a, j), b + h, mix(c, f) + i, mix(d, e + start[0]));
    let (i, j) = (i + mix(h, t), j + e);
    let (e, f, g) = (mix(a, d) + j, mix(b, c) + a, mix(j, i) + c);
    let stir = |word: Word| fold(word * K0) * K0;
    let first = stir(a + g) + b;
    let second = stir(first) + c;
    let mut digest = [e + f + g + h, start[1] + first, second, stir(second + e)];
    for index in 1..digest.len() {
        digest[index] += digest[index - 1];
    }
    digest
}

struct State {
    lanes: [Word; 6],
    crcs: [u32; 5],
}

impl State {
    /// A light round rotates by other amounts and does not multiply.
    #[inline]
    fn absorb(&mut self, round: &[u8], light: bool) {
        let (rotations, multiplier) =
            if light { ([40, 26, 40, 32, 24], Wrapping(1)) } else { ([41, 27, 41, 33, 25], K0) };
        let words = round.as_chunks::<8>().0;
        self.lanes.rotate_left(1);
        for lane in 0..5 {
            let rotated = Wrapping(self.lanes[lane].0.rotate_right(rotations[lane]));
            self.lanes[lane] = rotated * multiplier + Wrapping(u64::from_le_bytes(words[lane]));
            self.crcs[lane] = crc32c(self.crcs[lane], self.lanes[lane].0);
        }
    }
}

fn fold(word: Word) -> Word {
    word ^ (word >> 47)
}

fn mix(left: Word, right: Word) -> Word {
    const MULTIPLIER: Word = Wrapping(0x9ddf_ea08_eb38_2d69);
    fold((right ^ fold((left ^ right) * MULTIPLIER)) * MULTIPLIER) * MULTIPLIER
}

/// One bare step of CRC-32C, without the inversions that CRC libraries put around a message.
#[inline]
fn crc32c(crc: u32, word: u64) -> u32 {
    let bytes = (word ^ u64::from(crc)).to_le_bytes();
    let parts: [u32; 8] = array::from_fn(|place| CRC_OF_BYTE[place][usize::from(bytes[place])]);
    parts.into_iter().fold(0, |sum, part| sum ^ part)
}

/// What each value of each byte of a word contributes to the word's CRC.
static CRC_OF_BYTE: [[u32; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut byte = 0;
    while byte < 256 {
        let mut crc = byte as u32;
        let mut shifts = 0;
        while shifts < 64 {
            crc = (crc >> 1) ^ ((crc & 1) * 0x82f6_3b78);
            table[7 - shifts / 8][byte] = crc;
            shifts += 1;
        }
        byte += 1;
    }
    table
};
