//! Exact transparency: every fragment joins a linked list at its pixel, and a compute pass sorts each list and
//! composites it in single precision, sample by sample.
//!
//! The view is drawn in as many bands of rows as it takes for the lists to fit the memory budget. Fragments that find a
//! band's lists full are blended as `sorted` would blend them, over those that were listed. As items are drawn far to
//! near, those are the nearest ones. The compute rasteriser's are averaged instead.
//!
//! Media are never listed. `ray.wesl` merges them with the sorted lists.

use scumble_scene::internal::Phase;
use wgpu::{BufferUsages, LoadOp, TextureFormat};

use super::layer::Layer;
use super::uniform::BlendingUniform;
use crate::draws::{Role, Surfaces};
use crate::error::Result;
use crate::gpu::{self, Copies, Inputs, Recorder, Region, Ticket, Workgroups};
use crate::view::{self, CLEAR};

/// The bytes of a fragment in `exact_list.wesl`, and the most fragments that its links can reach.
const FRAGMENT: u64 = 28;
const MAX_FRAGMENTS: u64 = (1 << 28) - 2;

/// How full the lists were.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Demand {
    /// The fragments to a pixel in the fullest band.
    pub(crate) layers: f32,
    pub(crate) overflowed: bool,
}

impl Demand {
    /// The fragments to a pixel that the next picture should have room for.
    pub(crate) fn room(self) -> f32 {
        1.25 * self.layers
    }

    /// The worse of two.
    pub(crate) fn max(self, other: Self) -> Self {
        Self { layers: self.layers.max(other.layers), overflowed: self.overflowed || other.overflowed }
    }
}

pub(super) struct Lists {
    /// The bindings of all its shaders.
    pub(super) inputs: Inputs,
    tables: Inputs,
    /// The number of fragments, and then each pixel's latest.
    heads: wgpu::Buffer,
    demand: wgpu::Buffer,
    overflow: wgpu::TextureView,
    rows_per_band: u32,
}

impl Lists {
    pub(super) fn new(
        recorder: &mut Recorder<'_>,
        &Surfaces { scene, view, queues, .. }: &Surfaces<'_>,
        layers: f32,
        uniform: &mut BlendingUniform,
    ) -> Result<Self> {
        let ([width, height], gpu) = (view.size(), &*recorder.gpu);
        let most =
            (gpu.settings.fragment_memory.min(gpu.largest_binding() - 256) / FRAGMENT).clamp(2, MAX_FRAGMENTS) - 1;
        let per_row = (f64::from(layers).max(0.25) * f64::from(width)).ceil() as u64;
        let has_sums = queues[1..].iter().any(|queue| queue.groups.is_some());
        let row_of_heads = 4 * u64::from(width) * if has_sums { 6 } else { 1 };
        let most_rows = (most / per_row).min((gpu.largest_binding() - 256) / row_of_heads);
        let bands = height.div_ceil(most_rows.clamp(1, height.into()) as u32);
        let rows_per_band = height.div_ceil(bands);
        uniform.capacity = most.min(per_row.saturating_mul(rows_per_band.into())) as u32;
        uniform.explicit_order =
            u32::from(scene.list.has_explicit_order()) << u32::from(view.settings.order_below_depth);

        let mut buffer = |label, size| recorder.scratch(label, size, BufferUsages::STORAGE);
        let heads = buffer("fragment lists", 4 + row_of_heads * u64::from(rows_per_band))?;
        let fragments = buffer("fragments", FRAGMENT * (1 + u64::from(uniform.capacity)))?;
        let demand = buffer("fragment counts", 8)?;
        recorder.commands.clear_buffer(&demand, 0, None);
        // The fragment stage cannot read the depth buffer while that is attached.
        let depths = recorder.gpu.scratch_texture("sample depths", view.size(), TextureFormat::Rgba32Float, 1);
        let overflow = view::side_targets(recorder, "overflow", view.size(), view.samples(), 1).remove(0);
        let inputs = Inputs::new()
            .define("SUMMED", has_sums)
            .bind("list_heads", &heads)
            .bind("listed", &fragments)
            .bind("sample_depths", &depths.whole)
            .bind("overflow", &overflow)
            .bind("demand", &demand);
        Ok(Self { inputs, tables: scene.tables.inputs.clone(), heads, demand, overflow, rows_per_band })
    }

    pub(super) fn draw(&self, layer: &mut Layer<'_, '_>, mut uniform: BlendingUniform) -> Result<()> {
        let (view, lists) =
            (layer.surfaces.view, layer.has(Role::Blended) || layer.draws.rasterises_blended(layer.render_layer));
        if layer.targets.shows_background() && layer.surfaces.queues.iter().all(|it| it.starts_at(layer.render_layer)) {
            uniform.background = view.settings.background.premultiplied();
        }
        let has_depths = lists || !layer.targets.is_empty();
        if has_depths {
            let depths = layer.targets.depths(layer.recorder)?;
            let (entry, inputs) =
                ("passes::transparency::exact_depths::copy_depths", [&view.inputs, &self.inputs, &depths]);
            layer.recorder.compute("resolve layers", entry, &inputs, Workgroups::Pixels(view.size()))?;
        }

        let [width, height] = view.size();
        let rows = if lists { self.rows_per_band } else { height };
        for top in (0..height).step_by(rows as usize) {
            let band = Region { min: [0, top], max: [width, height.min(top + rows)] };
            let mut inputs = BlendingUniform { band: [top, band.max[1]], ..uniform }.upload(layer.recorder)?;
            inputs.add(self.inputs.clone());
            inputs.add(self.tables.clone());
            if lists {
                layer.recorder.commands.clear_buffer(&self.heads, 0, None);
                let (pass, blended) = (layer.pass.within(band), (Phase::Blended, &[layer.render_layer][..]));
                layer.surfaces.rasterise(layer.recorder, &pass, blended)?;
            }
            if layer.has(Role::Blended) {
                let load = if top == 0 { CLEAR } else { LoadOp::Load };
                layer.draw_aside(gpu::attachment(&self.overflow, load), band, None);
                inputs = inputs.define("DRAWN_ASIDE", true);
            }
            if layer.media.is_empty() {
                layer.resolve("passes::transparency::exact_resolve::resolve_lists", &inputs, band)?;
                continue;
            }
            if lists {
                layer.resolve("passes::transparency::exact_resolve::sort_lists", &inputs, band)?;
            }
            let inputs = inputs.define("LISTED", lists).define("HAS_DEPTHS", has_depths);
            for strip in band.strips(layer.recorder.gpu.rays_in_dispatch()) {
                BlendingUniform { band: [top, band.max[1]], strip: strip.min[1], ..uniform }.upload(layer.recorder)?;
                layer.walk_rays(inputs.clone(), strip)?;
            }
        }
        layer.composite();
        Ok(())
    }

    pub(super) fn demand(&self, recorder: &mut Recorder<'_>) -> Ticket<Demand> {
        let copies = Copies::new(&recorder.gpu.device);
        let counts = copies.buffer(&mut recorder.commands, &self.demand, 8);
        copies.ticket(move || {
            let words: Vec<u32> = counts.read()?;
            Ok(Demand { layers: f32::from_bits(words[0]), overflowed: words[1] != 0 })
        })
    }
}
