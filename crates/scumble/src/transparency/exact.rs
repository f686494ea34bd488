//! Exact transparency: every fragment joins a linked list at its pixel, and a compute pass sorts each list and
//! composites it in single precision, sample by sample.
//!
//! The view is drawn in as many bands of rows as it takes for the lists to fit the memory budget. Fragments that find a
//! band's lists full are blended as `sorted` would blend them, over those that were listed. As items are drawn far to
//! near, those are the nearest ones.

use wgpu::{BufferUsages, LoadOp, ShaderStages};

use super::{Demand, Stage, Step};
use crate::canvas::{self, CLEAR};
use crate::context::{Context, Region};
use crate::error::Result;
use crate::gpu::{self, Binding, Copies, Part, Recorder, Ticket, wgsl};

/// The bytes of a fragment in `exact_list.wgsl`, and the most fragments that its links can reach.
const FRAGMENT: u64 = 24;
const MAX_FRAGMENTS: u64 = (1 << 28) - 2;

const LIST: Part = wgsl!("exact_list.wgsl");

pub(super) fn delivery(samples: u32) -> [Part; 3] {
    // Under another name, as the kind that these join may have a `SAMPLES` of its own.
    [gpu::constant!(LISTED_SAMPLES: u32 = samples), LIST, wgsl!("exact_append.wgsl")]
}

pub(super) struct Lists {
    /// The number of fragments, and then each pixel's latest.
    heads: wgpu::Buffer,
    fragments: wgpu::Buffer,
    /// The most layers to a pixel that any band asked for, and whether any overflowed.
    demand: wgpu::Buffer,
    /// Each sample's depth, which the fragment stage cannot read from the depth buffer while that is attached.
    depths: wgpu::TextureView,
    overflow: wgpu::TextureView,
    rows_per_band: u32,
}

impl Lists {
    pub(super) fn new(
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        layers: f32,
        step: &mut Step,
        bindings: &mut Vec<Binding>,
    ) -> Result<Self> {
        let (view, gpu) = (context.view, &*recorder.gpu);
        let [width, height] = view.size;
        let largest = gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size);
        let most = (gpu.settings.fragment_memory.min(largest - 256) / FRAGMENT).clamp(2, MAX_FRAGMENTS) - 1;
        let per_row = (f64::from(layers).max(0.25) * f64::from(width)).ceil() as u64;
        let bands = height.div_ceil((most / per_row).clamp(1, height.into()) as u32);
        let rows_per_band = height.div_ceil(bands);
        step.capacity = most.min(per_row.saturating_mul(rows_per_band.into())) as u32;
        let ordered = context.list.traits.iter().any(|traits| traits.order != 0);
        step.explicit_order = u32::from(ordered) << u32::from(view.order_below_depth);

        let pixels = u64::from(width) * u64::from(rows_per_band);
        let lists = Self {
            heads: recorder.scratch("fragment lists", 4 * (1 + pixels), BufferUsages::STORAGE)?,
            fragments: recorder.scratch(
                "fragments",
                FRAGMENT * (1 + u64::from(step.capacity)),
                BufferUsages::STORAGE,
            )?,
            demand: recorder.scratch("fragment counts", 8, BufferUsages::STORAGE)?,
            depths: recorder.gpu.scratch_texture("sample depths", view.size, wgpu::TextureFormat::Rgba32Float, 1).whole,
            overflow: canvas::targets_aside(recorder, context, "overflow", 1).remove(0),
            rows_per_band,
        };
        recorder.encoder.clear_buffer(&lists.demand, 0, None);
        bindings.extend(lists.bind(ShaderStages::FRAGMENT));
        bindings.push(Binding::texture(3, ShaderStages::FRAGMENT, &lists.depths));
        Ok(lists)
    }

    fn bind(&self, stages: ShaderStages) -> [Binding; 2] {
        [Binding::write(1, stages, &self.heads), Binding::write(2, stages, &self.fragments)]
    }

    pub(super) fn draw(&self, stage: &mut Stage<'_, '_>, step: Step) -> Result<()> {
        stage.canvas.close();
        self.copy_depths(stage)?;
        let [width, height] = stage.context.view.size;
        for top in (0..height).step_by(self.rows_per_band as usize) {
            let band = Region { min: [0, top], max: [width, height.min(top + self.rows_per_band)] };
            let step = Step { band: [top, band.max[1]], ..step }.upload(stage.recorder)?;
            stage.recorder.encoder.clear_buffer(&self.heads, 0, None);
            stage.draw_aside(gpu::attachment(&self.overflow, if top == 0 { CLEAR } else { LoadOp::Load }), band, None);
            let own = [
                step,
                Binding::texture(3, ShaderStages::COMPUTE, &self.overflow),
                Binding::read(4, ShaderStages::COMPUTE, stage.context.mirror.ranks.buffer()),
                Binding::write(5, ShaderStages::COMPUTE, &self.demand),
            ];
            let bindings = [&own[..], &self.bind(ShaderStages::COMPUTE)].concat();
            stage.resolve(&[LIST, wgsl!("exact_resolve.wgsl")], "resolve_lists", &bindings, band)?;
        }
        stage.composite()
    }

    fn copy_depths(&self, stage: &mut Stage<'_, '_>) -> Result<()> {
        let (gpu, view) = (&mut *stage.recorder.gpu, stage.context.view);
        let bindings = gpu.bind(&[
            Binding::texture(0, ShaderStages::COMPUTE, &stage.canvas.depth),
            Binding::storage_texture(1, ShaderStages::COMPUTE, &self.depths),
        ]);
        let shader = [canvas::sampling(view.msaa.samples()), wgsl!("exact_depths.wgsl")];
        let pipeline = gpu.compute_pipeline(&shader, "copy_depths", &[&bindings])?;
        gpu::dispatch_pixels(&mut stage.recorder.compute_pass("resolve layers", &[&bindings]), &pipeline, view.size);
        Ok(())
    }

    pub(super) fn demand(&self, recorder: &mut Recorder<'_>) -> Ticket<Demand> {
        let copies = Copies::new(&recorder.gpu.device);
        let counts = copies.buffer(recorder.encoder, &self.demand, 8);
        copies.ticket(move || {
            let words: Vec<u32> = counts.read()?;
            Ok(Demand { layers: f32::from_bits(words[0]), overflowed: words[1] != 0 })
        })
    }
}
