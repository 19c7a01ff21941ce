//! Opening the files that `tabiya explore` reads.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tabiya_book::{Book, OpeningNames, Repertoire};
use tabiya_files::{FileKind, Outputs};
use tabiya_pgn::{Input, Reader};

use crate::input::Log;

/// Over ten times the size of Lichess's table with all its columns.
const MAX_NAMES_BYTES: u64 = 16 << 20;

pub(super) enum Source {
    Games(Input<'static>),
    Book(Book),
}

impl Source {
    /// Opens a file, or standard input for `-`, and tells a book from games by its first bytes.
    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        Outputs::new([path]).check_stdout()?;
        let name = Log::new(path).name;
        let mut stream: Box<dyn Read + Send> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).with_context(|| format!("cannot open {name}"))?)
        };
        let mut head = Vec::new();
        (stream.by_ref().take(FileKind::HEAD_BYTES as u64).read_to_end(&mut head))
            .with_context(|| format!("cannot read {name}"))?;
        let is_book = match FileKind::of(&head) {
            Some(kind) => matches!(kind, FileKind::Polyglot | FileKind::KnnBook | FileKind::Json),
            // The reader of books can say what is wrong with a damaged one.
            None => path.extension().is_some_and(|end| end.eq_ignore_ascii_case("bin")),
        };
        let stream = Cursor::new(head).chain(stream);
        Ok(if is_book {
            Self::Book(Book::read(stream).context(name)?)
        } else {
            Self::Games(Input::new(stream))
        })
    }
}

pub(super) fn repertoire(path: &Path) -> anyhow::Result<Repertoire> {
    let mut log = Log::new(path);
    let repertoire = match Source::open(path)? {
        Source::Book(book) => Repertoire::of_book(&book),
        Source::Games(input) => {
            let (mut repertoire, mut chapters) = (Repertoire::default(), Reader::from(input));
            while let Some(chapter) = log.next_game(&mut chapters) {
                repertoire.add(&chapter);
            }
            repertoire
        }
    };
    ensure!(!repertoire.is_empty(), "{}: the repertoire has no moves", log.name);
    Ok(repertoire)
}

pub(super) fn opening_names(paths: &[PathBuf]) -> anyhow::Result<Option<OpeningNames>> {
    Outputs::new(paths).check_stdout()?;
    let mut names = OpeningNames::default();
    for path in paths {
        let text = tabiya_files::read_text(path, MAX_NAMES_BYTES)
            .with_context(|| format!("cannot read {}", path.display()))?;
        names.add(&text).with_context(|| path.display().to_string())?;
    }
    Ok((!paths.is_empty()).then_some(names))
}
