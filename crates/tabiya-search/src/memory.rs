//! Questions and hints about memory to the processor and the system, which change no result.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

/// How many of `count` blocks of this size the system grants at once. None is touched or kept.
pub(crate) fn room_for(count: usize, bytes: usize) -> usize {
    let reserve = |_| {
        let mut block = Vec::<u8>::new();
        block.try_reserve_exact(bytes).ok().map(|()| block)
    };
    let mut blocks = Vec::with_capacity(count);
    blocks.extend((0..count).map_while(reserve));
    // The compiler may take an allocation that is never used as granted.
    std::hint::black_box(blocks).len()
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault or change memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Asks for large pages behind `memory`, since random probes otherwise miss the TLB every time.
pub(crate) fn prefer_large_pages<T>(memory: &mut [MaybeUninit<T>]) {
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<libc::c_void>();
        let skipped = start.addr().next_multiple_of(LARGE_PAGE) - start.addr();
        let length = size_of_val(memory).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within `memory`, and this advice never changes its contents.
            unsafe { libc::madvise(start.byte_add(skipped), length, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}
