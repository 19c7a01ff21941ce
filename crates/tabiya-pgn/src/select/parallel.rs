//! Reading one file on several threads, with the results in the file's order.
//!
//! The threads take turns at the reader. Each reads one game, which brings the next block of text
//! to hand, and takes away the whole games in that block to read them by itself.

use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};
use std::{iter, thread};

use super::Selection;
use super::selection::{Sieve, Tally};
use crate::{GameRecord, ReadError, Reader, SkippedText, Warning};

/// As much as a main thread has, since a map may recurse through nested variations.
const STACK_SIZE: usize = 8 << 20;

/// What [`Selection::map_games`] meets in a file.
#[derive(Debug)]
pub enum Event<T> {
    /// A game that is selected.
    Game {
        /// Its number among all the file's games, from 1.
        number: u64,
        /// See [`Reader::is_cut_short`].
        is_cut_short: bool,
        /// What the map made of it.
        value: T,
    },
    /// A bad game or, if it [is fatal](ReadError::is_fatal), the end of what can be read.
    Error(ReadError),
    /// A lesser fault in the selected game that comes next.
    Warning(Warning),
    /// Text that belongs to no game.
    Skipped(SkippedText),
    /// So many games have been passed. It comes often even if none is selected, as a chance to stop.
    Progress(u64),
}

/// One step of a reader. Its games are not numbered yet, as earlier text may still be unread.
struct Step<T> {
    skipped: Option<SkippedText>,
    outcome: Outcome<T>,
}

enum Outcome<T> {
    Match { value: T, fingerprint: Option<u64>, warnings: Vec<Warning>, is_cut_short: bool },
    RuledOut,
    Bad(ReadError),
    End,
}

/// A thread's share of the file: one game, and the reader of those after it.
struct Share(Step<GameRecord>, Option<Reader<'static>>);

impl Selection {
    /// Calls `map` for each selected game of `reader` on any of `threads` threads, and `each` with
    /// the results in the file's order on this one. Returns the number of games in the file.
    ///
    /// Only a few blocks of text for each thread are in memory. With one thread none is started.
    /// `map` also sees the repeats, whose results are then dropped.
    ///
    /// ```
    /// use std::convert::Infallible;
    /// use std::thread::available_parallelism;
    /// use tabiya_pgn::{Event, Filter, Reader, Selection};
    ///
    /// let mut filter = Filter::default();
    /// filter.unique = true;
    /// let reader = Reader::new("1. e4 e5 *\n1. e4 {Again.} e5 *\n1. d4 *".as_bytes());
    ///
    /// let mut lengths = Vec::new();
    /// let length = |game: tabiya_pgn::GameRecord| game.line.plies().len();
    /// Selection::new(filter).map_games(reader, available_parallelism()?, length, |event| {
    ///     if let Event::Game { number, value, .. } = event {
    ///         lengths.push((number, value));
    ///     }
    ///     Ok::<_, Infallible>(())
    /// })?;
    /// assert_eq!(lengths, [(1, 2), (3, 1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first error of `each`, which ends the reading.
    pub fn map_games<T: Send, E>(
        &mut self,
        mut reader: Reader<'_>,
        threads: NonZeroUsize,
        map: impl Fn(GameRecord) -> T + Sync,
        mut each: impl FnMut(Event<T>) -> Result<(), E>,
    ) -> Result<u64, E> {
        let Self { sieve, tally } = self;
        let mut games = reader.game_number();
        let mut report = |steps| report(steps, &mut games, tally, &mut each);
        if threads.get() > 1 {
            read_on_threads(&mut reader, threads.get(), sieve, &map, &mut report)?;
        }
        // All of the file if no thread was asked for or could be started, and otherwise nothing.
        while let Some(share) = Share::take(&mut reader, sieve) {
            report(share.finish(sieve, &map))?;
        }
        Ok(games)
    }
}

fn read_on_threads<T: Send, E>(
    reader: &mut Reader<'_>,
    threads: usize,
    sieve: &Sieve,
    map: &(dyn Fn(GameRecord) -> T + Sync),
    report: &mut dyn FnMut(Vec<Step<T>>) -> Result<(), E>,
) -> Result<(), E> {
    let reader = &Mutex::new(reader);
    thread::scope(|scope| {
        // A place in the queue is taken with the reader locked, so the queue has the file's order.
        let (queue, places) = mpsc::sync_channel(4 * threads);
        for queue in vec![queue; threads] {
            let work = move || -> Option<()> {
                loop {
                    let (done, place) = mpsc::sync_channel(1);
                    let share = {
                        let mut reader = reader.lock().ok()?;
                        queue.send(place).ok()?;
                        Share::take(&mut reader, sieve)?
                    };
                    done.send(share.finish(sieve, map)).ok()?;
                }
            };
            if thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).is_err() {
                break;
            }
        }
        places.into_iter().map_while(|place| place.recv().ok()).try_for_each(report)
    })
}

impl Share {
    fn take(reader: &mut Reader<'_>, sieve: &Sieve) -> Option<Self> {
        let first = Step::read(reader, sieve);
        first.is_news().then(|| Self(first, reader.split_off_games()))
    }

    fn finish<T>(self, sieve: &Sieve, map: &dyn Fn(GameRecord) -> T) -> Vec<Step<T>> {
        let Self(first, rest) = self;
        let mut steps = vec![first.map(map)];
        if let Some(mut reader) = rest {
            let later = iter::repeat_with(|| Step::read(&mut reader, sieve));
            steps.extend(later.take_while(Step::is_news).map(|step| step.map(map)));
        }
        steps
    }
}

impl Step<GameRecord> {
    fn read(reader: &mut Reader<'_>, sieve: &Sieve) -> Self {
        let outcome = match reader.next_if(&|tags| sieve.allows_tags(tags)) {
            Some(Ok(Some(game))) if sieve.allows_moves(&game) => Outcome::Match {
                fingerprint: sieve.fingerprint(&game),
                warnings: reader.take_warnings(),
                is_cut_short: reader.is_cut_short(),
                value: game,
            },
            Some(Ok(_)) => Outcome::RuledOut,
            Some(Err(error)) => Outcome::Bad(error),
            None => Outcome::End,
        };
        Self { skipped: reader.skipped_text().cloned(), outcome }
    }

    fn is_news(&self) -> bool {
        self.skipped.is_some() || !matches!(self.outcome, Outcome::End)
    }

    fn map<T>(self, map: &dyn Fn(GameRecord) -> T) -> Step<T> {
        let outcome = match self.outcome {
            Outcome::Match { value, fingerprint, warnings, is_cut_short } => {
                Outcome::Match { value: map(value), fingerprint, warnings, is_cut_short }
            }
            Outcome::RuledOut => Outcome::RuledOut,
            Outcome::Bad(error) => Outcome::Bad(error),
            Outcome::End => Outcome::End,
        };
        Step { skipped: self.skipped, outcome }
    }
}

/// Numbers the games of one share, drops the repeats and passes on the rest.
fn report<T, E>(
    steps: Vec<Step<T>>,
    games: &mut u64,
    tally: &mut Tally,
    each: &mut dyn FnMut(Event<T>) -> Result<(), E>,
) -> Result<(), E> {
    for Step { skipped, outcome } in steps {
        if let Some(text) = skipped {
            each(Event::Skipped(text))?;
        }
        *games += u64::from(!matches!(outcome, Outcome::End));
        let game = *games;
        match outcome {
            Outcome::Match { value, fingerprint, warnings, is_cut_short }
                if tally.add(fingerprint) =>
            {
                for warning in warnings {
                    each(Event::Warning(Warning { game, ..warning }))?;
                }
                each(Event::Game { number: game, is_cut_short, value })?;
            }
            Outcome::Bad(error) => each(Event::Error(ReadError { game, ..error }))?,
            _ => {}
        }
    }
    each(Event::Progress(*games))
}
