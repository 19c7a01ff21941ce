use std::{env, fs};

use tabiya_eval::TableResult::Win;

use super::solver::ROOK;
use super::{folder_with, position, problems};
use crate::Tablebases;

#[test]
fn several_folders_with_spaces_and_a_missing_one() {
    let wdl =
        folder_with(&[("KRvK.rtbw", &ROOK.wdl), ("._KRvK.rtbw", b"x"), ("checksums.md5", b"x")]);
    let dtz = folder_with(&[("krvk.RTBZ", &ROOK.dtz_in_moves)]);
    let missing = wdl.path().join("not here");
    let tables =
        Tablebases::open(env::join_paths([wdl.path(), &missing, "".as_ref(), dtz.path()]).unwrap());

    assert_eq!((tables.max_men(), tables.wdl_count(), tables.dtz_count()), (3, 1, 1));
    assert_eq!(
        tables.distance(&position("k7/8/1K6/8/8/8/8/7R w - - 0 1")).map(|d| (d.result, d.plies)),
        Ok((Win, 1))
    );
    let problems = problems(&tables);
    assert_eq!(problems.len(), 1);
    assert!(problems[0].starts_with(&format!("cannot read {}: ", missing.display())));
}

#[test]
fn quotes_and_spaces_around_a_folder_are_ignored() {
    let folder = folder_with(&[("KRvK.rtbw", &ROOK.wdl)]);
    assert_eq!(Tablebases::open(format!(" \"{}\" ", folder.path().display())).wdl_count(), 1);
}

#[test]
fn no_folders_is_no_problem() {
    let tables = Tablebases::open("");
    assert_eq!((tables.max_men(), problems(&tables).len()), (0, 0));
}

#[test]
fn unusable_entries_are_named() {
    let folder = folder_with(&[("KRvK (1).rtbw", &ROOK.wdl), ("KRvK.rtbz", &ROOK.dtz_in_moves)]);
    let subfolder = folder.path().join("KQvK.rtbw");
    fs::create_dir(&subfolder).unwrap();
    let tables = Tablebases::from_folders([folder.path(), &subfolder]);

    let expected = [
        "not the kind of Syzygy table",
        "its name is not",
        "holds no Syzygy tables",
        ".rtbw file is missing",
    ];
    let problems = problems(&tables);
    assert_eq!((tables.max_men(), problems.len()), (0, expected.len()));
    for (problem, expected) in problems.iter().zip(expected) {
        assert!(problem.contains(expected), "{problem}");
    }
}
