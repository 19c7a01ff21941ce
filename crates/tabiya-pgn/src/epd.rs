//! One line of EPD: a position and operations on it.

use std::fmt;
use std::str::FromStr;

use tabiya_board::{CastlingMode, FenError, Move, Position, SanError};
use thiserror::Error;

use crate::error::excerpt;
use crate::spelling::{self, is_blank};
use crate::{GameRecord, InputError, start};

/// What is wrong with a line of EPD.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum EpdError {
    /// The text itself could not be had.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The line does not start with a valid position.
    #[error(transparent)]
    Position(#[from] FenError),
    /// A string without its closing quote.
    #[error("the string {0:?} has no closing quote")]
    UnclosedString(String),
    /// An operand is not a legal move.
    #[error("in {opcode}, {cause}")]
    Move {
        /// The operation.
        opcode: String,
        /// What is wrong with the move.
        cause: SanError,
    },
    /// An operand is not the number that its operation needs.
    #[error("in {opcode}, {operand:?} is not a valid number of moves")]
    Number {
        /// The operation.
        opcode: String,
        /// The operand.
        operand: String,
    },
}

/// The words up to a semicolon, such as `bm Qg6 Rf1`.
///
/// Some files have bare fields instead, like `Nxe5; -100;`. The first word of each is the opcode.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// The first word.
    pub opcode: String,
    /// The other words and strings, without their quotes.
    pub operands: Vec<String>,
}

/// A position with operations. A plain FEN is one that has none.
///
/// ```
/// use tabiya_pgn::Epd;
///
/// let mut epd: Epd = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; dm 1;".parse()?;
/// assert_eq!(epd.best_moves()?, [epd.position.parse_san("Ra8").unwrap()]);
/// assert_eq!(epd.mate()?, Some(1));
///
/// epd.set("id", ["back rank"]);
/// assert!(epd.to_string().ends_with("dm 1; id \"back rank\";"));
/// # Ok::<(), tabiya_pgn::EpdError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Epd {
    /// The position, with the counters of a full FEN or of the operations `hmvc` and `fmvn`.
    pub position: Position,
    operations: Vec<Operation>,
}

impl Epd {
    /// A position with no operations.
    pub fn new(position: Position) -> Self {
        Self { position, operations: Vec::new() }
    }

    /// All operations in order, except the move counters.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// The operands of the first operation called `opcode`.
    ///
    /// ```
    /// use tabiya_pgn::Epd;
    ///
    /// let epd: Epd = "6k1/5ppp/8/8/8/8/8/R3K3 w - - acd 12;".parse()?;
    /// assert_eq!(epd.get("acd").unwrap(), ["12"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn get(&self, opcode: &str) -> Option<&[String]> {
        let operation = self.operations.iter().find(|operation| operation.opcode == opcode)?;
        Some(&operation.operands)
    }

    /// The operands of `opcode` as one text, whether or not the file quoted it.
    pub fn text(&self, opcode: &str) -> Option<String> {
        self.get(opcode).map(|operands| operands.join(" "))
    }

    /// Replaces the first operation called `opcode`, or adds one at the end. Line breaks and other
    /// control characters become spaces.
    pub fn set<T: fmt::Display>(&mut self, opcode: &str, operands: impl IntoIterator<Item = T>) {
        let opcode = one_line(opcode);
        let operands = operands.into_iter().map(|operand| one_line(&operand.to_string())).collect();
        match self.operations.iter_mut().find(|operation| operation.opcode == opcode) {
            Some(operation) => operation.operands = operands,
            None => self.operations.push(Operation { opcode, operands }),
        }
    }

    /// Removes every operation called `opcode`.
    pub fn remove(&mut self, opcode: &str) {
        self.operations.retain(|operation| operation.opcode != opcode);
    }

    /// The moves of `bm`. A mate distance like `#3` is left to [`mate`](Self::mate).
    ///
    /// # Errors
    ///
    /// If one is not a legal move.
    pub fn best_moves(&self) -> Result<Vec<Move>, EpdError> {
        self.moves("bm")
    }

    /// The moves that `opcode` lists as alternatives, such as those of `am`. There are none if the
    /// operation is missing.
    ///
    /// ```
    /// use tabiya_pgn::Epd;
    ///
    /// let epd: Epd = "6k1/5ppp/8/8/8/8/8/R3K3 w - - am Ra7 Kd2;".parse()?;
    /// assert_eq!(epd.moves("am")?.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If one is not a legal move.
    pub fn moves(&self, opcode: &str) -> Result<Vec<Move>, EpdError> {
        // A published suite has `bm bm Bf4`.
        let words = self.words(opcode).filter(|&word| word != opcode && !word.starts_with('#'));
        words.map(|word| parse_move(&self.position, opcode, word)).collect()
    }

    /// The moves that `opcode` lists one after another, such as those of `pv`.
    ///
    /// ```
    /// use tabiya_pgn::Epd;
    ///
    /// let epd: Epd = "6k1/5ppp/8/8/8/8/8/R3K3 w - - pv Ra7 h6;".parse()?;
    /// assert_eq!(epd.position.san_line(&epd.sequence("pv")?)?, "1. Ra7 h6");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If one is not legal in its turn.
    pub fn sequence(&self, opcode: &str) -> Result<Vec<Move>, EpdError> {
        let mut position = self.position;
        let play = |word| {
            let mv = parse_move(&position, opcode, word)?;
            position = position.play_unchecked(mv);
            Ok(mv)
        };
        self.words(opcode).map(play).collect()
    }

    /// The moves to mate, negative if the side to move is mated: from `dm 3`, `bm #3` or `ce +M3`.
    ///
    /// ```
    /// use tabiya_pgn::Epd;
    ///
    /// let epd: Epd = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm #1;".parse()?;
    /// assert_eq!(epd.mate()?, Some(1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the distance is not a whole number.
    pub fn mate(&self) -> Result<Option<i32>, EpdError> {
        let claims = [("dm", ""), ("bm", "#"), ("ce", "M"), ("ce", "#")];
        let claim = claims.into_iter().find_map(|(opcode, mark)| {
            Some((
                opcode,
                mark,
                self.words(opcode).find(|word| {
                    word.contains(mark) && (opcode != "bm" || word.starts_with(mark))
                })?,
            ))
        });
        let parse = |(opcode, mark, word): (&str, &str, &str)| {
            word.replacen(mark, "", 1).parse().map_err(|_| bad_number(opcode, word))
        };
        claim.map(parse).transpose()
    }

    fn words(&self, opcode: &str) -> impl Iterator<Item = &str> {
        let operations = self.operations.iter().filter(move |operation| operation.opcode == opcode);
        operations
            .flat_map(|operation| &operation.operands)
            .flat_map(|operand| operand.split([' ', ',']))
            .filter(|word| !word.is_empty())
    }

    pub(crate) fn parse(line: &str, mode: Option<CastlingMode>) -> Result<Self, EpdError> {
        let mut fields = Vec::new();
        let mut rest = line;
        loop {
            let (mut field, mut after) = split_word(rest);
            // Training data is often `FEN,score`.
            let comma = field.find(',').filter(|_| fields.len() >= 3);
            if let Some(comma) = comma {
                (field, after) = (&field[..comma], &rest.trim_start_matches(is_blank)[comma + 1..]);
            }
            // Some suites have a dash too many.
            if fields.len() >= 4 && is_dash(field) && comma.is_none() {
                rest = after;
                continue;
            }
            let is_counter = field.bytes().all(|byte| byte.is_ascii_digit());
            if field.is_empty() || fields.len() >= 4 && !is_counter || fields.len() == 6 {
                break;
            }
            fields.push(field);
            rest = after;
            if comma.is_some() {
                break;
            }
        }
        let mut operations = Vec::new();
        let (field, after) = split_word(rest);
        if !field.is_empty() && !field.starts_with('"') && is_stray(field, split_word(after).0) {
            operations.push(Operation { opcode: field.to_owned(), operands: Vec::new() });
            rest = after;
        }
        let mut counters = [fields.get(4), fields.get(5)].map(|field| field.map(|&f| f.to_owned()));
        loop {
            rest = rest.trim_start_matches(|c| c == ';' || is_blank(c));
            if rest.is_empty() {
                break;
            }
            let counter = COUNTERS.iter().position(|&opcode| split_word(rest).0 == opcode);
            let operation = take_operation(&mut rest)?;
            match counter {
                None => operations.push(operation),
                Some(index) => {
                    let operand = operation.operands.join(" ");
                    operand.parse::<u32>().map_err(|_| bad_number(&operation.opcode, &operand))?;
                    counters[index] = Some(operand);
                }
            }
        }
        if fields.len() >= 4 {
            fields.truncate(4);
            fields.extend([
                counters[0].as_deref().unwrap_or("0"),
                counters[1].as_deref().unwrap_or("1"),
            ]);
        }
        Ok(Self { position: start::from_fen(&fields.join(" "), mode)?, operations })
    }
}

/// The operations that hold the halfmove clock and the move number.
const COUNTERS: [&str; 2] = ["hmvc", "fmvn"];

impl FromStr for Epd {
    type Err = EpdError;

    fn from_str(line: &str) -> Result<Self, EpdError> {
        Self::parse(line, None)
    }
}

/// A game without moves. Its event is the `id`, and its comment keeps the other operations.
impl From<&Epd> for GameRecord {
    fn from(epd: &Epd) -> Self {
        let mut record = Self::new(epd.position);
        if let Some(id) = epd.text("id") {
            record.tags.set("Event", id);
        }
        for operation in epd.operations.iter().filter(|operation| operation.opcode != "id") {
            let words = [std::slice::from_ref(&operation.opcode), &operation.operands].concat();
            record.line.intro.push(&format!("{};", words.join(" ")));
        }
        record
    }
}

/// Shows a line that reads back the same. Chess960 rights are written as files, and counters other
/// than `0 1` as `hmvc` and `fmvn`.
impl fmt::Display for Epd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fen = match self.position.castling_mode() {
            CastlingMode::Standard => self.position.fen().to_string(),
            CastlingMode::Chess960 => self.position.shredder_fen().to_string(),
        };
        let mut line = fen.split(' ').take(4).collect::<Vec<_>>().join(" ");
        for (index, Operation { opcode, operands }) in self.operations.iter().enumerate() {
            let reads_as_field = is_dash(opcode)
                || opcode
                    .bytes()
                    .take_while(|&byte| byte != b',')
                    .all(|byte| byte.is_ascii_digit())
                || operands.first().is_some_and(|operand| is_stray(opcode, operand));
            push_word(
                &mut line,
                opcode,
                COUNTERS.contains(&opcode.as_str()) || index == 0 && reads_as_field,
            );
            for operand in operands {
                push_word(&mut line, operand, takes_strings(opcode));
            }
            line.push(';');
        }
        f.write_str(&line)?;
        match (self.position.halfmove_clock(), self.position.fullmove_number()) {
            (0, 1) => Ok(()),
            (clock, number) => write!(f, " hmvc {clock}; fmvn {number};"),
        }
    }
}

fn is_dash(word: &str) -> bool {
    matches!(word, "-" | "–" | "—")
}

fn takes_strings(opcode: &str) -> bool {
    matches!(opcode.as_bytes(), b"id" | b"eco" | [b'c' | b'v', b'0'..=b'9'])
}

/// Whether the first word after the position is a field of its own, such as a score or a third
/// number, which would otherwise swallow the solution that follows it.
fn is_stray(word: &str, next: &str) -> bool {
    let is_solution = |word| matches!(word, "bm" | "am" | "dm");
    is_solution(next) && !is_solution(word) && !takes_strings(word)
}

fn push_word(line: &mut String, word: &str, always_quote: bool) {
    line.push(' ');
    if always_quote || word.is_empty() || word.contains(|c| is_blank(c) || matches!(c, ';' | '"')) {
        spelling::push_quoted(line, word);
    } else {
        line.push_str(word);
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Splits off the first word, which is empty at a semicolon.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_blank);
    text.split_at(text.find(|c| c == ';' || is_blank(c)).unwrap_or(text.len()))
}

fn take_operation(rest: &mut &str) -> Result<Operation, EpdError> {
    let opcode = take_word(rest)?.unwrap_or_default();
    let operands = std::iter::from_fn(|| take_word(rest).transpose()).collect::<Result<_, _>>()?;
    Ok(Operation { opcode, operands })
}

/// Takes a word or a string, unless the operation has ended.
fn take_word(rest: &mut &str) -> Result<Option<String>, EpdError> {
    if let Some(string) = rest.trim_start_matches(is_blank).strip_prefix('"') {
        let end = spelling::unescaped_quotes(string).next();
        let end = end.ok_or_else(|| EpdError::UnclosedString(excerpt(string)))?;
        *rest = &string[end + 1..];
        return Ok(Some(one_line(&spelling::unescape(&string[..end]))));
    }
    let word;
    (word, *rest) = split_word(rest);
    Ok((!word.is_empty()).then(|| word.to_owned()))
}

fn parse_move(position: &Position, opcode: &str, word: &str) -> Result<Move, EpdError> {
    spelling::annotated_move(position, word)
        .map_err(|cause| EpdError::Move { opcode: opcode.to_owned(), cause })
}

fn bad_number(opcode: &str, operand: &str) -> EpdError {
    EpdError::Number { opcode: opcode.to_owned(), operand: excerpt(operand) }
}
