//! Hints about memory to the processor and the system, which change speed and never a result.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

/// Starts loading `item` into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault or change memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Asks for huge pages behind `memory`, since random probes otherwise miss the TLB every time.
pub(super) fn prefer_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<libc::c_void>();
        let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within `memory`, and this advice never changes its contents.
            unsafe { libc::madvise(start.byte_add(skipped), length, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}
