//! One type for all guides. Each is an `Option`, so one compiled search serves every setting.

use tabiya_endgame::EndgameGuide;
use tabiya_personality::{Personality, Variety};

/// Known endings, then tablebases, experience, the style and variety. Where two disagree, the earlier is right.
pub(crate) type Guides = (
    Option<EndgameGuide>,
    (Option<Tablebases>, (Option<Experience>, (Option<Personality>, Variety))),
);

#[cfg(feature = "files")]
type Tablebases = tabiya_syzygy::TableGuide;
#[cfg(feature = "files")]
type Experience = tabiya_experience::ExperienceGuide;

#[cfg(not(feature = "files"))]
type Tablebases = tabiya_eval::Unguided;
#[cfg(not(feature = "files"))]
type Experience = tabiya_eval::Unguided;

/// A style, perhaps known endings, and nothing else.
pub(crate) fn of_level(knows_endings: bool, personality: Option<Personality>) -> Guides {
    (knows_endings.then_some(EndgameGuide), (None, (None, (personality, Variety::default()))))
}
