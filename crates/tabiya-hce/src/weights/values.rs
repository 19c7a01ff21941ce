//! What each term is worth.

use std::ops::Range;

use crate::packed::Packed;
use crate::terms::{Group, Term, WEIGHT_COUNT};

pub(crate) type WeightTable = [Packed; WEIGHT_COUNT];

/// What one occurrence of a term is worth, in centipawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    /// With all pieces on the board.
    pub middlegame: i16,
    /// With only kings and pawns.
    pub endgame: i16,
}

impl Weight {
    /// The largest size of either value, chosen so that no position's sum can overflow.
    pub const LIMIT: i16 = 4000;
}

/// All the weights of the evaluation. [`Default`] gives the embedded ones.
///
/// [`Display`](std::fmt::Display) writes them as text, which [`str::parse`] and [`Weights::load`]
/// read. Indices, and the number of weights, may change from one release to the next.
///
/// ```
/// use tabiya_hce::{Weight, Weights};
///
/// let mut weights = Weights::default();
/// let tempo = Weights::indices("tempo").unwrap().start;
/// weights.set(tempo, Weight { middlegame: 30, endgame: 5 });
///
/// let text = weights.to_string();
/// assert!(text.contains("tempo = [ 30/5 ]"));
/// assert_eq!(text.parse(), Ok(weights));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub(super) Box<WeightTable>);

impl Weights {
    /// How many weights there are.
    pub const COUNT: usize = WEIGHT_COUNT;

    /// These weights with `group` left out of the evaluation.
    #[must_use]
    pub fn without(mut self, group: Group) -> Self {
        for term in Term::ALL.iter().filter(|term| term.description().group == group) {
            self.0[term.range()].fill(Packed::ZERO);
        }
        self
    }

    /// The name of every term, in the order of the file.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Term::ALL.iter().map(|term| term.description().name)
    }

    /// The indices of the weights of the term called `name`.
    pub fn indices(name: &str) -> Option<Range<usize>> {
        Term::named(name).map(Term::range)
    }

    /// The weight at `index`, if that is below [`Weights::COUNT`].
    pub fn get(&self, index: usize) -> Option<Weight> {
        let packed = self.0.get(index)?;
        Some(Weight { middlegame: packed.middlegame() as i16, endgame: packed.endgame() as i16 })
    }

    /// Replaces the weight at `index`, clamping its values to [`Weight::LIMIT`].
    ///
    /// # Panics
    ///
    /// If `index` is not below [`Weights::COUNT`].
    pub fn set(&mut self, index: usize, weight: Weight) {
        let bounded = |value: i16| value.clamp(-Weight::LIMIT, Weight::LIMIT).into();
        self.0[index] = Packed::new(bounded(weight.middlegame), bounded(weight.endgame));
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> &WeightTable {
        &self.0
    }
}
