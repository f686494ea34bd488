//! Eye-dome lighting, as a layer of black over the opaque samples.

use scumble_scene::EyeDome;

use crate::error::Result;
use crate::gpu::{Recorder, Workgroups};
use crate::view::{FrameTargets, GpuView, StoredSamples};

crate::shader::shared_struct! {
    struct Dome = "passes::eye_dome::darken::Dome" {
        strength: f32,
        radius: f32,
    }
}

pub(crate) fn darken(
    recorder: &mut Recorder<'_>,
    view: &GpuView<'_>,
    targets: &mut FrameTargets,
    settings: EyeDome,
) -> Result<()> {
    if targets.is_empty() {
        return Ok(());
    }
    let depths = targets.depths(recorder)?;
    let samples = StoredSamples::layer(recorder, "eye-dome lighting", view);
    let dome = Dome { strength: settings.strength, radius: settings.radius * view.settings.scale_factor };
    let own = samples.inputs().bind("dome", &recorder.uniform("eye dome", &dome)?);
    let entry = "passes::eye_dome::darken::darken";
    recorder.compute("eye-dome lighting", entry, &[&view.inputs, &depths, &own], Workgroups::Pixels(view.size()))?;
    targets.add_samples(samples);
    Ok(())
}
