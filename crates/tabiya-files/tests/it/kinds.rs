use tabiya_files::FileKind;

#[test]
fn every_fixture_is_named() {
    for (name, kind) in [
        ("bandit-v1.json", FileKind::Bandit),
        ("bandit-v2.json", FileKind::Bandit),
        ("experience/version-1.experience", FileKind::Experience),
        ("experience/version-1.game", FileKind::Journal),
        ("human-v1.human", FileKind::HumanModel),
        ("knn-book-v1.json", FileKind::KnnBook),
        ("logistic-v1.json", FileKind::LogisticModel),
        ("network-v1.nnue", FileKind::Network),
        ("pgn/cases.jsonl", FileKind::JsonLines),
        ("pgn/club.pgn", FileKind::Pgn),
        ("pgn/club.pgn.gz", FileKind::Compressed("gzip")),
        ("pgn/club.pgn.xz", FileKind::Compressed("xz")),
        ("pgn/club.pgn.zst", FileKind::Compressed("zstd")),
        ("play-v1.json", FileKind::PageState),
        ("review-journal-v1.jsonl", FileKind::ReviewJournal),
        ("training/human-version-1.checkpoint", FileKind::HumanCheckpoint),
        ("training/version-1.checkpoint", FileKind::Checkpoint),
        ("training/version-1.shard", FileKind::Shard),
        ("weights-v1.txt", FileKind::HceWeights),
    ] {
        let path = format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(FileKind::of_file(path), Some(kind), "{name}");
    }
}

#[test]
fn text_is_named_in_any_encoding() {
    for (text, kind) in [
        ("{A comment first} \n1. e4 *", FileKind::Pgn),
        ("{\"A quotation\"}\n1. e4 *", FileKind::Pgn),
        ("\r\n[Event \"?\"]", FileKind::Pgn),
        ("# A suite\n4k3/8/8/8/8/8/8/4K2R w K - bm O-O;", FileKind::Epd),
        ("PuzzleId,FEN,Moves", FileKind::PuzzleCsv),
        ("00008,4k3/8/8/8/8/8/8/4K2R w K - 0 1,e1g1 e8e7,1500", FileKind::PuzzleCsv),
        ("{\n  \"a\": 1\n}", FileKind::Json),
        ("[{\"a\": 1}]", FileKind::Json),
        ("<?xml version=\"1.0\"?><svg/>", FileKind::Svg),
        ("<!DOCTYPE html><HTML><svg/>", FileKind::Html),
        ("Dear reader", FileKind::Text),
    ] {
        let utf16: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(FileKind::of(text.as_bytes()), Some(kind), "{text}");
        assert_eq!(FileKind::of(&utf16), Some(kind), "{text}");
    }
}

#[test]
fn a_polyglot_book_is_told_from_other_bytes() {
    let entry = |key: u64| (u128::from(key) << 64 | 0x031c_0001 << 32).to_be_bytes();
    assert_eq!(FileKind::of(&[entry(5), entry(9)].concat()), Some(FileKind::Polyglot));
    assert_eq!(FileKind::of(&[entry(9), entry(5)].concat()), None);
    assert_eq!(FileKind::of(&[0; 64]), None);
    assert_eq!(FileKind::of(b""), None);
}
