//! Shards as bulletformat, for trainers that run on a graphics card.

use std::io::{self, Write};

use crate::sample::Sample;
use crate::shard::ShardSet;

/// Writes a 32-byte bulletformat record for each position that has a result and a
/// [target](crate::shard::Labelled::target), in the order of the games. Returns how many.
///
/// # Errors
///
/// If a shard cannot be read, with its [`ShardError`](crate::shard::ShardError) as the cause, or
/// `output` cannot be written.
pub fn export_bullet(shards: &ShardSet, output: &mut dyn Write) -> io::Result<u64> {
    let mut written = 0;
    for record in shards.records() {
        let record = record.map_err(io::Error::other)?;
        let labelled = record.labelled().filter(|labelled| labelled.result.is_some());
        for sample in labelled.filter_map(|labelled| Sample::new(&labelled)) {
            output.write_all(&sample.0)?;
            written += 1;
        }
    }
    Ok(written)
}
