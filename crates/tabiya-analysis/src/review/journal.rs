//! Finished reviews on disk, so that a long run continues after a kill.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tabiya_board::{CastlingMode, Move, Position};
use tabiya_eval::Score;
use tabiya_files::FileKind;
use tabiya_pgn::GameRecord;
use thiserror::Error;

use super::data::{Assessment, MoveReview, Review};
use crate::judgement::Judgement;

const FORMAT: &str = "tabiya-review-journal";
const VERSION: u32 = 1;
const MAX_LINE_BYTES: u64 = 64 << 20;

/// Why a file cannot serve as the journal. It is left as it was.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Another run has it open.
    #[error("another run is using it")]
    InUse,
    /// It is something else, which is named if it is known.
    #[error("this is {}, not a journal of reviews", .0.map_or("another program's file".into(), |kind| kind.to_string()))]
    Foreign(Option<FileKind>),
    /// A later release wrote it.
    #[error("it has version {0}, which this release cannot read")]
    Version(u32),
    /// Its reviews were made with other settings.
    #[error("its reviews were made with \"{found}\", but this run has \"{wanted}\"")]
    Settings {
        /// The journal's settings.
        found: String,
        /// This run's.
        wanted: String,
    },
    /// This line is damaged.
    #[error("line {0} is damaged; delete that line to have its game reviewed again")]
    Damaged(u64),
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    #[serde(default)]
    settings: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    /// The start position and the moves, which are all that a review depends on.
    game: String,
    /// What 100 centipawns are worth in Stockfish's.
    scale: u16,
    /// Each position's score, depth and best line.
    positions: Vec<(i32, u32, String)>,
    /// Each move's loss, the glyph of its grade, and whether it is a puzzle.
    moves: Vec<(f64, Option<u8>, bool)>,
}

/// A file of JSON lines that gains one line for each finished review.
///
/// ```
/// use tabiya_analysis::{Analyst, Journal};
/// use tabiya_hce::Hce;
/// use tabiya_pgn::Reader;
/// use tabiya_search::{Control, Limits, Searcher, Signals, Stopwatch};
///
/// let mut searcher = Searcher::new(Hce::default());
/// let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
/// let game = Reader::new(&b"1. e4 e5 *"[..]).next().unwrap()?;
/// let review = Analyst::new(&mut searcher, Limits::depth(2), control).review(&game, |_| {})?;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("reviews.jsonl");
/// Journal::open(&path, "hce, depth 2")?.record(&review)?;
/// assert_eq!(Journal::open(&path, "hce, depth 2")?.find(&game), Some(review));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Journal {
    file: File,
    /// The reviews that the file held when it was opened.
    entries: HashMap<String, Entry>,
}

impl Journal {
    /// Opens or creates a journal. `settings` describes whatever decides a review, such as the engine
    /// and its limits. A last line that a kill cut short is dropped.
    ///
    /// # Errors
    ///
    /// If the file is not a sound journal with these settings, or is in use.
    pub fn open(path: impl AsRef<Path>, settings: &str) -> Result<Self, JournalError> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(JournalError::InUse);
        }
        let mut journal = Self { file, entries: HashMap::new() };
        let (mut reader, mut line) = (BufReader::new(&journal.file), Vec::new());
        let mut sound_bytes = 0;
        for number in 1.. {
            line.clear();
            let length = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
            if number == 1 && length > 0 {
                check_header(&line, settings)?;
            }
            if !line.ends_with(b"\n") && length < MAX_LINE_BYTES {
                break;
            }
            if number > 1 {
                let entry: Entry =
                    serde_json::from_slice(&line).map_err(|_| JournalError::Damaged(number))?;
                journal.entries.insert(entry.game.clone(), entry);
            }
            sound_bytes += length;
        }
        journal.file.set_len(sound_bytes)?;
        if sound_bytes == 0 {
            journal.append(&Header {
                format: FORMAT.into(),
                version: VERSION,
                settings: settings.into(),
            })?;
        }
        Ok(journal)
    }

    /// The review that an earlier run made of a game with these moves.
    pub fn find(&self, game: &GameRecord) -> Option<Review> {
        let entry = self.entries.get(&key(game))?;
        let plies = game.line.plies().len();
        if entry.moves.len() != plies || entry.positions.len() != plies + 1 {
            return None;
        }
        let positions = game.line.replay().map(|(before, _)| before).chain([*game.line.end()]);
        let positions = positions.zip(&entry.positions).map(|(position, (score, depth, line))| {
            let mut end = position;
            let line = line
                .split_whitespace()
                .map(|text| end.parse_uci(text).ok().inspect(|&mv| end = end.play_unchecked(mv)));
            Some(Assessment {
                position,
                score: Score::from_raw(*score)?,
                depth: *depth,
                line: line.collect::<Option<_>>()?,
                scale: entry.scale,
            })
        });
        let moves = game.line.replay().zip(&entry.moves).map(
            |((before, ply), &(loss, glyph, is_puzzle))| {
                let judgement =
                    Judgement::ALL.into_iter().find(|grade| Some(grade.nag().0) == glyph);
                MoveReview {
                    mover: before.side_to_move(),
                    mv: ply.mv(),
                    loss,
                    judgement,
                    is_puzzle,
                }
            },
        );
        Some(Review {
            game: game.clone(),
            positions: positions.collect::<Option<_>>()?,
            moves: moves.collect(),
        })
    }

    /// Appends a review.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. Record no more then: opening it again repairs it.
    pub fn record(&self, review: &Review) -> io::Result<()> {
        let positions =
            review.positions.iter().map(|Assessment { position, score, depth, line, .. }| {
                let mut end = *position;
                let words = line.iter().map_while(|&mv| {
                    let word = spell(&end, mv);
                    end = end.play(mv).ok()?;
                    Some(word)
                });
                (score.raw(), *depth, words.collect::<Vec<_>>().join(" "))
            });
        let moves = review.moves.iter().map(|played| {
            (played.loss, played.judgement.map(|grade| grade.nag().0), played.is_puzzle)
        });
        self.append(&Entry {
            game: key(&review.game),
            scale: review.positions[0].scale,
            positions: positions.collect(),
            moves: moves.collect(),
        })
    }

    fn append(&self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        (&self.file).write_all(&line)
    }
}

impl Drop for Journal {
    /// Closing alone would leave the lock with any child process that is just being started.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

fn check_header(line: &[u8], wanted: &str) -> Result<(), JournalError> {
    let header =
        serde_json::from_slice::<Header>(line).ok().filter(|header| header.format == FORMAT);
    match header.ok_or_else(|| JournalError::Foreign(FileKind::of(line)))? {
        Header { version, .. } if version != VERSION => Err(JournalError::Version(version)),
        Header { settings, .. } if settings == wanted => Ok(()),
        Header { settings, .. } => {
            Err(JournalError::Settings { found: settings, wanted: wanted.into() })
        }
    }
}

fn key(game: &GameRecord) -> String {
    let moves = game
        .line
        .replay()
        .map(|(before, ply)| ply.mv().map_or("0000".into(), |mv| spell(&before, mv)));
    [game.line.start().to_string()].into_iter().chain(moves).collect::<Vec<_>>().join(" ")
}

fn spell(position: &Position, mv: Move) -> String {
    position.uci(mv, CastlingMode::Chess960).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_the_handle_does_not_keep_a_closed_journal_locked() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let journal = Journal::open(&path, "a").unwrap();
        let _inherited = journal.file.try_clone().unwrap();
        drop(journal);
        assert!(Journal::open(&path, "a").is_ok());
    }
}
