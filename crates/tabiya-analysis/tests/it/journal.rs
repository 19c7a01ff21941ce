//! The journal of reviews.

use std::fs;

use tabiya_analysis::{Journal, JournalError, Judgement};

use crate::review::{read, review};

const FIXTURE: &str = include_str!("../../../../fixtures/review-journal-v1.jsonl");

#[test]
fn version_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    fs::write(&path, FIXTURE).unwrap();
    let review = Journal::open(&path, "depth 4").unwrap().find(&read("1. g4")).unwrap();
    let (played, before) = (review.moves()[0], &review.positions()[0]);
    assert_eq!((played.judgement, played.is_puzzle), (Some(Judgement::Mistake), true));
    assert_eq!(before.position.san_line(&before.line).unwrap(), "1. e4 e5");
    assert_eq!(review.positions()[1].white_score().centipawns(), Some(-90));
}

#[test]
fn a_kill_at_any_byte_loses_only_the_line_that_was_being_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let reviews = ["1. f3 e5 2. g4 Qh4#", "1. e4 -- 2. Ke2"].map(review);
    let journal = Journal::open(&path, "a").unwrap();
    journal.record(&reviews[0]).unwrap();
    let first_end = fs::read(&path).unwrap().len();
    journal.record(&reviews[1]).unwrap();
    assert!(matches!(Journal::open(&path, "a"), Err(JournalError::InUse)));
    drop(journal);

    let whole = fs::read(&path).unwrap();
    for end in first_end..whole.len() {
        fs::write(&path, &whole[..end]).unwrap();
        let journal = Journal::open(&path, "a").unwrap();
        assert_eq!(journal.find(reviews[0].game()).as_ref(), Some(&reviews[0]));
        assert_eq!(journal.find(reviews[1].game()), None);
        journal.record(&reviews[1]).unwrap();
        assert_eq!(fs::read(&path).unwrap(), whole);
    }
    assert_eq!(
        Journal::open(&path, "a").unwrap().find(reviews[1].game()).as_ref(),
        Some(&reviews[1])
    );
}

#[test]
fn any_other_file_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    for (text, cause) in [
        ("1. e4 *".to_owned(), "a PGN file"),
        (FIXTURE.replace("depth 4", "depth 5"), "made with \"depth 5\""),
        (FIXTURE.replace("\"version\":1", "\"version\":2"), "version 2"),
        (FIXTURE.replace("\"moves\"", "moves"), "line 2 is damaged"),
    ] {
        fs::write(&path, &text).unwrap();
        let error = Journal::open(&path, "depth 4").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}
