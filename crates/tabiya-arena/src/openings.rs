//! The positions that games start from.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{CastlingMode, Ending, Game, Move, Position};
use tabiya_pgn::{EpdReadError, EpdReader, Format, Input, ReadError, Reader, SkippedText};

/// Why a file of openings was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningError {
    /// A line of EPD is bad.
    #[error(transparent)]
    Epd(#[from] EpdReadError),
    /// A game of PGN is bad.
    #[error(transparent)]
    Pgn(#[from] ReadError),
    /// The file has none.
    #[error("there are no openings")]
    Empty,
    /// Every opening in the file was skipped.
    #[error("none of the openings can be played")]
    Unplayable,
    /// The file has more than [`Openings::MAX`].
    #[error("there are more than {} openings", Openings::MAX)]
    TooMany,
    /// The system has no room for them.
    #[error("line {0}: there is no memory for more openings")]
    Memory(u64),
}

/// A part of a file of openings that is not played.
#[derive(Debug)]
#[non_exhaustive]
pub enum OpeningNote {
    /// Text in PGN that belongs to no game.
    Text(SkippedText),
    /// The opening that starts on this line has a null move, which engines cannot be sent.
    NullMove(u64),
    /// An opening reaches or passes through the end of the game.
    Finished {
        /// Where the opening starts in the file.
        line: u64,
        /// How it ends.
        ending: Ending,
    },
}

impl fmt::Display for OpeningNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::NullMove(line) => write!(f, "line {line}: the opening has a null move"),
            Self::Finished { line, ending } => {
                write!(f, "line {line}: the game is over within the opening ({ending})")
            }
        }
    }
}

#[derive(Clone, Debug)]
struct Opening {
    start: Position,
    moves: Box<[Move]>,
}

impl Opening {
    /// The game so far, or the ending that cuts it short.
    fn replay(&self) -> (Game, Option<Ending>) {
        let mut game = Game::from(self.start);
        let mut moves = self.moves.iter();
        loop {
            let ending = game.ending();
            if ending.is_some() || moves.next().is_none_or(|&mv| game.play(mv).is_err()) {
                return (game, ending);
            }
        }
    }
}

/// At least one opening. Each round of a match takes the next, and the first again after the last.
///
/// The default is the start position alone.
///
/// ```
/// use tabiya_arena::Openings;
/// use tabiya_pgn::Input;
///
/// let book = "1. e4 c5 2. Nf3 *\n\n1. d4 d5 2. c4 *";
/// let openings = Openings::read(Input::new(book.as_bytes()), Some(2))?.shuffled(1);
/// assert_eq!(openings.count(), 2);
/// assert!(openings.games().all(|game| game.moves().len() == 2));
/// # Ok::<(), tabiya_arena::OpeningError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Openings(Arc<Vec<Opening>>);

impl Default for Openings {
    fn default() -> Self {
        Self::of_positions([Position::start()].into_iter())
    }
}

impl Openings {
    /// The most openings in a file.
    pub const MAX: usize = 5_000_000;

    /// The 960 start positions of Chess960, in their standard order.
    pub fn chess960() -> Self {
        Self::of_positions((0..960).filter_map(Position::chess960))
    }

    fn of_positions(positions: impl Iterator<Item = Position>) -> Self {
        Self(Arc::new(positions.map(|start| Opening { start, moves: Box::default() }).collect()))
    }

    /// Reads EPD, FEN lines or PGN, whichever the content is. Of a PGN game, the first `plies` plies
    /// of the main line are taken, or all. Openings that cannot be played are skipped.
    ///
    /// # Errors
    /// At the first opening that is unreadable, or if there are none or too many.
    pub fn read(input: Input<'_>, plies: Option<usize>) -> Result<Self, OpeningError> {
        Self::read_noting(input, plies, |_| {})
    }

    /// Like [`read`](Self::read), and tells `note` of all that it skips.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_noting(
        mut input: Input<'_>,
        plies: Option<usize>,
        mut note: impl FnMut(&OpeningNote),
    ) -> Result<Self, OpeningError> {
        let (mut openings, mut has_skipped) = (Vec::new(), false);
        // Returns the reason if the opening is skipped. One with a null move has no list of moves.
        let mut add = |start: Position, moves: Option<Box<[Move]>>, line: u64| {
            let opening = moves.map(|moves| Opening { start, moves });
            let skipped = match opening.as_ref().map(Opening::replay) {
                None => Some(OpeningNote::NullMove(line)),
                Some((_, ending)) => ending.map(|ending| OpeningNote::Finished { line, ending }),
            };
            if skipped.is_some() {
                has_skipped = true;
            } else if openings.len() == Self::MAX {
                return Err(OpeningError::TooMany);
            } else {
                openings.try_reserve(1).map_err(|_| OpeningError::Memory(line))?;
                openings.extend(opening);
            }
            Ok(skipped)
        };
        if input.format() == Format::Epd {
            let mut reader = EpdReader::from(input);
            while let Some(epd) = reader.next() {
                add(epd?.position, Some(Box::default()), reader.line())?.iter().for_each(&mut note);
            }
        } else {
            let mut reader = Reader::from(input);
            while let Some(record) =
                reader.next_noting(|text| note(&OpeningNote::Text(text.clone())))
            {
                let line = record?.line;
                let moves =
                    line.plies().iter().take(plies.unwrap_or(usize::MAX)).map(tabiya_pgn::Ply::mv);
                add(*line.start(), moves.collect(), reader.game_line())?.iter().for_each(&mut note);
            }
        }
        match openings.len() {
            0 if has_skipped => Err(OpeningError::Unplayable),
            0 => Err(OpeningError::Empty),
            _ => Ok(Self(Arc::new(openings))),
        }
    }

    /// The same openings, from the one with this number (counted from 1) and round to the one before it.
    #[must_use]
    pub fn starting_at(mut self, number: NonZeroUsize) -> Self {
        let skipped = (number.get() - 1) % self.count();
        Arc::make_mut(&mut self.0).rotate_left(skipped);
        self
    }

    /// The same openings in an order that `seed` decides.
    #[must_use]
    pub fn shuffled(mut self, seed: u64) -> Self {
        Arc::make_mut(&mut self.0).shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        self
    }

    /// At most the first `count` openings.
    #[must_use]
    pub fn first(mut self, count: NonZeroUsize) -> Self {
        Arc::make_mut(&mut self.0).truncate(count.get());
        self
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Each opening as a game to go on with.
    pub fn games(&self) -> impl ExactSizeIterator<Item = Game> {
        self.0.iter().map(|opening| opening.replay().0)
    }

    pub(crate) fn need_chess960(&self) -> bool {
        self.0.iter().any(|opening| opening.start.castling_mode() == CastlingMode::Chess960)
    }

    /// The opening of a round, counted from 1.
    pub(crate) fn of_round(&self, round: u64) -> Game {
        self.0[((round - 1) % self.0.len() as u64) as usize].replay().0
    }

    pub(crate) fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for Opening { start, moves } in self.0.iter() {
            hasher.update(&start.key().0.to_le_bytes());
            hasher.update(&start.halfmove_clock().to_le_bytes());
            moves.iter().for_each(|mv| hasher.update(&mv.to_bits().to_le_bytes()));
        }
        hasher.finalize()
    }
}
