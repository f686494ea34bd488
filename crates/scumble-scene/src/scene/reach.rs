//! How far the posed geometry reaches in given directions, which is all that framing needs to know.
//!
//! An item's box bounds its reach from both sides. A first pass finds what is reached for certain, and only the few
//! items whose boxes go beyond that have their vertices visited.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::queries::collapses;
use super::{Deformation, Posed, Scene, StepPose};
use crate::list::{Geometry, Item};
use crate::marks::{MarkSource, Marks};
use crate::mesh::Mesh;
use crate::node::Content;
use crate::style::Size;

/// After this many vertices, which only a heap of large meshes needs, boxes stand in for the rest.
const MAX_VERTICES: usize = 1 << 25;

impl Scene {
    /// For each direction, the greatest dot product with a drawn point, measured from `origin`.
    pub(crate) fn reach<const N: usize>(&self, origin: DVec3, directions: [DVec3; N]) -> [f64; N] {
        let (list, posed) = (self.render_list(), self.posed(StepPose::Interpolated));
        let nowhere = [f64::NEG_INFINITY; N];
        let max = |a: [f64; N], b: [f64; N]| std::array::from_fn(|n| a[n].max(b[n]));
        let placement = |item: &Item| {
            let world = posed.world_from_local(item.slot);
            DAffine3 { translation: world.translation - origin, ..world }
        };
        // The nearest (-1) or farthest (1) corner of an item's box, in each direction.
        let of_box = |item: &Item, side: f64| {
            let (world, bounds) = (placement(item), posed.item_bounds(list, item));
            if collapses(&world.matrix3) || bounds.transformed(&world).is_empty() {
                return nowhere;
            }
            let (center, half) = (world.transform_point3(bounds.center()), bounds.size() * (side / 2.0));
            directions.map(|to| center.dot(to) + (world.matrix3.transpose() * to).abs().dot(half))
        };
        let beyond = |item: &Item, reached: &[f64; N]| of_box(item, 1.0).iter().zip(reached).any(|(a, b)| a > b);

        let (mut reached, mut visited) = (nowhere, 0);
        let chunks: Vec<_> = [&list.opaque, &list.blended].into_iter().flat_map(|items| items.chunks(8192)).collect();
        let certain = |items: &&[Item]| items.iter().map(|item| of_box(item, -1.0)).fold(nowhere, max);
        if chunks.len() > 2 {
            reached = chunks.par_iter().map(certain).reduce(|| nowhere, max);
        } else {
            reached = chunks.iter().map(certain).fold(reached, max);
        }
        for item in chunks.into_iter().flatten() {
            if !beyond(item, &reached) {
                continue;
            }
            let mesh = posed.mesh_of(item);
            let positions = mesh.map(|(mesh, _)| &mesh.positions[..]).or_else(|| posed.thin_marks_of(item));
            let Some(positions) = positions.filter(|_| visited < MAX_VERTICES) else {
                reached = max(reached, of_box(item, 1.0));
                continue;
            };
            visited += positions.len();
            let world = placement(item);
            for (vertex, position) in positions.iter().enumerate() {
                let point = match mesh {
                    Some((mesh, Some(deformation))) => deformation.position(mesh, vertex),
                    _ => position.as_dvec3(),
                };
                if point.is_finite() {
                    let point = world.transform_point3(point);
                    reached = max(reached, directions.map(|to| point.dot(to)));
                }
            }
        }
        reached
    }
}

impl Posed<'_> {
    /// The vertices of lines or points that are sized in pixels, and so reach no farther than those.
    fn thin_marks_of(&self, item: &Item) -> Option<&[Vec3]> {
        match self.scene.content_at(item.slot) {
            Content::Points(points) if matches!(points.size, Size::Pixels(_)) => Some(points.vertices.positions()),
            Content::Lines(lines) if matches!(lines.width, Size::Pixels(_)) => Some(lines.vertices().positions()),
            _ => None,
        }
    }

    fn mesh_of(&self, item: &Item) -> Option<(&Mesh, Option<&Deformation>)> {
        let deformed = match self.scene.render_list().state(item).geometry {
            Geometry::Mesh { deformed, .. } => deformed,
            Geometry::Marks(Marks { source: MarkSource::Mesh { deformed }, .. }) => deformed,
            _ => return None,
        };
        let deformation =
            self.deformation_index(item.slot).filter(|_| deformed).map(|index| &self.deformations()[index]);
        Some((&self.scene.meshes.at(item.mesh)?.value.mesh, deformation))
    }
}

impl Deformation {
    /// Where a vertex is once it is morphed and skinned, in the node's coordinates.
    pub fn position(&self, mesh: &Mesh, vertex: usize) -> DVec3 {
        let offsets = mesh.morph_targets.iter().zip(&self.weights);
        let offsets = offsets.filter_map(|(target, weight)| Some(*target.positions.get(vertex)? * *weight));
        let morphed = offsets.fold(mesh.positions[vertex], |position, offset| position + offset).as_dvec3();

        let sets = mesh.joints.len() / mesh.positions.len();
        let own = vertex * sets..(vertex + 1) * sets;
        let influences = mesh.joints[own.clone()].as_flattened().iter().zip(mesh.weights[own].as_flattened());
        // The weights add up to 1, or else are all 0.
        let pull = |(&joint, &weight): (&u16, &f32)| {
            Some((self.joints.get(usize::from(joint))?.transform_point3(morphed) - morphed) * f64::from(weight))
        };
        morphed + influences.filter_map(pull).sum::<DVec3>()
    }
}
