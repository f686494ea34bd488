//! Chooses the rasteriser of a scene's meshes.
//!
//! Culling, batching and the camera have no say in it, so that they cannot change the picture.

use scumble_scene::View;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Blend, DrawState, Geometry, Item, Merging, Phase};

use super::census::work_budget;
use super::scene::UploadedScene;
use crate::gpu::Gpu;
use crate::settings::{DrawPath, RasterPath};

/// A scene within all of these costs the hardware less than the compute rasteriser's passes over its samples would.
const FEW_ITEMS: usize = 512;
const FEW_TRIANGLES: u64 = 1 << 20;
const FEW_DRAWS: usize = 16;
/// The storage bindings that the compute rasteriser takes for the plainest scene, and the bytes that one must hold.
const BINDINGS: usize = 5;
const LEAST_BUDGET: u64 = 256 << 10;

/// [`Merging::Clusters`] for the compute rasteriser. In a scene with no opaque mesh, that only keeps the order on the GPU.
pub(super) fn choose(gpu: &Gpu, scene: &UploadedScene<'_>, view: &View) -> Merging {
    let (list, meshes) = (scene.list, || opaque_states(scene).filter(|state| state.geometry.is_mesh()));
    let is_large = list.count(Phase::Opaque) > FEW_ITEMS;
    let computes = match gpu.settings.raster_path {
        _ if meshes().next().is_none() => is_large || gpu.settings.draw_path == DrawPath::Indirect,
        RasterPath::Hardware => false,
        _ if !fits(gpu, scene, meshes(), 0) => false,
        RasterPath::Compute => true,
        // Only it has automatic levels of detail.
        _ if view.lod_error > 0.0 => true,
        // With anything else in the frame, the samples must go through the hardware after all.
        _ => {
            is_large
                || !is_light(scene)
                || (gpu.rasterises_slowly && list.states_in_use().all(|it| it.geometry.is_mesh()))
        }
    };
    if computes { Merging::Clusters } else { Merging::Pieces }
}

/// Whether the compute rasteriser draws these blended meshes. It cannot blend, but can list fragments for exact transparency.
/// If it `takes_any`, however few.
pub(super) fn lists_fragments(gpu: &Gpu, scene: &UploadedScene<'_>, items: &[Item], takes_any: bool) -> bool {
    let triangles = items.iter().map(|item| scene.indices(item.mesh, 0).len() as u64 / 3);
    let is_wanted = match gpu.settings.raster_path {
        RasterPath::Hardware => false,
        RasterPath::Compute => !items.is_empty(),
        _ if takes_any => !items.is_empty(),
        _ => items.len() >= FEW_ITEMS || triangles.sum::<u64>() > FEW_TRIANGLES,
    };
    is_wanted && fits(gpu, scene, items.iter().map(|item| scene.list.state(item)), 0)
}

/// Whether even one blended mesh on the hardware would cost as much as all the others, whose samples must then go there too.
pub(super) fn is_crowded(gpu: &Gpu, scene: &UploadedScene<'_>) -> bool {
    gpu.rasterises_slowly && scene.list.count(Phase::Opaque) > FEW_ITEMS
}

/// Whether the compute rasteriser can draw all of a scene, with the table of a batch.
pub(super) fn takes_batch(gpu: &Gpu, scene: &UploadedScene<'_>, view: &View) -> bool {
    let is_listed = view.transparency_in_effect() == scumble_scene::Transparency::Exact;
    let is_drawn = |state: &DrawState| {
        state.geometry.is_mesh()
            && !state.clipped
            && (state.blend.is_opaque() || (is_listed && state.blend != Blend::Glass))
    };
    // Culling and shading take one more than rasterising, and here each takes the table too.
    let besides = 1 + usize::from(scene.list.states_in_use().all(|state| state.blend.is_opaque()));
    gpu.settings.raster_path != RasterPath::Hardware
        && !scene.list.has_unbatched()
        && scene.list.states_in_use().all(is_drawn)
        && fits(gpu, scene, scene.list.states_in_use(), besides)
}

fn opaque_states<'a>(scene: &UploadedScene<'a>) -> impl Iterator<Item = &'a DrawState> {
    scene.list.batches.tallies.keys().map(|&(_, state)| scene.state(state))
}

/// Whether the device can bind all that the compute rasteriser needs for meshes in these states, and `besides` buffers more.
fn fits<'a>(gpu: &Gpu, scene: &UploadedScene<'_>, states: impl Iterator<Item = &'a DrawState>, besides: usize) -> bool {
    let more = |state: &DrawState| {
        let is_deformed = usize::from(state.geometry == Geometry::Mesh { deformed: true });
        // The materials, and the two buffers of exact transparency.
        let of_blend = if state.blend.is_opaque() { usize::from(state.blend == Blend::Masked) } else { 3 };
        // Culling and shading each take one more than the plainest rasterising.
        is_deformed + (of_blend + usize::from(state.clipped)).max(1)
    };
    let needed = BINDINGS + besides + scene.tables.further_windows + states.map(more).max().unwrap_or(0);
    work_budget(gpu) >= LEAST_BUDGET && needed <= gpu.limits.max_storage_buffers_per_shader_stage as usize
}

/// The hardware draws in traversal order, which must not take more draws than there are batches.
fn is_light(scene: &UploadedScene<'_>) -> bool {
    let list = scene.list;
    let mut meshes =
        Vec::from_iter(list.items(Phase::Opaque).iter().filter(|item| list.state(item).geometry.is_mesh()));
    let mut kinds = Vec::from_iter(meshes.iter().map(|item| (list.traits(item).render_layer, item.state, item.mesh)));
    kinds.sort_unstable();
    kinds.dedup();
    meshes.sort_by_key(|item| (list.traits(item).render_layer, list.traits(item).order));
    let is_small = |state, mesh| scene.posed.scene.can_cut_into_pieces(state, mesh);
    let draws = meshes.chunk_by(|a, b| {
        a.state == b.state && (a.mesh == b.mesh || (is_small(a.state, a.mesh) && is_small(b.state, b.mesh)))
    });
    let triangles: u64 = list.batches.tallies.values().map(|tally| tally.triangles).sum();
    triangles <= FEW_TRIANGLES && draws.count() <= kinds.len().min(FEW_DRAWS)
}
