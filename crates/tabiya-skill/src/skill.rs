//! Playing at a rating, in one of two styles.

use std::cmp::Reverse;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Move, Position};
use tabiya_eval::Score;

use crate::settings::Settings;
use crate::{Choice, Level, engine_style, human_style, technique};

/// Weaker players may fail to mate a lone king.
const TECHNIQUE_FROM: u32 = 750;
/// The nodes that the others take to finish a won ending.
const TECHNIQUE_NODES: u64 = 4_000;
/// Before it comes to that, they add this care, and look far enough to see a stalemate.
const FINISHING_CARE: f64 = 2.0;
const FINISHING_NODES: u64 = 100;
/// From this rating, the theory of simple endings is known throughout.
const THEORY_FROM: u32 = 1950;

/// The kind of mistakes that a level makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SkillStyle {
    /// Those of people: it draws from a model of their moves, and a search checks the likely ones.
    #[default]
    Human,
    /// Those of an engine with noise: it draws by the searched scores, and slips on purpose.
    Engine,
}

/// How to play at a rating: what to search, and how to choose among the results.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::Score;
/// use tabiya_skill::{Skill, SkillStyle};
///
/// let (skill, position) = (Skill::new(SkillStyle::Human, 1320), Position::start());
/// let [e4, d4, h4] = ["e4", "d4", "h4"].map(|san| position.parse_san(san).unwrap());
///
/// // The probabilities come from a model of people's moves, and the scores from a search of the shortlist.
/// let shortlist = skill.shortlist([(e4, 0.7), (d4, 0.299), (h4, 0.001)]);
/// let lines = [(e4, Score::cp(30)), (d4, Score::cp(35))];
/// let seed = 1;
/// assert!(skill.choose(&position, lines, &shortlist, seed).is_some_and(|choice| choice.mv != h4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    style: SkillStyle,
    rating: u32,
    settings: Settings,
}

impl Skill {
    /// Plays at the nearest of [`Level::RATINGS`] to `rating`.
    pub fn new(style: SkillStyle, rating: u32) -> Self {
        let rating = rating.clamp(*Level::RATINGS.start(), *Level::RATINGS.end());
        Self { style, rating, settings: Settings::at(style, rating) }
    }

    /// The style.
    pub fn style(self) -> SkillStyle {
        self.style
    }

    /// The rating, on Lichess's rapid scale.
    pub fn rating(self) -> u32 {
        self.rating
    }

    /// The one number that calibration sets: with more care, less is lost a move. It may be negative.
    pub fn care(self) -> f64 {
        self.settings.care
    }

    /// Replaces the calibrated [`care`](Self::care).
    #[must_use]
    pub fn with_care(self, care: f64) -> Self {
        Self { settings: Settings { care, ..self.settings }, ..self }
    }

    /// Whether to play the search's best move, because the ending is plainly won. Mating a lone king is a
    /// drill, and so is getting on with it after some moves of shuffling. The weakest know neither.
    pub fn shows_technique(self, position: &Position) -> bool {
        self.is_finishing(position) && technique::is_drill(position)
    }

    fn is_finishing(self, position: &Position) -> bool {
        self.rating >= TECHNIQUE_FROM && technique::is_won(position)
    }

    /// Whether the search may use knowledge of simple endings.
    pub fn knows_endings(self, position: &Position) -> bool {
        self.rating >= THEORY_FROM
            || self.shows_technique(position) && !technique::is_hard(position)
    }

    /// Whether to play from a book, as the engine's style does for a game's first four plies.
    pub fn uses_book(self, position: &Position) -> bool {
        self.style == SkillStyle::Engine && position.fullmove_number() <= 2
    }

    /// Whether the choice in `position` needs a [`shortlist`](Self::shortlist).
    pub fn uses_model(self, position: &Position) -> bool {
        self.style == SkillStyle::Human && !self.shows_technique(position)
    }

    /// The moves to search, from every move's probability among people of this rating.
    pub fn shortlist(self, moves: impl IntoIterator<Item = (Move, f32)>) -> Vec<(Move, f32)> {
        human_style::shortlist(moves.into_iter().collect(), self.settings.lines)
    }

    /// The nodes to search, or those for each move of the shortlist if there is one. One ply must be finished.
    pub fn nodes(self, position: &Position) -> u64 {
        if self.shows_technique(position) {
            TECHNIQUE_NODES
        } else if self.is_finishing(position) {
            self.settings.nodes.max(FINISHING_NODES)
        } else {
            self.settings.nodes
        }
    }

    /// How many of the best moves in `position` need an exact score, at most.
    pub fn lines(self, position: &Position) -> usize {
        if self.shows_technique(position) { 1 } else { self.settings.lines }
    }

    /// What [`choose`](Self::choose) may answer, with chances that add up to 1. A move may come twice,
    /// once as a slip.
    pub fn chances(
        self,
        position: &Position,
        lines: impl IntoIterator<Item = (Move, Score)>,
        shortlist: &[(Move, f32)],
    ) -> Vec<(Choice, f64)> {
        let mut lines: Vec<_> = lines.into_iter().collect();
        lines.sort_by_key(|&(_, score)| Reverse(score));
        lines.truncate(self.lines(position));
        let Some(&best) = lines.first() else { return Vec::new() };
        let care = self.care() + if self.is_finishing(position) { FINISHING_CARE } else { 0.0 };
        let chances = match self.style {
            SkillStyle::Human => human_style::chances(position, &lines, shortlist, care),
            SkillStyle::Engine => engine_style::chances(position, &lines, care),
        };
        if chances.is_empty() { vec![(Choice::best(best), 1.0)] } else { chances }
    }

    /// Draws one of the legal moves in `lines`, which may come in any order. The scores must be exact: the
    /// bounds that a search for one line leaves on the other moves make blunders look harmless.
    ///
    /// Give each move another `seed`: the same one makes the same choice.
    pub fn choose(
        self,
        position: &Position,
        lines: impl IntoIterator<Item = (Move, Score)>,
        shortlist: &[(Move, f32)],
        seed: u64,
    ) -> Option<Choice> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let chances = self.chances(position, lines, shortlist);
        Some(chances.choose_weighted(rng, |&(_, chance)| chance).ok()?.0)
    }
}
