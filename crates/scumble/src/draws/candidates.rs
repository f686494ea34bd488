//! Chooses the draw states whose small instances go to the software rasteriser.
//!
//! The choice depends on the render list alone, so that culling, batching and the camera cannot change the picture.

use std::collections::BTreeMap;

use scumble_scene::internal::{Blend, DrawState, Geometry, Phase, Tally};
use scumble_scene::{OpaqueSort, View};

use super::scene::UploadedScene;
use super::visibility::NEEDED;
use crate::gpu::Gpu;
use crate::settings::RasterPath;

/// With fewer instances or triangles than these, a state costs the hardware less than its shading pass would cost.
const LEAST_INSTANCES: u64 = 512;
const LEAST_TRIANGLES: u64 = 100_000;
/// Ranks must fit 32 bits, with room to round up to whole workgroups.
const MAX_TRIANGLES: u64 = 4_000_000_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Candidates {
    /// Ascending.
    states: Vec<u32>,
    /// There is one visibility buffer, and the render layer with the most triangles gets it.
    pub(crate) render_layer: i16,
    /// The texture sets of the states, each once.
    pub(crate) texture_sets: Vec<u32>,
}

/// What needs a test for each pixel, a vertex that is costly to work out three times, or a bias, stays with the hardware.
fn can_rasterise(state: &DrawState) -> bool {
    state.geometry == Geometry::Mesh { deformed: false }
        && state.blend == Blend::Opaque
        && state.depth_bias == (0, 0)
        && !state.clipped
}

impl Candidates {
    pub(crate) fn find(gpu: &Gpu, scene: &UploadedScene<'_>, view: &View, phase: Phase) -> Self {
        let (list, path) = (scene.list, gpu.settings.raster_path);
        let in_order = phase == Phase::Blended || view.opaque_sort == OpaqueSort::Submission;
        if in_order || path == RasterPath::Hardware || !gpu.features.contains(NEEDED) {
            return Self::default();
        }
        let worthwhile = |instances, triangles| instances >= LEAST_INSTANCES && triangles >= LEAST_TRIANGLES;
        let mut layers: BTreeMap<i16, (u64, Vec<u32>)> = BTreeMap::new();
        for (&(render_layer, state), &Tally { items: instances, triangles }) in &list.batches.tallies {
            if !can_rasterise(scene.state(state)) {
                continue;
            }
            let (sum, states) = layers.entry(render_layer).or_default();
            if (path == RasterPath::Compute || worthwhile(instances, triangles)) && *sum + triangles <= MAX_TRIANGLES {
                *sum += triangles;
                states.push(state);
            }
        }
        let (render_layer, (_, states)) = layers.into_iter().max_by_key(|(_, (sum, _))| *sum).unwrap_or_default();
        let mut texture_sets: Vec<u32> = states.iter().map(|&state| list.states[state as usize].textures).collect();
        texture_sets.sort_unstable();
        texture_sets.dedup();
        Self { states, render_layer, texture_sets }
    }

    pub(crate) fn include(&self, render_layer: i16, state: u32) -> bool {
        render_layer == self.render_layer && self.states.binary_search(&state).is_ok()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.states.is_empty()
    }
}
