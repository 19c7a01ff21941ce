//! Choosing a move: from the book, by a level, or at full strength.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Game, Move};
use tabiya_book::BookMove;
use tabiya_eval::Score;
#[cfg(feature = "files")]
use tabiya_experience::{Action, Learner, Plan};
use tabiya_search::{Control, Limits, Outcome, Search, Signals, Stopwatch};
use tabiya_skill::{Choice, ChoiceKind};

use crate::config::PlayerConfig;
use crate::handicap::{self, Handicap};
#[cfg(feature = "files")]
use crate::learning::Learning;
use crate::searcher::AnySearcher;

/// Where a move came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A book that has this very position.
    Book,
    /// The votes of similar positions in a k-NN book.
    Neighbours,
    /// The experience table.
    Experience,
    /// The model of people's moves, checked by a search.
    Human,
    /// A search, and how the move was chosen among its lines.
    Search(ChoiceKind),
}

/// A player's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// The move.
    pub mv: Move,
    /// Its score for the side that plays it. A book move has none.
    pub score: Option<Score>,
    /// Where it came from.
    pub source: Source,
}

impl From<BookMove> for Played {
    fn from(BookMove { mv, is_exact, .. }: BookMove) -> Self {
        Self { mv, score: None, source: if is_exact { Source::Book } else { Source::Neighbours } }
    }
}

impl Played {
    fn best_of(outcome: &Outcome, source: Source) -> Option<Self> {
        Some(Self { mv: outcome.best_move()?, score: Some(outcome.score()), source })
    }
}

/// Plays moves as a [`PlayerConfig`] describes. The crate's front page has an example.
#[derive(Debug)]
pub struct Player {
    config: PlayerConfig,
    handicap: Option<Handicap>,
    /// For full strength, so made when that first needs it.
    searcher: Option<AnySearcher>,
    #[cfg(feature = "files")]
    learning: Option<Learning>,
    rng: Xoshiro256PlusPlus,
}

impl Player {
    /// A player whose choices among book moves and lines follow from `seed`.
    pub fn new(config: PlayerConfig, seed: u64) -> Self {
        Self {
            handicap: config.handicap(),
            config,
            searcher: None,
            #[cfg(feature = "files")]
            learning: None,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// Stores its searches at full strength through `learner`, and is steered by them.
    #[cfg(feature = "files")]
    #[must_use]
    pub fn with_learner(self, mut learner: Learner) -> Self {
        learner.settings.profile = self.config.profile();
        let config = self.config.with_experience(learner.guide());
        Self { config, searcher: None, learning: Some(Learning::new(learner)), ..self }
    }

    /// The learner, which must hear of each move and of each game's end.
    #[cfg(feature = "files")]
    pub fn learner_mut(&mut self) -> Option<&mut Learner> {
        Some(&mut self.learning.as_mut()?.learner)
    }

    /// The searcher at full strength, through which to set threads and table size, or to clear it for a new game.
    pub fn searcher_mut(&mut self) -> &mut AnySearcher {
        self.searcher.get_or_insert_with(|| self.config.searcher())
    }

    /// Chooses a move by the system's clock, unless there is no legal one. A level stops sooner than `limits`.
    ///
    /// # Panics
    ///
    /// Where there is no [`Stopwatch`]. Call [`play_with`](Self::play_with) there.
    pub fn play(&mut self, game: &Game, limits: &Limits) -> Option<Played> {
        let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
        self.play_with(game, limits, control)
    }

    /// [`play`](Self::play) with the caller's clock and stop flag.
    pub fn play_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
    ) -> Option<Played> {
        let seed = self.rng.next_u64();
        let from_book = self.config.book().and_then(|it| handicap::pick(it, game, limits, seed));
        match (from_book, &self.handicap) {
            (Some(found), _) => Some(found.into()),
            (None, Some(handicap)) => play_at_level(handicap, game, limits, control, seed),
            (None, None) => self.play_best(game, limits, control),
        }
    }

    fn play_best(&mut self, game: &Game, limits: &Limits, control: Control<'_>) -> Option<Played> {
        let searcher = self.searcher.get_or_insert_with(|| self.config.searcher());
        #[cfg(feature = "files")]
        if let Some(learning) = &mut self.learning {
            return play_and_learn(searcher, learning, game, limits, control);
        }
        let outcome = searcher.search_with(game, limits, control, &mut |_| {});
        Played::best_of(&outcome, Source::Search(ChoiceKind::Best))
    }
}

fn play_at_level(
    handicap: &Handicap,
    game: &Game,
    limits: &Limits,
    control: Control<'_>,
    seed: u64,
) -> Option<Played> {
    if let Some(found) = handicap.book_move(game, limits, seed) {
        return Some(found.into());
    }
    let mut limits = limits.clone();
    let turn = handicap.restrict(game, &mut limits);
    let outcome =
        handicap.searcher(game.position()).search_with(game, &limits, control, &mut |_| {});
    let Choice { mv, score, kind, .. } = turn.choose(&outcome, seed)?;
    let source = if kind == ChoiceKind::Human { Source::Human } else { Source::Search(kind) };
    Some(Played { mv, score: Some(score), source })
}

#[cfg(feature = "files")]
fn play_and_learn(
    searcher: &mut AnySearcher,
    learning: &mut Learning,
    game: &Game,
    limits: &Limits,
    control: Control<'_>,
) -> Option<Played> {
    let (mut limits, mut source) = (limits.clone(), Source::Search(ChoiceKind::Best));
    let mut checked = None;
    match learning.begin(game, &limits, false) {
        Action::Play(mv) => {
            (limits.root_moves, limits.depth, source) = (vec![mv], Some(1), Source::Experience);
        }
        Action::Deepen(time) => limits.replace_clock(time + limits.overhead),
        Action::Check(_) => {
            let mut brief = limits.clone();
            brief.depth = Some(Plan::CHECK_DEPTH);
            let outcome = searcher.search_with(game, &brief, control, &mut |_| {});
            let is_final = outcome.depth < Plan::CHECK_DEPTH || learning.is_confirmed(&outcome);
            checked = is_final.then_some(outcome);
        }
        _ => {}
    }
    let outcome =
        checked.unwrap_or_else(|| searcher.search_with(game, &limits, control, &mut |_| {}));
    let played = match learning.overrule(&outcome) {
        Some(stored) => Played::best_of(&stored, Source::Experience),
        None => Played::best_of(&outcome, source),
    };
    learning.finish(game, &outcome, played.map(|played| played.mv));
    played
}
