//! Files of experience, ours and those that we import, give only legal moves.
#![no_main]

use std::fs;
use std::num::NonZeroU16;

use tabiya_board::Position;
use tabiya_experience::{Store, shashchess};
use tabiya_fuzz::seal;

const HEADER_BYTES: usize = 40;
const RECORD_BYTES: usize = 26;
const PAWN: NonZeroU16 = NonZeroU16::new(208).unwrap();

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(contents) = shashchess::read(file, PAWN) {
        shashchess::write(contents.records, PAWN, Vec::new()).unwrap();
    }

    let mut sealed = file.to_vec();
    seal(&mut sealed, 0..HEADER_BYTES - 4, HEADER_BYTES - 4);
    for start in (HEADER_BYTES..file.len()).step_by(RECORD_BYTES) {
        seal(&mut sealed, start..start + RECORD_BYTES - 4, start + RECORD_BYTES - 4);
    }
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    for file in [file, &sealed] {
        fs::write(&path, file).unwrap();
        let Ok(store) = Store::open_read_only(&path) else { continue };
        let (table, start) = (store.table(), Position::start());
        assert!(table.moves(&start).iter().all(|entry| start.play(entry.mv).is_ok()));
        let _ = table.statistics();
        shashchess::write(table.records().iter().copied(), PAWN, Vec::new()).unwrap();
    }
});
