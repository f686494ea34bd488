//! Cuts polygons into triangles: a convex one as a fan, as other programs do, and any other by clipping ears.

use earcut::Earcut;
use glam::{DVec3, Vec3};

/// Keeps its memory from one polygon to the next.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<DVec3>,
    triangles: Vec<usize>,
}

impl Triangulator {
    /// Three places in `polygon` for each triangle, wound as the polygon is. Its indices must be within `positions`.
    pub fn cut(&mut self, positions: &[Vec3], polygon: &[u32]) -> &[usize] {
        let count = polygon.len();
        self.triangles.clear();
        if count > 3 {
            self.points.clear();
            self.points.extend(polygon.iter().map(|&index| positions[index as usize].as_dvec3()));
            self.clip_if_concave();
        }
        if self.triangles.is_empty() {
            self.triangles.extend((2..count).flat_map(|n| [0, n - 1, n]));
        }
        &self.triangles
    }

    fn clip_if_concave(&mut self) {
        let (points, count) = (&self.points, self.points.len());
        let area = |a: usize, b: usize, c: usize| (points[b] - points[a]).cross(points[c] - points[a]);
        let Some(normal) = (2..count).map(|n| area(0, n - 1, n)).sum::<DVec3>().try_normalize() else { return };
        if (0..count).all(|n| area(n, (n + 1) % count, (n + 2) % count).dot(normal) >= 0.0) {
            return;
        }
        let (across, up) = normal.any_orthonormal_pair();
        let flat = points.iter().map(|point| [point.dot(across), point.dot(up)]);
        self.earcut.earcut(flat, &[], &mut self.triangles);
        for [a, b, c] in self.triangles.as_chunks_mut().0 {
            if area(*a, *b, *c).dot(normal) < 0.0 {
                std::mem::swap(b, c);
            }
        }
    }
}
