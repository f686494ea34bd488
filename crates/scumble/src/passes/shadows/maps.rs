//! An array of shadow maps, which remembers what each one shows.

use scumble_scene::View;
use scumble_scene::internal::{Frame, Revision};
use wgpu::{TextureUsages, TextureViewDimension};

use crate::error::{Error, Result};
use crate::gpu::{self, Gpu, Recorder};
use crate::view::DEPTH_FORMAT;

/// Enough for all maps at the default resolution of cascades.
const LARGEST_ARRAY: u64 = 2 << 30;

/// The view from a light that one map shows.
pub(crate) struct MapView {
    pub(crate) view: View,
    pub(crate) frame: Frame,
}

struct Map {
    /// One, or with glass three.
    layers: Vec<wgpu::TextureView>,
    /// What was last drawn into it.
    holds: Option<(Revision, View)>,
}

#[derive(Default)]
pub(super) struct MapArray {
    whole: Option<wgpu::TextureView>,
    maps: Vec<Map>,
}

impl MapArray {
    /// Whether some maps fit with so many layers each.
    pub(super) fn has_room(gpu: &Gpu, views: &[MapView], layers: u32) -> bool {
        let (side, count) = (views.iter().map(|map| map.view.size[0]).max().unwrap_or(1), views.len() as u32 * layers);
        count <= gpu.limits.max_texture_array_layers && 4 * u64::from(side).pow(2) * u64::from(count) <= LARGEST_ARRAY
    }

    /// Has `draw` fill each map that does not show its view of this revision already, and returns the array. With no
    /// revision, nothing is kept.
    pub(super) fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        revision: Option<Revision>,
        (views, layers): (Vec<MapView>, u32),
        mut draw: impl FnMut(&mut Recorder<'_>, &MapView, &[wgpu::TextureView]) -> Result<()>,
    ) -> Result<&wgpu::TextureView> {
        let side = views.iter().map(|map| map.view.size[0]).max().unwrap_or(1);
        let fits = |whole: &wgpu::TextureView| {
            whole.texture().width() == side
                && self.maps.len() >= views.len()
                && self.maps[0].layers.len() == layers as usize
        };
        if !self.whole.as_ref().is_some_and(|whole| views.is_empty() || fits(whole)) {
            *self = Self::new(recorder.gpu, side, views.len().max(1) as u32, layers)?;
        }
        for (map, wanted) in self.maps.iter_mut().zip(views) {
            if !map.holds.take().is_some_and(|(seen, view)| Some(seen) == revision && view == wanted.view) {
                draw(recorder, &wanted, &map.layers)?;
            }
            map.holds = revision.map(|revision| (revision, wanted.view));
        }
        Ok(self.whole.as_ref().expect("it was made above"))
    }

    fn new(gpu: &Gpu, side: u32, maps: u32, layers: u32) -> Result<Self> {
        Error::check_limit(
            "a shadow map",
            side.into(),
            gpu.limits.max_texture_dimension_2d.into(),
            "texels to a side",
        )?;
        let count = maps * layers;
        let bytes = 4 * u64::from(side).pow(2) * u64::from(count);
        Error::check_limit("the array of shadow maps", bytes, LARGEST_ARRAY, "bytes")?;

        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let mut descriptor = gpu::describe_texture("shadow maps", [side; 2], DEPTH_FORMAT, usage);
        descriptor.size.depth_or_array_layers = count;
        let texture = gpu.device.create_texture(&descriptor);
        let view = |dimension, base_array_layer, count| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer,
                array_layer_count: Some(count),
                ..Default::default()
            })
        };
        let layers_of =
            |map: u32| (0..layers).map(|layer| view(TextureViewDimension::D2, map * layers + layer, 1)).collect();
        let maps = (0..maps).map(|map| Map { layers: layers_of(map), holds: None });
        Ok(Self { maps: maps.collect(), whole: Some(view(TextureViewDimension::D2Array, 0, count)) })
    }
}
