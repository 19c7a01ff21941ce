//! The settings that an engine declares, in either protocol.

use std::fmt::{self, Display};

use crate::Excerpt;
use crate::words::integer;

/// An option that an engine declares.
///
/// ```
/// use tabiya_protocol::OptionSpec;
///
/// let hash = OptionSpec::spin("Hash", 16, 1..=1024);
/// assert_eq!(hash.parse_value("64")?.number(), 64);
/// assert!(hash.parse_value("lots").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionSpec {
    /// Its name, which may contain spaces.
    pub name: String,
    /// The values that it takes.
    pub kind: OptionKind,
}

/// The values that an option takes, and its default.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are the protocols' own words")]
#[non_exhaustive]
pub enum OptionKind {
    /// On or off.
    Check { default: bool },
    /// A whole number from `min` to `max`.
    Spin { default: i64, min: i64, max: i64 },
    /// One of several names.
    Combo { default: String, choices: Vec<String> },
    /// Any text, such as a path.
    Text { default: String },
    /// An action without a value.
    Button,
}

/// A value that suits its option.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionValue {
    /// Of a check option.
    Check(bool),
    /// Of a spin option, within its range.
    Spin(i64),
    /// Of a text option, or a choice of a combo option in its declared spelling.
    Text(String),
    /// A button was pressed.
    Button,
}

/// Why an option cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option {}", Excerpt(.0))]
    Unknown(String),
    /// The option does not take this value.
    #[error("option {name} takes {expected}, not {}", Excerpt(.found))]
    Value {
        /// The option's declared name.
        name: String,
        /// What it takes.
        expected: String,
        /// What it was given.
        found: String,
    },
}

/// How UCI spells an empty text.
pub(crate) const EMPTY: &str = "<empty>";

impl OptionSpec {
    /// An option that is on or off.
    pub fn check(name: &str, default: bool) -> Self {
        Self { name: name.into(), kind: OptionKind::Check { default } }
    }

    /// An option that takes a whole number.
    pub fn spin(name: &str, default: i64, range: std::ops::RangeInclusive<i64>) -> Self {
        Self {
            name: name.into(),
            kind: OptionKind::Spin { default, min: *range.start(), max: *range.end() },
        }
    }

    /// An option that takes one of `choices`.
    pub fn combo(name: &str, default: &str, choices: &[&str]) -> Self {
        let choices = choices.iter().map(|&choice| choice.into()).collect();
        Self { name: name.into(), kind: OptionKind::Combo { default: default.into(), choices } }
    }

    /// An option that takes any text.
    pub fn text(name: &str, default: &str) -> Self {
        Self { name: name.into(), kind: OptionKind::Text { default: default.into() } }
    }

    /// An action.
    pub fn button(name: &str) -> Self {
        Self { name: name.into(), kind: OptionKind::Button }
    }

    /// Whether `name` names this option. Case and spacing do not matter, and `_` counts as a space.
    pub fn is_named(&self, name: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|&c| !c.is_whitespace() && c != '_').map(|c| c.to_ascii_lowercase())
        }
        letters(&self.name).eq(letters(name))
    }

    /// The index of the option that `name` means: the one spelled exactly so, or else one that
    /// [`is_named`](Self::is_named) so.
    ///
    /// # Errors
    /// When there is none.
    pub fn find(options: &[Self], name: &str) -> Result<usize, OptionError> {
        let exact = options.iter().position(|option| option.name == name);
        exact
            .or_else(|| options.iter().position(|option| option.is_named(name)))
            .ok_or_else(|| OptionError::Unknown(name.into()))
    }

    /// The value that the option has until it is set.
    pub fn default_value(&self) -> OptionValue {
        match &self.kind {
            OptionKind::Check { default } => OptionValue::Check(*default),
            OptionKind::Spin { default, .. } => OptionValue::Spin(*default),
            OptionKind::Combo { default, .. } | OptionKind::Text { default } => {
                OptionValue::Text(default.clone())
            }
            OptionKind::Button => OptionValue::Button,
        }
    }

    /// Reads a value for this option. A button ignores `text`.
    ///
    /// # Errors
    /// When the option does not take the value.
    pub fn parse_value(&self, text: &str) -> Result<OptionValue, OptionError> {
        let text = text.trim();
        let value = match &self.kind {
            OptionKind::Check { .. } => boolean(text).map(OptionValue::Check),
            OptionKind::Spin { min, max, .. } => {
                integer(text).filter(|number| (min..=max).contains(&number)).map(OptionValue::Spin)
            }
            OptionKind::Combo { choices, .. } => choices
                .iter()
                .find(|choice| choice.eq_ignore_ascii_case(text))
                .cloned()
                .map(OptionValue::Text),
            OptionKind::Text { .. } if text.contains(['\n', '\r']) => None,
            OptionKind::Text { .. } => {
                Some(OptionValue::Text(if text == EMPTY { "" } else { text }.into()))
            }
            OptionKind::Button => Some(OptionValue::Button),
        };
        value.ok_or_else(|| OptionError::Value {
            name: self.name.clone(),
            expected: self.expected(),
            found: text.into(),
        })
    }

    fn expected(&self) -> String {
        match &self.kind {
            OptionKind::Check { .. } => "true or false".into(),
            OptionKind::Spin { min, max, .. } => format!("a whole number from {min} to {max}"),
            OptionKind::Combo { choices, .. } => format!("one of {}", choices.join(", ")),
            OptionKind::Text { .. } | OptionKind::Button => "one line of text".into(),
        }
    }
}

impl OptionValue {
    /// Whether this is a check option that is on.
    pub fn is_on(&self) -> bool {
        *self == Self::Check(true)
    }

    /// The number of a spin option, and zero for any other.
    pub fn number(&self) -> i64 {
        if let Self::Spin(number) = self { *number } else { 0 }
    }

    /// The text of a text or combo option, and nothing for any other.
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }
}

impl Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Check(on) => on.fmt(f),
            Self::Spin(number) => number.fmt(f),
            Self::Text(_) | Self::Button => self.text().fmt(f),
        }
    }
}

pub(crate) fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "1" => Some(true),
        "false" | "off" | "0" => Some(false),
        _ => None,
    }
}
