//! A view's overlay, which is drawn into a texture of its own and joins the picture as that is resolved. So no lens, section or
//! sample touches it, and it never sends a frame's samples through the hardware.

use scumble_scene::Scene;
use scumble_scene::internal::Overlay;
use scumble_scene::internal::methods::*;
use wgpu::{LoadOp, StoreOp};

use crate::draws::{Role, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{self, Recorder};
use crate::view::{self, CLEAR, COLOR_FORMAT, DEPTH_FORMAT};

/// Whether a scene has anything on the overlay.
pub(crate) fn is_used(scene: &Scene) -> bool {
    let list = scene.render_list();
    list.states_in_use().any(|state| state.on_top) && list.flat.sheets.iter().any(|(_, it)| it.stance.screen.is_some())
}

/// Draws a scene's share of the overlay, over what another has drawn unless it `is_first`. Returns the texture.
pub(crate) fn draw(recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, is_first: bool) -> Result<wgpu::TextureView> {
    let mut pass = SurfacePass::color(surfaces.view, view::sampling(1));
    (pass.samples, pass.is_overlay) = (1, true);
    let draws = surfaces.prepare(recorder, &pass)?;

    let mut targets = recorder.gpu.targets("overlay", surfaces.view.size(), &[(COLOR_FORMAT, 1), (DEPTH_FORMAT, 1)]);
    let color = gpu::attachment(&targets[0], if is_first { CLEAR } else { LoadOp::Load });
    let depth = wgpu::Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard };
    let mut drawing = recorder.render_pass("overlay", &[color], Some((&targets[1], depth)));
    pass.region.restrict(&mut drawing, surfaces.view.size());
    for render_layer in draws.render_layers() {
        draws.record_role(&mut drawing, render_layer, Role::Overlay(Overlay::OnTop), None);
    }
    Ok(targets.swap_remove(0))
}
