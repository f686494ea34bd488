//! Weighted blended order-independent transparency (McGuire and Bavoil, 2013): a sample's colour is the mean of its
//! layers, weighted towards the near ones, and its coverage is exact.
//!
//! That takes eight sums: weighted colour, weight, added light and optical depth. Drawing twice into one target each,
//! and not once into two, lets every kind keep a single output.

use scumble_scene::internal::{Item, Phase};

use super::layer::Layer;
use super::uniform::BlendingUniform;
use crate::draws::{Role, UploadedScene};
use crate::error::Result;
use crate::gpu::{self, Inputs, Recorder};
use crate::view::{self, CLEAR, GpuView};

const ADD: wgpu::BlendComponent =
    wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
pub(super) const SUM: wgpu::BlendState = wgpu::BlendState { color: ADD, alpha: ADD };

pub(super) struct Sums {
    targets: Vec<wgpu::TextureView>,
}

impl Sums {
    pub(super) fn new(
        recorder: &mut Recorder<'_>,
        &UploadedScene { posed, list, shown, .. }: &UploadedScene<'_>,
        view: &GpuView<'_>,
        uniform: &mut BlendingUniform,
    ) -> Self {
        let projection = view.frame.clip_from_view;
        uniform.distance_terms = [-projection.z_axis.z, projection.w_axis.z];
        // Weights go by distance relative to this, so a scene looks the same at any scale.
        let items = shown.items(posed.scene, Phase::Blended);
        let sample = items.iter().step_by(items.len() / 16 + 1);
        let center =
            |item: &Item| posed.world_from_local(item.slot).transform_point3(posed.item_bounds(list, item).center());
        let distances: Vec<f64> = sample.map(|item| center(item).distance(view.frame.eye)).collect();
        uniform.typical_distance = ((distances.iter().sum::<f64>() / distances.len() as f64) as f32).max(1e-20);
        Self { targets: view::side_targets(recorder, "weighted sums", view.size(), view.samples(), 2) }
    }

    /// Each explicit order is summed and blended on its own, so that it keeps its rank above depth.
    pub(super) fn draw(&self, layer: &mut Layer<'_, '_>, uniform: BlendingUniform) -> Result<()> {
        let region = layer.surfaces.view.whole();
        let sums = Inputs::new().bind("color_sums", &self.targets[0]).bind("coverage_sums", &self.targets[1]);
        let mut orders: Vec<i32> = layer.draws.orders(layer.render_layer, Role::Blended).collect();
        orders.dedup();
        for order in orders {
            layer.targets.close(layer.recorder)?;
            for (sums_coverage, target) in (0..).zip(&self.targets) {
                BlendingUniform { sums_coverage, ..uniform }.upload(layer.recorder)?;
                layer.draw_aside(gpu::attachment(target, CLEAR), region, Some(order));
            }
            layer.resolve("passes::transparency::weighted_mean::take_mean", &sums, region)?;
            layer.composite();
        }
        Ok(())
    }
}
