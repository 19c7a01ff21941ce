//! Plain loops, which define what the other kernels compute.

#![allow(clippy::needless_range_loop, reason = "the loops run over lanes, as instructions do")]

use tabiya_board::cpu::Baseline;

use super::operations::{Block, GROUP, Kernel, LANES, NarrowBlock, OUTPUTS, Weights, packed_place};

impl Kernel for Baseline {
    type Vector = Block;
    type Sums = [i32; OUTPUTS];

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Block {
        *block
    }

    #[inline(always)]
    fn widen(self, block: &NarrowBlock) -> Block {
        let mut wide = [0; LANES];
        for lane in 0..LANES {
            wide[lane] = block[lane].into();
        }
        wide
    }

    #[inline(always)]
    fn store(self, vector: Block) -> Block {
        vector
    }

    #[inline(always)]
    fn add(self, mut a: Block, b: Block) -> Block {
        for lane in 0..LANES {
            a[lane] = a[lane].wrapping_add(b[lane]);
        }
        a
    }

    #[inline(always)]
    fn subtract(self, mut a: Block, b: Block) -> Block {
        for lane in 0..LANES {
            a[lane] = a[lane].wrapping_sub(b[lane]);
        }
        a
    }

    #[inline(always)]
    fn multiply_pairs(self, a: &[Block; 2], b: &[Block; 2], ceiling: i16, shift: i32) -> [u8; 64] {
        let (a, b) = (a.as_flattened(), b.as_flattened());
        let clip = |value: i16| value.max(0).min(ceiling) as u16;
        let mut products = [0; 64];
        for lane in 0..64 {
            products[lane] = ((clip(a[lane]) * clip(b[lane])) >> shift) as u8;
        }
        let mut packed = [0; 64];
        for run in (0..64).step_by(8) {
            packed[packed_place(run)..][..8].copy_from_slice(&products[run..][..8]);
        }
        packed
    }

    #[inline(always)]
    fn nonzero_groups(self, bytes: &[u8; 64]) -> u16 {
        let mut mask = 0;
        for (place, &group) in bytes.as_chunks().0.iter().enumerate() {
            mask |= u16::from(u32::from_ne_bytes(group) != 0) << place;
        }
        mask
    }

    #[inline(always)]
    fn zero(self) -> Self::Sums {
        [0; OUTPUTS]
    }

    #[inline(always)]
    fn dot(self, mut sums: Self::Sums, inputs: [u8; GROUP], weights: &Weights) -> Self::Sums {
        for output in 0..OUTPUTS {
            for input in 0..GROUP {
                let product = i16::from(inputs[input]) * i16::from(weights[GROUP * output + input]);
                sums[output] = sums[output].wrapping_add(product.into());
            }
        }
        sums
    }

    #[inline(always)]
    fn sums(self, sums: Self::Sums) -> [i32; OUTPUTS] {
        sums
    }
}
