//! Weighted blended order-independent transparency (McGuire and Bavoil, 2013): a sample's colour is the mean of its
//! layers, weighted towards the near ones, and its coverage is exact.
//!
//! That takes eight sums: weighted colour, weight, added light and optical depth. Drawing twice into one target each,
//! and not once into two, lets every kind keep a single output.

use wgpu::ShaderStages;

use super::{Role, Stage, Step};
use crate::canvas::{self, CLEAR};
use crate::context::Context;
use crate::error::Result;
use crate::gpu::{self, Binding, Part, Recorder, wgsl};

pub(super) const DELIVERY: Part = wgsl!("weighted_sum.wgsl");

const ADD: wgpu::BlendComponent =
    wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
pub(super) const SUM: wgpu::BlendState = wgpu::BlendState { color: ADD, alpha: ADD };

pub(super) struct Sums {
    targets: Vec<wgpu::TextureView>,
}

impl Sums {
    pub(super) fn new(recorder: &mut Recorder<'_>, context: &Context<'_>, step: &mut Step) -> Self {
        let projection = context.frame.clip_from_view;
        step.distance_terms = [-projection.z_axis.z, projection.w_axis.z];
        // Weights go by distance relative to this, so a scene looks the same at any scale.
        let sample = context.list.blended.iter().step_by(context.list.blended.len() / 16 + 1);
        let distances: Vec<f64> = sample
            .map(|item| {
                let bounds = context.posed.item_bounds(context.list, item);
                context.posed.world_from_local(item.slot).transform_point3(bounds.center()).distance(context.frame.eye)
            })
            .collect();
        step.typical_distance = ((distances.iter().sum::<f64>() / distances.len() as f64) as f32).max(1e-20);
        Self { targets: canvas::targets_aside(recorder, context, "weighted sums", 2) }
    }

    /// Each explicit order is summed and blended on its own, so that it keeps its rank above depth.
    pub(super) fn draw(&self, stage: &mut Stage<'_, '_>, step: Step) -> Result<()> {
        let region = stage.context.whole_view();
        let mut orders: Vec<i32> = stage.draws.orders(stage.context, stage.render_layer, Role::Blended).collect();
        orders.dedup();
        for order in orders {
            stage.canvas.close();
            let mut bindings = Vec::new();
            for (number, target) in (0..).zip(&self.targets) {
                Step { sums_coverage: number, ..step }.upload(stage.recorder)?;
                stage.draw_aside(gpu::attachment(target, CLEAR), region, Some(order));
                bindings.push(Binding::texture(1 + number, ShaderStages::COMPUTE, target));
            }
            stage.resolve(&[wgsl!("weighted_mean.wgsl")], "take_mean", &bindings, region)?;
            stage.composite()?;
        }
        Ok(())
    }
}
