//! Lichess's puzzle database, a CSV file with one puzzle on each line.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use tabiya_board::{CastlingMode, Position};

use super::problem::{Problem, ProblemError};

/// Lichess writes the first; spreadsheets save with the others too.
const DELIMITERS: [u8; 3] = *b",;\t";

/// Where a file keeps each thing.
#[derive(Debug)]
pub(super) struct Columns {
    reader: Reader,
    id: Option<usize>,
    fen: usize,
    moves: usize,
    rating: Option<usize>,
    themes: Option<usize>,
}

impl Columns {
    /// The columns that `line` names if it is a header, or Lichess's own if it is a puzzle.
    pub(super) fn find(line: &str) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
            let fields = split(&mut reader, line)?;
            let named =
                |name: &str| fields.iter().position(|field| field.eq_ignore_ascii_case(name));
            if let (Some(fen), Some(moves)) = (named("FEN"), named("Moves")) {
                let [id, rating, themes] = ["PuzzleId", "Rating", "Themes"].map(named);
                return Some(Self { reader, id, fen, moves, rating, themes });
            }
            let is_puzzle = fields.len() > 2 && fields[1].matches('/').count() > 4;
            is_puzzle.then_some(Self {
                reader,
                id: Some(0),
                fen: 1,
                moves: 2,
                rating: Some(3),
                themes: Some(7),
            })
        })
    }

    pub(super) fn is_header(line: &str) -> bool {
        !line.contains('/') && Self::find(line).is_some()
    }

    /// The puzzle on `line`, or `None` for an empty row or a header, which recurs in joined files.
    pub(super) fn read(&mut self, line: &str) -> Result<Option<Problem>, ProblemError> {
        let fields = split(&mut self.reader, line).ok_or(ProblemError::OpenQuote)?;
        let field = |index: usize| fields.get(index).filter(|field| !field.is_empty());
        let is_header = field(self.fen).is_some_and(|fen| fen.eq_ignore_ascii_case("FEN"));
        if is_header || fields.iter().all(String::is_empty) {
            return Ok(None);
        }
        let fen = field(self.fen).ok_or(ProblemError::MissingField("FEN"))?;
        let moves = field(self.moves).ok_or(ProblemError::MissingField("Moves"))?;
        let mut position = Position::from_fen(fen, CastlingMode::Standard)?;
        let mut line = Vec::new();
        for text in moves.split_whitespace() {
            let mv = position.parse_san(text).map_err(ProblemError::Solution)?;
            position = position.play_unchecked(mv);
            line.push((mv, position));
        }
        // The first move is the opponent's, which sets the puzzle.
        let mut problem = Problem::from_solution(line[0].1, line[1..].iter().map(|&(mv, _)| mv))?;
        problem.id = self.id.and_then(field).cloned();
        problem.rating = self.rating.and_then(field).map(|text| rating(text)).transpose()?;
        let themes =
            self.themes.and_then(field).into_iter().flat_map(|text| text.split_whitespace());
        problem.themes = themes.map(String::from).collect();
        Ok(Some(problem))
    }
}

/// Data frames write whole numbers as `1500.0`.
fn rating(text: &str) -> Result<u32, ProblemError> {
    let whole = text.split_once('.').filter(|(_, zeros)| matches!(*zeros, "0" | "00"));
    whole.map_or(text, |(whole, _)| whole).parse().map_err(|_| ProblemError::Rating(text.into()))
}

/// The trimmed fields of a line, unless it ends within quotes.
fn split(reader: &mut Reader, line: &str) -> Option<Vec<String>> {
    let line = format!("{line}\n");
    let (mut bytes, mut ends) = (vec![0; line.len()], vec![0; line.len()]);
    reader.reset();
    let (result, _, _, count) = reader.read_record(line.as_bytes(), &mut bytes, &mut ends);
    let starts = [0].into_iter().chain(ends.iter().copied());
    let fields = starts
        .zip(&ends[..count])
        .map(|(start, &end)| String::from_utf8_lossy(&bytes[start..end]).trim().to_owned());
    (result == ReadRecordResult::Record).then(|| fields.collect())
}
