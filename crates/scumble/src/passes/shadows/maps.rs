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
pub(super) struct MapView {
    pub(super) view: View,
    pub(super) frame: Frame,
}

struct Map {
    target: wgpu::TextureView,
    /// What was last drawn into it.
    holds: Option<(Revision, View)>,
}

#[derive(Default)]
pub(super) struct MapArray {
    whole: Option<wgpu::TextureView>,
    maps: Vec<Map>,
}

impl MapArray {
    /// Has `draw` fill each map that does not show its view of this revision already, and returns the array. With no
    /// revision, nothing is kept.
    pub(super) fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        revision: Option<Revision>,
        views: Vec<MapView>,
        mut draw: impl FnMut(&mut Recorder<'_>, &MapView, &wgpu::TextureView) -> Result<()>,
    ) -> Result<&wgpu::TextureView> {
        let side = views.iter().map(|map| map.view.size[0]).max().unwrap_or(1);
        let fits = |whole: &wgpu::TextureView| whole.texture().width() == side && self.maps.len() >= views.len();
        if !self.whole.as_ref().is_some_and(|whole| views.is_empty() || fits(whole)) {
            *self = Self::new(recorder.gpu, side, views.len().max(1) as u32)?;
        }
        for (map, wanted) in self.maps.iter_mut().zip(views) {
            if !map.holds.take().is_some_and(|(seen, view)| Some(seen) == revision && view == wanted.view) {
                draw(recorder, &wanted, &map.target)?;
            }
            map.holds = revision.map(|revision| (revision, wanted.view));
        }
        Ok(self.whole.as_ref().expect("it was made above"))
    }

    fn new(gpu: &Gpu, side: u32, count: u32) -> Result<Self> {
        Error::check_limit(
            "a shadow map",
            side.into(),
            gpu.limits.max_texture_dimension_2d.into(),
            "texels to a side",
        )?;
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
        let maps = (0..count).map(|layer| Map { target: view(TextureViewDimension::D2, layer, 1), holds: None });
        Ok(Self { maps: maps.collect(), whole: Some(view(TextureViewDimension::D2Array, 0, count)) })
    }
}
