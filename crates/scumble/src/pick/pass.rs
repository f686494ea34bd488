//! The id pass: the frame's surfaces, drawn single-sampled into three integer planes.
//!
//! It keeps the view's matrices, levels of detail, order and raster paths, and narrows only the culling and the scissor.
//! Blended surfaces write depth here, so within a render layer the nearest wins whatever its material.
//!
//! A kind of drawable joins with one fragment entry point that hands what it found to `identify`, from
//! [`SurfacePass::identify`]; `mesh/ids.wgsl` is the model. That one entry point serves every query.

use std::collections::BTreeSet;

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

/// The parts of a pass whose `identify` is in `last`.
pub(crate) const fn parts(last: Part) -> [Part; 3] {
    [QUERY, TEXEL, last]
}

pub(crate) fn surfaces<'a>(identify: &'a [Part], bindings: &'a Bindings) -> SurfacePass<'a> {
    SurfacePass {
        purpose: Purpose::Ids,
        identify,
        formats: &FORMATS,
        samples: 1,
        blends: false,
        hardware_only: false,
        annotations: true,
        bindings: Some(bindings),
        delivery: Default::default(),
    }
}

/// What an id pass draws.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Everything,
    /// The pickable nodes in these layers.
    Pickable(u32),
    /// The pickable nodes, without what annotates them.
    Labelled,
}

/// The bindings of `query.wgsl`.
pub(crate) fn query_bindings(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    wanted: Wanted,
) -> Result<[Binding; 2]> {
    let wanted = match wanted {
        Wanted::Everything => [0, 1, 0, 0],
        Wanted::Pickable(layers) => [layers, 0, 0, 0],
        Wanted::Labelled => [u32::MAX, 0, 0, 0],
    };
    let stages = ShaderStages::FRAGMENT | ShaderStages::COMPUTE;
    Ok([
        Binding::uniform(8, stages, &recorder.uniform("picked layers", &wanted)?),
        Binding::read(9, stages, &context.mirror.ids.get(recorder, context)?),
    ])
}

/// The id pass's targets. They hold its result within `region`, until the next one.
pub(crate) struct Planes {
    /// One for each field of `Texel`, the depth buffer, and a spare one if it is needed.
    pub(crate) views: Vec<wgpu::TextureView>,
    region: Region,
}

impl Planes {
    fn new(recorder: &mut Recorder<'_>, context: &Context<'_>, region: Region, spare: bool) -> Self {
        let formats = FORMATS.into_iter().chain(std::iter::repeat_n(UserPass::DEPTH_FORMAT, 1 + usize::from(spare)));
        let layers: Vec<_> = formats.map(|format| (format, 1)).collect();
        Self { views: recorder.gpu.targets("ids", context.view.size, &layers), region }
    }

    /// The same planes with a copy of the depth buffer, for a pass that is to leave the real one as it is.
    fn with_copied_depth(&self, encoder: &mut wgpu::CommandEncoder) -> Self {
        let [depth, spare] = [3, 4].map(|number| self.views[number].texture());
        encoder.copy_texture_to_texture(depth.as_image_copy(), spare.as_image_copy(), depth.size());
        Self { views: [&self.views[..3], &self.views[4..]].concat(), region: self.region }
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

/// Draws, at each pixel of `region`, the wanted surface that the picture shows foremost.
pub(crate) fn draw_ids(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    [opaque, blended]: [&Queue; 2],
    region: Region,
    wanted: Wanted,
) -> Result<Planes> {
    let query = query_bindings(recorder, context, wanted)?;
    let (shader, bindings) = (parts(wgsl!("nearest.wgsl")), recorder.gpu.bind(&query));
    let surfaces = SurfacePass { annotations: wanted != Wanted::Labelled, ..surfaces(&shader, &bindings) };
    let opaque = Draws::prepare(recorder, context, opaque, region, &surfaces)?;
    let blended = Draws::prepare(recorder, context, blended, region, &surfaces)?;
    let filter = Filter { shader: QUERY, bindings: &query };
    let small = Visibility::rasterise(recorder, context, opaque.culled.as_ref(), 1, &filter)?;
    let small = small.map(|small| resolve(recorder, context, &small, &query)).transpose()?;

    // In the colour pass a blended surface writes no depth, so whatever is in a later render layer covers it even from
    // behind. Here it writes into a copy of the depth buffer, which later layers never see.
    let blending: BTreeSet<i16> = blended.render_layers().collect();
    let runs = context.depth_runs(opaque.render_layers().chain(blended.render_layers()));
    let is_covered = |run: &Vec<i16>| run.iter().rev().skip(1).any(|layer| blending.contains(layer));
    let planes = Planes::new(recorder, context, region, runs.iter().any(is_covered));

    // A draw clears the planes, as a load operation would clear all of them for the sake of one pixel.
    let clear = covering(vec![gpu::COMMON, wgsl!("clear.wgsl")], "clear_ids", false);
    let mut clear = Some(recorder.gpu.render_pipeline(clear, &[])?);
    for run in &runs {
        for stretch in run.chunk_by(|layer, _| !blending.contains(layer)) {
            let depth = if stretch[0] == run[0] { LoadOp::Clear(0.0) } else { LoadOp::Load };
            let mut pass = planes.begin(recorder, context, depth);
            if let Some(clear) = clear.take() {
                pass.set_pipeline(&clear);
                pass.draw(0..3, 0..1);
            }
            for &render_layer in stretch {
                if let Some(small) = &small {
                    small.record(&mut pass, render_layer);
                }
                opaque.record(&mut pass, context, render_layer);
            }
            let last = stretch[stretch.len() - 1];
            if run.last() != Some(&last) {
                blended.record_role(&mut pass, context, last, Role::Glass, None);
                drop(pass);
                pass = planes.with_copied_depth(recorder.encoder).begin(recorder, context, LoadOp::Load);
            }
            blended.record(&mut pass, context, last);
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
fn resolve(
    recorder: &mut Recorder<'_>,
    context: &Context<'_>,
    small: &Visibility<'_>,
    query: &[Binding],
) -> Result<Composite> {
    let gpu = &mut *recorder.gpu;
    let untextured = context.mirror.textures.set(0);
    let groups = [
        context.bind(gpu, |_| ShaderStages::FRAGMENT),
        untextured.bindings.clone(),
        small.bind(gpu, Binding::read, query),
    ];
    let parts = [untextured.shader, shading::SURFACE, visibility::INTERPOLATE, QUERY, TEXEL, wgsl!("resolve.wgsl")];
    let shader = context.shader(gpu, &[&small.shader()[..], &parts].concat());
    let pipeline = gpu.render_pipeline(covering(shader, "identify_winner", true), &groups.each_ref())?;
    Ok(Composite { render_layer: small.candidates.render_layer, pipeline, groups: groups.into() })
}
