//! The start of a shard: what it holds and the job that made it.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::Read;
use std::path::Path;

use tabiya_files::FileKind;

use super::error::{FormatError, ShardError};
use super::record::Record;

/// The most bytes that the records of one shard may take: some 16 million moves.
pub const MAX_BODY_BYTES: usize = 64 << 20;

const MAGIC: [u8; 8] = *b"TABSHARD";
const VERSION: u32 = 1;
const FIXED_BYTES: usize = 40;
const MAX_JOB_BYTES: usize = 64 << 10;

/// Everything but the shard's number that decides a shard's contents, as named values.
///
/// The values are text so that a new setting needs no new version of the format.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Job(BTreeMap<String, String>);

impl Job {
    /// The setting that tells builds apart by how they search.
    pub(crate) const SEARCH: &str = "search";

    /// A job of some kind, such as `datagen`, with no settings yet.
    pub fn new(kind: &str) -> Self {
        Self(BTreeMap::new()).with("kind", kind)
    }

    /// Adds or replaces a setting.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.insert(name.to_owned(), value.to_string());
        self
    }

    /// The value of a setting.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Says in words where this job first differs from `wanted`.
    pub(crate) fn difference(&self, wanted: &Self) -> Option<String> {
        let names = self.0.keys().chain(wanted.0.keys()).map(String::as_str);
        // Other settings change the signature too, and are the better explanation.
        let names = names.filter(|&name| name != Self::SEARCH).chain([Self::SEARCH]);
        let name = ["kind"].into_iter().chain(names).find(|n| self.get(n) != wanted.get(n))?;
        let [found, wanted] = [self, wanted].map(|job| job.get(name).unwrap_or("unset"));
        Some(if self.get(name).is_none() {
            format!("an earlier release, which did not record its {name}")
        } else if name == Self::SEARCH {
            format!("another build, which searches differently (signature {found}, not {wanted})")
        } else {
            format!("{name} {found}, not {wanted}")
        })
    }

    /// Tells jobs apart.
    pub(crate) fn checksum(&self) -> u32 {
        crc32fast::hash(&self.to_json())
    }

    fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(&self.0).expect("a map of strings is always JSON")
    }
}

impl Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.get("kind").unwrap_or("unknown").escape_debug())?;
        let mut settings = self.0.iter().filter(|(name, _)| *name != "kind");
        settings.try_for_each(|(n, v)| write!(f, ", {} {}", n.escape_debug(), v.escape_debug()))
    }
}

/// What a shard holds and how it was made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The settings shared by all shards of the run.
    pub job: Job,
    /// Which shard of the run this is.
    pub number: u64,
    /// How many records it holds.
    pub records: u32,
    /// How many positions have a score.
    pub positions: u32,
    /// The length of the packed records.
    pub body_bytes: u32,
    /// The CRC-32 of the packed records.
    pub checksum: u32,
}

impl Header {
    /// Reads only the header of the shard at `path`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not a shard of a known version, or its header is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ShardError> {
        let path = path.as_ref();
        let read = || Self::read(&mut tabiya_files::open(path)?);
        read().map_err(|cause| cause.at(path))
    }

    /// Tells shards of different contents apart, wherever they are kept.
    pub fn fingerprint(&self) -> u64 {
        u64::from(self.body_bytes) << 32 | u64::from(self.checksum)
    }

    pub(super) fn describe(
        job: Job,
        number: u64,
        records: &[Record],
        body: &[u8],
    ) -> Result<Self, FormatError> {
        check_sizes(job.to_json().len(), body.len())?;
        Ok(Self {
            job,
            number,
            records: records.len() as u32,
            positions: records.iter().map(Record::scored).sum::<usize>() as u32,
            body_bytes: body.len() as u32,
            checksum: crc32fast::hash(body),
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let job = self.job.to_json();
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(self.number.to_le_bytes());
        for word in [self.records, self.positions, self.body_bytes, self.checksum] {
            bytes.extend(word.to_le_bytes());
        }
        bytes.extend((job.len() as u32).to_le_bytes());
        bytes.extend(job);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn read(input: &mut impl Read) -> Result<Self, FormatError> {
        let mut bytes = Vec::new();
        input.take(FIXED_BYTES as u64).read_to_end(&mut bytes)?;
        if !bytes.starts_with(&MAGIC) {
            input.take((FileKind::HEAD_BYTES - FIXED_BYTES) as u64).read_to_end(&mut bytes)?;
            return Err(FormatError::Foreign(FileKind::of(&bytes)));
        }
        let words = bytes[MAGIC.len()..].as_chunks().0.iter();
        let words: Vec<u32> = words.map(|word| u32::from_le_bytes(*word)).collect();
        if let Some(&version) = words.first().filter(|&&version| version != VERSION) {
            return Err(FormatError::Version(version));
        }
        let [_, low, high, records, positions, body_bytes, checksum, job_bytes] = words[..] else {
            return Err(FormatError::Truncated);
        };
        check_sizes(job_bytes as usize, body_bytes as usize)?;

        input.take(u64::from(job_bytes) + 4).read_to_end(&mut bytes)?;
        let (covered, stored) = bytes
            .split_at_checked(FIXED_BYTES + job_bytes as usize)
            .filter(|(_, stored)| stored.len() == 4)
            .ok_or(FormatError::Truncated)?;
        if stored != crc32fast::hash(covered).to_le_bytes() {
            return Err(FormatError::Damaged("its header does not match the checksum"));
        }
        let job = serde_json::from_slice(&covered[FIXED_BYTES..])
            .map_err(|_| FormatError::Damaged("its settings are not a JSON object of strings"))?;
        let number = u64::from(high) << 32 | u64::from(low);
        Ok(Self { job: Job(job), number, records, positions, body_bytes, checksum })
    }

    pub(super) fn check(&self, body: &[u8]) -> Result<(), FormatError> {
        match body.len().cmp(&(self.body_bytes as usize)) {
            Ordering::Less => Err(FormatError::Truncated),
            Ordering::Greater => Err(FormatError::Damaged("other bytes follow its last record")),
            Ordering::Equal if crc32fast::hash(body) == self.checksum => Ok(()),
            Ordering::Equal => Err(FormatError::Damaged("its records do not match the checksum")),
        }
    }
}

fn check_sizes(job_bytes: usize, body_bytes: usize) -> Result<(), FormatError> {
    if job_bytes > MAX_JOB_BYTES {
        return Err(FormatError::TooLarge { part: "settings", limit: MAX_JOB_BYTES });
    }
    if body_bytes > MAX_BODY_BYTES {
        return Err(FormatError::TooLarge { part: "records", limit: MAX_BODY_BYTES });
    }
    Ok(())
}
