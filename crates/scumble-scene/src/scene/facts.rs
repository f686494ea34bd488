//! What a scene knows of its nodes but does not draw: metadata and scalars.

use super::Scene;
use crate::error::Result;
use crate::handle::NodeId;
use crate::mesh::Topology;
use crate::metadata::Metadata;
use crate::node::Content;
use crate::scalars::Scalars;

impl Scene {
    /// A node's own metadata.
    pub fn metadata(&self, node: NodeId) -> Result<&Metadata> {
        Ok(self.slots.metadata.get(self.slots.resolve(node)?))
    }

    /// Replaces a node's metadata.
    pub fn set_metadata(&mut self, node: NodeId, metadata: Metadata) -> Result<()> {
        self.slots.metadata.set(self.slots.resolve(node)?, metadata);
        self.clock += 1;
        Ok(())
    }

    /// The metadata of a node and its ancestors, in which the nearest value of a key counts. A part of a wall so has the wall's.
    pub fn inherited_metadata(&self, node: NodeId) -> Result<Metadata> {
        let lineage = Vec::from_iter(self.slots.lineage(self.slots.resolve(node)?));
        Ok(lineage.iter().rev().fold(Metadata::new(), |all, &slot| all.with_all(self.slots.metadata.get(slot))))
    }

    /// All the scalars of a node's points, vertices and faces.
    pub fn scalars(&self, node: NodeId) -> Result<Vec<&Scalars>> {
        let content = self.content(node)?;
        let mut all = Vec::from_iter(match content {
            Content::Points(points) => points.vertices.scalars(),
            Content::Lines(lines) => lines.vertices().scalars(),
            Content::Particles(particles) => particles.vertices().scalars(),
            _ => &[],
        });
        for part in content.parts() {
            let mesh = self.mesh(part.mesh)?;
            all.extend(mesh.all_scalars());
        }
        Ok(all)
    }

    /// The name and value of each scalar at one point of a node's cloud, such as a pick's `primitive`. Other nodes have none.
    pub fn point_scalars(&self, node: NodeId, point: u32) -> Result<Vec<(&str, f64)>> {
        let (scalars, vertex) = match self.content(node)? {
            Content::Points(points) => (points.vertices.scalars(), Some(point)),
            Content::Particles(particles) => (particles.vertices().scalars(), Some(point)),
            Content::Mesh(part) => {
                let mesh = self.mesh(part.mesh)?;
                let vertex = mesh.indices.get(point as usize).filter(|_| mesh.topology == Topology::Points);
                (&mesh.scalars[..], vertex.copied())
            }
            _ => (&[][..], None),
        };
        Ok(scalars.iter().filter_map(|it| Some((it.name(), it.values().get(vertex? as usize)?))).collect())
    }
}
