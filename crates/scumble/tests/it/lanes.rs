//! Keeps tests that run at the same time off each other's devices, as a software device does one thing at a time.

use std::sync::{Mutex, OnceLock};

const LANES: usize = 4;

static RUNNING: Mutex<[usize; LANES]> = Mutex::new([0; LANES]);

/// The lane that had the fewest tests when this thread first asked for one.
struct Lane(usize);

impl Lane {
    fn enter() -> Self {
        let mut running = RUNNING.lock().unwrap();
        let lane = (0..LANES).min_by_key(|&lane| running[lane]).unwrap();
        running[lane] += 1;
        Self(lane)
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        RUNNING.lock().unwrap()[self.0] -= 1;
    }
}

/// Something costly to make, which the tests of each lane share.
pub struct PerLane<T>([OnceLock<T>; LANES]);

impl<T> PerLane<T> {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; LANES])
    }

    pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        thread_local!(static LANE: Lane = Lane::enter());
        self.0[LANE.with(|lane| lane.0)].get_or_init(make)
    }
}
