//! The PGN file of a match, which is also all that is needed to resume it.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use tabiya_pgn::limits::MAX_BYTES;
use tabiya_pgn::{GameRecord, Reader, WriteError};

use crate::fingerprint::Fingerprint;
use crate::record::{self, EVENT, PLIES_TAG, SETTINGS_TAG};
use crate::{GameSummary, Match};

/// A written game survives our own death at once. Only a power cut needs the disk to be waited for.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

/// Why a match's PGN file cannot be used. A refused file is left untouched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A game could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// It is a pipe, a device or a folder.
    #[error("it is not a regular file")]
    NotAFile,
    /// Another match has it open.
    #[error("another match is writing to it")]
    Busy,
    /// It holds something other than the games of a match.
    #[error("line {0} does not start a game of this match; choose another file")]
    Foreign(u64),
    /// A game before the last is damaged or repeated.
    #[error("the game at line {line} {cause}; delete it to have it played again")]
    Damaged {
        /// Where it starts.
        line: u64,
        /// What is wrong.
        cause: String,
    },
    /// Its games were played under other settings, of the kind named.
    #[error("its games were played with other {0}; repeat those or choose another file")]
    OtherSettings(String),
    /// Its games were played by other executables.
    #[error(
        "an engine's program has changed since its games were played; choose another file, or allow rebuilt engines"
    )]
    Rebuilt,
}

/// What an earlier run left.
#[derive(Default)]
pub(crate) struct History {
    pub(crate) games: Vec<GameSummary>,
    pub(crate) numbers: HashSet<u64>,
    pub(crate) repaired: bool,
}

pub(crate) struct Journal {
    file: File,
    fingerprint: Fingerprint,
    allow_rebuilt: bool,
    synced: Instant,
}

impl Journal {
    /// Opens or creates the file, locks it, reads its games and cuts off a half-written last one.
    pub(crate) fn open(path: &Path, contest: &Match) -> Result<(Self, History), JournalError> {
        if path.exists() && !path.is_file() {
            return Err(JournalError::NotAFile);
        }
        let file = File::options().read(true).append(true).create(true).open(path)?;
        // Some network file systems have no locks, which is no reason not to play.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(JournalError::Busy);
        }
        let (fingerprint, allow_rebuilt) = (Fingerprint::of(contest), contest.allow_rebuilt);
        let journal = Self { file, fingerprint, allow_rebuilt, synced: Instant::now() };
        let history = journal.recover(path)?;
        Ok((journal, history))
    }

    pub(crate) fn append(&mut self, mut record: GameRecord) -> Result<(), JournalError> {
        record.tags.set(SETTINGS_TAG, &self.fingerprint);
        record.write_to(&self.file)?;
        if self.synced.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(())
    }

    pub(crate) fn sync(&mut self) -> Result<(), JournalError> {
        self.synced = Instant::now();
        Ok(self.file.sync_data()?)
    }

    fn recover(&self, path: &Path) -> Result<History, JournalError> {
        let mut history = History::default();
        let mut input = BufReader::new(&self.file);
        let (mut offset, mut line) = (0, 1);
        loop {
            let (block, is_closed) = read_block(&mut input)?;
            let text = block.trim_ascii();
            let blank = block.len() - block.trim_ascii_start().len();
            let first_line = line + count_lines(&block[..blank]);
            if is_closed {
                self.admit(text, first_line, &mut history)?;
            } else if text.is_empty() {
                return Ok(history);
            } else if block.len() > MAX_BYTES || !is_start_of_one_game(text) {
                return Err(JournalError::Foreign(first_line));
            } else if is_whole_game(text) {
                self.admit(text, first_line, &mut history)?;
                (&self.file).write_all(if block.ends_with(b"\n") { b"\n" } else { b"\n\n" })?;
                return Ok(history);
            } else {
                // Windows cannot truncate through a handle that appends.
                File::options().write(true).open(path)?.set_len(offset)?;
                return Ok(History { repaired: true, ..history });
            }
            offset += block.len() as u64;
            line += count_lines(&block);
        }
    }

    fn admit(&self, text: &[u8], line: u64, history: &mut History) -> Result<(), JournalError> {
        if !text.starts_with(header().as_bytes()) {
            return Err(JournalError::Foreign(line));
        }
        let damaged = |cause: String| JournalError::Damaged { line, cause };
        for record in Reader::new(text) {
            let record =
                record.map_err(|error| damaged(format!("is unreadable ({})", error.kind)))?;
            let settings = record.tags.get(SETTINGS_TAG).ok_or(JournalError::Foreign(line))?;
            self.fingerprint.check(settings, self.allow_rebuilt)?;
            let game = record::summarise(&record, 0)
                .ok()
                .filter(|g| g.number > 0 && has_all_moves(&record));
            let game = game.ok_or_else(|| damaged("is incomplete".to_owned()))?;
            if !history.numbers.insert(game.number) {
                return Err(damaged(format!("repeats game {}", game.number)));
            }
            history.games.push(game);
        }
        Ok(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // Closing alone would leave the lock with any child process that is just being started.
        let _ = self.file.unlock();
    }
}

/// Reads one game's bytes, and whether they reach the blank line that follows its moves.
fn read_block(input: impl BufRead) -> io::Result<(Vec<u8>, bool)> {
    let mut input = input.take(MAX_BYTES as u64 + 1);
    let (mut block, mut in_moves) = (Vec::new(), false);
    loop {
        let start = block.len();
        if input.read_until(b'\n', &mut block)? == 0 {
            return Ok((block, false));
        }
        match block[start..].trim_ascii().first() {
            None if in_moves && block.ends_with(b"\n") => return Ok((block, true)),
            None => {}
            Some(&first) => in_moves = first != b'[',
        }
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    bytes.split(|&byte| byte == b'\n').count() as u64 - 1
}

fn header() -> String {
    format!("[Event \"{EVENT}\"]")
}

/// Whether an interrupted write of ours could have left `text`. A power cut may pad it with zeros.
fn is_start_of_one_game(text: &[u8]) -> bool {
    let header = header();
    let written = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let games =
        written.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"[Event ")).count();
    games <= 1 && written.iter().zip(header.bytes()).all(|(&found, expected)| found == expected)
}

/// Whether only the line breaks after the result are missing.
fn is_whole_game(text: &[u8]) -> bool {
    let Some(Ok(record)) = Reader::new(text).next() else { return false };
    has_all_moves(&record)
        && record.result().is_some_and(|result| text.ends_with(result.to_string().as_bytes()))
}

fn has_all_moves(record: &GameRecord) -> bool {
    record.tags.get(PLIES_TAG).and_then(|plies| plies.parse().ok())
        == Some(record.line.plies().len())
}
