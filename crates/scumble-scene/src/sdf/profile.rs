//! Flat outlines to extrude or revolve. Each is a polygon, of as little as one point, with a rounding.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec2;

use super::size_fault;

/// A flat region in the XY plane, for [`Sdf::extrude`](crate::Sdf::extrude) and [`Sdf::revolve`](crate::Sdf::revolve).
#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    points: Arc<[Vec2]>,
    rounding: f32,
    fault: Option<Arc<str>>,
}

impl Profile {
    /// The most points in a polygon.
    pub const MAX_POINTS: usize = 512;

    /// A disc about the origin.
    pub fn circle(radius: f32) -> Self {
        Self::of([Vec2::ZERO], size_fault("a circle's radius", [radius])).round(radius)
    }

    /// A rectangle about the origin.
    pub fn rectangle(size: impl Into<Vec2>) -> Self {
        let size = size.into();
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|corner| size * Vec2::from(corner));
        Self::of(corners, size_fault("a rectangle's size", size.to_array()))
    }

    /// A closed polygon, wound either way. Where it crosses itself, the even-odd rule says what is inside.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
        let fault = count_fault(points.len());
        Self::of(points, fault)
    }

    /// A polygon with equal sides, whose corners are `radius` from the origin. One points up.
    pub fn regular(sides: u32, radius: f32) -> Self {
        Self::around(sides as usize, [radius; 2])
    }

    /// A star whose tips are `outer_radius` from the origin, and whose notches `inner_radius`. One tip points up.
    pub fn star(tips: u32, outer_radius: f32, inner_radius: f32) -> Self {
        Self::around((tips as usize).saturating_mul(2), [outer_radius, inner_radius])
    }

    /// Grows the profile by `radius` all round, which rounds its outer corners.
    #[must_use]
    pub fn round(self, radius: f32) -> Self {
        let fault = self.fault.or(size_fault("a profile's rounding", [radius]).map(Into::into));
        Self { rounding: self.rounding + radius, fault, ..self }
    }

    /// Moves the profile.
    #[must_use]
    pub fn translated(self, offset: impl Into<Vec2>) -> Self {
        let offset = offset.into();
        Self { points: self.points.iter().map(|&point| point + offset).collect(), ..self }
    }

    /// The corners, and how far the region extends beyond them.
    pub(crate) fn parts(&self) -> (&[Vec2], f32) {
        (&self.points, self.rounding)
    }

    fn of(points: impl Into<Arc<[Vec2]>>, fault: Option<String>) -> Self {
        Self { points: points.into(), rounding: 0.0, fault: fault.map(Into::into) }
    }

    /// Corners at equal angles, at each of two radii in turn.
    fn around(count: usize, radii: [f32; 2]) -> Self {
        let corner = |i: usize| Vec2::from_angle(TAU * i as f32 / count as f32).perp() * radii[i % 2];
        let points: Vec<Vec2> = (0..count.min(Self::MAX_POINTS)).map(corner).collect();
        Self::of(points, count_fault(count).or(size_fault("a polygon's radius", radii)))
    }

    pub(super) fn fault(&self) -> Option<Arc<str>> {
        let finite = self.points.iter().all(|point| point.is_finite());
        self.fault.clone().or((!finite).then(|| "a profile's points must be finite".into()))
    }

    pub(super) fn corners(&self) -> (Vec2, Vec2) {
        let (min, max) = self.points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        (min - self.rounding, max + self.rounding)
    }

    /// The signed distance. An edge on the axis of a revolved profile lies within the solid, and so is no surface.
    pub(super) fn distance(&self, point: Vec2, revolved: bool) -> f32 {
        let (mut nearest, mut inside) = (1e30_f32, false);
        for (&from, &to) in self.points.iter().zip(self.points.iter().cycle().skip(1)) {
            let (edge, offset) = (to - from, point - from);
            if !(revolved && self.points.len() > 1 && from.x == 0.0 && to.x == 0.0) {
                let along = (offset.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0);
                nearest = nearest.min((offset - edge * along).length_squared());
            }
            inside ^= (from.y > point.y) != (to.y > point.y) && edge.perp_dot(offset) * edge.y > 0.0;
        }
        nearest.sqrt() * if inside { -1.0 } else { 1.0 } - self.rounding
    }
}

fn count_fault(count: usize) -> Option<String> {
    let most = Profile::MAX_POINTS;
    (!(3..=most).contains(&count)).then(|| format!("a polygon has 3 to {most} corners, not {count}"))
}
