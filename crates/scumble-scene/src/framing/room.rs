//! Makes room in a framed picture for what is sized in pixels: labels, sprites, and wide lines and points.
//!
//! Such a thing takes the same share of the picture however far the camera backs away. So against each edge it is a line:
//! it reaches `start + growth * distance`, and the picture reaches `slope * distance`. For a parallel projection,
//! "distance" is the factor on the lens's height. Newton's method finds the least distance at which the picture is as wide
//! as the farthest lines of two opposite edges. Where nothing short of a speck of a scene would do, the widest labels are
//! left to run off the picture.

use std::collections::BTreeMap;

use glam::{DMat3, DVec2, DVec3};

use super::MARGIN;
use crate::camera::{Camera, Lens};
use crate::list::Item;
use crate::scene::{Ruler, Scene};

/// The scene shrinks by at most this factor for the sake of its labels.
const MOST_SHRINKING: f64 = 4.0;
/// The share of the margin that may be drawn into, so that thin lines and small points move no camera.
const SPARE_MARGIN: f64 = 0.5;
/// A camera that is off by less than this share of the picture stays where it is.
const TOLERANCE: f64 = 1e-6;
/// The right, top, left and bottom edges. Edge `n` lies across axis `n % 2`.
const OUTWARDS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];

#[derive(Debug, Clone, Copy)]
struct Line {
    start: f64,
    growth: f64,
}

impl Line {
    fn at(self, distance: f64) -> f64 {
        self.start + self.growth * distance
    }
}

/// The room that some content needs in the pictures of one lens, turned one way.
#[derive(Debug, Clone)]
pub(super) struct Room {
    camera: Camera,
    origin: DVec3,
    /// Of each edge, inside the margin.
    slopes: [f64; 4],
    /// What a logical pixel adds to a slope.
    per_pixel: DVec2,
    spare: DVec2,
    /// Of all the content, without what it has in pixels.
    reach: [f64; 4],
    labels: Vec<[Line; 4]>,
}

impl Room {
    /// `origin` is any point near the content.
    pub(super) fn new(camera: Camera, size: [u32; 2], scale_factor: f32, origin: DVec3) -> Self {
        let (scale, offset) = camera.projection.scale_and_offset(size);
        let (ahead, behind) = ((1.0 / MARGIN - offset) / scale, (1.0 / MARGIN + offset) / scale);
        let pixels = DVec2::from(size.map(|side| f64::from(side.max(1))));
        Self {
            camera,
            origin,
            slopes: [ahead.x, ahead.y, behind.x, behind.y],
            per_pixel: 2.0 * f64::from(scale_factor) / (scale * pixels),
            spare: SPARE_MARGIN * (1.0 - 1.0 / MARGIN) / scale,
            reach: [f64::NEG_INFINITY; 4],
            labels: Vec::new(),
        }
    }

    /// Adds items as the scene has them now.
    pub(super) fn add(&mut self, scene: &Scene, items: &[&[Item]]) {
        let ruler = Ruler::new(scene, self.origin, Some(self.axes()));
        let normals = self.normals([0.0; 4]);
        let reach = ruler.reach(items, normals);
        self.reach = std::array::from_fn(|edge| self.reach[edge].max(reach[edge]));

        // Items that overhang alike, as instances do, are measured together.
        let list = scene.render_list();
        let mut groups = BTreeMap::<[u64; 4], Vec<Item>>::new();
        for item in items.iter().copied().flatten().filter(|item| list.state(item).geometry.exceeds_bounds()) {
            let pixels = ruler.overhangs(item, normals);
            let growths =
                [0, 1, 2, 3].map(|edge| (pixels[edge] * self.per_pixel[edge % 2] - self.spare[edge % 2]).max(0.0));
            if growths != [0.0; 4] {
                groups.entry(growths.map(f64::to_bits)).or_default().push(*item);
            }
        }
        for (growths, items) in groups {
            let growths = growths.map(f64::from_bits);
            let starts = ruler.reach(&[&items], self.normals(growths));
            self.labels.push(std::array::from_fn(|edge| Line { start: starts[edge], growth: growths[edge] }));
        }
    }

    /// The camera, which frames the content without its labels, moved back and aside as far as they need.
    pub(super) fn make(&self, mut camera: Camera) -> Camera {
        if !self.reach.iter().all(|reach| reach.is_finite()) {
            return camera;
        }
        let mut eye = self.axes().transpose() * (camera.position - self.origin);
        let before = match (self.camera.projection.lens, camera.projection.lens) {
            (Lens::Orthographic { height: own }, Lens::Orthographic { height }) => f64::from(height) / f64::from(own),
            _ => eye.z,
        };
        let axes = [0, 1].map(|axis| self.along(axis, before));
        let distance = axes[0].distance.max(axes[1].distance);
        let across = DVec2::from([0, 1].map(|axis| axes[axis].middle(distance, eye[axis])));
        let moved = (across - eye.truncate()).abs() / DVec2::from(axes.each_ref().map(Span::slope));
        if moved.max_element().max(distance - before) <= TOLERANCE * before.abs() {
            return camera;
        }
        match &mut camera.projection.lens {
            Lens::Orthographic { height } => *height = (f64::from(*height) * distance / before) as f32,
            _ => eye.z = distance,
        }
        camera.position = self.origin + self.axes() * across.extend(eye.z);
        camera
    }

    /// Fits one axis, with as many labels as it can hold, the narrowest first.
    fn along(&self, axis: usize, distance: f64) -> Span {
        let edges = [axis, axis + 2];
        let mut lines = vec![edges.map(|edge| Line { start: self.reach[edge], growth: 0.0 })];
        lines.extend(self.labels.iter().map(|label| edges.map(|edge| label[edge])));
        lines.sort_by(|a, b| (a[0].growth + a[1].growth).total_cmp(&(b[0].growth + b[1].growth)));
        let mut span = Span { slopes: edges.map(|edge| self.slopes[edge]), lines, distance };

        span.distance = span.least_distance(1, f64::INFINITY).unwrap_or(distance);
        let most = span.distance + (MOST_SHRINKING - 1.0) * span.distance.abs();
        let counts: Vec<usize> = (1..=span.lines.len()).collect();
        let held = counts.partition_point(|&count| span.least_distance(count, most).is_some()).max(1);
        span.distance = span.least_distance(held, most).unwrap_or(span.distance);
        span.lines.truncate(held);
        span
    }

    fn axes(&self) -> DMat3 {
        DMat3::from_quat(self.camera.rotation.normalize())
    }

    /// The normals of the planes through the eye that lie this far inside each edge.
    fn normals(&self, growths: [f64; 4]) -> [DVec3; 4] {
        std::array::from_fn(|edge| {
            let slope = if self.camera.projection.is_orthographic() { 0.0 } else { self.slopes[edge] - growths[edge] };
            self.axes() * OUTWARDS[edge].extend(slope)
        })
    }
}

/// The content between two opposite edges.
struct Span {
    slopes: [f64; 2],
    lines: Vec<[Line; 2]>,
    distance: f64,
}

impl Span {
    fn slope(&self) -> f64 {
        self.slopes[0] + self.slopes[1]
    }

    /// Of the first `count` lines, those that reach farthest towards each edge.
    fn outermost(&self, count: usize, distance: f64) -> [Line; 2] {
        let farther = |a: Line, b: Line| if b.at(distance) > a.at(distance) { b } else { a };
        [0, 1].map(|side| self.lines[..count].iter().map(|pair| pair[side]).fold(self.lines[0][side], farther))
    }

    /// The least distance, from the present one up to `most`, at which the first `count` lines fit.
    fn least_distance(&self, count: usize, most: f64) -> Option<f64> {
        let mut distance = self.distance;
        // Each step ends on a later piece of a convex polyline, so there are few.
        while distance <= most {
            let [high, low] = self.outermost(count, distance);
            let room = self.slope() - high.growth - low.growth;
            let needed = (high.start + low.start) / room;
            if room <= 0.0 {
                return (high.start + low.start <= room * distance).then_some(distance);
            } else if needed > distance {
                distance = needed;
            } else {
                return Some(distance);
            }
        }
        None
    }

    /// Where the eye belongs along the axis. It stays as near to `eye` as it can unless a label is outermost.
    fn middle(&self, distance: f64, eye: f64) -> f64 {
        let [high, low] = self.outermost(self.lines.len(), distance);
        let least = high.at(distance) - self.slopes[0] * distance;
        let most = self.slopes[1] * distance - low.at(distance);
        if high.growth + low.growth > 0.0 { least.midpoint(most) } else { eye.max(least).min(most) }
    }
}
