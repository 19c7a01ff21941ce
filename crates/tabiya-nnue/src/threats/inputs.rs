//! The facts about one side that are inputs. Their numbers are part of the file format.
//!
//! Everything is inlined, so that it is compiled for the caller's instruction set and once for each
//! colour. Facts are numbered by arithmetic, since a branch on one would often be mispredicted.

use tabiya_board::Color::{Black, White};
use tabiya_board::Role::{Bishop, King, Knight, Pawn, Queen, Rook};
use tabiya_board::{Bitboard, Color, Rank, Role, Square, attacks};

use super::board::{Attacks, Board, bits};

// Where each kind of fact starts. The factors are the values of its parts, in order.
const MOBILITY: usize = 0;
const ATTACKED: usize = MOBILITY + 4 * 8;
const CHECKS: usize = ATTACKED + 5 * 5 * 5;
const KING_RING: usize = CHECKS + 8 * 4 * 4;
const KING_PIN: usize = KING_RING + 4 * 2;
const QUEEN_PIN: usize = KING_PIN + 3 * 2 * 6;
const NEXT_MOVE: usize = QUEEN_PIN + 2 * 2 * 6;
const PASSED_PAWN: usize = NEXT_MOVE + 3 * 8;
const MATERIAL: usize = PASSED_PAWN + 6 * 4 * 3;
pub(super) const FACTS: usize = MATERIAL + 9 * 6;

/// The class of each number of safe moves. The first few matter most.
const MOBILITY_CLASSES: [u8; 12] = [0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 7];

/// Takes the facts of a position. It is a trait because a closure would not get a kernel's
/// instructions.
pub(super) trait Sink {
    /// `fact`, which is below [`FACTS`], holds for `side`.
    fn add(&mut self, side: Color, fact: usize);
}

#[inline(always)]
pub(super) fn find(board: &Board, sink: &mut impl Sink) {
    let mut reach = [Bitboard::EMPTY; 64];
    let white = Attacks::of(board, White, &mut reach);
    let black = Attacks::of(board, Black, &mut reach);
    Side { board, us: White, ours: &white, theirs: &black }.find(&reach, sink);
    Side { board, us: Black, ours: &black, theirs: &white }.find(&reach, sink);
}

#[derive(Clone, Copy)]
struct Side<'a> {
    board: &'a Board,
    us: Color,
    ours: &'a Attacks,
    theirs: &'a Attacks,
}

impl Side<'_> {
    #[inline(always)]
    fn find(self, reach: &[Bitboard; 64], sink: &mut impl Sink) {
        let Self { board, us, ours, theirs } = self;
        // A king or a queen alone cannot take back on a square that we attack twice.
        let barely_defended = !theirs.twice & (theirs.by(King) | theirs.by(Queen));
        let weak = ours.once & (!theirs.once | barely_defended);
        let safe = !board.men(us) & (!theirs.once | weak & ours.twice);

        self.mobility(reach, sink);
        self.attacked_men(sink);
        self.king_attack(weak, safe, sink);
        self.pins(KING_PIN, board.king(!us), board.pieces(us, Queen), sink);
        if let Some(queen) = self.their_queen() {
            self.pins(QUEEN_PIN, queen, Bitboard::EMPTY, sink);
        }
        self.next_move(safe, sink);
        self.passed_pawns(sink);
        let pawns = board.pieces(us, Pawn);
        let pieces = board.men(us) ^ pawns ^ board.pieces(us, King);
        sink.add(us, MATERIAL + count(pawns, 8) * 6 + count(pieces, 5));
    }

    /// Of several none is chosen, since any rule for it would depend on the colour or the wing.
    #[inline(always)]
    fn their_queen(self) -> Option<Square> {
        let queens = self.board.pieces(!self.us, Queen);
        if queens.has_several() { None } else { queens.first() }
    }

    /// For each piece: its role, and how many squares it can go to without being lost.
    #[inline(always)]
    fn mobility(self, reach: &[Bitboard; 64], sink: &mut impl Sink) {
        let Self { board, us, ours, theirs } = self;
        let for_minors = !(board.men(us) | theirs.by(Pawn) | theirs.once & !ours.twice);
        let for_rooks = for_minors & !(theirs.by(Knight) | theirs.by(Bishop));
        self.moves(Knight, for_minors, reach, sink);
        self.moves(Bishop, for_minors, reach, sink);
        self.moves(Rook, for_rooks, reach, sink);
        self.moves(Queen, for_rooks & !theirs.by(Rook), reach, sink);
    }

    #[inline(always)]
    fn moves(self, role: Role, safe: Bitboard, reach: &[Bitboard; 64], sink: &mut impl Sink) {
        for square in self.board.pieces(self.us, role) {
            let moves = count(reach[square.index()] & safe, MOBILITY_CLASSES.len() - 1);
            let class = usize::from(MOBILITY_CLASSES[moves]);
            sink.add(self.us, MOBILITY + (role.index() - Knight.index()) * 8 + class);
        }
    }

    /// For each man under attack: its role, its cheapest attacker, and how it is defended.
    #[inline(always)]
    fn attacked_men(self, sink: &mut impl Sink) {
        let Self { board, us, ours, theirs } = self;
        // A pawn is 0, a minor piece 1, a rook 2, a queen 3 and the king 4.
        let to_minor = theirs.by(Pawn) | theirs.by(Knight) | theirs.by(Bishop);
        let to_rook = to_minor | theirs.by(Rook);
        let to_queen = to_rook | theirs.by(Queen);
        let odd = to_minor & !theirs.by(Pawn) | to_queen & !to_rook;
        let attacker = [odd, to_queen & !to_minor, !to_queen];

        // Undefended is 0, by a pawn 1, by fewer than attack 2, by more 3, and by as many 4.
        let by_pieces = ours.once & !ours.by(Pawn);
        let unequal = ours.twice ^ theirs.twice;
        let odd = ours.by(Pawn) | by_pieces & unequal & ours.twice;
        let defence = [odd, by_pieces & unequal, by_pieces & !unequal];

        for square in board.men(us) & !board.pieces(us, King) & theirs.once {
            let threat = board.role_at(square) * 5 + bits(square, attacker);
            sink.add(us, ATTACKED + threat * 5 + bits(square, defence));
        }
    }

    /// Which roles have a safe check, with the king's flight squares; and the weak squares around it.
    #[inline(always)]
    fn king_attack(self, weak: Bitboard, safe: Bitboard, sink: &mut impl Sink) {
        let Self { board, us, ours, .. } = self;
        let (king, occupied) = (board.king(!us), board.occupied());
        let ring = attacks::king(king);
        let diagonal = attacks::bishop(king, occupied) & safe;
        let straight = attacks::rook(king, occupied) & safe;
        let checks = count(attacks::knight(king) & safe & ours.by(Knight), 1)
            + 2 * count(diagonal & ours.by(Bishop), 1)
            + 4 * count(straight & ours.by(Rook), 1);

        // No queen is 0, a queen 1, one with a safe check 2, and with one next to the king 3.
        let has_queen = count(board.pieces(us, Queen), 1);
        let queen_checks = (diagonal | straight) & ours.by(Queen);
        let queen = has_queen + count(queen_checks, 1) + count(queen_checks & ring, 1);
        let flights = count(ring & !board.men(!us) & !ours.once, 3);
        sink.add(us, CHECKS + (checks * 4 + queen) * 4 + flights);
        sink.add(us, KING_RING + count(ring & weak, 3) * 2 + has_queen);
    }

    /// For each slider with one man between it and `target`: its role, and that man's owner and role.
    /// One of theirs is pinned, and one of ours can discover an attack.
    #[inline(always)]
    fn pins(self, first: usize, target: Square, queens: Bitboard, sink: &mut impl Sink) {
        let Self { board, us, .. } = self;
        let snipers = attacks::bishop(target, Bitboard::EMPTY)
            & (board.pieces(us, Bishop) | queens)
            | attacks::rook(target, Bitboard::EMPTY) & (board.pieces(us, Rook) | queens);
        for sniper in snipers {
            let between = attacks::between(sniper, target) & board.occupied();
            if let Some(blocker) = between.first()
                && !between.has_several()
            {
                let role = board.role_at(sniper) - Bishop.index();
                let is_pinned = count(between & board.men(!us), 1);
                sink.add(us, first + (role * 2 + is_pinned) * 6 + board.role_at(blocker));
            }
        }
    }

    /// What one safe move can attack: pieces by a pawn, the queen by a knight or by a defended
    /// slider, and two targets by a knight's fork.
    #[inline(always)]
    fn next_move(self, safe: Bitboard, sink: &mut impl Sink) {
        let Self { board, us, ours, theirs } = self;
        let occupied = board.occupied();
        let single = board.pieces(us, Pawn).forward(us) & !occupied;
        let double = (single & Bitboard::from_rank(Rank::Third.relative_to(us))).forward(us);
        let pushes = (single | double & !occupied) & !theirs.by(Pawn) & (ours.once | !theirs.once);
        let their_pieces = board.men(!us) ^ board.pieces(!us, Pawn);
        let mut fact = count(attacks::pawns(us, pushes) & their_pieces, 2) * 8;

        let jumps = ours.by(Knight) & safe;
        if let Some(queen) = self.their_queen() {
            let lines = attacks::bishop(queen, occupied) & ours.by(Bishop)
                | attacks::rook(queen, occupied) & ours.by(Rook);
            fact += 4 * count(attacks::knight(queen) & jumps, 1);
            fact += 2 * count(lines & safe & ours.twice, 1);
        }
        let no_gain = board.pieces(!us, Knight) | board.pieces(!us, Bishop) & theirs.once;
        let (mut hits, mut forks) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for target in their_pieces ^ no_gain {
            forks |= hits & attacks::knight(target);
            hits |= attacks::knight(target);
        }
        sink.add(us, NEXT_MOVE + fact + count(forks & jumps, 1));
    }

    /// For each passed pawn: its rank, how free its path is, and whether the king can catch it.
    #[inline(always)]
    fn passed_pawns(self, sink: &mut impl Sink) {
        let Self { board, us, ours, theirs } = self;
        let spans = board.pieces(!us, Pawn).ahead(!us);
        let held = board.men(!us) | board.men(us) | theirs.once & !ours.once;
        let contested = (board.men(!us) | theirs.once).ahead(!us);
        for square in board.pieces(us, Pawn) & !(spans | spans.east() | spans.west()) {
            // Blockaded is 0, unable to step on 1, able to 2, and free all the way 3.
            let (pawn, stop) = (Bitboard::from(square), Bitboard::from(square).forward(us));
            let path = count(stop & !board.men(!us), 1)
                + count(stop & !held, 1) * (1 + count(pawn & !contested, 1));

            // The rule of the square: caught is 0, caught if the king moves first 1, and gone 2.
            let rank = square.relative_to(us).rank().index().clamp(1, 6);
            let goal = Square::new(square.file(), Rank::Eighth.relative_to(us));
            let steps = (7 - rank).min(5);
            let lead = (board.king(!us).distance(goal) as usize).saturating_sub(steps).min(2);
            sink.add(us, PASSED_PAWN + ((rank - 1) * 4 + path) * 3 + lead);
        }
    }
}

/// How many `squares` there are, up to `most`.
#[inline(always)]
fn count(squares: Bitboard, most: usize) -> usize {
    if most == 1 { squares.any().into() } else { (squares.count() as usize).min(most) }
}
