//! Meshes on the hardware rasteriser.
//!
//! What writes depth is drawn twice. The first time leaves the nearest depth, pushed back by the margin of a tie. The second tests
//! against that and writes none, so of the faces within the margin the last one drawn stays. Queues are in that order.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use scumble_scene::internal::{Blend, DrawState, Geometry, Lobes, Phase};
use wgpu::{LoadOp, StoreOp};

use crate::draws::{
    CallKind, Command, DrawList, ENTRY_BUFFER, Place, Purpose, Queue, Role, Setup, SurfacePass, Surfaces, owners,
};
use crate::error::Result;
use crate::gpu::{self, BoundPipeline, Inputs, Recorder, RenderState};
use crate::shader::ItemPath;
use crate::view;

/// `TIE_SLOPE` in `view/ties.wesl`, and `NO_NUDGE` in `draw.wesl`.
const TIE_SLOPE: f32 = 1.0 / 128.0;
const NO_NUDGE: i32 = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Visit {
    Depths,
    /// After the depths.
    Winners,
    Only,
}

/// Adds the draws of a queue's meshes.
pub(super) fn prepare(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    queue: &Queue,
    draws: &mut DrawList,
) -> Result<()> {
    if (pass.purpose, queue.phase) == (Purpose::Color, Phase::Opaque) {
        recorder.gpu.profiler.hardware_instances = queue.hardware_instances;
    }
    let owned = if queue.phase == Phase::Blended { owners::inputs(recorder, surfaces, pass) } else { Inputs::new() };
    let fragment = |cuts_coverage| match pass.purpose {
        Purpose::Color if cuts_coverage => "drawables::mesh::color::color_cut_mesh",
        Purpose::Color => "drawables::mesh::color::color_mesh",
        Purpose::Ids | Purpose::Depth => "drawables::mesh::ids::mesh_id",
    };
    add_draws(recorder, surfaces, (pass, &owned, &fragment), queue, draws)
}

/// A pass, the inputs that meshes add to it, and their fragment stage, given whether that cuts single samples.
type Stage<'a> = (&'a SurfacePass, &'a Inputs, &'a dyn Fn(bool) -> ItemPath);

fn add_draws(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    stage @ (pass, ..): Stage<'_>,
    queue: &Queue,
    draws: &mut DrawList,
) -> Result<()> {
    let mut setups = FxHashMap::default();
    for call in &queue.calls {
        let state = surfaces.scene.state(call.state);
        let command = match call.kind.clone() {
            CallKind::Indexed { indices, entries } if pulls(surfaces, pass, state) => {
                Command::Vertices { vertices: indices, instances: entries }
            }
            CallKind::Indexed { indices, entries } => Command::Indexed { indices, instances: entries },
            CallKind::Pulled { indices, entries } => Command::Vertices { vertices: indices, instances: entries },
            CallKind::Pieces { triangles, entries } => {
                Command::Vertices { vertices: 0..3 * triangles, instances: entries }
            }
            CallKind::Others(_) => continue,
        };
        let blends = pass.purpose == Purpose::Color && Role::of(state) != Role::Opaque;
        let visits = match blends || pass.purpose == Purpose::Depth || pass.every_fragment {
            true => &[(Visit::Only, Place::At(call.number))][..],
            false => &[(Visit::Depths, Place::Depths(call.number)), (Visit::Winners, Place::Meshes(call.number))],
        };
        for &(visit, place) in visits {
            if let Entry::Vacant(new) = setups.entry((call.state, visit)) {
                new.insert(draws.add_setup(Setup {
                    pipeline: pipeline(recorder, surfaces, stage, state, visit)?,
                    vertices: Some(queue.entries.get().clone()),
                    indices: Some((surfaces.scene.gpu.geometry.pool.buffer().clone(), 0)),
                }));
            }
            draws.add_at(place, call, state, setups[&(call.state, visit)], command.clone());
        }
    }
    Ok(())
}

/// Whether the vertex stage must know its triangle, and so fetch its own indices.
fn pulls(surfaces: &Surfaces<'_>, pass: &SurfacePass, state: &DrawState) -> bool {
    pass.purpose == Purpose::Ids
        || surfaces.scene.list.texture_sets[state.textures as usize].lobes.contains(Lobes::COLOR_MAP)
}

/// Draws the [`owners`] of a render layer for a pass.
pub(super) fn find_owners(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    render_layer: i16,
) -> Result<()> {
    let (mut draws, own_pass) = (DrawList::default(), pass.single_sampled(&[owners::FORMAT]));
    let stage: Stage<'_> = (&own_pass, &Inputs::new(), &|_| "drawables::mesh::ids::mesh_owner");
    add_draws(recorder, surfaces, stage, surfaces.queues[0], &mut draws)?;
    draws.sort();

    let target = owners::texture(recorder, surfaces);
    let size = [target.texture().width(), target.texture().height()];
    let depth = recorder.gpu.targets_of_size("depth of owners", size, &[(view::DEPTH_FORMAT, 1)]).remove(0);
    let operations = wgpu::Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard };
    let mut drawing =
        recorder.render_pass("owners", &[gpu::attachment(&target, view::CLEAR)], Some((&depth, operations)));
    pass.region.restrict(&mut drawing, surfaces.view.size());
    draws.record_phase(&mut drawing, render_layer, Phase::Opaque);
    Ok(())
}

fn pipeline(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    (pass, inputs, fragment): Stage<'_>,
    state: &DrawState,
    visit: Visit,
) -> Result<BoundPipeline> {
    let cuts_coverage = (state.clipped || !surfaces.view.settings.sections.is_empty()) && pass.samples > 1;
    let (constant, slope) = (state.depth_bias.0, f32::from_bits(state.depth_bias.1));
    // As `bias_steps` in `view/ties.wesl` has it.
    let steps = if constant == 0 && slope != 0.0 { slope.signum() as i32 } else { constant.clamp(-8, 8) };
    let margins = 2 * steps - i32::from(visit == Visit::Depths);
    let own = (inputs.clone())
        .define("DEFORMED", state.geometry == Geometry::Mesh { deformed: true })
        .define("SIDED", state.blend == Blend::Over && state.double_sided)
        .define("NUDGE", (NO_NUDGE + margins) as u32)
        .define("PULLS", pulls(surfaces, pass, state))
        .define("CUTS_COVERAGE", cuts_coverage);
    let mut render_state = RenderState {
        vertex: "drawables::mesh::draw::place_vertex",
        vertex_buffer: Some(ENTRY_BUFFER),
        primitive: wgpu::PrimitiveState {
            // A mirror swaps the front face and not the culled one, so that two-sided surfaces are lit right too.
            front_face: if state.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!state.double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        ..pass.render_state(state, fragment(cuts_coverage))
    };
    if let Some(depth) = &mut render_state.depth {
        depth.bias = wgpu::DepthBiasState { constant, slope_scale: slope + margins as f32 * TIE_SLOPE, clamp: 0.0 };
        depth.depth_write_enabled = depth.depth_write_enabled.map(|writes| writes && visit != Visit::Winners);
    }
    if visit == Visit::Depths {
        let fragment =
            if cuts_coverage { "drawables::mesh::ids::cut_mesh_depth" } else { "drawables::mesh::ids::mesh_depth" };
        render_state = RenderState { fragment, ..render_state }.without_colors();
    }
    surfaces.pipeline(recorder, pass, state, render_state, &own)
}
