//! Cuts polygons into triangles: a convex one as a fan, as other programs do, and any other by clipping ears.
//!
//! A polygon of n corners always gives n − 2 triangles, however bent, tangled or thin it is.

use glam::{DVec2, DVec3, Vec3};

use super::ears;
use crate::error::Result;

/// Keeps its memory from one polygon to the next.
#[derive(Default)]
pub(crate) struct Triangulator {
    points: Vec<DVec3>,
    triangles: Vec<usize>,
}

impl Triangulator {
    /// Three places in `polygon` for each triangle, wound as the polygon is. Its indices must be within `positions`.
    pub fn cut(&mut self, positions: &[Vec3], polygon: &[u32]) -> Result<&[usize]> {
        if polygon.len() == 3 {
            return Ok(&[0, 1, 2]);
        }
        self.points.clear();
        self.points.extend(polygon.iter().map(|&index| positions[index as usize].as_dvec3()));
        self.triangles.clear();
        match outline_if_concave(&self.points) {
            Some(outline) => ears::clip(&outline, &mut self.triangles)?,
            None => self.triangles.extend((2..polygon.len()).flat_map(|n| [0, n - 1, n])),
        }
        Ok(&self.triangles)
    }
}

/// The polygon as seen from its front, unless it is convex or has no front.
fn outline_if_concave(points: &[DVec3]) -> Option<Vec<DVec2>> {
    let count = points.len();
    let area = |a: usize, b: usize, c: usize| (points[b] - points[a]).cross(points[c] - points[a]);
    let normal = (2..count).map(|n| area(0, n - 1, n)).sum::<DVec3>().try_normalize()?;
    // A corner that does not turn is not convex: it may be one half of a concave corner that is listed twice.
    if (0..count).all(|n| area(n, (n + 1) % count, (n + 2) % count).dot(normal) > 0.0) {
        return None;
    }
    let across = normal.any_orthonormal_vector();
    let up = normal.cross(across);
    Some(points.iter().map(|point| DVec2::new(point.dot(across), point.dot(up))).collect())
}
