//! What a player is made of.

use std::sync::{Arc, LazyLock};

use tabiya_book::Book;
use tabiya_endgame::EndgameGuide;
#[cfg(feature = "files")]
use tabiya_experience::{ExperienceGuide, Profile};
use tabiya_human::Model;
use tabiya_personality::{Personality, Variety};
use tabiya_search::{TreeHelpers, TreeMode};
use tabiya_skill::{Level, Skill, SkillStyle};
#[cfg(feature = "files")]
use tabiya_syzygy::TableGuide;

use crate::evaluation::Evaluation;
use crate::guides::Guides;
use crate::handicap::Handicap;
use crate::searcher::AnySearcher;

/// The parts of a player. The default is the embedded network at full strength, with nothing else.
/// Clones share the network, the books and the tables.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_personality::{Class, Personality};
/// use tabiya_player::PlayerConfig;
/// use tabiya_search::Limits;
///
/// let config = PlayerConfig::default().with_personality(Personality::forced(Class::Tal));
/// let outcome = config.searcher().search(&Game::default(), &Limits::depth(4).with_lines(2));
/// assert_eq!(outcome.lines.len(), 2);
/// ```
#[derive(Clone, Debug)]
pub struct PlayerConfig {
    evaluation: Evaluation,
    /// None at full strength.
    rating: Option<u32>,
    skill_style: SkillStyle,
    human_model: Option<Arc<Model>>,
    personality: Option<Personality>,
    variety: Variety,
    book: Option<Arc<Book>>,
    #[cfg(feature = "files")]
    tablebases: Option<TableGuide>,
    #[cfg(feature = "files")]
    experience: Option<ExperienceGuide>,
    tree: Option<TreeMode>,
    tree_megabytes: usize,
    tree_helpers: TreeHelpers,
    full_depth_threads: usize,
    /// Read when a level first needs it.
    level_book: Arc<LazyLock<Book>>,
}

impl Default for PlayerConfig {
    fn default() -> Self {
        Self::new(Evaluation::default())
    }
}

impl PlayerConfig {
    /// The most megabytes that a Monte-Carlo tree takes, unless [`with_tree_size`](Self::with_tree_size) says otherwise.
    pub const DEFAULT_TREE_MEGABYTES: usize = 16;

    /// Alpha-beta at full strength with this evaluation.
    pub fn new(evaluation: impl Into<Evaluation>) -> Self {
        Self {
            evaluation: evaluation.into(),
            rating: None,
            skill_style: SkillStyle::default(),
            human_model: None,
            personality: None,
            variety: Variety::default(),
            book: None,
            #[cfg(feature = "files")]
            tablebases: None,
            #[cfg(feature = "files")]
            experience: None,
            tree: None,
            tree_megabytes: Self::DEFAULT_TREE_MEGABYTES,
            tree_helpers: TreeHelpers::default(),
            full_depth_threads: 0,
            level_book: Arc::new(LazyLock::new(Book::embedded)),
        }
    }

    /// Plays at this level. Below full strength, only a [forced](Personality::forced) personality counts.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { rating: (level != Level::FULL).then(|| level.rating()), ..self }
    }

    /// Plays at this rating instead of a level, or at the nearest of [`Level::RATINGS`].
    #[must_use]
    pub fn with_rating(self, rating: u32) -> Self {
        Self { rating: Some(rating), ..self }
    }

    /// Makes this kind of mistakes below full strength. The default is the human kind.
    #[must_use]
    pub fn with_skill_style(self, skill_style: SkillStyle) -> Self {
        Self { skill_style, ..self }
    }

    /// Takes the human style's moves from this model, in place of the embedded one.
    #[must_use]
    pub fn with_human_model(self, model: impl Into<Arc<Model>>) -> Self {
        Self { human_model: Some(model.into()), ..self }
    }

    /// Searches in this style.
    #[must_use]
    pub fn with_personality(self, personality: impl Into<Option<Personality>>) -> Self {
        Self { personality: personality.into(), ..self }
    }

    /// Varies its play at full strength.
    #[must_use]
    pub fn with_variety(self, variety: Variety) -> Self {
        Self { variety, ..self }
    }

    /// Plays from this book for as long as it has a move.
    #[must_use]
    pub fn with_book(self, book: impl Into<Arc<Book>>) -> Self {
        Self { book: Some(book.into()), ..self }
    }

    /// Probes these Syzygy tablebases.
    #[cfg(feature = "files")]
    #[must_use]
    pub fn with_tablebases(self, tablebases: impl Into<Option<TableGuide>>) -> Self {
        Self { tablebases: tablebases.into(), ..self }
    }

    /// Lets earlier searches and games steer the search. To store new ones too, see
    /// [`Player::with_learner`](crate::Player::with_learner).
    #[cfg(feature = "files")]
    #[must_use]
    pub fn with_experience(self, experience: impl Into<Option<ExperienceGuide>>) -> Self {
        Self { experience: experience.into(), ..self }
    }

    /// Searches with a Monte-Carlo tree.
    #[must_use]
    pub fn with_tree(self, mode: impl Into<Option<TreeMode>>) -> Self {
        Self { tree: mode.into(), ..self }
    }

    /// Lets the Monte-Carlo tree take this much memory.
    #[must_use]
    pub fn with_tree_size(self, megabytes: usize) -> Self {
        Self { tree_megabytes: megabytes, ..self }
    }

    /// Gives the tree this much of a search in [`TreeMode::Multi`].
    #[must_use]
    pub fn with_tree_helpers(self, tree_helpers: TreeHelpers) -> Self {
        Self { tree_helpers, ..self }
    }

    /// Has this many threads search [without pruning](tabiya_search::Searcher::set_full_depth_threads).
    #[must_use]
    pub fn with_full_depth_threads(self, full_depth_threads: usize) -> Self {
        Self { full_depth_threads, ..self }
    }

    /// The evaluation at full strength.
    pub fn evaluation(&self) -> &Evaluation {
        &self.evaluation
    }

    /// The style, if there is one.
    pub fn personality(&self) -> Option<&Personality> {
        self.personality.as_ref()
    }

    /// The tablebases, if there are any.
    #[cfg(feature = "files")]
    pub fn tablebases(&self) -> Option<&TableGuide> {
        self.tablebases.as_ref()
    }

    /// Whose records in an experience table this player reads and writes. The embedded network has
    /// the default profile, and every other evaluation and forced style has one of its own, as has
    /// a variety that gives up more than the noise of a search.
    #[cfg(feature = "files")]
    pub fn profile(&self) -> Profile {
        static EMBEDDED: LazyLock<String> = LazyLock::new(|| Evaluation::default().identity());
        const NOISE_PER_MILLE: u32 = 20;
        let identity = self.evaluation.identity();
        match self.personality.as_ref().and_then(Personality::forced_class) {
            None if self.variety.budget() > NOISE_PER_MILLE => {
                Profile::named(&format!("{identity} with variety"))
            }
            None if identity == *EMBEDDED => Profile::default(),
            None => Profile::named(&identity),
            Some(style) => Profile::named(&format!("{identity} as {style}")),
        }
    }

    /// A searcher at full strength. The level and the book play no part in it.
    pub fn searcher(&self) -> AnySearcher {
        let mut searcher = AnySearcher::new(self.evaluation.evaluator(), self.guides());
        self.share_out_threads(&mut searcher);
        searcher
    }

    /// Turns `searcher` into what [`searcher`](Self::searcher) makes. It keeps its threads and its table's
    /// memory, and forgets its earlier searches.
    pub fn configure(&self, searcher: &mut AnySearcher) {
        searcher.refit(self.evaluation.evaluator(), self.guides());
        self.share_out_threads(searcher);
    }

    fn share_out_threads(&self, searcher: &mut AnySearcher) {
        searcher.set_tree(self.tree, self.tree_megabytes, self.tree_helpers);
        searcher.set_full_depth_threads(self.full_depth_threads);
    }

    /// How the level plays, unless it is full strength.
    pub fn handicap(&self) -> Option<Handicap> {
        let skill = Skill::new(self.skill_style, self.rating?);
        let own = self.evaluation.at_skill(skill);
        Some(Handicap {
            skill,
            has_own_evaluation: own.is_some(),
            evaluation: own.unwrap_or_else(|| self.evaluation.clone()),
            personality: self.personality.clone().filter(|it| it.forced_class().is_some()),
            book: Arc::clone(&self.level_book),
            model: self.human_model.clone(),
        })
    }

    pub(crate) fn book(&self) -> Option<&Book> {
        self.book.as_deref()
    }

    #[cfg(feature = "files")]
    fn guides(&self) -> Guides {
        let others = (self.experience.clone(), (self.personality.clone(), self.variety));
        (Some(EndgameGuide), (self.tablebases.clone(), others))
    }

    #[cfg(not(feature = "files"))]
    fn guides(&self) -> Guides {
        (Some(EndgameGuide), (None, (None, (self.personality.clone(), self.variety))))
    }
}
