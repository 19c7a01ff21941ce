//! The k-NN book as JSON, with one position on each line.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use tabiya_board::{CastlingMode, Position};
use tabiya_files::FileKind;

use super::{Entry, Knn};
use crate::error::ReadError;
use crate::limits::MAX_KNN_POSITIONS;

const FORMAT: &str = "tabiya-knn-book";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;

/// Read first, so that another format or version is named as such whatever its other fields are.
#[derive(Deserialize)]
struct Head {
    #[serde(default)]
    format: String,
    version: Option<u32>,
}

#[derive(Deserialize)]
struct Body {
    positions: Vec<Stored>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    fen: String,
    /// In SAN, each with its number of games.
    moves: Vec<(String, u32)>,
}

impl Stored {
    fn of(Entry { position, moves, .. }: &Entry) -> Self {
        let moves = moves.iter().map(|&(mv, games)| (position.san(mv).to_string(), games));
        // The move counters depend on which game came first.
        let fen = position.to_string().split(' ').take(4).collect::<Vec<_>>().join(" ");
        Self { fen, moves: moves.collect() }
    }

    fn check(&self) -> Result<Entry, String> {
        let position = Position::from_fen(&self.fen, CastlingMode::Chess960)
            .map_err(|error| error.to_string())?;
        let mut moves = Vec::new();
        for (san, games) in &self.moves {
            let mv = position.parse_san(san).map_err(|error| error.to_string())?;
            let games = NonZeroU32::new(*games).ok_or_else(|| format!("{san} has no games"))?;
            if moves.iter().any(|&(listed, _)| listed == mv) {
                return Err(format!("{san} is listed twice"));
            }
            moves.push((mv, games.get()));
        }
        if moves.is_empty() {
            return Err("it has no moves".into());
        }
        Ok(Entry::new(position, moves))
    }
}

impl Knn {
    pub(crate) fn read(source: impl Read) -> Result<Self, ReadError> {
        let bytes = tabiya_files::read_at_most(source, MAX_BYTES)?;
        let text = &*tabiya_files::decode(&bytes);
        let malformed = |error: serde_json::Error| ReadError::Knn(error.to_string());
        match serde_json::from_str(text).map_err(malformed)? {
            Head { format, .. } if format != FORMAT => {
                return Err(ReadError::Foreign(FileKind::Json));
            }
            Head { version: Some(VERSION), .. } => {}
            Head { version: Some(version), .. } => return Err(ReadError::Version(version)),
            Head { version: None, .. } => return Err(ReadError::Knn("it has no version".into())),
        }
        let Body { positions } = serde_json::from_str(text).map_err(malformed)?;
        if positions.is_empty() {
            return Err(ReadError::Empty);
        }
        if positions.len() > MAX_KNN_POSITIONS {
            return Err(ReadError::Knn(format!("it has over {MAX_KNN_POSITIONS} positions")));
        }
        let mut seen = HashSet::new();
        let entries = (1..).zip(&positions).map(|(number, stored): (usize, _)| {
            let fault = |cause: &str| ReadError::Knn(format!("position {number}: {cause}"));
            let entry = stored.check().map_err(|cause| fault(&cause))?;
            if seen.insert(entry.position.key()) {
                Ok(entry)
            } else {
                Err(fault("it is listed twice"))
            }
        });
        entries.collect::<Result<_, _>>().map(Self::new)
    }

    pub(crate) fn write(&self, destination: &mut impl Write) -> io::Result<()> {
        write!(destination, r#"{{"format":"{FORMAT}","version":{VERSION},"positions":["#)?;
        for (index, entry) in self.entries.iter().enumerate() {
            destination.write_all(if index == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut *destination, &Stored::of(entry))?;
        }
        destination.write_all(b"\n]}\n")
    }
}
