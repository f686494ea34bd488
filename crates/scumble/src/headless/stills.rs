//! Pictures of any size and quality.
//!
//! A large one is drawn in tiles, each with a margin for what looks at neighbouring pixels. Shadow maps are fitted to the whole, so
//! all tiles have the same. Ambient occlusion, glass and labels may depend on any part of the picture, so a reduced one is drawn
//! first, and the tiles read from that.

use glam::UVec2;
use scumble_scene::internal::methods::*;
use scumble_scene::{Lens, Scene, View};

use super::Headless;
use crate::error::{Error, Result};
use crate::gpu::{self, Region, Ticket};
use crate::renderer::Refinement;
use crate::stats::FrameStats;
use crate::target::{Compositing, Target};

const MOST_PIXELS: u64 = 1 << 30;
/// In the pixels that are drawn: `OWN_REACH` in `passes/glass/backdrop.wesl`, and more than its filters read.
const LEAST_MARGIN: u32 = 48;
/// In logical pixels, for outlines and eye-dome lighting.
const MARGIN: f32 = 32.0;
const LARGEST_REDUCED: u32 = 1536;

/// The format that a picture is read back in.
#[derive(Clone, Copy)]
struct Encoding(wgpu::TextureFormat, Compositing);

impl Headless {
    pub(super) fn record<Pixel: bytemuck::Pod + Send + Sync, Picture: 'static>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        mut view: View,
        format: wgpu::TextureFormat,
        compositing: Compositing,
        picture: fn([u32; 2], Vec<Pixel>) -> Picture,
    ) -> Result<Ticket<Picture>> {
        let (size, encoding) = (view.size, Encoding(format, compositing));
        view.origin = [0, 0];
        if size.contains(&0) {
            self.renderer.check_size(&view)?;
            return Ok(self.renderer.copies().ticket(move || Ok(picture(size, Vec::new()))));
        }
        let (limit, drawn) =
            (self.renderer.largest_side(), UVec2::from(size).as_u64vec2() * u64::from(view.supersampling));
        let side = self.renderer.settings().tile_size.max(256).min(limit);
        let fits = drawn.max_element() <= limit.into() && drawn.x * drawn.y <= 4 * u64::from(side).pow(2);
        if fits || view.camera.projection.lens == Lens::Panorama {
            let pixels = self.record_part(encoder, (scene, &view), encoding, Region::of_size(size))?;
            return Ok(pixels.map(move |pixels| picture(size, pixels)));
        }
        let pixels = self.draw_tiles(encoder, (scene, &view), encoding, side)?;
        Ok(self.renderer.copies().ticket(move || Ok(picture(size, pixels))))
    }

    /// Draws a view, and reads a region of it back.
    fn record_part<Pixel: bytemuck::Pod>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (scene, view): (&Scene, &View),
        Encoding(format, compositing): Encoding,
        region: Region,
    ) -> Result<Ticket<Vec<Pixel>>> {
        self.renderer.check_size(view)?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = self.device.create_texture(&gpu::describe_texture("picture", view.size, format, usage));
        let color = texture.create_view(&Default::default());
        let target = || Target::new(&color).compositing(compositing);
        if view.quality <= 1 {
            self.draw_exactly(encoder, |renderer, encoder, layers| {
                renderer.render_with_room(encoder, scene, view, target(), layers)
            })?;
        } else {
            // Each frame is submitted by itself, so that no one submission takes long.
            let mut refinement = Refinement::new();
            for frame in 0..view.quality {
                self.draw_exactly(encoder, |renderer, encoder, layers| {
                    refinement.rewind_to(frame);
                    renderer.add_frame(
                        encoder,
                        (scene, view),
                        (frame + 1 == view.quality).then(target),
                        layers,
                        &mut refinement,
                    )
                })?;
                self.flush(encoder)?;
            }
        }
        let copies = self.renderer.copies();
        let pixels = copies.texture(encoder, &texture, region);
        Ok(copies.ticket(move || pixels.read()))
    }

    fn draw_tiles<Pixel: bytemuck::Pod>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (scene, view): (&Scene, &View),
        encoding: Encoding,
        drawn_side: u32,
    ) -> Result<Vec<Pixel>> {
        view.frame(scene)?;
        let size = UVec2::from(view.size);
        Error::check_limit("the view", size.as_u64vec2().element_product(), MOST_PIXELS, "pixels")?;
        let side = drawn_side / view.supersampling;
        let has_outlines =
            view.eye_dome.is_some() || !view.highlights.is_empty() || scene.selections().next().is_some();
        let reach = if has_outlines { MARGIN } else { view.drawing.map_or(0.0, |drawing| drawing.width) };
        let margin = LEAST_MARGIN.div_ceil(view.supersampling).max((reach * view.scale_factor) as u32).min(side / 4);
        // Tiles of one size share their targets.
        let counts = size.map(|own| own.div_ceil(side - 2 * margin));
        let inner = (size + counts - 1) / counts;

        let reduced = view.reduced(drawn_side.min(LARGEST_REDUCED));
        drop(self.record_part::<Pixel>(encoder, (scene, &reduced), encoding, Region::of_size([1, 1]))?);

        let (width, mut all) = (size.x as usize, FrameStats::default());
        let mut pixels = vec![Pixel::zeroed(); width * size.y as usize];
        let corners =
            (0..counts.element_product()).map(|number| UVec2::new(number % counts.x, number / counts.x) * inner);
        for corner in corners.filter(|corner| corner.cmplt(size).all()) {
            let tile = view.tile(corner.as_dvec2() - f64::from(margin), (inner + 2 * margin).into(), reduced.size);
            let own = inner.min(size - corner);
            let region = Region { min: [margin; 2], max: (own + margin).into() };
            let part = self.record_part::<Pixel>(encoder, (scene, &tile), encoding, region)?;
            self.flush(encoder)?;
            for (row, own) in (corner.y as usize..).zip(part.take()?.chunks(own.x as usize)) {
                pixels[row * width + corner.x as usize..][..own.len()].copy_from_slice(own);
            }
            all.add(std::mem::take(&mut self.stats));
        }
        self.stats = all;
        Ok(pixels)
    }
}
