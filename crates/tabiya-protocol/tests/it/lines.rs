use std::io::{self, BufReader};

use proptest::prelude::*;
use tabiya_protocol::{BadLine, LineReader};

fn read_all(bytes: &[u8], limit: usize, buffer: usize) -> Vec<Result<String, BadLine>> {
    let mut reader = LineReader::new(BufReader::with_capacity(buffer, bytes), limit);
    std::iter::from_fn(|| reader.read_line().unwrap()).collect()
}

#[test]
fn any_line_end_and_a_byte_order_mark_are_read() {
    assert_eq!(
        read_all("\u{feff}a\r\nb\rc\n\nd".as_bytes(), 9, 2),
        ["a", "b", "c", "d"].map(|line| Ok(line.into()))
    );
}

#[test]
fn reading_goes_on_after_bad_lines() {
    let lines = read_all(b"12345678\n\xff\n1234\n", 4, 3);
    assert!(matches!(
        lines[..2],
        [Err(BadLine::TooLong { limit: 4, .. }), Err(BadLine::NotUtf8 { .. })]
    ));
    assert_eq!(lines[2..], [Ok("1234".into())]);
}

#[test]
fn an_endless_line_is_reported() {
    let line = LineReader::new(BufReader::new(io::repeat(b'x')), 1000).read_line().unwrap();
    assert!(matches!(line, Some(Err(BadLine::TooLong { .. }))));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn buffering_does_not_change_the_lines(text in "[ab\r\né]{0,40}", buffer in 1..9usize) {
        prop_assert_eq!(read_all(text.as_bytes(), 5, buffer), read_all(text.as_bytes(), 5, 100));
    }
}
