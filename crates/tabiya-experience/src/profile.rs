//! Keeping the scores of different evaluators and styles apart in one table.

use std::hash::Hasher;

use fnv::FnvHasher;
use tabiya_board::{Key, Position};

use crate::entry::{Entry, Flags, Record};

/// Whose scores a record holds. Each profile has records of its own, so one file serves every
/// evaluator and style, and none of them sees another's scores. All see what was imported.
///
/// ```
/// use tabiya_experience::Profile;
///
/// assert_eq!(Profile::named("hce, Tal"), Profile::named("hce, Tal"));
/// assert_ne!(Profile::named("hce, Tal"), Profile::default());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Profile {
    /// Combined with every key by exclusive or. It is zero for the default profile.
    salt: u64,
}

impl Profile {
    /// The profile of any player but the engine's usual one, which has the default profile.
    /// `name` must change whenever the player's scores would.
    pub fn named(name: &str) -> Self {
        let mut hasher = FnvHasher::default();
        hasher.write(name.as_bytes());
        Self { salt: hasher.finish().max(1) }
    }

    /// Whether it is the default profile.
    #[inline(always)]
    pub fn is_default(self) -> bool {
        self.salt == 0
    }

    /// The key under which this profile keeps the position with `key`, and the other way round.
    #[inline(always)]
    pub(crate) fn key(self, key: Key) -> Key {
        key ^ Key(self.salt)
    }

    /// Lets an export pick this profile's records without knowing their positions. Profiles may
    /// share a tag, which only adds records under keys that no position has.
    pub(crate) fn tag(self) -> u8 {
        if self.is_default() { 0 } else { 1 + (self.salt % u64::from(Flags::MAX_TAG)) as u8 }
    }

    pub(crate) fn record(self, position: &Position, entry: Entry) -> Record {
        let entry = Entry { flags: entry.flags.with_tag(self.tag()), ..entry };
        Record { key: self.key(position.key()), entry }
    }
}
