//! The face that a plane leaves on a solid.
//!
//! Each triangle that the plane crosses gives a segment, directed so that the solid is on its left. `loops.rs` joins
//! them. Loops that turn left are then filled, less those inside them that turn right.

use glam::{DVec2, DVec3, DVec4};

use super::loops::{self, Loop};

/// The segments in which a plane meets the triangles of one solid.
pub(super) struct Outline {
    /// Positive on the side that is removed, with a unit normal.
    plane: DVec4,
    /// Two directions in the plane, counter-clockwise seen from that side.
    axes: [DVec3; 2],
    segments: Vec<[DVec2; 2]>,
}

impl Outline {
    /// `None` if the plane has no direction.
    pub(super) fn new(plane: DVec4) -> Option<Self> {
        let normal = plane.truncate().try_normalize()?;
        let across = normal.any_orthonormal_vector();
        let plane = plane / plane.truncate().length();
        Some(Self { plane, axes: [across, normal.cross(across)], segments: Vec::new() })
    }

    /// Adds a mesh's segments, and returns whether it has any. What is within `slack` of the plane is not removed.
    pub(super) fn add(&mut self, positions: &[DVec3], indices: &[u32], slack: f64) -> bool {
        let heights: Vec<f64> = positions.iter().map(|position| self.plane.dot(position.extend(1.0)) - slack).collect();
        // Always from the end that is kept, so that both faces of an edge find the very same point.
        let crossing = |kept: usize, removed: usize| {
            let point = positions[kept].lerp(positions[removed], heights[kept] / (heights[kept] - heights[removed]));
            DVec2::from(self.axes.map(|axis| axis.dot(point)))
        };
        let before = self.segments.len();
        for corners in indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|corner| corner as usize);
            let crosses = |&(from, to): &(usize, usize)| heights[from] <= 0.0 && heights[to] > 0.0;
            let leaving = [(a, b), (b, c), (c, a)].into_iter().find(crosses);
            let returning = [(b, a), (c, b), (a, c)].into_iter().find(crosses);
            if let (Some(leaving), Some(returning)) = (leaving, returning) {
                let ends = [returning, leaving].map(|(kept, removed)| crossing(kept, removed));
                self.segments.extend((ends[0] != ends[1] && (ends[0] + ends[1]).is_finite()).then_some(ends));
            }
        }
        self.segments.len() > before
    }

    /// The corners of the face's triangles, each with the way out of the face, and its area. With `two_sided`, a mesh that is inside out is a solid too.
    pub(super) fn fill(&self, two_sided: bool) -> (Vec<[DVec3; 2]>, f64) {
        let (outers, holes): (Vec<Loop>, Vec<Loop>) =
            loops::find(&self.segments, two_sided).into_iter().partition(|found| !found.is_hole);
        let mut faces: Vec<(Vec<[DVec2; 2]>, Vec<u32>)> =
            outers.iter().map(|outer| (outer.with_ways_out().collect(), Vec::new())).collect();
        for hole in holes {
            // A hole with nothing around it is a room, which is seen from within and encloses nothing.
            if let Some(outer) = outers.iter().position(|outer| outer.surrounds(&hole)) {
                let (points, starts) = &mut faces[outer];
                starts.push(points.len() as u32);
                points.extend(hole.with_ways_out());
            }
        }

        let (mut cutter, mut indices, mut corners) = (earcut::Earcut::new(), Vec::new(), Vec::new());
        let in_plane = |at: DVec2| self.axes[0] * at.x + self.axes[1] * at.y;
        let in_space = |[at, way]: [DVec2; 2]| [in_plane(at) - self.plane.truncate() * self.plane.w, in_plane(way)];
        for (points, starts) in faces {
            cutter.earcut(points.iter().map(|[at, _]| at.to_array()), &starts, &mut indices);
            corners.extend(indices.iter().map(|&index| in_space(points[index as usize])));
        }
        (corners, outers.iter().map(|outer| outer.area).sum())
    }
}
