//! A program and the settings that it plays with.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::text::split_words;
use crate::{Limits, TimeError};

/// A setting of a player that could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// The key is not one that [`Player::set`] knows.
    #[error(
        "{0:?} is not a setting; use name=, arg=, args=, dir=, option.NAME=, tc=, movetime=, nodes=, \
         depth= or restart="
    )]
    UnknownSetting(String),
    /// The value does not fit the key.
    #[error("{setting:?}: the value must be {expected}")]
    Value {
        /// The whole `KEY=VALUE`.
        setting: String,
        /// What the key takes.
        expected: &'static str,
    },
    /// The value of `tc` is not a time control.
    #[error(transparent)]
    Time(#[from] TimeError),
}

/// A UCI program in a match. It is started directly, never through a shell.
///
/// ```
/// use tabiya_arena::Player;
///
/// let mut player = Player::new("engines/augur");
/// player.set("tc=8+0.08")?;
/// player.set("option.Move Overhead=10")?;
/// assert_eq!((&*player.name, &*player.limits.to_string()), ("augur", "tc=8+0.08"));
/// # Ok::<(), tabiya_arena::PlayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The name in the table and the PGN, unique within a match.
    pub name: String,
    /// The executable: a path, or a name to look up in the system's search path.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<String>,
    /// Its working directory, if not ours.
    pub directory: Option<PathBuf>,
    /// UCI options as names and values, sent in this order after `Threads`.
    pub options: Vec<(String, String)>,
    /// How much it may think.
    pub limits: Limits,
    /// Whether each game gets a new process. Otherwise one lasts until it forfeits a game.
    pub restart: bool,
}

impl Player {
    /// A player named after its program's file, with no options or limits.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        let program = program.into();
        let file = program.file_name().unwrap_or_default().to_string_lossy();
        Self {
            name: file.strip_suffix(".exe").unwrap_or(&file).to_owned(),
            program,
            arguments: Vec::new(),
            directory: None,
            options: Vec::new(),
            limits: Limits::default(),
            restart: false,
        }
    }

    /// A player with the `shared` settings and then its `own`. If it has any limit of its own, it
    /// takes none of the shared ones.
    ///
    /// # Errors
    /// As [`Player::set`].
    pub fn with_settings(
        program: impl Into<PathBuf>,
        shared: &[impl AsRef<str>],
        own: &[impl AsRef<str>],
    ) -> Result<Self, PlayerError> {
        let mut player = Self::new(program);
        shared.iter().try_for_each(|setting| player.set(setting.as_ref()))?;
        let shared_limits = std::mem::take(&mut player.limits);
        own.iter().try_for_each(|setting| player.set(setting.as_ref()))?;
        if player.limits.is_empty() {
            player.limits = shared_limits;
        }
        Ok(player)
    }

    /// Applies one `KEY=VALUE`.
    ///
    /// | Setting | Meaning |
    /// |---|---|
    /// | `name=TEXT` | [`Player::name`] |
    /// | `arg=WORD`, `args=WORDS` | one more argument, or several split at spaces outside quotes |
    /// | `dir=PATH` | [`Player::directory`] |
    /// | `option.NAME=VALUE` | a UCI option; a later value replaces an earlier one |
    /// | `tc=8+0.08`, `movetime=MS`, `nodes=N`, `depth=N` | [`Player::limits`] |
    /// | `restart=on` or `off` | [`Player::restart`] |
    ///
    /// # Errors
    /// If the key is unknown or the value does not fit it.
    pub fn set(&mut self, setting: &str) -> Result<(), PlayerError> {
        let unknown = || PlayerError::UnknownSetting(setting.to_owned());
        let (key, value) = setting.split_once('=').ok_or_else(unknown)?;
        match key {
            "name" => value.clone_into(&mut self.name),
            "arg" => self.arguments.push(value.to_owned()),
            "args" => {
                let words = split_words(value);
                self.arguments
                    .extend(words.ok_or_else(|| misfit(setting, "words with closed quotes"))?);
            }
            "dir" => self.directory = Some(value.into()),
            "tc" => self.limits.time_control = Some(value.parse()?),
            "movetime" => {
                let milliseconds: NonZeroU32 = count(setting, value)?;
                self.limits.move_time = Some(Duration::from_millis(milliseconds.get().into()));
            }
            "nodes" => self.limits.nodes = Some(count(setting, value)?),
            "depth" => self.limits.depth = Some(count(setting, value)?),
            "restart" if matches!(value, "on" | "off") => self.restart = value == "on",
            "restart" => return Err(misfit(setting, "on or off")),
            _ => {
                let name =
                    key.strip_prefix("option.").filter(|n| !n.is_empty()).ok_or_else(unknown)?;
                self.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
                self.options.push((name.to_owned(), value.to_owned()));
            }
        }
        Ok(())
    }
}

fn count<T: FromStr>(setting: &str, value: &str) -> Result<T, PlayerError> {
    value.parse().map_err(|_| misfit(setting, "a whole number above zero"))
}

fn misfit(setting: &str, expected: &'static str) -> PlayerError {
    PlayerError::Value { setting: setting.to_owned(), expected }
}
