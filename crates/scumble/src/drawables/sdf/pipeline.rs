//! The pipelines that draw shapes in the hardware: a rectangle for each instance, and a ray for each of its samples.

use scumble_scene::internal::{Blend, DrawState, Geometry, Overlay, ShapePart};

use crate::draws::{ENTRY_BUFFER, Purpose, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, RenderState};

/// `None` if items in this state have no part in the pass.
pub(super) fn for_state(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    state: &DrawState,
    shapes: &Inputs,
) -> Result<Option<BoundPipeline>> {
    let Geometry::Sdf(draw) = state.geometry else { return Ok(None) };
    let fragment = match (pass.purpose, draw.part) {
        (Purpose::Color, _) => "drawables::sdf::color::color_shape",
        (_, ShapePart::Surface) if draw.overlay != Some(Overlay::WhereHidden) => "drawables::sdf::solid_ids::shape_id",
        _ => return Ok(None),
    };
    let blend = draw.own_blend.unwrap_or(state.blend);
    let is_effect = matches!(draw.part, ShapePart::Effects { .. });
    let own = (shapes.clone())
        .define("TREES", draw.tree)
        .define("EFFECTS", is_effect)
        .define("EARLY_DEPTH_TEST", recorder.gpu.features.contains(wgpu::Features::SHADER_EARLY_DEPTH_TEST))
        .define("MASKED", blend == Blend::Masked)
        .define("BLENDED", !blend.is_opaque())
        .define("ADDITIVE", blend == Blend::Add && !is_effect)
        .define("EXIT", draw.part == ShapePart::Exit)
        .define("IN_PIXELS", draw.part == ShapePart::Effects { in_pixels: true })
        .define("WHERE_HIDDEN", draw.overlay == Some(Overlay::WhereHidden))
        .define("ON_TOP", draw.overlay == Some(Overlay::OnTop));
    let mut render_state = RenderState {
        vertex: "drawables::sdf::draw::place_rectangle",
        vertex_buffer: Some(ENTRY_BUFFER),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        ..pass.render_state(state, fragment)
    };
    if let (Some(depth), Some(overlay)) = (&mut render_state.depth, draw.overlay) {
        depth.depth_compare = Some(match overlay {
            Overlay::WhereHidden => wgpu::CompareFunction::Less,
            Overlay::OnTop => wgpu::CompareFunction::Always,
        });
    }
    surfaces.pipeline(recorder, pass, state, render_state, &own).map(Some)
}
