//! Counting the replies to every move of a position, which is where perft spends its time.
//!
//! Most moves change few of the opponent's replies, or none. So the replies are counted once, as
//! after a null move, and again only as far as a move can have changed them:
//!
//! | The move | What is counted again |
//! |---|---|
//! | May check, pin or unpin; allows en passant; is not a normal move | Everything, after playing it |
//! | May change where their king can go | The king's moves |
//! | Captures, or leaves or enters the path of one of their pawns or sliders | The other pieces' moves |
//!
//! Moves are sorted a set of destinations at a time, so one that changes nothing costs nothing.

use core::hint::select_unpredictable;

use super::EnPassant;
use super::generate::{Count, Sink, Wanted, origin};
use super::play::checkers_and_shields;
use crate::{
    Bitboard, Color, Move, MoveKind, MoveList, Piece, Position, Rank, Role, Square, attacks,
    castling,
};

/// For each role, the squares on which leaving or arriving may have some effect. Too many squares
/// cost only time.
type Triggers = [Bitboard; 6];

impl Position {
    /// Perft at depth 2. `us` is the side to move, and should be a constant.
    #[inline(always)]
    pub(crate) fn count_all_replies(&self, us: Color, scratch: &mut Scratch) -> u64 {
        let them = !us;
        let king = self.king(them);
        let (_, shields) =
            checkers_and_shields(king, self.sliders_in_line(king, us), self.occupied());
        let pinned = shields & self.by_color(them);

        let [to_play, for_king, for_others] = scratch.0.each_mut().map(Queue::new);
        let mut specials = MoveList::new();
        let mut sorter = Sorter {
            position: self,
            us,
            check_triggers: self.check_and_pin_triggers(us),
            king_triggers: self.king_move_triggers(us),
            other_triggers: self.paths_of(them),
            to_play,
            for_king,
            for_others,
            same_for_king: 0,
            same_for_others: 0,
            specials: &mut specials,
        };
        self.generate_for(us, Wanted::ALL, &mut sorter);

        let passed = self.for_counting(them, self.sets, pinned);
        let mut replies = sorter.same_for_king * passed.count_king_moves(them)
            + sorter.same_for_others * passed.count_other_moves(them);
        sorter.for_king.for_each(
            #[inline(always)]
            |from, to| {
                let piece = self.piece_at(from).unwrap_or(Piece::WhitePawn);
                let sets = self.sets_after(piece, from.into(), to.into());
                replies += self.for_counting(them, sets, pinned).count_king_moves(them);
            },
        );
        sorter.for_others.for_each(
            #[inline(always)]
            |from, to| {
                // Our pieces are only obstacles and victims here, so their roles need no update.
                let mut sets = self.sets;
                sets[Role::ALL.len() + us.index()] ^= Bitboard::from(from) | to.into();
                sets[Role::ALL.len() + them.index()] &= !Bitboard::from(to);
                replies += self.for_counting(them, sets, pinned).count_other_moves(them);
            },
        );
        sorter.to_play.for_each(
            #[inline(always)]
            |from, to| {
                let mv = Move::new(from, to, MoveKind::Normal);
                // Only their rights matter, and those of a captured rook go with it.
                if self.pawns_beside_double_step(mv).any() {
                    sorter.specials.push(mv);
                } else {
                    replies += self.play_plain(us, mv).count_moves();
                }
            },
        );
        for &mv in &specials {
            replies += self.play_any(mv).count_moves();
        }
        replies as u64
    }

    /// A position that is right only in what counting reads, with `color` to move and not in check.
    /// Built afresh from constants, it stays in registers; a copy would not.
    #[inline(always)]
    fn for_counting(&self, color: Color, sets: [Bitboard; 8], pinned: Bitboard) -> Self {
        let (checkers, en_passant) = (Bitboard::EMPTY, EnPassant::NONE);
        Self { sets, checkers, pinned, en_passant, side_to_move: color, ..*self }
    }

    #[inline(always)]
    fn count_king_moves(&self, color: Color) -> usize {
        let mut count = Count(0);
        self.king_moves(color, self.king(color), !self.by_color(color), Wanted::ALL, &mut count);
        count.0
    }

    /// The moves of all but the king, which must not be in check.
    #[inline(always)]
    fn count_other_moves(&self, color: Color) -> usize {
        let (king, mut count) = (self.king(color), Count(0));
        self.pawn_moves(color, king, Bitboard::FULL, Wanted::ALL, &mut count);
        self.piece_moves(color, king, !self.by_color(color), &mut count);
        count.0
    }

    /// The pieces of `color`, and the squares whose occupant matters to its pawns and sliders.
    #[inline(always)]
    fn paths_of(&self, color: Color) -> Bitboard {
        let (own, occupied) = (self.by_color(color), self.occupied());
        let pawns = self.pieces(color, Role::Pawn);
        let step = pawns.forward(color);
        let double_step = (step & !occupied & Rank::Third.relative_to(color).into()).forward(color);
        let mut paths = own | step | double_step | attacks::pawns(color, pawns);
        for square in self.diagonal_sliders() & own {
            paths |= attacks::bishop(square, occupied);
        }
        for square in self.straight_sliders() & own {
            paths |= attacks::rook(square, occupied);
        }
        paths
    }

    /// Where a move of `us` may give check, or make or end a pin.
    #[inline(always)]
    fn check_and_pin_triggers(&self, us: Color) -> Triggers {
        let (king, occupied, theirs) = (self.king(!us), self.occupied(), self.by_color(!us));
        let mut lines = Bitboard::EMPTY;
        for slider in self.sliders_in_line(king, us) {
            let between = attacks::between(king, slider);
            // One move turns three blockers into no pin.
            lines |=
                select_unpredictable((between & occupied).count() > 2, Bitboard::EMPTY, between);
        }
        // A slider checks or pins from where it sees the king through at most one of their pieces.
        let diagonal =
            attacks::bishop(king, occupied & !(attacks::bishop(king, occupied) & theirs));
        let straight = attacks::rook(king, occupied & !(attacks::rook(king, occupied) & theirs));
        [
            lines | attacks::pawn(!us, king),
            lines | attacks::knight(king),
            lines | diagonal,
            lines | straight,
            lines | diagonal | straight,
            lines,
        ]
    }

    /// Where a move of `us` may change the steps or the castling of the other king.
    #[inline(always)]
    fn king_move_triggers(&self, us: Color) -> Triggers {
        let (ours, theirs, king) = (self.by_color(us), self.by_color(!us), self.king(!us));
        let occupied = self.occupied() ^ king.into();

        let mut steps = attacks::king(king) & !theirs;
        let mut for_all = attacks::king(king) & theirs;
        for rook in self.castling_rooks(!us) {
            if (attacks::between(king, rook) & theirs).is_empty() {
                let (king_to, _) = castling::targets(king, rook);
                steps |= attacks::between(king, king_to) | king_to.into();
            }
            for_all |= king.rank().into();
        }
        let (mut diagonal, mut straight) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for step in steps {
            diagonal |= attacks::bishop(step, occupied);
            straight |= attacks::rook(step, occupied);
        }
        // A square on which any piece opens or closes a slider's line sees both slider and step.
        for slider in self.diagonal_sliders() & ours {
            let is_aimed = (attacks::bishop_rays(slider) & steps).any();
            for_all |= attacks::bishop(slider, occupied)
                & select_unpredictable(is_aimed, diagonal, Bitboard::EMPTY);
        }
        for slider in self.straight_sliders() & ours {
            let is_aimed = (attacks::rook_rays(slider) & steps).any();
            for_all |= attacks::rook(slider, occupied)
                & select_unpredictable(is_aimed, straight, Bitboard::EMPTY);
        }
        let beside = steps | steps.east() | steps.west();
        [
            for_all | attacks::pawns(!us, steps),
            for_all | attacks::knights(steps),
            for_all | diagonal,
            for_all | straight,
            for_all | diagonal | straight,
            for_all | beside.north() | beside | beside.south(),
        ]
    }
}

/// Normal moves, either of one piece or of pawns that all go the same way.
#[derive(Clone, Copy, Default)]
struct MoveSet {
    targets: Bitboard,
    /// A move starts at `(to & mask) + offset`, which is a fixed square if the mask is zero.
    mask: u8,
    offset: u8,
}

/// Four sets for the pawns and two for each of 15 queens, rounded up.
const MAX_SETS: usize = 64;

/// Room for the queues of one position, which many calls share so that none has to clear it.
pub(crate) struct Scratch([[MoveSet; MAX_SETS]; 3]);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self([[MoveSet::default(); MAX_SETS]; 3])
    }
}

/// Moves whose replies wait to be counted.
struct Queue<'a> {
    sets: &'a mut [MoveSet; MAX_SETS],
    length: usize,
}

impl<'a> Queue<'a> {
    #[inline(always)]
    fn new(sets: &'a mut [MoveSet; MAX_SETS]) -> Self {
        Self { sets, length: 0 }
    }

    /// Whether the set is empty cannot be predicted, so an empty one is written and not counted.
    #[inline(always)]
    fn push(&mut self, set: MoveSet) {
        self.sets[self.length % MAX_SETS] = set;
        self.length += usize::from(set.targets.any());
    }

    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(Square, Square)) {
        for set in &self.sets[..self.length] {
            for to in set.targets {
                let from = (to as u8 & set.mask).wrapping_add(set.offset);
                visit(Square::from_low_bits(from.into()), to);
            }
        }
    }
}

/// Sorts our moves by what they can change.
struct Sorter<'a> {
    position: &'a Position,
    us: Color,
    check_triggers: Triggers,
    king_triggers: Triggers,
    other_triggers: Bitboard,
    to_play: Queue<'a>,
    for_king: Queue<'a>,
    for_others: Queue<'a>,
    /// The number of moves, among those not played, that leave the king's replies as they are.
    same_for_king: usize,
    same_for_others: usize,
    /// Castling, en passant and promotions.
    specials: &'a mut MoveList,
}

impl Sorter<'_> {
    /// Each mask holds the destinations of the moves that trigger one kind of counting.
    #[inline(always)]
    fn sort(&mut self, set: MoveSet, [to_play, for_king, for_others]: [Bitboard; 3]) {
        let rest = set.targets & !to_play;
        self.to_play.push(MoveSet { targets: set.targets & to_play, ..set });
        self.for_king.push(MoveSet { targets: rest & for_king, ..set });
        self.for_others.push(MoveSet { targets: rest & for_others, ..set });
        self.same_for_king += (rest & !for_king).count() as usize;
        self.same_for_others += (rest & !for_others).count() as usize;
    }
}

impl Sink for Sorter<'_> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        let role = self.position.piece_at(from).map_or(Role::King, Piece::role).index();
        let all_if_left =
            |set: Bitboard| select_unpredictable(set.contains(from), Bitboard::FULL, set);
        let masks = [
            all_if_left(self.check_triggers[role]),
            all_if_left(self.king_triggers[role]),
            all_if_left(self.other_triggers),
        ];
        self.sort(MoveSet { targets, mask: 0, offset: from as u8 }, masks);
    }

    #[inline(always)]
    fn pawns(&mut self, step: isize, targets: Bitboard) {
        if targets.is_empty() {
            return;
        }
        let or_left = |set: Bitboard| set | Bitboard(set.0.rotate_left(step as u32));
        let mut masks = [
            or_left(self.check_triggers[Role::Pawn.index()]),
            or_left(self.king_triggers[Role::Pawn.index()]),
            or_left(self.other_triggers),
        ];
        if step.abs() == 16 {
            let capturers = self.position.pieces(!self.us, Role::Pawn);
            masks[0] |= capturers.east() | capturers.west();
        }
        self.sort(MoveSet { targets, mask: u8::MAX, offset: -step as u8 }, masks);
    }

    #[inline(always)]
    fn promotions(&mut self, step: isize, targets: Bitboard, roles: &[Role]) {
        for to in targets {
            for &role in roles {
                self.special(Move::promoting(origin(to, step), to, role));
            }
        }
    }

    #[inline(always)]
    fn special(&mut self, mv: Move) {
        self.specials.push(mv);
    }
}
