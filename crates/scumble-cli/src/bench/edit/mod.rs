//! What an edit adds to a frame with a pick. Each case is timed against still frames of the same scene.

mod kinds;
mod nodes;

use std::collections::VecDeque;

use clap::Args;
use scumble::{Scene, Ticket, View};
use serde::Serialize;
use serde_json::{Map, Value};

use super::frames::{Report as Frames, Run};
use super::{cubes, pick};
use crate::{BadUsage, Result};

#[derive(Args)]
#[command(next_help_heading = "Edits")]
#[group(id = "edits")]
pub struct Options {
    /// Time only the cases whose names hold this; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// How many frames of mixed edits to run, for the slowest frame and for memory
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = super::up_to(1_000_000))]
    soak: usize,
    #[command(flatten)]
    cubes: cubes::Options,
}

#[derive(Serialize)]
struct Case {
    frame_ms: f64,
    still_frame_ms: f64,
    added_ms: f64,
    /// What it adds on the CPU, which a frame that waits for the GPU hides.
    added_cpu_ms: f64,
    slowest_over_median: f64,
    uploaded_bytes: u64,
}

#[derive(Serialize, Default)]
pub struct Report {
    adapter: String,
    /// Each [`Case`], by its name.
    #[serde(flatten)]
    cases: Map<String, Value>,
}

/// Runs the cases that are wanted, and gathers their times.
struct Cases<'a> {
    run: Run<'a>,
    only: &'a [String],
    report: Report,
}

impl Cases<'_> {
    fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| name.contains(part.as_str()))
    }

    /// Times frames with a pick, whose camera moves a little.
    fn time(
        &self,
        frames: usize,
        scene: &mut Scene,
        view: &View,
        mut edit: impl FnMut(&mut Scene, &mut View, u32) -> Result,
    ) -> Result<Frames> {
        let (mut pending, mut picks, start) = (VecDeque::<Ticket<_>>::new(), 0, view.camera.position);
        let animate = |scene: &mut Scene, view: &mut View, tick: u32| {
            view.camera.position.x = start.x + 1e-3 * start.length() * (f64::from(tick) * 0.05).sin();
            edit(scene, view, tick)
        };
        self.run.with_frames(frames).measure_with(scene, view.clone(), animate, |renderer, encoder, scene, view| {
            while let Some(hit) = pending.front_mut().and_then(Ticket::poll) {
                pending.pop_front();
                hit?;
            }
            picks += 1;
            pending.push_back(renderer.pick(encoder, scene, view, pick::cursor(picks))?);
            Ok(())
        })
    }

    fn still(&self, scene: &mut Scene, view: &View) -> Result<Frames> {
        self.time(self.run.frames, scene, view, |_, _, _| Ok(()))
    }

    fn add(&mut self, name: &str, frames: Frames, still: &Frames) -> Result {
        let case = Case {
            frame_ms: frames.frame_ms,
            still_frame_ms: still.frame_ms,
            added_ms: frames.frame_ms - still.frame_ms,
            added_cpu_ms: frames.update_ms + frames.record_ms - still.update_ms - still.record_ms,
            slowest_over_median: frames.slowest_frame_ms / frames.frame_ms,
            uploaded_bytes: frames.uploaded_bytes,
        };
        self.report.adapter = frames.adapter;
        self.report.cases.insert(name.into(), serde_json::to_value(case)?);
        Ok(())
    }

    /// Times an edit in every frame of a scene that `build` makes, against that scene at rest.
    fn compare<E>(&mut self, name: &str, build: impl FnOnce(&mut Scene) -> Result<(View, E)>) -> Result
    where
        E: FnMut(&mut Scene, &mut View, u32) -> Result,
    {
        if !self.wants(name) {
            return Ok(());
        }
        let mut scene = Scene::new();
        let (view, edit) = build(&mut scene)?;
        let frames = self.time(self.run.frames, &mut scene, &view, edit)?;
        // Afterwards, so that it has all that the edits have added.
        let still = self.still(&mut scene, &view)?;
        self.add(name, frames, &still)
    }
}

pub fn run(run: &Run<'_>, options: &Options, count: usize) -> Result<Report> {
    let mut cases = Cases { run: run.clone(), only: &options.only, report: Report::default() };
    nodes::run(&mut cases, options, count)?;
    kinds::run(&mut cases, count)?;
    if cases.report.cases.is_empty() {
        return Err(BadUsage("--only: no case has such a name".into()).into());
    }
    Ok(cases.report)
}
