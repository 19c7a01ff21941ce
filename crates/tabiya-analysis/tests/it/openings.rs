//! Openings by self-play.

use tabiya_analysis::{Analyst, openings};
use tabiya_hce::Hce;
use tabiya_search::{Control, Limits, Searcher, Signals, Stopwatch};

/// Six openings, of which the signal allows `before_stop`.
fn play(seed: u64, before_stop: usize) -> Vec<Vec<tabiya_board::Move>> {
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let mut search = Searcher::new(Hce::default());
    let mut analyst = Analyst::new(&mut search, Limits::nodes(500), control);
    let mut games = Vec::new();
    for game in
        analyst.openings(openings::Settings::default().with_plies(4).with_seed(seed)).take(6)
    {
        games.push(game.moves().to_vec());
        if games.len() == before_stop {
            control.signals.stop();
        }
    }
    games
}

#[test]
fn openings_vary_and_repeat_with_their_seed() {
    let games = play(1, 6);
    assert!(games.len() == 6 && games.iter().all(|moves| moves.len() == 4));
    assert!(games.iter().any(|moves| *moves != games[0]));
    assert!(games == play(1, 6) && games != play(2, 6));
    assert_eq!(play(1, 2), games[..2]);
}
