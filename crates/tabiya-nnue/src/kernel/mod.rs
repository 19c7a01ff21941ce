//! The few vector operations that inference is built from, once for each instruction set.
//!
//! A kernel is implemented on the token that proves its instructions exist. Everything here and
//! in the callers is `#[inline(always)]` and avoids closures, because an intrinsic becomes one
//! instruction only inside the function that [`Cpu::run`] compiles for that instruction set.

use tabiya_board::cpu::Cpu;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(not(target_feature = "simd128"))]
mod scalar;
#[cfg(target_feature = "simd128")]
mod simd128;

/// Values in a [`Block`].
pub(crate) const LANES: usize = crate::limits::WIDTH_STEP;

/// One cache line of weights or sums: the unit that every kernel works in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(crate) [i16; LANES]);

impl Block {
    /// Groups `values`, whose length is a multiple of [`LANES`].
    pub(crate) fn pack(values: &[i16]) -> Box<[Self]> {
        values.as_chunks().0.iter().copied().map(Self).collect()
    }

    pub(crate) fn unpack(blocks: &[Self]) -> impl Iterator<Item = i16> {
        blocks.iter().flat_map(|block| block.0)
    }
}

/// Arithmetic on a block at a time. Every operation wraps, so all kernels agree on all inputs.
pub(crate) trait Kernel: Cpu {
    /// A block held in registers.
    type Vector: Copy;
    /// A 32-bit sum, spread over as many lanes as suit the kernel.
    type Sum: Copy;

    fn load(self, block: &Block) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> Block;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn subtract(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Keeps the low 16 bits of each product.
    fn multiply(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Clamps each value to `0..=ceiling`.
    fn clip(self, vector: Self::Vector, ceiling: i16) -> Self::Vector;

    fn zero(self) -> Self::Sum;
    /// Adds the dot product of `a` and `b` to `sum`.
    fn dot(self, sum: Self::Sum, a: Self::Vector, b: Self::Vector) -> Self::Sum;
    fn total(self, sum: Self::Sum) -> i32;
}

/// Evaluates `$body` with `$kernel` bound to the [`Kernel`] of an `Isa`.
macro_rules! with_kernel {
    ($isa:expr, |$kernel:ident| $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            tabiya_board::cpu::Isa::Avx2($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            tabiya_board::cpu::Isa::Avx512($kernel) => $body,
            #[cfg(target_arch = "aarch64")]
            tabiya_board::cpu::Isa::Neon($kernel) => $body,
            _ => {
                let $kernel = tabiya_board::cpu::Baseline;
                $body
            }
        }
    };
}
pub(crate) use with_kernel;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use tabiya_board::cpu::{Baseline, Isa};

    use super::*;

    fn every_operation<K: Kernel>(kernel: K, a: Block, b: Block) -> ([Block; 4], i32) {
        let (a, b) = (kernel.load(&a), kernel.load(&b));
        let vectors =
            [kernel.add(a, b), kernel.subtract(a, b), kernel.multiply(a, b), kernel.clip(a, 255)];
        let sum = kernel.dot(kernel.dot(kernel.zero(), a, b), a, a);
        (vectors.map(|vector| kernel.store(vector)), kernel.total(sum))
    }

    fn block() -> impl Strategy<Value = Block> {
        let value = prop_oneof![any::<i16>(), -300..300_i16, Just(i16::MIN), Just(i16::MAX)];
        proptest::array::uniform32(value).prop_map(Block)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_kernel_wraps_like_the_scalar_one(a in block(), b in block()) {
            for isa in Isa::available() {
                let results = with_kernel!(isa, |kernel| every_operation(kernel, a, b));
                prop_assert_eq!(results, every_operation(Baseline, a, b), "{}", isa.name());
            }
        }
    }
}
