//! Triangle meshes. Shaders fetch vertices from the scene's tables, so one pipeline draws any mesh.
//!
//! They go to the [`compute`] rasteriser or, in a small scene, to the [`hardware`], which also draws all that is glass or is
//! blended in object order.

mod compute;
mod hardware;
mod lines;

use std::ops::RangeInclusive;

use scumble_scene::internal::Phase;

use crate::draws::{DrawList, Drawable, Kept, Pen, SurfacePass, Surfaces, UploadedScene, owners};
use crate::error::Result;
use crate::gpu::Recorder;
use crate::view::{GpuView, StoredSamples};

pub(crate) struct Meshes;

impl Drawable for Meshes {
    fn upload_view(
        &self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &GpuView<'_>,
        kept: &mut Kept,
    ) -> Result<()> {
        match view.settings.drawing {
            Some(_) => kept.get_or_default::<lines::Traced>().update(recorder, scene, view.settings.layers),
            None => Ok(()),
        }
    }

    fn trace(&self, recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, pen: &Pen) -> Result<()> {
        surfaces.kept.get::<lines::Traced>().map_or(Ok(()), |traced| traced.draw(recorder, surfaces, pen))
    }

    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        for (queue, groups) in surfaces.queues.iter().filter_map(|queue| Some((queue, queue.groups.as_ref()?))) {
            draws.rasterised.extend(groups.render_layers().map(|layer| (layer, queue.phase == Phase::Blended)));
        }
        if let Some(call) = surfaces.queues[0].calls.first().filter(|_| owners::are_needed(surfaces, pass)) {
            draws.rasterised.insert((call.render_layer, false));
        }
        surfaces.queues.iter().try_for_each(|queue| hardware::prepare(recorder, surfaces, pass, queue, draws))
    }

    fn rasterise(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        (phase, render_layers): (Phase, RangeInclusive<i16>),
    ) -> Result<Option<StoredSamples>> {
        match surfaces.queues.iter().filter(|queue| queue.phase == phase).find_map(|queue| queue.groups.as_ref()) {
            Some(groups) if groups.draws_in(render_layers.clone()).next().is_some() => {
                compute::draw(recorder, surfaces, pass, (groups, phase), render_layers)
            }
            _ if phase == Phase::Opaque && owners::are_needed(surfaces, pass) => {
                hardware::find_owners(recorder, surfaces, pass, *render_layers.end()).map(|()| None)
            }
            _ => Ok(None),
        }
    }
}
