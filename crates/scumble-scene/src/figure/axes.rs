//! Axes along the edges of a box. They lie on its outline in the picture, so nothing in the box is ever in front of them.

use glam::{DVec2, DVec3};

use super::sketch::Sketch;
use super::ticks;
use crate::bounds::Aabb;
use crate::guides::TickedAxes;
use crate::vector::Rect;
use crate::view::View;

/// The pieces that an axis is drawn in, as a lens may bend it.
const PIECES: usize = 16;

/// An edge of the box, and the direction in the picture that leads away from the box.
struct Edge {
    ends: [DVec3; 2],
    on_screen: [DVec2; 2],
    outwards: DVec2,
}

pub(super) fn draw(sketch: &mut Sketch, view: &View, axes: &TickedAxes, bounds: Aabb) {
    let (height, scale_factor) = (sketch.size.y, sketch.scale_factor);
    let project = |point: DVec3| {
        let (pixel, _) = view.camera.project(point, view.size)?;
        Some(DVec2::new(pixel.x / scale_factor, height - pixel.y / scale_factor))
            .filter(|it| it.abs().max_element() < 1e6)
    };
    // From within the box, or too near to it, it has no outline.
    let Some(corners) = bounds.corners().into_iter().map(project).collect::<Option<Vec<DVec2>>>() else { return };
    let mut taken = Vec::new();
    for axis in 0..3 {
        let starts = bounds.corners().into_iter().filter(|corner| corner[axis] == bounds.min[axis]);
        let edges = starts.map(|start| [start, start + DVec3::AXES[axis] * bounds.size()[axis]]).flat_map(|ends| {
            let on_screen = ends.map(|end| project(end).unwrap_or_default());
            let normal = (on_screen[1] - on_screen[0]).perp().normalize_or_zero();
            [normal, -normal].map(|outwards| Edge { ends, on_screen, outwards })
        });
        let is_outside =
            |edge: &Edge| corners.iter().all(|&corner| (corner - edge.on_screen[0]).dot(edge.outwards) < 0.5);
        let is_long = |edge: &Edge| edge.on_screen[0].distance(edge.on_screen[1]) > 3.0 * sketch.em;
        // Axes are read below a figure, and at its left.
        let preference = |edge: &Edge| -edge.outwards.dot(DVec2::new(0.3, 1.0));
        let best = edges
            .filter(|edge| is_long(edge) && is_outside(edge))
            .max_by(|a, b| preference(a).total_cmp(&preference(b)));
        if let Some(edge) = best {
            draw_axis(sketch, (axes, axis), &edge, &project, &mut taken);
        }
    }
}

/// A label that would overlap one of those that have `taken` their places is left out.
fn draw_axis(
    sketch: &mut Sketch,
    (axes, axis): (&TickedAxes, usize),
    Edge { ends, on_screen, outwards }: &Edge,
    project: &dyn Fn(DVec3) -> Option<DVec2>,
    taken: &mut Vec<Rect>,
) {
    let (em, span) = (sketch.em, on_screen[1] - on_screen[0]);
    let at = |share: f64| project(ends[0].lerp(ends[1], share)).unwrap_or(on_screen[0] + span * share);
    let is_square = span.abs().min_element() < 1e-3 * span.length();
    let sharp = |sketch: &Sketch, point| if is_square { sketch.snapped(point) } else { point };
    sketch.line(Vec::from_iter((0..=PIECES).map(|piece| sharp(sketch, at(piece as f64 / PIECES as f64)))));

    let range = ends.map(|end| end[axis] * axes.scale);
    let widest = |ticks: &[ticks::Tick]| {
        ticks
            .iter()
            .filter_map(|(_, text)| text.as_deref())
            .map(|text| sketch.measure(text))
            .fold(DVec2::ZERO, DVec2::max)
    };
    // Labels are clear of each other once they are apart along either side of the screen.
    let spacing = ((widest(&ticks::linear(range, 5.0)) + em) / span.normalize().abs()).min_element().max(3.0 * em);
    let ticks = ticks::linear(range, span.length() / spacing);
    let depth = widest(&ticks).dot(outwards.abs());
    for (value, text) in ticks {
        let foot = sharp(sketch, at((value - range[0]) / (range[1] - range[0])));
        sketch.line([foot, foot + outwards * 0.4 * em]);
        let (text, size) =
            text.map(|text| (sketch.measure(&text), text)).map(|(size, text)| (text, size)).unwrap_or_default();
        let center = foot + outwards * (0.6 * em + size.dot(outwards.abs()) / 2.0);
        let rect = Rect { min: center - size / 2.0, max: center + size / 2.0 };
        if taken.iter().all(|other| other.intersection(rect).is_empty()) {
            taken.push(rect);
            sketch.label(text, center, [0.5, 0.5], 0.0);
        }
    }

    let reading =
        if span.x < -0.2 * span.length() || (span.x < 0.2 * span.length() && span.y < 0.0) { -span } else { span };
    let title = &axes.titles[axis];
    let angle = if title.chars().count() > 2 { reading.to_angle() } else { 0.0 };
    sketch.label(title, at(0.5) + outwards * (1.5 * em + depth), [0.5, 0.5], angle);
}
