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
const COLOR: Part = wgsl!("color.wgsl");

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
    let cuts_coverage = (state.clipped || !context.view.sections.is_empty()) && pass.samples > 1;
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
        wgsl!("draw.wgsl"),
    ];
    let color_entry = if cuts_coverage { "color_cut_mesh" } else { "color_mesh" };
    let (stage, fragment_entry) = match (pass.purpose, state.blend) {
        (Purpose::Color, Blend::Glass) => {
            ([&glass::SHADING[..], &[shading::LIGHTING, wgsl!("glass.wgsl"), COLOR]].concat(), color_entry)
        }
        (Purpose::Color, _) => (vec![shading::LIGHTING, wgsl!("lit.wgsl"), COLOR], color_entry),
        (Purpose::Ids, _) => (vec![wgsl!("ids.wgsl")], "identify_mesh"),
    };
    RenderPipelineKey {
        shader: context
            .shader(gpu, &[&parts[..], &crate::flat::clip_test(state), &pass.ending(context, state), &stage].concat()),
        vertex_entry: "place_vertex",
        fragment_entry,
        vertex_buffer: Some(ENTRY_BUFFER),
        primitive: wgpu::PrimitiveState {
            // A mirror swaps the front face and not the culled one, so that two-sided surfaces are lit right too.
            front_face: if state.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!state.double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth: Some(wgpu::DepthStencilState { bias: depth_bias(state), ..depth_test(pass.writes_depth(state)) }),
        samples: pass.samples,
        targets: pass.targets(state),
    }
}

/// A material's bias in the hardware's terms, whose unit is the last bit of a depth. That is less than the rounding of
/// two triangles in one plane, so the first few steps count for more, and a slope brings one with it for faces seen square on.
fn depth_bias(state: &DrawState) -> wgpu::DepthBiasState {
    const LARGE_STEPS: i32 = 16;
    const BITS_IN_LARGE_STEP: i32 = 32;
    let (steps, slope_scale) = (state.depth_bias.0, f32::from_bits(state.depth_bias.1));
    let steps = if steps == 0 && slope_scale != 0.0 { slope_scale.signum() as i32 } else { steps };
    let constant = steps.saturating_add(steps.clamp(-LARGE_STEPS, LARGE_STEPS) * (BITS_IN_LARGE_STEP - 1));
    wgpu::DepthBiasState { constant, slope_scale, clamp: 0.0 }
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
