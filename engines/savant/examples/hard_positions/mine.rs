//! Finds the positions of games in which a much longer search changes the move and the score.

use anyhow::Result;
use tabiya_board::{Game, Move, Position};
use tabiya_pgn::{Epd, Reader};
use tabiya_player::{AnySearcher, PlayerConfig};
use tabiya_search::{Limits, Outcome, Search};

/// The nodes of the look at every position, of the search that must fail, and of the one that is believed.
const GLANCE: u64 = 600;
const SHORT: u64 = 8_000;
const LONG: u64 = 60_000;
/// The solution must gain this many centipawns over any other move.
const GAIN: i32 = 60;
/// Beyond this score, a better move no longer changes the result.
const DECIDED: i32 = 250;
/// The plies of the game that may show why its move was good.
const SEQUEL: usize = 6;

struct Miner(AnySearcher);

impl Miner {
    fn search(&mut self, position: Position, limits: &Limits) -> Outcome {
        self.0.search(&Game::from(position), limits)
    }

    fn score(&mut self, position: Position, moves: &[Move], nodes: u64) -> i32 {
        self.search(position, &Limits::nodes(nodes).with_root_moves(moves.to_vec())).score().raw()
    }

    /// The plies at which a glance chooses another move than the game's, and soon thinks better of the game.
    fn surprises(&mut self, plies: &[(Position, Move)]) -> Vec<usize> {
        let mut glances = Vec::new();
        let mut decided_plies = 0;
        for &(position, _) in plies {
            let glance = self.search(position, &Limits::nodes(GLANCE));
            decided_plies =
                if glance.score().raw().abs() < DECIDED { 0 } else { decided_plies + 1 };
            glances.push(glance);
            if decided_plies == SEQUEL {
                break;
            }
        }
        let score = |ply: usize| glances[ply].score().raw();
        let surprises = |&ply: &usize| {
            glances[ply].best_move() != Some(plies[ply].1)
                && score(ply).abs() < DECIDED
                && score(ply + SEQUEL) >= score(ply) + GAIN
        };
        (0..glances.len().saturating_sub(SEQUEL)).filter(surprises).collect()
    }

    /// Whether the first move of `line` is the only good one, and a short search misses it.
    fn is_hard(&mut self, line: &[(Position, Move)]) -> bool {
        let (position, solution) = line[0];
        // With the colours swapped the search takes another course. So its bad luck here will not be
        // repeated by the search that is later measured, which would flatter any change to that.
        let (mirror, solved) = (position.flipped(), position.play_unchecked(solution).flipped());
        self.0.clear();
        let short = self.search(mirror, &Limits::nodes(SHORT));
        let bar = short.score().raw();
        if bar.abs() >= DECIDED
            || short.best_move().is_none_or(|mv| mirror.play_unchecked(mv).repeats(&solved))
        {
            return false;
        }
        // Going back through the game leaves the point of the move in the table.
        for &(later, _) in line[1..].iter().rev() {
            self.search(later, &Limits::nodes(SHORT / 4));
        }
        let mut others = position.legal_moves().to_vec();
        others.retain(|&mv| mv != solution);
        let score = self.score(position, &[solution], LONG);
        score >= bar + GAIN && self.score(position, &others, LONG) <= DECIDED.min(score - GAIN)
    }
}

pub(crate) fn run(path: &str, count: usize) -> Result<()> {
    let mut miner = Miner(PlayerConfig::default().searcher());
    miner.0.set_table_size(2)?;
    let mut found = 0;
    for game in Reader::open(path)? {
        let line = game?.line;
        let plies: Vec<_> =
            line.replay().map_while(|(position, ply)| Some((position, ply.mv()?))).collect();
        let mut next = 0;
        miner.0.clear();
        for ply in miner.surprises(&plies) {
            if found == count {
                return Ok(());
            }
            // The later moves of one combination are no new problem.
            if ply >= next && miner.is_hard(&plies[ply..=ply + SEQUEL]) {
                let (position, solution) = plies[ply];
                let mut epd = Epd::new(position);
                epd.set("bm", [position.san(solution)]);
                println!("{epd}");
                (found, next) = (found + 1, ply + SEQUEL);
            }
        }
    }
    Ok(())
}
