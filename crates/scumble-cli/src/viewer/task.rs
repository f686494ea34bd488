//! Work on another thread, whose end wakes the window.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};

use eframe::egui::Context;

use crate::Result;

/// As much as the main thread of `scumble render` has, since the same files are read.
const STACK_BYTES: usize = 8 << 20;

/// Dropping it drops the result.
pub struct Task<T>(Receiver<Result<T, String>>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(context: &Context, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let ((sender, receiver), context) = (channel(), context.clone());
        let refusal = sender.clone();
        let run = move || {
            let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("an internal error".into()));
            _ = sender.send(outcome.map_err(|error| error.to_string()));
            context.request_repaint();
        };
        if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
            _ = refusal.send(Err(format!("cannot start a thread: {error}")));
        }
        Self(receiver)
    }

    pub fn poll(&self) -> Option<Result<T, String>> {
        self.0.try_recv().ok()
    }
}
