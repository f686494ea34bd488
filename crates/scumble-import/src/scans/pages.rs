//! Memory for the arrays of a large cloud.

use std::sync::Arc;

/// Asks Linux to back zeroed memory with huge pages. Faulting in a cloud's small ones costs a quarter of what unpacking it does.
fn enlarge<T>(memory: &mut [T]) {
    const HUGE: usize = 2 << 20;
    // The first whole huge page, and as many as follow it.
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE);
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE * HUGE;
    if bytes > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: The range lies within the slice, and this advice changes none of its contents.
        let _ = unsafe { rustix::mm::madvise(start.add(skipped).cast(), bytes, rustix::mm::Advice::LinuxHugepage) };
    }
}

/// So many zeros, which take no memory until they are written.
#[cfg(feature = "las")]
pub(super) fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Vec<T> {
    let mut all = bytemuck::zeroed_vec(count);
    enlarge(&mut all);
    all
}

/// The same, to be shared. bytemuck would write every zero, on one core.
pub(super) fn zeroed_shared<T: bytemuck::Zeroable>(count: usize) -> Arc<[T]> {
    // SAFETY: Zeros are a value of `T`.
    let mut all = unsafe { Arc::<[T]>::new_zeroed_slice(count).assume_init() };
    Arc::get_mut(&mut all).into_iter().for_each(enlarge);
    all
}
