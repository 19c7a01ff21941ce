//! What an SPRT and the error bars make of other programs' games.

use tabiya_arena::{Anchor, Obstacle, RatingError, Report, Sprt, Standings, Verdict};
use tabiya_board::Game;
use tabiya_pgn::{GameRecord, Reader};

/// A game of twenty plies that `seed`, up to 400, makes unique.
fn game(white: &str, black: &str, result: &str, termination: &str, seed: usize) -> String {
    let (mut game, mut record) = (Game::default(), GameRecord::default());
    for ply in 0..20 {
        let moves: Vec<_> = game.position().legal_moves().into_iter().collect();
        let mv = moves[[seed, seed / 20].get(ply).unwrap_or(&0) % moves.len()];
        game.play(mv).unwrap();
        record.line.push(mv).unwrap();
    }
    record.set_result(result.parse().ok());
    for (tag, value) in [("White", white), ("Black", black), ("Termination", termination)] {
        record.tags.set(tag, value);
    }
    let mut text = Vec::new();
    record.write_to(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Two games in which `new` takes a point and a half.
fn pair(seed: usize, termination: &str) -> [String; 2] {
    [game("new", "old", "1-0", termination, seed), game("old", "new", "1/2-1/2", "normal", seed)]
}

fn read(games: &[String]) -> Standings {
    let mut standings = Standings::default();
    standings.add_pgn(Reader::new(games.concat().as_bytes()), &(1..=999), |s| panic!("{s}"));
    standings
}

fn test(standings: &mut Standings, candidate: &str) -> (Option<Verdict>, Option<Obstacle>) {
    standings.set_candidate(candidate).unwrap();
    let report = Report::new(standings, None, Sprt::new(0.0, 50.0).ok()).unwrap();
    (report.verdict(), report.obstacle())
}

#[test]
fn the_order_of_the_games_does_not_choose_the_candidate() {
    let mut games: Vec<_> = (0..40).flat_map(|seed| pair(seed, "normal")).collect();
    for _ in 0..2 {
        let (mut standings, sprt) = (read(&games), Sprt::new(0.0, 50.0).ok());
        assert!(matches!(Report::new(&standings, None, sprt), Err(RatingError::NoCandidate)));
        let anchored = Report::new(&standings, Some(&Anchor::new("old", 0)), sprt).unwrap();
        assert_eq!(anchored.verdict(), Some(Verdict::AcceptH1));
        assert_eq!(test(&mut standings, "new"), (Some(Verdict::AcceptH1), None));
        assert_eq!(test(&mut standings, "old"), (Some(Verdict::AcceptH0), None));
        games.swap(0, 1);
    }
}

#[test]
fn copies_of_a_pair_are_worth_one_pair() {
    let once = read(&pair(0, "normal"));
    let mut often = read(&vec![pair(0, "normal"); 50].concat());
    let summary = |standings: &Standings| {
        let margin = Report::new(standings, None, None).unwrap().ratings().rows()[0].plus;
        let games = standings.results().between("new", "old");
        format!("{margin:.3} {:.6}", games.likelihood_of_superiority())
    };
    assert_eq!(summary(&often), summary(&once));
    assert_eq!(test(&mut often, "new"), (None, Some(Obstacle::Repeats)));
}

#[test]
fn only_the_baselines_failures_are_left_out() {
    let with_crashes = |crashes: usize| {
        let end = |seed| if seed < crashes { "abandoned" } else { "normal" };
        read(&(0..50).flat_map(|seed| pair(seed, end(seed))).collect::<Vec<_>>())
    };
    let mut rare = with_crashes(5);
    assert_eq!(test(&mut rare, "new"), (Some(Verdict::AcceptH1), None));
    assert_eq!(rare.leading_pairs(), [0, 0, 0, 45, 0]);
    let mut common = with_crashes(6);
    assert_eq!(test(&mut common, "new"), (None, Some(Obstacle::BrokenBaseline)));
    assert_eq!(test(&mut common, "old"), (Some(Verdict::AcceptH0), None));
    assert_eq!(common.leading_pairs(), [0, 50, 0, 0, 0]);
}
