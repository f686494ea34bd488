//! The `mesh` key: a built-in shape, or vertices written out.

use scumble_scene::{Mesh, MeshId, Topology};
use serde::Deserialize;

use super::Reader;
use super::values::{ColorValue, Numbers, Part, TextOr, spellings};
use crate::error::Result;

pub(super) type MeshValue = TextOr<BuiltInMeshValue, MeshKeys>;

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(super) enum BuiltInMeshValue {
    Quad,
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Torus,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a mesh")]
pub(super) struct MeshKeys {
    name: Option<String>,
    topology: Option<TopologyValue>,
    positions: Vec<Numbers<f32, 3>>,
    indices: Option<Vec<u32>>,
    normals: Vec<Numbers<f32, 3>>,
    uvs: Vec<Numbers<f32, 2>>,
    colors: Vec<ColorValue>,
}

spellings! {
    TopologyValue for Topology { Triangles, Lines, Points }
}

impl BuiltInMeshValue {
    fn mesh(self) -> Mesh {
        match self {
            Self::Quad => Mesh::quad(),
            Self::Cube => Mesh::cube(),
            Self::Sphere => Mesh::sphere(),
            Self::Cylinder => Mesh::cylinder(),
            Self::Cone => Mesh::cone(),
            Self::Torus => Mesh::torus(),
        }
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn mesh(&mut self, part: &Part<'a, MeshValue>) -> Result<MeshId> {
        if let Some(&id) = self.meshes.get(part.text()) {
            return Ok(id);
        }
        let id = self.with(part, |reader, value| match value {
            TextOr::Text(shape) => reader.importer.add_mesh(shape.mesh()),
            TextOr::Long(keys) => reader.importer.add_mesh(keys.mesh()),
        })?;
        self.meshes.insert(part.text(), id);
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
            .with_topology(self.topology.map_or(Topology::Triangles, Into::into));
        mesh.name = self.name;
        mesh
    }
}
