//! The operations that a search and a PGN reader spend their time in, over the positions of seeded
//! random games, where branches are as hard to predict as they get.

use std::hint::black_box;

use divan::Bencher;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_board::{Move, Position};

fn main() {
    divan::main();
}

fn samples() -> Vec<(Position, Move)> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut samples = Vec::new();
    for _ in 0..200 {
        let mut position = Position::start();
        for _ in 0..100 {
            let Some(&mv) = position.legal_moves().choose(&mut rng) else { break };
            samples.push((position, mv));
            position = position.play_unchecked(mv);
        }
    }
    samples
}

struct Sweep<'a, F>(&'a [(Position, Move)], F);

impl<R, F: Fn(&Position, Move) -> R> Task for Sweep<'_, F> {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        cpu.run(
            #[inline(always)]
            || {
                for (position, mv) in self.0 {
                    black_box(&self.1(position, *mv));
                }
            },
        );
    }
}

/// Declares benchmarks that apply an expression to every sample, on the best instruction set.
macro_rules! sweeps {
    ($($name:ident: |$position:ident, $mv:pat_param| $operation:expr;)+) => {$(
        #[divan::bench]
        fn $name(bencher: Bencher) {
            let samples = samples();
            bencher.counter(samples.len()).bench(|| {
                Isa::detect().dispatch(Sweep(
                    &samples,
                    #[inline(always)]
                    |$position: &Position, $mv: Move| $operation,
                ));
            });
        }
    )+};
}

sweeps! {
    count_moves: |position, _| position.count_moves();
    legal_moves: |position, _| black_box(&position.legal_moves()).len();
    play_unchecked: |position, mv| position.play_unchecked(mv);
    is_legal: |position, mv| position.is_legal(mv);
    exchange_at_least: |position, mv| position.exchange_at_least(mv, 0);
}

#[divan::bench]
fn parse_san_and_play(bencher: Bencher) {
    let samples = samples();
    let texts: Vec<_> =
        samples.iter().map(|(position, mv)| position.san(*mv).to_string()).collect();
    bencher.counter(samples.len()).bench(|| {
        for ((position, _), text) in samples.iter().zip(&texts) {
            black_box(&position.parse_san(text).map(|mv| position.play_unchecked(mv)));
        }
    });
}
