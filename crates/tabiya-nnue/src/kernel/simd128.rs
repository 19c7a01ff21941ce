//! WebAssembly's SIMD: a block is four 128-bit registers.
//!
//! A module cannot ask for instructions while it runs, so where it is built with `simd128` this
//! kernel is the baseline.

#![allow(unsafe_code, reason = "a block is viewed as vectors")]

use std::arch::wasm32::{
    i16x8_add, i16x8_max, i16x8_min, i16x8_mul, i16x8_splat, i16x8_sub, i32x4_add, i32x4_dot_i16x8,
    i32x4_splat, v128,
};
use std::array::from_fn;
use std::mem::transmute;

use tabiya_board::cpu::Baseline;

use super::{Block, Kernel};

type Vector = [v128; 4];

impl Kernel for Baseline {
    type Vector = Vector;
    type Sum = v128;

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
        from_fn(|part| i16x8_add(a[part], b[part]))
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        from_fn(|part| i16x8_sub(a[part], b[part]))
    }

    #[inline(always)]
    fn multiply(self, a: Vector, b: Vector) -> Vector {
        from_fn(|part| i16x8_mul(a[part], b[part]))
    }

    #[inline(always)]
    fn clip(self, vector: Vector, ceiling: i16) -> Vector {
        from_fn(|part| i16x8_min(i16x8_max(vector[part], i16x8_splat(0)), i16x8_splat(ceiling)))
    }

    #[inline(always)]
    fn zero(self) -> v128 {
        i32x4_splat(0)
    }

    #[inline(always)]
    fn dot(self, sum: v128, a: Vector, b: Vector) -> v128 {
        let dots: Vector = from_fn(|part| i32x4_dot_i16x8(a[part], b[part]));
        i32x4_add(sum, i32x4_add(i32x4_add(dots[0], dots[1]), i32x4_add(dots[2], dots[3])))
    }

    #[inline(always)]
    fn total(self, sum: v128) -> i32 {
        // SAFETY: both types are 16 bytes of plain integers.
        let lanes = unsafe { transmute::<v128, [i32; 4]>(sum) };
        lanes.into_iter().fold(0, i32::wrapping_add)
    }
}
