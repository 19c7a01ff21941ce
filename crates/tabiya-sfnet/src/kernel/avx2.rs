//! AVX2: a block is two registers.

#![allow(unsafe_code, reason = "SIMD intrinsics")]

use std::arch::x86_64::{
    __m128i, __m256i, _mm_cvtsi32_si128, _mm256_add_epi16, _mm256_add_epi32, _mm256_castsi256_ps,
    _mm256_cmpgt_epi32, _mm256_cvtepi8_epi16, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_max_epi16, _mm256_min_epi16, _mm256_movemask_ps, _mm256_mullo_epi16,
    _mm256_packus_epi16, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
    _mm256_srl_epi16, _mm256_sub_epi16,
};
use std::mem::transmute;

use tabiya_board::cpu::{self, Avx2};

use super::operations::{Block, GROUP, Kernel, NarrowBlock, OUTPUTS, Weights};

type Vector = [__m256i; 2];
type Sums = [__m256i; 2];

impl Kernel for Avx2 {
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
        // SAFETY: `self` exists only where AVX2 does, and only plain integers are transmuted.
        unsafe {
            let [low, high] = transmute::<NarrowBlock, [__m128i; 2]>(*block);
            [_mm256_cvtepi8_epi16(low), _mm256_cvtepi8_epi16(high)]
        }
    }

    #[inline(always)]
    fn store(self, vector: Vector) -> Block {
        // SAFETY: both types are plain integers of the same size.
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
    fn multiply_pairs(self, a: &[Block; 2], b: &[Block; 2], ceiling: i16, shift: i32) -> [u8; 64] {
        // SAFETY: `self` exists only where AVX2 does, and only plain integers are transmuted.
        unsafe {
            let (floor, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(ceiling));
            let a = transmute::<[Block; 2], [__m256i; 4]>(*a);
            let b = transmute::<[Block; 2], [__m256i; 4]>(*b);
            let mut products = [floor; 4];
            for (i, product) in products.iter_mut().enumerate() {
                let a = _mm256_min_epi16(_mm256_max_epi16(a[i], floor), ceiling);
                let b = _mm256_min_epi16(_mm256_max_epi16(b[i], floor), ceiling);
                *product = _mm256_srl_epi16(_mm256_mullo_epi16(a, b), _mm_cvtsi32_si128(shift));
            }
            transmute::<[__m256i; 2], [u8; 64]>([
                _mm256_packus_epi16(products[0], products[2]),
                _mm256_packus_epi16(products[1], products[3]),
            ])
        }
    }

    #[inline(always)]
    fn nonzero_groups(self, bytes: &[u8; 64]) -> u16 {
        // SAFETY: `self` exists only where AVX2 does, and only plain integers are transmuted.
        unsafe {
            let mut mask = 0;
            for (i, &groups) in transmute::<[u8; 64], [__m256i; 2]>(*bytes).iter().enumerate() {
                let positive = _mm256_cmpgt_epi32(groups, _mm256_setzero_si256());
                mask |= _mm256_movemask_ps(_mm256_castsi256_ps(positive)) << (8 * i);
            }
            mask as u16
        }
    }

    #[inline(always)]
    fn zero(self) -> Sums {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { [_mm256_setzero_si256(); 2] }
    }

    #[inline(always)]
    fn dot(self, mut sums: Sums, inputs: [u8; GROUP], weights: &Weights) -> Sums {
        // SAFETY: `self` exists only where AVX2 does, and only plain integers are transmuted.
        unsafe {
            let inputs = _mm256_set1_epi32(i32::from_le_bytes(inputs));
            let weights = transmute::<Weights, [__m256i; 2]>(*weights);
            for (i, sum) in sums.iter_mut().enumerate() {
                // Two products fit 16 bits, since the inputs are below 128, but four may not.
                let pairs = _mm256_maddubs_epi16(inputs, weights[i]);
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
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
