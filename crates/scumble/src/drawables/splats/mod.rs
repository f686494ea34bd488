//! Gaussian splats. Those of all nodes in a render layer are one medium, which leads the walk along each ray.
//!
//! 1. `project.wesl` puts each splat on the screen, with its colour from this side.
//! 2. A radix sort orders those that show from near to far.
//! 3. `bins.wesl` splits that order among up to 255 bins of the view, in memory that no view can overflow.
//! 4. In `tiles.wesl`, a workgroup for each 16 × 16 pixels picks its splats from its bin, and each pixel visits them in order:
//!    for its colour in `color.wesl`, or for its id in `ids.wesl`.

mod pages;
mod sorted;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use scumble_scene::Content;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Geometry, Phase, Posed};

use crate::draws::{DrawList, Drawable, Medium, Purpose, SurfacePass, Surfaces, Walk};
use crate::error::Result;
use crate::gpu::{Recorder, Workgroups};
use crate::gpu_scene::GpuScene;
use crate::view::StoredSamples;
use pages::Pages;
use sorted::TILE;

const ENTRY: &str = "drawables::splats::tiles::visit_tiles";

/// By the identity of their splats.
#[derive(Default)]
pub(crate) struct SplatClouds(FxHashMap<[usize; 2], Pages>);

impl Drawable for SplatClouds {
    fn upload(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>, _: &mut GpuScene) -> Result<()> {
        let contents = posed.scene.render_list().media.iter().map(|(_, &slot)| posed.scene.content_at(slot));
        let shown = contents
            .filter_map(|content| if let Content::Splats(it) = content { Some((it.identity(), it)) } else { None });
        let shown = FxHashMap::from_iter(shown);
        self.0.retain(|identity, _| shown.contains_key(identity));
        for (identity, splats) in shown {
            if let std::collections::hash_map::Entry::Vacant(new) = self.0.entry(identity) {
                new.insert(Pages::upload(recorder, splats)?);
            }
        }
        Ok(())
    }

    fn prepare(
        &self,
        _: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        surfaces.list_computed(Geometry::Splats, pass, draws);
        Ok(())
    }

    fn medium(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        render_layer: i16,
    ) -> Result<Option<Medium>> {
        let sorted = sorted::prepare(recorder, surfaces, pass, &self.0, render_layer..=render_layer)?;
        let walk = Walk::Leads { entry: ENTRY, tile: TILE };
        Ok(sorted.map(|inputs| Medium { inputs: inputs.define("visitor", "drawables::splats::color"), walk }))
    }

    fn rasterise(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        (phase, render_layers): (Phase, RangeInclusive<i16>),
    ) -> Result<Option<StoredSamples>> {
        if (phase, pass.purpose) != (Phase::Blended, Purpose::Ids) {
            return Ok(None);
        }
        let Some(mut own) = sorted::prepare(recorder, surfaces, pass, &self.0, render_layers)? else { return Ok(None) };
        let stored = pass.stored_samples(recorder, ["", "found splats", "depths of splats"], surfaces.view.size());
        own.add(stored.outputs().define("visitor", "drawables::splats::ids").define("WITNESSES", pass.every_fragment));
        let [columns, rows] = [0, 1].map(|axis| pass.region.max[axis].div_ceil(TILE) - pass.region.min[axis] / TILE);
        recorder.compute(
            "find splats",
            ENTRY,
            &surfaces.inputs(pass, 0, &own),
            Workgroups::Grid([columns, rows, 1]),
        )?;
        Ok(Some(stored))
    }
}
