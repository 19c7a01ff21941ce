//! Tests of the server, through its socket.

mod editing;
mod files;
mod games;
mod http;
mod opponent;
mod preparing;
mod study;

use std::io::{Read, Write};
use std::net::TcpStream;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tabiya_web::Server;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

/// A server on a free port, and a client for it.
struct Site(Server);

impl Site {
    fn new() -> Self {
        Self(Server::start(0).unwrap())
    }

    /// Sends a head, in which `HOST` stands for the server's address, and a body.
    fn send(&self, head: &str, body: &[u8]) -> Response {
        let head = head.replace("HOST", &self.0.address().to_string()).replace('\n', "\r\n");
        let mut stream = TcpStream::connect(self.0.address()).unwrap();
        // The server may refuse and hang up before it has read everything.
        let _ = stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat());
        let mut text = String::new();
        let _ = stream.read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn get(&self, path: &str) -> Response {
        self.send(&format!("GET {path} HTTP/1.1\nHost: HOST"), b"")
    }

    /// The answer, or the reason for a refusal of what the body holds.
    fn post(&self, route: &str, body: &[u8]) -> Result<Value, String> {
        let head =
            format!("POST /api/{route} HTTP/1.1\nHost: HOST\nContent-Length: {}", body.len());
        let response = self.send(&head, body);
        let answer: Value = response.body.parse().unwrap();
        match response.status {
            200 => Ok(answer),
            422 => Err(answer["error"].as_str().unwrap().into()),
            status => panic!("{status}: {answer}"),
        }
    }

    fn ask(&self, route: &str, request: &Value) -> Result<Value, String> {
        self.post(route, request.to_string().as_bytes())
    }

    /// The game after these edits, made at the end of `path`.
    fn edit(&self, pgn: &str, path: &[usize], edits: &Value) -> Result<Value, String> {
        self.ask("edit", &json!({ "pgn": pgn, "path": path, "edits": edits }))
    }

    fn about(&self, route: &str, game: &Value) -> Result<Value, String> {
        self.ask(route, &json!({ "game": game }))
    }
}

/// A game from a FEN, or from the start if that is empty.
fn game(fen: &str, moves: &str) -> Value {
    let moves: Vec<_> = moves.split_whitespace().collect();
    json!({ "start": Some(fen).filter(|fen| !fen.is_empty()), "moves": moves })
}

/// What follows the tags in a game's PGN, on one line.
fn movetext(game: &Value) -> String {
    let pgn = game["pgn"].as_str().unwrap();
    pgn.split_once("]\n\n")
        .map_or(pgn, |(_, moves)| moves)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
