//! Gathering the positions to label, without duplicates, and dividing them into shards.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::{fmt, iter};

use tabiya_board::{GameResult, Position};
use tabiya_pgn::{Epd, EpdError, EpdReadError, EpdReader, Format, Input, InputError};
use tabiya_pgn::{ReadError, Reader, SkippedText};

use crate::SettingError;
use crate::setting::check;
use crate::shard::{Record, RecordError, ShardError, ShardSet};

/// Why a source could not be read to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// A file of games is unreadable.
    #[error(transparent)]
    Pgn(#[from] ReadError),
    /// A file of positions is unreadable.
    #[error(transparent)]
    Epd(#[from] EpdReadError),
    /// A shard is unreadable.
    #[error(transparent)]
    Shard(#[from] ShardError),
    /// The sources hold more than [`Positions::MAX`] different positions.
    #[error("more than {} different positions; label them in several runs", Positions::MAX)]
    TooMany,
}

/// A part of a text that gave no positions.
#[derive(Debug)]
#[non_exhaustive]
pub enum Skipped {
    /// A bad game of PGN.
    Game(ReadError),
    /// A bad line of EPD.
    Line(EpdReadError),
    /// Text outside any game, such as a title.
    Text(SkippedText),
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(error) => write!(f, "{error}; game skipped"),
            Self::Line(error) => write!(f, "{error}; line skipped"),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The different positions of some sources, in order, each with its game's result.
///
/// A position that recurs keeps the result of its first game. Positions in check or without a legal
/// move are left out, since training would drop them. Every position costs about 20 bytes of memory
/// and each in a wanted shard 30 more.
#[derive(Debug)]
pub struct Positions {
    shard_size: u32,
    wanted: Range<u64>,
    /// The wanted shards, as packed records without moves.
    packed: BTreeMap<u64, Vec<u8>>,
    shard: u64,
    in_shard: usize,
    seen: HashSet<u64>,
    duplicates: u64,
    checksum: crc32fast::Hasher,
}

impl Positions {
    /// The most different positions.
    pub const MAX: u64 = 400_000_000;

    /// A shard will end with the game that brings it to `shard_size` positions. Only the `wanted`
    /// shards are kept, though all sources must be read to know where those begin.
    ///
    /// # Errors
    ///
    /// Unless `shard_size` is from 1 to a million.
    pub fn new(shard_size: u32, wanted: Range<u64>) -> Result<Self, SettingError> {
        check("shard size", shard_size, 1..=1_000_000)?;
        Ok(Self {
            shard_size,
            wanted,
            packed: BTreeMap::new(),
            shard: 0,
            in_shard: 0,
            seen: HashSet::new(),
            duplicates: 0,
            checksum: crc32fast::Hasher::new(),
        })
    }

    /// Adds the positions of one game.
    ///
    /// # Errors
    ///
    /// If that makes more than [`Positions::MAX`].
    pub fn add_game(
        &mut self,
        positions: impl IntoIterator<Item = Position>,
        result: Option<GameResult>,
    ) -> Result<(), SourceError> {
        if self.in_shard >= self.shard_size as usize {
            (self.shard, self.in_shard) = (self.shard + 1, 0);
        }
        let before = self.in_shard;
        let mut bytes = Vec::new();
        for position in positions.into_iter().filter(|p| !p.in_check() && p.has_legal_move()) {
            if self.count() == Self::MAX {
                return Err(SourceError::TooMany);
            }
            if !self.seen.insert(position.key().0) {
                self.duplicates += 1;
                continue;
            }
            let mut record = Record::new(position);
            (record.result, record.same_game) = (result, self.in_shard > before);
            record.encode(&mut bytes);
            self.in_shard += 1;
        }
        self.checksum.update(&bytes);
        if self.wanted.contains(&self.shard) && !bytes.is_empty() {
            self.packed.entry(self.shard).or_default().extend(bytes);
        }
        Ok(())
    }

    /// Adds the main lines of PGN, or the lines of EPD. Each bad game or line, and any text outside
    /// a game, goes to `skipped`, and reading goes on.
    ///
    /// # Errors
    ///
    /// If the input itself fails, or holds too many positions.
    pub fn add_text(
        &mut self,
        mut input: Input<'_>,
        skipped: &mut dyn FnMut(Skipped),
    ) -> Result<(), SourceError> {
        match input.format() {
            Format::Pgn => self.add_pgn(input.into(), skipped),
            Format::Epd => self.add_epd(input.into(), skipped),
        }
    }

    fn add_pgn(
        &mut self,
        mut games: Reader<'_>,
        skipped: &mut dyn FnMut(Skipped),
    ) -> Result<(), SourceError> {
        loop {
            let game = games.next();
            if let Some(text) = games.skipped_text() {
                skipped(Skipped::Text(text.clone()));
            }
            match game {
                Some(Ok(game)) => {
                    let positions = game.line.replay().map(|(position, _)| position);
                    self.add_game(positions.chain([*game.line.end()]), game.result())?;
                }
                Some(Err(error)) if error.is_fatal() => return Err(error.into()),
                Some(Err(error)) => skipped(Skipped::Game(error)),
                None => return Ok(()),
            }
        }
    }

    fn add_epd(
        &mut self,
        lines: EpdReader<'_>,
        skipped: &mut dyn FnMut(Skipped),
    ) -> Result<(), SourceError> {
        for line in lines {
            match line {
                Ok(epd) => self.add_game([epd.position], result_of(&epd))?,
                Err(error) if matches!(error.kind, EpdError::Input(InputError::Io(_))) => {
                    return Err(error.into());
                }
                Err(error) => skipped(Skipped::Line(error)),
            }
        }
        Ok(())
    }

    /// Adds the position before every move of `shards`, scored or not.
    ///
    /// # Errors
    ///
    /// If a shard cannot be read, or there are too many positions.
    pub fn add_shards(&mut self, shards: &ShardSet) -> Result<(), SourceError> {
        let (mut game, mut result) = (Vec::new(), None);
        for record in shards.records() {
            let record = record?;
            if !record.same_game || record.result != result {
                self.add_game(game.drain(..), result)?;
            }
            game.extend(record.positions());
            result = record.result;
        }
        self.add_game(game, result)
    }

    /// How many different positions there are, in all shards.
    pub fn count(&self) -> u64 {
        self.seen.len() as u64
    }

    /// How many positions were left out for having come before.
    pub fn duplicates(&self) -> u64 {
        self.duplicates
    }

    /// How many shards the positions make, wanted or not.
    pub fn shard_count(&self) -> u64 {
        self.shard + u64::from(self.in_shard > 0)
    }

    /// The wanted shards that there are positions for.
    pub fn shards(&self) -> Range<u64> {
        self.wanted.start..self.wanted.start + self.packed.len() as u64
    }

    pub(super) fn shard_size(&self) -> u32 {
        self.shard_size
    }

    /// Names the positions by what they are rather than by the files that they came from.
    pub(super) fn identity(&self) -> String {
        format!("{} positions {:08x}", self.count(), self.checksum.clone().finalize())
    }

    pub(super) fn shard(
        &self,
        number: u64,
    ) -> Option<impl Iterator<Item = Result<Record, RecordError>>> {
        let mut rest = self.packed.get(&number)?.as_slice();
        Some(iter::from_fn(move || (!rest.is_empty()).then(|| Record::decode(&mut rest))))
    }
}

/// The result as tuners' files give it: `c9 "1-0"` or another comment, a bare `1-0`, `[1.0]`, or
/// `| score | 1.0`.
fn result_of(epd: &Epd) -> Option<GameResult> {
    let points = |text: &str| match text.parse::<f64>().ok()? {
        1.0 => Some(GameResult::WhiteWins),
        0.5 => Some(GameResult::Draw),
        0.0 => Some(GameResult::BlackWins),
        _ => None,
    };
    epd.operations().iter().find_map(|operation| {
        match (operation.opcode.as_bytes(), operation.operands.as_slice()) {
            ([b'c', b'0'..=b'9'] | b"result", [text]) => text.parse().ok(),
            (b"|", [_, bar, text]) if bar == "|" => points(text).or_else(|| text.parse().ok()),
            ([b'[', .., b']'], _) => {
                let text = operation.opcode.trim_matches(['[', ']']);
                points(text).or_else(|| text.parse().ok())
            }
            _ => operation.opcode.parse().ok(),
        }
    })
}
