//! The texture that a viewport shows, drawn again only when its scene or its view has changed.

use std::sync::Arc;

use egui::TextureId;
use egui_wgpu::RenderState;
use scumble::internal::fragment_room;
use scumble::internal::methods::*;
use scumble::{Color, FrameStats, Highlight, Refinement, Scene, SelectionOutline, Target, View, wgpu};

use crate::device;

/// For how many seconds nothing must change before a picture is refined.
const REST: f64 = 0.15;
/// The seconds between looks at whether a picture had room for its blended surfaces.
const POLL: f64 = 0.03;

#[derive(Default)]
pub(crate) struct Picture {
    texture: Option<Texture>,
    /// The identity and version of the scene that it shows, and the view.
    shows: Option<([u64; 2], View)>,
    /// When that was first drawn, by egui's clock.
    since: f64,
    /// `None` until the picture has rested.
    refinement: Option<Refinement>,
    /// How often exact transparency had made more room when it was drawn, until it is known to have had enough.
    growths: Option<u64>,
    pub stats: FrameStats,
    /// Why it shows nothing.
    pub failure: Option<String>,
}

/// A texture that egui knows of, until it is dropped.
struct Texture {
    view: wgpu::TextureView,
    size: [u32; 2],
    id: TextureId,
    gpu: RenderState,
}

/// What a viewport of this size is drawn into.
fn new_target(gpu: &RenderState, size: [u32; 2]) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("viewport"),
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        // egui wants premultiplied sRGB in a format that does not decode it, which is what Scumble writes to this one.
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// Builds the pipelines with which a viewport will draw, pick and outline a scene, and returns how many were new.
///
/// Call it on the thread that loads the scene, so that the window does not stall on its first picture. Viewports go on
/// drawing meanwhile.
///
/// # Errors
///
/// As [`Renderer::render`](scumble::Renderer::render).
pub fn warm(gpu: &RenderState, scene: &Scene, view: &View) -> scumble::Result<usize> {
    let warmer = device::with_renderer(gpu, |renderer| renderer.warmer());
    let mut view = view.clone().quality(1).supersampling(1);
    let drawn = scene.nodes().find(|&node| scene.content(node).is_ok_and(|content| content.is_drawable()));
    view.highlights.push(Highlight::new(drawn, SelectionOutline::new(Color::WHITE, 1.0)));
    warmer.warm(scene, &view, Target::new(&new_target(gpu, [1, 1])))
}

impl Texture {
    fn new(gpu: &RenderState, size: [u32; 2]) -> Self {
        let view = new_target(gpu, size);
        let id = gpu.renderer.write().register_native_texture(&gpu.device, &view, wgpu::FilterMode::Linear);
        Self { view, size, id, gpu: gpu.clone() }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.gpu.renderer.write().free_texture(&self.id);
    }
}

/// A value that changes whenever the scene does, or is replaced by another.
pub(crate) fn stamp_of(scene: &Scene) -> [u64; 2] {
    [scene.identity(), scene.version()]
}

impl Picture {
    pub fn invalidate(&mut self) {
        self.shows = None;
    }

    /// Returns whether it had to be drawn. A failure is not tried again until something changes, and is returned only
    /// if it is another than the last.
    pub fn update(&mut self, gpu: &RenderState, scene: &Scene, view: View, time: f64) -> scumble::Result<bool> {
        let fits = |texture: &Texture| texture.size == view.size && Arc::ptr_eq(&texture.gpu.renderer, &gpu.renderer);
        if self.texture.take_if(|texture| !fits(texture)).is_some() {
            self.shows = None;
        }
        let shows = (stamp_of(scene), view);
        let room = device::with_renderer(gpu, fragment_room);
        if self.growths.is_some_and(|growths| growths < room.growths) {
            self.shows = None;
        }
        self.growths.take_if(|_| !room.is_pending);
        if self.shows.as_ref() == Some(&shows) {
            return self.refine(gpu, scene, time).map(|()| false);
        }
        (self.since, self.refinement, self.growths) = (time, None, None);
        let view = &self.shows.insert(shows).1.clone().quality(1).supersampling(1);
        let target = Target::new(&self.texture.get_or_insert_with(|| Texture::new(gpu, view.size)).view);
        let stats = device::submit(gpu, |renderer, encoder| renderer.render(encoder, scene, view, target));
        let last = std::mem::replace(&mut self.failure, stats.as_ref().err().map(ToString::to_string));
        if last.is_some() && last == self.failure {
            return Ok(false);
        }
        self.stats = stats?;
        let after = device::with_renderer(gpu, fragment_room);
        self.growths = (after.is_pending || after.growths > room.growths).then_some(room.growths);
        Ok(true)
    }

    /// In how many seconds it must be updated again, if nothing changes.
    pub fn next_update(&self, time: f64) -> Option<f64> {
        self.growths.map(|_| POLL).into_iter().chain(self.next_refinement(time)).reduce(f64::min)
    }

    /// In how many seconds it has a frame to add, if it has any.
    pub fn next_refinement(&self, time: f64) -> Option<f64> {
        let is_wanted = self.shows.as_ref().is_some_and(|(_, view)| view.quality > 1 || view.supersampling > 1);
        let is_due = is_wanted && self.failure.is_none() && !self.refinement.as_ref().is_some_and(Refinement::is_done);
        is_due.then(|| (self.since + REST - time).max(0.0))
    }

    fn refine(&mut self, gpu: &RenderState, scene: &Scene, time: f64) -> scumble::Result<()> {
        let (Some(0.0), Some((_, view)), Some(texture)) = (self.next_refinement(time), &self.shows, &self.texture)
        else {
            return Ok(());
        };
        let (target, refinement) = (Target::new(&texture.view), self.refinement.get_or_insert_default());
        let stats = device::submit(gpu, |renderer, encoder| renderer.refine(encoder, scene, view, target, refinement));
        stats.map(drop).inspect_err(|error| self.failure = Some(error.to_string()))
    }

    pub fn paint(&self, painter: &egui::Painter, rect: egui::Rect, visuals: &egui::Visuals) {
        if let Some(message) = &self.failure {
            let (font, color) = (egui::FontId::proportional(14.0), visuals.error_fg_color);
            let text = painter.layout(message.clone(), font, color, 0.8 * rect.width());
            painter.galley(rect.center() - text.size() / 2.0, text, color);
        } else if let Some(texture) = &self.texture {
            let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
            painter.image(texture.id, rect, whole, egui::Color32::WHITE);
        }
    }
}
