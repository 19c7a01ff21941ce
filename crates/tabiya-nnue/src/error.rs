//! Why a network is refused.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use crate::limits::{MAX_FILE_BYTES, MAX_WIDTH, VERSION, WIDTH_STEP};

/// Why bytes or numbers do not make a [`Network`](crate::Network).
#[derive(Clone, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum NetworkError {
    /// There are no bytes, or only blank lines.
    #[error("the file is empty")]
    Empty,
    /// There are more than [`MAX_FILE_BYTES`].
    #[error("the file is larger than any network (the limit is {} MiB)", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// It is some other kind of file, described here.
    #[error("this is {0}, not a Tabiya network or one of Prophet's text networks")]
    Foreign(String),
    /// It is the state of a training run.
    #[error("this is a training checkpoint, not a network; use the network.nnue beside it")]
    Checkpoint,
    /// It is binary and has no magic number, as bullet's files have none.
    #[error(
        "this is an unknown binary file, not a network; a quantised.bin from bullet must first be \
         imported (tabiya data import)"
    )]
    Unknown,
    /// A later release wrote it.
    #[error("format version {0} is newer than this program reads ({VERSION}); update the program")]
    NewerVersion(u16),
    /// The file stops early.
    #[error("the file is truncated: it has {found} bytes and needs {needed}")]
    Truncated {
        /// Its length.
        found: usize,
        /// The least length that it must have.
        needed: usize,
    },
    /// This many bytes follow the network.
    #[error("the file has {0} extra byte(s) after the network")]
    TrailingBytes(usize),
    /// This part of the file fails its checksum.
    #[error("the file is corrupt: the checksum of its {0} does not match")]
    Corrupt(&'static str),
    /// The hidden layer has an unsupported width.
    #[error("the width {0} is not a multiple of {WIDTH_STEP} from {WIDTH_STEP} to {MAX_WIDTH}")]
    Width(usize),
    /// The weights would not fit a file of [`MAX_FILE_BYTES`].
    #[error(
        "a width of {width} with {king_buckets} king buckets takes more than the limit of {} MiB",
        MAX_FILE_BYTES >> 20
    )]
    TooManyWeights {
        /// Hidden neurons for each view.
        width: usize,
        /// The number of king buckets.
        king_buckets: usize,
    },
    /// The number of output buckets is out of range.
    #[error(
        "there are {0} output buckets, but version 1 of the format has 1 and later ones from 1 to 32"
    )]
    OutputBuckets(usize),
    /// No built-in layout has this many king buckets.
    #[error("the built-in layouts have 1, 2, 4 or 8 king buckets, not {0}")]
    KingBuckets(usize),
    /// A list of numbers is not a layout of king buckets.
    #[error(
        "the king buckets list {squares} squares and go up to number {highest}, but a layout lists \
         32 squares (mirrored) or 64, with buckets numbered from 0 and no more of them than squares"
    )]
    KingLayout {
        /// The length of the list.
        squares: usize,
        /// The highest number in it.
        highest: u8,
    },
    /// New buckets would join positions that the network keeps apart, or mirror them otherwise.
    #[error("the new buckets must each lie within one of the network's own, and mirror as it does")]
    CoarserBuckets,
    /// A file from bullet does not have the size of the shape that it was said to have.
    #[error("the file has {found} bytes, but a bullet network of {shape} has {needed}")]
    BulletSize {
        /// Its length.
        found: usize,
        /// The length that the shape implies, with padding.
        needed: usize,
        /// The shape, in words.
        shape: String,
    },
    /// A vector of a [`FloatNetwork`](crate::FloatNetwork) does not fit its width.
    #[error("there are {found} values of {what}, but the width needs {needed}")]
    Length {
        /// Which vector.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The length that the width implies.
        needed: usize,
    },
    /// A number is too large, too small or not finite.
    #[error("{what} is {value}, outside {low} to {high}")]
    OutOfRange {
        /// Which number.
        what: String,
        /// Its value.
        value: f32,
        /// The least allowed.
        low: f32,
        /// The most allowed.
        high: f32,
    },
    /// Some placement of 32 pieces would overflow an accumulator.
    #[error("the input weights of neuron {neuron} can add up to {sum}, which overflows 16 bits")]
    Overflow {
        /// The first such neuron, from 0.
        neuron: usize,
        /// Its worst sum, in quantised units.
        sum: i32,
    },
    /// A line of a text network does not hold one weight.
    #[error(
        "line {line}: {text:?} is not a whole number from -127 to 127, as each line of a Prophet text network must be"
    )]
    ProphetLine {
        /// Counted from 1.
        line: usize,
        /// How it starts.
        text: String,
    },
    /// A text network has this many numbers, which fits no width.
    #[error(
        "the file has {0} numbers, but a Prophet text network has 773 * width + 2; it is truncated or has extra lines"
    )]
    ProphetLength(usize),
    /// Only our own networks can be recalibrated.
    #[error("a Prophet network's result share and scale are fixed by its format")]
    FixedCalibration,
}

/// Why [`Network::load`](crate::Network::load) failed. The message names the file and the cause.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read.
    #[error("cannot read the network {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is not a usable network.
    #[error("cannot use the network {}: {cause}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: NetworkError,
    },
}
