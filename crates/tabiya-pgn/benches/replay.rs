//! Moves replayed and written per second, on one thread.
//!
//! The games are random, unless the variable `TABIYA_PGN` names an uncompressed file.

use std::time::Duration;

use divan::Bencher;
use divan::counter::ItemsCount;
use tabiya_pgn::{Eval, GameRecord, Reader};

fn main() {
    divan::main();
}

fn random_games(with_commands: bool) -> Vec<u8> {
    let mut text = Vec::new();
    for seed in 0..200_u64 {
        let mut game = GameRecord::default();
        for _ in 0..120 {
            let random = (game.line.end().key().0 ^ seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            let moves = game.line.end().legal_moves();
            let Some(&mv) = moves.get(random as usize % moves.len().max(1)) else { break };
            let notes = game.line.push(mv).expect("the move is legal");
            if with_commands {
                notes.eval = Some(Eval::centipawns(random as i32 % 300));
                notes.clock = Some(Duration::from_secs(random % 600));
            }
        }
        game.write_to(&mut text).expect("the game is small");
    }
    text
}

fn games(source: &str) -> Vec<u8> {
    match std::env::var_os("TABIYA_PGN") {
        Some(path) => std::fs::read(path).expect("TABIYA_PGN names a file"),
        None => random_games(source == "evals and clocks"),
    }
}

fn sources() -> &'static [&'static str] {
    if std::env::var_os("TABIYA_PGN").is_some() {
        &["file"]
    } else {
        &["moves only", "evals and clocks"]
    }
}

fn count_moves(text: &[u8]) -> usize {
    Reader::new(text).flatten().map(|game| game.line.plies().len()).sum()
}

#[divan::bench(args = sources(), max_time = 3)]
fn replay(bencher: Bencher, source: &str) {
    let text = games(source);
    bencher.counter(ItemsCount::new(count_moves(&text))).bench(|| count_moves(&text));
}

#[divan::bench(args = sources(), max_time = 1)]
fn write(bencher: Bencher, source: &str) {
    let games: Vec<_> = Reader::new(&games(source)[..]).flatten().take(1000).collect();
    let moves: usize = games.iter().map(|game| game.line.plies().len()).sum();
    let write = || games.iter().flat_map(GameRecord::to_pgn).map(|text| text.len()).sum::<usize>();
    bencher.counter(ItemsCount::new(moves)).bench(write);
}
