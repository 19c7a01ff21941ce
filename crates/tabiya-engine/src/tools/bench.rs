//! `bench`: a fixed amount of search, whose node count is the engine's signature.

use std::time::Duration;

use tabiya_board::{Game, Position};
use tabiya_search::{Clock, Control, Limits, Stopwatch};

use super::argument::number;
use crate::console::nodes_per_second;
use crate::error::Refusal;
use crate::state::State;

const DEFAULT_DEPTH: u32 = 13;
/// Small, since it exists beside the table that `Hash` sizes.
const MEGABYTES: usize = 8;
/// Openings, middlegames and endings, some from Chess960, one FEN a line.
const POSITIONS: &str = include_str!("bench.fen");

pub(super) fn start(state: &mut State, arguments: &str) -> Result<(), Refusal> {
    let depth = if arguments.is_empty() { DEFAULT_DEPTH } else { number("bench", arguments)? };
    let mut searcher = state.repeatable_searcher(MEGABYTES)?;
    state.start_tool(move |signals, print| {
        let (mut nodes, mut elapsed) = (0, Duration::ZERO);
        for fen in POSITIONS.lines() {
            let game = Game::from(fen.parse::<Position>()?);
            let mut search = |depth| {
                searcher.clear();
                let clock = Stopwatch::start();
                let control = Control { clock: &clock, signals };
                let outcome =
                    searcher.search_with(&game, &Limits::depth(depth), control, &mut |_| {});
                (outcome, clock.elapsed())
            };
            // An ending's table is computed on first use, which says nothing of the search's speed.
            search(1);
            let (outcome, time) = search(depth);
            elapsed += time;
            if signals.is_stopped() {
                return Err("bench was stopped".into());
            }
            nodes += outcome.nodes;
            print(&format!("{:>9}  {fen}", outcome.nodes));
        }
        print(&format!("{nodes} nodes {} nps", nodes_per_second(nodes, elapsed)));
        Ok(())
    });
    Ok(())
}
