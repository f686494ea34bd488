//! Draws the cubes twice, without and with a one-pixel query in every frame, and then writes their labels to files.

use std::collections::VecDeque;
use std::time::Instant;

use scumble::{FrameFiles, Headless, IdKind, Msaa, Scene, View};
use serde::Serialize;

use super::frames::{self, Run, SIZE, milliseconds};
use super::{cubes, median};
use crate::Result;

const LABEL_SIZE: [u32; 2] = [640, 480];

#[derive(Serialize)]
pub struct Report {
    /// With a query in each frame.
    #[serde(flatten)]
    frames: frames::Report,
    frame_without_pick_ms: f64,
    pick_adds_ms: f64,
    /// The most frames that were submitted after a query's own before its answer was there.
    answered_within_frames: usize,
    answers: usize,
    hits: usize,
    /// From a query to its answer, on a GPU with nothing else to do.
    blocking_pick_ms: f64,
    /// Frames of a PNG with 4× MSAA, ids and depth, written to files.
    labelled_frames_per_second: f64,
}

/// A cursor that wanders over the middle of the picture.
pub fn cursor(tick: usize) -> [u32; 2] {
    [(SIZE[0], 37), (SIZE[1], 23)].map(|(side, step)| side / 2 - 200 + (tick * step % 400) as u32)
}

pub fn run(run: &Run<'_>, options: &cubes::Options, count: usize, moving: f32, transparent: f32) -> Result<Report> {
    let (mut scene, movers) = options.scene(count, moving, transparent)?;
    let animate = |scene: &mut Scene, view: &mut View, tick| {
        view.camera = options.camera(tick);
        movers.advance(scene, tick)
    };
    let (mut pending, mut answers, mut hits, mut answered_within_frames) = (VecDeque::new(), 0, 0, 0);
    let frames = run.measure_with(&mut scene, options.view(), animate, |renderer, encoder, scene, view| {
        while let Some(hit) = pending.front_mut().and_then(scumble::Ticket::<Option<_>>::poll) {
            pending.pop_front();
            answered_within_frames = pending.len().max(answered_within_frames);
            answers += 1;
            hits += usize::from(hit?.is_some());
        }
        pending.push_back(renderer.pick(encoder, scene, view, cursor(answers + pending.len()))?);
        Ok(())
    })?;
    drop(pending);
    let frame_without_pick_ms = run.measure(&mut scene, options.view(), animate)?.frame_ms;

    let mut headless = Headless::with_settings(run.options.settings())?;
    let mut blocking = |tick| -> Result<f64> {
        let began = Instant::now();
        headless.pick(&scene, &options.view(), cursor(tick))?;
        Ok(milliseconds(began))
    };
    blocking(0)?;
    Ok(Report {
        pick_adds_ms: frames.frame_ms - frame_without_pick_ms,
        frames,
        frame_without_pick_ms,
        answered_within_frames,
        answers,
        hits,
        blocking_pick_ms: median((0..run.frames).map(blocking).collect::<Result<_>>()?),
        labelled_frames_per_second: write_labels(&mut headless, &scene, options, run.frames)?,
    })
}

/// The frames written in a second, after one that builds the pipelines. The legend, which never changes, is left out.
fn write_labels(headless: &mut Headless, scene: &Scene, options: &cubes::Options, frames: usize) -> Result<f64> {
    let (folder, mut view) = (tempfile::tempdir()?, options.view().msaa(Msaa::X4));
    view.size = LABEL_SIZE;
    let mut seconds_for = |frames: usize| -> Result<f64> {
        let (began, mut writer) = (Instant::now(), headless.frame_writer());
        for tick in 0..frames {
            // Names repeat, so that a long run does not fill the disk.
            let path = |name: &str| folder.path().join(format!("{}-{name}", tick % 64));
            let files = FrameFiles::new().color(path("color.png")).depths(path("depth.npy"));
            view.camera = options.camera(tick as u32);
            writer.write(scene, &view, files.ids(IdKind::Node, path("ids.npy")).omit_legends(true))?;
        }
        writer.finish()?;
        Ok(began.elapsed().as_secs_f64())
    };
    seconds_for(1)?;
    Ok(frames as f64 / seconds_for(frames)?)
}
