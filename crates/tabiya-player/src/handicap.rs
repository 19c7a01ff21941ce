//! The one place where a level becomes a way of playing.

use std::sync::{Arc, LazyLock};

use tabiya_board::{Game, Move, Position};
use tabiya_book::{Book, BookMove};
use tabiya_eval::{ChancesModel, Score};
use tabiya_human::{Candidates, Model};
use tabiya_personality::Personality;
use tabiya_search::{Limits, Outcome, Search};
use tabiya_skill::{Choice, Skill};

use crate::evaluation::Evaluation;
use crate::guides;
use crate::searcher::AnySearcher;

/// Ample for a level's few thousand nodes, and quick to set up for each move.
const TABLE_MEGABYTES: usize = 1;
/// How many times its nodes a search of the shortlist may take to finish its last depth.
const OVERRUN: u64 = 4;

static EMBEDDED_MODEL: LazyLock<Model> = LazyLock::new(Model::embedded);

/// How a level below full strength chooses a move, in the four steps that
/// [`Player::play`](crate::Player::play) takes. It is for programs that run the search themselves, such as an
/// engine that searches on another thread.
///
/// A move depends on the game and the seed alone: a level keeps nothing from earlier searches. It uses no
/// tablebases, experience, tree or second thread, which would lift it above its rating.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_player::PlayerConfig;
/// use tabiya_search::Limits;
///
/// let handicap = PlayerConfig::default().with_rating(1320).handicap().expect("not full strength");
/// let (game, mut limits, seed) = (Game::default(), Limits::default(), 1);
/// let mv = handicap.book_move(&game, &limits, seed).map(|found| found.mv).or_else(|| {
///     let turn = handicap.restrict(&game, &mut limits);
///     let outcome = handicap.searcher(game.position()).search(&game, &limits);
///     Some(turn.choose(&outcome, seed)?.mv)
/// });
/// assert!(mv.is_some());
/// ```
#[derive(Clone, Debug)]
pub struct Handicap {
    pub(crate) skill: Skill,
    pub(crate) evaluation: Evaluation,
    pub(crate) has_own_evaluation: bool,
    pub(crate) personality: Option<Personality>,
    pub(crate) book: Arc<LazyLock<Book>>,
    /// None stands for the embedded one.
    pub(crate) model: Option<Arc<Model>>,
}

impl Handicap {
    /// The rating and the style.
    pub fn skill(&self) -> Skill {
        self.skill
    }

    /// The evaluation that the level has in place of the user's, if it has one.
    pub fn own_evaluation(&self) -> Option<&Evaluation> {
        self.has_own_evaluation.then_some(&self.evaluation)
    }

    /// A move from the embedded book, which the engine's style opens with.
    pub fn book_move(&self, game: &Game, limits: &Limits, seed: u64) -> Option<BookMove> {
        self.skill.uses_book(game.position()).then(|| pick(&self.book, game, limits, seed))?
    }

    /// Cuts `limits` down to the level's nodes, and asks for the lines that it chooses among.
    pub fn restrict(&self, game: &Game, limits: &mut Limits) -> Turn {
        let (skill, position) = (self.skill, *game.position());
        let (mut nodes, mut lines) = (skill.nodes(&position), skill.lines(&position));
        let mut shortlist = Vec::new();
        if skill.uses_model(&position) {
            shortlist = self.shortlist(game, &limits.root_moves);
            lines = shortlist.len();
            nodes *= lines as u64;
            limits.root_moves = shortlist.iter().map(|&(mv, _)| mv).collect();
            limits.soft_nodes = limits.soft_nodes.into_iter().chain([nodes]).min();
            nodes *= OVERRUN;
        }
        limits.nodes = limits.nodes.into_iter().chain([nodes]).min();
        limits.lines = limits.lines.max(lines);
        Turn { skill, position, shortlist, personality: self.personality.clone() }
    }

    fn shortlist(&self, game: &Game, allowed: &[Move]) -> Vec<(Move, f32)> {
        let model = self.model.as_deref().unwrap_or_else(|| &EMBEDDED_MODEL);
        let candidates = Candidates::new(game);
        let probabilities = model.probabilities(&candidates, self.skill.rating() as f32);
        // As in the search, all moves count if none of those allowed is legal.
        let allows_all = !candidates.moves().iter().any(|mv| allowed.contains(mv));
        let moves = candidates.moves().iter().copied().zip(probabilities);
        self.skill.shortlist(moves.filter(|(mv, _)| allows_all || allowed.contains(mv)))
    }

    /// A searcher for one move in `position`.
    pub fn searcher(&self, position: &Position) -> AnySearcher {
        let guides = guides::of_level(self.skill.knows_endings(position), self.personality.clone());
        let mut searcher = AnySearcher::new(self.evaluation.evaluator(), guides);
        if let Err(error) = searcher.set_table_size(TABLE_MEGABYTES) {
            tracing::warn!(%error, "a level cannot have its table");
        }
        searcher
    }
}

/// A level's move that waits for its search. [`Handicap::restrict`] makes one.
#[derive(Clone, Debug)]
pub struct Turn {
    skill: Skill,
    position: Position,
    shortlist: Vec<(Move, f32)>,
    personality: Option<Personality>,
}

impl Turn {
    /// Chooses among the lines of the search, as a fallible player would.
    pub fn choose(&self, outcome: &Outcome, seed: u64) -> Option<Choice> {
        let choice =
            self.skill.choose(&self.position, self.lines(outcome), &self.shortlist, seed)?;
        Some(with_true_score(choice, outcome))
    }

    /// The chance of each choice if the level had this [`care`](Skill::care), for calibrating it.
    pub fn chances(&self, outcome: &Outcome, care: f64) -> Vec<(Choice, f64)> {
        let skill = self.skill.with_care(care);
        let chances = skill.chances(&self.position, self.lines(outcome), &self.shortlist);
        chances
            .into_iter()
            .map(|(choice, chance)| (with_true_score(choice, outcome), chance))
            .collect()
    }

    /// The moves with their scores as the style sees them, since a search for several lines leaves it out.
    fn lines(&self, outcome: &Outcome) -> Vec<(Move, Score)> {
        let mut lines: Vec<_> = true_lines(outcome).collect();
        if let Some(personality) = &self.personality {
            let moves: Vec<_> = lines.iter().map(|&(mv, _)| mv).collect();
            let favours = personality.favours(&self.position, &moves);
            for ((_, score), favour) in
                lines.iter_mut().zip(favours).filter(|it| !it.0.1.is_decisive())
            {
                let allowance =
                    ChancesModel::SELF_PLAY.allowance(outcome.score(), &self.position, favour);
                *score = Score::cp(score.raw() + allowance);
            }
        }
        lines
    }
}

fn true_lines(outcome: &Outcome) -> impl Iterator<Item = (Move, Score)> {
    outcome.lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score)))
}

fn with_true_score(mut choice: Choice, outcome: &Outcome) -> Choice {
    choice.score =
        true_lines(outcome).find(|line| line.0 == choice.mv).map_or(choice.score, |line| line.1);
    choice
}

/// Draws one of the book's moves that `limits` allow.
pub(crate) fn pick(book: &Book, game: &Game, limits: &Limits, seed: u64) -> Option<BookMove> {
    let allowed = |mv: Move| limits.root_moves.is_empty() || limits.root_moves.contains(&mv);
    book.choose_among(game, seed, allowed)
}
