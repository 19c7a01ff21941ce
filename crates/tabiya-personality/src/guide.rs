//! The classes as a search's guide.

use tabiya_board::{Color, Game, Position};
use tabiya_eval::{Guide, RootAdvice, Score, Selectivity};

use crate::Class;
use crate::style::{self, StyleTerms};

/// A style that was asked for should show, even at some cost in strength.
const FORCED_STRENGTH: i16 = 8;

/// A guide that makes a search play by Shashin's classes.
///
/// Give it to a search with `Searcher::with_guide`.
///
/// ```
/// use tabiya_eval::Score;
/// use tabiya_personality::{Class, Personality};
///
/// let behind = Score::cp(-80);
/// assert_eq!(Personality::auto().class(behind), Class::Petrosian);
/// assert_eq!(Personality::forced(Class::Tal).class(behind), Class::Tal);
/// ```
#[derive(Clone, Debug)]
pub struct Personality {
    forced: Option<Forced>,
    /// By the class of the side to move.
    selectivities: [Selectivity; Class::ALL.len()],
}

#[derive(Clone, Debug)]
struct Forced {
    class: Class,
    terms: StyleTerms,
    /// The side to move at the root.
    us: Color,
}

impl Personality {
    /// Treats each position of the search as its static score calls for. This is meant to play well.
    pub fn auto() -> Self {
        Self { forced: None, selectivities: Class::ALL.map(|class| style::selectivity(class, 1)) }
    }

    /// Plays in one style whatever the score, against an opponent of the
    /// [opposite](Class::opposite) class.
    ///
    /// The style belongs to the side to move at the root, and its bonuses are part of the scores.
    /// Among root moves that are nearly as good, Tal also leans to checks and sacrifices, and
    /// Petrosian away from them.
    pub fn forced(class: Class) -> Self {
        Self {
            forced: Some(Forced { class, terms: StyleTerms::of(class), us: Color::White }),
            selectivities: Class::ALL.map(|class| style::selectivity(class, FORCED_STRENGTH)),
        }
    }

    /// The style, if one is [forced](Self::forced).
    pub fn forced_class(&self) -> Option<Class> {
        self.forced.as_ref().map(|style| style.class)
    }

    /// The class in which it plays when it has this score.
    pub fn class(&self, score: Score) -> Class {
        self.forced.as_ref().map_or_else(|| Class::of(score), |style| style.class)
    }
}

impl Guide for Personality {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        if let Some(style) = &mut self.forced {
            style.us = game.position().side_to_move();
            for advice in moves {
                advice.bias =
                    advice.bias.saturating_add(style.terms.bias(game.position(), advice.mv));
            }
        }
    }

    #[inline(always)]
    fn adjust(&self, position: &Position, static_score: Score) -> Score {
        let Some(style) = &self.forced else {
            return style::press_or_simplify(position, static_score);
        };
        let bonus = style.terms.bonus(position, style.us);
        let is_ours = position.side_to_move() == style.us;
        Score::cp(static_score.raw() + if is_ours { bonus } else { -bonus })
    }

    #[inline(always)]
    fn selectivity(&self, position: &Position, static_score: Score) -> Selectivity {
        let class = match &self.forced {
            None => Class::of(static_score),
            Some(style) if position.side_to_move() == style.us => style.class,
            Some(style) => style.class.opposite(),
        };
        self.selectivities[class as usize]
    }
}
