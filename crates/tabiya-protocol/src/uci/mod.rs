//! The Universal Chess Interface.

mod command;
mod go;
mod info;
mod reply;

pub use command::{Command, PositionError, PositionText};
pub use go::Go;
pub use info::Info;
pub use reply::Reply;

const MILLISECOND: std::time::Duration = std::time::Duration::from_millis(1);
