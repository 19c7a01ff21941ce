//! The game in progress, on disk, so that a later process can back it up after a kill.
//!
//! Its owner keeps it locked, so one that can be locked has been abandoned.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabiya_board::{Color, Key, Move};
use tabiya_eval::Score;

use crate::backup::{Backup, Step};
use crate::entry::Record;
use crate::error::ErrorKind;
use crate::folder::{Folder, Locked};
use crate::format::{BINCODE, StoredRecord, unique_id, unseal};

/// The magic number and the version.
const HEADER: [u8; 12] = *b"TabiyaXJ\x01\0\0\0";
const EXTENSION: &str = "game";
/// Ample for the longest game that the rules allow.
const MAX_BYTES: u64 = 4 << 20;

#[derive(Serialize, Deserialize)]
enum Item {
    /// How the game is to be backed up.
    Begun {
        alpha: f64,
        gamma: f64,
        draws: bool,
    },
    Searched {
        key: u64,
        white: bool,
        mv: u16,
        score: i16,
        is_stored: bool,
        follows: bool,
    },
    /// The backup's outcome, written before the table's file is. Merging it twice does no harm,
    /// as backing up twice would.
    BackedUp(Vec<StoredRecord>),
}

/// A game that waits for its backup.
#[derive(Debug, Default)]
pub(crate) struct PendingGame {
    pub(crate) backup: Backup,
    pub(crate) steps: Vec<Step>,
    pub(crate) outcome: Option<Vec<Record>>,
}

#[derive(Debug)]
pub(crate) struct Journal {
    file: Locked,
    path: PathBuf,
}

impl Journal {
    pub(crate) fn begin(folder: &Folder, backup: Backup) -> Result<Self, ErrorKind> {
        let name = format!("{:016x}.{EXTENSION}", unique_id()?);
        let file = Locked::acquire(folder.open(&name)?, Duration::ZERO)?;
        let mut journal = Self { file, path: folder.path().join(name) };
        let begun = Item::Begun { alpha: backup.alpha, gamma: backup.gamma, draws: backup.draws };
        match journal.file.0.write_all(&HEADER).and_then(|()| journal.write(&begun)) {
            Ok(()) => Ok(journal),
            Err(error) => {
                Self::remove(Some(journal));
                Err(error.into())
            }
        }
    }

    pub(crate) fn add(&mut self, step: Step) -> io::Result<()> {
        self.write(&Item::Searched {
            key: step.key.0,
            white: step.mover == Color::White,
            mv: step.mv.to_bits(),
            score: step.score.raw() as i16,
            is_stored: step.is_stored,
            follows: step.follows,
        })
    }

    pub(crate) fn conclude(&mut self, outcome: &[Record]) -> io::Result<()> {
        self.write(&Item::BackedUp(outcome.iter().copied().map(StoredRecord::from).collect()))
    }

    pub(crate) fn remove(journal: Option<Self>) {
        let Some(Self { file, path }) = journal else { return };
        // Emptied first, for a process that has opened it and is about to get the lock.
        let _ = file.0.set_len(0);
        let _ = fs::remove_file(path);
    }

    fn write(&mut self, item: &Item) -> io::Result<()> {
        let body = bincode::serde::encode_to_vec(item, BINCODE).map_err(io::Error::other)?;
        let (length, checksum) = (body.len() as u32, crc32fast::hash(&body));
        self.file.0.write_all(&[&length.to_le_bytes(), &*body, &checksum.to_le_bytes()].concat())
    }

    /// The journals of processes that are gone, each now owned by this one.
    pub(crate) fn abandoned(folder: &Folder) -> impl Iterator<Item = (Self, PendingGame)> + use<> {
        let paths = fs::read_dir(folder.path()).into_iter().flatten().flatten().map(|e| e.path());
        paths.filter(|path| path.extension() == Some(EXTENSION.as_ref())).filter_map(Self::adopt)
    }

    fn adopt(path: PathBuf) -> Option<(Self, PendingGame)> {
        // An empty one may be so new that its owner has yet to lock it.
        fs::metadata(&path).ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
        let file = File::options().read(true).write(true).open(&path).ok()?;
        let mut file = Locked::acquire(file, Duration::ZERO).ok()?;
        let mut bytes = Vec::new();
        (&file.0).take(MAX_BYTES).read_to_end(&mut bytes).ok()?;

        let mut rest = bytes.strip_prefix(&HEADER)?;
        let mut game = PendingGame::default();
        while let Some((length, after)) = rest.split_first_chunk()
            && let Some((sealed, after)) =
                after.split_at_checked((u32::from_le_bytes(*length) as usize).saturating_add(4))
            && let Some(item) = unseal(sealed)
        {
            game.note(item);
            rest = after;
        }
        // The next item takes the place of a torn one.
        file.0.seek(SeekFrom::Start((bytes.len() - rest.len()) as u64)).ok()?;
        Some((Self { file, path }, game))
    }
}

impl PendingGame {
    fn note(&mut self, item: Item) {
        match item {
            Item::Begun { alpha, gamma, draws } => self.backup = Backup { alpha, gamma, draws },
            Item::Searched { key, white, mv, score, is_stored, follows } => {
                let (key, mover) = (Key(key), if white { Color::White } else { Color::Black });
                if let Some((mv, score)) = Move::from_bits(mv).zip(Score::from_raw(score.into())) {
                    self.steps.push(Step { key, mover, mv, score, is_stored, follows });
                }
            }
            Item::BackedUp(records) => {
                self.outcome =
                    Some(records.into_iter().filter_map(StoredRecord::to_record).collect());
            }
        }
    }
}
