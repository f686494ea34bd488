//! The id pass: the frame's surfaces, drawn single-sampled into three integer planes.
//!
//! It keeps the view's matrices, levels of detail, order and raster paths, and narrows only the culling and the scissor.
//! Blended surfaces write depth here, so the nearest wins whatever its material.
//!
//! A kind of drawable joins with one fragment entry point that hands what it found to `identify`, from
//! [`SurfacePass::identify`]; `mesh.wgsl` is the model. That one entry point serves every query.

use scumble_scene::internal::Overlay;
use wgpu::{LoadOp, ShaderStages, StoreOp, TextureFormat};

use super::texels::PendingTexels;
use crate::context::{Context, Region};
use crate::draws::{Draws, Purpose, Queue, SurfacePass};
use crate::error::Result;
use crate::gpu::{self, Binding, Bindings, Copies, Part, Readback, Recorder, RenderPipelineKey, wgsl};
use crate::target::UserPass;
use crate::transparency::Role;
use crate::visibility::{self, Composite, Filter, Visibility};
use crate::{mesh, shading};

/// `Texel` in `texel.wgsl`.
const FORMATS: [TextureFormat; 3] = [TextureFormat::Rg32Uint, TextureFormat::Rg32Uint, TextureFormat::R32Uint];

const QUERY: Part = wgsl!("query.wgsl");
/// Declares `Found` and `Texel`. It needs `identity_of`.
pub(crate) const TEXEL: Part = wgsl!("texel.wgsl");
pub(crate) const NEARNESS: Part = wgsl!("nearness.wgsl");
const MESH: Part = wgsl!("mesh.wgsl");

/// The parts of a pass whose `identify` is in `last`.
pub(crate) const fn parts(last: Part) -> [Part; 3] {
    [QUERY, TEXEL, last]
}

pub(crate) fn surfaces<'a>(identify: &'a [Part], bindings: &'a Bindings) -> SurfacePass<'a> {
    SurfacePass {
        purpose: Purpose::Ids,
        identify,
        shader: &[MESH],
        mesh_entry: "identify_mesh",
        formats: &FORMATS,
        samples: 1,
        blends: false,
        hardware_only: false,
        bindings: Some(bindings),
        delivery: Default::default(),
    }
}

/// The bindings of `query.wgsl`.
pub(crate) fn query_bindings(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    layers: impl Into<Option<u32>>,
) -> Result<[Binding; 2]> {
    let wanted = layers.into().map_or([0, 1, 0, 0], |layers| [layers, 0, 0, 0]);
    let stages = ShaderStages::FRAGMENT | ShaderStages::COMPUTE;
    Ok([
        Binding::uniform(8, stages, &recorder.uniform("picked layers", &wanted)?),
        Binding::read(9, stages, &context.mirror.ids.get(recorder, context)?),
    ])
}

/// The id pass's targets. They hold its result within `region`, until the next one.
pub(crate) struct Planes {
    /// One for each field of `Texel`, the depth buffer, and any spares.
    pub(crate) views: Vec<wgpu::TextureView>,
    region: Region,
}

impl Planes {
    fn new(recorder: &mut Recorder<'_>, context: &Context<'_>, region: Region, spares: bool) -> Self {
        let formats = [&FORMATS[..], &[UserPass::DEPTH_FORMAT], if spares { &FORMATS } else { &[] }].concat();
        let layers: Vec<_> = formats.into_iter().map(|format| (format, 1)).collect();
        Self { views: recorder.gpu.targets("ids", context.view.size, &layers), region }
    }

    /// Targets for a pass that is to change the depth buffer alone, with the pipelines that change the planes too.
    fn with_spare_colors(&self) -> Self {
        Self { views: [&self.views[4..], &self.views[3..4]].concat(), region: self.region }
    }

    /// Starts a pass that keeps what the planes hold.
    pub(super) fn begin<'a>(
        &self,
        recorder: &'a mut Recorder<'_>,
        context: &Context<'_>,
        depth: LoadOp<f32>,
    ) -> wgpu::RenderPass<'a> {
        let colors = [0, 1, 2].map(|plane| Some(gpu::attachment(&self.views[plane], LoadOp::Load)));
        let depth = (&self.views[3], wgpu::Operations { load: depth, store: StoreOp::Store });
        let mut pass = recorder.render_pass("ids", &colors, Some(depth));
        context.set_viewport(&mut pass, self.region);
        pass
    }

    pub(super) fn copy(&self, recorder: &mut Recorder<'_>, copies: &Copies) -> PendingTexels {
        PendingTexels([0, 1, 2].map(|plane| copies.texture(recorder.encoder, self.views[plane].texture(), self.region)))
    }

    pub(super) fn copy_identities(&self, recorder: &mut Recorder<'_>, copies: &Copies) -> Readback {
        copies.texture(recorder.encoder, self.views[0].texture(), self.region)
    }
}

/// Draws the nearest surface at each pixel of `region`, among the pickable nodes in `layers`, or among all nodes for
/// `None`.
pub(crate) fn draw_ids(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    [opaque, blended]: [&Queue; 2],
    region: Region,
    layers: impl Into<Option<u32>>,
) -> Result<Planes> {
    let query = query_bindings(recorder, context, layers)?;
    let (shader, bindings) = (parts(wgsl!("nearest.wgsl")), recorder.gpu.bind(&query));
    let surfaces = surfaces(&shader, &bindings);
    let opaque = Draws::prepare(recorder, context, opaque, region, &surfaces)?;
    let blended = Draws::prepare(recorder, context, blended, region, &surfaces)?;
    let filter = Filter { shader: QUERY, bindings: &query };
    let small = Visibility::rasterise(recorder, context, opaque.culled.as_ref(), 1, &filter)?;
    let small = small.map(|small| resolve(recorder, context, &small, &query));
    let draw_opaque = |pass: &mut wgpu::RenderPass<'_>, render_layer| {
        small.iter().for_each(|small| small.record(pass, render_layer));
        opaque.record(pass, context, render_layer);
    };

    // In the colour pass a blended surface writes no depth, so an opaque one in a later render layer covers it even from
    // behind. Here the depth buffer is cut back to opaque surfaces and glass before such a layer.
    let covers_blended = |layer: i16, run: &[i16]| {
        opaque.render_layers().any(|own| own == layer)
            && blended.render_layers().any(|own| (run[0]..layer).contains(&own))
    };
    let runs = context.depth_runs(opaque.render_layers().chain(blended.render_layers()));
    let cuts_back = runs.iter().any(|run| run.iter().any(|&layer| covers_blended(layer, run)));
    let planes = Planes::new(recorder, context, region, cuts_back);

    // A draw clears the planes, as a load operation would clear all of them for the sake of one pixel.
    let clear = covering(vec![gpu::COMMON, wgsl!("clear.wgsl")], "clear_ids", false);
    let mut clear = Some(recorder.gpu.render_pipeline(clear, &[]));
    for run in &runs {
        for stretch in run.chunk_by(|_, &layer| !covers_blended(layer, run)) {
            let mut depth = LoadOp::Clear(0.0);
            if stretch[0] != run[0] {
                let mut pass =
                    planes.with_spare_colors().begin(recorder, context, std::mem::replace(&mut depth, LoadOp::Load));
                for &layer in run.iter().take_while(|&&layer| layer < stretch[0]) {
                    draw_opaque(&mut pass, layer);
                    blended.record_role(&mut pass, context, layer, Role::Glass, None);
                }
            }
            let mut pass = planes.begin(recorder, context, depth);
            if let Some(clear) = clear.take() {
                pass.set_pipeline(&clear);
                pass.draw(0..3, 0..1);
            }
            for &render_layer in stretch {
                draw_opaque(&mut pass, render_layer);
                blended.record(&mut pass, context, render_layer);
            }
        }
    }

    // What ignores depth comes last, as in the colour pass.
    let on_top = Role::Overlay(Overlay::OnTop);
    if context.list.states.iter().any(|state| Role::of(state) == Some(on_top)) {
        let mut pass = planes.begin(recorder, context, LoadOp::Load);
        blended.render_layers().for_each(|layer| blended.record_role(&mut pass, context, layer, on_top, None));
    }
    Ok(planes)
}

fn covering(shader: gpu::Shader, entry: &'static str, writes_depth: bool) -> RenderPipelineKey {
    RenderPipelineKey {
        depth: Some(mesh::depth_test(writes_depth)),
        targets: FORMATS.map(|format| Some(format.into())).into(),
        ..RenderPipelineKey::covering(shader, entry, None)
    }
}

/// The draw that turns the compute rasteriser's winners into texels.
fn resolve(recorder: &mut Recorder<'_>, context: &Context<'_>, small: &Visibility<'_>, query: &[Binding]) -> Composite {
    let gpu = &mut *recorder.gpu;
    let untextured = context.mirror.textures.set(0);
    let groups = [
        context.bind(gpu, |_| ShaderStages::FRAGMENT),
        untextured.bindings.clone(),
        small.bind(gpu, Binding::read, query),
    ];
    let parts = [untextured.shader, shading::SURFACE, visibility::INTERPOLATE, QUERY, TEXEL, wgsl!("resolve.wgsl")];
    let shader = context.shader(gpu, &[&small.shader()[..], &parts].concat());
    let pipeline = gpu.render_pipeline(covering(shader, "identify_winner", true), &groups.each_ref());
    Composite { render_layer: small.candidates.render_layer, pipeline, groups: groups.into() }
}
