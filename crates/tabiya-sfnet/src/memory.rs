//! Arrays that start on a cache line, and hints about memory that change no result.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use crate::error::NetworkError;

const CACHE_LINE: usize = 64;

/// A slice of integers that starts on a cache line, so that no vector load spans two.
pub(crate) struct Aligned<T> {
    storage: Vec<T>,
    /// The elements skipped to reach the first cache line.
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub(crate) fn zeroed(length: usize) -> Self {
        Self::fill(Vec::with_capacity(length + CACHE_LINE), length)
    }

    /// For an array so large that the system may refuse it.
    pub(crate) fn try_zeroed(length: usize) -> Result<Self, NetworkError> {
        let mut storage = Vec::new();
        storage
            .try_reserve_exact(length + CACHE_LINE)
            .map_err(|_| NetworkError::OutOfMemory(length * size_of::<T>()))?;
        prefer_huge_pages(storage.spare_capacity_mut());
        Ok(Self::fill(storage, length))
    }

    fn fill(mut storage: Vec<T>, length: usize) -> Self {
        let start = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        storage.resize(start + length, T::default());
        Self { storage, start }
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
#[allow(unsafe_code)]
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

/// A search reads rows from all over the weights, and with small pages most would miss the TLB.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let pages = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE;
    if pages > 0 {
        let first = memory.as_mut_ptr().wrapping_byte_add(skipped);
        // SAFETY: the pages lie within `memory`, and this advice never changes their contents.
        unsafe { libc::madvise(first.cast(), pages * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [MaybeUninit<T>]) {}
