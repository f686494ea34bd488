//! Culls a cloud by its chunks. Scans list their points as they were swept, so a chunk is a small part of the scene.

use std::ops::Range;

use glam::{DMat4, DVec2, DVec4, UVec2};
use scumble_scene::internal::methods::*;
use scumble_scene::{Points, Size};

use crate::draws::UploadedScene;
use crate::gpu::{Region, extend_runs};
use crate::view::GpuView;

/// In pixels, for the least size of a point and for rounding.
const MARGIN: f64 = 2.0;

/// The runs of a slot's points that may touch a region.
pub(super) fn in_view(
    scene: &UploadedScene<'_>,
    (view, region): (&GpuView<'_>, Region),
    slot: u32,
    points: &Points,
) -> Vec<Range<u32>> {
    let (frame, size) = (&view.frame, UVec2::from(view.size()).as_dvec2());
    let relative = scene.relative_from_local(slot, frame.eye);
    let rows = ((frame.clip_from_view * frame.view_from_world).as_dmat4() * DMat4::from(relative)).transpose();

    // How far a point reaches beyond its centre, in pixels and in clip space.
    let diameter = scene.posed.scene.overrides_at(slot).point_size.unwrap_or(points.size);
    let radius = f64::from(diameter.value()) * f64::from(points.vertices.largest_size()) / 2.0;
    let scale = (0..3).map(|axis| relative.matrix3.col(axis).length()).fold(0.0, f64::max);
    let (pixels, reach) = match diameter {
        Size::Pixels(_) => (MARGIN + radius * f64::from(view.settings.scale_factor), DVec2::ZERO),
        _ => (MARGIN, radius * scale * f64::from(frame.clip_from_view.y_axis.y.abs()) * size.y / size),
    };
    let [low, high] = [(region.min, -pixels), (region.max, pixels)]
        .map(|(at, more)| 2.0 * (UVec2::from(at).as_dvec2() + more) / size - 1.0);
    let planes = [
        rows.x_axis - low.x * rows.w_axis + DVec4::W * reach.x,
        high.x * rows.w_axis - rows.x_axis + DVec4::W * reach.x,
        -rows.y_axis - low.y * rows.w_axis + DVec4::W * reach.y,
        high.y * rows.w_axis + rows.y_axis + DVec4::W * reach.y,
    ];

    let (mut runs, mut first) = (Vec::new(), 0);
    for chunk in points.vertices.chunks() {
        let (center, half) = (chunk.bounds.center().extend(1.0), chunk.bounds.size() / 2.0);
        // Shaders place points in single precision.
        let is_outside = |plane: &DVec4| {
            plane.dot(center) + plane.truncate().abs().dot(half) < -1e-6 * plane.abs().dot(center.abs())
        };
        if !(view.settings.culling && planes.iter().any(is_outside)) {
            extend_runs(&mut runs, first..first + chunk.count);
        }
        first += chunk.count;
    }
    runs
}
