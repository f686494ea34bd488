//! Feature edges and wireframes, as meshes of lines over the vertices of meshes of triangles.
//!
//! Files split vertices wherever a normal or a texture coordinate changes, so triangles are matched by the positions of
//! their corners. The lines keep the vertices' joints and morph targets, and so move with the surface.

use std::collections::hash_map::Entry;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::color::Color;
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::material::Material;
use crate::mesh::{Mesh, MorphTarget, Topology};
use crate::node::{Content, Part};
use crate::scene::Scene;
use crate::style::Size;

/// Vertices are matched on a grid with this many cells across the mesh, as rounding can open a seam.
const WELD_CELLS: f64 = 1_048_576.0;

/// Which edges of a mesh are drawn, and how. See [`Scene::add_edges`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Edges {
    /// An edge is drawn if its faces' normals differ by this many radians or more, or if it does not have two faces.
    pub angle: f32,
    /// Black by default. Edges are unlit.
    pub color: Color,
    /// One pixel by default.
    pub width: Size,
}

impl Edges {
    /// Borders, and creases of 30° or more.
    pub fn features() -> Self {
        Self { angle: 30f32.to_radians(), color: Color::BLACK, width: Size::Pixels(1.0) }
    }

    /// Every edge of every triangle.
    pub fn wireframe() -> Self {
        Self::features().angle(0.0)
    }

    /// Sets the least angle of a crease, in radians.
    #[must_use]
    pub fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Sets the colour.
    #[must_use]
    pub fn color(self, color: impl Into<Color>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Sets the width.
    #[must_use]
    pub fn width(self, width: impl Into<Size>) -> Self {
        Self { width: width.into(), ..self }
    }

    /// Says what a scene would refuse the settings for.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), &'static str> {
        if !(0.0..=std::f32::consts::PI).contains(&self.angle) {
            Err("the angle of its edges must be from 0° to 180°")
        } else if !(self.color.is_finite() && (0.0..=f32::MAX).contains(&self.width.value())) {
            Err("the colour and width of its edges must be finite, and the width not negative")
        } else {
            Ok(())
        }
    }
}

impl Scene {
    /// Draws the edges of the triangle meshes in a subtree, as they are now.
    ///
    /// Each node gets a mesh of lines as one more [`Part`] for each of its own, so the lines follow its transform, skin,
    /// morph weights and instances, and a pick on one gives the node. Nodes that share a mesh share its lines.
    pub fn add_edges(&mut self, root: NodeId, edges: Edges) -> Result<()> {
        edges.validate().map_err(|cause| Error::invalid("node", self.name(root).ok().flatten(), cause))?;
        let nodes: Vec<_> = self.subtree(root)?.map(|node| (node, edges)).collect();
        self.add_edges_to(&nodes)
    }

    /// Draws the edges of each of these nodes alone. The settings must be valid.
    #[doc(hidden)]
    pub fn add_edges_to(&mut self, nodes: &[(NodeId, Edges)]) -> Result<()> {
        let (mut meshes, mut materials) = (FxHashMap::default(), FxHashMap::default());
        for &(node, Edges { angle, color, width }) in nodes {
            let look = (color.to_array().map(f32::to_bits), width.value().to_bits(), std::mem::discriminant(&width));
            let mut parts = self.content(node)?.parts().to_vec();
            let own = parts.len();
            for part in 0..own {
                let source = parts[part].mesh;
                let lines = match meshes.entry((source, angle.to_bits())) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        *new.insert(lines_of(self.mesh(source)?, angle).map(|lines| self.add_mesh(lines)).transpose()?)
                    }
                };
                let Some(mesh) = lines else { continue };
                let material = match materials.entry(look) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        *new.insert(self.add_material(Material::unlit(color).line_width(width).named("edges"))?)
                    }
                };
                parts.push(Part { mesh, material });
            }
            if parts.len() > own {
                self.set_content(node, Content::Parts(parts.into()))?;
            }
        }
        Ok(())
    }
}

/// An edge, with what is known of its faces.
struct Edge {
    ends: [u32; 2],
    first_normal: DVec3,
    faces: u32,
    creased: bool,
}

/// The ends of each edge to draw, in the order of the triangles.
fn edges_of(mesh: &Mesh, angle: f32) -> Vec<u32> {
    let position = |vertex: u32| mesh.positions[vertex as usize].as_dvec3();
    let bounds = crate::Aabb::from_points(mesh.positions.iter().map(|position| position.as_dvec3()));
    // The offset keeps round numbers, which seams often lie on, away from the walls of the cells.
    let cell = |vertex| ((position(vertex) - bounds.min) / bounds.size().max_element() * WELD_CELLS + 0.37).as_uvec3();
    let (mut edges, mut numbers) = (Vec::<Edge>::new(), FxHashMap::default());
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        let Some(normal) = (position(b) - position(a)).cross(position(c) - position(a)).try_normalize() else {
            continue;
        };
        let cells = [a, b, c].map(|vertex| cell(vertex).to_array());
        if cells[0] == cells[1] || cells[1] == cells[2] || cells[2] == cells[0] {
            continue;
        }
        for (ends, from, to) in
            [([a, b], cells[0], cells[1]), ([b, c], cells[1], cells[2]), ([c, a], cells[2], cells[0])]
        {
            // Neighbours that wind alike run along their edge in opposite directions. One that does not is turned over.
            let normal = if from < to { normal } else { -normal };
            let number = *numbers.entry([from.min(to), from.max(to)]).or_insert(edges.len());
            match edges.get_mut(number) {
                None => edges.push(Edge { ends, first_normal: normal, faces: 1, creased: false }),
                Some(edge) => {
                    edge.faces += 1;
                    edge.creased |= -edge.first_normal.dot(normal) <= f64::from(angle).cos() + 1e-6;
                }
            }
        }
    }
    edges.into_iter().filter(|edge| edge.creased || edge.faces != 2).flat_map(|edge| edge.ends).collect()
}

/// `None` if the mesh has no such edges.
fn lines_of(mesh: &Mesh, angle: f32) -> Option<Mesh> {
    let ends = if mesh.topology == Topology::Triangles { edges_of(mesh, angle) } else { Vec::new() };
    let mut used = ends.clone();
    used.sort_unstable();
    used.dedup();
    let sets = mesh.joints.len() / mesh.positions.len().max(1);
    let rows = || used.iter().flat_map(|&vertex| sets * vertex as usize..sets * (vertex as usize + 1));
    let of_used =
        |all: &[Vec3]| used.iter().filter_map(|&vertex| all.get(vertex as usize).copied()).collect::<Vec<_>>();
    (!ends.is_empty()).then(|| Mesh {
        name: mesh.name.as_ref().map(|name| format!("edges of {name}")),
        topology: Topology::Lines,
        positions: of_used(&mesh.positions),
        indices: ends.iter().map(|end| used.partition_point(|vertex| vertex < end) as u32).collect(),
        joints: rows().map(|row| mesh.joints[row]).collect(),
        weights: rows().map(|row| mesh.weights[row]).collect(),
        morph_targets: mesh.morph_targets.iter().map(|target| MorphTarget::new(of_used(&target.positions))).collect(),
        ..Mesh::default()
    })
}
