//! A mesh as a scene keeps it, with what is worked out once for it.

use std::sync::{Arc, OnceLock};

use super::clusters::CLUSTER;
use super::curves::{Curve, curves_of};
use super::hierarchy::Hierarchy;
use super::{Mesh, bounds_of};
use crate::bounds::Aabb;
use crate::error::{Error, Result};
use crate::farthest::Farthest;
use crate::grown::grown;

/// A valid mesh, with the bounds that culling needs.
#[derive(Debug, Clone)]
pub struct MeshRecord {
    /// The mesh.
    pub mesh: Mesh,
    /// Around the undeformed vertices.
    pub bounds: Aabb,
    /// Around the vertices that each joint moves, in the bind pose.
    pub(crate) joint_bounds: Vec<Aabb>,
    /// Around the vertices that no joint moves.
    pub(crate) unweighted_bounds: Aabb,
    /// Around the offsets of each morph target.
    pub(crate) morph_bounds: Vec<Aabb>,
    /// The joint with the most weight over all vertices, which decides the winding.
    pub(crate) main_joint: Option<usize>,
    pub(crate) farthest: Farthest,
    /// Around each block of vertices, once any have been overwritten.
    pub(super) block_bounds: Vec<Aabb>,
    /// Clones share it.
    pub(super) hierarchy: Option<Arc<OnceLock<Hierarchy>>>,
    pub(super) curves: OnceLock<Arc<[Curve]>>,
    /// If the mesh is the edges of another, the two faces beside each segment.
    pub edge_faces: Vec<[EdgeFace; 2]>,
    /// And the least angle of their creases.
    pub(crate) edge_angle: f32,
}

/// A face that an edge is drawn on.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct EdgeFace {
    /// The vertex at the triangle's third corner.
    pub apex: u32,
    /// How far the surface goes on from the edge before another is drawn, in heights of the triangle.
    pub reach: f32,
}

impl MeshRecord {
    /// Whether [`Scene::add_edges`](crate::Scene::add_edges) made it.
    pub fn is_edges(&self) -> bool {
        !self.edge_faces.is_empty()
    }

    /// Its hierarchy, which the first call builds on all cores. A mesh has none if it is too small to gain, if it deforms, or
    /// once some of its vertices have been overwritten.
    pub fn hierarchy(&self) -> Option<&Hierarchy> {
        let (mesh, shared) = (&self.mesh, self.hierarchy.as_ref()?);
        let can_deform = !mesh.joints.is_empty() || !mesh.morph_targets.is_empty();
        if mesh.triangle_count() <= CLUSTER || can_deform || !mesh.face_scalars.is_empty() {
            return None;
        }
        // A thread that waited for another's work might hold up that very work.
        shared.get().or_else(|| {
            let built = Hierarchy::new(mesh);
            Some(shared.get_or_init(|| built))
        })
    }

    /// The lines and arcs of its borders and creases, which are found when they are first asked for.
    pub(crate) fn curves(&self) -> &[Curve] {
        self.curves.get_or_init(|| curves_of(&self.mesh).into())
    }

    pub(crate) fn new(mut mesh: Mesh) -> Result<Self> {
        mesh.validate().map_err(|cause| Error::invalid("mesh", mesh.name.as_deref(), cause))?;
        mesh.zero_what_is_not_finite();
        let mut joint_bounds = Vec::new();
        let mut joint_weights = Vec::<f64>::new();
        let mut unweighted_bounds = Aabb::EMPTY;
        if !mesh.joints.is_empty() {
            let sets = mesh.joints.len() / mesh.positions.len();
            let influences = mesh.joints.chunks(sets).zip(mesh.weights.chunks_mut(sets));
            for (position, (joints, weights)) in mesh.positions.iter().zip(influences) {
                let point = bounds_of(&[*position]);
                let weights = weights.as_flattened_mut();
                if !normalize(weights) {
                    unweighted_bounds = unweighted_bounds.union(point);
                }
                for (&joint, weight) in joints.as_flattened().iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
                    let joint = usize::from(joint);
                    let bounds = grown(&mut joint_bounds, joint, Aabb::EMPTY);
                    *bounds = bounds.union(point);
                    *grown(&mut joint_weights, joint, 0.0) += f64::from(*weight);
                }
            }
        }
        let morph_bounds = mesh.morph_targets.iter().map(|target| bounds_of(&target.positions)).collect();
        let main_joint = (0..joint_weights.len()).min_by(|&a, &b| joint_weights[b].total_cmp(&joint_weights[a]));
        let farthest = Farthest::default();
        Ok(Self {
            bounds: mesh.bounds(),
            mesh,
            joint_bounds,
            unweighted_bounds,
            morph_bounds,
            main_joint,
            farthest,
            block_bounds: Vec::new(),
            hierarchy: Some(Arc::default()),
            curves: OnceLock::new(),
            edge_faces: Vec::new(),
            edge_angle: 0.0,
        })
    }
}

/// Makes weights non-negative with a sum of 1, which keeps a vertex within its joints' bounds. False if all are zero.
fn normalize(weights: &mut [f32]) -> bool {
    weights.iter_mut().filter(|weight| !weight.is_finite() || **weight < 0.0).for_each(|weight| *weight = 0.0);
    let sum: f32 = weights.iter().sum();
    // What is normal already stays as it is, so a mesh that is added again does not drift.
    if sum > 0.0 && (sum - 1.0).abs() > f32::EPSILON * weights.len() as f32 {
        weights.iter_mut().for_each(|weight| *weight /= sum);
    }
    sum > 0.0
}
