//! What a learner is asked to do.

use crate::backup::Backup;
use crate::profile::Profile;

/// What a [`Learner`](crate::Learner) does. The default stores searches and is steered by them.
///
/// ```
/// use tabiya_experience::{Backup, Book, Settings};
///
/// let mut settings = Settings::default();
/// settings.backup = Some(Backup::default()); // also learn from how games end
/// settings.book = Some(Book::default());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Whether the table steers searches. If not, it serves only as a book.
    pub steers: bool,
    /// Whether to leave the table as it is.
    pub read_only: bool,
    /// How games are backed up, if they are.
    pub backup: Option<Backup>,
    /// When the table serves as a book, if it does.
    pub book: Option<Book>,
    /// When the file outgrows this size, it is cut to three quarters of it.
    pub max_bytes: Option<u64>,
    /// Whose scores the searches give.
    pub profile: Profile,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            steers: true,
            read_only: false,
            backup: None,
            book: None,
            max_bytes: None,
            profile: Profile::default(),
        }
    }
}

/// When to play from the table however little time went into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Book {
    /// The least depth of an entry that is played. The default is 4.
    pub min_depth: u8,
    /// The last move number at which one is. The default is 100.
    pub max_moves: u32,
}

impl Default for Book {
    fn default() -> Self {
        Self { min_depth: 4, max_moves: 100 }
    }
}
