//! Serde for the types that have a customary text. Reading goes through the parsers, so a
//! position or a game from outside is as valid as any other.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{CastlingMode, Game, GameResult, Position, Square};

macro_rules! as_text {
    ($name:ty, $parse:expr) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $parse(&String::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    };
}

as_text!(Square, str::parse);
as_text!(GameResult, str::parse);
as_text!(Position, |fen| Position::from_fen_strict(fen, CastlingMode::Chess960));

#[derive(Serialize, Deserialize)]
#[serde(rename = "Game")]
struct GameText {
    start: Position,
    moves: Vec<String>,
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mode = self.start().castling_mode();
        let played = self.positions().iter().zip(self.moves());
        let moves = played.map(|(position, &mv)| position.uci(mv, mode).to_string()).collect();
        GameText { start: *self.start(), moves }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = GameText::deserialize(deserializer)?;
        let mut game = Self::from(text.start);
        for (ply, uci) in (1..).zip(&text.moves) {
            game.play_uci(uci)
                .map_err(|error| D::Error::custom(format_args!("ply {ply}: {error}")))?;
        }
        Ok(game)
    }
}
