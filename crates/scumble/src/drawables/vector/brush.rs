//! Colours and gradients, in the blend space that they are painted in.
//!
//! A gradient's rows are its matrix, then its offset with the number of its stops and its spread, then its shape, then
//! two for each stop: the colour, and the offset. The matrix takes an outline's coordinates to those in which a linear
//! gradient runs from 0 to 1 along x, and a radial one starts at the origin.

use glam::{DAffine2, DMat2, DVec2};
use scumble_scene::{Color, Gradient, GradientKind, GradientSpread, Paint};

use crate::gpu_scene::art::Heap;
use crate::gpu_scene::{Row, floats};

/// `RADIAL` in `brush.wesl`.
const RADIAL: u32 = 4;

pub(super) fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn row_of(color: Color, srgb: bool) -> Row {
    let [r, g, b] = [color.r, color.g, color.b].map(|value| value.clamp(0.0, 65504.0));
    let [r, g, b] = if srgb { [r, g, b].map(encode_srgb) } else { [r, g, b] };
    floats([r, g, b, color.a.clamp(0.0, 1.0)])
}

/// A paint's colour, and the address of its gradient or 0.
pub(super) fn add(heap: &mut Heap, paint: &Paint, local_from_outline: DAffine2, srgb: bool) -> (Row, u32) {
    match paint {
        Paint::Color(color) => (row_of(*color, srgb), 0),
        Paint::Gradient(gradient) => {
            // As in SVG, one with no extent is its last colour.
            let last = gradient.stops.last().map_or(Color::TRANSPARENT, |&(_, color)| color);
            (row_of(last, srgb), rows_of(gradient, local_from_outline, srgb).map_or(0, |rows| heap.add(&rows)))
        }
        _ => unreachable!("every paint is listed"),
    }
}

fn rows_of(gradient: &Gradient, local_from_outline: DAffine2, srgb: bool) -> Option<Vec<Row>> {
    let (origin, axis, shape, kind) = match gradient.kind {
        GradientKind::Linear { from, to } => (from, to - from, [0.0; 4], 0),
        GradientKind::Radial { focus, focus_radius, center, radius } => {
            let unit = radius.max(focus_radius);
            let shape = [center.x - focus.x, center.y - focus.y, focus_radius, radius - focus_radius];
            (focus, DVec2::X * unit, shape.map(|length| (length / unit) as f32), RADIAL)
        }
        _ => unreachable!("every kind of gradient is listed"),
    };
    let local_from_unit =
        gradient.transform * DAffine2::from_mat2_translation(DMat2::from_cols(axis, axis.perp()), origin);
    let linear = local_from_unit.matrix2.try_inverse()?;
    let matrix = (linear * local_from_outline.matrix2).as_mat2();
    let offset = (linear * (local_from_outline.translation - local_from_unit.translation)).as_vec2();
    let spread = match gradient.spread {
        GradientSpread::Repeat => 1,
        GradientSpread::Reflect => 2,
        _ => 0,
    };
    let head = [offset.x.to_bits(), offset.y.to_bits(), gradient.stops.len() as u32, kind | spread];
    let mut rows = vec![floats(matrix.to_cols_array()), head, floats(shape)];
    let mut reached = 0.0;
    for &(offset, color) in &gradient.stops {
        reached = offset.clamp(reached, 1.0);
        rows.extend([row_of(color, srgb), floats([reached; 4])]);
    }
    (matrix.is_finite() && offset.is_finite()).then_some(rows)
}
