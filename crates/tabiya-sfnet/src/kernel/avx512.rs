//! AVX-512 with VNNI: a block is one register, and a dot product one instruction.

#![allow(unsafe_code, reason = "SIMD intrinsics")]

use std::arch::x86_64::{
    __m256i, __m512i, _mm_cvtsi32_si128, _mm512_add_epi16, _mm512_cvtepi8_epi16,
    _mm512_dpbusd_epi32, _mm512_max_epi16, _mm512_min_epi16, _mm512_mullo_epi16,
    _mm512_packus_epi16, _mm512_set1_epi16, _mm512_set1_epi32, _mm512_setzero_si512,
    _mm512_srl_epi16, _mm512_sub_epi16, _mm512_test_epi32_mask,
};
use std::mem::transmute;

use tabiya_board::cpu::Avx512;

use super::operations::{Block, GROUP, Kernel, NarrowBlock, OUTPUTS, Weights};

type Vector = __m512i;
type Sums = __m512i;

/// Proof that the processor has VNNI, and all that [`Avx512`] stands for.
#[derive(Clone, Copy)]
pub(crate) struct Avx512Vnni(());

impl Avx512Vnni {
    pub(super) fn detect(_: Avx512) -> Option<Self> {
        is_x86_feature_detected!("avx512vnni").then_some(Self(()))
    }
}

impl Kernel for Avx512Vnni {
    type Vector = Vector;
    type Sums = Sums;
    const BLOCKS_IN_REGISTERS: usize = 16;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "avx512vnni,avx512f,avx512bw,avx2,bmi1,bmi2,popcnt,lzcnt,fma")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found VNNI, and was given a token for the other features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Vector {
        // SAFETY: both types are plain integers of the same size.
        unsafe { transmute::<Block, Vector>(*block) }
    }

    #[inline(always)]
    fn widen(self, block: &NarrowBlock) -> Vector {
        // SAFETY: `self` exists only where AVX-512 does, and only plain integers are transmuted.
        unsafe { _mm512_cvtepi8_epi16(transmute::<NarrowBlock, __m256i>(*block)) }
    }

    #[inline(always)]
    fn store(self, vector: Vector) -> Block {
        // SAFETY: both types are plain integers of the same size.
        unsafe { transmute::<Vector, Block>(vector) }
    }

    #[inline(always)]
    fn add(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_add_epi16(a, b) }
    }

    #[inline(always)]
    fn subtract(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn multiply_pairs(self, a: &[Block; 2], b: &[Block; 2], ceiling: i16, shift: i32) -> [u8; 64] {
        // SAFETY: `self` exists only where AVX-512 does, and only plain integers are transmuted.
        unsafe {
            let (floor, ceiling) = (_mm512_setzero_si512(), _mm512_set1_epi16(ceiling));
            let mut products = [floor; 2];
            for (i, product) in products.iter_mut().enumerate() {
                let a = _mm512_min_epi16(_mm512_max_epi16(self.load(&a[i]), floor), ceiling);
                let b = _mm512_min_epi16(_mm512_max_epi16(self.load(&b[i]), floor), ceiling);
                *product = _mm512_srl_epi16(_mm512_mullo_epi16(a, b), _mm_cvtsi32_si128(shift));
            }
            transmute::<__m512i, [u8; 64]>(_mm512_packus_epi16(products[0], products[1]))
        }
    }

    #[inline(always)]
    fn nonzero_groups(self, bytes: &[u8; 64]) -> u16 {
        // SAFETY: `self` exists only where AVX-512 does, and only plain integers are transmuted.
        unsafe {
            let groups = transmute::<[u8; 64], __m512i>(*bytes);
            _mm512_test_epi32_mask(groups, groups)
        }
    }

    #[inline(always)]
    fn zero(self) -> Sums {
        // SAFETY: `self` exists only where AVX-512 does.
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn dot(self, sums: Sums, inputs: [u8; GROUP], weights: &Weights) -> Sums {
        // SAFETY: `self` exists only where AVX-512 does, and only plain integers are transmuted.
        unsafe {
            let inputs = _mm512_set1_epi32(i32::from_le_bytes(inputs));
            _mm512_dpbusd_epi32(sums, inputs, transmute::<Weights, __m512i>(*weights))
        }
    }

    #[inline(always)]
    fn sums(self, sums: Sums) -> [i32; OUTPUTS] {
        // SAFETY: both types are plain integers of the same size.
        unsafe { transmute::<Sums, [i32; OUTPUTS]>(sums) }
    }
}
