//! Indexed geometry, and its validation.

mod bends;
mod clusters;
mod curves;
mod deviation;
mod hierarchy;
mod record;
mod simplify;
mod vertices;

pub(crate) use bends::welded;
pub use bends::{Bends, bends_of};
pub use clusters::{CLUSTER, Cluster, Clusters};
pub(crate) use curves::{ARC_TOLERANCE, Curve, curves_along};
use glam::{Vec2, Vec3};
pub use hierarchy::{Deviation, Hierarchy, LodCluster};
pub use record::{EdgeFace, MeshRecord};
pub use vertices::MeshVertices;

use crate::bounds::Aabb;
use crate::error::Result;
use crate::scalars::Scalars;

/// How a mesh's indices are grouped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Three to a triangle, counter-clockwise seen from the front.
    #[default]
    Triangles,
    /// Two to a line segment.
    Lines,
    /// One to a point.
    Points,
}

impl Topology {
    /// The number of indices in one primitive.
    pub(crate) fn corners(self) -> u32 {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Offsets that are added to a mesh's vertices, times a node's weight. Each list is empty or has one per vertex.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
    /// Added to the tangents.
    pub tangents: Vec<Vec3>,
}

impl MorphTarget {
    /// A target that moves the positions alone.
    pub fn new(positions: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self { positions: collect(positions), ..Self::default() }
    }
}

/// A coarser level of detail: other indices into the same vertices.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// The level is used when the mesh's bounding sphere is less than this fraction of the view's height across.
    pub below: f32,
    /// May be empty, to draw nothing at this size.
    pub indices: Vec<u32>,
}

/// Vertices and indices. Every attribute but the positions is either empty or has one value per vertex.
///
/// As with [`Vertices`](crate::Vertices), a position that is not finite is not drawn, and a scene refuses a colour that is
/// not. A normal, tangent, texture coordinate or weight that is not finite counts as zero.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Shown in errors and by `scumble inspect`.
    pub name: Option<String>,
    /// How the indices are grouped.
    pub topology: Topology,
    /// A primitive with a corner that is not finite is not drawn.
    pub positions: Vec<Vec3>,
    /// The corners of the primitives.
    pub indices: Vec<u32>,
    /// Without them, triangles are shaded flat, and lines and points are unlit.
    pub normals: Vec<Vec3>,
    /// A direction, and the sign of the bitangent. Without them, normal maps follow the texture coordinates.
    pub tangents: Vec<[f32; 4]>,
    /// Two sets of texture coordinates, with (0, 0) at an image's top left.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear colours with straight alpha, which multiply the material's.
    pub colors: Vec<[f32; 4]>,
    /// Indices into a [`Skin`](crate::Skin)'s joints. For more than four to a vertex, give each several entries in a row.
    pub joints: Vec<[u16; 4]>,
    /// One for each entry of `joints`. A vertex's weights are scaled to add up to 1.
    pub weights: Vec<[f32; 4]>,
    /// Blended by the weights of the node that shows the mesh.
    pub morph_targets: Vec<MorphTarget>,
    /// Coarser levels, from the finest to the coarsest.
    pub lods: Vec<Lod>,
    /// Named numbers for each vertex.
    pub scalars: Vec<Scalars>,
    /// Named numbers for each triangle, segment or point.
    pub face_scalars: Vec<Scalars>,
}

fn collect<T>(values: impl IntoIterator<Item = impl Into<T>>) -> Vec<T> {
    values.into_iter().map(Into::into).collect()
}

impl Mesh {
    /// The most coarser levels that a mesh can have.
    pub const MAX_LODS: usize = 7;

    /// Triangles from positions and indices.
    pub fn new(positions: impl IntoIterator<Item = impl Into<Vec3>>, indices: impl IntoIterator<Item = u32>) -> Self {
        Self { positions: collect(positions), indices: collect(indices), ..Self::default() }
    }

    /// Sets the name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets how the indices are grouped.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Sets the normals.
    #[must_use]
    pub fn with_normals(self, normals: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self { normals: collect(normals), ..self }
    }

    /// Sets the first set of texture coordinates.
    #[must_use]
    pub fn with_uvs(mut self, uvs: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        self.uvs[0] = collect(uvs);
        self
    }

    /// Sets the vertex colours.
    #[must_use]
    pub fn with_colors(self, colors: impl IntoIterator<Item = impl Into<crate::Color>>) -> Self {
        Self { colors: colors.into_iter().map(|color| color.into().to_array()).collect(), ..self }
    }

    /// Gives the vertices named numbers, in place of any that have this name.
    #[must_use]
    pub fn with_scalars(mut self, scalars: Scalars) -> Self {
        scalars.put_into(&mut self.scalars);
        self
    }

    /// The same for the triangles, segments or points.
    #[must_use]
    pub fn with_face_scalars(mut self, scalars: Scalars) -> Self {
        scalars.put_into(&mut self.face_scalars);
        self
    }

    /// Sets the joints that move each vertex, and their weights.
    #[must_use]
    pub fn with_joints(self, joints: impl Into<Vec<[u16; 4]>>, weights: impl Into<Vec<[f32; 4]>>) -> Self {
        Self { joints: joints.into(), weights: weights.into(), ..self }
    }

    /// Adds a morph target.
    #[must_use]
    pub fn with_morph_target(mut self, target: MorphTarget) -> Self {
        self.morph_targets.push(target);
        self
    }

    /// Adds a coarser level that indexes the same vertices. See [`Lod::below`].
    #[must_use]
    pub fn with_lod(mut self, below: f32, indices: impl IntoIterator<Item = u32>) -> Self {
        self.lods.push(Lod { below, indices: collect(indices) });
        self
    }

    /// Adds another mesh, which must have the same attributes, as a coarser level. See [`Lod::below`].
    ///
    /// If only one of the two has tangents they are dropped, and shaders derive them.
    #[must_use]
    pub fn with_lod_mesh(mut self, below: f32, coarser: Mesh) -> Self {
        let first = self.positions.len() as u32;
        Scalars::append(&mut self.scalars, self.positions.len(), &coarser.scalars);
        self.positions.extend(coarser.positions);
        self.normals.extend(coarser.normals);
        self.tangents.extend(coarser.tangents);
        self.uvs.iter_mut().zip(coarser.uvs).for_each(|(set, more)| set.extend(more));
        self.colors.extend(coarser.colors);
        self.joints.extend(coarser.joints);
        self.weights.extend(coarser.weights);
        for (target, more) in self.morph_targets.iter_mut().zip(coarser.morph_targets) {
            target.positions.extend(more.positions);
            target.normals.extend(more.normals);
            target.tangents.extend(more.tangents);
        }
        if self.tangents.len() != self.positions.len() {
            self.tangents.clear();
            self.morph_targets.iter_mut().for_each(|target| target.tangents.clear());
        }
        self.with_lod(below, coarser.indices.into_iter().map(|index| index.saturating_add(first)))
    }

    /// The number of triangles at full detail; 0 for lines and points.
    pub fn triangle_count(&self) -> usize {
        if self.topology == Topology::Triangles { self.indices.len() / 3 } else { 0 }
    }

    /// The box around the vertices, before any deformation.
    pub fn bounds(&self) -> Aabb {
        bounds_of(&self.positions)
    }

    /// The scalars of its vertices, and then those of its faces.
    pub(crate) fn all_scalars(&self) -> impl Iterator<Item = &Scalars> {
        self.scalars.iter().chain(&self.face_scalars)
    }

    /// The indices of each level of detail, starting with the mesh's own.
    pub(crate) fn levels(&self) -> impl Iterator<Item = &[u32]> {
        std::iter::once(&self.indices[..]).chain(self.lods.iter().map(|lod| &lod.indices[..]))
    }

    fn validate(&self) -> Result<(), String> {
        let count = self.positions.len();
        let mut lengths = vec![
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("texture coordinates", self.uvs[0].len()),
            ("second texture coordinates", self.uvs[1].len()),
            ("colours", self.colors.len()),
        ];
        for target in &self.morph_targets {
            lengths.extend([&target.positions, &target.normals, &target.tangents].map(|v| ("morph offsets", v.len())));
        }
        if let Some((attribute, length)) = lengths.into_iter().find(|&(_, length)| length != 0 && length != count) {
            return Err(format!("it has {count} positions but {length} {attribute}"));
        }
        if self.joints.len() != self.weights.len() || !self.joints.len().is_multiple_of(count) {
            let (joints, weights) = (self.joints.len(), self.weights.len());
            return Err(format!("it has {count} positions but {joints} sets of joints and {weights} of weights"));
        }
        if !self.colors.as_flattened().iter().all(|channel| channel.is_finite()) {
            return Err("one of its colours is not finite".into());
        }
        let corners = self.topology.corners() as usize;
        for indices in self.levels() {
            if !indices.len().is_multiple_of(corners) {
                return Err(format!("its {} indices are no multiple of {corners}", indices.len()));
            }
            if let Some(index) = indices.iter().max().filter(|&&index| index as usize >= count) {
                return Err(format!("index {index} is past its {count} vertices"));
            }
        }
        if self.lods.len() > Self::MAX_LODS {
            return Err(format!("it has {} coarser levels; the most is {}", self.lods.len(), Self::MAX_LODS));
        }
        if !self.lods.iter().all(|lod| lod.below > 0.0) || !self.lods.is_sorted_by(|a, b| a.below > b.below) {
            return Err("the sizes of its levels of detail must be positive and descending".into());
        }
        Ok(())
    }

    /// Such values come from dividing by the area of a triangle that has none. Left in, they would blacken its neighbours.
    fn zero_what_is_not_finite(&mut self) {
        let offsets = self.morph_targets.iter_mut().flat_map(|target| [&mut target.normals, &mut target.tangents]);
        for direction in offsets.flatten().chain(&mut self.normals).filter(|direction| !direction.is_finite()) {
            *direction = Vec3::ZERO;
        }
        for tangent in self.tangents.iter_mut().filter(|tangent| !tangent.iter().all(|number| number.is_finite())) {
            *tangent = [0.0; 4];
        }
        for uv in self.uvs.iter_mut().flatten().filter(|uv| !uv.is_finite()) {
            *uv = Vec2::ZERO;
        }
    }
}

fn bounds_of(points: &[Vec3]) -> Aabb {
    Aabb::from_points(points.iter().map(|point| point.as_dvec3()))
}
