//! Choosing a kernel at run time.

use tabiya_board::cpu::{self, Isa};

#[cfg(target_arch = "x86_64")]
use super::avx512::Avx512Vnni;

/// A kernel that this processor runs.
#[derive(Clone, Copy)]
pub(crate) enum AnyKernel {
    Scalar(cpu::Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(cpu::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni(Avx512Vnni),
    #[cfg(target_arch = "aarch64")]
    Neon(cpu::Neon),
}

impl AnyKernel {
    /// The best kernel within `isa`. The first processors with AVX-512 lack VNNI, and get AVX2.
    pub(crate) fn new(isa: Isa) -> Self {
        let vector = match isa {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(token) => Avx512Vnni::detect(token)
                .map(Self::Avx512Vnni)
                .or_else(|| cpu::Avx2::detect().map(Self::Avx2)),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(token) => Some(Self::Avx2(token)),
            #[cfg(target_arch = "aarch64")]
            Isa::Neon(token) => Some(Self::Neon(token)),
            _ => None,
        };
        vector.unwrap_or(Self::Scalar(cpu::Baseline))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni(_) => "avx512-vnni",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}

/// Evaluates `$body` with `$kernel` bound to the kernel in an [`AnyKernel`].
macro_rules! with_kernel {
    ($any:expr, |$kernel:ident| $body:expr) => {
        match $any {
            AnyKernel::Scalar($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            AnyKernel::Avx2($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            AnyKernel::Avx512Vnni($kernel) => $body,
            #[cfg(target_arch = "aarch64")]
            AnyKernel::Neon($kernel) => $body,
        }
    };
}
pub(crate) use with_kernel;
