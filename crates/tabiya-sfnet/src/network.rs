//! A loaded network.

use std::fmt;
use std::io::Cursor;
use std::path::Path;

use tabiya_eval::MAX_PLY;

use crate::architecture::{Architecture, Family};
use crate::error::{LoadError, NetworkError};
use crate::file::{self, Contents};
use crate::layers::LayerStack;
use crate::transformer::FeatureTransformer;

/// It has the header and layout of 15.1's but no squared activation, so it would score wrongly.
const STOCKFISH_15: &str = "nn-6877cd24400e";

/// The weights of one of Stockfish's networks. An [`Sfnet`](crate::Sfnet) evaluates with them.
///
/// ```no_run
/// use tabiya_sfnet::{Family, Network};
///
/// let network = Network::load("stockfish-18.nnue")?;
/// assert_eq!(network.name(), "nn-c288c895ea92");
/// assert_eq!((network.family(), network.width()), (Family::Threats, 1024));
/// # Ok::<(), tabiya_sfnet::LoadError>(())
/// ```
pub struct Network {
    architecture: Architecture,
    pub(crate) transformer: FeatureTransformer,
    /// One for each bucket.
    pub(crate) stacks: Vec<LayerStack>,
    sha256: [u8; 32],
}

impl Network {
    /// Reads a network file, using little more memory than its weights take.
    ///
    /// The format has no checksum, but Stockfish names each file after one. A file with a
    /// [name](Self::name) of that form must have the contents that go with it.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is not a network of a supported architecture.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        Self::read_file(path).map_err(|cause| LoadError { path: path.to_owned(), cause })
    }

    /// Reads the contents of a network file.
    ///
    /// # Errors
    /// If they are damaged, or are not a network of a supported architecture.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Self::new(file::read(Cursor::new(bytes))?)
    }

    /// The generation that the network belongs to.
    pub fn family(&self) -> Family {
        self.architecture.family
    }

    /// The number of values in each player's accumulator.
    pub fn width(&self) -> usize {
        self.architecture.width
    }

    /// Stockfish's name for the network: `nn-` and the first twelve digits of the file's SHA-256.
    pub fn name(&self) -> String {
        let digits = self.sha256[..6].iter().fold(0, |high, &byte| high << 8 | u64::from(byte));
        format!("nn-{digits:012x}")
    }

    /// The SHA-256 of the file.
    pub fn sha256(&self) -> [u8; 32] {
        self.sha256
    }

    /// About how many bytes the weights and this many evaluators take together.
    pub fn memory(&self, evaluators: usize) -> usize {
        // An evaluator is mostly its accumulators: two for each ply, and the refresh cache's 128.
        let accumulators = 2 * (MAX_PLY + 1) + 128;
        self.transformer.memory() + evaluators * accumulators * self.width() * size_of::<i16>()
    }

    fn new(contents: Contents) -> Result<Self, NetworkError> {
        let Contents { architecture, transformer, stacks, sha256 } = contents;
        let network = Self { architecture, transformer, stacks, sha256 };
        if network.name() == STOCKFISH_15 { Err(NetworkError::Stockfish15) } else { Ok(network) }
    }

    fn read_file(path: &Path) -> Result<Self, NetworkError> {
        let network = Self::new(file::read(tabiya_files::open(path)?)?)?;
        match claimed_name(path) {
            Some(name) if !name.eq_ignore_ascii_case(&network.name()) => {
                Err(NetworkError::WrongChecksum(network.name()))
            }
            _ => Ok(network),
        }
    }
}

/// The file's name without its extension, if it has the form of [`Network::name`].
fn claimed_name(path: &Path) -> Option<&str> {
    let stem = path.file_stem()?.to_str()?;
    let digits = stem.strip_prefix("nn-")?;
    (digits.len() == 12 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(stem)
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Network")
            .field("name", &self.name())
            .field("family", &self.family())
            .field("width", &self.width())
            .finish_non_exhaustive()
    }
}

/// As in "Stockfish network nn-c288c895ea92 (pieces and threats, width 1024)".
impl fmt::Display for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, inputs, width) = (self.name(), self.family().inputs(), self.width());
        write!(formatter, "Stockfish network {name} ({inputs}, width {width})")
    }
}
