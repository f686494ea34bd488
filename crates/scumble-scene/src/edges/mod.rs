//! Feature edges and wireframes: lines that annotate meshes of triangles.
//!
//! A mesh's edges are a mesh of lines, which a node shows as one more part. Its record also holds the faces beside each
//! segment. Those mark it as annotation, and let the renderer draw the line in their planes, so that it needs no lift
//! towards the camera, which would bring it through whatever thin thing covers it.

mod find;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::color::Color;
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::material::Material;
use crate::node::{Content, Part};
use crate::scene::Scene;
use crate::style::Size;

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
    pub(crate) fn validate(&self) -> Result<(), &'static str> {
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
    /// Draws the edges of the triangle meshes in a subtree, as they are now, in place of any that they had.
    ///
    /// Each node gets a mesh of lines as one more [`Part`] for each of its own, so the lines follow its transform, skin,
    /// morph weights and instances, and a pick on one gives the node. Nodes that share a mesh share its lines. Edges are
    /// annotation: they are in no labels, cast no shadows, and keep their colour under [`set_material`](Self::set_material).
    pub fn add_edges(&mut self, root: NodeId, edges: Edges) -> Result<()> {
        edges.validate().map_err(|cause| Error::invalid("node", self.name(root).ok().flatten(), cause))?;
        let nodes: Vec<_> = self.subtree(root)?.map(|node| (node, edges)).collect();
        self.add_edges_to(&nodes)
    }

    /// What a node's edges were drawn with, if it has any, and its content without them.
    pub(crate) fn edges_apart(&self, node: NodeId) -> Result<(Option<Edges>, Content)> {
        let content = self.content(node)?;
        let Some(lines) = content.parts().iter().find(|part| self.is_edges(part)) else {
            return Ok((None, content.clone()));
        };
        let Material { color, line_width, .. } = *self.material(lines.material)?;
        let edges = Edges { angle: self.meshes.get(lines.mesh.0)?.value.edge_angle, color, width: line_width };
        let own = Vec::from_iter(content.parts().iter().copied().filter(|part| !self.is_edges(part)));
        Ok((Some(edges), if let [part] = own[..] { Content::Mesh(part) } else { Content::Parts(own.into()) }))
    }

    /// Draws the edges of each of these nodes alone. The settings must be valid.
    pub(crate) fn add_edges_to(&mut self, nodes: &[(NodeId, Edges)]) -> Result<()> {
        let (mut meshes, mut materials) = (FxHashMap::default(), FxHashMap::default());
        for &(node, Edges { angle, color, width }) in nodes {
            let look = (color.to_array().map(f32::to_bits), width.value().to_bits(), std::mem::discriminant(&width));
            let (replaced, mut parts): (Vec<Part>, Vec<Part>) =
                self.content(node)?.parts().iter().partition(|part| self.is_edges(part));
            let own = parts.len();
            for part in 0..own {
                let source = parts[part].mesh;
                let lines = match meshes.entry((source, angle.to_bits())) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        let record = find::edges_of(self.mesh(source)?, angle)?;
                        *new.insert(record.map(|record| self.add_record(record)))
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
            if parts.len() > own || !replaced.is_empty() {
                self.set_content(node, Content::Parts(parts.into()))?;
            }
            for Part { mesh, material } in replaced {
                // Each is refused until the last node that shows it has let go.
                let _ = (self.remove_mesh(mesh), self.remove_material(material));
            }
        }
        Ok(())
    }
}
