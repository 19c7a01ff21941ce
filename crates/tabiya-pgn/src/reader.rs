//! Finds the games in a file, and the next one after a bad one.

use std::io::{self, Read};
use std::iter::FusedIterator;
use std::mem;
use std::path::Path;
use std::str::FromStr;

use tabiya_board::GameResult;
use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_files::FileKind;

use crate::error::{Fault, excerpt};
use crate::lexer::{Lexer, Token};
use crate::limits::MAX_BYTES;
use crate::movetext::Movetext;
use crate::spelling::{self, is_blank};
use crate::{
    Comment, GameRecord, Input, InputError, ReadError, ReadErrorKind, SkippedText, Tags, Warning,
    boundary, start,
};

/// How far the current game has been read, which is what skipping the rest of it needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Progress {
    BetweenGames,
    InTags,
    InMoves { depth: usize },
    EndOfFile,
}

/// An iterator over the games of a PGN file, which holds one game in memory at a time.
///
/// It goes on after an error, with the next game, unless that [is fatal](ReadError::is_fatal).
///
/// ```
/// use tabiya_pgn::Reader;
///
/// let text = "1. e4 e5 1-0\n1. e5 *\n1. d4 0-1";
/// let (good, bad): (Vec<_>, Vec<_>) = Reader::new(text.as_bytes()).partition(Result::is_ok);
/// assert_eq!((good.len(), bad.len()), (2, 1));
/// ```
#[derive(Debug)]
#[doc(alias = "read_game")]
pub struct Reader<'a> {
    lexer: Lexer<'a>,
    isa: Isa,
    progress: Progress,
    games: u64,
    game_line: u64,
    /// The name of the current game's first tag.
    ///
    /// ```
    /// use tabiya_pgn::Reader;
    ///
    /// let mut reader = Reader::new("[Result \"1-0\"] 1. e4 e5".as_bytes());
    /// assert!(reader.next().is_some() && reader.is_cut_short());
    /// ```
    first_tag: String,
    has_event: bool,
    skipped: Option<SkippedText>,
    warnings: Vec<Warning>,
    is_cut_short: bool,
    /// The lexer's horizon when games were last split off, so that no text is searched twice.
    split_at: u64,
}

/// What comes next in a file.
#[expect(clippy::large_enum_variant, reason = "it is only returned, and most are games")]
enum Next {
    Game(GameRecord),
    Unwanted,
    End,
}

impl Reader<'static> {
    /// Opens a file, which may be compressed.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Input::open(path).map(Self::from)
    }
}

impl<'a> From<Input<'a>> for Reader<'a> {
    fn from(input: Input<'a>) -> Self {
        Self {
            lexer: Lexer::new(input),
            isa: Isa::detect(),
            progress: Progress::BetweenGames,
            games: 0,
            game_line: 0,
            first_tag: String::new(),
            has_event: false,
            skipped: None,
            warnings: Vec::new(),
            is_cut_short: false,
            split_at: 0,
        }
    }
}

impl<'a> Reader<'a> {
    /// Reads from a stream, which may be compressed and needs no buffering.
    pub fn new(stream: impl Read + Send + 'a) -> Self {
        Input::new(stream).into()
    }

    /// The number of the last game yielded, good or bad, from 1.
    pub fn game_number(&self) -> u64 {
        self.games
    }

    /// The line on which the last game yielded starts.
    pub fn game_line(&self) -> u64 {
        self.game_line
    }

    /// The text that the last call of `next` passed over to reach a game or the end of the file.
    ///
    /// ```
    /// use tabiya_pgn::Reader;
    ///
    /// let mut reader = Reader::new("My best games\n1. e4 *".as_bytes());
    /// reader.next();
    /// assert_eq!(reader.skipped_text().unwrap().excerpt, "My best games");
    /// ```
    pub fn skipped_text(&self) -> Option<&SkippedText> {
        self.skipped.as_ref()
    }

    /// Like `next`, but first passes any [`skipped_text`](Self::skipped_text) to `note`.
    pub fn next_noting(
        &mut self,
        note: impl FnOnce(&SkippedText),
    ) -> Option<Result<GameRecord, ReadError>> {
        let game = self.next();
        if let Some(text) = self.skipped_text() {
            note(text);
        }
        game
    }

    /// The faults in the game just yielded that did not cost it. See [`Warning`] for an example.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Whether the file ends within the moves of the game just yielded: it has a `Result` tag, but
    /// no result after the moves. Its last moves may be missing.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<Warning> {
        mem::take(&mut self.warnings)
    }

    /// Like `next`, but a game whose tags are not wanted is passed over, and yields `Ok(None)`.
    pub(crate) fn next_if(
        &mut self,
        is_wanted: &dyn Fn(&Tags) -> bool,
    ) -> Option<Result<Option<GameRecord>, ReadError>> {
        (self.skipped, self.is_cut_short) = (None, false);
        self.warnings.clear();
        if self.progress == Progress::EndOfFile {
            return None;
        }
        let outcome = match self.read_game(is_wanted) {
            Ok(Next::Game(record)) => Ok(Some(record)),
            Ok(Next::Unwanted) => Ok(None),
            Ok(Next::End) => return None,
            Err(fault) => Err(fault),
        };
        self.games += 1;
        Some(outcome.map_err(|fault| {
            let error = ReadError { game: self.games, line: fault.line, kind: fault.kind };
            if error.is_fatal() {
                self.progress = Progress::EndOfFile;
            } else if matches!(error.kind, ReadErrorKind::UnclosedComment) {
                self.progress = Progress::BetweenGames;
            }
            error
        }))
    }

    /// Gives the whole games that are at hand to a reader of their own, without waiting for more
    /// text. Lines keep their numbers, but the games' numbers are then wrong in both readers.
    pub(crate) fn split_off_games(&mut self) -> Option<Reader<'static>> {
        if self.progress != Progress::BetweenGames || self.split_at == self.lexer.horizon() {
            return None;
        }
        self.split_at = self.lexer.horizon();
        let length = boundary::end_of_games(self.lexer.rest())?;
        let mut part = Reader::from(Input::decoded(&self.lexer.rest()[..length]));
        (part.lexer.line, part.games) = (self.lexer.line, self.games);
        self.lexer.advance_lines(length);
        Some(part)
    }

    fn read_game(&mut self, is_wanted: &dyn Fn(&Tags) -> bool) -> Result<Next, Box<Fault>> {
        self.skip_bad_game()?;
        let (token, mut intro) = self.find_game()?;
        // Its strings may hold PGN, of which only scraps would be read.
        if self.games == 0 && self.lexer.input.kind() == Some(FileKind::JsonLines) {
            self.skipped = None;
            return Err(Fault::at(1, self.why_no_games()));
        }
        if token == Token::End {
            self.progress = Progress::EndOfFile;
            return match self.skipped.take_if(|_| self.games == 0) {
                Some(text) => Err(Fault::at(text.first_line, self.why_no_games())),
                None => Ok(Next::End),
            };
        }
        self.game_line = self.lexer.line;
        self.lexer.start_game();

        let mut tags = Tags::with_typical_capacity();
        let (token, start_line) = self.read_tags(token, &mut tags, &mut intro)?;
        if token == Token::Tag {
            self.progress = Progress::BetweenGames;
        }
        if token == Token::Number && tags.is_empty() {
            let number = excerpt(self.lexer.text().trim_end_matches('.'));
            self.progress = Progress::InMoves { depth: 0 };
            return Err(Fault::at(self.lexer.line, ReadErrorKind::NoStart(number)));
        }

        self.lexer.unread();
        let is_wanted = is_wanted(&tags);
        // Where a game without tags ends, only its moves can tell.
        if !is_wanted && !tags.is_empty() {
            return self.skip_moves().map(|()| Next::Unwanted);
        }
        let start = start::from_tags(&tags).map_err(|kind| Fault::at(start_line, kind))?;
        let mut movetext = Movetext::new(start, intro);
        let last =
            self.isa.dispatch(ReadMoves(&mut movetext, &mut self.lexer)).inspect_err(|_| {
                self.progress = Progress::InMoves { depth: movetext.depth() };
            })?;
        self.progress = Progress::BetweenGames;
        if !is_wanted {
            return Ok(Next::Unwanted);
        }
        let (line, warnings) = movetext.finish();
        let mut record = GameRecord { tags, line };
        if let Token::Marker(Some(marker)) = last {
            settle_result(&mut record, marker).map_err(|kind| Fault::at(self.lexer.line, kind))?;
        }
        let game = self.games + 1;
        self.warnings.extend(warnings.into_iter().map(|(line, kind)| Warning { game, line, kind }));
        self.is_cut_short = last == Token::End && record.tags.get("Result").is_some();
        Ok(Next::Game(record))
    }

    /// Passes the rest of the game without playing its moves.
    fn skip_moves(&mut self) -> Result<(), Box<Fault>> {
        if let Some(length) = boundary::end_of_moves(self.lexer.rest()) {
            self.lexer.advance_lines(length);
        } else {
            let mut depth = 0_usize;
            loop {
                self.progress = Progress::InMoves { depth };
                match self.lexer.next()? {
                    Token::Open => depth += 1,
                    Token::Close => depth = depth.saturating_sub(1),
                    Token::Marker(_) if depth == 0 => break,
                    Token::Tag | Token::End => break,
                    _ => {}
                }
            }
            while self.lexer.comment_follows() {
                self.lexer.next()?;
            }
        }
        self.progress = Progress::BetweenGames;
        Ok(())
    }

    fn why_no_games(&self) -> ReadErrorKind {
        match self.lexer.input.kind() {
            None | Some(FileKind::Text | FileKind::Pgn) => ReadErrorKind::NoGames,
            Some(kind) => ReadErrorKind::WrongFile(kind),
        }
    }

    /// Returns the first token of the next game, and for a game without tags its opening comment.
    fn find_game(&mut self) -> Result<(Token, Comment), Box<Fault>> {
        let mut intro = Comment::default();
        // What counts as skipped if the comments since then turn out to open a game.
        let mut before_intro = None;
        loop {
            let token = match self.lexer.next() {
                Err(fault) if matches!(fault.kind, ReadErrorKind::UnclosedComment) => {
                    self.note_skipped(fault.line);
                    continue;
                }
                token => token?,
            };
            if token == Token::One {
                self.lexer.look_ahead()?;
            }
            match token {
                Token::Tag | Token::End => return Ok((token, Comment::default())),
                Token::Comment | Token::Remark => {
                    if intro.is_empty() {
                        before_intro.clone_from(&self.skipped);
                    }
                    intro.push(self.lexer.comment_text());
                    let line_breaks = self.lexer.text().matches('\n').count() as u64;
                    self.note_skipped(self.lexer.line - line_breaks);
                    if intro.len() > MAX_BYTES {
                        intro = Comment::default();
                    }
                }
                Token::One | Token::Number | Token::Word
                    if resembles_moves(self.lexer.ahead(), token == Token::One) =>
                {
                    if !intro.is_empty() {
                        self.skipped = before_intro;
                    }
                    return Ok((token, intro));
                }
                _ => {
                    intro = Comment::default();
                    self.lexer.skip_text();
                    self.note_skipped(self.lexer.line);
                }
            }
        }
    }

    fn note_skipped(&mut self, first_line: u64) {
        let text = self.lexer.text().trim_end();
        let last_line = first_line + text.matches('\n').count() as u64;
        let new = || SkippedText { first_line, last_line, excerpt: excerpt(text) };
        self.skipped.get_or_insert_with(new).last_line = last_line;
    }

    /// Returns the token after the tags, and the line to blame for a bad start position.
    fn read_tags(
        &mut self,
        mut token: Token,
        tags: &mut Tags,
        intro: &mut Comment,
    ) -> Result<(Token, u64), Box<Fault>> {
        self.progress = Progress::InTags;
        self.first_tag.clear();
        self.has_event = false;
        let (mut variant_line, mut fen_line) = (self.game_line, self.game_line);
        loop {
            match token {
                Token::Tag if self.tag_continues_game() => {
                    let line = self.lexer.line;
                    let (name, value) = self.lexer.tag()?;
                    let mut value = &*value;
                    if name.eq_ignore_ascii_case("FEN") {
                        // A position copied from EPD brings its semicolon along.
                        value = value.trim_end_matches([';', ' ']);
                        fen_line = line;
                    } else if name.eq_ignore_ascii_case("Variant") {
                        variant_line = line;
                    }
                    tags.push(name, value);
                }
                Token::Comment | Token::Remark => intro.push(self.lexer.comment_text()),
                Token::Word if self.lexer.text().starts_with('[') => {
                    self.lexer.skip_text();
                    let kind = ReadErrorKind::Tag(excerpt(self.lexer.text()));
                    return Err(Fault::at(self.lexer.line, kind));
                }
                _ if fen_line == variant_line || start::declared_mode(tags).is_err() => {
                    return Ok((token, variant_line));
                }
                _ => return Ok((token, fen_line)),
            }
            token = self.lexer.next()?;
        }
    }

    /// Blank lines cannot be trusted, so a game without moves ends where its first tag or `Event`
    /// comes again.
    fn tag_continues_game(&mut self) -> bool {
        let name = self.lexer.tag_name();
        let is_event = name.eq_ignore_ascii_case("Event");
        if name.eq_ignore_ascii_case(&self.first_tag) || is_event && self.has_event {
            return false;
        }
        self.has_event |= is_event;
        if self.first_tag.is_empty() {
            self.first_tag.push_str(name);
        }
        true
    }

    /// Skipping waits for the next call, so that the caller hears of a huge game at once.
    fn skip_bad_game(&mut self) -> Result<(), Box<Fault>> {
        self.lexer.end_game();
        while self.progress != Progress::BetweenGames {
            let token = match self.lexer.next() {
                Ok(token) => token,
                Err(fault) => match fault.kind {
                    ReadErrorKind::Input(InputError::Io(_)) => return Err(fault),
                    ReadErrorKind::UnclosedComment => Token::End,
                    _ => continue,
                },
            };
            self.progress = match (self.progress, token) {
                (Progress::InTags, Token::Tag) if self.tag_continues_game() => {
                    // One fault is enough to report for a game.
                    let _ = self.lexer.tag();
                    continue;
                }
                (_, Token::Tag | Token::End)
                | (Progress::InTags | Progress::InMoves { depth: 0 }, Token::Marker(_)) => {
                    Progress::BetweenGames
                }
                (Progress::InTags, Token::Word)
                    if self.lexer.starts_line() && self.lexer.text().starts_with('[') =>
                {
                    self.lexer.skip_text();
                    continue;
                }
                (Progress::InTags, Token::One | Token::Number | Token::Word) => {
                    Progress::InMoves { depth: 0 }
                }
                (Progress::InMoves { depth: 0 }, Token::One)
                    if self.first_tag.is_empty() && self.lexer.starts_line() =>
                {
                    self.lexer.unread();
                    Progress::BetweenGames
                }
                (Progress::InMoves { depth }, Token::Open) => {
                    Progress::InMoves { depth: depth + 1 }
                }
                (Progress::InMoves { depth }, Token::Close) => {
                    Progress::InMoves { depth: depth.saturating_sub(1) }
                }
                _ => continue,
            };
        }
        Ok(())
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<GameRecord, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_if(&|_| true)?.transpose()
    }
}

impl FusedIterator for Reader<'_> {}

/// Reads a text that holds exactly one game. Use a [`Reader`] for more, or to hear of
/// [warnings](Reader::warnings).
impl FromStr for GameRecord {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut reader = Reader::new(text.as_bytes());
        let nothing = ReadError { game: 1, line: 1, kind: ReadErrorKind::NoGames };
        let record = reader.next().ok_or(nothing)??;
        match reader.next().transpose()? {
            None => Ok(record),
            Some(_) => Err(ReadError {
                game: 2,
                line: reader.game_line,
                kind: ReadErrorKind::SeveralGames,
            }),
        }
    }
}

/// The loop over a game's moves, compiled for each instruction set.
struct ReadMoves<'a, 'input>(&'a mut Movetext, &'a mut Lexer<'input>);

impl Task for ReadMoves<'_, '_> {
    type Output = Result<Token, Box<Fault>>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Self(movetext, lexer) = self;
        cpu.run(
            #[inline(always)]
            || movetext.read(lexer),
        )
    }
}

/// Tells moves without tags from prose like `1. Round` or `e4 openings`, by the first two words
/// that are not numbers.
fn resembles_moves(text: &str, follows_number_one: bool) -> bool {
    let ends = |c| "{(;[*$".contains(c) || c == '\n' && !follows_number_one;
    let moves = text[..text.floor_char_boundary(200)].split(ends).next().unwrap_or_default();
    let mut words = moves
        .split(|c| is_blank(c) || matches!(c, '.' | ',' | '…'))
        .filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    let first = words.next().is_some_and(spelling::resembles_move);
    let second = words.next();
    first
        && (follows_number_one
            || second.is_none_or(|word| {
                spelling::resembles_move(word) || spelling::result(word).is_some()
            }))
}

/// Makes the `Result` tag agree with the result after the moves.
fn settle_result(record: &mut GameRecord, marker: GameResult) -> Result<(), ReadErrorKind> {
    match record.result() {
        Some(tag) if tag == marker => {}
        Some(tag) => return Err(ReadErrorKind::TwoResults { tag, marker }),
        None => {
            let odd = record.tags.get("Result").filter(|value| !matches!(*value, "" | "*" | "?"));
            if let Some(odd) = odd.map(str::to_owned) {
                record.tags.set("OriginalResult", odd);
            }
            record.set_result(Some(marker));
        }
    }
    Ok(())
}
