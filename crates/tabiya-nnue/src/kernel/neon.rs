//! NEON: a block is four 128-bit registers.

#![allow(unsafe_code, reason = "SIMD intrinsics")]

use std::arch::aarch64::{
    int16x8_t, int32x4_t, vaddq_s16, vaddq_s32, vaddvq_s32, vdupq_n_s16, vdupq_n_s32, vget_low_s16,
    vmaxq_s16, vminq_s16, vmlal_high_s16, vmlal_s16, vmulq_s16, vsubq_s16,
};
use std::mem::transmute;

use tabiya_board::cpu::Neon;

use super::{Block, Kernel};

type Vector = [int16x8_t; 4];

impl Kernel for Neon {
    type Vector = Vector;
    type Sum = [int32x4_t; 4];

    #[inline(always)]
    fn load(self, block: &Block) -> Vector {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { transmute::<Block, Vector>(*block) }
    }

    #[inline(always)]
    fn store(self, vector: Vector) -> Block {
        // SAFETY: both types are 64 bytes of plain integers.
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
    fn multiply(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where NEON does.
        unsafe {
            [
                vmulq_s16(a[0], b[0]),
                vmulq_s16(a[1], b[1]),
                vmulq_s16(a[2], b[2]),
                vmulq_s16(a[3], b[3]),
            ]
        }
    }

    #[inline(always)]
    fn clip(self, vector: Vector, ceiling: i16) -> Vector {
        // SAFETY: `self` exists only where NEON does.
        unsafe {
            let (floor, ceiling) = (vdupq_n_s16(0), vdupq_n_s16(ceiling));
            [
                vminq_s16(vmaxq_s16(vector[0], floor), ceiling),
                vminq_s16(vmaxq_s16(vector[1], floor), ceiling),
                vminq_s16(vmaxq_s16(vector[2], floor), ceiling),
                vminq_s16(vmaxq_s16(vector[3], floor), ceiling),
            ]
        }
    }

    #[inline(always)]
    fn zero(self) -> Self::Sum {
        // SAFETY: `self` exists only where NEON does.
        unsafe { [vdupq_n_s32(0); 4] }
    }

    #[inline(always)]
    fn dot(self, mut sum: Self::Sum, a: Vector, b: Vector) -> Self::Sum {
        // SAFETY: `self` exists only where NEON does.
        unsafe {
            for part in 0..4 {
                let low = vmlal_s16(sum[part], vget_low_s16(a[part]), vget_low_s16(b[part]));
                sum[part] = vmlal_high_s16(low, a[part], b[part]);
            }
            sum
        }
    }

    #[inline(always)]
    fn total(self, sum: Self::Sum) -> i32 {
        // SAFETY: `self` exists only where NEON does.
        unsafe { vaddvq_s32(vaddq_s32(vaddq_s32(sum[0], sum[1]), vaddq_s32(sum[2], sum[3]))) }
    }
}
