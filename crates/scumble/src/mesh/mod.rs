//! Meshes, drawn by the hardware. Shaders fetch vertices from the scene's tables, so one pipeline draws any mesh.

use scumble_scene::internal::{Blend, DrawState, Geometry};

use crate::context::Context;
use crate::draws::{self, Purpose, SurfacePass};
use crate::gpu::{Gpu, Part, RenderPipelineKey, constant, wgsl};
use crate::mirror::ROW;
use crate::target::UserPass;
use crate::{glass, shading};

/// Fetches, deforms and places a vertex. It needs the constant `DEFORMED`.
pub(crate) const VERTEX: Part = wgsl!("vertex.wgsl");
/// The fragment stage of the colour pass.
pub(crate) const COLOR: Part = wgsl!("color.wgsl");

/// The queue's entries, one to an instance.
pub(crate) const ENTRY_BUFFER: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: ROW,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Uint32x4],
};

/// The pipeline that draws meshes in a state, in a pass.
pub(crate) fn pipeline(
    gpu: &Gpu,
    context: &Context<'_>,
    state: &DrawState,
    pass: &SurfacePass<'_>,
) -> RenderPipelineKey {
    let Geometry::Mesh { deformed } = state.geometry else { unreachable!("other kinds have their own") };
    let smooths_cuts = (state.clipped || !context.view.sections.is_empty()) && pass.samples > 1;
    // A listed layer needs its depth at the pixel's centre, which a stage that runs for each sample cannot find on
    // every driver.
    let cuts_coverage = smooths_cuts && pass.purpose == Purpose::Color && pass.delivery.lists(state);
    let parts = [
        constant!(DEFORMED: bool = deformed),
        constant!(MASKED: bool = state.blend == Blend::Masked),
        constant!(BLENDED: bool = !state.blend.is_opaque()),
        constant!(SIDED: bool = state.blend == Blend::Over && state.double_sided),
        constant!(ADDITIVE: bool = state.blend == Blend::Add),
        constant!(CUTS_COVERAGE: bool = cuts_coverage),
        context.mirror.textures.set(state.textures).shader,
        draws::ENTRY,
        shading::SURFACE,
        VERTEX,
        Part { name: "mesh stages", argument: (smooths_cuts && !cuts_coverage).into(), source: stages },
    ];
    let (glass, fragment_entry) = match (pass.purpose, state.blend) {
        (Purpose::Color, Blend::Glass) => ([&glass::SHADING[..], &[wgsl!("glass.wgsl")]].concat(), "glass_mesh"),
        _ => (Vec::new(), pass.mesh_entry),
    };
    let (constant, slope) = state.depth_bias;
    RenderPipelineKey {
        shader: context.shader(
            gpu,
            &[&parts[..], &crate::flat::clip_test(state), &pass.ending(context, state), pass.shader, &glass].concat(),
        ),
        vertex_entry: "place_vertex",
        fragment_entry,
        vertex_buffer: Some(ENTRY_BUFFER),
        primitive: wgpu::PrimitiveState {
            // A mirror swaps the front face and not the culled one, so that two-sided surfaces are lit right too.
            front_face: if state.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!state.double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth: Some(wgpu::DepthStencilState {
            bias: wgpu::DepthBiasState { constant, slope_scale: f32::from_bits(slope), clamp: 0.0 },
            ..depth_test(pass.writes_depth(state))
        }),
        samples: pass.samples,
        targets: pass.targets(state),
    }
}

/// The vertex stage. A fragment stage runs for each sample if its position does, which smooths the edges of a cut.
fn stages(per_sample: u64) -> String {
    let sampling = if per_sample == 0 { "center" } else { "sample" };
    include_str!("draw.wgsl").replace("(perspective, center)", &format!("(perspective, {sampling})"))
}

/// The depth test of every pass.
pub(crate) fn depth_test(writes: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: UserPass::DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(UserPass::DEPTH_COMPARE),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
