//! The threads that build the pipelines of one recording.
//!
//! They are not rayon's, as the host may record on a thread of that pool, and a driver's compiler needs a deep stack.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use super::program::Program;
use crate::error::Result;

#[derive(Default)]
pub(super) struct Builders {
    started: Vec<Arc<Program>>,
    /// Those that no thread has taken.
    queue: Arc<Mutex<VecDeque<Arc<Program>>>>,
    threads: Vec<JoinHandle<()>>,
}

fn build_all(queue: &Mutex<VecDeque<Arc<Program>>>) {
    for program in std::iter::from_fn(|| queue.lock().unwrap_or_else(PoisonError::into_inner).pop_front()) {
        _ = program.pipeline();
    }
}

impl Builders {
    pub(super) fn are_idle(&self) -> bool {
        self.started.is_empty()
    }

    pub(super) fn start(&mut self, program: &Arc<Program>) {
        if self.started.iter().any(|known| Arc::ptr_eq(known, program)) {
            return;
        }
        self.started.push(program.clone());
        self.queue.lock().unwrap_or_else(PoisonError::into_inner).push_back(program.clone());
        let busy = 1 + self.threads.iter().filter(|it| !it.is_finished()).count();
        if std::thread::available_parallelism().is_ok_and(|cores| busy < cores.get()) {
            let (queue, builder) = (self.queue.clone(), std::thread::Builder::new().name("pipelines".into()));
            self.threads.extend(builder.stack_size(16 << 20).spawn(move || build_all(&queue)));
        }
    }

    /// Helps with what is left, and waits for the rest.
    pub(super) fn finish(&mut self) -> Result<()> {
        build_all(&self.queue);
        for thread in self.threads.drain(..) {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        self.started.drain(..).try_for_each(|program| program.pipeline().map(drop))
    }
}
