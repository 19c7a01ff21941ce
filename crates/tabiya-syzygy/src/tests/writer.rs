//! Writes table files, with a naive compressor that still uses every feature of the format.

use tabiya_board::{Color, Piece, Role};

use crate::checksum;
use crate::layout::Men;
use crate::material::{Kind, Material};
use crate::table::flag;

const BLOCK_SHIFT: u8 = 5;
const SPAN_SHIFT: u8 = 9;

/// Reads letters as in a FEN.
pub(super) fn men(letters: &str) -> Men {
    let piece = |letter: char| {
        let role = Role::ALL["PNBRQK".find(letter.to_ascii_uppercase()).unwrap()];
        Piece::new(Color::ALL[usize::from(letter.is_lowercase())], role)
    };
    letters.chars().map(piece).collect()
}

pub(super) struct Section {
    pub(super) flags: u8,
    /// Below 64.
    pub(super) values: Vec<u16>,
    pub(super) maps: [Vec<u16>; 4],
}

impl Section {
    pub(super) fn plain(values: Vec<u16>) -> Self {
        Self { flags: 0, values, maps: Default::default() }
    }
}

/// A file whose sections all order the men alike, with the pawns or leaders in the lowest digits.
pub(super) fn table(kind: Kind, men: &[Piece], sections: &[Section]) -> Vec<u8> {
    let pawn_sides = Material::of_pieces(men).sides_with_pawns() as u8;
    let mut file = [&kind.magic()[..], &[0]].concat();
    for _ in 0..if pawn_sides > 0 { 4 } else { 1 } {
        file.extend((0..pawn_sides.max(1)).map(|place| place * 0x11));
        let code = |piece: &Piece| (8 * piece.color().index() + piece.role().index() + 1) as u8;
        file.extend(men.iter().map(|piece| code(piece) * 0x11));
    }
    align(&mut file, 2);

    let mut streams = Vec::new();
    for section in sections {
        if let [value] = section.values[..] {
            file.extend([section.flags | flag::CONSTANT, value as u8]);
        } else {
            file.push(section.flags);
            streams.push(compress(&section.values, &mut file));
        }
    }
    for section in sections.iter().filter(|section| section.flags & flag::MAPPED != 0) {
        let width = if section.flags & flag::WIDE_MAPS == 0 { 1 } else { 2 };
        for map in &section.maps {
            align(&mut file, width);
            for number in [map.len() as u16].iter().chain(map) {
                file.extend(&number.to_le_bytes()[..width]);
            }
        }
    }
    align(&mut file, 2);
    for (part, alignment) in [1, 1, 64].into_iter().enumerate() {
        for stream in &streams {
            align(&mut file, alignment);
            file.extend(&stream[part]);
        }
    }
    align(&mut file, 64);
    file.extend([0; checksum::LENGTH]);
    seal(&mut file);
    file
}

/// Makes the checksum fit the contents.
pub(super) fn seal(file: &mut [u8]) {
    let (contents, sum) = file.split_last_chunk_mut().unwrap();
    *sum = checksum::of(contents);
}

fn align(file: &mut Vec<u8>, multiple: usize) {
    file.resize(file.len().next_multiple_of(multiple), 0);
}

/// Appends the description to `file`, and returns the sparse index, block sizes and blocks.
///
/// Symbol `64 * n + v` is the value `v` written `2^n` times. The first 128 symbols have codes of
/// eight bits, and the 64 runs of four have codes of seven.
fn compress(values: &[u16], file: &mut Vec<u8>) -> [Vec<u8>; 3] {
    let mut starts = vec![0];
    let (mut blocks, mut bit, mut index) = (vec![0; 1 << BLOCK_SHIFT], 0, 0);
    while index < values.len() {
        let value = values[index];
        let run = values[index..].iter().take(4).take_while(|&&next| next == value).count();
        let (code, bits) =
            if run == 4 { (64 + value, 7) } else { (64 * run.ilog2() as u16 + value, 8) };
        if bit + bits > 8 * blocks.len() {
            starts.push(index);
            bit = 8 * blocks.len();
            blocks.extend([0; 1 << BLOCK_SHIFT]);
        }
        for place in (0..bits).rev() {
            blocks[bit / 8] |= (code as u8 >> place & 1) << (7 - bit % 8);
            bit += 1;
        }
        index += 1 << run.ilog2();
    }

    file.extend([BLOCK_SHIFT, SPAN_SHIFT, 0]);
    file.extend((starts.len() as u32).to_le_bytes());
    file.extend([8, 7, 128, 0, 0, 0, 192, 0]);
    for symbol in 0..192_u32 {
        let halves = if symbol < 64 { symbol | 0x00ff_f000 } else { (symbol - 64) * 0x1001 };
        file.extend(&halves.to_le_bytes()[..3]);
    }

    let span = 1 << SPAN_SHIFT;
    let mut sparse_index = Vec::new();
    for middle in (0..values.len()).step_by(span).map(|start| start + span / 2) {
        let block = starts.partition_point(|&start| start <= middle) - 1;
        sparse_index.extend((block as u32).to_le_bytes());
        sparse_index.extend(((middle - starts[block]) as u16).to_le_bytes());
    }
    starts.push(values.len());
    let sizes = starts.windows(2).flat_map(|pair| ((pair[1] - pair[0] - 1) as u16).to_le_bytes());
    [sparse_index, sizes.collect(), blocks]
}
