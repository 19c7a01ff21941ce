//! The PGN file of a match, which is also all that is needed to resume it.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tabiya_pgn::limits::MAX_BYTES;
use tabiya_pgn::{GameRecord, Reader};

use crate::fingerprint::Fingerprint;
use crate::schedule::Schedule;
use crate::text::{join_words, split_words};
use crate::{GameSummary, JournalError, tags};

/// A written game survives our own death at once. Only a power cut needs the disk to be waited for.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);
const LOCK_PATIENCE: Duration = Duration::from_secs(1);

/// What an earlier run left.
#[derive(Default)]
pub(crate) struct History {
    pub(crate) games: Vec<GameSummary>,
    pub(crate) numbers: HashSet<u64>,
    pub(crate) repaired: bool,
}

impl History {
    fn admit(
        &mut self,
        text: &[u8],
        line: u64,
        schedule: &Schedule,
        fingerprint: &mut Fingerprint,
    ) -> Result<(), JournalError> {
        if !text.starts_with(header().as_bytes()) {
            return Err(JournalError::Foreign(line));
        }
        let damaged = |cause: String| JournalError::Damaged { line, cause };
        for record in Reader::new(text) {
            let record =
                record.map_err(|error| damaged(format!("is unreadable ({})", error.kind)))?;
            record.tags.get(tags::SETTINGS).ok_or(JournalError::Foreign(line))?;
            let game =
                GameSummary::of(&record, 0).ok().filter(|g| g.number > 0 && has_all_moves(&record));
            let game = game.ok_or_else(|| damaged("is incomplete".to_owned()))?;
            fingerprint.check(schedule.pairing(game.number), &record.tags)?;
            if !self.numbers.insert(game.number) {
                return Err(damaged(format!("repeats game {}", game.number)));
            }
            self.games.push(game);
        }
        Ok(())
    }
}

/// The [`Match::command`](crate::Match::command) of the last run that wrote a game to a PGN file.
///
/// It names programs to run, so trust it no more than the file.
///
/// # Errors
/// If the file cannot be read, or holds no command.
pub fn recorded_command(path: &Path) -> Result<Vec<String>, JournalError> {
    if !fs::metadata(path)?.is_file() {
        return Err(JournalError::NotAFile);
    }
    let games = Reader::open(path)?.flatten().filter(has_all_moves);
    let commands = games.filter_map(|game| split_words(game.tags.get(tags::COMMAND)?));
    commands.last().ok_or(JournalError::NoCommand)
}

pub(crate) struct Journal {
    file: File,
    /// The path of a file that this run created, until it has a game.
    unused: Option<PathBuf>,
    synced: Instant,
}

impl Journal {
    /// Opens or creates the file, locks it, reads its games and cuts off a half-written last one.
    pub(crate) fn open(
        path: &Path,
        schedule: &Schedule,
        fingerprint: &mut Fingerprint,
    ) -> Result<(Self, History), JournalError> {
        if path.exists() && !path.is_file() {
            return Err(JournalError::NotAFile);
        }
        let unused = fs::symlink_metadata(path).is_err().then(|| path.to_owned());
        let file = File::options().read(true).append(true).create(true).open(path)?;
        // A run that was killed while starting an engine leaves its lock with that process for a moment.
        // Some network file systems have no locks, which is no reason not to play.
        let start = Instant::now();
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            if start.elapsed() >= LOCK_PATIENCE {
                return Err(JournalError::Busy);
            }
            std::thread::sleep(LOCK_PATIENCE / 50);
        }
        let journal = Self { file, unused, synced: Instant::now() };
        let history = journal.recover(path, schedule, fingerprint)?;
        Ok((journal, history))
    }

    pub(crate) fn append(
        &mut self,
        mut record: GameRecord,
        command: &[String],
    ) -> Result<(), JournalError> {
        let command = join_words(command.iter().cloned());
        // A tag cannot hold control characters, and no command is better than an altered one.
        if !command.is_empty() && !command.contains(char::is_control) {
            record.tags.set(tags::COMMAND, command);
        }
        self.unused = None;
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

    fn recover(
        &self,
        path: &Path,
        schedule: &Schedule,
        fingerprint: &mut Fingerprint,
    ) -> Result<History, JournalError> {
        let mut history = History::default();
        let mut input = BufReader::new(&self.file);
        let (mut offset, mut line) = (0, 1);
        loop {
            let (block, is_closed) = read_block(&mut input)?;
            let text = block.trim_ascii();
            let blank = block.len() - block.trim_ascii_start().len();
            let first_line = line + count_lines(&block[..blank]);
            if is_closed {
                history.admit(text, first_line, schedule, fingerprint)?;
            } else if text.is_empty() {
                return Ok(history);
            } else if block.len() > MAX_BYTES || !is_start_of_one_game(text) {
                return Err(JournalError::Foreign(first_line));
            } else if is_whole_game(text) {
                history.admit(text, first_line, schedule, fingerprint)?;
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
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some(path) = &self.unused {
            let _ = fs::remove_file(path);
        }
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
    format!("[Event \"{}\"]", tags::EVENT)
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
    record.tags.get(tags::PLIES).and_then(|plies| plies.parse().ok())
        == Some(record.line.plies().len())
}
