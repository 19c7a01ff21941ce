//! Reading a suite in any of its formats.

use tabiya_files::FileKind;
use tabiya_pgn::{EpdReadError, EpdReader, Format, Input, InputError, Lines, ReadError, Reader};
use thiserror::Error;

use super::lichess::Columns;
use super::problem::{Problem, ProblemError};

/// How many lines of titles may stand above a CSV file's first row.
const MAX_TITLE_LINES: u64 = 10;

/// A part of a suite that could not be read.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum SuiteError {
    /// A line is not EPD.
    #[error(transparent)]
    Epd(#[from] EpdReadError),
    /// A game is not PGN.
    #[error(transparent)]
    Pgn(#[from] ReadError),
    /// The text could not be had.
    #[error("line {0}: {1}")]
    Input(u64, #[source] InputError),
    /// This line is not a problem.
    #[error("line {0}: {1}")]
    Line(u64, #[source] ProblemError),
    /// This game is not a problem.
    #[error("game {0}: {1}")]
    Game(u64, #[source] ProblemError),
    /// A CSV header lacks a column. Nothing more is read from the file.
    #[error("line {0}: the header must name the columns FEN and Moves")]
    NoColumns(u64),
    /// The file is something else. Nothing more is read from it.
    #[error("line 1: this is {0}, not a suite of EPD lines, PGN positions or Lichess's puzzles")]
    NotASuite(FileKind),
}

/// An iterator over the problems of a suite, which goes on after a bad one. It tells EPD, PGN and
/// Lichess's puzzle CSV apart by their contents.
///
/// ```
/// use tabiya_analysis::SuiteReader;
/// use tabiya_pgn::Input;
///
/// let csv = "a1,r5k1/5ppp/8/8/8/8/5PPP/1R4K1 b - - 0 30,a8a2 b1b8,600,80,90,100,mateIn1 oneMove";
/// let problem = SuiteReader::new(Input::new(csv.as_bytes())).next().unwrap()?;
/// assert_eq!(problem.position.san(problem.best[0]).to_string(), "Rb8#");
/// assert_eq!((problem.rating, problem.themes.len()), (Some(600), 2));
/// # Ok::<(), tabiya_analysis::SuiteError>(())
/// ```
#[derive(Debug)]
pub struct SuiteReader<'a>(Source<'a>);

#[derive(Debug)]
enum Source<'a> {
    Epd(Box<EpdReader<'a>>),
    Pgn(Box<Reader<'a>>),
    Csv(Box<CsvReader<'a>>),
    Finished,
}

impl<'a> SuiteReader<'a> {
    /// Reads from `input`.
    pub fn new(mut input: Input<'a>) -> Self {
        // Rows that begin with their FEN would pass for EPD.
        let is_csv = input.first_line().is_some_and(Columns::is_header);
        if !is_csv && input.format() == Format::Epd {
            return Self(Source::Epd(Box::new(input.into())));
        }
        Self(match input.first_line().and_then(|line| FileKind::of(line.as_bytes())) {
            Some(FileKind::Pgn) => Source::Pgn(Box::new(input.into())),
            kind => Source::Csv(Box::new(CsvReader {
                lines: input.into_lines(),
                line: 0,
                columns: None,
                kind,
            })),
        })
    }

    /// The line of the last problem, or in PGN its game, counted from 1.
    pub fn place(&self) -> u64 {
        match &self.0 {
            Source::Epd(reader) => reader.line(),
            Source::Pgn(reader) => reader.game_number(),
            Source::Csv(reader) => reader.line,
            Source::Finished => 0,
        }
    }
}

impl Iterator for SuiteReader<'_> {
    type Item = Result<Problem, SuiteError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = match &mut self.0 {
            Source::Epd(reader) => reader.next()?.map_err(SuiteError::from).and_then(|epd| {
                Problem::try_from(&epd).map_err(|cause| SuiteError::Line(reader.line(), cause))
            }),
            Source::Pgn(reader) => reader.next()?.map_err(SuiteError::from).and_then(|game| {
                Problem::try_from(&game)
                    .map_err(|cause| SuiteError::Game(reader.game_number(), cause))
            }),
            Source::Csv(reader) => reader.next_puzzle().transpose()?,
            Source::Finished => return None,
        };
        // A file of another kind, or of whole games, gets one message and not one for each line.
        if matches!(
            item,
            Err(SuiteError::NotASuite(_)
                | SuiteError::NoColumns(_)
                | SuiteError::Game(1, ProblemError::WholeGame))
        ) {
            self.0 = Source::Finished;
        }
        Some(item)
    }
}

#[derive(Debug)]
struct CsvReader<'a> {
    lines: Lines<'a>,
    line: u64,
    /// Unknown until the first row.
    columns: Option<Columns>,
    /// What the first line looks like.
    kind: Option<FileKind>,
}

impl CsvReader<'_> {
    fn next_puzzle(&mut self) -> Result<Option<Problem>, SuiteError> {
        for text in &mut self.lines {
            self.line += 1;
            let text = text.map_err(|cause| SuiteError::Input(self.line, cause))?;
            if text.trim().is_empty() || text.starts_with('#') {
                continue;
            }
            self.columns = self.columns.take().or_else(|| Columns::find(&text));
            match self.columns.as_mut().map(|columns| columns.read(&text)) {
                Some(Ok(Some(problem))) => return Ok(Some(problem)),
                Some(Err(cause)) => return Err(SuiteError::Line(self.line, cause)),
                None if self.line > MAX_TITLE_LINES || self.kind != Some(FileKind::Text) => break,
                _ => {}
            }
        }
        match (&self.columns, self.kind) {
            (None, Some(FileKind::PuzzleCsv)) => Err(SuiteError::NoColumns(self.line)),
            (None, Some(kind)) => Err(SuiteError::NotASuite(kind)),
            _ => Ok(None),
        }
    }
}
