//! Levels of detail for a heavy scene. They are built on other threads, and it is drawn in full until then.

use eframe::egui::Context;
use scumble::internal::methods::*;
use scumble::{Scene, View};

use super::task::Task;
use crate::Result;

/// A scene with this many triangles gets them unasked.
const HEAVY: u64 = 2_000_000;
/// In pixels.
const ERROR: f32 = 1.0;

enum Work {
    NotBegun,
    Running(Task<()>),
    Done,
}

pub struct Levels {
    /// The user's.
    pub choice: Option<bool>,
    by_default: bool,
    error: f32,
    work: Work,
}

impl Levels {
    /// `is_decided` says that a flag has set the view's error, even if to 0.
    pub fn of(scene: &Scene, authored: &View, is_decided: bool) -> Self {
        if authored.lod_error > 0.0 {
            return Self { choice: None, by_default: true, error: authored.lod_error, work: Work::Done };
        }
        let triangles: u64 = scene.render_list().batches.tallies.values().map(|tally| tally.triangles).sum();
        Self { choice: None, by_default: !is_decided && triangles >= HEAVY, error: ERROR, work: Work::NotBegun }
    }

    pub fn are_wanted(&self) -> bool {
        self.choice.unwrap_or(self.by_default)
    }

    pub fn are_being_built(&self) -> bool {
        self.are_wanted() && matches!(self.work, Work::Running(_))
    }

    /// Gives a view the levels once they are there, and for as long as they are wanted.
    pub fn follow(&mut self, context: &Context, scene: &Scene, view: &mut View) -> Result {
        match &self.work {
            Work::NotBegun if self.are_wanted() => {
                let twin = scene.clone();
                self.work = Work::Running(Task::spawn(context, move || {
                    twin.build_lods();
                    Ok(())
                }));
            }
            Work::Running(task) => match task.poll() {
                Some(Ok(())) => self.work = Work::Done,
                Some(Err(failure)) => {
                    (self.work, self.choice) = (Work::NotBegun, Some(false));
                    return Err(format!("cannot build levels of detail: {}", failure.message).into());
                }
                None => {}
            },
            _ => {}
        }
        view.lod_error = if self.are_wanted() && matches!(self.work, Work::Done) { self.error } else { 0.0 };
        Ok(())
    }
}
