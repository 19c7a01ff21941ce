use std::fs;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Ending, Game, Move, Position};
use tabiya_files::FileKind;

use crate::book_move::BookMove;
use crate::error::{OpenError, ReadError, SaveError};
use crate::knn::Knn;
use crate::polyglot::{self, Polyglot};

/// An opening book, checked and held in memory.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_book::Book;
///
/// let (book, mut game) = (Book::embedded(), Game::default());
/// for seed in 0..4 {
///     let Some(found) = book.choose(&game, seed) else { break };
///     game.play(found.mv)?;
/// }
/// assert_eq!(game.moves().len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Book(pub(crate) Format);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Format {
    Polyglot(Polyglot),
    Knn(Knn),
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
            let file = tabiya_files::open(path)?;
            if file.metadata()?.len() > polyglot::MAX_BYTES {
                return Err(ReadError::TooLarge);
            }
            Self::read(file)
        };
        read().map_err(|cause| OpenError { path: path.into(), cause })
    }

    /// Reads a book from any source, such as a byte slice.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(mut source: impl Read) -> Result<Self, ReadError> {
        let mut head = Vec::new();
        source.by_ref().take(FileKind::HEAD_BYTES as u64).read_to_end(&mut head)?;
        let kind = FileKind::of(&head);
        // An editor may have sorted the keys, so that the format's name comes last.
        if let Some(kind @ (FileKind::KnnBook | FileKind::Json | FileKind::JsonLines)) = kind {
            return match Knn::read(head.chain(source)) {
                Err(ReadError::Knn(_)) if kind == FileKind::JsonLines => {
                    Err(ReadError::Foreign(kind))
                }
                outcome => outcome.map(|book| Self(Format::Knn(book))),
            };
        }
        // Any bytes can begin a Polyglot book, so a signature only explains a failure.
        match (Polyglot::read(BufReader::new(head.chain(source))), kind) {
            (Ok(book), _) => Ok(Self(Format::Polyglot(book))),
            (Err(error), None | Some(FileKind::Polyglot)) => Err(error),
            (Err(_), Some(kind)) => Err(ReadError::Foreign(kind)),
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

    /// Whether the book has moves for this very position.
    pub(crate) fn has(&self, position: &Position) -> bool {
        match &self.0 {
            Format::Polyglot(book) => !book.moves(position).is_empty(),
            Format::Knn(book) => book.entry(position).is_some(),
        }
    }

    /// Draws the move to play in `game`, with chances in proportion to the weights. The same `seed`
    /// draws the same move.
    ///
    /// A move is left out if it draws by threefold repetition or the fifty-move rule, or lets the
    /// opponent do so at once: a book cannot tell whether that draw is welcome, and a search can.
    pub fn choose(&self, game: &Game, seed: u64) -> Option<BookMove> {
        self.choose_among(game, seed, |_| true)
    }

    /// Like [`choose`](Self::choose), but only among the moves that are `allowed`, as for `searchmoves`.
    pub fn choose_among(
        &self,
        game: &Game,
        seed: u64,
        mut allowed: impl FnMut(Move) -> bool,
    ) -> Option<BookMove> {
        let mut scratch = game.clone();
        self.draw(game.position(), seed, &mut |mv| {
            allowed(mv) && !allows_claim(&mut scratch, mv, 2)
        })
    }

    /// Like [`choose`](Self::choose), for a position that has no history. In a game, use `choose`,
    /// which avoids repetitions.
    pub fn pick(&self, position: &Position, seed: u64) -> Option<Move> {
        self.pick_among(position, seed, |_| true)
    }

    /// Like [`pick`](Self::pick), but only among the moves that are `allowed`.
    pub fn pick_among(
        &self,
        position: &Position,
        seed: u64,
        mut allowed: impl FnMut(Move) -> bool,
    ) -> Option<Move> {
        self.draw(position, seed, &mut allowed).map(|chosen| chosen.mv)
    }

    fn draw(
        &self,
        position: &Position,
        seed: u64,
        allowed: &mut dyn FnMut(Move) -> bool,
    ) -> Option<BookMove> {
        let mut moves = self.moves(position);
        moves.retain(|candidate| allowed(candidate.mv));
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        moves.choose_weighted(rng, |candidate| candidate.weight).ok().copied()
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
    /// If writing fails, or something other than a book or an empty file is at `path`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        if fs::metadata(path).is_ok_and(|found| found.len() > 0) {
            Self::open(path).map_err(SaveError::Occupied)?;
        }
        tabiya_files::replace(path, |file| self.write(file))
            .map_err(|cause| SaveError::Io { path: path.into(), cause })
    }
}

/// Whether a draw can be claimed within `plies` plies, of which `mv` is the first.
fn allows_claim(game: &mut Game, mv: Move, plies: u32) -> bool {
    if game.play(mv).is_err() {
        return false;
    }
    let can_claim = matches!(game.ending(), Some(Ending::Repetition | Ending::FiftyMoves))
        || plies > 1
            && (game.position().legal_moves().into_iter())
                .any(|reply| allows_claim(game, reply, plies - 1));
    game.undo();
    can_claim
}
