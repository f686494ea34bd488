//! Ambient occlusion from depth.
//!
//! The depth pass draws the view first. One compute pass finds each pixel's horizons in it, and another smooths the
//! result along surfaces. The colour pass then dims only the environment's light, which a filter over the finished
//! picture could not tell from the rest. The tiles of a still read the occlusion of its reduced picture.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use scumble_scene::AmbientOcclusion;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{RenderList, WindowRole};
use wgpu::TextureFormat;

use super::depth;
use crate::draws::Surfaces;
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Workgroups};
use crate::view::{DEPTH_FORMAT, GpuView};

crate::shader::shared_struct! {
    struct Occlusion = "passes::ssao::common::Occlusion" {
        radius: f32,
        strength: f32,
    }
}

/// The render layers that share a depth buffer with layer 0 or, if those show nothing, the first that show anything.
/// What draws over another depth buffer is not in their space.
fn scene_layers(list: &RenderList, view: &GpuView<'_>) -> RangeInclusive<i16> {
    if view.settings.depth_clearing_layers.is_empty() {
        return i16::MIN..=i16::MAX;
    }
    let used: BTreeSet<i16> = list.batches.tallies.keys().map(|&(render_layer, _)| render_layer).collect();
    let runs = view.depth_runs(used.iter().copied()).into_iter();
    let shown = runs.filter(|run| run.iter().any(|layer| used.contains(layer)));
    shown.min_by_key(|run| !run.contains(&0)).map_or(0..=0, |run| run[0]..=run[run.len() - 1])
}

/// Works out a view's occlusion, and returns the inputs with which its shaders read it.
pub(crate) fn find(recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, settings: AmbientOcclusion) -> Result<Inputs> {
    let (view, layers) = (surfaces.view, scene_layers(surfaces.scene.list, surfaces.view));
    let (label, size) = match view.settings.window().role {
        WindowRole::Whole => ("smooth occlusion", view.size()),
        WindowRole::Reduced => ("occlusion of a still", view.size()),
        WindowRole::Tile(reduced) => ("occlusion of a still", reduced),
    };
    let smooth = recorder.gpu.scratch_texture(label, size, TextureFormat::Rg32Float, 1).whole;
    let result = Inputs::new().define("AMBIENT_OCCLUSION", true).bind("openness", &smooth);
    if let WindowRole::Tile(_) = view.settings.window().role {
        return Ok(result);
    }
    let depths = recorder.gpu.targets("depth for occlusion", view.size(), &[(DEPTH_FORMAT, 1)]).remove(0);
    depth::draw(recorder, "depth", surfaces, &depths, |layer| layers.contains(&layer))?;

    let uniform = Occlusion { radius: settings.radius.unwrap_or(0.0), strength: settings.strength };
    let rough = recorder.gpu.scratch_texture("rough occlusion", size, TextureFormat::Rg32Float, 1).whole;
    let shared = Inputs::new()
        .bind("occlusion", &recorder.uniform("occlusion", &uniform)?)
        .bind("depths", &depths)
        .bind("rough", &rough);
    for (entry, output) in [("passes::ssao::horizons::find_horizons", &rough), ("passes::ssao::blur::blur", &smooth)] {
        let inputs = [&view.inputs, &shared, &Inputs::new().bind("output", output)];
        recorder.compute("occlusion", entry, &inputs, Workgroups::Pixels(view.size()))?;
    }
    Ok(result)
}
