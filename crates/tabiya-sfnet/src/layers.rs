//! From the accumulators to the positional output: the pairwise activation and three dense layers.

use crate::architecture::{Architecture, Family};
use crate::kernel::{Block, GROUP, Kernel, OUTPUTS, Weights, packed_place};
use crate::memory::Aligned;

/// Sums that the sparse layer keeps apart, so that a multiplication need not wait for the last.
const CHAINS: usize = 4;

/// For each byte, the places of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut bits, mut count) = (byte as u8, 0);
        while bits != 0 {
            table[byte][count] = bits.trailing_zeros() as u16;
            bits &= bits - 1;
            count += 1;
        }
        byte += 1;
    }
    table
};

/// The input of the first dense layer. Each evaluator has room for one.
#[derive(Clone)]
pub(crate) struct Activations {
    /// One for each input, and a last group that stays zero.
    bytes: Aligned<u8>,
    /// A bit for each group of bytes that is not all zero, which is under half of them.
    masks: Vec<[u16; 4]>,
    /// The numbers of those groups.
    nonzero: Vec<u16>,
}

impl Activations {
    pub(crate) fn new(width: usize) -> Self {
        let masks = vec![[0; 4]; (width / GROUP).div_ceil(64)];
        let nonzero = vec![0; 64 * masks.len() + 8];
        Self { bytes: Aligned::zeroed(width + GROUP), masks, nonzero }
    }

    /// Multiplies the halves of each accumulator. Returns the bytes, and the groups that count.
    #[inline(always)]
    fn compute(
        &mut self,
        kernel: impl Kernel,
        family: Family,
        accumulators: [&[Block]; 2],
    ) -> (&[[u8; GROUP]], &[[u16; CHAINS]]) {
        let (ceiling, shift) = if family == Family::Pieces { (127, 7) } else { (255, 9) };
        let lines = self.bytes.as_chunks_mut::<64>().0;
        let (half, masks) = (lines.len() / 2, self.masks.as_flattened_mut());
        for (side, accumulator) in accumulators.into_iter().enumerate() {
            let (left, right) = accumulator.as_chunks().0.split_at(half);
            let outputs = lines[side * half..].iter_mut().zip(&mut masks[side * half..]);
            for ((line, mask), (left, right)) in outputs.zip(left.iter().zip(right)) {
                *line = kernel.multiply_pairs(left, right, ceiling, shift);
                *mask = kernel.nonzero_groups(line);
            }
        }

        // Where these stores go depends on the masks. Within the loop above they would hold it up.
        let (nonzero, mut count, mut first_group) = (&mut self.nonzero[..], 0, 0);
        for &[first, second, third, fourth] in &self.masks {
            let mut bits = u64::from(first)
                | u64::from(second) << 16
                | u64::from(third) << 32
                | u64::from(fourth) << 48;
            for _ in 0..8 {
                let byte = bits as u8;
                let mut groups = SET_BITS[usize::from(byte)];
                for group in &mut groups {
                    *group += first_group;
                }
                nonzero[count..count + 8].copy_from_slice(&groups);
                count += byte.count_ones() as usize;
                first_group += 8;
                bits >>= 8;
            }
        }
        // The group of zeros fills up the last round of the chains.
        nonzero[count..count + CHAINS].fill((self.bytes.len() / GROUP - 1) as u16);
        (self.bytes.as_chunks().0, &self.nonzero.as_chunks().0[..count.div_ceil(CHAINS)])
    }
}

/// A dense layer whose outputs are a multiple of [`OUTPUTS`].
struct Layer {
    biases: Vec<i32>,
    /// By group of inputs, then by output, then by input. A last group of zeros follows.
    weights: Aligned<i8>,
}

impl Layer {
    /// Takes the layer from the front of `bytes`. `place` says where each input will be found.
    fn read(
        bytes: &mut &[u8],
        (outputs, inputs): (usize, usize),
        place: fn(usize) -> usize,
    ) -> Self {
        let (biases, rest) = bytes.split_at(4 * outputs);
        let (rows, rest) = rest.split_at(outputs * inputs);
        *bytes = rest;
        let mut weights = Aligned::zeroed((inputs + GROUP) * outputs);
        for (output, row) in rows.chunks(inputs).enumerate() {
            for (input, &weight) in row.iter().enumerate() {
                let (group, member) = (place(input) / GROUP, place(input) % GROUP);
                weights[(group * outputs + output) * GROUP + member] = weight as i8;
            }
        }
        let biases = biases.as_chunks().0.iter().map(|&bias| i32::from_le_bytes(bias)).collect();
        Self { biases, weights }
    }

    /// The layer's `N` times [`OUTPUTS`] sums, given that only the `listed` groups are not zero.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops are sure to be unrolled")]
    fn forward<const N: usize>(
        &self,
        kernel: impl Kernel,
        inputs: &[[u8; GROUP]],
        listed: &[[u16; CHAINS]],
    ) -> [[i32; OUTPUTS]; N] {
        let weights: &[[Weights; N]] = &self.weights.as_chunks().0.as_chunks().0[..inputs.len()];
        let mut chains = [[kernel.zero(); N]; CHAINS];
        for groups in listed {
            for chain in 0..CHAINS {
                let group = usize::from(groups[chain]);
                for i in 0..N {
                    chains[chain][i] =
                        kernel.dot(chains[chain][i], inputs[group], &weights[group][i]);
                }
            }
        }

        let mut outputs = [[0; OUTPUTS]; N];
        outputs.as_flattened_mut().copy_from_slice(&self.biases);
        for chain in 0..CHAINS {
            for i in 0..N {
                let sums = kernel.sums(chains[chain][i]);
                for lane in 0..OUTPUTS {
                    outputs[i][lane] = outputs[i][lane].wrapping_add(sums[lane]);
                }
            }
        }
        outputs
    }

    /// The 32 sums of a layer that has at most 64 inputs.
    #[inline(always)]
    fn forward_dense(&self, kernel: impl Kernel, inputs: &[u8]) -> [[i32; OUTPUTS]; 2] {
        const ALL: [[u16; CHAINS]; 4] =
            [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]];
        self.forward(kernel, inputs.as_chunks().0, &ALL[..inputs.len() / GROUP / CHAINS])
    }

    /// The sum of a layer that has one output.
    #[inline(always)]
    fn forward_single(&self, inputs: &[u8]) -> i64 {
        let mut sum = 0;
        for (&input, &weight) in inputs.iter().zip(&self.weights[..inputs.len()]) {
            sum += i32::from(input) * i32::from(weight);
        }
        sum.wrapping_add(self.biases[0]).into()
    }
}

/// The dense layers of one bucket.
pub(crate) struct LayerStack {
    family: Family,
    first: Layer,
    second: Layer,
    last: Layer,
}

impl LayerStack {
    /// `bytes` are the three layers as a file has them.
    pub(crate) fn new(architecture: Architecture, mut bytes: &[u8]) -> Self {
        let [first, second, last] = architecture.layers();
        Self {
            family: architecture.family,
            first: Layer::read(&mut bytes, first, packed_place),
            second: Layer::read(&mut bytes, second, |input| input),
            last: Layer::read(&mut bytes, last, |input| input),
        }
    }

    /// The positional output for the side whose accumulator is the first.
    #[inline(always)]
    pub(crate) fn forward(
        &self,
        kernel: impl Kernel,
        accumulators: [&[Block]; 2],
        activations: &mut Activations,
    ) -> i32 {
        let (inputs, nonzero) = activations.compute(kernel, self.family, accumulators);
        // In both shapes the first layer's last outputs also skip the other layers.
        let positional = if self.family == Family::PawnPairs {
            let first = self.first.forward::<2>(kernel, inputs, nonzero);
            let first = first.as_flattened();
            let mut hidden = [0; 128];
            squared_clipped_relu(first, 21, &mut hidden[..32]);
            clipped_relu(first, 7, &mut hidden[32..64]);
            let second = self.second.forward_dense(kernel, &hidden[..64]);
            squared_clipped_relu(second.as_flattened(), 19, &mut hidden[64..96]);
            clipped_relu(second.as_flattened(), 6, &mut hidden[96..]);
            let skip = i64::from(first[30]) - i64::from(first[31]);
            (self.last.forward_single(&hidden) + skip) * 75 / 128
        } else {
            let [first] = self.first.forward::<1>(kernel, inputs, nonzero);
            let mut hidden = [0; 32];
            squared_clipped_relu(&first[..15], 19, &mut hidden[..15]);
            clipped_relu(&first[..15], 6, &mut hidden[15..30]);
            let second = self.second.forward_dense(kernel, &hidden);
            clipped_relu(second.as_flattened(), 6, &mut hidden);
            self.last.forward_single(&hidden) + i64::from(first[15]) * 150 / 127
        };
        positional as i32
    }
}

#[inline(always)]
fn clipped_relu(sums: &[i32], shift: u32, outputs: &mut [u8]) {
    for (output, sum) in outputs.iter_mut().zip(sums) {
        *output = (sum >> shift).clamp(0, 127) as u8;
    }
}

/// The square is taken before clipping, so a negative sum gives a positive output.
#[inline(always)]
fn squared_clipped_relu(sums: &[i32], shift: u32, outputs: &mut [u8]) {
    for (output, sum) in outputs.iter_mut().zip(sums) {
        // Any larger sum gives 127 as well, and the square of this one fits 32 bits.
        let size = sum.unsigned_abs().min(1 << 15);
        *output = ((size * size) >> shift).min(127) as u8;
    }
}
