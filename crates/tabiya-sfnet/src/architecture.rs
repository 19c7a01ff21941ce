//! The shapes that a network can have, and the hashes by which a file announces its own.

/// The version that the files of Stockfish 14 to 18 begin with.
const VERSION_14: u32 = 0x7AF3_2F20;
const VERSION_19: u32 = 0x6A44_8AFA;
/// Known only so that these files are refused for what they are.
const VERSION_12: u32 = 0x7AF3_2F16;

const WIDTH_STEP: usize = 128;
const MAX_WIDTH: usize = 4096;

/// The number of pieces on the board selects one of this many PSQT columns and layer stacks.
pub(crate) const BUCKETS: usize = 8;
pub(crate) const PIECE_INPUTS: usize = 22_528;

/// Whether a file that begins with these bytes is a network in Stockfish's format. Four bytes are
/// enough. The file may still be damaged, or too old to load.
///
/// ```
/// use tabiya_sfnet::is_stockfish_network;
///
/// assert!(is_stockfish_network(&[0x20, 0x2f, 0xf3, 0x7a, 0xf2, 0x2e]));
/// assert!(!is_stockfish_network(b"[Event \"Hastings\"]"));
/// ```
pub fn is_stockfish_network(first_bytes: &[u8]) -> bool {
    first_bytes.first_chunk().is_some_and(|&version| {
        matches!(u32::from_le_bytes(version), VERSION_12 | VERSION_14 | VERSION_19)
    })
}

/// A generation of networks, named after the inputs that it introduced.
///
/// ```
/// assert_eq!(tabiya_sfnet::Family::Threats.inputs(), "pieces and threats");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Stockfish 15.1 to 17.1, and the small network of 17 and 18.
    #[doc(alias = "HalfKAv2_hm")]
    Pieces,
    /// Stockfish 18, which also sees which piece attacks which.
    Threats,
    /// Stockfish 19, which also sees pairs of pawns, and has wider dense layers.
    PawnPairs,
}

impl Family {
    /// What these networks see of a position, in words.
    pub const fn inputs(self) -> &'static str {
        match self {
            Self::Pieces => "pieces",
            Self::Threats => "pieces and threats",
            Self::PawnPairs => "pieces, threats and pawn pairs",
        }
    }

    pub(crate) const fn threat_inputs(self) -> usize {
        match self {
            Self::Pieces => 0,
            Self::Threats => 79_856,
            Self::PawnPairs => 59_808,
        }
    }

    pub(crate) const fn pair_inputs(self) -> usize {
        match self {
            Self::Pieces | Self::Threats => 0,
            Self::PawnPairs => 4560,
        }
    }

    /// Threats and pawn pairs both relate two pieces. They share one numbering, threats first.
    pub(crate) const fn relation_inputs(self) -> usize {
        self.threat_inputs() + self.pair_inputs()
    }
}

/// All that the size of a network depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Architecture {
    pub(crate) family: Family,
    /// The values in one view's accumulator: a multiple of 128.
    pub(crate) width: usize,
}

impl Architecture {
    /// The architecture that a file's version and first two hashes agree on.
    pub(crate) fn identify(version: u32, header_hash: u32, input_hash: u32) -> Option<Self> {
        let bases = [
            (VERSION_14, Family::Pieces, 0x7F23_4CB8),
            (VERSION_14, Family::Threats, 0x8F23_4CB8),
            (VERSION_19, Family::PawnPairs, 0xCB68_5B13),
        ];
        bases.into_iter().find_map(|(its_version, family, base): (u32, Family, u32)| {
            let twice_width = (input_hash ^ base) as usize;
            let candidate = Self { family, width: twice_width / 2 };
            let fits = version == its_version
                && twice_width.is_multiple_of(2 * WIDTH_STEP)
                && (WIDTH_STEP..=MAX_WIDTH).contains(&candidate.width)
                && header_hash == input_hash ^ candidate.stack_hash();
            fits.then_some(candidate)
        })
    }

    /// The outputs and inputs of each dense layer.
    pub(crate) fn layers(self) -> [(usize, usize); 3] {
        match self.family {
            Family::Pieces | Family::Threats => [(16, self.width), (32, 32), (1, 32)],
            Family::PawnPairs => [(32, self.width), (32, 64), (1, 128)],
        }
    }

    /// The length of one bucket's dense layers in a file, without the hash before them.
    pub(crate) fn stack_bytes(self) -> usize {
        self.layers().iter().map(|(outputs, inputs)| outputs * (4 + inputs)).sum()
    }

    /// The number that precedes each bucket's dense layers.
    pub(crate) fn stack_hash(self) -> u32 {
        let mut hash = 0xEC42_E90D ^ (2 * self.width as u32);
        for (layer, (outputs, _)) in self.layers().into_iter().enumerate() {
            hash = hash.rotate_right(1) ^ (0xCC03_DAE4 + outputs as u32);
            if layer < 2 {
                hash = hash.wrapping_add(0x538D_24C7);
            }
        }
        hash
    }
}
