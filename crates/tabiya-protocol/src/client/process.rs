//! A child program whose pipes never block its owner, and which ends when its owner does.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Client;
use crate::{BadLine, LineReader};

/// Lines held before the program has to wait for us.
pub(super) const UNREAD_LINES: usize = 256;
/// Lines held, beyond those in the pipe, before the program counts as not reading.
const UNWRITTEN_LINES: usize = 2 * Client::MAX_OPTIONS;
/// How long a process that is about to end gets to do so.
const GRACE: Duration = Duration::from_millis(500);

/// A line, and when it arrived.
pub(super) type TimedLine = (Instant, Result<String, BadLine>);

#[derive(Debug)]
pub(super) struct Process {
    group: ProcessGroup,
    outgoing: SyncSender<String>,
    incoming: Receiver<TimedLine>,
    last_stderr_line: Arc<Mutex<Option<String>>>,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    pub(super) fn spawn(command: Command) -> io::Result<Self> {
        let mut group = ProcessGroup::spawn(command)?;
        let child = &mut group.child;
        let (Some(mut input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("the program has no pipes"));
        };

        // Each thread ends when its pipe or its channel closes.
        let (outgoing, unwritten) = mpsc::sync_channel::<String>(UNWRITTEN_LINES);
        spawn_thread(move || {
            let _ = unwritten.iter().try_for_each(|line| input.write_all(line.as_bytes()));
        })?;
        let (unread, incoming) = mpsc::sync_channel(UNREAD_LINES);
        spawn_thread(move || {
            let _ = lines(output).try_for_each(|line| unread.send((Instant::now(), line)));
        })?;
        let last_stderr_line = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&last_stderr_line);
        let stderr_reader = spawn_thread(move || {
            for line in lines(errors) {
                let line = line.unwrap_or_else(|bad| bad.text().to_owned());
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(line);
            }
        })?;
        Ok(Self { group, outgoing, incoming, last_stderr_line, stderr_reader })
    }

    pub(super) fn id(&self) -> u32 {
        self.group.child.id()
    }

    pub(super) fn send(&self, mut line: String) -> Result<(), TrySendError<String>> {
        line.push('\n');
        self.outgoing.try_send(line)
    }

    /// The next line, if it arrived by `deadline`; so a flood of output cannot put the deadline off.
    pub(super) fn receive(&self, deadline: Option<Instant>) -> Result<TimedLine, RecvTimeoutError> {
        let Some(deadline) = deadline else { return Ok(self.incoming.recv()?) };
        let line =
            self.incoming.recv_timeout(deadline.saturating_duration_since(Instant::now()))?;
        if line.0 <= deadline { Ok(line) } else { Err(RecvTimeoutError::Timeout) }
    }

    pub(super) fn try_receive(&self) -> Option<TimedLine> {
        self.incoming.try_recv().ok()
    }

    /// Waits for the program to end, dropping what it says so that it cannot block on its output.
    pub(super) fn wait(&mut self, timeout: Duration) -> Option<ExitStatus> {
        poll(timeout, || {
            self.incoming.try_iter().take(UNREAD_LINES).for_each(drop);
            self.group.child.try_wait().ok().flatten()
        })
    }

    /// The exit status and last line of standard error of a program that has closed a pipe.
    pub(super) fn exit_details(&mut self) -> (Option<ExitStatus>, Option<String>) {
        let status = self.wait(GRACE);
        poll(GRACE, || self.stderr_reader.is_finished().then_some(()));
        (status, self.last_stderr_line.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

fn spawn_thread(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name("uci-pipe".into()).spawn(work)
}

fn lines(pipe: impl Read) -> impl Iterator<Item = Result<String, BadLine>> {
    let mut reader = LineReader::new(BufReader::new(pipe), Client::MAX_LINE);
    std::iter::from_fn(move || reader.read_line().ok().flatten())
}

fn poll<T>(timeout: Duration, mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let found = check();
        if found.is_some() || start.elapsed() >= timeout {
            return found;
        }
        thread::sleep(Duration::from_millis(1));
    }
}

/// A program and whatever it starts, all killed on drop.
#[derive(Debug)]
struct ProcessGroup {
    child: Child,
    /// Held for what dropping it does.
    _watchdog: Option<Watchdog>,
}

impl ProcessGroup {
    fn spawn(mut command: Command) -> io::Result<Self> {
        let watchdog = Watchdog::guard(&mut command);
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        Ok(Self { child, _watchdog: watchdog })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // These fail only if the program is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A shell that leads the program's process group, and kills the group when a pipe from us closes.
///
/// The system closes the pipe however we end, even by `SIGKILL`. Linux's parent-death signal would miss the
/// children of wrapper scripts, and would fire when the spawning *thread* ends.
#[derive(Debug)]
struct Watchdog(Child);

impl Watchdog {
    #[cfg(unix)]
    fn guard(command: &mut Command) -> Option<Self> {
        use std::os::unix::process::CommandExt;

        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", "trap '' HUP INT TERM TSTP TTIN TTOU; read line; kill -s KILL 0"])
            .process_group(0);
        let spawned = shell
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        let shell = spawned
            .inspect_err(|error| tracing::warn!(%error, "no shell to guard the engine"))
            .ok()?;
        command.process_group(shell.id() as i32);
        Some(Self(shell))
    }

    #[cfg(not(unix))]
    fn guard(_: &mut Command) -> Option<Self> {
        None
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // Closing the pipe is not enough where a child that another thread started has inherited it.
        let _ = self.0.stdin.as_mut().map(|pipe| pipe.write_all(b"\n"));
        let _ = self.0.wait();
    }
}
