//! The games of a shard can be replayed, and packed again.
#![no_main]

use tabiya_fuzz::seal;
use tabiya_train::shard::Shard;

const JOB_OFFSET: usize = 40;

/// Makes the length of the records and both checksums right.
fn sealed(file: &[u8]) -> Option<Vec<u8>> {
    let job_bytes = u32::from_le_bytes(*file.get(36..)?.first_chunk()?);
    let job_end = JOB_OFFSET + job_bytes as usize;
    let record_bytes = u32::try_from(file.len().checked_sub(job_end + 4)?).ok()?;
    let mut sealed = file.to_vec();
    sealed[28..32].copy_from_slice(&record_bytes.to_le_bytes());
    seal(&mut sealed, job_end + 4..file.len(), 32);
    seal(&mut sealed, 0..job_end, job_end);
    Some(sealed)
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let read = |file: &[u8]| Shard::from_bytes(file).ok();
    let Some(shard) = read(file).or_else(|| read(&sealed(file)?)) else { return };
    let job = shard.header().job.clone();
    let records: Vec<_> = shard.into_records().flatten().collect();
    assert!(records.iter().all(|record| record.labelled().count() == record.scored()));
    let again = Shard::new(job, 0, &records).unwrap().into_records().map(Result::unwrap);
    assert_eq!(again.collect::<Vec<_>>(), records);
});
