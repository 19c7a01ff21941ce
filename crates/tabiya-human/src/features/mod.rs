//! What the network is told of a position and of each move, as the numbers of rows of weights.
//!
//! Squares are seen from the side to move, so both colours share the weights. The order and the
//! sizes of the features are part of the file format.

mod control;
mod history;
mod placement;
mod position;
mod scores;
mod tactics;

use tabiya_board::{Color, Move, MoveKind, Position, Role, Square};

use self::control::Control;
use self::history::History;
use self::scores::Ranking;
use crate::search::Scores;

pub(crate) const POSITION_FEATURES: usize = 1734;
pub(crate) const MOVE_FEATURES: usize = 3990;
/// A piece on the square that it leaves, and on the one that it reaches.
pub(crate) const KEYS: usize = 2 * 6 * 64;

#[derive(Clone, Debug)]
pub(crate) struct Features {
    /// The position's, and then each move's. A move's first two are also its keys.
    rows: Vec<u16>,
    /// Where each of those lists ends.
    ends: Vec<u32>,
}

impl Features {
    /// `played` leads through `positions`, in the last of which `moves` are legal.
    pub(crate) fn new(
        positions: &[Position],
        played: &[Move],
        moves: &[Move],
        scores: &Scores,
    ) -> Self {
        let before = Board::new(&positions[played.len()]);
        let (history, ranking) = (History::new(positions, played), Ranking::new(scores));
        let mut rows = Rows { active: Vec::with_capacity(64 + 48 * moves.len()), next: 0 };
        let mut ends = Vec::with_capacity(1 + moves.len());

        position::describe(&before, &mut rows);
        history.describe_position(&mut rows);
        ranking.describe_position(&mut rows);
        ends.push(rows.finish(POSITION_FEATURES));
        for (index, &mv) in moves.iter().enumerate() {
            let change = Change::new(&before, mv);
            placement::describe(&change, &mut rows);
            tactics::describe(&change, &mut rows);
            history.describe_move(&change, &mut rows);
            ranking.describe_move(index, &mut rows);
            ends.push(rows.finish(MOVE_FEATURES));
        }
        Self { rows: rows.active, ends }
    }

    #[inline(always)]
    pub(crate) fn position(&self) -> &[u16] {
        &self.rows[..self.ends[0] as usize]
    }

    /// Each move's keys and rows.
    #[inline(always)]
    pub(crate) fn moves(&self) -> impl Iterator<Item = (&[u16], &[u16])> {
        let lists = self.ends.windows(2).map(|ends| &self.rows[ends[0] as usize..ends[1] as usize]);
        lists.map(|rows| (&rows[..2], rows))
    }
}

/// One of `count` cases. A pair of values is a value too: one case for each combination.
#[derive(Clone, Copy)]
struct Value {
    case: usize,
    count: usize,
}

impl Value {
    /// `number`, where all from `count - 1` up are one case.
    #[inline(always)]
    fn capped(number: impl TryInto<usize>, count: usize) -> Self {
        Self { case: number.try_into().unwrap_or(0).min(count - 1), count }
    }

    /// The interval between ascending `limits` that holds `number`. A limit opens an interval.
    #[inline(always)]
    fn bucket<const N: usize>(number: i32, limits: [i32; N]) -> Self {
        Self { case: limits.iter().map(|&limit| usize::from(number >= limit)).sum(), count: N + 1 }
    }

    #[inline(always)]
    fn and(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self { case: self.case * other.count + other.case, count: self.count * other.count }
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(holds: bool) -> Self {
        Self { case: holds.into(), count: 2 }
    }
}

impl From<Role> for Value {
    #[inline(always)]
    fn from(role: Role) -> Self {
        Self { case: role.index(), count: 6 }
    }
}

impl From<Option<Role>> for Value {
    #[inline(always)]
    fn from(role: Option<Role>) -> Self {
        Self { case: role.map_or(6, Role::index), count: 7 }
    }
}

/// `square` as the player of `side` sees it.
#[inline(always)]
fn seen_by(side: Color, square: Square) -> Value {
    Value { case: square.relative_to(side).index(), count: 64 }
}

#[inline(always)]
fn distance(from: Square, to: Square) -> Value {
    Value::capped(from.distance(to), 8)
}

/// Gives each feature the next block of rows. So every feature must be named every time, even
/// when it has no value.
struct Rows {
    active: Vec<u16>,
    next: usize,
}

impl Rows {
    #[inline(always)]
    fn add(&mut self, value: Value) {
        self.add_if(true, value);
    }

    #[inline(always)]
    fn add_if(&mut self, applies: bool, value: Value) {
        if applies {
            self.active.push((self.next + value.case) as u16);
        }
        self.next += value.count;
    }

    /// A feature with a value for each of `squares`.
    #[inline(always)]
    fn add_each(
        &mut self,
        squares: impl IntoIterator<Item = Square>,
        value: impl Fn(Square) -> Value,
    ) {
        for square in squares {
            self.active.push((self.next + value(square).case) as u16);
        }
        self.next += value(Square::A1).count;
    }

    /// Ends a list, whose table has `size` rows.
    fn finish(&mut self, size: usize) -> u32 {
        debug_assert_eq!(self.next, size, "the features do not fill their table");
        self.next = 0;
        self.active.len() as u32
    }
}

/// A position with each side's attacks.
struct Board {
    position: Position,
    control: [Control; 2],
}

impl Board {
    fn new(position: &Position) -> Self {
        Self { position: *position, control: Control::of_both(position) }
    }

    fn of(&self, side: Color) -> &Control {
        &self.control[side.index()]
    }
}

/// The role on `square`. An empty square counts as a pawn.
#[inline(always)]
fn role_at(position: &Position, square: Square) -> Role {
    position.piece_at(square).map_or(Role::Pawn, tabiya_board::Piece::role)
}

/// A move, with the boards before and after it.
struct Change<'a> {
    mv: Move,
    us: Color,
    role: Role,
    from: Square,
    /// For castling, the king's square.
    to: Square,
    victim: Option<Role>,
    /// The static exchange evaluation.
    exchange: i32,
    before: &'a Board,
    after: Board,
}

impl<'a> Change<'a> {
    fn new(before: &'a Board, mv: Move) -> Self {
        let position = &before.position;
        let is_castling = mv.kind() == MoveKind::Castle;
        Self {
            mv,
            us: position.side_to_move(),
            role: position.mover(mv).role(),
            from: mv.from(),
            to: if is_castling { position.castling_targets(mv).0 } else { mv.to() },
            victim: position.captured(mv),
            exchange: position.exchange_value(mv),
            before,
            after: Board::new(&position.play_unchecked(mv)),
        }
    }

    #[inline(always)]
    fn piece(&self) -> Value {
        self.role.into()
    }

    /// Whether the exchange loses, is even or wins.
    #[inline(always)]
    fn outcome(&self) -> Value {
        Value::bucket(self.exchange, [0, 1])
    }
}
