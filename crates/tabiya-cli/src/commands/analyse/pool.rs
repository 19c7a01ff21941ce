//! Reviewing several games at once, with the results in order.

use std::collections::BTreeMap;
use std::iter::Enumerate;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use anyhow::Context;
use indicatif::ProgressBar;
use tabiya_analysis::{Estimate, Journal, Review};
use tabiya_human::Model;
use tabiya_search::STACK_SIZE;

use super::games::Job;
use super::reviewer::Reviewer;
use crate::{interrupt, output};

const POLL: Duration = Duration::from_millis(50);

pub(super) type Jobs = Box<dyn Iterator<Item = anyhow::Result<Job>> + Send>;

/// A review, with White's and Black's estimated ratings.
pub(super) struct Reviewed {
    pub(super) review: Review,
    pub(super) estimates: [Estimate; 2],
}

/// A job's place in the queue, and its review unless the engine failed. An error ends the run.
type Done = (usize, anyhow::Result<(Job, Option<Reviewed>)>);

struct Shared {
    jobs: Mutex<Enumerate<Jobs>>,
    journal: Option<Journal>,
    model: Model,
    bar: ProgressBar,
}

/// Hands each review to `take`. After an interruption that includes those whose turn has not come.
///
/// The threads are not waited for then, since one may be blocked on its input or its engine.
pub(super) fn run(
    jobs: Jobs,
    reviewers: Vec<Reviewer>,
    journal: Option<Journal>,
    bar: &ProgressBar,
    mut take: impl FnMut(&Job, &Reviewed) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (jobs, model) = (Mutex::new(jobs.enumerate()), Model::embedded());
    let shared = Arc::new(Shared { jobs, journal, model, bar: bar.clone() });
    let (sender, results) = mpsc::sync_channel(reviewers.len());
    let mut threads = Vec::new();
    for reviewer in reviewers {
        let (shared, sender) = (Arc::clone(&shared), sender.clone());
        threads.push(
            thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn(move || shared.work(reviewer, &sender))?,
        );
    }
    drop(sender);

    let mut deliver = |done: anyhow::Result<(Job, Option<Reviewed>)>| {
        let (job, review) = done?;
        review.map_or(Ok(()), |review| bar.suspend(|| take(&job, &review)))
    };
    let (mut waiting, mut turn) = (BTreeMap::new(), 0);
    loop {
        match results.recv_timeout(POLL) {
            Ok((index, done)) => drop(waiting.insert(index, done)),
            Err(RecvTimeoutError::Timeout) if interrupt::is_requested() => break,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                for thread in threads {
                    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
                }
                break;
            }
        }
        while let Some(done) = waiting.remove(&turn) {
            deliver(done)?;
            turn += 1;
        }
    }
    waiting.into_values().try_for_each(deliver)
}

impl Shared {
    fn work(&self, mut reviewer: Reviewer, results: &SyncSender<Done>) {
        while !interrupt::is_requested() {
            let next = self.jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
            let Some((index, job)) = next else { break };
            let done = job.and_then(|job| {
                let review = self.review(&job, &mut reviewer)?;
                let rate =
                    |review: Review| Reviewed { estimates: review.estimates(&self.model), review };
                Ok((job, review.map(rate)))
            });
            if results.send((index, done)).is_err() {
                break;
            }
        }
    }

    fn review(&self, job: &Job, reviewer: &mut Reviewer) -> anyhow::Result<Option<Review>> {
        if let Some(review) = self.journal.as_ref().and_then(|journal| journal.find(&job.record)) {
            self.bar.inc(review.positions().len() as u64);
            self.bar.reset_eta();
            return Ok(Some(review));
        }
        let review = reviewer.review(&job.record, &self.bar).unwrap_or_else(|error| {
            let Job { file, number, .. } = job;
            self.bar.suspend(|| {
                output::error(format_args!("{file}, game {number}: {error}; game skipped"));
            });
            None
        });
        if let (Some(journal), Some(review)) = (&self.journal, &review) {
            journal.record(review).context("cannot write the journal")?;
        }
        Ok(review)
    }
}
