//! Triangle meshes. Shaders fetch vertices from the scene's tables, so one pipeline draws any mesh.
//!
//! A large queue is first culled on the GPU, which also sets aside the instances whose triangles are so small that the
//! [`software`] rasteriser draws them faster. The hardware draws the rest.

mod software;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use scumble_scene::internal::{Blend, DrawState, Geometry};

use crate::draws::{CallKind, Command, DrawList, Drawable, ENTRY_BUFFER, Purpose, Setup, SurfacePass, Surfaces, cull};
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, RenderState};

pub(crate) struct Meshes;

impl Drawable for Meshes {
    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        let Surfaces { scene, view, .. } = *surfaces;
        let small_size = software::small_size(recorder.gpu, scene, view, pass);
        for queue in surfaces.queues {
            let culled = cull::run(recorder, scene, view, queue, pass.region, small_size)?;
            let mut setups = FxHashMap::default();
            for call in &queue.calls {
                let command = match call.kind.clone() {
                    CallKind::Indexed { indices, entries } => Command::Indexed { indices, instances: entries },
                    CallKind::Pieces { triangles, entries } => {
                        Command::Vertices { vertices: 0..3 * triangles, instances: entries }
                    }
                    CallKind::Indirect { groups, first_entry } => Command::Indirect { groups, first_entry },
                    CallKind::Others(_) => continue,
                };
                let state = scene.state(call.state);
                if let Entry::Vacant(new) = setups.entry(call.state) {
                    let setup = Setup {
                        pipeline: pipeline(recorder, surfaces, pass, state)?,
                        vertices: Some(
                            culled.as_ref().map_or_else(|| queue.entries.get(), |culled| &culled.visible).clone(),
                        ),
                        indices: Some((scene.gpu.geometry.indices().clone(), 0)),
                        arguments: culled.as_ref().map(|culled| culled.arguments.clone()),
                    };
                    new.insert(draws.add_setup(setup));
                }
                draws.add(call, state, setups[&call.state], command);
            }
            if let Some(culled) = &culled {
                software::prepare(recorder, surfaces, pass, culled, draws)?;
            }
        }
        Ok(())
    }
}

fn pipeline(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    state: &DrawState,
) -> Result<BoundPipeline> {
    let cuts_coverage = (state.clipped || !surfaces.view.settings.sections.is_empty()) && pass.samples > 1;
    let own = Inputs::new()
        .define("DEFORMED", state.geometry == Geometry::Mesh { deformed: true })
        .define("SIDED", state.blend == Blend::Over && state.double_sided)
        .define("CUTS_COVERAGE", cuts_coverage);
    let fragment = match pass.purpose {
        Purpose::Color if cuts_coverage => "drawables::mesh::color::color_cut_mesh",
        Purpose::Color => "drawables::mesh::color::color_mesh",
        Purpose::Ids | Purpose::Depth => "drawables::mesh::ids::mesh_id",
    };
    let mut render_state = RenderState {
        vertex: "drawables::mesh::draw::place_vertex",
        vertex_buffer: Some(ENTRY_BUFFER),
        primitive: wgpu::PrimitiveState {
            // A mirror swaps the front face and not the culled one, so that two-sided surfaces are lit right too.
            front_face: if state.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!state.double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        ..pass.render_state(state, fragment)
    };
    if let Some(depth) = &mut render_state.depth {
        depth.bias = depth_bias(state);
    }
    surfaces.pipeline(recorder, pass, state, render_state, &own)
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
