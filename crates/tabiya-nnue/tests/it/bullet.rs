//! An imported `quantised.bin` scores as a plain reading of bullet's layout does.

use std::num::NonZeroU16;

use rand::Rng;
use tabiya_board::{Color, Position};
use tabiya_eval::Evaluator;
use tabiya_nnue::{Buckets, BulletShape, Network};

use crate::support::{on_every_kernel, random, random_game};

const WIDTH: usize = 64;
const SCALE: f32 = 300.0;

/// A network as bullet describes it, with no help from the crate.
struct Bullet {
    /// 32 squares if mirrored, otherwise 64.
    layout: Vec<u8>,
    outputs: usize,
    qa: u16,
    qb: u16,
    /// The input weights and biases, then the output weights and biases.
    blocks: [Vec<i16>; 4],
}

impl Bullet {
    fn random(layout: Vec<u8>, outputs: usize, [qa, qb]: [u16; 2], largest_weight: i16) -> Self {
        let mut random = random(1);
        let kings = usize::from(*layout.iter().max().unwrap()) + 1;
        let sizes = [
            (kings * 768 * WIDTH, 30),
            (WIDTH, 100),
            (outputs * 2 * WIDTH, largest_weight),
            (outputs, 9000),
        ];
        let blocks = sizes
            .map(|(count, size)| (0..count).map(|_| random.random_range(-size..=size)).collect());
        Self { layout, outputs, qa, qb, blocks }
    }

    fn file(&self) -> Vec<u8> {
        let mut file: Vec<u8> =
            self.blocks.iter().flatten().flat_map(|n| n.to_le_bytes()).collect();
        file.resize(file.len().next_multiple_of(64), b'b');
        file
    }

    fn shape(&self) -> BulletShape {
        let buckets = Buckets::NONE.with_king_layout(&self.layout).unwrap();
        let [qa, qb] = [self.qa, self.qb].map(|unit| NonZeroU16::new(unit).unwrap());
        BulletShape::new(WIDTH, buckets.with_outputs(self.outputs).unwrap())
            .with_quantisation(qa, qb)
            .with_scale(SCALE)
    }

    fn hidden(&self, position: &Position, view: Color) -> Vec<f64> {
        let flip_ranks = if view == Color::Black { 56 } else { 0 };
        let king = position.king(view).index() ^ flip_ranks;
        let is_mirrored = self.layout.len() == 32;
        let flip_files = if is_mirrored && king % 8 > 3 { 7 } else { 0 };
        let place = if is_mirrored { king / 8 * 4 + (king ^ flip_files) % 8 } else { king };
        let mut sums: Vec<f64> = self.blocks[1].iter().map(|&bias| bias.into()).collect();
        for square in position.occupied() {
            let piece = position.piece_at(square).unwrap();
            let input = 768 * usize::from(self.layout[place])
                + 384 * usize::from(piece.color() != view)
                + 64 * piece.role().index()
                + (square.index() ^ flip_ranks ^ flip_files);
            for (sum, &weight) in sums.iter_mut().zip(&self.blocks[0][input * WIDTH..]) {
                *sum += f64::from(weight);
            }
        }
        sums.iter().map(|sum| (sum / f64::from(self.qa)).clamp(0.0, 1.0).powi(2)).collect()
    }

    fn centipawns(&self, position: &Position) -> f64 {
        let us = position.side_to_move();
        let hidden = [self.hidden(position, us), self.hidden(position, !us)].concat();
        let bucket = (position.occupied().count() as usize - 2) / 32_usize.div_ceil(self.outputs);
        let weights = &self.blocks[2][bucket * 2 * WIDTH..];
        let sum: f64 = hidden.iter().zip(weights).map(|(v, &w)| v * f64::from(w)).sum();
        let bias = f64::from(self.blocks[3][bucket]) / f64::from(self.qa);
        (sum + bias) / f64::from(self.qb) * f64::from(SCALE)
    }
}

#[test]
fn scores_equal_a_floating_point_reading() {
    let mirrored: Vec<u8> = (0..32).map(|square| square % 5).collect();
    let unmirrored: Vec<u8> = (0..64).map(|square| square % 3).collect();
    // With bullet's usual constants only the score itself is rounded. Others round weights again.
    for (bullet, tolerance) in [
        (Bullet::random(vec![0; 64], 1, [255, 64], 127), 0.6),
        (Bullet::random(vec![0; 32], 1, [255, 64], 90), 0.6),
        (Bullet::random(mirrored, 8, [255, 64], 50), 0.6),
        (Bullet::random(unmirrored, 3, [255, 16], 100), 0.6),
        (Bullet::random(vec![0; 32], 2, [181, 512], 200), 20.0),
    ] {
        let network = Network::from_bullet(&bullet.file(), &bullet.shape()).unwrap();
        let mut evaluators = on_every_kernel(Network::from_bytes(&network.to_bytes()).unwrap());
        for position in (0..2).flat_map(random_game) {
            let exact = bullet.centipawns(&position).clamp(-20_000.0, 20_000.0);
            for nnue in &mut evaluators {
                let score = f64::from(nnue.evaluate_fresh(&position).raw());
                assert!((score - exact).abs() < tolerance, "{score} for {exact} with {nnue:?}");
            }
        }
    }
}

#[test]
fn a_size_that_does_not_fit_the_shape_is_refused_with_both() {
    let file = Bullet::random(vec![0; 64], 1, [255, 64], 127).file();
    let refusal = Network::from_bullet(&file, &BulletShape::new(128, Buckets::UNMIRRORED));
    assert_eq!(
        refusal.unwrap_err().to_string(),
        "the file has 98752 bytes, but a bullet network of width 128, 1 king bucket(s) and 1 \
         output bucket(s) has 197440"
    );
}
