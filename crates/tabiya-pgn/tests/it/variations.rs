//! Variations that are faulty, or that stand in the wrong place.

use tabiya_pgn::Reader;

use crate::{game, movetext};

/// The one game's moves as we write them, and its warnings.
fn read(text: &str) -> (String, Vec<String>) {
    let mut reader = Reader::new(text.as_bytes());
    let record = reader.next().unwrap().unwrap();
    let warnings = reader.warnings().iter().map(ToString::to_string).collect();
    assert!(reader.next().is_none() && reader.warnings().is_empty(), "{text}");
    assert_eq!(game(&record.to_string()), record);
    (movetext(&record), warnings)
}

#[test]
fn a_bad_variation_becomes_a_comment() {
    for (text, written, cause) in [
        ("1. e4 e5 2. Nf3 (2. Ke3 d6) Nc6", "1. e4 e5 2. Nf3 {(2. Ke3 d6)} 2... Nc6 *", "\"Ke3\""),
        ("1. e4 (1. d4 d5 (1... d4) 2. c4)", "1. e4 (1. d4 d5 {(1... d4)} 2. c4) *", "\"d4\""),
        (
            "1. e4 (1. d4 (1. c5) e4 (f5) {no} 1-0)",
            "1. e4 {(1. d4 (1. c5) e4 (f5) no 1-0)} *",
            "\"e4\"",
        ),
        (
            "1. e4 (1. d4) ($2 see page 3) e5",
            "1. e4 (1. d4) {($2 see page 3)} 1... e5 *",
            "\"see\"",
        ),
        ("[Round \"1\"] (1. d4 1-0) 1. e4", "{(1. d4 1-0)} 1. e4 *", "must follow the move"),
        ("1. e4 f5 2. Qh5+ g6 (--)", "1. e4 f5 2. Qh5+ g6 {(--)} *", "null move"),
    ] {
        let (moves, warnings) = read(text);
        assert_eq!(moves, written);
        let [warning] = &warnings[..] else { panic!("{text}: {warnings:?}") };
        assert!(warning.starts_with("game 1, line 1: ") && warning.contains(cause), "{warning}");
    }
}

#[test]
fn a_bad_variation_may_be_longer_than_a_read() {
    let words = "word\n".repeat(30_000);
    let record = game(&format!("1. e4 (1. d4 {{{words}}} Ke2 {words}) e5"));
    let comment = &record.line.plies()[0].notes().comment;
    assert!(comment.starts_with("(1. d4 word") && comment.ends_with("word )"));
    assert_eq!((comment.matches("word").count(), record.line.plies().len()), (60_000, 2));
}

#[test]
fn a_variation_that_follows_its_move_keeps_its_side() {
    for (text, written) in [
        ("1. e4 c6 2. d4 d5 (3. e5)", "1. e4 c6 2. d4 d5 (2... d5 3. e5) *"),
        ("1. e4 c6 2. d4 d5 ({Or} 3. e5) 3. Nc3", "1. e4 c6 2. d4 d5 3. Nc3 ({Or} 3. e5) *"),
        (
            "1. e4 (1. ... c5) (1. d4) (1…e6) e5 (d5)",
            "1. e4 (1. d4) 1... e5 (1... c5) (1... e6) (1... d5) *",
        ),
        (
            "1. e4 (1... c5 (2. c3)) e5 (2. f4) Nf3",
            "1. e4 e5 (1... c5 (1... c5 2. c3)) 2. Nf3 (2. f4) *",
        ),
        ("[Round \"1\"] 7. e4 c6 8. d4 d5 (9. e5)", "1. e4 c6 2. d4 d5 (2... d5 3. e5) *"),
        // A single dot after the same number is Black's move, sloppily numbered.
        ("1. e4 c6 2. d4 d5 (2. e5)", "1. e4 c6 2. d4 d5 (2... e5) *"),
    ] {
        assert_eq!(read(text), (written.to_owned(), vec![]));
    }
}

#[test]
fn a_move_never_changes_sides_in_silence() {
    for text in
        ["1. e4 e5 (2. Nf6)", "1. e4 2. e5", "1. e4 e5 2... Nf3", "1. e4 (1. d4 d5 2... c4)"]
    {
        let (_, warnings) = read(text);
        assert!(
            warnings.len() == 1 && warnings[0].contains("changed sides"),
            "{text}: {warnings:?}"
        );
    }
}
