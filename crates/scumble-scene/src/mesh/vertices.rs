//! Reading and overwriting a range of a mesh's vertices.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::{Mesh, MeshRecord, bounds_of, collect};
use crate::bounds::Aabb;
use crate::error::{Error, Result};
use crate::farthest::Farthest;

/// The vertices that share a box, so that a write measures no others.
const BLOCK: usize = 1024;

/// The attributes of a run of vertices, for [`Scene::write_vertices`](crate::Scene::write_vertices). Those that are not empty
/// have one length, and are as in a [`Mesh`].
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are those of `Mesh`")]
pub struct MeshVertices {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<[f32; 4]>,
    pub uvs: [Vec<Vec2>; 2],
    pub colors: Vec<[f32; 4]>,
}

impl MeshVertices {
    /// Positions alone.
    pub fn new(positions: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self { positions: collect(positions), ..Self::default() }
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

    /// Sets the colours.
    #[must_use]
    pub fn with_colors(self, colors: impl IntoIterator<Item = impl Into<crate::Color>>) -> Self {
        Self { colors: colors.into_iter().map(|color| color.into().to_array()).collect(), ..self }
    }

    /// The number of vertices.
    pub(crate) fn count(&self) -> usize {
        self.lengths().into_iter().max().unwrap_or(0)
    }

    fn lengths(&self) -> [usize; 6] {
        let Self { positions, normals, tangents, uvs, colors } = self;
        [positions.len(), normals.len(), tangents.len(), uvs[0].len(), uvs[1].len(), colors.len()]
    }
}

impl Mesh {
    pub(crate) fn read_vertices(&self, range: Range<usize>) -> Result<MeshVertices> {
        fn part<T: Clone>(values: &[T], range: &Range<usize>) -> Vec<T> {
            values.get(range.clone()).unwrap_or_default().to_vec()
        }
        self.check_range(&range)?;
        Ok(MeshVertices {
            positions: part(&self.positions, &range),
            normals: part(&self.normals, &range),
            tangents: part(&self.tangents, &range),
            uvs: self.uvs.each_ref().map(|set| part(set, &range)),
            colors: part(&self.colors, &range),
        })
    }

    /// The range that a write would cover.
    pub(crate) fn check_written(&self, first: usize, vertices: &MeshVertices) -> Result<Range<usize>> {
        const NAMES: [&str; 6] =
            ["positions", "normals", "tangents", "texture coordinates", "second texture coordinates", "colours"];
        let (count, Self { positions, normals, tangents, uvs, colors, .. }) = (vertices.count(), self);
        let own = [positions.len(), normals.len(), tangents.len(), uvs[0].len(), uvs[1].len(), colors.len()];
        let fail = |cause: String| Err(Error::invalid("mesh", self.name.as_deref(), cause));
        for ((name, given), own) in NAMES.into_iter().zip(vertices.lengths()).zip(own) {
            if given != 0 && given != count {
                return fail(format!("it was given {given} {name} for {count} vertices"));
            } else if given != 0 && own == 0 {
                return fail(format!("it has no {name} to overwrite"));
            }
        }
        if !vertices.colors.as_flattened().iter().all(|channel| channel.is_finite()) {
            return fail("one of its colours is not finite".into());
        }
        let range = first..first.saturating_add(count);
        self.check_range(&range).map(|()| range)
    }

    fn check_range(&self, range: &Range<usize>) -> Result<()> {
        let cause = || format!("it has {} vertices, so none at {range:?}", self.positions.len());
        self.positions.get(range.clone()).map(drop).ok_or_else(|| Error::invalid("mesh", self.name.as_deref(), cause()))
    }
}

impl MeshRecord {
    /// The write must have been checked.
    pub(crate) fn write_vertices(&mut self, range: Range<usize>, vertices: &MeshVertices) {
        self.curves.take();
        fn write<T: Copy>(values: &mut [T], first: usize, new: &[T]) {
            if !new.is_empty() {
                values[first..first + new.len()].copy_from_slice(new);
            }
        }
        let MeshVertices { positions, normals, tangents, uvs, colors } = vertices.clone();
        let mut new = Mesh { positions, normals, tangents, uvs, colors, ..Mesh::default() };
        new.zero_what_is_not_finite();
        self.hierarchy = None;
        let mesh = &mut self.mesh;
        write(&mut mesh.positions, range.start, &new.positions);
        write(&mut mesh.normals, range.start, &new.normals);
        write(&mut mesh.tangents, range.start, &new.tangents);
        write(&mut mesh.uvs[0], range.start, &new.uvs[0]);
        write(&mut mesh.uvs[1], range.start, &new.uvs[1]);
        write(&mut mesh.colors, range.start, &new.colors);
        if new.positions.is_empty() {
            return;
        }

        let blocks = mesh.positions.chunks(BLOCK).enumerate();
        let stale =
            if self.block_bounds.is_empty() { 0..blocks.len() } else { range.start / BLOCK..range.end.div_ceil(BLOCK) };
        self.block_bounds.resize(blocks.len(), Aabb::EMPTY);
        for (block, positions) in blocks.skip(stale.start).take(stale.len()) {
            self.block_bounds[block] = bounds_of(positions);
        }
        self.bounds = self.block_bounds.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        self.farthest = Farthest::default();
        // A joint's box is only ever a bound, so it may keep room for where its vertices were.
        let sets = mesh.joints.len() / mesh.positions.len();
        for vertex in range.filter(|_| sets > 0) {
            let (point, own) = (bounds_of(&mesh.positions[vertex..=vertex]), vertex * sets..(vertex + 1) * sets);
            let influences = mesh.joints[own.clone()].as_flattened().iter().zip(mesh.weights[own].as_flattened());
            let mut is_weighted = false;
            for (&joint, _) in influences.filter(|(_, weight)| **weight > 0.0) {
                let bounds = &mut self.joint_bounds[usize::from(joint)];
                (*bounds, is_weighted) = (bounds.union(point), true);
            }
            if !is_weighted {
                self.unweighted_bounds = self.unweighted_bounds.union(point);
            }
        }
    }
}
