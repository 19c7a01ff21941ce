//! Gives `Auto` and `Off` the same time for each position, by turns.

use std::time::Duration;

use anyhow::Result;
use tabiya_board::Game;
use tabiya_personality::Personality;
use tabiya_pgn::EpdReader;
use tabiya_player::PlayerConfig;
use tabiya_search::{Limits, Search};

pub(crate) fn run(path: &str, time: Duration) -> Result<()> {
    let mut searchers = [Some(Personality::auto()), None]
        .map(|personality| PlayerConfig::default().with_personality(personality).searcher());
    let limits = Limits::default().with_move_time(time);
    let (mut positions, mut auto, mut off, mut disputed) = (0, 0, 0, 0);
    for epd in EpdReader::open(path)? {
        let epd = epd?;
        let (game, solutions) = (Game::from(epd.position), epd.best_moves()?);
        let [by_auto, by_off] = searchers.each_mut().map(|searcher| {
            searcher.clear();
            searcher.search(&game, &limits).best_move().is_some_and(|mv| solutions.contains(&mv))
        });
        positions += 1;
        auto += i32::from(by_auto);
        off += i32::from(by_off);
        disputed += i32::from(by_auto != by_off);
    }
    // Only a position that one solves and the other does not adds to the error of the difference.
    let error = 1.96 * f64::from(disputed).sqrt();
    println!("Of {positions}, Auto solves {auto} and Off {off}: {:+} ± {error:.0}", auto - off);
    Ok(())
}
