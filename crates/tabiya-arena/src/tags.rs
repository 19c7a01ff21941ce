//! The PGN tags that are both written and read back. Arrays hold White's tag first.

/// The value of `Event`, which marks a game as ours.
pub(crate) const EVENT: &str = "Tabiya match";
pub(crate) const SETTINGS: &str = "MatchSettings";
pub(crate) const COMMAND: &str = "MatchCommand";
pub(crate) const PLIES: &str = "PlyCount";
pub(crate) const NUMBER: &str = "GameNumber";
pub(crate) const SIDES: [&str; 2] = ["White", "Black"];
pub(crate) const PLAYER_SETTINGS: [&str; 2] = ["WhiteSettings", "BlackSettings"];
pub(crate) const WARNINGS: [&str; 2] = ["WhiteWarnings", "BlackWarnings"];
