//! NEON: a block is four registers.

#![allow(unsafe_code, reason = "SIMD intrinsics")]

use std::arch::aarch64::{
    int8x8_t, int8x16_t, int16x8_t, int32x4_t, uint8x8_t, uint32x4_t, vaddq_s16, vaddvq_u32,
    vandq_u32, vdup_n_u8, vdupq_n_s16, vdupq_n_s32, vget_low_s8, vmin_u8, vmovl_s8, vmovn_u16,
    vmull_high_s8, vmull_s8, vmull_u8, vpadalq_s16, vpaddq_s16, vqmovun_s16, vreinterpretq_s8_s32,
    vshlq_u16, vsubq_s16, vtstq_u32,
};
use std::mem::transmute;

use tabiya_board::cpu::{self, Neon};

use super::operations::{Block, GROUP, Kernel, NarrowBlock, OUTPUTS, Weights};

type Vector = [int16x8_t; 4];
type Sums = [int32x4_t; 4];

impl Kernel for Neon {
    type Vector = Vector;
    type Sums = Sums;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        cpu::Cpu::run(self, work)
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Vector {
        // SAFETY: both types are plain integers of the same size.
        unsafe { transmute::<Block, Vector>(*block) }
    }

    #[inline(always)]
    fn widen(self, block: &NarrowBlock) -> Vector {
        // SAFETY: `self` exists only where NEON does, and only plain integers are transmuted.
        unsafe {
            let parts = transmute::<NarrowBlock, [int8x8_t; 4]>(*block);
            [vmovl_s8(parts[0]), vmovl_s8(parts[1]), vmovl_s8(parts[2]), vmovl_s8(parts[3])]
        }
    }

    #[inline(always)]
    fn store(self, vector: Vector) -> Block {
        // SAFETY: both types are plain integers of the same size.
        unsafe { transmute::<Vector, Block>(vector) }
    }

    #[inline(always)]
    fn add(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where NEON does.
        unsafe {
            [
                vaddq_s16(a[0], b[0]),
                vaddq_s16(a[1], b[1]),
                vaddq_s16(a[2], b[2]),
                vaddq_s16(a[3], b[3]),
            ]
        }
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where NEON does.
        unsafe {
            [
                vsubq_s16(a[0], b[0]),
                vsubq_s16(a[1], b[1]),
                vsubq_s16(a[2], b[2]),
                vsubq_s16(a[3], b[3]),
            ]
        }
    }

    #[inline(always)]
    fn multiply_pairs(self, a: &[Block; 2], b: &[Block; 2], ceiling: i16, shift: i32) -> [u8; 64] {
        // SAFETY: `self` exists only where NEON does, and only plain integers are transmuted.
        unsafe {
            let (ceiling, right_shift) = (vdup_n_u8(ceiling as u8), vdupq_n_s16(-shift as i16));
            let mut packed = [[ceiling; 2]; 4];
            for block in 0..2 {
                let (a, b) = (self.load(&a[block]), self.load(&b[block]));
                for (i, pair) in packed.iter_mut().enumerate() {
                    // Narrowing with saturation clamps to 0..=255.
                    let a = vmin_u8(vqmovun_s16(a[i]), ceiling);
                    let b = vmin_u8(vqmovun_s16(b[i]), ceiling);
                    pair[block] = vmovn_u16(vshlq_u16(vmull_u8(a, b), right_shift));
                }
            }
            transmute::<[[uint8x8_t; 2]; 4], [u8; 64]>(packed)
        }
    }

    #[inline(always)]
    fn nonzero_groups(self, bytes: &[u8; 64]) -> u16 {
        // SAFETY: `self` exists only where NEON does, and only plain integers are transmuted.
        unsafe {
            let bits = transmute::<[u32; 4], uint32x4_t>([1, 2, 4, 8]);
            let mut mask = 0;
            for (i, &groups) in transmute::<[u8; 64], [uint32x4_t; 4]>(*bytes).iter().enumerate() {
                mask |= vaddvq_u32(vandq_u32(vtstq_u32(groups, groups), bits)) << (4 * i);
            }
            mask as u16
        }
    }

    #[inline(always)]
    fn zero(self) -> Sums {
        // SAFETY: `self` exists only where NEON does.
        unsafe { [vdupq_n_s32(0); 4] }
    }

    #[inline(always)]
    fn dot(self, mut sums: Sums, inputs: [u8; GROUP], weights: &Weights) -> Sums {
        // SAFETY: `self` exists only where NEON does, and only plain integers are transmuted.
        unsafe {
            // Inputs below 128 are the same as signed bytes, and two of their products fit 16 bits.
            let inputs = vreinterpretq_s8_s32(vdupq_n_s32(i32::from_le_bytes(inputs)));
            let weights = transmute::<Weights, [int8x16_t; 4]>(*weights);
            for (i, sum) in sums.iter_mut().enumerate() {
                let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights[i]));
                let high = vmull_high_s8(inputs, weights[i]);
                *sum = vpadalq_s16(*sum, vpaddq_s16(low, high));
            }
            sums
        }
    }

    #[inline(always)]
    fn sums(self, sums: Sums) -> [i32; OUTPUTS] {
        // SAFETY: both types are plain integers of the same size.
        unsafe { transmute::<Sums, [i32; OUTPUTS]>(sums) }
    }
}
