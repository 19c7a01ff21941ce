//! What an engine says to a client.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

use tabiya_board::GameResult;

use super::{CENTISECOND, unbrace};
use crate::option::boolean;
use crate::score::saturate;
use crate::words::{OneLine, Words, integer};
use crate::{MoveText, OptionKind, OptionSpec, ParseError, ScoreText};

/// Thinking output states a mate in N moves as this plus N.
const MATE: i64 = 100_000;

/// Something that an engine supports or wants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Feature {
    /// A name and a number, such as `ping=1`.
    Number(String, i64),
    /// A name and a text, such as `variants="normal"`.
    Text(String, String),
    /// An option. File and path options read as text, and sliders as spins.
    Option(OptionSpec),
}

/// A line of thinking output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thinking {
    /// Plies searched.
    pub depth: u32,
    /// The score for the side to move.
    pub score: ScoreText,
    /// Time searched.
    pub time: Duration,
    /// Nodes searched.
    pub nodes: u64,
    /// Optional numbers, in order: selective depth, nodes a second, endgame table hits.
    pub extra: Vec<u64>,
    /// The expected line, as free text.
    pub line: String,
}

/// A message from an engine.
///
/// ```
/// use tabiya_protocol::xboard::Reply;
///
/// assert_eq!("offer draw".parse::<Reply>()?, Reply::OfferDraw);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Answers `protover`.
    Features(Vec<Feature>),
    /// The engine's move.
    Move(String),
    /// Answers `ping`.
    Pong(i64),
    /// The game is over by the rules.
    Result {
        /// How it ended.
        result: GameResult,
        /// Why.
        comment: String,
    },
    /// The engine gives up.
    Resign,
    /// The engine offers or accepts a draw.
    OfferDraw,
    /// A move that the engine suggests or expects.
    Hint(String),
    /// Refuses a move.
    IllegalMove {
        /// Why; may be empty.
        reason: String,
        /// The move as it was sent.
        text: String,
    },
    /// Refuses a command.
    Error {
        /// Why; may be empty.
        reason: String,
        /// The command.
        command: String,
    },
    /// `tellusererror`: a message that the client shows to its user.
    UserError(String),
    /// News of the search.
    Thinking(Thinking),
    /// `stat01`: answers `.`.
    Status {
        /// Time searched.
        time: Duration,
        /// Nodes searched.
        nodes: u64,
        /// Plies searched.
        depth: u32,
        /// Root moves still to search at this depth.
        moves_left: u32,
        /// Root moves in all.
        moves: u32,
    },
    /// `#`: text that the client passes over.
    Comment(String),
}

impl FromStr for Reply {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let line = line.trim_start();
        if let Some(text) = line.strip_prefix('#') {
            return Ok(Self::Comment(text.trim_start().into()));
        }
        if let Some((reason, text)) = line.strip_prefix("Illegal move").and_then(read_refusal) {
            return Ok(Self::IllegalMove { reason, text });
        }
        if let Some((reason, command)) = line.strip_prefix("Error").and_then(read_refusal) {
            return Ok(Self::Error { reason, command });
        }
        let mut words = Words::new(line);
        Ok(match words.next().ok_or(ParseError::Empty)? {
            "feature" => Self::Features(read_features(words.rest())?),
            "move" => Self::Move(words.value("move", MoveText::EXPECTED, Some)?.into()),
            "pong" => Self::Pong(words.integer("pong")?),
            "resign" => Self::Resign,
            "offer" if words.eat("draw") => Self::OfferDraw,
            "Hint:" => Self::Hint(words.rest().into()),
            "tellusererror" => Self::UserError(words.rest().into()),
            "stat01:" => Self::Status {
                time: words.duration("stat01", CENTISECOND)?,
                nodes: words.amount("stat01")?,
                depth: words.small_amount("stat01")?,
                moves_left: words.small_amount("stat01")?,
                moves: words.small_amount("stat01")?,
            },
            first => match (first.parse(), first.parse()) {
                (Ok(result), _) => Self::Result { result, comment: unbrace(words.rest()) },
                (_, Ok(depth)) => Self::Thinking(Thinking::read(depth, words)?),
                _ => return Err(ParseError::Unknown(first.into())),
            },
        })
    }
}

/// Splits ` (reason): subject`, where the reason is optional.
fn read_refusal(text: &str) -> Option<(String, String)> {
    let text = text.trim_start();
    let (reason, subject) = match text.strip_prefix('(') {
        Some(text) => text.split_once("):")?,
        None => ("", text.strip_prefix(':')?),
    };
    Some((reason.into(), subject.trim_start().into()))
}

fn write_refusal(
    f: &mut fmt::Formatter<'_>,
    kind: &str,
    reason: &str,
    subject: &str,
) -> fmt::Result {
    f.write_str(kind)?;
    if !reason.is_empty() {
        // Clients end the reason at its first parenthesis.
        write!(f, " ({})", OneLine(&reason.replace('(', "[").replace(')', "]")))?;
    }
    write!(f, ": {}", OneLine(subject))
}

fn read_features(mut text: &str) -> Result<Vec<Feature>, ParseError> {
    let mut features = Vec::new();
    while !text.is_empty() {
        let invalid = || ParseError::expected("feature", "name=value", Some(text));
        let (name, value) = text.split_once('=').ok_or_else(invalid)?;
        let quoted = value.strip_prefix('"');
        let (value, rest) = match quoted {
            Some(value) => value.split_once('"').ok_or_else(invalid)?,
            None => value.split_once(char::is_whitespace).unwrap_or((value, "")),
        };
        features.push(match integer(value) {
            _ if name == "option" => Feature::Option(read_option(value)?),
            Some(number) if quoted.is_none() => Feature::Number(name.into(), number),
            _ => Feature::Text(name.into(), value.into()),
        });
        text = rest.trim_start();
    }
    Ok(features)
}

fn read_option(text: &str) -> Result<OptionSpec, ParseError> {
    let invalid = || ParseError::expected("option", "a name and a type such as -spin", Some(text));
    let (name, rest) = text.split_once(" -").ok_or_else(invalid)?;
    let mut words = Words::new(rest);
    let kind = match words.next().ok_or_else(invalid)? {
        "button" | "save" | "reset" => OptionKind::Button,
        "check" => OptionKind::Check { default: words.value("-check", "0 or 1", boolean)? },
        "string" | "file" | "path" => OptionKind::Text { default: words.rest().into() },
        "spin" | "slider" => OptionKind::Spin {
            default: words.integer("-spin")?,
            min: words.integer("-spin")?,
            max: words.integer("-spin")?,
        },
        "combo" => {
            let choices = words.rest().split("///").map(str::trim);
            let default = choices
                .clone()
                .find_map(|choice| choice.strip_prefix('*'))
                .or(choices.clone().next());
            let choices = choices.map(|choice| choice.trim_start_matches('*').into()).collect();
            OptionKind::Combo { default: default.unwrap_or_default().into(), choices }
        }
        _ => return Err(invalid()),
    };
    Ok(OptionSpec { name: name.into(), kind })
}

fn spell_option(OptionSpec { name, kind }: &OptionSpec) -> String {
    match kind {
        OptionKind::Check { default } => format!("{name} -check {}", u8::from(*default)),
        OptionKind::Spin { default, min, max } => format!("{name} -spin {default} {min} {max}"),
        OptionKind::Combo { default, choices } => {
            let mark =
                |choice: &String| format!("{}{choice}", if choice == default { "*" } else { "" });
            format!("{name} -combo {}", choices.iter().map(mark).collect::<Vec<_>>().join(" /// "))
        }
        OptionKind::Text { default } => format!("{name} -string {default}"),
        OptionKind::Button => format!("{name} -button"),
    }
}

impl Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, text) = match self {
            Self::Number(name, number) => return write!(f, "{}={number}", OneLine(name)),
            Self::Text(name, text) => (name.as_str(), text.clone()),
            Self::Option(option) => ("option", spell_option(option)),
        };
        // The protocol cannot escape a quotation mark.
        write!(f, "{}=\"{}\"", OneLine(name), OneLine(&text.replace('"', "'")))
    }
}

impl Thinking {
    fn read(depth: u32, mut words: Words<'_>) -> Result<Self, ParseError> {
        let score = match words.integer("score")? {
            score @ MATE.. => ScoreText::Mate(saturate(score - MATE)),
            score if score <= -MATE => ScoreText::Mate(saturate(score + MATE)),
            score => ScoreText::Centipawns(score as i32),
        };
        let (time, nodes) = (words.duration("time", CENTISECOND)?, words.amount("nodes")?);
        // Only a tab after them tells further numbers from a move number that starts the line.
        let rest = words.untrimmed_rest();
        let extended = rest.rsplit_once('\t').and_then(|(numbers, line)| {
            Some((
                numbers.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?,
                line,
            ))
        });
        let (extra, line) = extended.unwrap_or((Vec::new(), rest));
        Ok(Self { depth, score, time, nodes, extra, line: line.trim().into() })
    }
}

impl Display for Thinking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = match self.score {
            ScoreText::Centipawns(centipawns) => i64::from(centipawns).clamp(1 - MATE, MATE - 1),
            ScoreText::Mate(moves) => i64::from(moves) + if moves > 0 { MATE } else { -MATE },
        };
        write!(f, "{} {score} {} {}", self.depth, self.time.as_millis() / 10, self.nodes)?;
        self.extra.iter().try_for_each(|number| write!(f, " {number}"))?;
        write!(f, "{}{}", if self.extra.is_empty() { ' ' } else { '\t' }, OneLine(&self.line))
    }
}

impl Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Features(features) => {
                f.write_str("feature")?;
                features.iter().try_for_each(|feature| write!(f, " {feature}"))
            }
            Self::Move(mv) => write!(f, "move {}", OneLine(mv)),
            Self::Pong(number) => write!(f, "pong {number}"),
            Self::Result { result, comment } => write!(f, "{result} {{{}}}", OneLine(comment)),
            Self::Resign => f.write_str("resign"),
            Self::OfferDraw => f.write_str("offer draw"),
            Self::Hint(mv) => write!(f, "Hint: {}", OneLine(mv)),
            Self::IllegalMove { reason, text } => write_refusal(f, "Illegal move", reason, text),
            Self::Error { reason, command } => write_refusal(f, "Error", reason, command),
            Self::UserError(text) => write!(f, "tellusererror {}", OneLine(text)),
            Self::Thinking(thinking) => thinking.fmt(f),
            Self::Status { time, nodes, depth, moves_left, moves } => {
                write!(f, "stat01: {} {nodes} {depth} {moves_left} {moves}", time.as_millis() / 10)
            }
            Self::Comment(text) => write!(f, "# {}", OneLine(text)),
        }
    }
}
