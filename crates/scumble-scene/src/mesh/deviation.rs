//! Measures how far simplifying has moved a patch of triangles.

use glam::Vec3;

/// A triangle, ready to measure distances from.
struct Facet {
    corners: [Vec3; 3],
    /// A unit vector, or zero.
    normal: Vec3,
    /// Across each edge, in its plane.
    inwards: [Vec3; 3],
}

impl Facet {
    fn new(corners @ [a, b, c]: [Vec3; 3]) -> Self {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        Self { corners, normal, inwards: [b - a, c - b, a - c].map(|along| normal.cross(along)) }
    }

    /// The square of the distance from its plane.
    fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.corners[0]).powi(2)
    }

    fn is_under(&self, point: Vec3) -> bool {
        (0..3).all(|i| self.inwards[i].dot(point - self.corners[i]) > 0.0)
    }

    /// The square of a point's distance, or `limit` if that is less.
    fn distance(&self, point: Vec3, limit: f32) -> f32 {
        let height = self.height(point);
        if height >= limit || self.is_under(point) {
            return height.min(limit);
        }
        let to_edge = |i: usize| {
            let (start, along) = (self.corners[i], self.corners[(i + 1) % 3] - self.corners[i]);
            let share = (along.dot(point - start) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            point.distance_squared(start + along * share)
        };
        (0..3).map(to_edge).fold(limit, f32::min)
    }
}

/// The triangles around each vertex.
struct Fans {
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl Fans {
    fn new(vertices: usize, triangles: &[[u32; 3]]) -> Self {
        let mut starts = vec![0; vertices + 1];
        for &vertex in triangles.as_flattened() {
            starts[vertex as usize] += 1;
        }
        for vertex in 0..vertices {
            starts[vertex + 1] += starts[vertex];
        }
        let mut around = vec![0; 3 * triangles.len()];
        for (corner, &vertex) in (0..).zip(triangles.as_flattened()) {
            starts[vertex as usize] -= 1;
            around[starts[vertex as usize] as usize] = corner / 3;
        }
        Self { starts, triangles: around }
    }

    fn of(&self, vertex: u32) -> &[u32] {
        &self.triangles[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }
}

/// The greatest distance of a vertex of `all` triangles from the `kept` ones, or `least` if that is more.
pub(super) fn farthest_vertex(positions: &[Vec3], all: &[[u32; 3]], kept: &[[u32; 3]], least: f32) -> f32 {
    let facets = Vec::from_iter(kept.iter().map(|corners| Facet::new(corners.map(|it| positions[it as usize]))));
    let fans = Fans::new(positions.len(), kept);
    let mut most = least * least;

    // Nearly every vertex lies over a triangle around one of its old neighbours, which bounds its distance.
    let is_kept = |vertex: usize| !fans.of(vertex as u32).is_empty();
    let mut bounds = Vec::from_iter((0..positions.len()).map(|it| if is_kept(it) { 0.0 } else { f32::INFINITY }));
    let edges = || all.iter().flat_map(|&[a, b, c]| [(a as usize, b), (b as usize, c), (c as usize, a)]);
    let around = |neighbour: u32| fans.of(neighbour).iter().map(|&triangle| &facets[triangle as usize]);
    edges().for_each(|(vertex, neighbour)| {
        if bounds[vertex].is_infinite()
            && let Some(facet) = around(neighbour).find(|facet| facet.is_under(positions[vertex]))
        {
            bounds[vertex] = facet.height(positions[vertex]);
        }
    });
    edges().for_each(|(vertex, neighbour)| {
        if bounds[vertex].is_infinite() {
            bounds[vertex] = around(neighbour).fold(f32::INFINITY, |least, it| it.distance(positions[vertex], least));
        }
    });

    // Only those whose bounds are the greatest need their true distances.
    let mut doubtful = Vec::from_iter(bounds.into_iter().zip(positions).filter(|&(bound, _)| bound > most));
    doubtful.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let boxes =
        Vec::from_iter(facets.iter().map(|&Facet { corners: [a, b, c], .. }| (a.min(b).min(c), a.max(b).max(c))));
    for (mut nearest, &point) in doubtful {
        for (facet, &(min, max)) in facets.iter().zip(&boxes) {
            if nearest <= most {
                break;
            }
            if point.distance_squared(point.max(min).min(max)) < nearest {
                nearest = facet.distance(point, nearest);
            }
        }
        most = most.max(nearest);
    }
    most.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_vertex_is_measured_from_the_nearest_face_or_edge() {
        let (all, kept) = ([[0, 1, 3], [1, 2, 3], [2, 0, 3]], [[0, 1, 2]]);
        let error =
            |peak: [f32; 3], least| farthest_vertex(&[Vec3::ZERO, Vec3::X, Vec3::Y, peak.into()], &all, &kept, least);
        assert_eq!(
            [error([0.25, 0.25, 2.0], 0.0), error([0.5, -3.0, 4.0], 0.0), error([0.2, 0.2, 1.0], 7.0)],
            [2.0, 5.0, 7.0]
        );
    }
}
