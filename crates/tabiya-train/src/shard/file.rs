//! One shard, and its file.

use std::io::Read;
use std::path::Path;

use super::error::{FormatError, ShardError};
use super::header::{Header, Job};
use super::record::Record;

/// One shard in memory, with its checksums verified and its games still packed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shard {
    header: Header,
    body: Vec<u8>,
}

impl Shard {
    /// Packs `records` as shard `number` of `job`.
    ///
    /// # Errors
    ///
    /// If the records take more than [`MAX_BODY_BYTES`](super::MAX_BODY_BYTES), or the job's settings more than 64 kB.
    pub fn new(job: Job, number: u64, records: &[Record]) -> Result<Self, FormatError> {
        let mut body = Vec::new();
        for record in records {
            record.encode(&mut body);
        }
        let header = Header::describe(job, number, records, &body)?;
        Ok(Self { header, body })
    }

    /// Reads a shard from the bytes of its file.
    ///
    /// # Errors
    ///
    /// If the bytes are another kind of file, a newer version, cut short or damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::read(bytes)
    }

    /// Reads the shard at `path`.
    ///
    /// # Errors
    ///
    /// As [`Shard::from_bytes`], or if the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ShardError> {
        let path = path.as_ref();
        let read = || Self::read(tabiya_files::open(path)?);
        read().map_err(|cause| cause.at(path))
    }

    fn read(mut input: impl Read) -> Result<Self, FormatError> {
        let header = Header::read(&mut input)?;
        let mut body = Vec::new();
        // One byte more than is due, to notice anything appended.
        input.take(u64::from(header.body_bytes) + 1).read_to_end(&mut body)?;
        header.check(&body)?;
        Ok(Self { header, body })
    }

    /// The bytes of the shard's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.to_bytes();
        bytes.extend(&self.body);
        bytes
    }

    /// Writes the shard under a temporary name and then renames it to `path`.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ShardError> {
        let path = path.as_ref();
        tabiya_files::replace(path, |file| file.write_all(&self.to_bytes()))
            .map_err(|cause| FormatError::from(cause).at(path))
    }

    /// What the shard holds and how it was made.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Unpacks the records, checking every position and move. An error is the last item.
    pub fn into_records(self) -> impl Iterator<Item = Result<Record, FormatError>> {
        let (mut offset, mut number, mut positions) = (Some(0), 0, 0);
        std::iter::from_fn(move || {
            let mut rest = &self.body[offset.take()?..];
            if rest.is_empty() {
                let miscounted =
                    (number, positions) != (self.header.records, self.header.positions);
                return miscounted.then_some(Err(FormatError::Damaged("its header miscounts it")));
            }
            number += 1;
            let record = Record::decode(&mut rest);
            if let Ok(record) = &record {
                positions += record.scored() as u32;
                offset = Some(self.body.len() - rest.len());
            }
            Some(record.map_err(|cause| FormatError::Record { number, cause }))
        })
    }
}
