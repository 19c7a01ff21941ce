use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use proptest::prelude::*;
use tabiya_eval::Guide;
use tabiya_eval::TableResult::Win;

use super::solver::ROOK;
use super::{folder_with, position, problems, seeded, tables_with, writer};
use crate::error::Problems;
use crate::file::TableFile;
use crate::material::{Kind, Material};
use crate::table::SyzygyTable;
use crate::verifier::Check;
use crate::{Damage, ProbeError, TableGuide, TableName, Tablebases, checksum, file};

const WON: &str = "8/8/8/5k2/8/8/8/R3K3 w - - 0 1";

fn rook_table(kind: Kind) -> TableName {
    TableName::new(Material::parse("KRvK").unwrap(), kind)
}

/// The same table, too long to be copied or to have its checksum checked on opening.
fn inflated(table: &[u8]) -> Vec<u8> {
    let mut bytes = table.to_vec();
    bytes.resize(file::MAX_COPIED as usize + 80, 0);
    writer::seal(&mut bytes);
    bytes
}

#[test]
fn each_kind_of_damage_is_named_once() {
    let mut flipped = ROOK.wdl.clone();
    flipped[1000] ^= 1;
    let mut cut_and_sealed = ROOK.wdl[..64 * 20 + 16].to_vec();
    writer::seal(&mut cut_and_sealed);
    let cases: [(&[u8], _); 6] = [
        (&[], Damage::Incomplete),
        (&ROOK.wdl[..1000], Damage::Incomplete),
        (&cut_and_sealed, Damage::Incomplete),
        (&ROOK.wdl[..64 * 20 + 16], Damage::Checksum),
        (&flipped, Damage::Checksum),
        (&ROOK.dtz_in_moves, Damage::Foreign),
    ];
    for (bytes, damage) in cases {
        let (tables, folder) = tables_with(&[("KRvK.rtbw", bytes)]);
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert!(tables.result(&position(WON)).is_err()));
            }
        });
        let path = folder.path().join("KRvK.rtbw");
        assert_eq!(
            problems(&tables),
            [format!("{} is not used: {damage}; download it again", path.display())]
        );
        assert_eq!(problems(&tables), [""; 0]);
    }
}

#[test]
fn a_renamed_table_is_not_believed() {
    let (tables, _folder) = tables_with(&[("KQvK.rtbw", &ROOK.wdl)]);
    assert!(matches!(
        tables.result(&position(&WON.replace('R', "Q"))),
        Err(ProbeError::Unusable(_))
    ));
    assert!(problems(&tables)[0].contains("does not hold the ending"));
}

#[test]
fn a_sound_copy_takes_over() {
    let mut damaged = ROOK.wdl.clone();
    damaged[100] ^= 1;
    let folders =
        [folder_with(&[("KRvK.rtbw", &damaged)]), folder_with(&[("KRvK.rtbw", &ROOK.wdl)])];
    let tables = Tablebases::from_folders(&folders);
    assert_eq!(tables.result(&position(WON)), Ok(Win));
    assert_eq!(problems(&tables).len(), 1);
}

#[test]
fn a_file_that_vanishes_or_shrinks_does_no_harm() {
    let (tables, folder) =
        tables_with(&[("KRvK.rtbw", &ROOK.wdl), ("KRvK.rtbz", &ROOK.dtz_in_moves)]);
    assert_eq!(tables.result(&position(WON)), Ok(Win));
    fs::write(folder.path().join("KRvK.rtbw"), "").unwrap();
    fs::remove_file(folder.path().join("KRvK.rtbz")).unwrap();
    assert_eq!(tables.result(&position(WON)), Ok(Win));
    assert_eq!(tables.distance(&position(WON)), Err(ProbeError::Unusable(rook_table(Kind::Dtz))));
    assert!(problems(&tables)[0].starts_with("cannot read"));
}

#[test]
fn a_large_table_is_mapped_and_retired_when_its_data_cannot_be_decoded() {
    let mut bytes = inflated(&ROOK.wdl);
    let (tables, _folder) = tables_with(&[("KRvK.rtbw", &bytes)]);
    assert_eq!(tables.result(&position(WON)), Ok(Win));

    bytes[2000..ROOK.wdl.len()].fill(0xff);
    writer::seal(&mut bytes);
    let (tables, _folder) = tables_with(&[("KRvK.rtbw", &bytes)]);
    let first_failure =
        ROOK.positions.iter().position(|(position, _)| tables.result(position).is_err());
    assert!(first_failure.is_some());
    assert_eq!(tables.result(&position(WON)), Err(ProbeError::Unusable(rook_table(Kind::Wdl))));
    assert!(problems(&tables)[0].contains("its data is damaged"));
}

#[test]
fn a_large_table_is_verified_to_its_last_chunk() {
    let sound = inflated(&ROOK.wdl);
    let last = sound.len() - checksum::LENGTH - 1;
    for changed in [None, Some(2000), Some(3 * checksum::CHUNK), Some(last), Some(last + 1)] {
        let mut bytes = sound.clone();
        if let Some(at) = changed {
            bytes[at] ^= 1;
        }
        let folder = folder_with(&[("KRvK.rtbw", &bytes)]);
        let file = Arc::new(TableFile::new(folder.path().join("KRvK.rtbw")));
        assert!(file.table(rook_table(Kind::Wdl), drop).is_some() && file.take_unverified());

        let problems = Problems::default();
        let mut check = Check::new(&file, &problems);
        while check.step().is_continue() {}
        assert_eq!(file.is_retired(), changed.is_some(), "{changed:?}");
        assert_eq!(problems.lock().len(), usize::from(changed.is_some()));
    }
}

#[test]
fn a_large_damaged_table_is_retired_in_the_background_and_a_sound_copy_takes_over() {
    let mut damaged = inflated(&ROOK.wdl);
    damaged[5 * checksum::CHUNK] ^= 1;
    let folders =
        [folder_with(&[("KRvK.rtbw", &damaged)]), folder_with(&[("KRvK.rtbw", &ROOK.wdl)])];
    let (alone, with_copy) =
        (Tablebases::from_folders(&folders[..1]), Tablebases::from_folders(&folders));
    let unusable = Err(ProbeError::Unusable(rook_table(Kind::Wdl)));
    for (tables, afterwards) in [(alone, unusable), (with_copy, Ok(Win))] {
        assert_eq!(tables.result(&position(WON)), Ok(Win));
        let start = Instant::now();
        while tables.retired_count() == 0 {
            assert!(start.elapsed() < Duration::from_mins(2), "the damage was not found");
            thread::sleep(Duration::from_millis(5));
        }
        assert_eq!(tables.result(&position(WON)), afterwards);
        assert!(
            matches!(&problems(&tables)[..], [only] if only.contains("checksum does not match"))
        );
        assert_eq!(TableGuide::new(Arc::new(tables)).revision(), 1);
    }
}

#[test]
fn the_checksum_of_many_chunks_depends_on_each() {
    let sum = |changed: usize| {
        let mut hasher = checksum::Hasher::default();
        (0..40).for_each(|chunk| hasher.add_chunk(&[u8::from(chunk == changed); 64]));
        hasher.finish()
    };
    assert!((0..40).all(|changed| sum(changed) != sum(40)));
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// Forging the checksum stands in for a large table whose check has yet to finish.
    #[test]
    fn changed_bytes_are_caught_and_even_if_not_cause_no_panic(
        which in 0..3_usize,
        at in prop_oneof![0..40_usize, 0..2000_usize, any::<usize>()],
        mask in 1..=255_u8,
    ) {
        let (mut bytes, kind) = match which {
            0 => (ROOK.wdl.clone(), Kind::Wdl),
            1 => (ROOK.dtz_in_moves.clone(), Kind::Dtz),
            _ => (ROOK.dtz_in_plies.clone(), Kind::Dtz),
        };
        let at = at % bytes.len();
        bytes[at] ^= mask;
        prop_assert!(SyzygyTable::new(&bytes, rook_table(kind)).is_err());

        writer::seal(&mut bytes);
        if let Ok(table) = SyzygyTable::new(&bytes, rook_table(kind)) {
            for (position, _) in ROOK.positions.iter().step_by(251) {
                let error = table.wdl(position).err().or(table.dtz(position, Win).err());
                prop_assert!(matches!(error, None | Some(Damage::Data)));
            }
        }
    }
}
