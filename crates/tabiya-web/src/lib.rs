#![doc = include_str!("../README.md")]

mod api;
#[cfg(feature = "server")]
mod server;

pub use api::{Api, ApiError};
#[cfg(feature = "server")]
pub use server::Server;
