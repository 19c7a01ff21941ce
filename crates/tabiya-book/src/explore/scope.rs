//! Which positions of each game an explorer keeps.

use std::collections::HashSet;

use tabiya_board::{Color, Key, Position, Role};

use crate::repertoire::Repertoire;

/// The positions that an [`Explorer`](crate::Explorer) will be asked about. It takes 16 bytes for
/// each time that a game passes through one, and knows nothing of the others.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_book::{ExplorerBuilder, Scope};
///
/// let ending: Position = "4k3/8/8/8/8/8/8/R3K3 w".parse()?;
/// let mut builder = ExplorerBuilder::new(Scope::around(&ending, 2));
/// builder.add(&"1. e4 e5 *".parse()?, None);
/// assert_eq!(builder.build().game_count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scope(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Everything,
    Around { centre: Box<Position>, plies: usize },
    Keys(HashSet<Key>),
}

impl Scope {
    /// Every position of every game.
    pub fn everything() -> Self {
        Self(Kind::Everything)
    }

    /// `centre` and the positions within `plies` plies of it, by whatever way a game reached them.
    /// The moves from these positions are known, so 0 is enough for a tree of one ply.
    ///
    /// Only the centre's newest games can be listed, [`MAX_LISTED`](crate::MAX_LISTED) at most.
    pub fn around(centre: &Position, plies: usize) -> Self {
        Self(Kind::Around { centre: Box::new(*centre), plies })
    }

    /// What [`Explorer::departures`](crate::Explorer::departures) needs for `repertoire`. No games
    /// can be listed.
    pub fn of_repertoire(repertoire: &Repertoire) -> Self {
        Self(Kind::Keys(repertoire.keys().collect()))
    }

    pub(super) fn contains(&self, position: &Position) -> bool {
        match &self.0 {
            Kind::Everything => true,
            Kind::Around { centre, plies: 0 } => centre.key() == position.key(),
            Kind::Around { centre, plies } => may_reach(centre, position, *plies),
            Kind::Keys(keys) => keys.contains(&position.key()),
        }
    }

    /// Whether so much has been captured that the rest of the game is outside the scope.
    pub(super) fn is_behind(&self, position: &Position) -> bool {
        let Kind::Around { centre, plies } = &self.0 else { return false };
        centre.occupied().count().saturating_sub(position.occupied().count()) as usize > *plies
    }
}

/// False only if no line of at most `plies` plies leads from `from` to `to`.
fn may_reach(from: &Position, to: &Position, plies: usize) -> bool {
    let is_odd = from.side_to_move() != to.side_to_move();
    let Some(even_plies) = plies.checked_sub(is_odd.into()) else { return false };
    Color::ALL.into_iter().all(|color| {
        let moves = even_plies / 2 + usize::from(is_odd && color == from.side_to_move());
        let Some(captures) = from.by_color(!color).count().checked_sub(to.by_color(!color).count())
        else {
            return false;
        };
        let arrived = |role| (to.pieces(color, role) & !from.pieces(color, role)).count();
        let arrivals: u32 = Role::ALL.into_iter().map(arrived).sum();
        // A move brings one piece to a new square, except that castling brings two.
        let castled = u32::from(arrived(Role::King) > 0 && arrived(Role::Rook) > 0);
        captures.max(arrivals - castled) as usize <= moves
    })
}
