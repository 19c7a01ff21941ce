//! The compressed values of one section of a table.
//!
//! A symbol stands for one value or for a pair of other symbols. Symbols are written in a canonical
//! Huffman code, in blocks of a fixed size. A list of how many values each block holds, and evenly
//! spaced pointers into that list (the sparse index), lead to the block with a given index.

use std::ops::Range;

use crate::Damage;
use crate::reader::{Reader, array_at};

/// The most values that one symbol stands for.
const MAX_SYMBOL_VALUES: u16 = 256;
/// In place of a pair's right half, this marks the left half as a value.
const NO_SYMBOL: u16 = 0xfff;
const MAX_CODE_BITS: u8 = 32;
const SPARSE_ENTRY_BYTES: usize = 6;

#[derive(Clone, Copy, Debug)]
struct Symbol {
    left: u16,
    right: u16,
    /// How many values it stands for; 0 until counted.
    values: u16,
}

/// The codes of one length, which are consecutive numbers.
#[derive(Debug)]
struct Codes {
    bits: u32,
    /// The lowest code, in the top bits.
    lowest: u64,
    first_symbol: u16,
}

/// The three arrays of a stream. A file holds each for all its streams before the next.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    SparseIndex,
    BlockSizes,
    Blocks,
}

#[derive(Debug)]
pub(crate) struct Stream {
    block_shift: u8,
    span_shift: u8,
    /// Shortest first.
    codes: Vec<Codes>,
    symbols: Vec<Symbol>,
    part_lengths: [u64; 3],
    parts: [Range<usize>; 3],
}

impl Stream {
    /// Reads the description of a stream of `values` values.
    pub(crate) fn parse(reader: &mut Reader<'_>, values: u64) -> Result<Self, Damage> {
        let [block_shift, span_shift, spare_blocks] = reader.array()?;
        if block_shift > 24 || !(1..=32).contains(&span_shift) {
            return Err(Damage::Header);
        }
        let blocks = u64::from(reader.u32()?);
        Ok(Self {
            block_shift,
            span_shift,
            codes: parse_codes(reader)?,
            symbols: parse_symbols(reader)?,
            part_lengths: [
                values.div_ceil(1 << span_shift) * SPARSE_ENTRY_BYTES as u64,
                (blocks + u64::from(spare_blocks)) * 2,
                blocks << block_shift,
            ],
            parts: Default::default(),
        })
    }

    /// Notes that `part` comes next in the file.
    pub(crate) fn locate(&mut self, part: Part, reader: &mut Reader<'_>) -> Result<(), Damage> {
        if matches!(part, Part::Blocks) {
            reader.align(64)?;
        }
        self.parts[part as usize] = reader.skip(self.part_lengths[part as usize])?;
        Ok(())
    }

    /// The value at `index`, or `None` if the data is damaged.
    pub(crate) fn value(&self, file: &[u8], index: u64) -> Option<u16> {
        let (block, offset) = self.find_block(file, index)?;
        let (mut symbol, mut offset) = self.find_symbol(file, block, offset)?;
        while symbol.right != NO_SYMBOL {
            let left = self.symbols[usize::from(symbol.left)];
            if offset < left.values {
                symbol = left;
            } else {
                offset -= left.values;
                symbol = self.symbols[usize::from(symbol.right)];
            }
        }
        Some(symbol.left)
    }

    /// The block that holds `index`, and how many values precede it there.
    fn find_block(&self, file: &[u8], index: u64) -> Option<(usize, u16)> {
        let sparse_index = file[self.parts[Part::SparseIndex as usize].clone()]
            .as_chunks::<SPARSE_ENTRY_BYTES>()
            .0;
        let sizes = file[self.parts[Part::BlockSizes as usize].clone()].as_chunks().0;
        let size_of = |block: usize| Some(i64::from(u16::from_le_bytes(*sizes.get(block)?)) + 1);

        // A sparse entry gives the place of the index in the middle of its span.
        let span = 1 << self.span_shift;
        let sparse_entry = sparse_index.get(usize::try_from(index >> self.span_shift).ok()?)?;
        let mut block = u32::from_le_bytes(array_at(sparse_entry, 0)?) as usize;
        let middle = i64::from(u16::from_le_bytes(array_at(sparse_entry, 4)?));
        let mut offset = middle + index as i64 % span - span / 2;
        while offset < 0 {
            block = block.checked_sub(1)?;
            offset += size_of(block)?;
        }
        while offset >= size_of(block)? {
            offset -= size_of(block)?;
            block += 1;
        }
        Some((block, offset as u16))
    }

    /// The symbol that holds the value at `offset` in a block, and the value's offset within it.
    fn find_symbol(&self, file: &[u8], block: usize, mut offset: u16) -> Option<(Symbol, u16)> {
        let blocks = &self.parts[Part::Blocks as usize];
        if block >= blocks.len() >> self.block_shift {
            return None;
        }
        // The window may reach past the last block, into the checksum.
        let bytes = &file[blocks.start + (block << self.block_shift)..];
        let mut bit = 0;
        while bit < 8 << self.block_shift {
            let window = u64::from_be_bytes(array_at(bytes, bit / 8)?) << (bit % 8);
            let codes = self.codes.iter().find(|codes| window >= codes.lowest)?;
            let number =
                u64::from(codes.first_symbol) + ((window - codes.lowest) >> (64 - codes.bits));
            let symbol = *self.symbols.get(usize::try_from(number).ok()?)?;
            if offset < symbol.values {
                return Some((symbol, offset));
            }
            offset -= symbol.values;
            bit += codes.bits as usize;
        }
        None
    }
}

fn parse_codes(reader: &mut Reader<'_>) -> Result<Vec<Codes>, Damage> {
    let [longest, shortest] = reader.array()?;
    if shortest == 0 || shortest > longest || longest > MAX_CODE_BITS {
        return Err(Damage::Header);
    }
    let mut codes = (shortest..=longest)
        .map(|bits| Ok(Codes { bits: bits.into(), lowest: 0, first_symbol: reader.u16()? }))
        .collect::<Result<Vec<_>, _>>()?;

    // The longest codes start at zero, and each shorter length starts where the last one ended.
    let mut lowest = 0;
    for longer in (1..codes.len()).rev() {
        let first_longer_symbol = codes[longer].first_symbol;
        let shorter = &mut codes[longer - 1];
        let count = shorter.first_symbol.checked_sub(first_longer_symbol).ok_or(Damage::Header)?;
        lowest = u64::midpoint(lowest, count.into());
        shorter.lowest = lowest << (64 - shorter.bits);
    }
    Ok(codes)
}

fn parse_symbols(reader: &mut Reader<'_>) -> Result<Vec<Symbol>, Damage> {
    let count = usize::from(reader.u16()?);
    let packed = reader.take(3 * count + count % 2)?.as_chunks().0;
    let unpack = |&[low, middle, high]: &[u8; 3]| Symbol {
        left: u16::from_le_bytes([low, middle]) & 0xfff,
        right: u16::from_le_bytes([middle, high]) >> 4,
        values: 0,
    };
    let mut symbols: Vec<_> = packed.iter().map(unpack).collect();
    for number in 0..count {
        count_values(&mut symbols, number, 0).ok_or(Damage::Header)?;
    }
    Ok(symbols)
}

/// Fails for a symbol that contains itself or an unknown one, so that expanding needs no checks.
fn count_values(symbols: &mut [Symbol], number: usize, depth: u16) -> Option<u16> {
    let symbol = *symbols.get(number).filter(|_| depth < MAX_SYMBOL_VALUES)?;
    if symbol.values == 0 {
        symbols[number].values = if symbol.right == NO_SYMBOL {
            1
        } else {
            count_values(symbols, symbol.left.into(), depth + 1)?
                + count_values(symbols, symbol.right.into(), depth + 1)?
        };
    }
    Some(symbols[number].values).filter(|&values| values <= MAX_SYMBOL_VALUES)
}
