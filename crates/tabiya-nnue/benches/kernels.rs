//! Each kernel beside the scalar one, at several widths. An item is one evaluation.

use std::hint::black_box;
use std::sync::Arc;

use divan::Bencher;
use divan::counter::ItemsCount;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_board::{Move, Position};
use tabiya_eval::Evaluator;
use tabiya_nnue::{FloatNetwork, Network, Nnue};

fn main() {
    divan::main();
}

/// A kernel, shown by name.
#[derive(Clone, Copy)]
struct Named(Isa);

impl std::fmt::Display for Named {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.0.name())
    }
}

fn evaluator(width: usize, isa: Isa) -> Nnue {
    let mut random = Random::seed_from_u64(1);
    let mut float = FloatNetwork::zeroed(width);
    let [score, result] = &mut float.output_weights;
    for weights in [&mut float.input_weights, score, result] {
        weights.fill_with(|| random.random_range(-0.2..0.2));
    }
    let network = Network::quantise(&float).expect("the weights are small");
    Nnue::new(Arc::new(network)).with_isa(isa)
}

/// A position of a random game, with a few of its moves and where they lead.
/// The game goes on with the last of them.
struct Node {
    position: Position,
    children: Vec<(Move, Position)>,
}

fn game() -> Vec<Node> {
    let mut random = Random::seed_from_u64(2);
    let mut position = Position::start();
    let mut nodes = Vec::new();
    while nodes.len() < 120 && position.has_legal_move() {
        let moves = position.legal_moves();
        let chosen = moves.choose_multiple(&mut random, 4);
        let children: Vec<_> = chosen.map(|&mv| (mv, position.play_unchecked(mv))).collect();
        let next = children[children.len() - 1].1;
        nodes.push(Node { position, children });
        position = next;
    }
    nodes
}

struct Walk<'a>(&'a mut Nnue, &'a [Node]);

impl Task for Walk<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let Self(nnue, nodes) = self;
        nnue.reset(&nodes[0].position);
        for node in nodes {
            for (index, (mv, child)) in node.children.iter().enumerate() {
                if index > 0 {
                    nnue.pop();
                }
                nnue.push(&node.position, *mv);
                black_box(nnue.evaluate_on(cpu, child));
            }
        }
    }
}

#[divan::bench(consts = [64, 128, 256, 1536], args = Isa::available().map(Named))]
fn incremental<const WIDTH: usize>(bencher: Bencher<'_, '_>, Named(isa): Named) {
    as_in_a_search(bencher, evaluator(WIDTH, isa), isa);
}

/// The shipped network, which also finds the threats in each position.
#[divan::bench(args = Isa::available().map(Named))]
fn embedded(bencher: Bencher<'_, '_>, Named(isa): Named) {
    as_in_a_search(bencher, Nnue::default(), isa);
}

/// Pushes, evaluates and pops.
fn as_in_a_search(bencher: Bencher<'_, '_>, mut nnue: Nnue, isa: Isa) {
    let nodes = game();
    let evaluations: usize = nodes.iter().map(|node| node.children.len()).sum();
    bencher
        .counter(ItemsCount::new(evaluations))
        .bench_local(|| isa.dispatch(Walk(&mut nnue, &nodes)));
}

/// Positions far apart, as when labelling data.
#[divan::bench(consts = [64, 128, 256, 1536], args = Isa::available().map(Named))]
fn fresh<const WIDTH: usize>(bencher: Bencher<'_, '_>, Named(isa): Named) {
    let (mut nnue, nodes) = (evaluator(WIDTH, isa), game());
    bencher.counter(ItemsCount::new(nodes.len())).bench_local(|| {
        for index in 0..nodes.len() {
            black_box(nnue.evaluate_fresh(&nodes[index * 53 % nodes.len()].position));
        }
    });
}
