//! A line of EPD that is read is written so that it reads back the same.
#![no_main]

use tabiya_pgn::{Epd, EpdReader};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for epd in EpdReader::new(file).flatten() {
        let _ = (epd.best_moves(), epd.sequence("pv"), epd.mate());
        let text = epd.to_string();
        assert_eq!(text.parse::<Epd>().expect(&text).to_string(), text);
    }
});
