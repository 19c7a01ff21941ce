//! How a move relates to the last moves, as far as they are known.

use tabiya_board::{Bitboard, Color, Move, Position, Role, Square};

use super::{Board, Change, Rows, Value, distance, seen_by};

pub(super) struct History<'a> {
    us: Color,
    /// The positions since the last capture or pawn move, which alone can come again.
    repeatable: &'a [Position],
    their_move: Past,
    our_move: Past,
    /// The position at our last turn, or the present one if that is unknown.
    last_turn: Board,
    /// The men of either side that were en prise before the opponent's move.
    were_en_prise: Bitboard,
}

/// A move that was played, or a placeholder.
struct Past {
    is_known: bool,
    from: Square,
    to: Square,
    role: Role,
    victim: Option<Role>,
}

impl Past {
    fn new(positions: &[Position], played: &[Move], ago: usize) -> Self {
        let Some(ply) = played.len().checked_sub(ago) else {
            return Self {
                is_known: false,
                from: Square::A1,
                to: Square::A1,
                role: Role::Pawn,
                victim: None,
            };
        };
        let (position, mv) = (&positions[ply], played[ply]);
        let (role, victim) = (position.mover(mv).role(), position.captured(mv));
        Self { is_known: true, from: mv.from(), to: mv.to(), role, victim }
    }
}

impl<'a> History<'a> {
    pub(super) fn new(positions: &'a [Position], played: &[Move]) -> Self {
        let (ply, now) = (played.len(), &positions[played.len()]);
        let board = |ago| Board::new(&positions[ply.checked_sub(ago).unwrap_or(ply)]);
        let [white, black] = board(1).control;
        Self {
            us: now.side_to_move(),
            repeatable: &positions[ply.saturating_sub(now.halfmove_clock().min(100) as usize)..],
            their_move: Past::new(positions, played, 1),
            our_move: Past::new(positions, played, 2),
            last_turn: board(2),
            were_en_prise: white.en_prise | black.en_prise,
        }
    }

    pub(super) fn describe_position(&self, rows: &mut Rows) {
        for past in [&self.their_move, &self.our_move] {
            rows.add_if(past.is_known, Value::from(past.role).and(seen_by(self.us, past.to)));
            rows.add(Value::from(past.victim).and(past.is_known));
        }
    }

    pub(super) fn describe_move(&self, change: &Change<'_>, rows: &mut Rows) {
        let &Change { mv, us, from, to, .. } = change;
        let (before, after, piece) =
            (&change.before.position, &change.after.position, change.piece());
        let (theirs, ours, is_capture) =
            (&self.their_move, &self.our_move, change.victim.is_some());

        let takes_it = theirs.is_known && to == theirs.to;
        rows.add_if(takes_it, Value::from(theirs.victim).and(theirs.role).and(change.outcome()));
        rows.add_if(
            theirs.is_known,
            distance(to, theirs.to).and(distance(from, theirs.to)).and(is_capture),
        );
        let (its_reach, reach) = (before.attacks(theirs.to), after.attacks(to));
        let (flees, hits_it) = (its_reach.contains(from), reach.contains(theirs.to));
        let guards = (its_reach & reach & after.by_color(us)).any();
        let answer = Value::from(flees).and(hits_it).and(guards).and(its_reach.contains(to));
        rows.add_if(theirs.is_known && answer.case > 0, piece.and(answer));

        // What has just come about is noticed; what was missed a move ago is often missed again.
        for (square, side) in [(from, us), (to, !us)] {
            let is_en_prise = change.before.of(side).en_prise.contains(square);
            let age = Value::from(self.were_en_prise.contains(square))
                .and(self.last_turn.of(side).en_prise.contains(square));
            rows.add_if(ours.is_known && is_en_prise, piece.and(age));
        }
        let earlier = &self.last_turn.position;
        let was_legal = earlier.is_legal(mv) && earlier.captured(mv) == change.victim;
        let was_safe = was_legal && earlier.exchange_at_least(mv, 0);
        let novelty =
            Value::capped(u8::from(was_legal) + u8::from(was_safe), 3).and(change.outcome());
        rows.add_if(
            ours.is_known,
            novelty.and(is_capture).and(after.in_check()).and(from == ours.to),
        );

        rows.add_if(
            ours.is_known && from == ours.to,
            piece.and(to == ours.from).and(ours.victim.is_some()),
        );
        let follow_up = Value::from(to == ours.from).and(before.attacks(ours.to).contains(to));
        rows.add_if(ours.is_known && from != ours.to, piece.and(ours.role).and(follow_up));
        rows.add_if(ours.is_known, distance(to, ours.to).and(distance(from, ours.from)));

        let repeats = self.repeatable.iter().filter(|earlier| earlier.repeats(after)).count();
        rows.add_if(repeats > 0, Value::from(repeats > 1));
    }
}
