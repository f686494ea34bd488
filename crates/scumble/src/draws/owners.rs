//! Which opaque mesh owns each pixel, for the faces that are drawn after it and yet come earlier: blended ones, and sheets. In
//! its plane, they lose to it.

use scumble_scene::internal::{Geometry, Item, Phase};

use super::drawable::Surfaces;
use super::pass::{Purpose, SurfacePass};
use crate::gpu::{Inputs, Recorder};

pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

/// Whether a pass may have such faces. The compute rasteriser finds the owners for nothing, so it is not asked too closely.
pub(crate) fn are_needed(surfaces: &Surfaces<'_>, pass: &SurfacePass) -> bool {
    let (list, is_face) = (surfaces.scene.list, |geometry: Geometry| geometry.is_mesh() || geometry == Geometry::Flat);
    let has_ghosts = surfaces.view.settings.visibility.ghost.is_some();
    let has_faces = has_ghosts || list.states_in_use().any(|state| !state.blend.is_opaque() && is_face(state.geometry));
    if pass.purpose == Purpose::Depth || pass.every_fragment || !has_faces || !surfaces.queues[0].has_meshes() {
        return false;
    }
    let first_face =
        || list.items(Phase::Blended).iter().find(|item| is_face(list.state(item).geometry)).map(Item::key);
    let last_mesh =
        || list.items(Phase::Opaque).iter().rfind(|item| list.state(item).geometry.is_mesh()).map(Item::key);
    surfaces.queues[0].groups.is_some() || has_ghosts || list.has_explicit_order() || first_face() < last_mesh()
}

/// It holds those of one render layer at a time.
pub(crate) fn texture(recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>) -> wgpu::TextureView {
    recorder.gpu.scratch_texture("owners of pixels", surfaces.view.size(), FORMAT, 1).whole
}

/// Defines `OWNED` and binds `owners`, if they are needed.
pub(crate) fn inputs(recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, pass: &SurfacePass) -> Inputs {
    match are_needed(surfaces, pass) {
        true => Inputs::new().define("OWNED", true).bind("owners", &texture(recorder, surfaces)),
        false => Inputs::new(),
    }
}
