//! The classes and the guide, seen through their public interface.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tabiya_board::{Game, Position};
use tabiya_eval::{Guide, RootAdvice, Score};
use tabiya_personality::Class::{self, Capablanca, CapablancaTal, Petrosian, Tal};
use tabiya_personality::Personality;

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn forced_at(class: Class, root: &Position) -> Personality {
    let mut guide = Personality::forced(class);
    guide.advise_root(&Game::from(*root), &mut []);
    guide
}

/// What a style adds to the score of the side to move.
fn liking(class: Class, fen: &str) -> Score {
    forced_at(class, &position(fen)).adjust(&position(fen), Score::ZERO)
}

#[test]
fn each_class_begins_exactly_at_its_boundary() {
    let starts = [(-74, -35), (-31, -14), (31, 15), (74, 36)];
    for (pair, (units, cp)) in Class::ALL.windows(2).zip(starts) {
        assert_eq!([units - 1, units].map(Class::from_units), pair);
        assert_eq!([cp - 1, cp].map(Score::cp).map(Class::of), pair);
    }
    assert_eq!([Score::mated_in(2), Score::mate_in(1)].map(Class::of), [Petrosian, Tal]);
    assert_eq!(CapablancaTal.to_string(), "Capablanca-Tal");
}

#[test]
fn auto_keeps_pieces_when_ahead_and_leaves_level_scores_alone() {
    let (full, bare) = (Position::start(), position("4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1"));
    let adjusted = |position, cp| Personality::auto().adjust(position, Score::cp(cp)).raw();
    assert!(adjusted(&full, 200) > 200 && adjusted(&bare, 200) < 200);
    assert_eq!([adjusted(&full, 14), adjusted(&bare, -14)], [14, -14]);
}

#[test]
fn tal_gives_a_bishop_for_the_kings_pawns_and_petrosian_keeps_it() {
    let before = "r1bq1rk1/pp1n1ppp/4p3/3pP3/3P4/3B1N2/PP3PPP/R2Q1RK1 w - - 0 1";
    let after = "r1bq1r2/pp1n1pk1/4p3/3pP1NQ/3P4/8/PP3PPP/R4RK1 w - - 0 1";
    assert!(liking(Tal, after) > liking(Tal, before));
    assert!(liking(Petrosian, after) < liking(Petrosian, before));
}

#[test]
fn only_a_forced_style_takes_sides_on_a_sacrifice() {
    let root = position("r1bq1rk1/pp1n1ppp/4p3/3pP3/3P4/3B1N2/PP3PPP/R2Q1RK1 w - - 0 1");
    let leanings = |mut guide: Personality| {
        let mut moves = ["Bxh7+", "a3"].map(|san| RootAdvice::new(root.parse_san(san).unwrap()));
        guide.advise_root(&Game::from(root), &mut moves);
        moves.map(|advice| advice.bias.signum())
    };
    assert_eq!(leanings(Personality::forced(Tal)), [1, 0]);
    assert_eq!(leanings(Personality::forced(Petrosian)), [-1, 0]);
    assert_eq!(leanings(Personality::auto()), [0, 0]);
}

#[test]
fn capablanca_dislikes_doubled_pawns() {
    let sound = "4k3/5ppp/8/8/8/8/5PPP/4K3 w - - 0 1";
    let doubled = "4k3/5ppp/8/8/8/5P2/5P1P/4K3 w - - 0 1";
    assert!(liking(Capablanca, doubled) < liking(Capablanca, sound));
}

#[test]
fn tal_studies_his_own_forcing_moves_and_petrosian_the_opponents() {
    let ours = Position::start();
    let theirs = ours.play_null().unwrap();
    let depth = |class, at| forced_at(class, &ours).selectivity(at, Score::ZERO).forcing_depth;
    assert!(depth(Tal, &ours) > depth(Tal, &theirs));
    assert!(depth(Petrosian, &ours) < depth(Petrosian, &theirs));

    let auto = |cp| Personality::auto().selectivity(&ours, Score::cp(cp));
    assert!(auto(100).forcing_depth > auto(0).forcing_depth);
    assert!(auto(-100).quiet_depth > auto(0).quiet_depth);
}

fn positions() -> impl Strategy<Value = Position> {
    prop::collection::vec(any::<Index>(), 0..200).prop_map(|choices| {
        choices.iter().fold(Position::start(), |position, choice| {
            let moves = position.legal_moves();
            if moves.is_empty() { position } else { position.play_unchecked(*choice.get(&moves)) }
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_other_side_has_the_opposite_class(cp in -100..100i32) {
        prop_assert_eq!(Class::of(Score::cp(-cp)), Class::of(Score::cp(cp)).opposite());
    }

    #[test]
    fn auto_is_fair_to_both_sides_and_has_no_jump(position in positions(), cp in -100..100i32) {
        let adjusted = |cp| Personality::auto().adjust(&position, Score::cp(cp)).raw();
        prop_assert_eq!(adjusted(-cp), -adjusted(cp));
        prop_assert!((0..=2).contains(&(adjusted(cp + 1) - adjusted(cp))));
    }

    #[test]
    fn what_a_style_likes_its_opponent_dislikes(
        position in positions(),
        class in select(&Class::ALL[..]),
        cp in -Score::MAX_CP..=Score::MAX_CP,
    ) {
        let guide = forced_at(class, &position);
        let ours = guide.adjust(&position, Score::cp(cp));
        prop_assert!(!ours.is_decisive());
        if let Some(passed) = position.play_null() {
            prop_assert_eq!(guide.adjust(&passed, Score::cp(-cp)), -ours);
        }
    }
}
