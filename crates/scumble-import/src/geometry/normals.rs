//! Normals with a crease angle, or with smoothing groups.
//!
//! A corner's normal is the mean of the triangles that meet at its position and lean less than the crease angle from
//! its own. Each counts by its angle there, so the result does not depend on how polygons were cut into triangles.

use glam::Vec3;
use rayon::prelude::*;
use scumble_scene::Mesh;

use super::{per_vertex, weld};
use crate::limits::Budget;

/// Where more triangles than this meet, an even sample stands for them, which keeps the time linear.
const MAX_NEIGHBOURS: usize = 128;

/// Which triangles a triangle is smooth with. They are always those with the same value.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Smoothing {
    /// Those within the crease angle.
    #[default]
    Crease,
    /// Those too that share a vertex with it, at any angle.
    Group(u32),
    /// As in a group, but the group is the one flat polygon of this number.
    Polygon(u32),
}

/// Gives a mesh of triangles a normal wherever it has none, or one with no direction.
pub(crate) fn complete(mesh: &mut Mesh, crease_angle: f32, budget: &Budget) {
    if !mesh.normals.is_empty() && mesh.normals.iter().all(|normal| normal.try_normalize().is_some()) {
        return;
    }
    let given = |corner: usize| mesh.normals.get(mesh.indices[corner] as usize).copied().unwrap_or_default();
    let corners = of_corners(mesh, given, &[], crease_angle, budget);
    mesh.normals = per_vertex(mesh, &corners);
}

/// A normal for each index of a mesh of triangles: the one that is `given` for it, if that has a direction. `smoothing`
/// has a value for each triangle, or is empty.
pub(crate) fn of_corners(
    mesh: &Mesh,
    given: impl Fn(usize) -> Vec3 + Sync,
    smoothing: &[Smoothing],
    crease_angle: f32,
    budget: &Budget,
) -> Vec<Vec3> {
    let triangles = mesh.indices.as_chunks().0.par_iter().with_min_len(4096);
    let triangles: Vec<_> = triangles.map(|corners| measure(corners.map(|i| mesh.positions[i as usize]))).collect();

    // The corners at place `p` are `meeting[starts[p]..starts[p + 1]]`.
    let (places, place_of) = weld(mesh.positions.iter().copied());
    let place = |corner: usize| place_of[mesh.indices[corner] as usize] as usize;
    let mut starts = vec![0; places.len() + 1];
    (0..mesh.indices.len()).for_each(|corner| starts[place(corner)] += 1);
    (1..starts.len()).for_each(|p| starts[p] += starts[p - 1]);
    let mut meeting = vec![0; mesh.indices.len()];
    for corner in 0..mesh.indices.len() {
        starts[place(corner)] -= 1;
        meeting[starts[place(corner)]] = corner;
    }

    // The slack keeps edges of exactly the crease angle, as a twelve-sided prism has, all on the smooth side.
    let least_cosine = (crease_angle + 2e-3).min(std::f32::consts::PI).cos();
    let smoothing_at = |corner: usize| smoothing.get(corner / 3).copied().unwrap_or_default();
    let make = |corner: usize| {
        if budget.is_cancelled() {
            return Vec3::Y;
        }
        let (own, group) = (triangles[corner / 3].0, smoothing_at(corner));
        let around = &meeting[starts[place(corner)]..starts[place(corner) + 1]];
        let (mut gentle, mut sharp) = (Vec3::ZERO, Vec3::ZERO);
        for &other in around.iter().step_by(around.len().div_ceil(MAX_NEIGHBOURS)) {
            let (normal, angles) = &triangles[other / 3];
            if smoothing_at(other) != group {
                continue;
            }
            if normal.dot(own) >= least_cosine {
                gentle += normal * angles[other % 3];
            } else if group != Smoothing::Crease && mesh.indices[other] == mesh.indices[corner] {
                sharp += normal * angles[other % 3];
            }
        }
        // The two sides of a sheet may be in one group, and would cancel.
        let sum = if (gentle + sharp).dot(own) > 1e-3 { gentle + sharp } else { gentle };
        sum.normalize_or(own.normalize_or(Vec3::Y))
    };
    let normal = |corner: usize| given(corner).try_normalize().unwrap_or_else(|| make(corner));
    (0..mesh.indices.len()).into_par_iter().with_min_len(4096).map(normal).collect()
}

/// A triangle's normal and its angles; all zero if it has no area.
fn measure(corners: [Vec3; 3]) -> (Vec3, [f32; 3]) {
    let edges = [0, 1, 2].map(|n| (corners[(n + 1) % 3].as_dvec3() - corners[n].as_dvec3()).normalize_or_zero());
    match edges[0].cross(edges[1]).try_normalize() {
        Some(normal) => (normal.as_vec3(), [0, 1, 2].map(|n| (-edges[n].dot(edges[(n + 2) % 3]) as f32).acos())),
        None => (Vec3::ZERO, [0.0; 3]),
    }
}
