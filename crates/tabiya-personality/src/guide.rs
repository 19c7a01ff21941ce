//! The classes as a search's guide.

use tabiya_board::{Color, Game, Move, Position};
use tabiya_eval::{Guide, RootAdvice, Score, Selectivity};

use crate::{Class, auto, style};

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
    forced: Option<Class>,
    strength: u32,
    /// The side to move at the root.
    us: Color,
    /// For the opponent and for us, by the class of the side to move.
    selectivities: [[Selectivity; Class::ALL.len()]; 2],
}

impl Personality {
    /// The strength of a forced style, unless [`with_strength`](Self::with_strength) gives another.
    pub const DEFAULT_STRENGTH: u32 = 50;

    /// Treats each position of the search as its static score calls for, and takes more care
    /// over sacrifices, fortresses and zugzwangs.
    pub fn auto() -> Self {
        let selectivities =
            [false, true].map(|is_ours| Class::ALL.map(|class| auto::selectivity(class, is_ours)));
        Self { forced: None, strength: Self::DEFAULT_STRENGTH, us: Color::White, selectivities }
    }

    /// Plays in one style whatever the score.
    ///
    /// The search and its scores are those without a personality. The style only chooses among the
    /// moves that are nearly as good as the best, within a budget of winning chances.
    pub fn forced(class: Class) -> Self {
        Self { forced: Some(class), selectivities: Default::default(), ..Self::auto() }
    }

    /// Sets the budget of a forced style, from 0 for none to 100. More counts as 100.
    #[must_use]
    pub fn with_strength(self, strength: u32) -> Self {
        Self { strength: strength.min(100), ..self }
    }

    /// The style, if one is [forced](Self::forced).
    pub fn forced_class(&self) -> Option<Class> {
        self.forced
    }

    /// The class in which it plays when it has this score.
    pub fn class(&self, score: Score) -> Class {
        self.forced.unwrap_or_else(|| Class::of(score))
    }

    /// The [`favour`](RootAdvice::favour) that it shows each of these legal moves.
    pub fn favours(&self, position: &Position, moves: &[Move]) -> Vec<u32> {
        match self.forced {
            Some(class) => style::favours(class, self.strength, position, moves),
            None => vec![0; moves.len()],
        }
    }
}

impl Guide for Personality {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        self.us = game.position().side_to_move();
        let plain: Vec<_> = moves.iter().map(|advice| advice.mv).collect();
        for (advice, favour) in moves.iter_mut().zip(self.favours(game.position(), &plain)) {
            advice.favour = advice.favour.saturating_add(favour);
        }
    }

    #[inline(always)]
    fn adjust(&self, position: &Position, static_score: Score) -> Score {
        match self.forced {
            None => auto::doubt_fortress(position, auto::press_or_simplify(position, static_score)),
            Some(_) => static_score,
        }
    }

    #[inline(always)]
    fn selectivity(&self, position: &Position, static_score: Score) -> Selectivity {
        let is_ours = position.side_to_move() == self.us;
        let mut selectivity =
            self.selectivities[usize::from(is_ours)][Class::of(static_score) as usize];
        selectivity.forbid_null_move = self.forced.is_none() && auto::fears_zugzwang(position);
        selectivity
    }
}
