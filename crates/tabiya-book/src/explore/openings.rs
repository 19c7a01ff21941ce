//! The names of openings, from games' tags or from a table.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use tabiya_board::{Game, Key, Position};
use tabiya_pgn::Tags;
use thiserror::Error;

use super::games::known;

/// The share of games that must agree on a name. A tag names the line that its game went on to, so
/// a bare majority would call 1. e4 the Sicilian.
const AGREEMENT: f64 = 0.8;

/// An opening's code, its name, or both. It displays as `B20 Sicilian Defense`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// The code in the Encyclopaedia of Chess Openings.
    pub eco: Option<String>,
    /// The name.
    pub name: Option<String>,
}

impl Opening {
    fn new(eco: Option<&str>, name: Option<&str>) -> Option<Self> {
        eco.or(name).map(|_| Self { eco: eco.map(String::from), name: name.map(String::from) })
    }

    pub(super) fn of_tags(tags: &Tags) -> Option<Self> {
        // Scid adds letters of its own to the code.
        let eco = known(tags, "ECO").map(|code| code.get(..3).unwrap_or(code));
        match (known(tags, "Opening"), known(tags, "Variation")) {
            (Some(name), Some(variation)) => Self::new(eco, Some(&format!("{name}: {variation}"))),
            (name, _) => Self::new(eco, name),
        }
    }

    /// What most of these openings have in common, each counted for so many games.
    pub(super) fn common(openings: &[(&Self, u32)]) -> Option<Self> {
        let names = || openings.iter().filter_map(|&(it, games)| Some((it.name.as_ref()?, games)));
        // "Sicilian Defense: Najdorf Variation, English Attack" is cut back step by step.
        let name = [&[][..], &[','], &[',', ':']].into_iter().find_map(|ends: &[char]| {
            agreed(names().filter_map(|(name, games)| Some((name.split(ends).next()?, games))))
        });
        let codes = openings.iter().filter_map(|&(it, games)| Some((it.eco.as_deref()?, games)));
        Self::new(agreed(codes), name)
    }
}

fn agreed<'a>(votes: impl Iterator<Item = (&'a str, u32)>) -> Option<&'a str> {
    let mut counts = HashMap::<_, u32>::new();
    for (text, games) in votes {
        *counts.entry(text).or_default() += games;
    }
    let needed = AGREEMENT * f64::from(counts.values().sum::<u32>());
    counts.into_iter().find(|&(_, games)| f64::from(games) >= needed).map(|(text, _)| text)
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = [&self.eco, &self.name].into_iter().flatten().cloned().collect();
        f.pad(&parts.join(" "))
    }
}

/// Names for positions, from a table in the format of Lichess's chess-openings.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_book::OpeningNames;
///
/// let names = OpeningNames::parse("eco\tname\tpgn\nB20\tSicilian Defense\t1. e4 c5\n")?;
/// let mut game = Game::default();
/// for san in ["e4", "c5", "h3"] {
///     game.play_san(san)?;
/// }
/// assert_eq!(names.of_game(&game).unwrap().to_string(), "B20 Sicilian Defense");
/// assert_eq!(names.get(game.position()), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct OpeningNames(HashMap<Key, Opening>);

/// Why a text is not a table of openings.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpeningNamesError {
    /// It has no rows.
    #[error("there are no openings in it")]
    Empty,
    /// A row is at fault.
    #[error("line {line}: {cause}")]
    Row {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
}

impl OpeningNames {
    /// Reads a table whose columns, separated by tabs, are `eco`, `name` and `pgn`.
    ///
    /// A header may put them in another order and add others. It may come again, so files can be
    /// joined. Where two rows lead to one position, the first names it.
    ///
    /// # Errors
    /// If a row lacks a column or has an illegal move, or there are no rows.
    pub fn parse(text: &str) -> Result<Self, OpeningNamesError> {
        let mut names = Self::default();
        names.add(text)?;
        Ok(names)
    }

    /// Adds the rows of another table.
    ///
    /// # Errors
    /// As for [`parse`](Self::parse). The rows before the fault have then been added.
    pub fn add(&mut self, text: &str) -> Result<(), OpeningNamesError> {
        let (mut columns, mut has_rows) = ([Some(0), Some(1), Some(2)], false);
        for (line, row) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            let cells: Vec<_> = row.trim_start_matches('\u{feff}').split('\t').map(cell).collect();
            let header = ["eco", "name", "pgn"]
                .map(|title| cells.iter().position(|cell| cell.eq_ignore_ascii_case(title)));
            if let [_, Some(_), Some(_)] = header {
                columns = header;
            } else if cells.iter().any(|cell| !cell.is_empty()) {
                let values = columns.map(|column| cells.get(column?).filter(|it| !it.is_empty()));
                (self.add_row(values.map(|value| value.map(String::as_str))))
                    .map_err(|cause| OpeningNamesError::Row { line, cause })?;
                has_rows = true;
            }
        }
        if has_rows { Ok(()) } else { Err(OpeningNamesError::Empty) }
    }

    fn add_row(&mut self, [eco, name, moves]: [Option<&str>; 3]) -> Result<(), String> {
        let (Some(opening), Some(moves)) = (Opening::new(eco, name), moves) else {
            return Err("expected the columns eco, name and pgn, separated by tabs".into());
        };
        let start = Position::start();
        let moves = start.parse_san_line(moves).map_err(|error| error.to_string())?;
        let end = moves.into_iter().fold(start, |position, mv| position.play_unchecked(mv));
        self.0.entry(end.key()).or_insert(opening);
        Ok(())
    }

    /// The name of this very position.
    pub fn get(&self, position: &Position) -> Option<&Opening> {
        self.0.get(&position.key())
    }

    /// The name of the game's last position that has one.
    pub fn of_game(&self, game: &Game) -> Option<&Opening> {
        game.positions().iter().rev().find_map(|position| self.get(position))
    }
}

/// The text of a cell, without the quotes that a spreadsheet puts around it.
fn cell(text: &str) -> String {
    let text = text.trim().replace(char::is_control, " ");
    match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.replace("\"\"", "\""),
        None => text,
    }
}
