//! Lines of UCI, in both directions.
#![no_main]

use tabiya_board::CastlingMode;
use tabiya_fuzz::read_message;
use tabiya_protocol::LineReader;
use tabiya_protocol::uci::{Command, Reply};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut lines = LineReader::new(input, 1000);
    while let Some(line) = lines.read_line().unwrap() {
        let Ok(line) = line else { continue };
        if let Some(Command::Position(position)) = read_message(&line) {
            let _ = [CastlingMode::Standard, CastlingMode::Chess960].map(|m| position.to_game(m));
        }
        if let Some(Reply::Option(option)) = read_message(&line) {
            let _ = option.parse_value("1");
        }
    }
});
