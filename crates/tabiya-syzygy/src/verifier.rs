//! Checks the checksums of large files on a thread of its own, while they are already in use.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::mpsc::{self, Receiver, SendError, Sender};
use std::sync::{Arc, OnceLock, Weak};
use std::thread;
use std::time::Instant;

use crate::Damage;
use crate::checksum::{self, Hasher};
use crate::error::Problems;
use crate::file::TableFile;

/// The thread rests this many times as long as it works, to leave the processor and the disk to
/// searches that are on a clock.
const REST: u32 = 4;

/// The thread starts with the first large file, and ends soon after this value and the files drop.
#[derive(Debug, Default)]
pub(crate) struct Verifier(OnceLock<Sender<Check>>);

impl Verifier {
    pub(crate) fn verify(&self, file: &Arc<TableFile>, problems: &Problems) {
        let sender = self.0.get_or_init(|| {
            let (sender, receiver) = mpsc::channel();
            // If this fails, the receiver drops, which `send` then reports.
            thread::Builder::new().name("syzygy".into()).spawn(move || run(&receiver)).ok();
            sender
        });
        let check = Check::new(file, problems);
        if let Err(SendError(mut check)) = sender.send(check) {
            while check.step().is_continue() {}
        }
    }
}

/// Files take turns, so that a huge one does not hold up the others.
fn run(receiver: &Receiver<Check>) {
    let mut checks = VecDeque::new();
    while let Some(mut check) = checks.pop_front().or_else(|| receiver.recv().ok()) {
        let start = Instant::now();
        if check.step().is_continue() {
            checks.push_back(check);
        }
        thread::sleep(REST * start.elapsed());
        checks.extend(receiver.try_iter());
    }
}

/// One file's progress.
pub(crate) struct Check {
    file: Weak<TableFile>,
    problems: Problems,
    hasher: Hasher,
}

impl Check {
    pub(crate) fn new(file: &Arc<TableFile>, problems: &Problems) -> Self {
        Self { file: Arc::downgrade(file), problems: problems.clone(), hasher: Hasher::default() }
    }

    /// Hashes one chunk. After the last, it retires the file if the checksum differs.
    pub(crate) fn step(&mut self) -> ControlFlow<()> {
        let Some(file) = self.file.upgrade() else { return Break(()) };
        let Some(table) = file.in_use() else { return Break(()) };
        let bytes = table.bytes();
        let (start, end) = (self.hasher.offset(), bytes.as_ref().len() - checksum::LENGTH);
        if start < end {
            let chunk = start..end.min(start.saturating_add(checksum::CHUNK));
            bytes.scan(chunk, |chunk| self.hasher.add_chunk(chunk));
            return Continue(());
        }
        if self.hasher.finish() != bytes.as_ref()[end..] {
            self.problems.lock().extend(file.retire(Damage::Checksum));
        }
        Break(())
    }
}
