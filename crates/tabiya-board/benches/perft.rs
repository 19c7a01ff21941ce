//! Perft beside cozy-chess and gigachess, on one thread and without a hash table.
//!
//! The three take turns on each position, and each keeps its best time of several rounds, so that
//! a busy machine disturbs the ratios as little as possible.

use std::error::Error;
use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use tabiya_board::Position;
use tabiya_board::cpu::{Cpu, Isa, Task};

const ROUNDS: usize = 5;

/// The Chess Programming Wiki's six positions: FEN, depth, and the leaves at that depth and at one
/// ply less.
const POSITIONS: [(&str, u32, u64, u64); 6] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324, 4_865_609),
    (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        5,
        193_690_690,
        4_085_603,
    ),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7, 178_633_661, 11_030_083),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 5, 15_833_292, 422_333),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 5, 89_941_194, 2_103_487),
    (
        "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
        5,
        164_075_551,
        3_894_594,
    ),
];

const NAMES: [&str; 3] = ["tabiya", "cozy-chess", "gigachess"];

/// Plays every leaf, as a search would, through the public interface.
struct Played<'a>(&'a Position, u32);

impl Task for Played<'_> {
    type Output = u64;

    fn run<C: Cpu>(self, cpu: C) -> u64 {
        let Self(position, depth) = self;
        cpu.run(
            #[inline(always)]
            || {
                let mut leaves = 0;
                for &mv in &position.legal_moves() {
                    let next = position.play_unchecked(mv);
                    black_box(&next);
                    leaves += if depth == 1 { 1 } else { Played(&next, depth - 1).run(cpu) };
                }
                leaves
            },
        )
    }
}

fn cozy<const PLAY_LEAVES: bool>(board: &cozy_chess::Board, depth: u32) -> u64 {
    let mut leaves = 0;
    if depth == 1 && !PLAY_LEAVES {
        board.generate_moves(|moves| {
            leaves += moves.len() as u64;
            false
        });
    } else {
        board.generate_moves(|moves| {
            for mv in moves {
                let mut next = board.clone();
                next.play_unchecked(mv);
                if PLAY_LEAVES {
                    black_box(&next);
                }
                leaves += if depth == 1 { 1 } else { cozy::<PLAY_LEAVES>(&next, depth - 1) };
            }
            false
        });
    }
    leaves
}

/// Uses the move that keeps the key and the checkers up to date, as the other two crates' do.
fn gigachess_played(board: &gigachess::Board, depth: u32) -> u64 {
    let mut moves = gigachess::movegen::MoveList::new();
    board.generate_moves_into(&mut moves);
    let mut leaves = 0;
    for &mv in moves.as_slice() {
        let mut next = *board;
        next.make_move_unchecked(mv);
        black_box(&next);
        leaves += if depth == 1 { 1 } else { gigachess_played(&next, depth - 1) };
    }
    leaves
}

/// Each crate's best time on one position, in the order of `NAMES`.
fn race(
    fen: &str,
    depth: u32,
    leaves: u64,
    play_leaves: bool,
) -> Result<[Duration; 3], Box<dyn Error>> {
    let ours: Position = fen.parse()?;
    let cozy_board: cozy_chess::Board = fen.parse().map_err(|error| format!("{error}"))?;
    let giga_board = gigachess::fen::parse_fen(fen)?;
    let counted: [&dyn Fn() -> u64; 3] =
        [&|| tabiya_board::perft(&ours, depth), &|| cozy::<false>(&cozy_board, depth), &|| {
            giga_board.perft(depth)
        }];
    let played: [&dyn Fn() -> u64; 3] = [
        &|| Isa::detect().dispatch(Played(&ours, depth)),
        &|| cozy::<true>(&cozy_board, depth),
        &|| gigachess_played(&giga_board, depth),
    ];

    let mut best = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        for (index, run) in if play_leaves { played } else { counted }.iter().enumerate() {
            let start = Instant::now();
            let found = black_box(run)();
            best[index] = best[index].min(start.elapsed());
            if found != leaves {
                return Err(
                    format!("{} counts {found}, not {leaves}, in {fen}", NAMES[index]).into()
                );
            }
        }
    }
    Ok(best)
}

fn main() -> Result<(), Box<dyn Error>> {
    // `cargo test --all-targets` runs benchmarks too, unoptimised and without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let mut out = io::stdout().lock();
    writeln!(out, "tabiya runs on {}", Isa::detect().name())?;
    for (title, play_leaves) in [("last ply counted", false), ("every leaf played", true)] {
        let (mut total_leaves, mut seconds) = (0, [0.0; 3]);
        for (fen, depth, deep, shallow) in POSITIONS {
            let (depth, leaves) = if play_leaves { (depth - 1, shallow) } else { (depth, deep) };
            total_leaves += leaves;
            for (total, time) in seconds.iter_mut().zip(race(fen, depth, leaves, play_leaves)?) {
                *total += time.as_secs_f64();
            }
        }
        writeln!(out, "\n{title:<18} {:>9} {:>14}", "M nodes/s", "tabiya / this")?;
        for (name, time) in NAMES.into_iter().zip(seconds) {
            let speed = total_leaves as f64 / time / 1e6;
            writeln!(out, "{name:<18} {speed:>9.0} {:>14.2}", time / seconds[0])?;
        }
    }
    Ok(())
}
