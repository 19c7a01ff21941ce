//! Names the files that people mistake for a Polyglot book, which has no magic number of its own.

const SIGNATURES: [(&[u8], &str); 10] = [
    (b"\x03ABK", "an Arena book"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"PK\x03\x04", "a zip archive"),
    (b"7z\xbc\xaf\x27\x1c", "a 7-Zip archive"),
    (b"Rar!\x1a\x07", "a RAR archive"),
    (b"\x1f\x8b\x08", "a gzip archive"),
    (b"\xfd7zXZ\0", "an xz archive"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive"),
    (b"\xff\xfe[\0", "text (PGN perhaps)"),
    (b"\xff\xfe{\0", "JSON in UTF-16 (save a k-NN book as UTF-8)"),
];

pub(crate) fn is_text(head: &[u8]) -> bool {
    !head.is_empty()
        && head.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
}

/// What a file that starts with `head` is, if that is plain to see.
pub(crate) fn identify(head: &[u8]) -> Option<&'static str> {
    if is_text(head) {
        return Some("text (PGN or EPD perhaps)");
    }
    SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)).map(|&(_, name)| name)
}
