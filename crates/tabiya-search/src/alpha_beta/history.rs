//! The history heuristic: statistics on which moves cause beta cutoffs.

use tabiya_board::{Bitboard, Move, Position};

use super::boxed::boxed_rows;

const LIMIT: i32 = 16_384;

/// A piece and its destination: what stays the same about a move from position to position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PieceTo(u16);

impl PieceTo {
    pub(super) const COUNT: usize = 12 * 64 + 1;
    /// A null move, or a move before the game began.
    pub(super) const NONE: Self = Self(12 * 64);

    #[inline(always)]
    pub(super) fn of(position: &Position, mv: Move) -> Self {
        Self((position.mover(mv).index() * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// What a quiet move's record depends on, besides the move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Context {
    /// The squares that the opponent attacks.
    pub(super) threats: Bitboard,
    /// The moves one, two and four plies ago.
    pub(super) previous: [PieceTo; 3],
    /// Whether the side to move is on a mate hunt.
    pub(super) is_hunting: bool,
}

impl Context {
    /// Where a quiet move's own record is.
    #[inline(always)]
    pub(super) fn quiet_index(&self, position: &Position, mv: Move) -> QuietIndex {
        let (from, to) = (mv.from(), mv.to());
        let squares = (position.side_to_move().index() * 64 + from.index()) * 64 + to.index();
        let attacked = |square| usize::from(self.threats.contains(square));
        QuietIndex((4 * squares + 2 * attacked(from) + attacked(to)) as u16)
    }
}

/// A side, an origin and a destination, and which of the two squares are attacked.
#[derive(Clone, Copy, Debug)]
pub(super) struct QuietIndex(u16);

impl QuietIndex {
    const COUNT: usize = 2 * 64 * 64 * 4;

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// A capture or promotion, and its victim.
#[derive(Clone, Copy, Debug)]
pub(super) struct NoisyIndex(PieceTo, u8);

impl NoisyIndex {
    #[inline(always)]
    pub(super) fn of(position: &Position, mv: Move) -> Self {
        Self(
            PieceTo::of(position, mv),
            position.captured(mv).map_or(0, |role| role.index() as u8 + 1),
        )
    }
}

/// History gravity: moves `record` by `bonus`, the less the nearer it is to `limit` on that side.
#[inline(always)]
pub(super) fn apply_bonus(record: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*record);
    *record = (old + bonus - old * bonus.abs() / limit) as i16;
}

pub(super) struct History {
    /// Butterfly history, split by threats.
    quiet: Box<[i16; QuietIndex::COUNT]>,
    /// Continuation history: by an earlier move, then this one.
    continuation: Box<[[i16; PieceTo::COUNT]; PieceTo::COUNT]>,
    /// Capture history: by move, then victim.
    noisy: Box<[[i16; 8]; PieceTo::COUNT]>,
}

impl History {
    pub(super) fn new() -> Self {
        Self { quiet: boxed_rows(0), continuation: boxed_rows([0; _]), noisy: boxed_rows([0; _]) }
    }

    pub(super) fn clear(&mut self) {
        self.quiet.fill(0);
        self.continuation.as_flattened_mut().fill(0);
        self.noisy.as_flattened_mut().fill(0);
    }

    /// The sum of a quiet move's records.
    #[inline(always)]
    pub(super) fn quiet(&self, position: &Position, context: &Context, mv: Move) -> i32 {
        let piece_to = PieceTo::of(position, mv).index();
        let after =
            |ago: usize| i32::from(self.continuation[context.previous[ago].index()][piece_to]);
        i32::from(self.quiet[context.quiet_index(position, mv).index()])
            + after(0)
            + after(1)
            + after(2) / 2
    }

    #[inline(always)]
    pub(super) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let NoisyIndex(piece_to, victim) = NoisyIndex::of(position, mv);
        i32::from(self.noisy[piece_to.index()][usize::from(victim)])
    }

    #[inline]
    pub(super) fn update_quiet(
        &mut self,
        position: &Position,
        context: &Context,
        mv: Move,
        bonus: i32,
    ) {
        self.update_butterfly(context.quiet_index(position, mv), bonus);
        self.update_continuation(context.previous, PieceTo::of(position, mv), bonus);
    }

    #[inline(always)]
    pub(super) fn update_butterfly(&mut self, slot: QuietIndex, bonus: i32) {
        apply_bonus(&mut self.quiet[slot.index()], bonus, LIMIT);
    }

    #[inline]
    pub(super) fn update_continuation(
        &mut self,
        previous: [PieceTo; 3],
        piece_to: PieceTo,
        bonus: i32,
    ) {
        for (earlier, bonus) in previous.into_iter().zip([bonus, bonus, bonus / 2]) {
            if earlier != PieceTo::NONE {
                apply_bonus(
                    &mut self.continuation[earlier.index()][piece_to.index()],
                    bonus,
                    LIMIT,
                );
            }
        }
    }

    #[inline]
    pub(super) fn update_noisy(&mut self, NoisyIndex(piece_to, victim): NoisyIndex, bonus: i32) {
        apply_bonus(&mut self.noisy[piece_to.index()][usize::from(victim)], bonus, LIMIT);
    }
}
