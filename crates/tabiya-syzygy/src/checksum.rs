//! The checksum that ends a table: the 128-bit hash of the 256-bit CRC hash of all that precedes
//! it, both as defined by version 1.0.3 of Google's `CityHash`. Later versions give other numbers.

use std::array;
use std::num::Wrapping;

pub(crate) const LENGTH: usize = 16;

/// The longest contents whose checksum is known to be computed in one piece.
pub(crate) const MAX_CONTENTS: usize = 16 << 20;

type Word = Wrapping<u64>;

const K0: Word = Wrapping(0xc3a5_c85c_97cb_3127);
const K1: Word = Wrapping(0xb492_b66f_be98_f273);
const K3: Word = Wrapping(0xc949_d7c7_509e_6557);

/// Bytes absorbed by one round, and by one batch of six.
const ROUND: usize = 40;
const BATCH: usize = 6 * ROUND;

pub(crate) fn of(contents: &[u8]) -> [u8; LENGTH] {
    let digest = if contents.len() < BATCH {
        let mut padded = [0; BATCH];
        padded[..contents.len()].copy_from_slice(contents);
        wide_hash(&padded, !(contents.len() as u32))
    } else {
        wide_hash(contents, 0)
    };
    let [low, high] = narrow(digest);
    (u128::from(high.0) << 64 | u128::from(low.0)).to_le_bytes()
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

/// The 128-bit hash, for the one input length that is needed.
fn narrow(digest: [Word; 4]) -> [Word; 2] {
    let [first, second, third, fourth] = digest;
    let seed = fold((first ^ K3) * K1) * K1;
    let tail = mix(third, Wrapping((fourth + Wrapping(16)).0.rotate_right(16))) ^ fourth;
    let (left, right) = (mix(seed, second * K1 + tail), mix(fold(seed + third), second));
    [left ^ right, mix(right, left)]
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
