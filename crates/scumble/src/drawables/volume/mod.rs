//! Volumes. One that is opaque is rasterised in compute, with a ray for each sample. Those that blend are one medium, which follows
//! the walk along each ray. Both, and the id pass, cut a ray into the same pieces (`march.wesl`).

mod grid;
mod palette;
mod placed;

use std::ops::RangeInclusive;

use grid::{Grid, GridKey};
use palette::Palette;
use rustc_hash::FxHashMap;
use scumble_scene::Content;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Geometry, Phase, Posed};

use crate::draws::{DrawList, Drawable, Medium, Purpose, SurfacePass, Surfaces, Walk};
use crate::error::Result;
use crate::gpu::{Recorder, Workgroups};
use crate::gpu_scene::GpuScene;
use crate::view::StoredSamples;

#[derive(Default)]
pub(crate) struct Volumes {
    grids: FxHashMap<GridKey, Grid>,
    /// By the numbers of the render list's media.
    palettes: FxHashMap<u32, Palette>,
    /// The scene's version and the epoch of its list.
    seen: [u64; 2],
}

impl Drawable for Volumes {
    fn upload(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>, _: &mut GpuScene) -> Result<()> {
        let (scene, list) = (posed.scene, posed.scene.render_list());
        if self.seen == [scene.version(), list.epoch] {
            return Ok(());
        }
        let (mut grids, mut palettes) = (std::mem::take(&mut self.grids), std::mem::take(&mut self.palettes));
        for (number, &slot) in list.media.iter() {
            let Content::Volume(volume) = scene.content_at(slot) else { continue };
            let key = GridKey::of(volume);
            if let std::collections::hash_map::Entry::Vacant(new) = self.grids.entry(key) {
                new.insert(grids.remove(&key).map_or_else(|| Grid::upload(recorder, &volume.voxels, key), Ok)?);
            }
            self.palettes
                .insert(number, Palette::update(recorder, palettes.remove(&number), volume, &self.grids[&key])?);
        }
        self.seen = [scene.version(), list.epoch];
        Ok(())
    }

    fn prepare(
        &self,
        _: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        surfaces.list_computed(Geometry::Volume, pass, draws);
        Ok(())
    }

    fn medium(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        _: &SurfacePass,
        render_layer: i16,
    ) -> Result<Option<Medium>> {
        let inputs = placed::upload(
            recorder,
            surfaces,
            (&self.grids, &self.palettes),
            (Phase::Blended, render_layer..=render_layer),
        )?;
        Ok(inputs.map(|inputs| Medium { inputs, walk: Walk::Follows("drawables::volume::follow") }))
    }

    fn rasterise(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        (phase, render_layers): (Phase, RangeInclusive<i16>),
    ) -> Result<Option<StoredSamples>> {
        let entry = match (pass.purpose, phase) {
            (Purpose::Color, Phase::Blended) => return Ok(None),
            (Purpose::Color, Phase::Opaque) => "drawables::volume::solid::color_volumes",
            _ => "drawables::volume::solid::find_volumes",
        };
        let Some(mut own) = placed::upload(recorder, surfaces, (&self.grids, &self.palettes), (phase, render_layers))?
        else {
            return Ok(None);
        };
        let labels = match (pass.purpose, phase) {
            (Purpose::Depth, _) => ["", "", "depths of volumes alone"],
            (_, Phase::Opaque) => ["shaded volumes", "found volumes", "depths of volumes"],
            (_, Phase::Blended) => ["", "found blended volumes", "depths of blended volumes"],
        };
        let stored = pass.stored_samples(recorder, labels, surfaces.view.size());
        own.add(stored.outputs());
        let own = own.define("WITNESSES", pass.every_fragment).define("IDENTIFIES", pass.purpose == Purpose::Ids);
        for strip in pass.region.strips(recorder.gpu.rays_in_dispatch()) {
            let own = own.clone().bind("region", &recorder.uniform("region of volumes", &strip)?);
            let [width, height] = strip.size().map(|side| side.div_ceil(8));
            recorder.compute(
                "volumes",
                entry,
                &surfaces.inputs(pass, 0, &own),
                Workgroups::Grid([width, height, pass.samples]),
            )?;
        }
        Ok(Some(stored))
    }
}
