//! Move ordering: a staged move picker, which generates no more moves than are asked for.

use arrayvec::ArrayVec;
use tabiya_board::cpu::Cpu;
use tabiya_board::{Bitboard, MAX_MOVES, Move, Position, Role, attacks};

use super::history::{Context, History};
use super::mating_net::count_replies;

/// What a quiet check counts for, in units of history.
const CHECK_BONUS: i32 = 6000;
/// What it counts for that a piece leaves a square where a lesser one could take it.
const ESCAPE_BONUS: i32 = 8000;
/// What it counts for in a mate hunt that a move leaves no reply; two replies halve it.
const FORCING_BONUS: i32 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

#[derive(Clone, Copy, Debug)]
struct ScoredMove {
    mv: Move,
    priority: i16,
}

pub(crate) struct MovePicker {
    stage: Stage,
    /// Legal, and tried before anything is generated.
    tt_move: Option<Move>,
    /// A quiet move that refuted a sibling position; perhaps not legal here.
    killer: Option<Move>,
    /// Set if only noisy moves that win this much are wanted.
    see_threshold: Option<i32>,
    skip_quiets: bool,
    /// The first `bad_noisy` are losing captures, in the order that they were put off.
    moves: ArrayVec<ScoredMove, MAX_MOVES>,
    bad_noisy: usize,
    bad_noisy_given: usize,
}

impl MovePicker {
    /// Every legal move, once.
    #[inline(always)]
    pub(crate) fn all(tt_move: Option<Move>, killer: Option<Move>) -> Self {
        Self::new(tt_move, killer, None)
    }

    /// The TT move, then the noisy moves whose static exchange evaluation (SEE) is at least `see_threshold`.
    #[inline(always)]
    pub(super) fn noisy(tt_move: Option<Move>, see_threshold: i32) -> Self {
        Self::new(tt_move, None, Some(see_threshold))
    }

    #[inline(always)]
    fn new(tt_move: Option<Move>, killer: Option<Move>, see_threshold: Option<i32>) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer,
            see_threshold,
            skip_quiets: see_threshold.is_some(),
            moves: ArrayVec::new(),
            bad_noisy: 0,
            bad_noisy_given: 0,
        }
    }

    #[inline(always)]
    pub(super) fn skip_quiets(&mut self) {
        self.skip_quiets = true;
    }

    /// Whether the last move given was a capture that was not put off as losing.
    #[inline(always)]
    pub(super) fn gave_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    pub(super) fn next(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        history: &History,
        context: &Context,
    ) -> Option<Move> {
        cpu.run(
            #[inline(always)]
            move || self.advance(cpu, position, history, context),
        )
    }

    #[inline(always)]
    fn advance(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        history: &History,
        context: &Context,
    ) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate_noisy(position, history);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(cpu, position, history) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.skip_quiets {
            self.stage = Stage::BadNoisy;
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            self.killer = self.killer.filter(|&killer| {
                Some(killer) != self.tt_move
                    && is_legal(cpu, position, killer)
                    && !position.is_noisy(killer)
            });
            if self.killer.is_some() {
                return self.killer;
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            self.generate_quiet(position, history, context);
            if context.is_hunting {
                self.prefer_forcing_moves(cpu, position);
            }
        }
        if self.stage == Stage::Quiet {
            while let Some(ScoredMove { mv, .. }) = self.take_best() {
                if Some(mv) != self.tt_move && Some(mv) != self.killer {
                    return Some(mv);
                }
            }
            self.stage = Stage::BadNoisy;
        }
        let next = self.moves[..self.bad_noisy].get(self.bad_noisy_given)?;
        self.bad_noisy_given += 1;
        Some(next.mv)
    }

    #[inline(always)]
    fn generate_noisy(&mut self, position: &Position, history: &History) {
        // Most valuable victim (MVV) first, with capture history in place of the least valuable attacker.
        const VICTIM: [i32; 6] = [1000, 3000, 3100, 5000, 9000, 0];
        position.for_each_noisy_move(
            #[inline(always)]
            |mv| self.moves.push(ScoredMove { mv, priority: 0 }),
        );
        for ScoredMove { mv, priority } in &mut self.moves {
            let victim = position.captured(*mv).map_or(0, |role| VICTIM[role.index()]);
            let promotion = if mv.promotion() == Some(Role::Queen) { 8000 } else { 0 };
            *priority = (victim + promotion + history.noisy(position, *mv) / 8) as i16;
        }
    }

    #[inline(always)]
    fn generate_quiet(&mut self, position: &Position, history: &History, context: &Context) {
        position.for_each_quiet_move(
            #[inline(always)]
            |mv| self.moves.push(ScoredMove { mv, priority: 0 }),
        );
        let checking = checking_squares(position);
        let unsafe_squares = attacked_by_lesser(position);
        for ScoredMove { mv, priority } in &mut self.moves[self.bad_noisy..] {
            let role = position.mover(*mv).role().index();
            let is_unsafe = |square| i32::from(unsafe_squares[role].contains(square));
            let bonus = i32::from(checking[role].contains(mv.to())) * CHECK_BONUS
                + (is_unsafe(mv.from()) - is_unsafe(mv.to())) * ESCAPE_BONUS;
            *priority = ((history.quiet(position, context, *mv) + bonus) >> 2) as i16;
        }
    }

    #[cold]
    fn prefer_forcing_moves(&mut self, cpu: impl Cpu, position: &Position) {
        for ScoredMove { mv, priority } in &mut self.moves[self.bad_noisy..] {
            let bonus = 2 * FORCING_BONUS / (2 + count_replies(cpu, position, *mv));
            *priority = priority.saturating_add((bonus >> 2) as i16);
        }
    }

    #[inline(always)]
    fn next_good_noisy(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        history: &History,
    ) -> Option<Move> {
        while let Some(scored) = self.take_best() {
            let mv = scored.mv;
            if Some(mv) == self.tt_move {
                continue;
            }
            // A capture that has often worked may give up a little.
            let see_threshold =
                self.see_threshold.unwrap_or_else(|| -history.noisy(position, mv) / 64);
            if see_ge(cpu, position, mv, see_threshold) {
                return Some(mv);
            }
            if self.see_threshold.is_none() {
                self.moves.push(scored);
                let last = self.moves.len() - 1;
                self.moves.swap(self.bad_noisy, last);
                self.bad_noisy += 1;
            }
        }
        None
    }

    /// Most nodes use few of their moves, so selecting beats sorting.
    #[inline(always)]
    fn take_best(&mut self) -> Option<ScoredMove> {
        let waiting = &self.moves[self.bad_noisy..];
        if waiting.is_empty() {
            return None;
        }
        // Carrying the index in the low bits finds the maximum without a branch.
        let mut best = i32::MIN;
        for (index, scored) in waiting.iter().enumerate() {
            best = best.max(i32::from(scored.priority) << 16 | index as i32);
        }
        self.moves.swap_pop(self.bad_noisy + (best & 0xFFFF) as usize)
    }
}

/// By role, the squares from which a piece of the side to move would give check.
#[inline(always)]
pub(super) fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side_to_move();
    let king = position.king(them);
    let diagonal = attacks::bishop(king, position.occupied());
    let straight = attacks::rook(king, position.occupied());
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ]
}

/// By role, the squares on which a piece of the side to move could be taken by a lesser one.
#[inline(always)]
fn attacked_by_lesser(position: &Position) -> [Bitboard; 6] {
    let (them, occupied) = (!position.side_to_move(), position.occupied());
    let theirs = |role| position.by_role(role) & position.by_color(them);
    let by_pawns = attacks::pawns(them, theirs(Role::Pawn));
    let mut by_minors = by_pawns | attacks::knights(theirs(Role::Knight));
    for square in theirs(Role::Bishop) {
        by_minors |= attacks::bishop(square, occupied);
    }
    let mut by_rooks = by_minors;
    for square in theirs(Role::Rook) {
        by_rooks |= attacks::rook(square, occupied);
    }
    [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY]
}

/// Whether the static exchange evaluation (SEE) of `mv` is at least `gain`.
pub(super) fn see_ge(cpu: impl Cpu, position: &Position, mv: Move, gain: i32) -> bool {
    cpu.run(
        #[inline(always)]
        move || position.exchange_at_least(mv, gain),
    )
}

pub(super) fn is_legal(cpu: impl Cpu, position: &Position, mv: Move) -> bool {
    cpu.run(
        #[inline(always)]
        move || position.is_legal(mv),
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;
    use tabiya_board::cpu::Baseline;

    use super::super::history::PieceTo;
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(32)
        })]

        #[test]
        fn every_legal_move_comes_once(choices in prop::collection::vec(any::<[Index; 2]>(), 120)) {
            let history = History::new();
            let mut position = Position::start();
            let mut played = [None; 2];
            for [tt_move, choice] in choices {
                let mut legal = position.legal_moves();
                if legal.is_empty() {
                    break;
                }
                let threats = position.attacked_by(!position.side_to_move());
                let context = Context { threats, previous: [PieceTo::NONE; 3], is_hunting: true };
                let mut picker = MovePicker::all(Some(*tt_move.get(&legal)), played[0]);
                let mut picked: Vec<_> =
                    std::iter::from_fn(|| picker.next(Baseline, &position, &history, &context)).collect();
                picked.sort_by_key(|mv| mv.to_bits());
                legal.sort_by_key(|mv| mv.to_bits());
                prop_assert_eq!(&picked[..], &legal[..]);
                // The next killer is a move of this side, which may have become illegal by then.
                played = [played[1], Some(*tt_move.get(&legal))];
                position = position.play_unchecked(*choice.get(&legal));
            }
        }
    }
}
