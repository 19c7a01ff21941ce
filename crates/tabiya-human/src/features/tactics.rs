//! What a move takes, risks, threatens and saves, as a person sees it without calculating.

use tabiya_board::{Bitboard, Color, Position, Role, Square, attacks};

use super::control::{cheapest, dearest};
use super::{Change, Rows, Value, distance, role_at};

pub(super) fn describe(change: &Change<'_>, rows: &mut Rows) {
    let &Change { us, from, to, victim, .. } = change;
    let (before, after, piece) = (&change.before.position, &change.after.position, change.piece());
    rows.add_if(victim.is_some(), piece.and(victim).and(change.outcome()));
    let exchange =
        Value::bucket(change.exchange, [-600, -350, -250, -150, 0, 1, 150, 250, 350, 600]);
    rows.add(exchange.and(victim.is_some()));

    let replies = if after.in_check() { after.count_moves() } else { 0 };
    let is_discovered = (after.checkers() & !Bitboard::from(to)).any();
    rows.add_if(after.in_check(), piece.and(is_discovered).and(change.outcome()));
    rows.add_if(after.in_check(), Value::capped(replies, 5).and(victim.is_some()));
    rows.add_if(before.in_check(), piece.and(victim.is_some()).and(change.outcome()));

    describe_safety(before, us, from, piece, rows);
    describe_safety(after, us, to, piece, rows);
    describe_threats(change, rows);
    describe_defence(change, rows);
}

/// The attackers and defenders of our piece on `square`.
fn describe_safety(position: &Position, us: Color, square: Square, piece: Value, rows: &mut Rows) {
    let all = position.attackers(square, position.occupied());
    let (attackers, defenders) = (all & position.by_color(!us), all & position.by_color(us));
    let attacker = cheapest(position, attackers);
    rows.add(piece.and(attacker).and(Value::capped(defenders.count(), 3)));
    let numbers = Value::capped(attackers.count(), 4).and(Value::capped(defenders.count(), 4));
    rows.add_if(attackers.any(), numbers.and((defenders & position.by_role(Role::Pawn)).any()));
    // People overlook attacks from afar, and those that go backwards.
    let source =
        attacker.and_then(|role| (attackers & position.by_role(role)).first()).unwrap_or(square);
    let is_backwards = source.rank().relative_to(us) < square.rank().relative_to(us);
    rows.add_if(
        attackers.any(),
        Value::from(attacker).and(distance(source, square)).and(is_backwards),
    );
}

fn describe_threats(change: &Change<'_>, rows: &mut Rows) {
    let &Change { us, from, to, .. } = change;
    let (before, after, piece) = (&change.before.position, &change.after.position, change.piece());
    let (was, is) = (change.before.of(!us), change.after.of(!us));
    let (reach, enemies) = (after.attacks(to), after.by_color(!us));

    let target = |at| Value::from(role_at(after, at)).and(is.en_prise.contains(at));
    rows.add_each(reach & enemies, |at| {
        piece.and(target(at)).and(before.attacks(from).contains(at))
    });
    let uncovered = change.after.of(us).attacked & !change.before.of(us).attacked & !reach;
    rows.add_each(uncovered & enemies, target);
    let fresh = is.en_prise & !was.en_prise;
    let forked = Value::capped((fresh | reach & after.pieces(!us, Role::King)).count(), 3);
    rows.add_if(fresh.any(), Value::from(dearest(after, fresh)).and(forked).and(change.outcome()));
    // A capture that was there, and is passed over or given up.
    let (spared, let_go) = (was.en_prise & enemies, was.en_prise & enemies & !is.en_prise);
    rows.add_if(spared.any(), Value::from(dearest(after, spared)).and(let_go.any()));

    // Pins, skewers and batteries: what the piece would attack but for one man.
    let through = after.piece_at(to).map(|man| attacks::of(man, to, after.occupied() & !reach));
    let behind = through.unwrap_or(reach) & !reach & enemies;
    rows.add_each(behind, |at| {
        let screen = (attacks::between(to, at) & after.occupied()).first().unwrap_or(at);
        Value::from(role_at(after, at)).and(role_at(after, screen)).and(enemies.contains(screen))
    });
}

fn describe_defence(change: &Change<'_>, rows: &mut Rows) {
    let &Change { us, from, to, .. } = change;
    let (before, after, piece) = (&change.before.position, &change.after.position, change.piece());
    let (was, is) = (change.before.of(us).en_prise, change.after.of(us).en_prise);
    rows.add_if((was | is).any(), Value::from(dearest(before, was)).and(dearest(after, is)));
    rows.add_if(was.contains(from), piece.and(is.contains(to)).and(change.victim.is_some()));

    let others = after.by_color(us) & !Bitboard::from(to);
    let (reach, old_reach) = (after.attacks(to), before.attacks(from));
    let man = |at| Value::from(role_at(after, at));
    rows.add_each(was & !is & others, |at| man(at).and(reach.contains(at)));
    rows.add_each(is & !was & others, |at| man(at).and(old_reach.contains(at)));
    let under_fire = others & change.after.of(!us).attacked;
    rows.add_each(under_fire & (reach ^ old_reach), |at| man(at).and(reach.contains(at)));

    let pins = Value::from(before.pinned().contains(from));
    let is_in_line = |position: &Position, square| {
        let line = attacks::line(square, position.king(us));
        let sliders = position.by_role(Role::Bishop)
            | position.by_role(Role::Rook)
            | position.by_role(Role::Queen);
        let mut aiming = (line & sliders & position.by_color(!us)).into_iter();
        aiming.any(|at| position.attacks(at).contains(square))
    };
    let pins = pins.and(is_in_line(after, to));
    rows.add_if(pins.case > 0, piece.and(pins));
}
