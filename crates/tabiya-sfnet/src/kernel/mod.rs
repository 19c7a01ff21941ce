//! The few vector operations that inference is built from, once for each instruction set.
//!
//! A kernel is a token that proves its instructions exist. Everything here and in the callers is
//! `#[inline(always)]`, because an intrinsic becomes one instruction only inside the function that
//! [`Kernel::run`] compiles for that instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod choice;
#[cfg(target_arch = "aarch64")]
mod neon;
mod operations;
mod scalar;

pub(crate) use choice::{AnyKernel, with_kernel};
pub(crate) use operations::{
    Block, GROUP, Kernel, LANES, NarrowBlock, OUTPUTS, Weights, packed_place,
};
