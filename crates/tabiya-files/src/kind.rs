//! Telling what a file is by its first bytes.

use std::fmt;
use std::io::Read;
use std::path::Path;

use crate::read::{decode, open};

/// A kind of file that a chess program may be handed. It displays as a noun phrase, for messages
/// about a file in the wrong place.
///
/// Polyglot books and the kinds of text have no magic number and are guessed. So let a parser try
/// first, and use the kind to explain its failure.
///
/// ```
/// use tabiya_files::FileKind;
///
/// let kind = FileKind::of(b"TABCHKPT\x01\0\0\0").unwrap();
/// assert_eq!(format!("this is {kind}, not a network"), "this is a training checkpoint, not a network");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// One of Tabiya's networks.
    Network,
    /// Training positions.
    Shard,
    /// A network in training.
    Checkpoint,
    /// Tabiya's experience table.
    Experience,
    /// The journal of a game that an experience table has yet to learn.
    Journal,
    /// Weights of the hand-crafted evaluation.
    HceWeights,
    /// A model of the logistic evaluation.
    LogisticModel,
    /// A model of people's moves.
    HumanModel,
    /// A model of people's moves in training.
    HumanCheckpoint,
    /// A k-nearest-neighbour opening book.
    KnnBook,
    /// The state of the bandit that picks a level.
    Bandit,
    /// The page's saved state.
    PageState,
    /// The finished reviews of a run of `tabiya analyse`.
    ReviewJournal,
    /// A Polyglot opening book.
    Polyglot,
    /// An opening book of the Arena GUI.
    ArenaBook,
    /// One of Stockfish's networks.
    StockfishNetwork,
    /// A Syzygy endgame table.
    Syzygy,
    /// Games.
    Pgn,
    /// Positions, as EPD or FEN.
    Epd,
    /// Lichess's puzzles.
    PuzzleCsv,
    /// One JSON object on each line.
    JsonLines,
    /// Any other JSON.
    Json,
    /// An SVG drawing.
    Svg,
    /// A web page, as a failed download often is.
    Html,
    /// Any other text.
    Text,
    /// An `SQLite` database.
    Sqlite,
    /// Data compressed in the named format, such as `zstd` or `zip`.
    Compressed(&'static str),
}

const MAGIC_NUMBERS: &[(&[u8], FileKind)] = &[
    (b"TABIYANN", FileKind::Network),
    (b"TABSHARD", FileKind::Shard),
    (b"TABCHKPT", FileKind::Checkpoint),
    (b"TABHUMAN", FileKind::HumanModel),
    (b"TABHUMCP", FileKind::HumanCheckpoint),
    (b"TabiyaXP", FileKind::Experience),
    (b"TabiyaXJ", FileKind::Journal),
    (b"\x03ABK", FileKind::ArenaBook),
    (b"\xfa\x8a\x44\x6a", FileKind::StockfishNetwork),
    (b"\x20\x2f\xf3\x7a", FileKind::StockfishNetwork),
    (b"\x16\x2f\xf3\x7a", FileKind::StockfishNetwork),
    (b"\x71\xe8\x23\x5d", FileKind::Syzygy),
    (b"\xd7\x66\x0c\xa5", FileKind::Syzygy),
    (b"SQLite format 3\0", FileKind::Sqlite),
    (b"\x1f\x8b\x08", FileKind::Compressed("gzip")),
    (b"\xfd7zXZ\0", FileKind::Compressed("xz")),
    (b"\x28\xb5\x2f\xfd", FileKind::Compressed("zstd")),
    // Parallel compressors start with a skippable frame.
    (b"\x50\x2a\x4d\x18", FileKind::Compressed("zstd")),
    (b"PK\x03\x04", FileKind::Compressed("zip")),
    (b"7z\xbc\xaf\x27\x1c", FileKind::Compressed("7-Zip")),
    (b"Rar!\x1a\x07", FileKind::Compressed("RAR")),
];

/// The values of `format` in Tabiya's JSON files.
const JSON_FORMATS: &[(&str, FileKind)] = &[
    ("\"tabiya-knn-book\"", FileKind::KnnBook),
    ("\"tabiya-logistic\"", FileKind::LogisticModel),
    // It holds a bandit, so it comes first.
    ("\"tabiya-play\"", FileKind::PageState),
    ("\"tabiya-bandit\"", FileKind::Bandit),
    ("\"tabiya-review-journal\"", FileKind::ReviewJournal),
];

impl FileKind {
    /// How much of a file's start [`of`](Self::of) looks at.
    pub const HEAD_BYTES: usize = 4096;

    /// The kind of a file that starts with `bytes`, if it is one that is known.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let head = &bytes[..bytes.len().min(Self::HEAD_BYTES)];
        if let Some(&(_, kind)) = MAGIC_NUMBERS.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Some(kind);
        }
        if let [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] = head {
            return Some(Self::Compressed("bzip2"));
        }
        let text = decode(head);
        if text.chars().all(|c| !c.is_ascii_control() || c.is_ascii_whitespace()) {
            return (!head.is_empty()).then(|| Self::of_text(text.trim_start()));
        }
        is_polyglot(head).then_some(Self::Polyglot)
    }

    /// The kind of the regular file at `path`, if it can be read and is one that is known.
    pub fn of_file(path: impl AsRef<Path>) -> Option<Self> {
        let mut head = Vec::new();
        open(path).ok()?.take(Self::HEAD_BYTES as u64).read_to_end(&mut head).ok()?;
        Self::of(&head)
    }

    /// The kind that the extension of `path` promises, if it is a well-known one. `.bin` promises nothing.
    pub fn of_name(path: impl AsRef<Path>) -> Option<Self> {
        Some(match &*path.as_ref().extension()?.to_str()?.to_ascii_lowercase() {
            "pgn" => Self::Pgn,
            "epd" | "fen" => Self::Epd,
            "csv" | "txt" => Self::Text,
            "json" => Self::Json,
            "jsonl" => Self::JsonLines,
            "svg" => Self::Svg,
            "html" | "htm" => Self::Html,
            "nnue" => Self::Network,
            "abk" => Self::ArenaBook,
            "gz" => Self::Compressed("gzip"),
            "xz" => Self::Compressed("xz"),
            "zst" => Self::Compressed("zstd"),
            "zip" => Self::Compressed("zip"),
            _ => return None,
        })
    }

    fn of_text(text: &str) -> Self {
        let after = |opening| text.strip_prefix(opening).map(str::trim_start);
        // A PGN comment may open with a quotation too, but not with a key and its colon.
        let after_key = after('{').and_then(|rest| rest.strip_prefix('"')?.split_once('"'));
        if after_key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':')) {
            if let Some(&(_, kind)) = JSON_FORMATS.iter().find(|(name, _)| text.contains(name)) {
                return kind;
            }
            let ends_on_its_line = |(line, _): (&str, _)| line.trim_end().ends_with('}');
            return if text.split_once('\n').is_none_or(ends_on_its_line) {
                Self::JsonLines
            } else {
                Self::Json
            };
        }
        if after('[').is_some_and(|rest| rest.starts_with(['{', '[', '"', ']'])) {
            return Self::Json;
        }
        if text.starts_with('<') {
            let markup = text.to_ascii_lowercase();
            if markup.contains("<html") {
                return Self::Html;
            } else if markup.contains("<svg") {
                return Self::Svg;
            }
        }
        text.split(['\n', '\r']).find_map(|line| Self::of_line(line.trim())).unwrap_or(Self::Text)
    }

    fn of_line(line: &str) -> Option<Self> {
        let is_board = |word: &str| {
            word.matches('/').count() == 7
                && word.chars().all(|c| "/12345678KQRBNPkqrbnp".contains(c))
        };
        let mut words = line.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
        let first = words.next()?;
        if first == "tabiya-hce" {
            Some(Self::HceWeights)
        } else if line.starts_with('[') && line.contains('"') || line.starts_with("1.") {
            Some(Self::Pgn)
        } else if is_board(first) {
            Some(Self::Epd)
        } else if first == "PuzzleId"
            || line.contains([',', ';', '\t']) && words.next().is_some_and(is_board)
        {
            Some(Self::PuzzleCsv)
        } else {
            None
        }
    }
}

/// Entries of 16 big-endian bytes are sorted by a key of 8, and then hold a move between two
/// squares. Those with the key zero are comments.
fn is_polyglot(head: &[u8]) -> bool {
    let (entries, rest) = head.as_chunks::<16>();
    let entries = entries.iter().map(|&entry| u128::from_be_bytes(entry));
    let entries = entries.map(|bits| ((bits >> 64) as u64, (bits >> 48) as u16));
    let mut moves = entries.clone().filter(|&(key, code)| key != 0 && code != 0).peekable();
    rest.is_empty()
        && entries.is_sorted_by_key(|(key, _)| key)
        && moves.peek().is_some()
        && moves.all(|(_, code)| code >> 12 <= 4 && code & 63 != code >> 6 & 63)
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Network => "a Tabiya network",
            Self::Shard => "a shard of training data",
            Self::Checkpoint => "a training checkpoint",
            Self::Experience => "an experience table",
            Self::Journal => "a game's experience journal",
            Self::HceWeights => "a file of hand-crafted weights",
            Self::LogisticModel => "a logistic model",
            Self::HumanModel => "a model of people's moves",
            Self::HumanCheckpoint => "a checkpoint of `tabiya train human`",
            Self::KnnBook => "a k-NN opening book",
            Self::Bandit => "a bandit's saved state",
            Self::PageState => "the page's saved state",
            Self::ReviewJournal => "a journal of reviews",
            Self::Polyglot => "a Polyglot opening book",
            Self::ArenaBook => "an Arena book",
            Self::StockfishNetwork => "a Stockfish network",
            Self::Syzygy => "a Syzygy table",
            Self::Pgn => "a PGN file",
            Self::Epd => "an EPD file",
            Self::PuzzleCsv => "a CSV file of Lichess puzzles",
            Self::JsonLines => "a file of JSON lines",
            Self::Json => "a JSON file",
            Self::Svg => "an SVG drawing",
            Self::Html => "a web page",
            Self::Text => "a text file",
            Self::Sqlite => "an SQLite database",
            Self::Compressed("xz") => "an xz archive",
            Self::Compressed(format) => return write!(f, "a {format} archive"),
        })
    }
}
