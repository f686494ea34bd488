//! The software rasteriser for triangles so small that the hardware's set-up would be their cost.
//!
//! A thread takes one triangle, and draws it into a [`visibility`] buffer. A second pass for each texture set shades each
//! visible triangle once per pixel.

use wgpu::BufferUsages;

use crate::draws::cull::Culled;
use crate::draws::{Candidates, Command, DrawList, Place, Purpose, SurfacePass, Surfaces, UploadedScene, visibility};
use crate::error::Result;
use crate::gpu::{Gpu, Inputs, Recorder, Workgroups};
use crate::view::GpuView;

/// The storage bindings of the shading pass, apart from the scene's tables.
const OWN_BINDINGS: u32 = 4;

/// The longest edge on screen, in pixels, that it draws in a pass. Beyond 96, edge functions could overflow 32 bits.
pub(super) fn small_size(gpu: &Gpu, scene: &UploadedScene<'_>, view: &GpuView<'_>, pass: &SurfacePass) -> Option<f32> {
    let is_usable = !pass.hardware_only && visibility::fits(gpu, scene, view, pass.samples, OWN_BINDINGS);
    (is_usable && gpu.settings.small_size > 0.0).then(|| gpu.settings.small_size.min(96.0))
}

/// Rasterises what the cull pass found small, and adds the draw that composites it.
pub(super) fn prepare(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    culled: &Culled<'_>,
    draws: &mut DrawList,
) -> Result<()> {
    let Some(candidates) = culled.candidates else { return Ok(()) };
    let nearest = visibility::cleared(recorder, "nearest triangles", surfaces.view, pass)?;
    let own = culled.inputs.clone().bind("visibility", &nearest);
    let inputs = surfaces.inputs(pass, 0, &own);
    let workgroups = Workgroups::Indirect(culled.arguments.clone());
    recorder.compute("rasterise", "drawables::mesh::software::rasterise::rasterise", &inputs, workgroups)?;

    let composite = match pass.purpose {
        Purpose::Color => {
            let colors = shade(recorder, surfaces, pass, candidates, &own)?;
            visibility::composite(recorder, surfaces.view, pass, &nearest, &colors)?
        }
        Purpose::Ids => {
            recorder.render_pipeline(pass.opaque_state("drawables::mesh::software::ids::triangle_id"), &inputs)?
        }
        Purpose::Depth => recorder.render_pipeline(pass.opaque_state("draws::visibility::composite_depth"), &inputs)?,
    };
    let setup = draws.add_setup(composite);
    draws.add_opaque(candidates.render_layer, Place::First, setup, Command::FULLSCREEN);
    Ok(())
}

/// Returns the colour of each sample.
fn shade(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    candidates: &Candidates,
    rasterised: &Inputs,
) -> Result<wgpu::Buffer> {
    let size = visibility::buffer_size(surfaces.view, pass.samples);
    let colors = recorder.scratch("shaded triangles", size, BufferUsages::STORAGE)?;
    for &texture_set in &candidates.texture_sets {
        let chosen = recorder.uniform("shaded texture set", &texture_set)?;
        let own = rasterised.clone().bind("colors", &colors).bind("texture_set", &chosen);
        let (inputs, workgroups) = (surfaces.inputs(pass, texture_set, &own), Workgroups::Pixels(pass.region.size()));
        recorder.compute("shade", "drawables::mesh::software::shade::shade_triangles", &inputs, workgroups)?;
    }
    Ok(colors)
}
