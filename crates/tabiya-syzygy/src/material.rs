//! Which men a table holds, and so what its file is called.

use std::fmt;

use tabiya_board::{Color, Piece, Position, Role};

use crate::MAX_MEN;

const LETTERS: [char; 6] = ['P', 'N', 'B', 'R', 'Q', 'K'];

/// How many men of each colour and role there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Material([[u8; 6]; 2]);

impl Material {
    pub(crate) fn of(position: &Position) -> Self {
        Self(
            Color::ALL
                .map(|color| Role::ALL.map(|role| position.pieces(color, role).count() as u8)),
        )
    }

    pub(crate) fn of_pieces(pieces: &[Piece]) -> Self {
        let mut material = Self::default();
        for piece in pieces {
            material.0[piece.color().index()][piece.role().index()] += 1;
        }
        material
    }

    /// Reads a name such as `KQvKR`.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let (white, black) = name.split_once(['v', 'V'])?;
        if !(3..=MAX_MEN).contains(&(white.len() + black.len())) {
            return None;
        }
        let mut material = Self::default();
        for (counts, letters) in material.0.iter_mut().zip([white, black]) {
            for letter in letters.chars() {
                counts[LETTERS.iter().position(|known| known.eq_ignore_ascii_case(&letter))?] += 1;
            }
        }
        material.0.iter().all(|counts| counts[Role::King.index()] == 1).then_some(material)
    }

    pub(crate) fn flipped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    /// The colouring that names the file: the side with more men first, or else with better men.
    pub(crate) fn stronger_first(self) -> Self {
        let [white, black] = self.0.map(|mut counts| {
            counts.reverse();
            (counts.iter().sum::<u8>(), counts)
        });
        if white >= black { self } else { self.flipped() }
    }

    pub(crate) fn is_symmetric(self) -> bool {
        self.0[0] == self.0[1]
    }

    pub(crate) fn men(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }

    pub(crate) fn pawns(self, color: Color) -> usize {
        usize::from(self.0[color.index()][Role::Pawn.index()])
    }

    pub(crate) fn sides_with_pawns(self) -> usize {
        Color::ALL.into_iter().filter(|&color| self.pawns(color) > 0).count()
    }

    /// Men without a twin, kings included.
    pub(crate) fn unique_men(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count == 1)).sum()
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (counts, separator) in self.0.iter().zip(["v", ""]) {
            for (&count, letter) in counts.iter().zip(LETTERS).rev() {
                (0..count).try_for_each(|_| write!(f, "{letter}"))?;
            }
            f.write_str(separator)?;
        }
        Ok(())
    }
}

/// The two tables of an ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    /// Win, draw or loss.
    Wdl,
    /// Distance to a move that zeroes the fifty-move counter.
    Dtz,
}

impl Kind {
    pub(crate) const ALL: [Self; 2] = [Self::Wdl, Self::Dtz];

    pub(crate) const fn extension(self) -> &'static str {
        match self {
            Self::Wdl => "rtbw",
            Self::Dtz => "rtbz",
        }
    }

    pub(crate) const fn magic(self) -> [u8; 4] {
        match self {
            Self::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Self::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        }
    }
}

/// Names a table. It displays as the file's name, such as `KQvKR.rtbw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableName {
    pub(crate) material: Material,
    pub(crate) kind: Kind,
}

impl TableName {
    pub(crate) fn new(material: Material, kind: Kind) -> Self {
        Self { material: material.stronger_first(), kind }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.material, self.kind.extension())
    }
}
