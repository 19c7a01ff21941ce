//! Several stores on one file. Each has its own handles, so they lock each other out as processes do.

use std::fs::{self, File};
use std::thread;

use tabiya_experience::{Retention, Store};

use crate::{events, learner, place, play, records, saved};

#[test]
fn writers_lose_nothing_to_each_other_or_to_compactions() {
    let (_folder, path) = place();
    thread::scope(|scope| {
        for writer in 0..4 {
            let mut store = Store::open(&path).unwrap();
            scope.spawn(move || {
                for number in 300 * writer..300 * (writer + 1) {
                    store.merge(&records(number..number + 1)).unwrap();
                    if number % 70 == 0 {
                        store.compact(Retention::default()).unwrap();
                    }
                }
            });
        }
    });
    let (mut found, mut expected) = (saved(&path), records(0..1200));
    found.sort_by_key(|record| record.key);
    expected.sort_by_key(|record| record.key);
    assert_eq!(found, expected);
}

#[test]
fn simultaneous_backups_all_count() {
    let (_folder, path) = place();
    thread::scope(|scope| {
        for _ in 0..4 {
            let mut learner = learner(&path);
            scope.spawn(move || {
                for _ in 0..10 {
                    play(&mut learner, "e4:400 e5 Nf3:500");
                    learner.end_game(None);
                }
            });
        }
    });
    assert!(saved(&path).iter().all(|record| record.entry.games == 40));
}

#[test]
fn a_reader_follows_writes_pruning_and_removal() {
    let (_folder, path) = place();
    let mut writer = Store::open(&path).unwrap();
    writer.merge(&records(0..2)).unwrap();
    let mut reader = Store::open_read_only(&path).unwrap();
    assert!(reader.merge(&records(0..1)).is_err());
    let mut seen = || reader.refresh().map(|()| reader.table().records().len()).unwrap();

    writer.merge(&records(2..5)).unwrap();
    assert_eq!(seen(), 5);
    let mut retention = Retention::default();
    retention.min_depth = 11;
    writer.compact(retention).unwrap();
    writer.merge(&records(7..9)).unwrap();
    assert_eq!(seen(), 2);
    fs::remove_file(&path).unwrap();
    writer.merge(&records(9..10)).unwrap();
    assert_eq!(seen(), 1);
}

#[test]
fn a_record_that_another_store_dropped_can_be_added_again() {
    let (_folder, path) = place();
    let mut store = Store::open(&path).unwrap();
    store.merge(&records(0..1)).unwrap();
    let mut retention = Retention::default();
    retention.min_depth = 11;
    Store::open(&path).unwrap().compact(retention).unwrap();
    store.merge(&records(0..1)).unwrap();
    assert_eq!(saved(&path), records(0..1));
}

#[test]
fn a_stuck_process_does_not_stop_play() {
    let (_folder, path) = place();
    let mut learner = learner(&path);
    play(&mut learner, "e4:40");
    let stuck = File::open(path.with_added_extension("work").join("write.lock")).unwrap();
    stuck.lock().unwrap();
    play(&mut learner, "d4:30 d5 c4:30");
    assert!(events(&mut learner).contains("another process keeps it locked"));
    stuck.unlock().unwrap();
    play(&mut learner, "c4:20");
    assert_eq!(saved(&path).len(), 4);
}

#[cfg(unix)]
#[test]
fn a_link_leads_to_the_same_file_and_survives_compaction() {
    let (folder, path) = place();
    let link = folder.path().join("link");
    std::os::unix::fs::symlink("my table", &link).unwrap();
    let mut store = Store::open(&link).unwrap();
    store.merge(&records(0..2)).unwrap();
    store.compact(Retention::default()).unwrap();
    assert!(link.is_symlink() && path.with_added_extension("work").is_dir());
    assert_eq!(saved(&path).len(), 2);
}
