//! The pipelines that draw shapes in the hardware: a rectangle for each instance, and a ray for each of its samples.

use scumble_scene::internal::{Blend, DrawState, Geometry, Overlay, ShapePart};

use super::{IDS, MATERIAL, hit_parts};
use crate::context::Context;
use crate::draws::{Purpose, SurfacePass};
use crate::gpu::{Gpu, Part, RenderPipelineKey, constant, wgsl};
use crate::transparency::Role;
use crate::{flat, glass, mesh, shading};

const COLOR: Part = wgsl!("color.wgsl");

/// The same, with a promise that no fragment is nearer than its rectangle, so that the depth test can still run early.
const CONSERVATIVE_COLOR: Part = Part {
    name: "shape colour with conservative depth",
    argument: 0,
    source: |_| (COLOR.source)(0).replace("@fragment", "@fragment @early_depth_test(less_equal)"),
};

/// `None` if items in this state have no part in the pass.
pub(super) fn key(
    gpu: &Gpu,
    context: &Context<'_>,
    state: &DrawState,
    pass: &SurfacePass<'_>,
) -> Option<RenderPipelineKey> {
    let Geometry::Sdf(draw) = state.geometry else { return None };
    let conservative = gpu.features.contains(wgpu::Features::SHADER_EARLY_DEPTH_TEST);
    let color = if conservative { CONSERVATIVE_COLOR } else { COLOR };
    let color_entry = if pass.samples == 1 { "color_shape" } else { "color_shape_sample" };
    let solid = [context.mirror.textures.set(state.textures).shader, shading::SURFACE, MATERIAL, wgsl!("solid.wgsl")];
    let (stage, fragment_entry) = match (pass.purpose, draw.part) {
        (Purpose::Color, ShapePart::Effects { .. }) => (vec![wgsl!("effects.wgsl"), color], color_entry),
        (Purpose::Color, _) if Role::of(state) == Some(Role::Glass) => {
            ([&solid[..], &glass::SHADING, &[shading::LIGHTING, wgsl!("glass.wgsl"), color]].concat(), color_entry)
        }
        (Purpose::Color, _) => ([&solid[..], &[shading::LIGHTING, wgsl!("lit.wgsl"), color]].concat(), color_entry),
        (Purpose::Ids, ShapePart::Surface) if draw.overlay != Some(Overlay::WhereHidden) => {
            ([&solid[..], &[IDS, wgsl!("solid_ids.wgsl")]].concat(), "identify_shape")
        }
        (Purpose::Ids, _) => return None,
    };

    let blend = draw.own_blend.unwrap_or(state.blend);
    let is_effect = matches!(draw.part, ShapePart::Effects { .. });
    let own = [
        constant!(MASKED: bool = blend == Blend::Masked),
        constant!(BLENDED: bool = !blend.is_opaque()),
        constant!(ADDITIVE: bool = blend == Blend::Add && !is_effect),
        constant!(EXIT: bool = draw.part == ShapePart::Exit),
        constant!(IN_PIXELS: bool = draw.part == ShapePart::Effects { in_pixels: true }),
        constant!(WHERE_HIDDEN: bool = draw.overlay == Some(Overlay::WhereHidden)),
        constant!(ON_TOP: bool = draw.overlay == Some(Overlay::OnTop)),
        wgsl!("draw.wgsl"),
    ];
    let mut depth = mesh::depth_test(pass.writes_depth(state));
    match draw.overlay {
        Some(Overlay::WhereHidden) => depth.depth_compare = Some(wgpu::CompareFunction::Less),
        Some(Overlay::OnTop) => depth.depth_compare = Some(wgpu::CompareFunction::Always),
        None => {}
    }
    let parts =
        [&hit_parts(draw.tree, pass.samples)[..], &own, &flat::clip_test(state), &pass.ending(context, state), &stage]
            .concat();
    Some(RenderPipelineKey {
        shader: context.shader(gpu, &parts),
        vertex_entry: "place_rectangle",
        fragment_entry,
        vertex_buffer: Some(mesh::ENTRY_BUFFER),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth: Some(depth),
        samples: pass.samples,
        targets: pass.targets(state),
    })
}
