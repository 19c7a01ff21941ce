//! The classes and the guide, seen through their public interface.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tabiya_board::{Game, Position};
use tabiya_eval::{Guide, RootAdvice, Score, Selectivity};
use tabiya_personality::Class::{self, Capablanca, CapablancaTal, Petrosian, Tal};
use tabiya_personality::{Personality, Variety};

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

/// The favours of these moves, when all legal moves are offered.
fn favours<const N: usize>(mut guide: impl Guide, game: &Game, sans: [&str; N]) -> [u32; N] {
    let root = game.position();
    let mut moves: Vec<_> = root.legal_moves().into_iter().map(RootAdvice::new).collect();
    guide.advise_root(game, &mut moves);
    sans.map(|san| moves.iter().find(|it| it.mv == root.parse_san(san).unwrap()).unwrap().favour)
}

fn prefers(class: Class, fen: &str, liked: &str, other: &str) -> bool {
    let [liked, other] = favours(Personality::forced(class), &position(fen).into(), [liked, other]);
    liked > other
}

const GREEK_GIFT: &str = "r1bq1rk1/pp1n1ppp/4p3/3pP3/3P4/3B1N2/PP3PPP/R2Q1RK1 w - - 0 1";

#[test]
fn each_class_begins_exactly_at_its_boundary() {
    let starts = [(-74, -35), (-31, -14), (31, 15), (74, 36)];
    for (pair, (units, cp)) in Class::ALL.windows(2).zip(starts) {
        assert_eq!([units - 1, units].map(Class::from_units), pair);
        assert_eq!([cp - 1, cp].map(Score::cp).map(Class::of), pair);
        assert_eq!(pair[0].max_score(), Score::cp(cp - 1));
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
fn tal_likes_a_sacrifice_and_petrosian_does_not() {
    assert!(prefers(Tal, GREEK_GIFT, "Bxh7+", "a3"));
    assert!(prefers(Petrosian, GREEK_GIFT, "a3", "Bxh7+"));
    assert_eq!(favours(Personality::auto(), &position(GREEK_GIFT).into(), ["Bxh7+", "a3"]), [0, 0]);
}

#[test]
fn capablanca_exchanges_pieces_and_tal_keeps_them() {
    let fen = "r1bqk2r/ppp2ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPP2PPP/R1BQK2R w KQkq - 0 7";
    assert!(prefers(Capablanca, fen, "Qxd8+", "Qe2") && prefers(Capablanca, fen, "Nd5", "a3"));
    assert!(prefers(Tal, &fen.replace("r1bqk2r", "r1bq1rk1").replace("KQkq", "KQ"), "a3", "Qxd8"));
}

#[test]
fn petrosian_takes_a_square_from_the_opponent() {
    let fen = "r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2NP1N2/PPP2PPP/R1BQ1RK1 w - - 0 7";
    assert!(prefers(Petrosian, fen, "h3", "Rb1"));
}

#[test]
fn the_strength_scales_the_budget() {
    let game = position(GREEK_GIFT).into();
    let at =
        |strength| favours(Personality::forced(Tal).with_strength(strength), &game, ["Bxh7+"])[0];
    assert_eq!([0, 50, 100, 1000].map(at), [0, 150, 300, 300]);
}

#[test]
fn a_style_gives_way_to_an_ending_and_to_the_fifty_move_rule() {
    assert!(!prefers(Tal, &GREEK_GIFT.replace(" 0 1", " 30 40"), "Bxh7+", "a3"));
    assert!(!prefers(Tal, "4k3/8/2p5/8/1P6/8/8/4K3 w - - 0 1", "b5", "Kd2"));
}

#[test]
fn auto_studies_forcing_moves_when_ahead_and_quiet_ones_when_behind() {
    let auto = |cp| Personality::auto().selectivity(&Position::start(), Score::cp(cp));
    assert!(auto(100).forcing_depth > auto(0).forcing_depth);
    assert!(auto(-100).quiet_depth > auto(0).quiet_depth);
}

#[test]
fn auto_is_slower_to_believe_the_opponents_lead_than_its_own() {
    let (white, black) = (Position::start(), Position::start().flipped());
    for (ours, theirs) in [(white, black), (black, white)] {
        let mut auto = Personality::auto();
        auto.advise_root(&ours.into(), &mut []);
        let margin = |position| auto.selectivity(&position, Score::cp(100)).lead_margin;
        assert!(margin(theirs) > margin(ours));
    }
}

#[test]
fn auto_doubts_a_lead_that_makes_no_progress() {
    let adjusted = |clock: u32| {
        let fortress = position(&format!("8/8/2k5/1p1p1p1p/1P1P1P1P/8/2K1R3/8 w - - {clock} 90"));
        Personality::auto().adjust(&fortress, Score::cp(200)).raw()
    };
    assert_eq!([0, 10, 42, 74, 99].map(adjusted), [196, 196, 147, 98, 98]);
}

#[test]
fn auto_does_not_let_a_side_pass_that_has_hardly_a_move() {
    let forbids =
        |fen| Personality::auto().selectivity(&position(fen), Score::ZERO).forbid_null_move;
    assert!(forbids("kb6/p2K4/P7/8/8/8/8/7R b - - 0 1"));
    assert!(!forbids("kb6/p2K4/P7/8/8/8/8/7R w - - 0 1"));
}

#[test]
fn variety_can_hold_a_return_against_a_move() {
    let mut game = Game::default();
    for san in ["Nf3", "Nf6", "Ng1"] {
        game.play_san(san).unwrap();
    }
    let of = |avoids| favours(Variety::default().avoiding_repetition(avoids), &game, ["Ng8", "e5"]);
    assert_eq!([of(false), of(true)], [[0, 0], [0, 30]]);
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
    fn a_forced_style_changes_neither_scores_nor_pruning(
        position in positions(),
        class in select(&Class::ALL[..]),
        cp in -Score::MAX_CP..=Score::MAX_CP,
    ) {
        let (guide, score) = (Personality::forced(class), Score::cp(cp));
        prop_assert_eq!(guide.adjust(&position, score), score);
        prop_assert_eq!(guide.selectivity(&position, score), Selectivity::default());
        prop_assert!(guide.favours(&position, &position.legal_moves()).iter().all(|&it| it <= 150));
    }
}
