//! Scoring positions that come from elsewhere: games, lists of positions, or older shards.
//!
//! ```
//! use tabiya_pgn::Input;
//! use tabiya_train::label::{self, Effort, Positions, Teacher};
//! use tabiya_train::{Player, Run};
//!
//! let mut positions = Positions::new(10_000, 0..u64::MAX)?;
//! let games = Input::new("1. e4 e5 1-0\n\n1. e4 c5 0-1".as_bytes());
//! positions.add_text(games, &mut |fault| eprintln!("{fault}"))?;
//! assert_eq!((positions.count(), positions.duplicates()), (4, 2));
//!
//! let folder = tempfile::tempdir()?;
//! let run = Run::new(folder.path(), positions.shards());
//! let teacher = Teacher::Own(Player::hce(Default::default()));
//! assert_eq!(label::label(&positions, &teacher, Effort::Depth(3), &run, &|_| {})?.positions, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod positions;
mod teacher;

pub use positions::{Positions, Skipped, SourceError};
pub use teacher::{Effort, Engine, Teacher};

use crate::run::{Made, Progress, Run, RunError};
use crate::shard::{Job, Record};

/// Scores the shards of `run` that its folder lacks, calling `report` at the start and after each.
///
/// The teacher starts afresh for each shard and keeps its table within it, so a shard's bytes do
/// not depend on threads or on other shards, provided that the teacher is itself repeatable.
///
/// # Errors
///
/// If the effort is out of range, `positions` lacks a shard of the run, the teacher fails, the
/// folder holds shards that are damaged or were made otherwise, or a shard cannot be written.
pub fn label(
    positions: &Positions,
    teacher: &Teacher,
    effort: Effort,
    run: &Run,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Progress, RunError> {
    effort.check()?;
    let mut job = Job::new("label")
        .with("release", env!("CARGO_PKG_VERSION"))
        .with("teacher", teacher.identity().map_err(RunError::Teacher)?)
        .with("effort", effort)
        .with("source", positions.identity())
        .with("shard-size", positions.shard_size());
    if let Some(signature) = teacher.signature(effort).map_err(RunError::Teacher)? {
        job = job.with(Job::SEARCH, signature);
    }
    let make = |shard| -> Made {
        let sources = positions.shard(shard).ok_or("its positions were not collected")?;
        let mut scorer = teacher.start(effort)?;
        let mut records: Vec<Record> = Vec::new();
        let mut game_is_open = false;
        for record in sources {
            run.interrupt.check()?;
            let mut record = record?;
            game_is_open &= record.same_game;
            let position = *record.start();
            let answer = scorer.score(&position).map_err(|cause| format!("{position}: {cause}"))?;
            if let Some(scored) = answer {
                record.push(scored.best_move, Some(scored.score))?;
                record.result = scored.exact.or(record.result);
                record.same_game = std::mem::replace(&mut game_is_open, true);
                records.push(record);
            }
        }
        if records.is_empty() {
            return Err("the teacher scored none of its positions".into());
        }
        Ok(records)
    };
    run.execute(&job, &make, report)
}
