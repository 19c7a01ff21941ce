//! The one place where a level becomes a way of playing.

use std::sync::{Arc, LazyLock};

use tabiya_board::{Game, Move, Position};
use tabiya_book::{Book, BookMove};
use tabiya_personality::Personality;
use tabiya_search::{Limits, Outcome, Search};
use tabiya_skill::{Choice, Level};

use crate::evaluation::Evaluation;
use crate::guides;
use crate::searcher::AnySearcher;

/// Ample for a level's few thousand nodes, and quick to set up for each move.
const TABLE_MEGABYTES: usize = 1;

/// How a level below full strength chooses a move, in the four steps that
/// [`Player::play`](crate::Player::play) takes. It is for programs that run the search themselves, such as an
/// engine that searches on another thread.
///
/// A move depends on the game and the seed alone: a level keeps nothing from earlier searches. It uses no
/// tablebases, knowledge of endings, experience, tree or second thread, which would lift it above its rating.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_player::PlayerConfig;
/// use tabiya_search::Limits;
/// use tabiya_skill::Level;
///
/// let handicap = PlayerConfig::default().with_level(Level::WEAKEST).handicap().expect("a weak level");
/// let (game, mut limits, seed) = (Game::default(), Limits::default(), 1);
/// let mv = handicap.book_move(&game, &limits, seed).map(|found| found.mv).or_else(|| {
///     handicap.restrict(game.position(), &mut limits);
///     let outcome = handicap.searcher().search(&game, &limits);
///     Some(handicap.choose(game.position(), &outcome, seed)?.mv)
/// });
/// assert!(mv.is_some());
/// ```
#[derive(Clone, Debug)]
pub struct Handicap {
    pub(crate) level: Level,
    pub(crate) evaluation: Evaluation,
    pub(crate) has_own_evaluation: bool,
    pub(crate) personality: Option<Personality>,
    pub(crate) book: Arc<LazyLock<Book>>,
}

impl Handicap {
    /// The level.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The evaluation that the level has in place of the user's, if it has one.
    pub fn own_evaluation(&self) -> Option<&Evaluation> {
        self.has_own_evaluation.then_some(&self.evaluation)
    }

    /// A move from the embedded book, which weak levels open with.
    pub fn book_move(&self, game: &Game, limits: &Limits, seed: u64) -> Option<BookMove> {
        self.level.uses_book(game.position()).then(|| pick(&self.book, game, limits, seed))?
    }

    /// Cuts `limits` down to the level's nodes, and asks for the lines that it chooses among.
    pub fn restrict(&self, position: &Position, limits: &mut Limits) {
        limits.nodes = limits.nodes.into_iter().chain(self.level.nodes(position)).min();
        limits.lines = limits.lines.max(self.level.lines(position));
    }

    /// A searcher for one move.
    pub fn searcher(&self) -> AnySearcher {
        let guides = guides::style_only(self.personality.clone());
        let mut searcher = AnySearcher::new(self.evaluation.evaluator(), guides);
        if let Err(error) = searcher.set_table_size(TABLE_MEGABYTES) {
            tracing::warn!(%error, "a level cannot have its table");
        }
        searcher
    }

    /// Chooses among the lines of the search, as a fallible player would.
    pub fn choose(&self, position: &Position, outcome: &Outcome, seed: u64) -> Option<Choice> {
        let lines =
            outcome.lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score)));
        self.level.choose(position, lines, seed)
    }
}

/// Draws one of the book's moves that `limits` allow.
pub(crate) fn pick(book: &Book, game: &Game, limits: &Limits, seed: u64) -> Option<BookMove> {
    let allowed = |mv: Move| limits.root_moves.is_empty() || limits.root_moves.contains(&mv);
    book.choose_among(game, seed, allowed)
}
