//! The scale bar.

use glam::{DVec2, DVec3};

use super::sketch::{LINE, Sketch};
use super::ticks;
use crate::dimension::Unit;
use crate::guides::ScaleBar;
use crate::view::View;

const METRES: [(f64, &str); 5] = [(1e3, "km"), (1.0, "m"), (1e-3, "mm"), (1e-6, "µm"), (1e-9, "nm")];

/// Draws a bar that is true at the depth of a point, unless that is behind the camera.
pub(super) fn draw(sketch: &mut Sketch, view: &View, bar: &ScaleBar, point: DVec3) {
    let depth = (point - view.camera.position).dot(view.camera.forward());
    let middle = sketch.size * sketch.scale_factor / 2.0;
    let [left, right] = [-0.5, 0.5].map(|x| view.camera.unproject(middle + DVec2::X * x, depth, view.size));
    let pixel = left.distance(right) * sketch.scale_factor;
    if !(pixel.is_normal() && (depth > 0.0 || view.camera.projection.is_orthographic())) {
        return;
    }
    let own = view.guides.unit.clone().unwrap_or(Unit::new("m", 1.0));
    let metre = METRES.into_iter().find(|(_, name)| *name == own.name).map(|(metres, _)| own.length / metres);
    let length = ticks::round_up(0.09 * sketch.size.x * pixel / own.length) * own.length;
    let (unit, name) = metre.map_or((own.length, &own.name[..]), |metre| {
        let (metres, name) = METRES.into_iter().find(|(unit, _)| length >= 0.999 * unit * metre).unwrap_or(METRES[4]);
        (metres * metre, name)
    });
    let (em, width) = (sketch.em, length / pixel);
    let corner = sketch.snapped(sketch.corner_for(DVec2::new(width, (0.5 + LINE) * em), bar.anchor));
    let top = sketch.snapped(corner + DVec2::Y * 0.25 * em).y;
    sketch.patch(corner, DVec2::new(corner.x + width, top), vec![sketch.ink], DVec2::X);
    let text = format!("{} {name}", ticks::written(length / unit, length / unit));
    sketch.label(text.trim_end(), corner + DVec2::new(width / 2.0, 0.5 * em), [0.5, 0.0], 0.0);
}
