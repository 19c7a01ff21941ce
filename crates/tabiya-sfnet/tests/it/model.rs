//! A second implementation, as plain as can be: it writes a file of random weights, and evaluates
//! positions from the same weights by the format's own formulas and tables.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Bitboard, Color, Piece, Position, Role, Square, attacks};
use tabiya_sfnet::Family;

const PIECES: usize = 22_528;

/// For each attacker, the number of its pairs of squares, its victims, and its first input.
type ThreatTable = [(usize, &'static str, usize); 6];
const THREATS_18: ThreatTable = [
    (84, "PNR", 0),
    (336, "PNBRQK", 504),
    (560, "PNBRK", 4536),
    (896, "PNBRK", 10_136),
    (1456, "PNBRQK", 19_096),
    (420, "PNBR", 36_568),
];
const THREATS_19: ThreatTable = [
    (84, "NR", 0),
    (336, "PNBRQ", 336),
    (560, "PNBR", 3696),
    (896, "PNBR", 8176),
    (1456, "PNBRQ", 15_344),
    (0, "", 0),
];

/// A large array of random numbers. It repeats after a prime number of them, which is quick to
/// write and still gives each row its own.
struct Cycle(Vec<i32>);

impl Cycle {
    fn new(rng: &mut impl Rng, usual: i32, rare: i32) -> Self {
        let limit = |index| if index % 500 == 7 { rare } else { usual };
        Self((0..131_071).map(|index| rng.random_range(-limit(index) - 1..=limit(index))).collect())
    }

    fn at(&self, index: usize) -> i32 {
        self.0[index % self.0.len()]
    }

    /// The first `count` numbers in `size` bytes each, or compressed for a size of zero.
    fn write(&self, count: usize, size: usize, file: &mut Vec<u8>) {
        let encode = |numbers: &[i32]| {
            let mut bytes = Vec::new();
            for &number in numbers {
                bytes.extend(&number.to_le_bytes()[..size]);
                if size == 0 {
                    write_leb128(number, &mut bytes);
                }
            }
            bytes
        };
        let mut bytes = encode(&self.0[..count.min(self.0.len())]).repeat(count / self.0.len());
        bytes.extend(encode(&self.0[..count % self.0.len()]));
        if size == 0 {
            file.extend(b"COMPRESSED_LEB128");
            file.extend((bytes.len() as u32).to_le_bytes());
        }
        file.extend(bytes);
    }
}

fn write_leb128(mut number: i32, bytes: &mut Vec<u8>) {
    while !(-64..64).contains(&number) {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8 & 0x7f);
}

/// For each output, its bias and its weights.
type Layer = Vec<(i32, Vec<i8>)>;

fn forward(layer: &Layer, inputs: &[i64]) -> Vec<i64> {
    let dot = |weights: &[i8]| -> i64 {
        assert_eq!(weights.len(), inputs.len());
        weights.iter().zip(inputs).map(|(&weight, input)| i64::from(weight) * input).sum()
    };
    layer.iter().map(|(bias, weights)| i64::from(*bias) + dot(weights)).collect()
}

pub(crate) struct Model {
    family: Family,
    width: usize,
    biases: Cycle,
    /// The weights of pieces, threats and pawn pairs.
    weights: [Cycle; 3],
    psqt: [Cycle; 3],
    stacks: Vec<[Layer; 3]>,
}

impl Model {
    pub(crate) fn new(family: Family, width: usize) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(width as u64);
        let shapes = match family {
            Family::PawnPairs => [(32, width), (32, 64), (1, 128)],
            _ => [(16, width), (32, 32), (1, 32)],
        };
        let mut layer = |(outputs, inputs)| -> Layer {
            let mut output =
                || (rng.random_range(-3000..3000), (0..inputs).map(|_| rng.random()).collect());
            (0..outputs).map(|_| output()).collect()
        };
        Self {
            family,
            width,
            stacks: (0..8).map(|_| shapes.map(&mut layer)).collect(),
            biases: Cycle::new(rng, 60, 60),
            // The rare large weights make some accumulators wrap.
            weights: [(30, 32_767), (12, 127), (12, 127)].map(|(a, b)| Cycle::new(rng, a, b)),
            psqt: [3000, 300, 300].map(|usual| Cycle::new(rng, usual, 100_000)),
        }
    }

    fn threats(&self) -> usize {
        match self.family {
            Family::Threats => 79_856,
            Family::PawnPairs => 59_808,
            _ => 0,
        }
    }

    pub(crate) fn file(&self, is_compressed: bool) -> Vec<u8> {
        let (version, base): (u32, u32) = match self.family {
            Family::Pieces => (0x7AF3_2F20, 0x7F23_4CB8),
            Family::Threats => (0x7AF3_2F20, 0x8F23_4CB8),
            _ => (0x6A44_8AFA, 0xCB68_5B13),
        };
        let (width, threats) = (self.width, self.threats());
        let input_hash = base ^ (2 * width as u32);
        let mut stack_hash = 0xEC42_E90D ^ (2 * width as u32);
        for (layer, activation) in self.stacks[0].iter().zip([0x538D_24C7, 0x538D_24C7, 0]) {
            stack_hash = stack_hash.rotate_right(1) ^ (0xCC03_DAE4 + layer.len() as u32);
            stack_hash = stack_hash.wrapping_add(activation);
        }

        let mut file = [version, input_hash ^ stack_hash, 4].map(u32::to_le_bytes).concat();
        file.extend(b"Test");
        file.extend(input_hash.to_le_bytes());
        let (short, long) = if is_compressed { (0, 0) } else { (2, 4) };
        self.biases.write(width, short, &mut file);
        self.weights[1].write(threats * width, 1, &mut file);
        if self.family == Family::PawnPairs {
            self.psqt[1].write(threats * 8, long, &mut file);
            self.weights[2].write(4560 * width, 1, &mut file);
            self.psqt[2].write(4560 * 8, long, &mut file);
        }
        self.weights[0].write(PIECES * width, short, &mut file);
        let shared_rows = if self.family == Family::Threats { threats } else { 0 };
        self.psqt[0].write((shared_rows + PIECES) * 8, long, &mut file);
        for stack in &self.stacks {
            file.extend(stack_hash.to_le_bytes());
            for layer in stack {
                file.extend(layer.iter().flat_map(|(bias, _)| bias.to_le_bytes()));
                file.extend(layer.iter().flat_map(|(_, row)| row).map(|&weight| weight as u8));
            }
        }
        file
    }

    /// The active inputs of a view: pieces, threats and pawn pairs.
    pub(crate) fn inputs(&self, position: &Position, viewer: Color) -> [Vec<usize>; 3] {
        let king = position.king(viewer).index();
        let turn = 56 * viewer.index();
        let (piece_flip, threat_flip) =
            if king % 8 < 4 { (turn ^ 7, turn) } else { (turn, turn ^ 7) };
        let enemy = |piece: Piece| usize::from(piece.color() != viewer);
        let at = |square| position.piece_at(square).unwrap();

        let (mut pieces, mut threats, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        let king = king ^ piece_flip;
        for from in position.occupied() {
            let piece = at(from);
            let plane = (2 * piece.role().index() + enemy(piece)).min(10);
            let king_bucket = 4 * (7 - king / 8) + (7 - king % 8);
            pieces.push(704 * king_bucket + 64 * plane + (from.index() ^ piece_flip));

            for to in attacks::of(piece, from, position.occupied()) & position.occupied() {
                let seen = |piece: Piece| Piece::new(Color::ALL[enemy(piece)], piece.role());
                let (origin, target) = (from.index() ^ threat_flip, to.index() ^ threat_flip);
                threats.extend(self.threat(seen(piece), origin, seen(at(to)), target));
            }
        }
        if self.family == Family::PawnPairs {
            let number = |pawn: Square| 48 * enemy(at(pawn)) + (pawn.index() ^ threat_flip) - 8;
            for one in position.by_role(Role::Pawn) {
                for other in position.by_role(Role::Pawn) {
                    let (a, b) = (number(one), number(other));
                    if a > b && one.file().index().abs_diff(other.file().index()) <= 1 {
                        pairs.push(a * (a - 1) / 2 + b);
                    }
                }
            }
        }
        [pieces, threats, pairs]
    }

    /// The input of a threat in a view whose viewer is White.
    fn threat(&self, attacker: Piece, from: usize, victim: Piece, to: usize) -> Option<usize> {
        let table = match self.family {
            Family::Threats => THREATS_18,
            Family::PawnPairs => THREATS_19,
            _ => return None,
        };
        let (size, victims, start) = table[attacker.role().index()];
        let place = victims.find(victim.role().letter())?;
        let is_pawn = attacker.role() == Role::Pawn;
        if attacker.role() == victim.role() && from < to && !(is_pawn && attacker == victim) {
            return None;
        }
        let reach = |from: usize| attacks::of(attacker, Square::ALL[from], Bitboard::EMPTY);
        let lower: u32 = (if is_pawn { 8 } else { 0 }..from).map(|from| reach(from).count()).sum();
        let pair = lower as usize + reach(from).into_iter().position(|each| each.index() == to)?;
        let row = victims.len() * victim.color().index() + place;
        Some(self.threats() / 2 * attacker.color().index() + start + row * size + pair)
    }

    /// A view's activations and PSQT sum.
    fn view(&self, position: &Position, viewer: Color, bucket: usize) -> (Vec<i64>, i32) {
        let mut sums: Vec<i32> = (0..self.width).map(|i| self.biases.at(i)).collect();
        let mut psqt = 0;
        for (kind, inputs) in self.inputs(position, viewer).into_iter().enumerate() {
            for input in inputs {
                for (i, sum) in sums.iter_mut().enumerate() {
                    *sum += self.weights[kind].at(input * self.width + i);
                }
                psqt += match (self.family, kind) {
                    (Family::Threats, 0) => self.psqt[0].at((self.threats() + input) * 8 + bucket),
                    (Family::Threats, _) => self.psqt[0].at(input * 8 + bucket),
                    _ => self.psqt[kind].at(input * 8 + bucket),
                };
            }
        }
        let (ceiling, shift) = if self.family == Family::Pieces { (127, 7) } else { (255, 9) };
        let clip = |i: usize| i64::from(sums[i] as i16).clamp(0, ceiling);
        let half = self.width / 2;
        ((0..half).map(|i| (clip(i) * clip(i + half)) >> shift).collect(), psqt)
    }

    /// The PSQT and positional outputs.
    pub(crate) fn outputs(&self, position: &Position) -> (i32, i32) {
        let bucket = (position.occupied().count() as usize - 1) / 4;
        let (ours, our_psqt) = self.view(position, position.side_to_move(), bucket);
        let (theirs, their_psqt) = self.view(position, !position.side_to_move(), bucket);
        let linear = |sums: &[i64], shift: u32| -> Vec<i64> {
            sums.iter().map(|sum| (sum >> shift).clamp(0, 127)).collect()
        };
        let squared = |sums: &[i64], shift: u32| -> Vec<i64> {
            sums.iter().map(|sum| ((sum * sum) >> shift).min(127)).collect()
        };

        let [first, second, last] = &self.stacks[bucket];
        let y = forward(first, &[ours, theirs].concat());
        let positional = if self.family == Family::PawnPairs {
            let hidden = [squared(&y, 21), linear(&y, 7)].concat();
            let z = forward(second, &hidden);
            let output = forward(last, &[hidden, squared(&z, 19), linear(&z, 6)].concat())[0];
            (output + y[30] - y[31]) * 75 / 128
        } else {
            let hidden = [squared(&y[..15], 19), linear(&y[..15], 6), vec![0; 2]].concat();
            forward(last, &linear(&forward(second, &hidden), 6))[0] + y[15] * 150 / 127
        };
        ((our_psqt - their_psqt) / 2, positional as i32)
    }
}
