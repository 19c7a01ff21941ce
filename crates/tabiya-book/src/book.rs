use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Move, Position};

use crate::knn::{self, Knn};
use crate::polyglot::{self, Polyglot};
use crate::{OpenError, ReadError, SaveError, foreign};

/// How much of a file's start is used to tell what it is.
const HEAD_BYTES: u64 = 256;

/// An opening book, checked and held in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Book(pub(crate) Format);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Format {
    Polyglot(Polyglot),
    Knn(Knn),
}

/// A legal move that a book recommends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// Above zero, and meaningful only beside the other moves of the position.
    pub weight: f64,
    /// Whether the book has this very position, rather than similar ones that voted for the move.
    pub is_exact: bool,
}

impl Book {
    /// A small k-NN book from Tabiya's self-play.
    #[expect(clippy::missing_panics_doc, reason = "a test opens the embedded book")]
    pub fn embedded() -> Self {
        Self::read(&include_bytes!("../embedded.json")[..]).expect("the embedded book is valid")
    }

    /// Reads a book, telling its kind by its contents.
    ///
    /// # Errors
    /// If the file is unreadable, empty, damaged, unsorted, too large or not a book.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let read = || {
            // Opening a pipe would wait for a writer.
            let metadata = fs::metadata(path)?;
            if !metadata.is_file() {
                return Err(ReadError::NotAFile);
            }
            if metadata.len() > polyglot::MAX_BYTES {
                return Err(ReadError::TooLarge);
            }
            Self::read(File::open(path)?)
        };
        read().map_err(|cause| OpenError { path: path.into(), cause })
    }

    /// Reads a book from any source, such as a byte slice.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(mut source: impl Read) -> Result<Self, ReadError> {
        let mut head = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if knn::is_json(&head) {
            return Knn::read(head.chain(source)).map(|book| Self(Format::Knn(book)));
        }
        // Any bytes can begin a Polyglot book, so a signature only explains a failure.
        match Polyglot::read(BufReader::new(head.chain(source))) {
            Ok(book) => Ok(Self(Format::Polyglot(book))),
            Err(error) => Err(foreign::identify(&head).map_or(error, ReadError::Foreign)),
        }
    }

    /// The legal moves that the book has for `position`, heaviest first.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let mut moves = match &self.0 {
            Format::Polyglot(book) => book.moves(position),
            Format::Knn(book) => book.moves(position),
        };
        moves.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        moves
    }

    /// Draws one of the book's moves, with chances in proportion to their weights. The same `seed`
    /// draws the same move.
    pub fn pick(&self, position: &Position, seed: u64) -> Option<Move> {
        self.pick_among(position, seed, |_| true)
    }

    /// Like [`pick`](Self::pick), but only among the moves that are `allowed`, as for `searchmoves`.
    pub fn pick_among(
        &self,
        position: &Position,
        seed: u64,
        mut allowed: impl FnMut(Move) -> bool,
    ) -> Option<Move> {
        let mut moves = self.moves(position);
        moves.retain(|candidate| allowed(candidate.mv));
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        moves.choose_weighted(rng, |candidate| candidate.weight).ok().map(|chosen| chosen.mv)
    }

    /// The number of moves stored, over all positions.
    pub fn entry_count(&self) -> usize {
        match &self.0 {
            Format::Polyglot(book) => book.entry_count(),
            Format::Knn(book) => book.entry_count(),
        }
    }

    /// Writes the book in its file format. Of a Polyglot file that was read, comments and learning
    /// data are not kept.
    ///
    /// # Errors
    /// If `destination` fails.
    pub fn write(&self, destination: impl Write) -> io::Result<()> {
        let mut destination = BufWriter::new(destination);
        match &self.0 {
            Format::Polyglot(book) => book.write(&mut destination)?,
            Format::Knn(book) => book.write(&mut destination)?,
        }
        destination.flush()
    }

    /// Writes the book to `path` in one step: a reader sees the old file or the new, never a part.
    ///
    /// # Errors
    /// If writing fails, or [`check_destination`](Self::check_destination) does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        Self::check_destination(path)?;
        self.replace(path).map_err(|cause| SaveError::Io { path: path.into(), cause })
    }

    /// Checks that [`save`](Self::save) would replace nothing but a book or an empty file, for
    /// callers that want to know before a long build.
    ///
    /// # Errors
    /// If something else is there, or the folder does not exist.
    pub fn check_destination(path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        match fs::metadata(path) {
            Ok(found) if found.is_file() && found.len() == 0 => Ok(()),
            Ok(_) => Self::open(path).map(drop).map_err(SaveError::Occupied),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && folder_of(path).is_dir() => {
                Ok(())
            }
            Err(cause) => Err(SaveError::Io { path: path.into(), cause }),
        }
    }

    fn replace(&self, path: &Path) -> io::Result<()> {
        // Renaming onto a link would replace the link instead of the book behind it.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        // Created like any file, because a temporary file's permissions would admit only its owner.
        let mut file =
            tempfile::Builder::new().make_in(folder_of(&path), |path| File::create_new(path))?;
        self.write(&mut file)?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
