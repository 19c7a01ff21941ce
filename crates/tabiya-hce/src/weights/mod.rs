//! What each term is worth.

mod parse;
mod write;

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use self::parse::{ParseError, ParseFault};
use crate::packed::Packed;
use crate::terms::{Group, Term, WEIGHT_COUNT};

const MAGIC: &str = "tabiya-hce";
const VERSION: u32 = 1;
const EMBEDDED: &str = include_str!("../../weights.txt");

pub(crate) type Table = [Packed; WEIGHT_COUNT];

/// What one occurrence of a term is worth, in centipawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    /// With all pieces on the board.
    pub middlegame: i16,
    /// With only kings and pawns.
    pub endgame: i16,
}

impl Weight {
    /// The largest size of either value, chosen so that no position's sum can overflow.
    pub const LIMIT: i16 = 4000;
}

/// All the weights of the evaluation. [`Default`] gives the embedded ones.
///
/// [`Display`](std::fmt::Display) writes them as text, which [`str::parse`] and [`Weights::load`]
/// read. Indices, and the number of weights, may change from one release to the next.
///
/// ```
/// use tabiya_hce::{Weight, Weights};
///
/// let mut weights = Weights::default();
/// let tempo = Weights::indices("tempo").unwrap().start;
/// weights.set(tempo, Weight { middlegame: 30, endgame: 5 });
///
/// let text = weights.to_string();
/// assert!(text.contains("tempo = [ 30/5 ]"));
/// assert_eq!(text.parse(), Ok(weights));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(Box<Table>);

impl Weights {
    /// How many weights there are.
    pub const COUNT: usize = WEIGHT_COUNT;

    /// The size of the largest file that [`Weights::load`] reads.
    pub const MAX_FILE_BYTES: u64 = 1 << 20;

    /// Reads a weights file, in UTF-8 or, with a byte-order mark, UTF-16.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is too large, or is not a complete set of weights.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        let mut read = || {
            // Opening a pipe would wait for a writer.
            if !fs::metadata(path)?.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            File::open(path)?.take(Self::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)
        };
        read().map_err(|cause| LoadError::Read { path: path.into(), cause })?;
        if bytes.len() as u64 > Self::MAX_FILE_BYTES {
            return Err(LoadError::TooLarge { path: path.into() });
        }
        parse::decode(&bytes).parse().map_err(|cause| LoadError::Parse { path: path.into(), cause })
    }

    /// These weights with `group` left out of the evaluation.
    #[must_use]
    pub fn without(mut self, group: Group) -> Self {
        for term in Term::ALL.iter().filter(|term| term.description().group == group) {
            self.0[term.range()].fill(Packed::ZERO);
        }
        self
    }

    /// The name of every term, in the order of the file.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Term::ALL.iter().map(|term| term.description().name)
    }

    /// The indices of the weights of the term called `name`.
    pub fn indices(name: &str) -> Option<Range<usize>> {
        Term::named(name).map(Term::range)
    }

    /// The weight at `index`, if that is below [`Weights::COUNT`].
    pub fn get(&self, index: usize) -> Option<Weight> {
        let packed = self.0.get(index)?;
        Some(Weight { middlegame: packed.middlegame() as i16, endgame: packed.endgame() as i16 })
    }

    /// Replaces the weight at `index`, clamping its values to [`Weight::LIMIT`].
    ///
    /// # Panics
    ///
    /// If `index` is not below [`Weights::COUNT`].
    pub fn set(&mut self, index: usize, weight: Weight) {
        let bounded = |value: i16| value.clamp(-Weight::LIMIT, Weight::LIMIT).into();
        self.0[index] = Packed::new(bounded(weight.middlegame), bounded(weight.endgame));
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> &Table {
        &self.0
    }
}

impl Default for Weights {
    fn default() -> Self {
        EMBEDDED.parse().expect("the embedded weights are valid")
    }
}

/// Why [`Weights::load`] refused a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file exceeds [`Weights::MAX_FILE_BYTES`].
    #[error("{} is over {} bytes, too large for a weights file", path.display(), Weights::MAX_FILE_BYTES)]
    TooLarge {
        /// The file.
        path: PathBuf,
    },
    /// The file's text is not a set of weights.
    #[error("{}, {cause}", path.display())]
    Parse {
        /// The file.
        path: PathBuf,
        /// The line and the fault.
        cause: ParseError,
    },
}
