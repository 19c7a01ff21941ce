#![doc = include_str!("../README.md")]

mod boundary;
mod branches;
mod commands;
mod comment;
mod compression;
mod cursor;
mod date;
mod epd;
mod epd_reader;
mod error;
mod input;
mod lexer;
pub mod limits;
mod line;
mod move_number;
mod movetext;
mod nag;
mod notes;
mod path;
mod reader;
mod record;
mod scan;
mod select;
mod spelling;
mod start;
mod tag_syntax;
mod tags;
mod warning;
mod writer;

pub use commands::{Advantage, Eval};
pub use comment::Comment;
pub use cursor::Cursor;
pub use date::{Date, DateError};
pub use epd::{Epd, EpdError, Operation};
pub use epd_reader::{EpdReadError, EpdReader};
pub use error::{ReadError, ReadErrorKind, WriteError};
pub use input::{Format, Input, InputError, Lines};
pub use line::{Line, Ply, Variation, VariationError};
pub use nag::Nag;
pub use notes::Notes;
pub use path::MovePath;
pub use reader::Reader;
pub use record::GameRecord;
pub use select::{
    Event, Filter, FilterError, Material, MaterialError, NoMatch, PlayerName, Selection,
};
pub use tags::Tags;
pub use warning::{SkippedText, Warning, WarningKind};
