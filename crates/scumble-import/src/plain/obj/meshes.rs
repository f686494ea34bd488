//! Builds the meshes of an OBJ file's groups.
//!
//! A group's triangles are first one mesh, so that normals are smooth across a change of material. Its vertices are then
//! copied where their corners differ, and it is split by material.

use glam::{DVec3, Vec3};
use scumble_scene::internal::methods::*;
use scumble_scene::{Mesh, Topology};

use super::outline::{Corner, Element, Group, Vertices};
use crate::error::Result;
use crate::geometry::normals::{self, Smoothing};
use crate::geometry::per_vertex;
use crate::geometry::polygons::Triangulator;
use crate::geometry::subsets::{Renumbering, split};
use crate::limits::Budget;
use crate::plain::numbered::Numbered;
use crate::plain::parts;

/// A mesh, with the number of its material in the outline.
pub(super) struct Piece {
    pub mesh: Mesh,
    pub material: Option<u32>,
}

/// What the elements of one mesh have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind {
    material: Option<u32>,
    has_uvs: bool,
    has_normals: bool,
    has_colors: bool,
}

/// A group's primitives of one topology.
#[derive(Default)]
struct Primitives<'a> {
    /// For each index of the mesh.
    corners: Vec<&'a Corner>,
    /// For each primitive.
    kind_of: Vec<u32>,
    smoothing: Vec<Smoothing>,
    kinds: Numbered<Kind>,
}

pub(super) struct Mesher<'a> {
    vertices: &'a Vertices,
    crease_angle: f32,
    budget: &'a Budget,
    renumbering: Renumbering,
    triangulator: Triangulator,
}

impl<'a> Mesher<'a> {
    pub fn new(vertices: &'a Vertices, crease_angle: f32, budget: &'a Budget) -> Self {
        let renumbering = Renumbering::new(vertices.positions.len());
        Self { vertices, crease_angle, budget, renumbering, triangulator: Triangulator::default() }
    }

    pub fn origin(&self, group: &Group) -> DVec3 {
        parts::origin(group.corners.iter().map(|corner| self.vertices.positions[corner.position as usize]))
    }

    /// A group's meshes, measured from `origin`.
    pub fn pieces(&mut self, group: &Group, origin: DVec3) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for topology in [Topology::Triangles, Topology::Lines, Topology::Points] {
            let elements: Vec<_> = group.elements.iter().filter(|element| element.topology == topology).collect();
            if elements.is_empty() {
                continue;
            }
            let mut mesh = Mesh::default().with_topology(topology);
            let primitives = self.add_elements(&mut mesh, &elements, &group.corners, origin)?;
            self.budget.spend(0)?;
            self.add_attributes(&mut mesh, &primitives);
            self.budget.spend(0)?;
            let kinds = primitives.kinds.values;
            for (mut mesh, kind) in split(mesh, &primitives.kind_of, kinds.len()).into_iter().zip(kinds) {
                if !kind.has_uvs {
                    mesh.uvs[0].clear();
                }
                if !kind.has_normals {
                    mesh.normals.clear();
                }
                if !kind.has_colors {
                    mesh.colors.clear();
                }
                pieces.push(Piece { mesh, material: kind.material });
            }
        }
        Ok(pieces)
    }

    /// Gives a mesh its positions, colours and indices.
    fn add_elements<'c>(
        &mut self,
        mesh: &mut Mesh,
        elements: &[&Element],
        corners: &'c [Corner],
        origin: DVec3,
    ) -> Result<Primitives<'c>> {
        let corners_of = |element: &Element| &corners[element.corners.clone()];
        let all_corners = elements.iter().flat_map(|element| corners_of(element));
        let mut indices: Vec<_> = all_corners.map(|corner| corner.position).collect();
        let used = self.renumbering.apply(&mut indices);
        mesh.positions = used.iter().map(|&n| (self.vertices.positions[n as usize] - origin).as_vec3()).collect();
        if !self.vertices.colors.is_empty() {
            mesh.colors = used.iter().map(|&n| self.color(n).unwrap_or([1.0; 4])).collect();
        }

        let mut primitives = Primitives::default();
        let mut start = 0;
        for element in elements {
            let corners = corners_of(element);
            let indices = &indices[start..start + corners.len()];
            start += corners.len();
            let kind = primitives.kinds.number(self.kind(element, corners));
            let in_order: Vec<_>;
            let places = match mesh.topology {
                Topology::Triangles => self.triangulator.cut(&mesh.positions, indices)?,
                Topology::Lines => {
                    in_order = (1..corners.len()).flat_map(|n| [n - 1, n]).collect();
                    &in_order
                }
                _ => {
                    in_order = (0..corners.len()).collect();
                    &in_order
                }
            };
            for &place in places {
                mesh.indices.push(indices[place]);
                primitives.corners.push(&corners[place]);
            }
            let count = mesh.indices.len() / mesh.topology.corners() as usize;
            primitives.kind_of.resize(count, kind);
            primitives.smoothing.resize(count, element.smoothing);
        }
        Ok(primitives)
    }

    fn color(&self, vertex: u32) -> Option<[f32; 4]> {
        self.vertices.colors.get(vertex as usize).copied().flatten()
    }

    fn kind(&self, element: &Element, corners: &[Corner]) -> Kind {
        Kind {
            material: element.material,
            has_uvs: corners.iter().any(|corner| corner.uv.is_some()),
            // Only triangles can have their normals made.
            has_normals: element.topology == Topology::Triangles || corners.iter().all(|c| c.normal.is_some()),
            has_colors: corners.iter().any(|corner| self.color(corner.position).is_some()),
        }
    }

    /// Gives a mesh the normals and texture coordinates of its corners.
    fn add_attributes(&self, mesh: &mut Mesh, primitives: &Primitives<'_>) {
        let (corners, kinds) = (&primitives.corners, &primitives.kinds.values);
        let Vertices { normals, uvs, .. } = self.vertices;
        if kinds.iter().any(|kind| kind.has_normals) {
            let given = |corner: usize| corners[corner].normal.map_or(Vec3::ZERO, |n| normals[n as usize]);
            let all_given = (0..corners.len()).map(given);
            let is_complete = all_given.clone().all(|normal| normal.try_normalize().is_some());
            let normals = match mesh.topology == Topology::Triangles && !is_complete {
                true => normals::of_corners(mesh, given, &primitives.smoothing, self.crease_angle, self.budget),
                false => all_given.collect(),
            };
            mesh.normals = per_vertex(mesh, &normals);
        }
        if kinds.iter().any(|kind| kind.has_uvs) {
            let uv = |corner: &&Corner| corner.uv.map(|n| uvs[n as usize]).unwrap_or_default();
            mesh.uvs[0] = per_vertex(mesh, &corners.iter().map(uv).collect::<Vec<_>>());
        }
    }
}
