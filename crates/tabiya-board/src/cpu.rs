//! Choosing the instruction set at run time, so that one portable binary is fast everywhere.
//!
//! A token such as `Avx2` exists only on a processor that has its instructions. [`Cpu::run`] calls
//! a closure from a function compiled with them, and whatever is inlined into that function gets
//! them too. This crate's hot functions are `#[inline(always)]` for that reason; mark yours, and
//! the closure, likewise. A recursive function cannot be inlined, so it calls `run` at each level.
//!
//! ```
//! use tabiya_board::Position;
//! use tabiya_board::cpu::{Cpu, Isa, Task};
//!
//! struct Mobility(Position);
//!
//! impl Task for Mobility {
//!     type Output = usize;
//!
//!     fn run<C: Cpu>(self, cpu: C) -> usize {
//!         cpu.run(#[inline(always)] || self.0.count_moves())
//!     }
//! }
//!
//! assert_eq!(Isa::detect().dispatch(Mobility(Position::start())), 20);
//! ```

use core::fmt::Debug;

mod private {
    pub trait Sealed {}
}

/// Proof that the processor has a set of instructions.
pub trait Cpu: private::Sealed + Copy + Send + Sync + Debug + 'static {
    /// Calls `work` from a function that is compiled with these instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// This token as a value to match on. In generic code the match costs nothing.
    fn isa(self) -> Isa;
}

/// Work that is compiled once for each instruction set.
pub trait Task {
    /// What the work yields.
    type Output;

    /// Does the work. Its hot part belongs inside [`Cpu::run`].
    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// The instructions that the program was compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Baseline;

impl private::Sealed for Baseline {}

impl Cpu for Baseline {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn isa(self) -> Isa {
        Isa::Baseline(self)
    }
}

/// Declares a token. One list of features serves to detect and to enable, so they cannot differ.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! token {
    ($(#[$doc:meta])* $name:ident, $is_detected:ident, $($feature:tt),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(());

        impl $name {
            /// The token, if this processor has the instructions. Without the `std` feature, only
            /// if the program was compiled for them.
            pub fn detect() -> Option<Self> {
                #[cfg(feature = "std")]
                let present = $(std::arch::$is_detected!($feature))&&+;
                #[cfg(not(feature = "std"))]
                let present = cfg!(all($(target_feature = $feature),+));
                present.then_some(Self(()))
            }
        }

        impl private::Sealed for $name {}

        impl Cpu for $name {
            #[inline(always)]
            #[allow(unsafe_code)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                #[inline]
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: only `detect` makes a token, and only when it finds these features.
                unsafe { enabled(work) }
            }

            #[inline(always)]
            fn isa(self) -> Isa {
                Isa::$name(self)
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
token! {
    /// AVX2 with BMI1, BMI2, POPCNT, LZCNT and FMA.
    Avx2, is_x86_feature_detected, "avx2", "bmi1", "bmi2", "popcnt", "lzcnt", "fma"
}

#[cfg(target_arch = "x86_64")]
token! {
    /// AVX-512 F and BW, with all that [`Avx2`] has.
    Avx512, is_x86_feature_detected,
    "avx512f", "avx512bw", "avx2", "bmi1", "bmi2", "popcnt", "lzcnt", "fma"
}

#[cfg(target_arch = "aarch64")]
token! {
    /// Arm's NEON.
    Neon, is_aarch64_feature_detected, "neon"
}

/// An instruction set that this processor has, with its token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Isa {
    /// Whatever the program was compiled for.
    Baseline(Baseline),
    /// AVX2 and its companions.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// AVX-512 F and BW.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    /// NEON.
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl Isa {
    /// The best instruction set of this processor.
    pub fn detect() -> Self {
        Self::available().last().unwrap_or(Self::Baseline(Baseline))
    }

    /// Every instruction set of this processor, from the baseline to the best.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::Baseline(Baseline)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Self::Neon),
        ]
        .into_iter()
        .flatten()
    }

    /// `baseline`, `avx2`, `avx512` or `neon`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Baseline(_) => "baseline",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }

    /// Runs the version of `task` that was compiled for this instruction set.
    #[inline]
    pub fn dispatch<T: Task>(self, task: T) -> T::Output {
        match self {
            Self::Baseline(cpu) => task.run(cpu),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => task.run(cpu),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => task.run(cpu),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(cpu) => task.run(cpu),
        }
    }
}
