//! Paths of lines, Béziers and arcs.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use kurbo::{BezPath, PathEl, Point, Shape};

use super::{LARGEST, Rect};

/// How far an arc's Béziers may stray from it, as a fraction of its radius.
const ARC_TOLERANCE: f64 = 1e-5;

/// Which points a path encloses where it crosses itself or has several contours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FillRule {
    /// Those that it winds around more often one way than the other.
    #[default]
    NonZero,
    /// Those that it winds around an odd number of times.
    EvenOdd,
}

#[derive(Debug, PartialEq)]
struct Curves {
    curves: BezPath,
    bounds: Rect,
    in_range: bool,
}

/// Contours in a node's XY plane. Clones are cheap, and share one copy on the GPU.
///
/// ```
/// use scumble_scene::Path;
///
/// let built = Path::builder().move_to([0.0, 0.0]).line_to([1.0, 0.0]).quad_to([1.0, 1.0], [0.0, 1.0]).close().build();
/// assert_eq!(built, "M 0 0 h 1 Q 1 1 0 1 Z".parse()?);
/// # Ok::<(), scumble_scene::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Path(Arc<Curves>);

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Path {
    /// Starts a path with no contours.
    pub fn builder() -> PathBuilder {
        PathBuilder::default()
    }

    /// A rectangle of this width and height, centred on the origin.
    pub fn rect(size: impl Into<DVec2>) -> Self {
        let half = size.into() / 2.0;
        Self::polygon(Rect { min: -half, max: half }.corners())
    }

    /// A centred rectangle whose corners have this radius, or the largest that fits.
    pub fn rounded_rect(size: impl Into<DVec2>, radius: f64) -> Self {
        let half = size.into().abs() / 2.0;
        let radius = radius.clamp(0.0, f64::MAX).min(half.min_element());
        let centers = Rect { min: radius - half, max: half - radius }.corners();
        let corners = (2..).zip(centers).map(|(quarter, center)| (center, f64::from(quarter) * TAU / 4.0));
        corners
            .fold(Self::builder(), |path, (center, start)| path.arc(center, radius, start, TAU / 4.0))
            .close()
            .build()
    }

    /// A circle around the origin.
    pub fn circle(radius: f64) -> Self {
        Self::ellipse([radius; 2])
    }

    /// An ellipse around the origin, with these radii along X and Y.
    pub fn ellipse(radii: impl Into<DVec2>) -> Self {
        let circle = Self::builder().arc(DVec2::ZERO, 1.0, 0.0, TAU).close().build();
        circle.transformed(DAffine2::from_scale(radii.into()))
    }

    /// Straight lines through the points.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        points.into_iter().fold(Self::builder(), PathBuilder::line_to).build()
    }

    /// Straight lines through the points, and back to the first.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        points.into_iter().fold(Self::builder(), PathBuilder::line_to).close().build()
    }

    /// The path with every point transformed.
    #[must_use]
    pub fn transformed(&self, transform: DAffine2) -> Self {
        Self::new(kurbo::Affine::new(transform.to_cols_array()) * self.curves())
    }

    /// The path's elements.
    pub(crate) fn curves(&self) -> &BezPath {
        &self.0.curves
    }

    /// The smallest rectangle around it.
    pub(crate) fn bounds(&self) -> Rect {
        self.0.bounds
    }

    /// A number that its clones share, and no other path has while one of them lives.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn new(curves: BezPath) -> Self {
        let fits = |points: &[Point]| points.iter().all(|p| p.x.abs() <= LARGEST && p.y.abs() <= LARGEST);
        let in_range = curves.iter().all(|element| match element {
            PathEl::MoveTo(a) | PathEl::LineTo(a) => fits(&[a]),
            PathEl::QuadTo(a, b) => fits(&[a, b]),
            PathEl::CurveTo(a, b, c) => fits(&[a, b, c]),
            PathEl::ClosePath => true,
        });
        let kurbo::Rect { x0, y0, x1, y1 } = if in_range { curves.bounding_box() } else { kurbo::Rect::ZERO };
        Self(Arc::new(Curves { curves, bounds: Rect { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) }, in_range }))
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        if self.0.in_range {
            Ok(())
        } else {
            Err(format!("a path's coordinates must be finite and within ±{LARGEST:e}"))
        }
    }
}

/// Draws a [`Path`] piece by piece, as a pen would. A first piece with no [`move_to`](Self::move_to) before it starts
/// at its own first point.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct PathBuilder {
    curves: BezPath,
    /// Where the contour in progress began.
    start: DVec2,
    pub(super) pen: DVec2,
}

fn point(at: DVec2) -> Point {
    Point::new(at.x, at.y)
}

impl PathBuilder {
    /// Starts a new contour.
    pub fn move_to(mut self, to: impl Into<DVec2>) -> Self {
        self.start = to.into();
        self.pen = self.start;
        self.curves.move_to(point(self.pen));
        self
    }

    /// Adds a straight line.
    pub fn line_to(self, to: impl Into<DVec2>) -> Self {
        let to = to.into();
        if self.curves.elements().is_empty() { self.move_to(to) } else { self.add(to, PathEl::LineTo(point(to)), to) }
    }

    /// Adds a quadratic Bézier.
    pub fn quad_to(self, control: impl Into<DVec2>, to: impl Into<DVec2>) -> Self {
        let (control, to) = (control.into(), to.into());
        self.add(control, PathEl::QuadTo(point(control), point(to)), to)
    }

    /// Adds a cubic Bézier.
    pub fn cubic_to(self, first: impl Into<DVec2>, second: impl Into<DVec2>, to: impl Into<DVec2>) -> Self {
        let (first, to) = (first.into(), to.into());
        self.add(first, PathEl::CurveTo(point(first), point(second.into()), point(to)), to)
    }

    /// Adds a line to the start of a circular arc, and the arc. Angles are in radians, anticlockwise from +X, and the
    /// sweep is at most one turn either way.
    pub fn arc(self, center: impl Into<DVec2>, radius: f64, start_angle: f64, sweep: f64) -> Self {
        let center = center.into();
        let arc = kurbo::Arc::new(point(center), (radius, radius), start_angle, sweep.clamp(-TAU, TAU), 0.0);
        self.line_to(center + DVec2::from_angle(start_angle) * radius).follow(arc)
    }

    /// Adds an elliptical arc, as SVG's `A` does. `rotation` turns the ellipse, in radians. Of the four arcs that reach
    /// `to`, it takes one of more than half a turn if `large`, and one that runs from +X to +Y if `anticlockwise`.
    pub fn arc_to(
        self,
        radii: impl Into<DVec2>,
        rotation: f64,
        large: bool,
        anticlockwise: bool,
        to: impl Into<DVec2>,
    ) -> Self {
        let (radii, to) = (radii.into().abs(), to.into());
        // kurbo takes radii below a fixed length for zero, so it is given the arc at unit size.
        let (from, unit) = (self.pen, self.pen.distance(to));
        let arc = kurbo::SvgArc {
            from: Point::ZERO,
            to: point((to - from) / unit),
            radii: point(radii / unit).to_vec2(),
            x_rotation: rotation,
            large_arc: large,
            sweep: anticlockwise,
        };
        let regular = (radii / unit).is_finite() && rotation.is_finite() && unit.is_finite();
        let Some(mut arc) = regular.then(|| kurbo::Arc::from_svg_arc(&arc)).flatten() else { return self.line_to(to) };
        (arc.center, arc.radii) = (point(from) + arc.center.to_vec2() * unit, arc.radii * unit);
        self.follow(arc).ending_at(to)
    }

    /// Joins the contour to its start.
    pub fn close(mut self) -> Self {
        if self.curves.elements().last().is_some_and(|last| *last != PathEl::ClosePath) {
            // An arc that comes full circle misses by a rounding error, which would be a line with joins of its own.
            let (start, size) = (self.start, self.start.abs().max_element());
            if self.pen.distance(start) <= 1e-12 * size {
                self = self.ending_at(start);
            }
            self.curves.close_path();
            self.pen = start;
        }
        self
    }

    /// The finished path.
    pub fn build(self) -> Path {
        Path::new(self.curves)
    }

    fn add(mut self, first: DVec2, element: PathEl, to: DVec2) -> Self {
        let pen = self.pen;
        match self.curves.elements().last() {
            None => self = self.move_to(first),
            Some(PathEl::ClosePath) => self = self.move_to(pen),
            Some(_) => {}
        }
        self.curves.push(element);
        self.pen = to;
        self
    }

    fn follow(mut self, arc: kurbo::Arc) -> Self {
        let (pen, tolerance) = (self.pen, ARC_TOLERANCE * arc.radii.x.abs().max(arc.radii.y.abs()));
        if !(tolerance.is_normal() && arc.sweep_angle.is_finite()) {
            // What is not finite must show in the path, so that a scene refuses it.
            return if (tolerance + arc.sweep_angle).is_finite() { self } else { self.line_to(DVec2::NAN) };
        }
        for element in arc.append_iter(tolerance) {
            let to = element.end_point().map_or(pen, |to| DVec2::new(to.x, to.y));
            self = self.add(pen, element, to);
        }
        self
    }

    /// Moves the end of a last cubic.
    fn ending_at(mut self, to: DVec2) -> Self {
        if let Some(PathEl::CurveTo(_, _, end)) = self.curves.elements_mut().last_mut() {
            (*end, self.pen) = (point(to), to);
        }
        self
    }
}
