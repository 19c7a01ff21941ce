#![doc = include_str!("../README.md")]

mod api;
mod assets;
mod engine;
mod guard;
mod http;
mod limits;
mod refusal;
mod server;

pub use server::Server;
