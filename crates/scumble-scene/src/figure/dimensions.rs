//! Dimensions. Their arrows and numbers keep their size and stay level, and a number moves to where it can be read.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

use super::sketch::{Mark, Sketch};
use crate::circle::Circle;
use crate::dimension::Dimension;
use crate::vector::Rect;
use crate::view::View;

/// In ems: an arrowhead's length, the radius of an angle's arc, and the room around a number.
const ARROW: f64 = 0.8;
const ARC: f64 = 3.0;
const GAP: f64 = 0.35;
/// Of a whole circle.
const SIDES: u32 = 96;

struct Drafter<'a> {
    sketch: &'a mut Sketch,
    view: &'a View,
    /// The boxes of the numbers so far.
    taken: Vec<Rect>,
}

pub(super) fn draw(sketch: &mut Sketch, view: &View) {
    let mut drafter = Drafter { sketch, view, taken: Vec::new() };
    for dimension in &view.guides.dimensions {
        let place = match *dimension {
            Dimension::Distance(ends) => drafter.span(ends),
            Dimension::Angle(points) => drafter.angle(points),
            Dimension::Diameter(circle) => drafter.diameter(circle),
        };
        if let Some((beside, outwards)) = place {
            drafter.number(dimension.text(view.guides.unit.as_ref()), beside, outwards);
        }
    }
}

impl Drafter<'_> {
    fn project(&self, point: DVec3) -> Option<DVec2> {
        let at = self.view.camera.project(point, self.view.size)?.0 / self.sketch.scale_factor;
        at.is_finite().then_some(DVec2::new(at.x, self.sketch.size.y - at.y))
    }

    /// Draws what shows of a segment, and returns its ends.
    fn line(&mut self, [from, to]: [DVec3; 2]) -> Option<[DVec2; 2]> {
        let camera = &self.view.camera;
        let depth = |point: DVec3| (point - camera.position).dot(camera.forward());
        let in_front = |own: DVec3, other: DVec3| {
            let share = (1e-3 * depth(other) - depth(own)) / (depth(other) - depth(own));
            self.project(own).or_else(|| self.project(other).and_then(|_| self.project(own.lerp(other, share))))
        };
        let (from, to) = (in_front(from, to)?, in_front(to, from)?);

        let way = DVec2::select(to.cmpeq(from), DVec2::splat(1e-12), to - from);
        let [low, high] = [-from / way, (self.sketch.size - from) / way];
        let (start, end) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
        let ends = (start <= end).then(|| [from.lerp(to, start), from.lerp(to, end)])?;
        self.sketch.line(ends);
        Some(ends)
    }

    fn arrowhead(&mut self, tip: DVec2, way: DVec2) {
        let length = ARROW * self.sketch.em;
        let [left, right] = [-0.22, 0.22].map(|side| tip - (way + way.perp() * side) * length);
        self.sketch.marks.push(Mark::Arrowhead([tip, left, right]));
    }

    /// Each of these returns the point that its number goes beside, and the way from there.
    fn span(&mut self, ends: [DVec3; 2]) -> Option<(DVec2, DVec2)> {
        let (shown @ [from, to], em) = (self.line(ends)?, self.sketch.em);
        let way = (to - from).normalize_or(DVec2::X);
        // Arrows that have no room point inwards from outside.
        let is_short = from.distance(to) < 2.5 * ARROW * em;
        for ((end, at), outwards) in ends.into_iter().zip(shown).zip([-way, way]) {
            if self.project(end).is_some_and(|own| own.distance(at) < 0.5) {
                self.sketch.line([-0.4, 0.4].map(|side| at + way.perp() * side * em));
                self.arrowhead(at, if is_short { -outwards } else { outwards });
                if is_short {
                    self.sketch.line([at, at + outwards * 2.0 * ARROW * em]);
                }
            }
        }
        Some((from.midpoint(to), way.perp() * way.x.signum()))
    }

    fn diameter(&mut self, Circle { center, normal, radius }: Circle) -> Option<(DVec2, DVec2)> {
        let (normal, camera) = (normal.normalize(), &self.view.camera);
        // The diameter that lies across the view shows at its full length.
        let level = (camera.rotation.normalize() * DVec3::X).reject_from_normalized(normal).normalize_or(DVec3::X);
        let across = normal.cross(camera.forward());
        let spoke = radius * if across.length() > 0.2 { across.normalize() } else { level };
        let on_rim =
            |side: u32| center + DQuat::from_axis_angle(normal, TAU * f64::from(side) / f64::from(SIDES)) * spoke;
        for side in 0..SIDES {
            self.line([on_rim(side), on_rim(side + 1)]);
        }
        self.span([center - spoke, center + spoke])
    }

    fn angle(&mut self, [from, vertex, to]: [DVec3; 3]) -> Option<(DVec2, DVec2)> {
        let arms = [from, to].map(|end| self.line([vertex, end]));
        let (at, depth) = self.view.camera.project(vertex, self.view.size)?;
        let aside = at + DVec2::X * ARC * self.sketch.em * self.sketch.scale_factor;
        let radius = self.view.camera.unproject(aside, depth, self.view.size).distance(vertex);
        let [first, last] = [(from - vertex).try_normalize()?, (to - vertex).try_normalize()?];
        let (turn, steps) = (DQuat::from_rotation_arc(first, last), SIDES / 4);
        let on_arc =
            |step: u32| vertex + DQuat::IDENTITY.slerp(turn, f64::from(step) / f64::from(steps)) * first * radius;
        for step in 0..steps {
            self.line([on_arc(step), on_arc(step + 1)]);
        }
        let middle = self.project(on_arc(steps / 2)).filter(|_| arms.iter().any(Option::is_some))?;
        Some((middle, (middle - self.project(vertex)?).normalize_or(DVec2::Y)))
    }

    /// Writes it on either side of a point, as near as it can be within the view and clear of the others.
    fn number(&mut self, text: String, beside: DVec2, outwards: DVec2) {
        let half = self.sketch.measure(&text) / 2.0 + GAP * self.sketch.em / 2.0;
        let nearest = half.dot(outwards.abs()) + GAP * self.sketch.em / 2.0;
        let place = |step: u32| {
            let side = if step.is_multiple_of(2) { 1.0 } else { -1.0 };
            let wanted = beside + outwards * side * nearest + DVec2::Y * side * 2.0 * half.y * f64::from(step / 2);
            let center = wanted.min(self.sketch.size - half).max(half);
            Rect { min: center - half, max: center + half }
        };
        let is_free = |own: &Rect| {
            self.taken.iter().all(|other| own.max.min(other.max).cmple(own.min.max(other.min) + 0.01).any())
        };
        let (step, rect) =
            (0..16).map(|step| (step, place(step))).find(|(_, own)| is_free(own)).unwrap_or((0, place(0)));
        if step > 1 {
            self.sketch.line([beside, beside.clamp(rect.min, rect.max)]);
        }
        self.sketch.label(text, rect.center(), [0.5; 2], 0.0);
        self.taken.push(rect);
    }
}
