//! The panel that says what a frame costs, and why it has the draws that it has.

use std::cmp::Reverse;
use std::time::Duration;

use eframe::egui::Ui;
use scumble::{BatchBreak, GpuStats, NodeId, Scene, View};
use scumble_egui::Viewport;
use scumble_egui::egui_wgpu::RenderState;

use super::document::Document;
use super::widgets::{bytes, count, section, text_row};
use super::{outline, widgets};

/// How many of the largest draws are listed.
const LISTED: usize = 8;

#[derive(Default)]
pub struct Statistics {
    /// Of the last frame that drew the scene.
    pub cpu_time: Duration,
    continuous: bool,
    /// In seconds, smoothed.
    interval: f32,
    analysis: Option<Analysis>,
}

/// The draws with nothing culled, so that moving the camera does not need them worked out again.
struct Analysis {
    structure: u64,
    view: View,
    triangles: u64,
    breaks: Vec<(BatchBreak, usize)>,
    /// The first node, the items and the triangles of each.
    largest: Vec<(NodeId, usize, u64)>,
}

impl Analysis {
    fn of(Document { scene, grid, .. }: &Document, view: View) -> Self {
        let mut draws = scene.draws(&view).unwrap_or_default();
        draws.retain(|draw| draw.node != *grid);
        let mut breaks: Vec<(BatchBreak, usize)> = Vec::new();
        for &cause in draws.iter().flat_map(|draw| &draw.breaks) {
            match breaks.iter_mut().find(|(known, _)| *known == cause) {
                Some((_, times)) => *times += 1,
                None => breaks.push((cause, 1)),
            }
        }
        breaks.sort_by_key(|&(_, times)| Reverse(times));
        draws.retain(|draw| draw.triangles > 0);
        draws.sort_by_key(|draw| Reverse(draw.triangles));
        let triangles = draws.iter().map(|draw| draw.triangles).sum();
        let largest = draws.iter().take(LISTED).map(|draw| (draw.node, draw.items, draw.triangles)).collect();
        Self { structure: scene.structure_version(), view, triangles, breaks, largest }
    }

    fn holds_for(&self, scene: &Scene, view: &View) -> bool {
        let settings = |view: &View| (view.opaque_sort, view.blended_sort, view.transparency, view.batching);
        self.structure == scene.structure_version()
            && self.view.visibility == view.visibility
            && settings(&self.view) == settings(view)
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.2} ms", 1e3 * time.as_secs_f64())
}

impl Statistics {
    /// Returns a node that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        viewport: &mut Viewport,
        gpu: &RenderState,
    ) -> Option<NodeId> {
        let scene = &document.scene;
        self.analysis.take_if(|analysis| !analysis.holds_for(scene, &viewport.view));
        let analysis = self.analysis.get_or_insert_with(|| {
            let mut view = viewport.view.clone();
            (view.culling, view.lod) = (false, false);
            Analysis::of(document, view)
        });
        if self.continuous {
            self.interval += 0.2 * (ui.input(|input| input.stable_dt) - self.interval);
            viewport.request_redraw();
            ui.request_repaint();
        } else {
            // No later picture may come to bring the times of the last one. A lost device is the viewport's to report.
            _ = gpu.device.poll(scumble::wgpu::PollType::wait_indefinitely());
        }
        let stats = document.own_stats(viewport.stats());
        section(ui, "Last frame", |ui| {
            text_row(ui, "Adapter", gpu.adapter.get_info().name);
            text_row(ui, "Pixels", format!("{} × {}", viewport.view.size[0], viewport.view.size[1]));
            text_row(ui, "Items", format!("{}, {} sorted", count(stats.items), count(stats.items_sorted)));
            text_row(ui, "Draws", count(stats.draws));
            text_row(ui, "State changes", count(stats.state_changes));
            text_row(ui, "Uploaded", bytes(stats.uploaded_bytes));
            text_row(ui, "CPU time", milliseconds(self.cpu_time));
            if stats.fragments_overflowed {
                ui.colored_label(ui.visuals().warn_fg_color, "Exact transparency ran out of room.");
            }
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.continuous, "Draw continuously");
                if self.continuous {
                    ui.label(format!("{:.1} frames/s", 1.0 / self.interval.max(1e-4)));
                }
            });
        });
        passes(ui, scumble_egui::with_renderer(gpu, |renderer| renderer.gpu_stats()));
        section(ui, "Why draws break", |ui| {
            analysis.breaks.iter().for_each(|(cause, times)| text_row(ui, &cause.to_string(), count(*times)));
            if analysis.breaks.is_empty() {
                ui.weak("There is no second draw.");
            }
        });
        let mut clicked = None;
        section(ui, &format!("Largest draws, of {} triangles", count(analysis.triangles)), |ui| {
            for &(node, items, triangles) in &analysis.largest {
                let others = if items > 1 { format!(" and {} more", count(items - 1)) } else { String::new() };
                let name = eframe::egui::Button::new(widgets::one_line(outline::label(scene, node)) + &others);
                let response =
                    widgets::row(ui, &count(triangles), |ui| ui.add(name.frame_when_inactive(false).truncate()));
                clicked = response.clicked().then_some(node).or(clicked);
            }
        });
        clicked
    }
}

fn passes(ui: &mut Ui, stats: Option<GpuStats>) {
    let mut totals: Vec<(&str, Duration)> = Vec::new();
    for pass in stats.iter().flat_map(|gpu| &gpu.passes) {
        match totals.iter_mut().find(|(name, _)| *name == pass.name) {
            Some((_, total)) => *total += pass.time,
            None => totals.push((pass.name, pass.time)),
        }
    }
    totals.sort_by_key(|&(_, time)| Reverse(time));
    if !totals.is_empty() {
        section(ui, &format!("GPU time: {}", milliseconds(totals.iter().map(|pass| pass.1).sum())), |ui| {
            totals.iter().take(LISTED).for_each(|&(name, time)| text_row(ui, &milliseconds(time), name));
        });
    }
}
