//! One process and its file: damage, other kinds of file, pruning and failed writes.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use tabiya_eval::Score;
use tabiya_experience::{ErrorKind, Finding, Occasion, Retention, Store};

use crate::{
    FRAME, HEADER, config, events, game, journals, learner, mv, place, play, record, records,
    saved, search,
};

#[test]
fn nothing_is_written_before_there_is_something_to_write() {
    let (folder, path) = place();
    let mut learner = learner(&path);
    learner.catch_up();
    learner.end_game(None);
    learner.settings.read_only = true;
    play(&mut learner, "e4:40 e5 Nf3:900");
    learner.end_game(None);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    assert!(Store::open_read_only(&path).is_err() && Store::open(path.join("below")).is_err());
}

#[test]
fn other_files_are_refused_by_name_and_left_alone() {
    let (folder, path) = place();
    let theirs = [&[7; 8][..], &[9, 0, 0, 0], &[0; 4], &[1, 2], &[0; 6]].concat();
    let newer = [&b"TabiyaXP\x02\0\0\0"[..], &[1; 60]].concat();
    Store::open(&path).unwrap().merge(&records(0..3)).unwrap();
    let archive = [&[0; 512][..], &fs::read(&path).unwrap()].concat();
    for (bytes, cause) in [
        (&b"1. e4 e5 *"[..], "not a Tabiya experience file"),
        (&archive, "not a Tabiya experience file"),
        (&theirs, "tabiya experience import"),
        (&newer, "version 2"),
    ] {
        fs::write(&path, bytes).unwrap();
        let message = Store::open(&path).unwrap_err().to_string();
        assert!(message.contains("my table: ") && message.contains(cause), "{message}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
    assert!(matches!(Store::open(&folder).unwrap_err().kind, ErrorKind::NotAFile));
}

#[test]
fn a_file_cut_anywhere_keeps_its_whole_records_and_takes_more() {
    let (_folder, path) = place();
    Store::open(&path).unwrap().merge(&records(0..3)).unwrap();
    let bytes = fs::read(&path).unwrap();
    for length in 0..bytes.len() {
        fs::write(&path, &bytes[..length]).unwrap();
        let (mut store, body) = (Store::open(&path).unwrap(), length.saturating_sub(HEADER));
        let torn = if length < HEADER { length } else { body % FRAME };
        assert_eq!(store.damage().map_or(0, |damage| damage.bytes as usize), torn);
        store.merge(&records(9..10)).unwrap();
        assert_eq!(saved(&path), [records(0..(body / FRAME) as u64), records(9..10)].concat());
        assert_eq!(Store::open(&path).unwrap().damage(), None);
    }
}

#[test]
fn a_compacted_file_that_is_cut_between_records_says_so() {
    let (_folder, path) = place();
    let mut store = Store::open(&path).unwrap();
    store.merge(&records(0..5)).unwrap();
    store.compact(Retention::default()).unwrap();
    fs::write(&path, &fs::read(&path).unwrap()[..HEADER + 2 * FRAME]).unwrap();
    let damage = Store::open(&path).unwrap().damage().unwrap();
    assert_eq!([damage.offset, damage.bytes], [HEADER + 2 * FRAME, 3 * FRAME].map(|n| n as u64));
}

#[test]
fn an_impossible_version_is_damage_and_costs_no_record() {
    let (_folder, path) = place();
    Store::open(&path).unwrap().merge(&records(0..3)).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    bytes[8..16].fill(0xff);
    fs::write(&path, bytes).unwrap();
    assert!(Store::open(&path).unwrap().damage().is_some());
    assert_eq!(saved(&path), records(0..3));
}

#[test]
fn on_a_clock_the_cap_waits_for_the_end_of_the_game() {
    let (_folder, path) = place();
    Store::open(&path).unwrap().merge(&records(0..200)).unwrap();
    let (mut learner, start) = (learner(&path), game(""));
    learner.settings.max_bytes = Some(4000);
    let second = Duration::from_secs(1);
    let clock = Occasion::Clock { remaining: second, increment: second, moves_to_go: None };
    let plan = learner.plan(&start, clock, &[]);
    learner.record(&start, &plan, &[Finding::new(&[mv(&start, "e4")], Score::ZERO, 9)], second);
    learner.end_game_on_clock(None);
    assert_eq!(saved(&path).len(), 201);
    learner.end_game(None);
    assert!(fs::metadata(&path).unwrap().len() <= 3000);
}

#[test]
fn pruning_keeps_the_deep_the_played_and_the_new() {
    let (_folder, path) = place();
    let mut played = record(1, 5);
    played.entry.games = 3;
    let all = [played, record(2, 20), record(3, 10), record(4, 10), record(5, 10), record(6, 2)];
    let (mut store, mut retention) = (Store::open(&path).unwrap(), Retention::default());
    store.merge(&all).unwrap();
    retention.min_depth = 3;
    store.compact(retention).unwrap();
    assert_eq!(saved(&path), all[..5]);
    retention.max_bytes = Some((HEADER + 3 * FRAME + 5) as u64);
    store.compact(retention).unwrap();
    assert_eq!(saved(&path), [all[0], all[1], all[4]]);
    assert_eq!(store.table().statistics().positions, 3);
}

#[test]
fn a_learner_keeps_its_file_under_the_cap_and_free_of_waste() {
    let (_folder, path) = place();
    let mut store = Store::open(&path).unwrap();
    for depth in 1..4 {
        store.merge(&(0..1000).map(|number| record(number, depth)).collect::<Vec<_>>()).unwrap();
    }
    let mut learner = learner(&path);
    learner.end_game(None);
    assert_eq!(fs::metadata(&path).unwrap().len() as usize, HEADER + 1000 * FRAME);

    learner.settings.max_bytes = Some(4000);
    search(&mut learner, &game(""), "e4", Score::ZERO, 9);
    assert!(events(&mut learner).contains("dropped 888 records"));
    assert!(fs::metadata(&path).unwrap().len() <= 3000);
    assert_eq!(learner.store().table().moves(game("").position()).len(), 1);
}

#[test]
fn what_could_not_be_written_is_told_once_and_written_later() {
    let (_folder, path) = place();
    fs::write(path.with_added_extension("work"), "in the way").unwrap();
    let mut learner = learner(&path);
    learner.settings.backup = None;
    play(&mut learner, "e4:40 e5 Nf3:30");
    let told = events(&mut learner);
    assert!(told.starts_with("failed: ") && told.lines().count() == 1, "{told}");
    fs::remove_file(path.with_added_extension("work")).unwrap();
    learner.end_game(None);
    assert_eq!((saved(&path).len(), journals(&path).len()), (2, 0));
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn damage_costs_only_the_records_that_it_touches(
        at in 0..HEADER + 19 * FRAME,
        removed in 0..60_usize,
        inserted in prop::collection::vec(any::<u8>(), 0..60),
    ) {
        // With these bytes gone or changed, a file may claim to be of a newer version.
        prop_assume!(!(8..12).contains(&at));
        // What comes before a whole table makes it a part of another file.
        prop_assume!(at + removed > 0);
        let (_folder, path) = place();
        let all = records(0..22);
        Store::open(&path).unwrap().merge(&all).unwrap();
        let mut bytes = fs::read(&path).unwrap();
        bytes.splice(at..at + removed, inserted);
        fs::write(&path, &bytes).unwrap();

        let mut store = Store::open(&path).unwrap();
        let found = store.table().records().to_vec();
        for (start, record) in (HEADER..).step_by(FRAME).zip(&all) {
            prop_assert!(found.contains(record) || (at < start + FRAME && start < at + removed));
        }
        prop_assert!(found.iter().all(|record| all.contains(record)));

        store.merge(&records(30..31)).unwrap();
        store.compact(Retention::default()).unwrap();
        prop_assert_eq!((saved(&path), store.damage()), ([found, records(30..31)].concat(), None));
    }

    #[test]
    fn stores_that_take_turns_agree_with_a_map(
        turns in prop::collection::vec((0..3_usize, 0..12_u64, 0..30_u32), 1..40),
    ) {
        let (_folder, path) = place();
        let mut stores = [(); 3].map(|()| Store::open(&path).unwrap());
        let mut deepest = BTreeMap::new();
        for (store, number, depth) in turns {
            let record = record(number, depth);
            stores[store].merge(&[record]).unwrap();
            deepest.entry(record.key).and_modify(|d| *d = depth.max(*d)).or_insert(depth);
            if depth < 2 {
                stores[store].compact(Retention::default()).unwrap();
            }
            let table = stores[store].table();
            let found = table.records().iter().map(|r| (r.key, u32::from(r.entry.depth)));
            prop_assert_eq!(&found.collect::<BTreeMap<_, _>>(), &deepest);
        }
        prop_assert_eq!(saved(&path).len(), deepest.len());
    }
}

#[test]
fn any_flipped_bit_is_reported_and_costs_at_most_one_record() {
    let (_folder, path) = place();
    Store::open(&path).unwrap().merge(&records(0..3)).unwrap();
    let bytes = fs::read(&path).unwrap();
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        fs::write(&path, damaged).unwrap();
        let store = Store::open(&path).unwrap();
        let expected = if bit / 8 < HEADER { (3, HEADER) } else { (2, FRAME) };
        assert_eq!(
            (store.table().records().len(), store.damage().unwrap().bytes as usize),
            expected
        );
    }
}
