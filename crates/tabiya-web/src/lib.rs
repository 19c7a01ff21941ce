//! A page on which to play against Tabiya, and the server behind it.
//!
//! The page is embedded, and needs no network. The [`Server`] listens on loopback only and keeps no
//! state: the game and the bandit live in the browser, and each request brings what it needs.
//!
//! ```
//! use std::io::{Read, Write};
//! use std::net::TcpStream;
//!
//! let server = tabiya_web::Server::start(0)?; // 0 takes any free port
//! assert!(server.url().starts_with("http://127.0.0.1:"));
//!
//! let mut stream = TcpStream::connect(server.address())?;
//! write!(stream, "GET / HTTP/1.1\r\nHost: {}\r\n\r\n", server.address())?;
//! let mut page = String::new();
//! stream.read_to_string(&mut page)?;
//! assert!(page.contains("<title>Tabiya</title>"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod api;
mod assets;
mod engine;
mod guard;
mod http;
mod limits;
mod refusal;
mod server;

pub use server::Server;
