//! Hands out a node's moves, likeliest cutoff first, generating no more than are asked for.

use arrayvec::ArrayVec;
use tabiya_board::cpu::Cpu;
use tabiya_board::{Bitboard, MAX_MOVES, Move, Position, Role, attacks};

use super::history::{Context, History};

/// What a quiet check counts for, in units of history.
const CHECK_BONUS: i32 = 6000;
/// What it counts for that a piece leaves a square where a lesser one could take it.
const ESCAPE_BONUS: i32 = 8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Hint,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    mv: Move,
    priority: i16,
}

pub(super) struct Picker {
    stage: Stage,
    /// Legal, and tried before anything is generated.
    hint: Option<Move>,
    /// A quiet move that refuted a sibling position; perhaps not legal here.
    killer: Option<Move>,
    /// Set if only noisy moves that win this much are wanted.
    least_gain: Option<i32>,
    skip_quiets: bool,
    /// The first `postponed` are losing captures, in the order that they were put off.
    candidates: ArrayVec<Candidate, MAX_MOVES>,
    postponed: usize,
    postponed_given: usize,
}

impl Picker {
    /// Every legal move, once.
    #[inline(always)]
    pub(super) fn all(hint: Option<Move>, killer: Option<Move>) -> Self {
        Self::new(hint, killer, None)
    }

    /// The hint, then the noisy moves whose exchange wins at least `least_gain`.
    #[inline(always)]
    pub(super) fn noisy(hint: Option<Move>, least_gain: i32) -> Self {
        Self::new(hint, None, Some(least_gain))
    }

    #[inline(always)]
    fn new(hint: Option<Move>, killer: Option<Move>, least_gain: Option<i32>) -> Self {
        Self {
            stage: Stage::Hint,
            hint,
            killer,
            least_gain,
            skip_quiets: least_gain.is_some(),
            candidates: ArrayVec::new(),
            postponed: 0,
            postponed_given: 0,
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

    #[inline(always)]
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
        if self.stage == Stage::Hint {
            self.stage = Stage::GenerateNoisy;
            if self.hint.is_some() {
                return self.hint;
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
                Some(killer) != self.hint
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
        }
        if self.stage == Stage::Quiet {
            while let Some(Candidate { mv, .. }) = self.take_best() {
                if Some(mv) != self.hint && Some(mv) != self.killer {
                    return Some(mv);
                }
            }
            self.stage = Stage::BadNoisy;
        }
        let next = self.candidates[..self.postponed].get(self.postponed_given)?;
        self.postponed_given += 1;
        Some(next.mv)
    }

    #[inline(always)]
    fn generate_noisy(&mut self, position: &Position, history: &History) {
        const VICTIM: [i32; 6] = [1000, 3000, 3100, 5000, 9000, 0];
        position.for_each_noisy_move(
            #[inline(always)]
            |mv| self.candidates.push(Candidate { mv, priority: 0 }),
        );
        for Candidate { mv, priority } in &mut self.candidates {
            let victim = position.captured(*mv).map_or(0, |role| VICTIM[role.index()]);
            let promotion = if mv.promotion() == Some(Role::Queen) { 8000 } else { 0 };
            *priority = (victim + promotion + history.noisy(position, *mv) / 8) as i16;
        }
    }

    #[inline(always)]
    fn generate_quiet(&mut self, position: &Position, history: &History, context: &Context) {
        position.for_each_quiet_move(
            #[inline(always)]
            |mv| self.candidates.push(Candidate { mv, priority: 0 }),
        );
        let checking = checking_squares(position);
        let unsafe_squares = attacked_by_lesser(position);
        for Candidate { mv, priority } in &mut self.candidates[self.postponed..] {
            let role = position.mover(*mv).role().index();
            let is_unsafe = |square| i32::from(unsafe_squares[role].contains(square));
            let bonus = i32::from(checking[role].contains(mv.to())) * CHECK_BONUS
                + (is_unsafe(mv.from()) - is_unsafe(mv.to())) * ESCAPE_BONUS;
            *priority = ((history.quiet(position, context, *mv) + bonus) >> 2) as i16;
        }
    }

    #[inline(always)]
    fn next_good_noisy(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        history: &History,
    ) -> Option<Move> {
        while let Some(candidate) = self.take_best() {
            let mv = candidate.mv;
            if Some(mv) == self.hint {
                continue;
            }
            // A capture that has often worked may give up a little.
            let least_gain = self.least_gain.unwrap_or_else(|| -history.noisy(position, mv) / 64);
            if exchange_at_least(cpu, position, mv, least_gain) {
                return Some(mv);
            }
            if self.least_gain.is_none() {
                self.candidates.push(candidate);
                let last = self.candidates.len() - 1;
                self.candidates.swap(self.postponed, last);
                self.postponed += 1;
            }
        }
        None
    }

    /// Most nodes use few of their moves, so selecting beats sorting.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Candidate> {
        let waiting = &self.candidates[self.postponed..];
        if waiting.is_empty() {
            return None;
        }
        // Carrying the index in the low bits finds the maximum without a branch.
        let mut best = i32::MIN;
        for (index, candidate) in waiting.iter().enumerate() {
            best = best.max(i32::from(candidate.priority) << 16 | index as i32);
        }
        self.candidates.swap_pop(self.postponed + (best & 0xFFFF) as usize)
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

// The board's routines are large. Wrapped once here, each instruction set gets one copy of them.

#[inline(always)]
pub(super) fn exchange_at_least(cpu: impl Cpu, position: &Position, mv: Move, gain: i32) -> bool {
    cpu.run(
        #[inline(always)]
        move || position.exchange_at_least(mv, gain),
    )
}

#[inline(always)]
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

    use super::super::history::Placement;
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
            for [hint, choice] in choices {
                let mut legal = position.legal_moves();
                if legal.is_empty() {
                    break;
                }
                let threats = position.attacked_by(!position.side_to_move());
                let context = Context { threats, previous: [Placement::NONE; 3] };
                let mut picker = Picker::all(Some(*hint.get(&legal)), played[0]);
                let mut picked: Vec<_> =
                    std::iter::from_fn(|| picker.next(Baseline, &position, &history, &context)).collect();
                picked.sort_by_key(|mv| mv.to_bits());
                legal.sort_by_key(|mv| mv.to_bits());
                prop_assert_eq!(&picked[..], &legal[..]);
                // The next killer is a move of this side, which may have become illegal by then.
                played = [played[1], Some(*hint.get(&legal))];
                position = position.play_unchecked(*choice.get(&legal));
            }
        }
    }
}
