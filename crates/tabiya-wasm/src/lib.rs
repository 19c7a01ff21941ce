//! The page's routes as a WebAssembly module, which `.ci/site` builds.
//!
//! Requests and answers pass through one buffer. The host calls `reserve`, writes the route's name and
//! then the body at the address that it gets, and calls `answer`. It then reads `length()` bytes at
//! `address()`. The host supplies one function, `host.now`, which gives the time in milliseconds.

#![cfg(target_arch = "wasm32")]
#![allow(unsafe_code, reason = "exported names and an imported function")]

use std::cell::RefCell;
use std::time::Duration;

use tabiya_board::{Game, Position};
use tabiya_player::PlayerConfig;
use tabiya_search::{Clock, Control, Limits, Search, Signals};
use tabiya_web::Api;

thread_local! {
    static API: Api = Api::default();
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn now() -> f64;
}

/// Counts from this reading of the host's clock.
struct HostClock(f64);

impl Clock for HostClock {
    fn elapsed(&self) -> Duration {
        Duration::try_from_secs_f64((now() - self.0) / 1000.0).unwrap_or_default()
    }
}

/// Makes the buffer `length` bytes long, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    address()
}

/// Where the buffer starts.
#[unsafe(no_mangle)]
pub extern "C" fn address() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// The bytes in the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Answers the request in the buffer, whose first `route_length` bytes name the route. Leaves JSON
/// there and returns `true`, or leaves the reason for refusing.
#[unsafe(no_mangle)]
pub extern "C" fn answer(route_length: usize) -> bool {
    let request = BUFFER.take();
    let (route, body) = request.split_at(route_length.min(request.len()));
    let control = Control { clock: &HostClock(now()), signals: &Signals::new() };
    let answer = API.with(|api| api.answer(&String::from_utf8_lossy(route), body, control));
    let is_answer = answer.is_ok();
    BUFFER.set(answer.unwrap_or_else(|error| error.to_string()).into_bytes());
    is_answer
}

/// Searches the FENs in the buffer, one a line, as an engine's `bench` does. Returns the nodes, or 0
/// if a FEN is bad or the table cannot be had.
#[unsafe(no_mangle)]
pub extern "C" fn bench(depth: u32, megabytes: usize) -> u64 {
    let mut searcher = PlayerConfig::default().searcher();
    if searcher.set_table_size(megabytes).is_err() {
        return 0;
    }
    let control = Control { clock: &HostClock(now()), signals: &Signals::new() };
    let search = |fen: &str| {
        let game = Game::from(fen.parse::<Position>().ok()?);
        searcher.clear();
        Some(searcher.search_with(&game, &Limits::depth(depth), control, &mut |_| {}).nodes)
    };
    String::from_utf8_lossy(&BUFFER.take()).lines().map(search).sum::<Option<u64>>().unwrap_or(0)
}
