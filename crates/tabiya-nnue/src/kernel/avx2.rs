//! AVX2: a block is two 256-bit registers.

#![allow(unsafe_code, reason = "SIMD intrinsics")]

use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm_cvtsi128_si32, _mm_shuffle_epi32, _mm256_add_epi16,
    _mm256_add_epi32, _mm256_castsi256_si128, _mm256_extracti128_si256, _mm256_madd_epi16,
    _mm256_max_epi16, _mm256_min_epi16, _mm256_mullo_epi16, _mm256_set1_epi16,
    _mm256_setzero_si256, _mm256_sub_epi16,
};
use std::mem::transmute;

use tabiya_board::cpu::Avx2;

use super::{Block, Kernel};

type Vector = [__m256i; 2];

impl Kernel for Avx2 {
    type Vector = Vector;
    type Sum = __m256i;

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
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { [_mm256_add_epi16(a[0], b[0]), _mm256_add_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { [_mm256_sub_epi16(a[0], b[0]), _mm256_sub_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn multiply(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { [_mm256_mullo_epi16(a[0], b[0]), _mm256_mullo_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn clip(self, vector: Vector, ceiling: i16) -> Vector {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe {
            let (floor, ceiling) = (_mm256_set1_epi16(0), _mm256_set1_epi16(ceiling));
            [
                _mm256_min_epi16(_mm256_max_epi16(vector[0], floor), ceiling),
                _mm256_min_epi16(_mm256_max_epi16(vector[1], floor), ceiling),
            ]
        }
    }

    #[inline(always)]
    fn zero(self) -> Self::Sum {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    fn dot(self, sum: Self::Sum, a: Vector, b: Vector) -> Self::Sum {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe {
            let pairs =
                _mm256_add_epi32(_mm256_madd_epi16(a[0], b[0]), _mm256_madd_epi16(a[1], b[1]));
            _mm256_add_epi32(sum, pairs)
        }
    }

    #[inline(always)]
    fn total(self, sum: Self::Sum) -> i32 {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe {
            let four =
                _mm_add_epi32(_mm256_castsi256_si128(sum), _mm256_extracti128_si256::<1>(sum));
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two)))
        }
    }
}
