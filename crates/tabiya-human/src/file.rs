//! A model's file. `docs/human.md` gives the layout; all numbers are little-endian.

use std::io;
use std::path::{Path, PathBuf};

use tabiya_files::FileKind;

use crate::model::Model;
use crate::network::ROWS;
use crate::row::{Row, WIDTH};

const MAGIC: [u8; 8] = *b"TABHUMAN";
/// The features and the search are part of the format: changing them needs a new version.
const VERSION: u32 = 1;
const ROW_BYTES: usize = 4 + WIDTH;
const FILE_BYTES: usize = 20 + ROWS * ROW_BYTES;
/// Room for a later version to be refused by its number rather than by its size.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// Far above any trained weight, and low enough that no sum of products overflows.
pub(crate) const WEIGHT_LIMIT: f32 = 127.0;

/// Why bytes are not a usable model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The magic number is missing. The file is of this kind instead, if that is known.
    #[error("this is {}not a model of people's moves", .0.map(|kind| format!("{kind}, ")).unwrap_or_default())]
    Foreign(Option<FileKind>),
    /// The format's version is not one that this release knows.
    #[error("the model is of version {0}, and this release of Tabiya reads only version {VERSION}")]
    Version(u32),
    /// The file is cut short, or has this many bytes for another reason.
    #[error("the model is damaged: it has {0} bytes, and should have {FILE_BYTES}")]
    Length(usize),
    /// The contents were altered.
    #[error("the model is damaged: it does not match its checksum")]
    Checksum,
    /// The file was written wrongly.
    #[error("the model is damaged: a weight or its rating is out of range")]
    OutOfRange,
}

/// Why a model's file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// It is no sound model.
    #[error("{}: {cause}", path.display())]
    Model {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: ModelError,
    },
}

pub(crate) fn read(path: &Path) -> Result<Model, LoadError> {
    let refuse = |cause| LoadError::Model { path: path.into(), cause };
    match FileKind::of_file(path) {
        // Named before it is read, since it may be huge.
        Some(kind) if kind != FileKind::HumanModel => Err(refuse(ModelError::Foreign(Some(kind)))),
        _ => match tabiya_files::read(path, MAX_FILE_BYTES) {
            Ok(bytes) => Model::from_bytes(&bytes).map_err(refuse),
            Err(cause) => Err(LoadError::Read { path: path.into(), cause }),
        },
    }
}

/// Rounds each row to bytes, with a scale of its own.
pub(crate) fn encode(weights: &[Row], player_rating: Option<f32>) -> Vec<u8> {
    let mut body = player_rating.unwrap_or(0.0).to_le_bytes().to_vec();
    for row in weights {
        let scale = row.0.iter().fold(0.0, |top, weight| weight.abs().max(top)) / 127.0;
        body.extend(scale.to_le_bytes());
        body.extend(row.0.map(|weight| (weight / scale).round() as i8 as u8));
    }
    [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

pub(crate) fn decode(file: &[u8]) -> Result<(Vec<Row>, Option<f32>), ModelError> {
    let mut rest =
        file.strip_prefix(&MAGIC).ok_or_else(|| ModelError::Foreign(FileKind::of(file)))?;
    let mut field = || {
        let bytes = rest.split_off(..4).and_then(|bytes| bytes.try_into().ok());
        bytes.map(u32::from_le_bytes).ok_or(ModelError::Length(file.len()))
    };
    let version = field()?;
    if version != VERSION {
        return Err(ModelError::Version(version));
    }
    let (checksum, rating) = (field()?, f32::from_bits(field()?));
    if file.len() != FILE_BYTES {
        return Err(ModelError::Length(file.len()));
    }
    if checksum != crc32fast::hash(&file[16..]) {
        return Err(ModelError::Checksum);
    }
    if !(0.0..=f32::from(u16::MAX)).contains(&rating) {
        return Err(ModelError::OutOfRange);
    }
    let weights = rest.as_chunks().0.iter().map(decode_row).collect::<Result<_, _>>()?;
    Ok((weights, (rating > 0.0).then_some(rating)))
}

fn decode_row(&[a, b, c, d, ref bytes @ ..]: &[u8; ROW_BYTES]) -> Result<Row, ModelError> {
    let scale = f32::from_le_bytes([a, b, c, d]);
    if !(0.0..=WEIGHT_LIMIT / 127.0).contains(&scale) {
        return Err(ModelError::OutOfRange);
    }
    Ok(Row::from_fn(|lane| f32::from(bytes[lane] as i8) * scale))
}
