use std::fs;

use proptest::prelude::*;
use tabiya_board::{GameResult, Position};
use tabiya_eval::Score;
use tabiya_files::FileKind;
use tabiya_train::shard::{FormatError, Job, Record, RecordError, Shard, ShardSet};

use crate::support::{fixture, random_game, save, seeded};

fn unpack(bytes: &[u8]) -> Result<Vec<Record>, FormatError> {
    Shard::from_bytes(bytes)?.into_records().collect()
}

fn pack(records: &[Record]) -> Vec<u8> {
    Shard::new(Job::new("test").with("seed", 7), 1 << 40, records).unwrap().to_bytes()
}

fn record(fen: &str, plies: &[(&str, Option<Score>)]) -> Record {
    let mut record = Record::new(fen.parse().unwrap());
    for &(san, score) in plies {
        record.push(record.end().parse_san(san).unwrap(), score).unwrap();
    }
    record
}

/// Between them these use every code and flag of the format.
fn examples() -> Vec<Record> {
    let plies = [("exd6", Some(Score::cp(-35))), ("O-O", None), ("O-O-O", Some(Score::mate_in(5)))];
    let mut game = record("r3k2r/8/8/3pP3/8/8/8/R3K2R w Qk d6 0 31", &plies);
    (game.result, game.adjudicated) = (Some(GameResult::WhiteWins), true);
    let mut single = record("7k/8/8/8/8/8/p7/6K1 b - - 0 60", &[("a1=N", Some(Score::ZERO))]);
    (single.result, single.same_game) = (Some(GameResult::Draw), true);
    vec![game, single, record("7k/8/8/8/8/8/R7/6K1 w - - 99 300", &[])]
}

/// Replaces the records of a shard and mends both checksums, as a faulty writer would.
fn forge(mut bytes: Vec<u8>, edit: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let header = bytes.len() - Shard::from_bytes(&bytes).unwrap().header().body_bytes as usize;
    edit(&mut bytes[header..]);
    let checksum = crc32fast::hash(&bytes[header..]);
    bytes[32..36].copy_from_slice(&checksum.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[..header - 4]);
    bytes[header - 4..header].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn games_and_each_of_their_positions_round_trip(seed: u64) {
        let game = random_game(seed);
        let mut records: Vec<_> = game.positions().map(Record::new).collect();
        records.push(game);
        prop_assert_eq!(unpack(&pack(&records)).unwrap(), records);
    }

    #[test]
    fn forged_records_are_refused_or_are_chess(edits: [(prop::sample::Index, u8); 2]) {
        let bytes = forge(pack(&examples()), |body| {
            for (place, byte) in edits {
                *place.get_mut(body) = byte;
            }
        });
        for record in unpack(&bytes).unwrap_or_default() {
            for (position, &(mv, _)) in record.positions().zip(record.plies()) {
                prop_assert!(position.legal_moves().contains(&mv));
            }
        }
    }
}

#[test]
fn version_1_is_read_and_written_as_the_fixture_has_it() {
    let bytes = fs::read(fixture("version-1.shard")).unwrap();
    assert_eq!(unpack(&bytes).unwrap(), examples());
    assert_eq!(pack(&examples()), bytes);
    let header = Shard::from_bytes(&bytes).unwrap().header().clone();
    assert_eq!((header.number, header.records, header.positions), (1 << 40, 3, 3));
    assert_eq!(header.job.to_string(), "test, seed 7");
}

#[test]
fn a_labelled_position_takes_at_most_34_bytes() {
    let single = record(&Position::start().to_string(), &[("e4", Some(Score::ZERO))]);
    assert_eq!(pack(&[single]).len() - pack(&[]).len(), 34);
}

#[test]
fn every_changed_bit_and_every_cut_is_noticed() {
    let bytes = pack(&examples());
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Shard::from_bytes(&damaged).is_err(), "bit {bit}");
    }
    for length in 8..bytes.len() {
        assert!(matches!(unpack(&bytes[..length]), Err(FormatError::Truncated)), "{length}");
    }
    assert!(matches!(unpack(&[&bytes[..], b"\n"].concat()), Err(FormatError::Damaged(_))));
}

#[test]
fn other_files_and_newer_versions_are_refused_by_name() {
    assert!(matches!(unpack(b"[Event \"?\"]"), Err(FormatError::Foreign(Some(FileKind::Pgn)))));
    assert!(matches!(unpack(b"TABSHARD\x02\0\0\0"), Err(FormatError::Version(2))));
}

#[test]
fn an_illegal_move_is_refused_with_its_place() {
    let bytes = forge(pack(&examples()[..2]), |body| body[body.len() - 3] ^= 1);
    assert_eq!(unpack(&bytes).unwrap_err().to_string(), "record 2: the move at ply 1 is illegal");

    let mut game = Record::new(Position::start());
    let e4 = game.end().parse_san("e4").unwrap();
    game.push(e4, None).unwrap();
    assert_eq!(game.push(e4, None), Err(RecordError::Move(2)));
}

#[test]
fn a_set_searches_below_a_folder_and_counts_copies_once() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    assert!(matches!(ShardSet::open(&[&inner]).unwrap_err().cause, FormatError::NoShards));

    save(&inner, 0, &examples());
    save(&inner, 1, &examples()[..1]);
    fs::write(inner.join("notes.txt"), "not a shard").unwrap();
    let set = save(folder.path(), 0, &examples());
    assert_eq!((set.headers().len(), set.positions(), set.records().count()), (2, 5, 4));
}

#[cfg(unix)]
#[test]
fn a_set_follows_links_to_folders_but_not_in_circles() {
    let (near, far) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    save(near.path(), 0, &[random_game(0)]);
    save(far.path(), 1, &[random_game(1)]);
    std::os::unix::fs::symlink(far.path(), near.path().join("far")).unwrap();
    std::os::unix::fs::symlink(near.path(), far.path().join("back")).unwrap();
    let expected = ["0.shard", "far/1.shard"].map(|name| near.path().join(name));
    assert_eq!(ShardSet::find(&[near.path()]).unwrap(), expected);
}

#[test]
fn only_quiet_positions_have_targets() {
    let scores = [4000, 10, 20, 30].map(|cp| Some(Score::cp(cp)));
    let plies = [
        ("Qd4", scores[0]),
        ("Re8+", Some(Score::mated_in(8))),
        ("Kf1", scores[1]),
        ("Ra8", scores[2].map(|score| -score)),
        ("Qxa7", scores[3]),
    ];
    let game = record("r5k1/p7/8/8/8/8/8/3QK3 w - - 0 1", &plies);
    let targets: Vec<_> = game.labelled().map(|labelled| labelled.target()).collect();
    assert_eq!(targets, [Some(1500), None, None, Some(-20), None]);
}
