//! The visibility buffer: a compute rasteriser for triangles so small that the hardware's set-up would be their cost.
//!
//! A thread takes one triangle, and does a 64-bit `atomicMax` of its depth and its rank in draw order on each sample
//! that it covers, so the nearer triangle wins, and at equal depth the later. A second pass for each texture set shades
//! each winner once per pixel. One triangle over the viewport then puts colour and depth into the frame's targets.
//!
//! Shading is done in compute, and not in that last pass, as data-centre GPUs run fragment shaders on few of their
//! cores.

mod candidates;
mod depths;

pub(crate) use candidates::{Candidates, NEEDED};
use wgpu::{BufferUsages, ShaderStages};

use crate::context::{Context, Region};
use crate::draws::{self, Culled, SurfacePass};
use crate::error::Result;
use crate::gpu::{self, Binding, Bindings, Gpu, Part, Recorder, RenderPipelineKey, constant, wgsl};
use crate::mirror::Table;
use crate::settings::Settings;
use crate::{mesh, shading};

/// The bytes for each sample, in the visibility buffer and in the buffer of colours alike.
const SAMPLE: u64 = 8;
/// The storage bindings of the shading pass, apart from the scene's tables.
const OWN_BINDINGS: u32 = 4;

/// The longest edge on screen, in pixels, that the settings allow. Beyond 96, edge functions could overflow 32 bits.
pub(crate) fn small_size(settings: &Settings) -> f32 {
    if settings.small_size > 0.0 { settings.small_size.min(96.0) } else { -1.0 }
}

/// The bytes in a view's visibility buffer.
pub(crate) fn buffer_size(context: &Context<'_>, samples: u32) -> u64 {
    u64::from(context.view.size[0]) * u64::from(context.view.size[1]) * u64::from(samples) * SAMPLE
}

/// A visibility buffer in which the rows of a region are empty.
pub(crate) fn cleared_winners(
    recorder: &mut Recorder<'_>,
    label: &'static str,
    context: &Context<'_>,
    region: Region,
    samples: u32,
) -> Result<wgpu::Buffer> {
    cleared_rows(recorder, label, buffer_size(context, samples), context, region)
}

/// A scratch buffer of `size` bytes for all of a view's rows, with those of a region cleared.
pub(crate) fn cleared_rows(
    recorder: &mut Recorder<'_>,
    label: &'static str,
    size: u64,
    context: &Context<'_>,
    region: Region,
) -> Result<wgpu::Buffer> {
    let buffer = recorder.scratch(label, size, BufferUsages::STORAGE)?;
    let row = size / u64::from(context.view.size[1]);
    recorder.encoder.clear_buffer(&buffer, u64::from(region.min[1]) * row, Some(u64::from(region.size()[1]) * row));
    Ok(buffer)
}

/// Whether the device can bind what this view needs. The answer is the same with MSAA off for a view that has it on,
/// so that the id pass takes the path that the colour pass took.
pub(crate) fn fits(gpu: &Gpu, context: &Context<'_>, samples: u32) -> bool {
    let largest = gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size).min(1 << 34);
    buffer_size(context, samples.max(context.view.msaa.samples())) + 256 <= largest
        && context.mirror.binding_count(gpu) + OWN_BINDINGS <= gpu.limits.max_storage_buffers_per_shader_stage
}

/// Which slots are rasterised.
pub(crate) struct Filter<'a> {
    /// Declares `is_wanted`.
    pub(crate) shader: Part,
    /// Its part of group 2.
    pub(crate) bindings: &'a [Binding],
}

impl Filter<'_> {
    pub(crate) const EVERYTHING: Self = Self { shader: wgsl!("everything.wgsl"), bindings: &[] };
}

/// The small instances of a view, rasterised.
pub(crate) struct Visibility<'a> {
    culled: &'a Culled<'a>,
    pub(crate) candidates: &'a Candidates,
    /// For each sample: one more than the winner's rank, or 0, and its depth.
    pub(crate) winners: wgpu::Buffer,
    samples: u32,
}

impl<'a> Visibility<'a> {
    /// Rasterises what the cull pass found small, within its region. `None` if it was not looking for any.
    pub(crate) fn rasterise(
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        culled: Option<&'a Culled<'a>>,
        samples: u32,
        filter: &Filter<'_>,
    ) -> Result<Option<Self>> {
        let Some((culled, candidates)) = culled.and_then(|culled| Some((culled, culled.candidates?))) else {
            return Ok(None);
        };
        let winners = cleared_winners(recorder, "nearest triangles", context, culled.region, samples)?;
        let visibility = Self { culled, candidates, winners, samples };

        let gpu = &mut *recorder.gpu;
        let scene = context.bind(gpu, |table| match table {
            Table::Placements | Table::Meshes | Table::Geometry => ShaderStages::COMPUTE,
            _ => ShaderStages::empty(),
        });
        let groups = [&scene, &gpu.bind(&[]), &visibility.bind(gpu, Binding::write, filter.bindings)];
        let shader =
            context.shader(gpu, &[&visibility.shader()[..], &[filter.shader, wgsl!("rasterise.wgsl")]].concat());
        let pipeline = gpu.compute_pipeline(&shader, "rasterise", &groups)?;
        let mut pass = recorder.compute_pass("rasterise", &groups);
        pass.set_pipeline(&pipeline);
        pass.dispatch_workgroups_indirect(&culled.arguments, 0);
        drop(pass);
        Ok(Some(visibility))
    }

    /// Group 2 of the passes that find triangles by rank, with the winners bound by `winners` and then `more`, numbered from 4.
    pub(crate) fn bind(
        &self,
        gpu: &mut Gpu,
        winners: fn(u32, ShaderStages, &wgpu::Buffer) -> Binding,
        more: &[Binding],
    ) -> Bindings {
        let stages = ShaderStages::COMPUTE | ShaderStages::FRAGMENT;
        let own = [
            Binding::uniform(0, stages, &self.culled.uniform),
            Binding::read(1, stages, &self.culled.work),
            Binding::read(2, stages, &self.culled.visible),
            winners(3, stages, &self.winners),
        ];
        gpu.bind(&[&own, more].concat())
    }

    /// The parts that find a triangle by its rank and put it on the screen.
    pub(crate) fn shader(&self) -> [Part; 6] {
        let constants = (constant!(SAMPLES: u32 = self.samples), constant!(DEFORMED: bool = false));
        [constants.0, constants.1, draws::ENTRY, draws::CULLED_WORK, mesh::VERTEX, wgsl!("triangle.wgsl")]
    }

    /// Shades the winners, and returns the draw that puts them into the targets of `pass`.
    pub(crate) fn shade(
        &self,
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        pass: &SurfacePass<'_>,
    ) -> Result<Composite> {
        let colors = recorder.scratch("shaded triangles", buffer_size(context, self.samples), BufferUsages::STORAGE)?;
        let scene = context.bind(recorder.gpu, |_| ShaderStages::COMPUTE);
        for &index in &self.candidates.texture_sets {
            let chosen = recorder.uniform("shaded texture set", &[index, 0, 0, 0])?;
            let gpu = &mut *recorder.gpu;
            let textures = context.mirror.textures.set(index);
            let more = [
                Binding::write(4, ShaderStages::COMPUTE, &colors),
                Binding::uniform(5, ShaderStages::COMPUTE, &chosen),
            ];
            let groups = [&scene, &textures.bindings, &self.bind(gpu, Binding::read, &more)];
            let parts = [textures.shader, shading::SURFACE, shading::LIGHTING, INTERPOLATE, wgsl!("shade.wgsl")];
            let shader = context.shader(gpu, &[&self.shader()[..], &parts].concat());
            let pipeline = gpu.compute_pipeline(&shader, "shade_winners", &groups)?;
            let [width, height] = self.culled.region.size();
            let mut pass = recorder.compute_pass("shade", &groups);
            pass.set_pipeline(&pipeline);
            pass.dispatch_workgroups(width.div_ceil(8), height.div_ceil(8), 1);
        }

        Composite::of_colors(recorder.gpu, context, pass, self.candidates.render_layer, [&self.winners, &colors])
    }
}

/// From a triangle and a pixel to the fragment that the hardware would have made there.
pub(crate) const INTERPOLATE: Part = wgsl!("interpolate.wgsl");

/// The draw that puts the compute rasteriser's result into a pass's targets.
pub(crate) struct Composite {
    pub(crate) render_layer: i16,
    pub(crate) pipeline: wgpu::RenderPipeline,
    /// From group 0 on.
    pub(crate) groups: Vec<Bindings>,
}

impl Composite {
    /// The draw for a buffer of winners and one of their colours.
    pub(crate) fn of_colors(
        gpu: &mut Gpu,
        context: &Context<'_>,
        pass: &SurfacePass<'_>,
        render_layer: i16,
        [winners, colors]: [&wgpu::Buffer; 2],
    ) -> Result<Self> {
        let bindings = gpu.bind(&[
            context.uniforms[0].clone(),
            Binding::read(1, ShaderStages::FRAGMENT, winners),
            Binding::read(2, ShaderStages::FRAGMENT, colors),
        ]);
        let shader = vec![gpu::COMMON, shading::VIEW, constant!(SAMPLES: u32 = pass.samples), wgsl!("composite.wgsl")];
        let entry = if pass.samples == 1 { "composite_pixel" } else { "composite_sample" };
        let key = RenderPipelineKey {
            depth: Some(mesh::depth_test(true)),
            samples: pass.samples,
            ..RenderPipelineKey::covering(shader, entry, Some(pass.formats[0].into()))
        };
        let pipeline = gpu.render_pipeline(key, &[&bindings])?;
        Ok(Self { render_layer, pipeline, groups: vec![bindings] })
    }

    /// Records the draw if it belongs to this render layer.
    pub(crate) fn record(&self, pass: &mut wgpu::RenderPass<'_>, render_layer: i16) {
        if render_layer == self.render_layer {
            pass.set_pipeline(&self.pipeline);
            (0..).zip(&self.groups).for_each(|(index, bindings)| pass.set_bind_group(index, &bindings.group, &[]));
            pass.draw(0..3, 0..1);
        }
    }
}
