//! The structure of one table file, and what it stores for a position.

use tabiya_board::{Color, Piece, Position, Role};
use tabiya_eval::TableResult;

use crate::distance::Distance;
use crate::layout::{Layout, Men, View};
use crate::material::{Kind, Material};
use crate::reader::Reader;
use crate::stream::{Part, Stream};
use crate::{Damage, TableName, checksum};

/// The bits of a section's first byte. All but `CONSTANT` concern DTZ tables.
pub(crate) mod flag {
    pub(crate) const BLACK_TO_MOVE: u8 = 1;
    pub(crate) const MAPPED: u8 = 2;
    pub(crate) const WINS_IN_PLIES: u8 = 4;
    pub(crate) const LOSSES_IN_PLIES: u8 = 8;
    pub(crate) const WIDE_MAPS: u8 = 16;
    pub(crate) const CONSTANT: u8 = 128;
}

/// What the stored values of a WDL table mean.
pub(crate) const RESULTS: [TableResult; 5] = [
    TableResult::Loss,
    TableResult::BlessedLoss,
    TableResult::Draw,
    TableResult::CursedWin,
    TableResult::Win,
];

#[derive(Debug)]
enum Values {
    Constant(u16),
    Compressed(Stream),
}

/// The positions with one side to move and, if there are pawns, the leading pawn on one file.
#[derive(Debug)]
struct Section {
    layout: Layout,
    flags: u8,
    values: Values,
    /// From stored value to distance, for wins, losses, cursed wins and blessed losses.
    maps: [Vec<u16>; 4],
}

#[derive(Debug)]
pub(crate) struct SyzygyTable<B> {
    bytes: B,
    material: Material,
    /// How many sides to move have sections of their own.
    sides: usize,
    /// By file, then side.
    sections: Vec<Section>,
}

/// Whether a complete table can have this length: whole cache lines, then the checksum.
pub(crate) fn is_complete_length(length: u64) -> bool {
    length > 64 && length % 64 == checksum::LENGTH as u64
}

/// Whether hashing the file would keep a search waiting.
pub(crate) fn is_verified_later(file: &[u8]) -> bool {
    file.len() > checksum::CHUNK + checksum::LENGTH
}

impl<B: AsRef<[u8]>> SyzygyTable<B> {
    /// Checks and reads a file, apart from a checksum that [`is_verified_later`].
    pub(crate) fn new(bytes: B, name: TableName) -> Result<Self, Damage> {
        let file = bytes.as_ref();
        if !is_complete_length(file.len() as u64) {
            return Err(Damage::Incomplete);
        }
        let (contents, sum) = file.split_at(file.len() - checksum::LENGTH);
        let mut reader = Reader::new(contents);
        if reader.array()? != name.kind.magic() {
            return Err(Damage::Foreign);
        }
        if !is_verified_later(file) && checksum::of(contents) != sum {
            return Err(Damage::Checksum);
        }
        reader.u8()?; // Repeats what the name tells: the count of men, pawns and symmetry.
        let sides = if name.kind == Kind::Wdl && !name.material.is_symmetric() { 2 } else { 1 };
        let layouts = parse_layouts(&mut reader, name.material, sides)?;
        let material = Material::of_pieces(layouts[0].men());
        let sections = parse_sections(&mut reader, layouts, name.kind)?;
        Ok(Self { bytes, material, sides, sections })
    }

    pub(crate) fn bytes(&self) -> &B {
        &self.bytes
    }

    /// What a WDL table stores. It may understate a position whose best move is a capture.
    pub(crate) fn wdl(&self, position: &Position) -> Result<TableResult, Damage> {
        let (section, view) = self.section(position);
        RESULTS.get(usize::from(self.value(section, view)?)).copied().ok_or(Damage::Data)
    }

    /// What a DTZ table stores for a position that has this decisive `result` and whose best move
    /// does not zero the counter. `None` if it holds only the other side's turn.
    pub(crate) fn dtz(
        &self,
        position: &Position,
        result: TableResult,
    ) -> Result<Option<Distance>, Damage> {
        let (section, view) = self.section(position);
        let has = |flag| section.flags & flag != 0;
        let black_to_move = view.side_to_move() == Color::Black;
        if has(flag::BLACK_TO_MOVE) != black_to_move && !self.material.is_symmetric() {
            return Ok(None);
        }
        let (map, in_plies) = match result {
            TableResult::Win => (0, has(flag::WINS_IN_PLIES)),
            TableResult::Loss => (1, has(flag::LOSSES_IN_PLIES)),
            TableResult::CursedWin => (2, false),
            TableResult::BlessedLoss | TableResult::Draw => (3, false),
        };
        let mut value = self.value(section, view)?;
        if has(flag::MAPPED) {
            value = *section.maps[map].get(usize::from(value)).ok_or(Damage::Data)?;
        }
        let plies =
            Distance::at_once(result).plies + u32::from(value) * if in_plies { 1 } else { 2 };
        Ok(Some(Distance { result, plies, rounded: !in_plies }))
    }

    /// `position` must have this table's material, in either colouring.
    fn section<'a>(&self, position: &'a Position) -> (&Section, View<'a>) {
        let flipped = if self.material.is_symmetric() {
            position.side_to_move() == Color::Black
        } else {
            Material::of(position) != self.material
        };
        let view = View { position, flipped };
        let file = self.sections[0].layout.leading_file(view);
        (&self.sections[file * self.sides + view.side_to_move().index() % self.sides], view)
    }

    fn value(&self, section: &Section, view: View<'_>) -> Result<u16, Damage> {
        match &section.values {
            Values::Constant(value) => Ok(*value),
            Values::Compressed(stream) => {
                stream.value(self.bytes.as_ref(), section.layout.index(view)).ok_or(Damage::Data)
            }
        }
    }
}

/// Each byte of a description holds a number for White's turn below one for Black's.
fn parse_layouts(
    reader: &mut Reader<'_>,
    named: Material,
    sides: usize,
) -> Result<Vec<Layout>, Damage> {
    let files = if named.sides_with_pawns() > 0 { 4 } else { 1 };
    let mut layouts = Vec::<Layout>::new();
    for file in 0..files {
        let places = reader.take(named.sides_with_pawns().max(1))?;
        let codes = reader.take(named.men())?;
        for side in 0..sides {
            let nibble = |byte: &u8| usize::from(byte >> (4 * side) & 0xf);
            let men: Men = codes.iter().map(nibble).map(piece).collect::<Result<_, _>>()?;
            let material = Material::of_pieces(&men);
            if material.stronger_first() != named {
                return Err(Damage::OtherEnding);
            }
            if let Some(first) = layouts.first().map(Layout::men)
                && (Material::of_pieces(first) != material || (files > 1 && first[0] != men[0]))
            {
                return Err(Damage::Header);
            }
            layouts.push(Layout::new(men, &places.iter().map(nibble).collect::<Vec<_>>(), file)?);
        }
    }
    reader.align(2)?;
    Ok(layouts)
}

fn piece(code: usize) -> Result<Piece, Damage> {
    let role = (code % 8).checked_sub(1).and_then(Role::from_index).ok_or(Damage::OtherEnding)?;
    Ok(Piece::new(Color::ALL[code / 8], role))
}

fn parse_sections(
    reader: &mut Reader<'_>,
    layouts: Vec<Layout>,
    kind: Kind,
) -> Result<Vec<Section>, Damage> {
    let mut sections = Vec::new();
    for layout in layouts {
        let flags = reader.u8()?;
        let values = if flags & flag::CONSTANT == 0 {
            Values::Compressed(Stream::parse(reader, layout.size())?)
        } else {
            let value = reader.u8()?;
            Values::Constant(if kind == Kind::Wdl { value.into() } else { 0 })
        };
        sections.push(Section { layout, flags, values, maps: Default::default() });
    }
    if kind == Kind::Dtz {
        for section in sections.iter_mut().filter(|section| section.flags & flag::MAPPED != 0) {
            for map in &mut section.maps {
                *map = parse_map(reader, section.flags & flag::WIDE_MAPS != 0)?;
            }
        }
        reader.align(2)?;
    }
    for part in [Part::SparseIndex, Part::BlockSizes, Part::Blocks] {
        for section in &mut sections {
            if let Values::Compressed(stream) = &mut section.values {
                stream.locate(part, reader)?;
            }
        }
    }
    Ok(sections)
}

fn parse_map(reader: &mut Reader<'_>, wide: bool) -> Result<Vec<u16>, Damage> {
    if wide {
        reader.align(2)?;
    }
    let mut number = || if wide { reader.u16() } else { reader.u8().map(u16::from) };
    (0..number()?).map(|_| number()).collect()
}
