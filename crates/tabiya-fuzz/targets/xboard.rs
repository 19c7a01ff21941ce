//! Lines of xboard's protocol, in both directions.
#![no_main]

use tabiya_fuzz::read_message;
use tabiya_protocol::xboard::{Command, Reply};

libfuzzer_sys::fuzz_target!(|input: &str| {
    for line in input.lines() {
        let _ = (read_message::<Command>(line), read_message::<Reply>(line));
    }
});
