//! All that an engine does with a store.

mod games;
mod news;
mod plan;

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use games::Progress;
pub use news::News;
pub use plan::{Action, Book, Occasion, Plan};
use tabiya_board::{Game, Move, Position};
use tabiya_eval::Score;

use crate::choice::{View, depends_on_history};
use crate::entry::Effort;
use crate::store::Edit;
use crate::{Backup, Entry, Error, ExperienceGuide, Record, Store};

/// An engine cannot wait long for a lock. What it could not write goes out with its next result.
const PATIENCE: Duration = Duration::from_secs(1);
/// The positions along an analysed line are stored for as long as this depth is left, and all
/// along a proof.
const MIN_LINE_DEPTH: u32 = 4;
/// An analysis that has run this long is worth storing before it ends.
const LONG_ANALYSIS: Duration = Duration::from_secs(1);

/// What a [`Learner`] does. The default stores searches and is steered by them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Whether the table steers searches. If not, it serves only as a book.
    pub steers: bool,
    /// Whether to leave the table as it is.
    pub read_only: bool,
    /// How games are backed up, if they are.
    pub backup: Option<Backup>,
    /// When the table serves as a book, if it does.
    pub book: Option<Book>,
    /// When the file outgrows this size, it is cut to three quarters of it.
    pub max_bytes: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { steers: true, read_only: false, backup: None, book: None, max_bytes: None }
    }
}

/// One line of a search's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// The move, and the play that is expected after it.
    pub line: &'a [Move],
    /// Its score.
    pub score: Score,
    /// The depth, in plies.
    pub depth: u32,
}

impl<'a> Finding<'a> {
    /// A line with its score and depth.
    pub fn new(line: &'a [Move], score: Score, depth: u32) -> Self {
        Self { line, score, depth }
    }
}

/// Makes an engine learn.
///
/// Give the search the [`guide`](Self::guide). Around each search, call [`plan`](Self::plan) and
/// [`record`](Self::record), and then [`answer`](Self::answer) if its move is to be played. Report
/// each [move](Self::move_played) and each [game's end](Self::end_game).
///
/// No call fails, since an engine must play on. [`take_news`](Self::take_news) tells what happened.
#[derive(Debug)]
pub struct Learner {
    /// They may change between searches.
    pub settings: Settings,
    store: Store,
    progress: Progress,
    has_sought_journals: bool,
    news: Vec<News>,
    last_failure: Option<String>,
    /// The damaged bytes that have been told of.
    known_damage: u64,
}

impl Learner {
    /// Learns into `store`. This writes nothing yet.
    pub fn new(mut store: Store, settings: Settings) -> Self {
        store.patience = PATIENCE;
        let damage = store.damage();
        Self {
            settings,
            store,
            progress: Progress::default(),
            has_sought_journals: false,
            news: damage.map(News::Damaged).into_iter().collect(),
            last_failure: None,
            known_damage: damage.map_or(0, |damage| damage.bytes),
        }
    }

    /// The store.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The guide for the engine's searches.
    pub fn guide(&self) -> ExperienceGuide {
        ExperienceGuide::new(Arc::clone(&self.store.shared))
    }

    /// What has happened since this was last asked.
    pub fn take_news(&mut self) -> Vec<News> {
        mem::take(&mut self.news)
    }

    /// Takes in what other processes have learned, and the first time backs up the games that
    /// killed ones left. [`plan`](Self::plan) does this by itself.
    pub fn catch_up(&mut self) {
        if let Err(kind) = self.store.catch_up() {
            self.fail(kind.at(self.store.path()));
        }
        if self.writes() && !self.has_sought_journals {
            self.finish_abandoned_games();
        }
        if let Some(damage) = self.store.lasting_damage()
            && mem::replace(&mut self.known_damage, damage.bytes) < damage.bytes
        {
            self.news.push(News::Damaged(damage));
        }
    }

    /// Stores the lines of a search that took `elapsed`, best first.
    ///
    /// Nothing is stored where a repetition or the fifty-move rule is near, as the score would
    /// mislead other games.
    pub fn record(
        &mut self,
        game: &Game,
        plan: &Plan,
        findings: &[Finding<'_>],
        elapsed: Duration,
    ) {
        self.store_findings(game, plan, findings, elapsed, plan.occasion.keeps_lines());
        // Compacting a large file would lose the game on time, and its end will do as well.
        let is_urgent = self.settings.max_bytes.is_some_and(|cap| self.store.bytes() / 2 > cap);
        if self.writes() && (!matches!(plan.occasion, Occasion::Clock { .. }) || is_urgent) {
            self.tidy(false);
        }
    }

    /// Stores the moves that a long analysis has found so far, in case it is killed. Call it after
    /// each depth. It does nothing for other searches.
    pub fn record_progress(
        &mut self,
        game: &Game,
        plan: &Plan,
        findings: &[Finding<'_>],
        elapsed: Duration,
    ) {
        if plan.occasion.keeps_lines() && elapsed >= LONG_ANALYSIS {
            // The positions along the lines would cut the running search short.
            self.store_findings(game, plan, findings, elapsed, false);
        }
    }

    fn store_findings(
        &mut self,
        game: &Game,
        plan: &Plan,
        findings: &[Finding<'_>],
        elapsed: Duration,
        with_lines: bool,
    ) {
        let Some(best) = findings.first().filter(|_| self.writes() && !depends_on_history(game))
        else {
            return;
        };
        let position = game.position();
        let is_searched = !matches!(plan.action(), Action::Play(_));
        let stored = self.edit(|edit| {
            if let Some(memory) =
                plan.favourite.filter(|_| plan.overrule(best.score, best.depth).is_some())
            {
                // This also brings an imported entry under our own key, where games can reach it.
                let effort =
                    if is_searched { memory.effort.max(elapsed.into()) } else { memory.effort };
                let entry = edit.table().entry(position, memory.mv).unwrap_or(memory);
                edit.put(Record { key: position.key(), entry: Entry { effort, ..entry } });
            }
            let mut stored = None;
            for (rank, finding) in findings.iter().enumerate().filter(|_| is_searched) {
                let Some(&mv) = finding.line.first().filter(|&&mv| position.is_legal(mv)) else {
                    continue;
                };
                // A search of some moves makes none the best, but can confirm the one that was.
                let confirms = |best: Entry| best.mv == mv && finding.score.raw() >= best.floor();
                let is_best = rank == 0
                    && (!plan.is_restricted
                        || edit.table().best(position, View::Searches).is_some_and(confirms));
                let entry = Entry {
                    is_best,
                    effort: elapsed.into(),
                    ..Entry::new(mv, finding.score, finding.depth)
                };
                let was_steered = plan.view == Some(View::Games) && !plan.is_restricted;
                stored = stored.or(store_search(edit, position, entry, was_steered));
                if with_lines {
                    store_line(edit, *position, finding);
                }
            }
            stored
        });
        if let Some(entry) = stored.flatten() {
            self.news.push(News::Stored { position: Box::new(*position), entry });
        }
    }

    fn writes(&self) -> bool {
        self.settings.steers && !self.settings.read_only && self.store.check_writable().is_ok()
    }

    fn edit<T>(&mut self, change: impl FnOnce(&mut Edit<'_>) -> T) -> Option<T> {
        let value = self.store.edit(change).map_err(|error| self.fail(error)).ok()?;
        self.last_failure = None;
        Some(value)
    }

    fn tidy(&mut self, at_leisure: bool) {
        let max_bytes = self.settings.max_bytes.unwrap_or(u64::MAX);
        match self.store.tidy(max_bytes, at_leisure) {
            Ok(dropped) => self.news.extend(dropped.map(|dropped| News::Compacted { dropped })),
            Err(error) => self.fail(error),
        }
    }

    fn fail(&mut self, error: Error) {
        let cause = error.kind.to_string();
        if self.last_failure.replace(cause.clone()) != Some(cause) {
            self.news.push(News::Failed(error));
        }
    }
}

/// Returns the move's entry, if this changed it. `was_steered` tells that the search chose the move
/// in spite of what games have shown.
fn store_search(
    edit: &mut Edit<'_>,
    position: &Position,
    new: Entry,
    was_steered: bool,
) -> Option<Entry> {
    let entry = edit.table().entry(position, new.mv).map_or(new, |old| {
        let is_refuted = edit.table().refutes(position, &old);
        let standing =
            if is_refuted { Entry { depth: 0, effort: Effort::default(), ..old } } else { old };
        let merged = standing.merged(new);
        if was_steered && new.is_best && old.is_in_doubt() {
            Entry { bar: merged.value, effort: new.effort, ..merged }
        } else {
            merged
        }
    });
    edit.put(Record { key: position.key(), entry }).then_some(entry)
}

/// Stores the positions along a line, so that all of it can be shown after a restart.
fn store_line(edit: &mut Edit<'_>, mut position: Position, finding: &Finding<'_>) {
    let mut score = finding.score;
    for (moves, plies) in finding.line.windows(2).zip(1..) {
        let depth = finding.depth.saturating_sub(plies).max(1);
        if depth < MIN_LINE_DEPTH && !score.is_decisive() {
            return;
        }
        let Ok(next) = position.play(moves[0]) else { return };
        // A proven result is now one ply nearer.
        let nearer = score.raw() + if score.is_decisive() { score.raw().signum() } else { 0 };
        let Some(negated) = Score::from_raw(-nearer).filter(|_| next.is_legal(moves[1])) else {
            return;
        };
        (position, score) = (next, negated);
        // A line that ends in a repetition has its score only from its own start.
        if score == Score::ZERO {
            return;
        }
        edit.merge(Record { key: position.key(), entry: Entry::new(moves[1], score, depth) });
    }
}
