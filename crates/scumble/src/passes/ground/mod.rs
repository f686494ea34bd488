//! The ground that shows only shadows, as a layer of black over the opaque samples.

use glam::{Vec3, Vec4};
use scumble_scene::Ground;
use scumble_scene::internal::methods::*;

use crate::draws::{SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Recorder, Workgroups};
use crate::view::{FrameTargets, StoredSamples};

crate::shader::shared_struct! {
    struct GroundUniform = "passes::ground::shade::Ground" {
        plane: Vec4,
        padding: Vec3,
        opacity: f32,
    }
}

pub(crate) fn draw(
    recorder: &mut Recorder<'_>,
    (surfaces, pass): (&Surfaces<'_>, &SurfacePass),
    targets: &mut FrameTargets,
    ground: Ground,
) -> Result<()> {
    let (scene, view) = (surfaces.scene.posed.scene, surfaces.view);
    let up = scene.up().direction();
    let Some(height) = ground.level(up, || scene.bounds()) else { return Ok(()) };
    let plane = up.extend(up.dot(view.frame.eye) - height).as_vec4();
    let (depths, shadows) = (targets.depths(recorder)?, StoredSamples::layer(recorder, "shadows on the ground", view));
    let uniform = recorder.uniform("ground", &GroundUniform { plane, padding: Vec3::ZERO, opacity: ground.opacity })?;
    let inputs = [&view.inputs, &pass.inputs, &depths, &shadows.inputs().bind("ground", &uniform)];
    recorder.compute("ground", "passes::ground::shade::shade_ground", &inputs, Workgroups::Pixels(view.size()))?;
    targets.add_samples(shadows);
    Ok(())
}
