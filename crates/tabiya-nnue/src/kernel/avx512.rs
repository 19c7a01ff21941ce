//! AVX-512: a block is one register.

#![allow(unsafe_code, reason = "SIMD intrinsics")]

use std::arch::x86_64::{
    __m512i, _mm512_add_epi16, _mm512_add_epi32, _mm512_madd_epi16, _mm512_max_epi16,
    _mm512_min_epi16, _mm512_mullo_epi16, _mm512_reduce_add_epi32, _mm512_set1_epi16,
    _mm512_setzero_si512, _mm512_sub_epi16,
};
use std::mem::transmute;

use tabiya_board::cpu::Avx512;

use super::{Block, Kernel};

type Vector = __m512i;

impl Kernel for Avx512 {
    type Vector = Vector;
    type Sum = __m512i;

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
        // SAFETY: `self` exists only where AVX-512 (F and BW) does.
        unsafe { _mm512_add_epi16(a, b) }
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where AVX-512 (F and BW) does.
        unsafe { _mm512_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn multiply(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where AVX-512 (F and BW) does.
        unsafe { _mm512_mullo_epi16(a, b) }
    }

    #[inline(always)]
    fn clip(self, vector: Vector, ceiling: i16) -> Vector {
        // SAFETY: `self` exists only where AVX-512 (F and BW) does.
        unsafe {
            let (floor, ceiling) = (_mm512_set1_epi16(0), _mm512_set1_epi16(ceiling));
            _mm512_min_epi16(_mm512_max_epi16(vector, floor), ceiling)
        }
    }

    #[inline(always)]
    fn zero(self) -> Self::Sum {
        // SAFETY: `self` exists only where AVX-512 (F and BW) does.
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn dot(self, sum: Self::Sum, a: Vector, b: Vector) -> Self::Sum {
        // SAFETY: `self` exists only where AVX-512 (F and BW) does.
        unsafe { _mm512_add_epi32(sum, _mm512_madd_epi16(a, b)) }
    }

    #[inline(always)]
    fn total(self, sum: Self::Sum) -> i32 {
        // SAFETY: `self` exists only where AVX-512 (F and BW) does.
        unsafe { _mm512_reduce_add_epi32(sum) }
    }
}
