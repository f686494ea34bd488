//! Asking for memory before it is needed.

/// The bytes of a cache line on most processors.
pub(crate) const LINE: usize = 64;

/// Starts to load the cache line that lies so many bytes on from an address. It need not exist. Only x86-64 does so.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T, bytes_on: usize) {
    let _address = address.wrapping_byte_add(bytes_on);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
