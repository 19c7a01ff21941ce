//! The same games saved in other ways.

use std::io::{self, Read};

use tabiya_pgn::{Format, Input, Reader};

use crate::{fixture, games, outcomes};

fn club() -> String {
    std::fs::read_to_string(fixture("club.pgn")).unwrap()
}

/// Hands out a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1 as u64).read(buffer)
    }
}

fn encodings(text: &str) -> [Vec<u8>; 7] {
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    [
        text.into(),
        marked.clone().into(),
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ]
}

#[test]
fn encoding_line_ends_and_read_sizes_change_nothing() {
    let expected = games(club());
    assert_eq!(expected[0].tags.get("White"), Some("Müller, Zoë"));
    for line_end in ["\n", "\r\n", "\r", "\n\n", " \t\r\n", "\n  "] {
        for bytes in encodings(&club().replace('\n', line_end)) {
            for size in [1, 7, 1 << 20] {
                let read: Vec<_> = Reader::new(Trickle(&bytes, size)).map(Result::unwrap).collect();
                assert_eq!(read, expected, "{line_end:?}");
            }
        }
    }
}

#[test]
fn plain_lines_come_without_a_byte_order_mark() {
    for bytes in encodings("Zoë,#1\r\nb") {
        let mut input = Input::new(&bytes[..]);
        assert_eq!(input.first_line(), Some("Zoë,#1"));
        assert_eq!(input.into_lines().map(Result::unwrap).collect::<Vec<_>>(), ["Zoë,#1", "b"]);
    }
}

#[test]
fn every_line_end_counts_as_one_line() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = "[Event \"a\"]\n\n1. e4 {one\ntwo}\ne4 *".replace('\n', line_end);
        for size in [1, 1000] {
            let error = Reader::new(Trickle(text.as_bytes(), size)).next().unwrap().unwrap_err();
            assert_eq!(error.line, 5);
        }
    }
}

#[test]
fn files_joined_across_encodings_are_read() {
    let [_, marked, latin1, ..] = encodings(&club());
    assert_eq!(games([&marked[..], &latin1, &marked].concat()), games(club().repeat(3)));
}

#[test]
fn missing_blank_lines_and_line_breaks_change_nothing() {
    assert_eq!(games(club().replace("\n\n", "\n")), games(club()));
    assert_eq!(games(club().replace('\n', " ")), games(club()));
    assert_eq!(games(club().replace('\n', "\u{a0}\n")), games(club()));
    let [spaced, plain] = [club().replace(' ', "\u{a0}"), club()].map(games);
    assert!(spaced.iter().map(|game| &game.line).eq(plain.iter().map(|game| &game.line)));
}

#[test]
fn foreign_files_are_named() {
    assert_eq!(
        outcomes(b"PK\x03\x04...."),
        ["game 1, line 1: this is a zip file; unpack it first"]
    );
    assert_eq!(outcomes(b"\x7fELF\x02\x01\x01\0"), ["game 1, line 1: this is not a text file"]);
    assert!(outcomes("\nDear Ann,\nsee you.")[0].contains("line 2: this is not PGN"));
    for (file, message) in [
        (
            &b"\x46\x3b\x96\x18\x16\x91\xfc\x9c\x03\x1c\x01\x01\0\0\0\0"[..],
            "a Polyglot opening book, not a text file",
        ),
        (b"TABCHKPT\x01\0\0\0", "a training checkpoint, not a text file"),
        (b"{\"tags\":{},\"moves\":[\"e4\"]}\n{\"tags\":{}}", "a file of JSON lines, not PGN"),
        (b"{\"a\":\"{x} 1. e4 *\"}\n1. d4 *", "a file of JSON lines, not PGN"),
        (b"4k3/8/8/8/8/8/8/4K3 w - -", "an EPD file, not PGN"),
    ] {
        assert_eq!(outcomes(file), [format!("game 1, line 1: this is {message}")]);
    }
    assert!(outcomes(" \n").is_empty());
}

#[test]
fn the_format_is_found_without_losing_text() {
    let text = format!("My games\n{}", club());
    let mut input = Input::new(text.as_bytes());
    assert_eq!(input.format(), Format::Pgn);
    assert_eq!(Reader::from(input).map(Result::unwrap).collect::<Vec<_>>(), games(club()));
    assert_eq!(Input::new(&b"# mine\n4k3/8/8/8/8/8/8/4K3 w - -"[..]).format(), Format::Epd);
}

#[cfg(feature = "compression")]
mod compressed {
    use super::{club, fixture, games, outcomes};

    fn files() -> [Vec<u8>; 3] {
        ["club.pgn.gz", "club.pgn.xz", "club.pgn.zst"]
            .map(|name| std::fs::read(fixture(name)).unwrap())
    }

    #[test]
    fn single_and_joined_files_are_read() {
        for file in files() {
            assert_eq!(games(&file), games(club()));
            assert_eq!(games(file.repeat(2)), games(club().repeat(2)));
        }
    }

    #[test]
    fn skippable_zstd_frames_are_passed_over() {
        let [.., zstd] = files();
        let part = [b"\x50\x2a\x4d\x18\x02\0\0\0ab", &zstd[..]].concat();
        assert_eq!(games(&part), games(club()));
        assert_eq!(games(part.repeat(30)), games(club().repeat(30)));
    }

    #[test]
    fn a_cut_or_damaged_file_ends_in_an_error() {
        for file in files() {
            for length in 6..file.len() {
                let outcomes = outcomes(&file[..length]);
                assert!(outcomes.last().unwrap().contains("cannot unpack"), "{outcomes:?}");
            }
            let mut damaged = file.clone();
            *damaged.last_mut().unwrap() ^= 1;
            assert!(outcomes(damaged).last().unwrap().contains("cannot unpack"));
        }
    }

    #[test]
    fn a_huge_window_is_refused() {
        // A zstd frame header that asks for 2 GiB.
        let outcomes = outcomes(b"\x28\xb5\x2f\xfd\x00\xa8\x01\0\0");
        assert!(outcomes[0].ends_with("over the limit of 128 MiB"), "{outcomes:?}");
    }
}

#[cfg(not(feature = "compression"))]
#[test]
fn without_the_feature_compressed_files_are_named() {
    assert!(outcomes(std::fs::read(fixture("club.pgn.xz")).unwrap())[0].contains("xz file"));
}
