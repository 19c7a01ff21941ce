//! The weights file.

use std::fs;

use proptest::prelude::*;
use tabiya_hce::{LoadError, Weight, Weights};

use crate::support::{seeded, weights_within};

const EMBEDDED: &str = include_str!("../../weights.txt");

fn load(bytes: &[u8]) -> Result<Weights, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.txt");
    fs::write(&path, bytes).unwrap();
    Weights::load(path)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn weights_survive_writing_and_reading(weights in weights_within(Weight::LIMIT)) {
        prop_assert_eq!(weights.to_string().parse(), Ok(weights));
    }

    #[test]
    fn a_truncated_file_is_refused(length in 0..EMBEDDED.trim_end().len()) {
        prop_assert!(EMBEDDED[..length].parse::<Weights>().is_err());
    }

    #[test]
    fn damage_is_refused_or_changes_one_weight(at in 0..EMBEDDED.len(), damage: char) {
        let mut text = EMBEDDED.to_owned();
        text.replace_range(at..=at, &damage.to_string());
        if let Ok(damaged) = text.parse::<Weights>() {
            let intact = Weights::default();
            prop_assert!((0..Weights::COUNT).filter(|&i| damaged.get(i) != intact.get(i)).count() <= 1);
        }
    }
}

#[test]
fn the_embedded_file_is_as_the_writer_leaves_it() {
    assert!(Weights::default().to_string().lines().eq(EMBEDDED.lines()));
}

#[test]
fn editors_habits_do_not_matter() {
    let marked = format!("\u{feff}{}", EMBEDDED.replace('\n', "\r\n"));
    for bytes in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        EMBEDDED.replace('\n', "\r").into_bytes(),
        EMBEDDED.replace('/', " /\t").replace(" = [ ", "=[").replace(" ]", "]").into_bytes(),
        EMBEDDED.replace(' ', "\u{a0}").replace("/-", "/\u{2212}").into_bytes(),
        EMBEDDED.to_uppercase().into_bytes(),
        [b"# caf\xe9\n\n", EMBEDDED.as_bytes()].concat(),
    ] {
        assert_eq!(load(&bytes).unwrap(), Weights::default());
    }
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    for (text, message) in [
        ("", "line 1: not a Tabiya weights file, which starts with \"tabiya-hce 1\""),
        (
            "\ntabiya-hce 2",
            "line 2: the weights are of version 2, but this program reads version 1",
        ),
        ("tabiya-hce one", "line 1: expected a version number, found \"one\""),
    ] {
        assert_eq!(text.parse::<Weights>().unwrap_err().to_string(), message);
    }
    for (body, cause) in [
        ("tempi = [ 1/2 ]", "there is no term called \"tempi\""),
        ("pin = [ 1/2 ] pin = [ 1/2 ]", "pin is given twice"),
        ("pin = [ 1/2 ]\n", "the text ends without material; every term must be given"),
        ("pin = [ 1/2 3/4 ]", "pin has 2 weights instead of 1"),
        ("pin = [ ]", "pin has 0 weights instead of 1"),
        ("pin = [ 1/-4001 ]", "-4001 is outside -4000 to 4000"),
        ("pin = [ 99999999999999999999/0 ]", "99999999999999999999 is outside -4000 to 4000"),
        ("pin = [ 1,000/2 ]", "expected a whole number or \"]\", found \"1,000\""),
        ("pin = [ 1/2.5 ]", "expected a whole number, found \"2.5\""),
        ("pin = [ 1/--2 ]", "expected a whole number, found \"--2\""),
        ("pin = [ 1 2 ]", "expected \"/\" and an endgame value, found \"2\""),
        ("pin = 1/2", "expected \"[\" before the weights, found \"1\""),
        ("pin = [ 1/2", "expected a whole number or \"]\", but the text ends"),
    ] {
        let error = format!("tabiya-hce 1\r\n# note\n\r\n{body}").parse::<Weights>().unwrap_err();
        assert_eq!(error.to_string(), format!("line 4: {cause}"));
    }
}

#[test]
fn a_refused_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let absent = Weights::load(folder.path().join("weights.txt")).unwrap_err();
    let huge = load(&vec![b' '; Weights::MAX_FILE_BYTES as usize + 1]).unwrap_err();
    let binary = load(&[0x89, 0, 0xff, 7]).unwrap_err();
    assert!(matches!(absent, LoadError::Read { .. }));
    assert!(Weights::load(std::env::temp_dir()).unwrap_err().to_string().contains("not a file"));
    assert!(huge.to_string().contains("limit of 1 MiB"));
    assert!(matches!(binary, LoadError::Parse { .. }));
    let model = load(include_bytes!("../../../../fixtures/logistic-v1.json")).unwrap_err();
    assert!(model.to_string().contains("logistic model"), "{model}");
    for error in [absent, huge, binary, model] {
        assert!(error.to_string().contains("weights.txt"), "{error}");
    }
}

#[test]
fn version_1_still_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/weights-v1.txt");
    let rook_file = Weights::indices("rook_file").unwrap().start;
    assert_eq!(
        Weights::load(path).unwrap().get(rook_file),
        Some(Weight { middlegame: 15, endgame: 5 })
    );
}
