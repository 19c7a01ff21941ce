//! What an engine says to a client.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::Info;
use crate::option::{EMPTY, boolean};
use crate::words::{OneLine, Words, integer, write_field};
use crate::{MoveText, OptionKind, OptionSpec, ParseError};

/// A message from an engine.
///
/// ```
/// use tabiya_protocol::uci::Reply;
///
/// let reply = Reply::BestMove { best: Some("e2e4".parse()?), ponder: None };
/// assert_eq!(reply.to_string(), "bestmove e2e4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// `id name`.
    Name(String),
    /// `id author`.
    Author(String),
    /// Declares an option.
    Option(OptionSpec),
    /// Ends the answer to `uci`.
    UciOk,
    /// Answers `isready`.
    ReadyOk,
    /// News of the search.
    Info(Info),
    /// Ends a search.
    BestMove {
        /// The move, unless the engine has none: `0000` or `(none)`.
        best: Option<MoveText>,
        /// The answer that it expects.
        ponder: Option<MoveText>,
    },
}

impl FromStr for Reply {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let mut words = Words::new(line);
        Ok(match words.next().ok_or(ParseError::Empty)? {
            "id" => match words.next() {
                Some("name") => Self::Name(words.rest().into()),
                Some("author") => Self::Author(words.rest().into()),
                other => return Err(ParseError::expected("id", "\"name\" or \"author\"", other)),
            },
            "option" => Self::Option(read_option(words)?),
            "uciok" => Self::UciOk,
            "readyok" => Self::ReadyOk,
            "info" => Self::Info(Info::read(words)?),
            "bestmove" => {
                let best = words.value("bestmove", MoveText::EXPECTED, |word| match word {
                    "0000" | "(none)" | "none" | "NULL" => Some(None),
                    _ => MoveText::read(word).map(Some),
                })?;
                Self::BestMove {
                    best,
                    ponder: words.eat("ponder").then(|| words.next_if(MoveText::read)).flatten(),
                }
            }
            other => return Err(ParseError::Unknown(other.into())),
        })
    }
}

fn read_option(mut words: Words<'_>) -> Result<OptionSpec, ParseError> {
    let name = if words.eat("name") { words.until(&["type"]) } else { "" };
    if name.is_empty() || !words.eat("type") {
        return Err(ParseError::Missing { field: "option", expected: "a name and a type" });
    }
    let kind = match words.next() {
        Some("button") => OptionKind::Button,
        Some("check") => OptionKind::Check {
            default: words.eat("default") && words.value("default", "true or false", boolean)?,
        },
        Some("string") => {
            words.eat("default");
            OptionKind::Text {
                default: Some(words.rest())
                    .filter(|&text| text != EMPTY)
                    .unwrap_or_default()
                    .into(),
            }
        }
        Some("spin") => {
            let number = |keyword| {
                let mut words = words.clone();
                words.until(&[keyword]);
                words
                    .eat(keyword)
                    .then(|| words.value(keyword, "a whole number", integer))
                    .transpose()
            };
            let (min, max) =
                (number("min")?.unwrap_or(i64::MIN), number("max")?.unwrap_or(i64::MAX));
            OptionKind::Spin { default: number("default")?.unwrap_or(min.max(0)), min, max }
        }
        Some("combo") => {
            let (mut default, mut choices) = (String::new(), Vec::new());
            while let Some(keyword) = words.next() {
                let text = words.until(&["default", "var"]).to_owned();
                if keyword == "var" { choices.push(text) } else { default = text }
            }
            OptionKind::Combo { default, choices }
        }
        other => {
            return Err(ParseError::expected(
                "type",
                "check, spin, combo, button or string",
                other,
            ));
        }
    };
    Ok(OptionSpec { name: name.into(), kind })
}

fn write_option(f: &mut fmt::Formatter<'_>, option: &OptionSpec) -> fmt::Result {
    write!(f, "option name {} type ", OneLine(&option.name))?;
    match &option.kind {
        OptionKind::Check { default } => write!(f, "check default {default}"),
        OptionKind::Spin { default, min, max } => {
            write!(f, "spin default {default} min {min} max {max}")
        }
        OptionKind::Combo { default, choices } => {
            write!(f, "combo default {}", OneLine(default))?;
            choices.iter().try_for_each(|choice| write!(f, " var {}", OneLine(choice)))
        }
        OptionKind::Text { default } if default.is_empty() => write!(f, "string default {EMPTY}"),
        OptionKind::Text { default } => write!(f, "string default {}", OneLine(default)),
        OptionKind::Button => f.write_str("button"),
    }
}

impl Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "id name {}", OneLine(name)),
            Self::Author(author) => write!(f, "id author {}", OneLine(author)),
            Self::Option(option) => write_option(f, option),
            Self::UciOk => f.write_str("uciok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(info) => info.fmt(f),
            Self::BestMove { best, ponder } => {
                write!(f, "bestmove {}", best.as_ref().map_or("0000", MoveText::as_str))?;
                write_field(f, "ponder", *ponder)
            }
        }
    }
}
