//! The face that a plane leaves on a solid.
//!
//! Each triangle that the plane crosses gives a segment, directed so that the solid is on its left. Segments are chained
//! into loops, and what does not close is no solid's outline. Loops that turn left are filled, less those inside them
//! that turn right.

use glam::{DVec2, DVec3, DVec4};
use rustc_hash::FxHashMap;

/// The widest gap that is closed, as a share of the outline's size. Rounding opens the seams of many meshes.
const WIDEST_GAP: f64 = 1e-4;
/// More open chains than this are a surface in tatters, and are not searched for gaps.
const MAX_CHAINS: usize = 4096;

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

    /// The corners of the face's triangles, and its area.
    pub(super) fn fill(&self) -> (Vec<DVec3>, f64) {
        let mut loops: Vec<(f64, Vec<DVec2>)> =
            self.loops().into_iter().map(|points| (area(&points), points)).collect();
        loops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (holes, outers) = loops.split_at(loops.partition_point(|(area, _)| *area < 0.0));
        let mut faces: Vec<(Vec<DVec2>, Vec<u32>)> =
            outers.iter().map(|(_, points)| (points.clone(), Vec::new())).collect();
        let corner = |points: &[DVec2], pick: fn(DVec2, DVec2) -> DVec2| points.iter().copied().fold(points[0], pick);
        let boxes: Vec<[DVec2; 2]> =
            outers.iter().map(|(_, points)| [corner(points, DVec2::min), corner(points, DVec2::max)]).collect();
        for (hole_area, hole) in holes {
            // The smallest loop around it. A mesh that is inside out has none, and encloses nothing.
            let point = hole[0].midpoint(hole[1]);
            let around = |((area, outer), [min, max]): (&(f64, Vec<DVec2>), &[DVec2; 2])| {
                *area >= -hole_area && (point.cmpge(*min) & point.cmple(*max)).all() && encloses(outer, point)
            };
            if let Some((points, starts)) = outers.iter().zip(&boxes).position(around).map(|outer| &mut faces[outer]) {
                starts.push(points.len() as u32);
                points.extend(hole);
            }
        }

        let (mut cutter, mut indices, mut corners) = (earcut::Earcut::new(), Vec::new(), Vec::new());
        let in_space = |at: DVec2| self.axes[0] * at.x + self.axes[1] * at.y - self.plane.truncate() * self.plane.w;
        for (points, starts) in faces {
            cutter.earcut(points.iter().map(DVec2::to_array), &starts, &mut indices);
            corners.extend(indices.iter().map(|&index| in_space(points[index as usize])));
        }
        (corners, outers.iter().map(|(area, _)| area).sum())
    }

    fn loops(&self) -> Vec<Vec<DVec2>> {
        let key = |point: DVec2| (point + 0.0).to_array().map(f64::to_bits);
        let mut starting: FxHashMap<[u64; 2], Vec<DVec2>> = FxHashMap::default();
        self.segments.iter().for_each(|&[from, to]| starting.entry(key(from)).or_default().push(to));
        // Open chains are followed from their beginnings, so that each comes out in one piece.
        let ends: rustc_hash::FxHashSet<[u64; 2]> = self.segments.iter().map(|&[_, to]| key(to)).collect();
        let starts = self.segments.iter().map(|&[from, _]| from);
        let (mut loops, mut open) = (Vec::new(), Vec::new());
        for start in starts.clone().filter(|&start| !ends.contains(&key(start))).chain(starts) {
            let (mut chain, mut at) = (vec![start], start);
            while let Some(next) = starting.get_mut(&key(at)).and_then(Vec::pop) {
                chain.push(next);
                at = next;
                if at == start {
                    break;
                }
            }
            if chain.len() > 1 {
                if at == start { &mut loops } else { &mut open }.push(chain);
            }
        }

        let points = self.segments.as_flattened().iter().copied();
        let size = points.clone().fold(DVec2::MIN, DVec2::max) - points.fold(DVec2::MAX, DVec2::min);
        open.truncate(if open.len() > MAX_CHAINS { 0 } else { MAX_CHAINS });
        while let Some(mut chain) = open.pop() {
            let gap = |other: &Vec<DVec2>| other[0].distance(chain[chain.len() - 1]);
            let nearest = open.iter().map(gap).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            match nearest.filter(|&(_, width)| width <= WIDEST_GAP * size.length()) {
                Some((next, _)) => {
                    chain.extend(open.swap_remove(next));
                    open.push(chain);
                }
                None if gap(&chain) <= WIDEST_GAP * size.length() => loops.push(chain),
                None => {}
            }
        }
        loops
    }
}

fn sides(points: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Positive if the loop turns left.
fn area(points: &[DVec2]) -> f64 {
    sides(points).map(|(from, to)| (from - points[0]).perp_dot(to - points[0])).sum::<f64>() / 2.0
}

fn encloses(points: &[DVec2], point: DVec2) -> bool {
    let crosses = |&(from, to): &(DVec2, DVec2)| {
        (from.y > point.y) != (to.y > point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
    };
    sides(points).filter(crosses).count() % 2 == 1
}
