#![doc = include_str!("../README.md")]

mod commands;
mod compression;
mod epd;
mod epd_reader;
mod error;
mod input;
mod lexer;
pub mod limits;
mod line;
mod movetext;
mod notes;
mod reader;
mod record;
mod scan;
mod spelling;
mod start;
mod tag_syntax;
mod tags;
mod writer;

pub use commands::{Advantage, Eval};
pub use epd::{Epd, EpdError, Operation};
pub use epd_reader::{EpdReadError, EpdReader};
pub use error::{ReadError, ReadErrorKind, WriteError};
pub use input::{Format, Input, InputError, Lines};
pub use line::{Line, Ply, Variation, VariationError};
pub use notes::{Comment, Nag, Notes};
pub use reader::{Reader, SkippedText};
pub use record::GameRecord;
pub use tags::Tags;
