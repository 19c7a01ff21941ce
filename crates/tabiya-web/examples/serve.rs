//! Serves the page on a free port, with two threads for analysis.

#![allow(clippy::print_stdout, reason = "an example")]

use tabiya_web::{Api, Server};

fn main() -> std::io::Result<()> {
    let server = Server::start_with(0, Api::default().with_threads(2))?;
    println!("{}", server.url());
    server.wait();
    Ok(())
}
