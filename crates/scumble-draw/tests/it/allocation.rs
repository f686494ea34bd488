//! A steady frame allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use scumble_draw::{Assembler, DrawList, Flags, Instance, Pass, SortMode, View};

use crate::support::{at, unit_cube, view};

thread_local! {
    /// Counted for each thread, so that tests running alongside do not disturb it.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system allocator unchanged, and the counter itself never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, through `alloc` above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Returns a closure that runs a frame of two views, with every feature in use.
fn frames(len: u32) -> impl FnMut() + Send {
    let instance = |i: u32| {
        at((i % 41) as f32, 0.0, -((i * 7919 % 9973) as f32) / 90.0)
            .material(i % 13)
            .pass(if i.is_multiple_of(3) { Pass::Opaque } else { Pass::Transparent })
            .order((i % 2) as i32)
            .sort_bias((i % 5) as f32)
            .layers(i % 7)
            .flags(Flags::from_bits_truncate(i as u8))
            .payload(i)
    };
    let instances: Vec<Instance<u32>> = (0..len).map(instance).collect();
    let by_depth = view().sort(Pass::Opaque, SortMode::FrontToBack).order_below_depth(Pass::Opaque, true);
    let views: [View; 2] = [view(), by_depth.order_below_depth(Pass::Transparent, true).gather_transforms(true)];
    let (mut assembler, mut list) = (Assembler::new(), DrawList::new());
    assembler.set_mesh(0, unit_cube().with_lods([0.1, 0.02]));
    move || {
        assembler.clear();
        assembler.submit_slice(&instances);
        for view in views {
            assembler.assemble(&view.gather_payloads(true), &mut list);
        }
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut frame = frames(2000);
    let before = ALLOCATIONS.get();
    frame();
    let after_first = ALLOCATIONS.get();
    frame();
    assert!(after_first > before, "the counter must see the first frame's allocations");
    assert_eq!(ALLOCATIONS.get(), after_first);
}

#[test]
fn a_steady_frame_allocates_nothing_on_any_thread_of_a_pool() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let total = || pool.broadcast(|_| ALLOCATIONS.get()).into_iter().sum::<usize>();
    let mut frame = frames(60_000);
    // A rayon thread allocates once, when it first tries to steal. Waiting on a broadcast makes each of them try.
    pool.broadcast(|_| total());
    pool.install(&mut frame);
    let before = total();
    pool.install(&mut frame);
    assert_eq!(total(), before);
}
