use std::sync::Arc;

use proptest::prelude::*;
use tabiya_board::{Color, Ending, Game, Position};
use tabiya_eval::{Guide, RootAdvice, Score, TableResult};
use tempfile::TempDir;

use super::solver::ROOK;
use super::{position, seeded, tables_with};
use crate::TableGuide;

fn guide(dtz: Option<&[u8]>) -> (TableGuide, TempDir) {
    let mut files = vec![("KRvK.rtbw", &ROOK.wdl[..])];
    files.extend(dtz.map(|bytes| ("KRvK.rtbz", bytes)));
    let (tables, folder) = tables_with(&files);
    (TableGuide::new(tables), folder)
}

fn game(fen: &str, sans: &str) -> Game {
    let mut game = Game::from(position(fen));
    for san in sans.split_whitespace() {
        game.play_san(san).unwrap();
    }
    game
}

fn advise(guide: &mut TableGuide, game: &Game) -> Vec<RootAdvice> {
    let mut moves: Vec<_> =
        game.position().legal_moves().into_iter().map(RootAdvice::new).collect();
    guide.advise_root(game, &mut moves);
    moves
}

/// The advice on one move, when all are offered.
fn advice_on(guide: &mut TableGuide, game: &Game, san: &str) -> RootAdvice {
    let mv = game.position().parse_san(san).unwrap();
    advise(guide, game).into_iter().find(|advice| advice.mv == mv).unwrap()
}

const TABLE_WIN: Option<Score> = Some(Score::table_win_in(1));
const DRAWN: Option<Score> = Some(Score::ZERO);

#[test]
fn wins_rank_alike_while_there_is_time_and_the_bias_points_to_mate() {
    let (mut guide, _folder) = guide(Some(&ROOK.dtz_in_moves));
    let game = game("k7/8/1K6/8/8/8/8/7R w - - 0 1", "");
    let [mate, slow] = ["Rh8#", "Kc5"].map(|san| advice_on(&mut guide, &game, san));
    assert_eq!((mate.rank, mate.known), (slow.rank, TABLE_WIN));
    assert!(mate.bias > slow.bias);
}

#[test]
fn the_counter_turns_slow_wins_into_draws() {
    for dtz in [Some(&ROOK.dtz_in_moves[..]), None] {
        let (mut guide, _folder) = guide(dtz);
        let game = game("k7/8/1K6/8/8/8/8/7R w - - 99 80", "");
        let [mate, slow] = ["Rh8#", "Rh2"].map(|san| advice_on(&mut guide, &game, san));
        assert_eq!((mate.known, slow.known), (TABLE_WIN, DRAWN));
        assert!(mate.rank > slow.rank);
    }
}

#[test]
fn a_win_on_the_last_ply_is_claimed_only_from_exact_distances() {
    let game = game("k7/8/2K5/8/8/8/8/7R w - - 97 80", "");
    for (dtz, known) in [(&ROOK.dtz_in_plies, TABLE_WIN), (&ROOK.dtz_in_moves, None)] {
        let (mut guide, _folder) = guide(Some(dtz));
        let [quick, slow] = ["Kb6", "Kd6"].map(|san| advice_on(&mut guide, &game, san));
        assert_eq!((quick.known, slow.known), (known, DRAWN));
        assert!(quick.rank > slow.rank);
    }
}

#[test]
fn the_winner_avoids_a_third_repetition_and_the_loser_seeks_it() {
    let start = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1";
    let shuffle = "Ra2 Kd5 Ra1 Ke5 Ra2 Kd5";
    for dtz in [Some(&ROOK.dtz_in_moves[..]), None] {
        let (mut guide, _folder) = guide(dtz);
        let winner = game(start, shuffle);
        let [back, on] = ["Ra1", "Ra4"].map(|san| advice_on(&mut guide, &winner, san));
        assert!(back.known == DRAWN && back.rank < on.rank);

        let loser = game(start, &format!("{shuffle} Ra1"));
        let [back, on] = ["Ke5", "Kd4"].map(|san| advice_on(&mut guide, &loser, san));
        assert!(back.known == DRAWN && back.rank > on.rank);
    }
}

#[test]
fn a_move_is_judged_the_same_when_offered_alone() {
    let (mut guide, _folder) = guide(Some(&ROOK.dtz_in_moves));
    let game = game("8/8/8/4k3/R7/8/8/4K3 w - - 75 60", "");
    for among_all in advise(&mut guide, &game) {
        let mut alone = [RootAdvice::new(among_all.mv)];
        guide.advise_root(&game, &mut alone);
        assert_eq!((alone[0].rank, alone[0].known), (among_all.rank, among_all.known));
    }
}

#[test]
fn wdl_alone_keeps_the_rook_and_goes_on_probing() {
    let (mut guide, _folder) = guide(None);
    let game = game("8/8/8/4k3/R7/8/8/4K3 w - - 0 1", "");
    let [safe, blunder] = ["Ke2", "Rd4"].map(|san| advice_on(&mut guide, &game, san));
    assert!(safe.rank > blunder.rank);
    assert_eq!((safe.known, blunder.known), (None, DRAWN));
    assert_eq!(guide.probe(game.position()), Some(TableResult::Win));
}

#[test]
fn probes_pause_below_a_solved_root_and_obey_the_limit() {
    let (mut guide, _folder) = guide(Some(&ROOK.dtz_in_moves));
    let ending = game("8/8/8/4k3/R7/8/8/4K3 w - - 0 1", "");
    advise(&mut guide, &ending);
    assert_eq!(guide.probe(ending.position()), None);
    advise(&mut guide, &Game::from(Position::start()));
    assert_eq!(guide.probe(ending.position()), Some(TableResult::Win));

    let mut limited = TableGuide::new(Arc::clone(guide.tables())).with_probe_limit(2);
    assert!(
        advise(&mut limited, &ending).iter().all(|&advice| advice == RootAdvice::new(advice.mv))
    );
    assert_eq!(limited.probe(ending.position()), None);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// White plays the least promising move that its rank allows, and Black the best defence.
    #[test]
    fn any_top_ranked_move_wins_in_time(
        pick: prop::sample::Index,
        spare_plies in prop_oneof![0..3_u16, 0..100_u16],
        exact: bool,
    ) {
        let wins: Vec<_> = ROOK.positions.iter().filter(|(_, plies)| plies.is_some_and(|plies| plies % 2 == 1)).collect();
        let &(start, plies) = *pick.get(&wins);
        let mut setup = start.setup();
        setup.halfmove_clock = (100 - plies.unwrap()).saturating_sub(spare_plies).into();
        let mut game = Game::from(Position::try_from(setup).unwrap());

        let (mut guide, _folder) = guide(Some(if exact { &ROOK.dtz_in_plies } else { &ROOK.dtz_in_moves }));
        while game.ending().is_none() {
            let sign = if game.position().side_to_move() == Color::White { -1 } else { 1 };
            let moves = advise(&mut guide, &game);
            game.play(moves.iter().max_by_key(|advice| (advice.rank, sign * advice.bias)).unwrap().mv).unwrap();
        }
        prop_assert_eq!(game.ending(), Some(Ending::Checkmate { winner: Color::White }));
    }
}
