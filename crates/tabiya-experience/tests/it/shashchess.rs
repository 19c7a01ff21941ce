//! The files of ShashChess and BrainLearn.

use std::num::NonZeroU16;
use std::path::Path;
use std::{env, fs};

use proptest::prelude::*;
use tabiya_board::{Game, Key, Move, Position};
use tabiya_eval::{Guide, Score};
use tabiya_experience::shashchess::{self, ReadError};
use tabiya_experience::{Entry, Occasion, Record, Store};

use crate::{config, game, learner, mv, place};

const PAWN: NonZeroU16 = NonZeroU16::new(208).unwrap();
const START: u64 = 0x8f8f_01d4_562f_59fb;

fn theirs(key: u64, depth: i32, score: i32, mv: u16) -> Vec<u8> {
    let rest = [depth, score, mv.into(), 100].map(i32::to_le_bytes);
    [&key.to_le_bytes(), rest.as_flattened()].concat()
}

#[test]
fn each_dialect_is_found_and_recalled() {
    let ending = "8/8/8/4k3/8/8/4P3/4K2R w - - 22 60";
    let castling = "r3k2r/8/8/8/8/8/8/R3K2R b Kq - 0 1";
    for (fen, key, bits, san) in [
        (ending, 0xbfb9_a74f_06a8_2822, 0x031c, "e4"),
        (ending, 0xd3ee_c8e3_4555_285e, 0x031c, "e4"),
        (ending, 0xb406_96a7_e59d_27c7, 0x031c, "e4"),
        (castling, 0x1964_ba51_4e14_80cc, 0xcf38, "O-O-O"),
        (castling, 0xd610_3cc7_bdeb_da8d, 0xcf38, "O-O-O"),
    ] {
        let (_folder, path) = place();
        let contents = shashchess::read(&*theirs(key, 27, -104, bits), PAWN).unwrap();
        Store::open(&path).unwrap().merge(&contents.records).unwrap();

        let (mut learner, known) = (learner(&path), Game::from(fen.parse::<Position>().unwrap()));
        let mut guide = learner.guide();
        learner.plan(&game(""), Occasion::Fixed, &[]);
        guide.advise_root(&game(""), &mut []);
        let recalled = guide.recall(known.position()).unwrap();
        assert_eq!(
            (recalled.mv, recalled.score, recalled.depth),
            (mv(&known, san), Score::cp(-50), 27)
        );
    }
}

#[test]
fn placeholders_and_damage_are_counted_and_other_files_refused() {
    let good = [102, 31_997, -31_750].map(|score| theirs(START, 9, score, 0x031c)).concat();
    let bytes =
        [good, theirs(START, 0, 32_002, 0x0195), theirs(START, -7, 0, 1), vec![1; 5]].concat();
    let contents = shashchess::read(&*bytes, PAWN).unwrap();
    let scores: Vec<_> = contents.records.iter().map(|record| record.entry.score).collect();
    assert_eq!(scores, [Score::cp(49), Score::mate_in(3), -Score::table_win_in(3)]);
    assert_eq!((contents.placeholders, contents.damaged), (1, 2));
    for other in [&b"[Event \"Not experience\"]\n\n1. e4 e5 *\n"[..], &[0; 48]] {
        assert!(matches!(shashchess::read(other, PAWN), Err(ReadError::Foreign)));
    }
}

#[test]
fn an_export_has_their_layout() {
    let entry = Entry::new(mv(&game(""), "e4"), Score::mate_in(5), 27);
    let mut alternative = entry;
    alternative.is_best = false;
    let (records, mut bytes) =
        ([entry, alternative].map(|entry| Record { key: Key(START), entry }), Vec::new());
    assert_eq!(shashchess::write(records, PAWN, &mut bytes).unwrap(), 1);
    assert_eq!(bytes, theirs(START, 27, 31_995, 0x031c));
}

#[test]
#[ignore = "reads the public data"]
fn a_brainlearn_file_imports() {
    let file =
        Path::new(&env::var_os("TABIYA_DATA").unwrap()).join("experience/brainlearn-2023.exp");
    let contents = shashchess::read(fs::File::open(file).unwrap(), PAWN).unwrap();
    assert_eq!(
        (contents.records.len() as u64 + contents.placeholders, contents.damaged),
        (1181, 0)
    );
    let (_folder, path) = place();
    Store::open(&path).unwrap().merge(&contents.records).unwrap();
    let plan = learner(&path).plan(&game(""), Occasion::Fixed, &[]);
    let memory = plan.overrule(Score::ZERO, 12).unwrap();
    assert!(memory.depth >= 27 && game("").position().is_legal(memory.line[0]));
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn an_export_reads_back(
        key in 1..u64::MAX,
        depth in 1..=255_u32,
        score in prop_oneof![
            (-7000..7000).prop_map(Score::cp),
            (1..200_u32).prop_map(Score::mated_in),
            (1..200_u32).prop_map(Score::table_win_in),
        ],
        pawn in 100..=400_u16,
    ) {
        let (entry, mut bytes) = (Entry::new(Move::from_bits(0x7c38).unwrap(), score, depth), Vec::new());
        let pawn = NonZeroU16::new(pawn).unwrap();
        shashchess::write([Record { key: Key(key), entry }], pawn, &mut bytes).unwrap();
        let back = shashchess::read(&*bytes, pawn).unwrap().records[0];
        prop_assert_eq!((back.key.0, back.entry.mv, back.entry.score, back.entry.depth), (key, entry.mv, score, entry.depth));
    }
}
