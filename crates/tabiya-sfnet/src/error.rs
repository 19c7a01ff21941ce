//! Why a network is refused.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

/// Why bytes do not make a [`Network`](crate::Network).
///
/// ```
/// use tabiya_sfnet::{Network, NetworkError};
///
/// let error = Network::from_bytes(b"<!DOCTYPE html>").unwrap_err();
/// assert!(matches!(error, NetworkError::Foreign));
/// ```
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The system could not read the file.
    #[error("{0}")]
    Io(io::Error),
    /// It does not begin as Stockfish's networks do.
    #[error("it is not a Stockfish network")]
    Foreign,
    /// Its header describes no supported architecture.
    #[error(
        "it is a Stockfish network of an unknown architecture (header hash {0:08X}), or its header is damaged; \
         those of Stockfish 15.1 to 19 are supported"
    )]
    UnknownArchitecture(u32),
    /// It is Stockfish 15's network, which looks like 15.1's but is evaluated differently.
    #[error("it is Stockfish 15's network; those of Stockfish 15.1 to 19 are supported")]
    Stockfish15,
    /// The file stops early.
    #[error("the file is truncated: it ends after {length} bytes, within its {part}")]
    Truncated {
        /// The file's length.
        length: u64,
        /// The part that is cut short.
        part: &'static str,
    },
    /// This many bytes follow the network.
    #[error("the file has {0} extra byte(s) after the network")]
    TrailingBytes(u64),
    /// A part is not what the header announces.
    #[error(
        "the file is damaged, or is a development network of another layout: in its {part}, at byte {offset}, {fault}"
    )]
    Damaged {
        /// The part.
        part: &'static str,
        /// Where the fault was noticed, from the start of the file.
        offset: u64,
        /// What is wrong there.
        fault: &'static str,
    },
    /// The file is named after a checksum that its contents do not have.
    #[error(
        "the file is damaged: by its checksum its name would be {0}.nnue; download it again, \
         or rename it if it was changed on purpose"
    )]
    WrongChecksum(String),
    /// The system refused this many bytes of memory.
    #[error("there is not enough memory for {} MB of its weights", .0 / 1_000_000)]
    OutOfMemory(usize),
}

impl From<io::Error> for NetworkError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Why [`Network::load`](crate::Network::load) failed. The message names the file and the cause.
///
/// ```
/// let error = tabiya_sfnet::Network::load("absent.nnue").unwrap_err();
/// assert!(error.to_string().starts_with("cannot use the network absent.nnue: "));
/// ```
#[derive(Debug, Error)]
#[error("cannot use the network {}: {cause}", path.display())]
#[non_exhaustive]
pub struct LoadError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: NetworkError,
}
