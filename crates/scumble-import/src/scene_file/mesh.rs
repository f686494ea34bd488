//! The `mesh` key: a built-in shape, or vertices written out.

use scumble_scene::{Mesh, MeshId, Topology};
use serde::Deserialize;

use super::Reader;
use super::values::{ColorValue, Numbers, Part, TextOr};
use crate::error::Result;

pub(super) type MeshValue = TextOr<Shape, MeshKeys>;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Shape {
    Quad,
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Torus,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a mesh")]
pub(super) struct MeshKeys {
    name: Option<String>,
    topology: TopologyValue,
    positions: Vec<Numbers<f32, 3>>,
    indices: Option<Vec<u32>>,
    normals: Vec<Numbers<f32, 3>>,
    uvs: Vec<Numbers<f32, 2>>,
    colors: Vec<ColorValue>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum TopologyValue {
    #[default]
    Triangles,
    Lines,
    Points,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn mesh(&mut self, part: &Part<'a, MeshValue>) -> Result<MeshId> {
        if let Some(&id) = self.meshes.get(part.text()) {
            return Ok(id);
        }
        let id = self.with(part, |reader, value| match value {
            TextOr::Text(shape) => reader.shape(shape),
            TextOr::Long(keys) => reader.importer.add_mesh(keys.mesh()),
        })?;
        self.meshes.insert(part.text(), id);
        Ok(id)
    }

    fn shape(&mut self, shape: Shape) -> Result<MeshId> {
        let (name, make): (_, fn() -> Mesh) = match shape {
            Shape::Quad => ("quad", Mesh::quad),
            Shape::Cube => ("cube", Mesh::cube),
            Shape::Sphere => ("sphere", Mesh::sphere),
            Shape::Cylinder => ("cylinder", Mesh::cylinder),
            Shape::Cone => ("cone", Mesh::cone),
            Shape::Torus => ("torus", Mesh::torus),
        };
        if let Some(&id) = self.importer.shapes.get(name) {
            return Ok(id);
        }
        let id = self.importer.add_mesh(make())?;
        self.importer.shapes.insert(name, id);
        Ok(id)
    }
}

impl MeshKeys {
    fn mesh(self) -> Mesh {
        let indices = self.indices.unwrap_or_else(|| (0..self.positions.len() as u32).collect());
        let mut mesh = Mesh::new(self.positions.iter().map(|position| position.0), indices)
            .with_normals(self.normals.iter().map(|normal| normal.0))
            .with_uvs(self.uvs.iter().map(|uv| uv.0))
            .with_colors(self.colors)
            .with_topology(match self.topology {
                TopologyValue::Triangles => Topology::Triangles,
                TopologyValue::Lines => Topology::Lines,
                TopologyValue::Points => Topology::Points,
            });
        mesh.name = self.name;
        mesh
    }
}
