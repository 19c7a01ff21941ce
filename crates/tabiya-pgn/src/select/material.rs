//! The men of both sides, wherever they stand.

use std::str::FromStr;

use tabiya_board::{Color, Position, Role};
use thiserror::Error;

/// The men of two sides, such as `KRPvKR`. Either side may be White.
///
/// ```
/// use tabiya_pgn::Material;
///
/// let material: Material = "KPvK".parse()?;
/// assert!(material.matches(&"4k3/4p3/8/8/8/8/8/4K3 w".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material([[u32; 6]; 2]);

/// Text that is no [`Material`].
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("write each side's king and up to 15 of QRBNP, with a v between the sides, as KRPvKR")]
#[non_exhaustive]
pub struct MaterialError;

impl Material {
    /// Whether `position` has these men and no others.
    pub fn matches(&self, position: &Position) -> bool {
        let count = |color| Role::ALL.map(|role| position.pieces(color, role).count());
        let [white, black] = Color::ALL.map(count);
        self.0 == [white, black] || self.0 == [black, white]
    }

    pub(super) fn men(&self) -> u32 {
        self.0.as_flattened().iter().sum()
    }
}

impl FromStr for Material {
    type Err = MaterialError;

    fn from_str(text: &str) -> Result<Self, MaterialError> {
        let side = |letters: &str| {
            let mut counts = [0; 6];
            for letter in letters.trim().chars() {
                counts[Role::from_letter(letter.to_ascii_uppercase())?.index()] += 1;
            }
            (counts[Role::King.index()] == 1 && counts.iter().sum::<u32>() <= 16).then_some(counts)
        };
        let sides = text.split_once(['v', 'V']).and_then(|(a, b)| Some([side(a)?, side(b)?]));
        sides.map(Self).ok_or(MaterialError)
    }
}
