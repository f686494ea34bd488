//! Work on another thread, whose end wakes the window.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};

use eframe::egui::Context;
use scumble::import;

use crate::Result;

/// As much as the main thread of `scumble render` has, since the same files are read.
const STACK_BYTES: usize = 8 << 20;

/// Why some work failed.
pub struct Failure {
    pub message: String,
    /// The folder that a file refers to, if that was the reason.
    pub outside: Option<PathBuf>,
}

impl From<Box<dyn std::error::Error>> for Failure {
    fn from(error: Box<dyn std::error::Error>) -> Self {
        let outside = error.downcast_ref().and_then(import::Error::outside_folder).map(PathBuf::from);
        Self { message: error.to_string(), outside }
    }
}

/// Dropping it drops the result.
pub struct Task<T>(Receiver<Result<T, Failure>>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(context: &Context, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let ((sender, receiver), context) = (channel(), context.clone());
        let refusal = sender.clone();
        let run = move || {
            let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("an internal error".into()));
            _ = sender.send(outcome.map_err(Failure::from));
            context.request_repaint();
        };
        if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
            _ = refusal.send(Err(Failure { message: format!("cannot start a thread: {error}"), outside: None }));
        }
        Self(receiver)
    }

    pub fn poll(&self) -> Option<Result<T, Failure>> {
        self.0.try_recv().ok()
    }
}
