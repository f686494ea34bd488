//! What reports say of a node's metadata and points.

use scumble::{Content, Metadata, NodeId, Scene, Topology};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::Result;

/// Metadata as a JSON object.
pub struct Facts(pub Metadata);

impl Serialize for Facts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter())
    }
}

impl Facts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each key with its value as text.
    pub fn texts(&self) -> impl Iterator<Item = (&str, String)> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        self.0.iter().map(move |(key, value)| (key, text(value)))
    }

    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.texts().map(|(key, value)| key.len() + value.len())
    }
}

/// Those of a cloud, or of meshes of points.
pub fn point_count(scene: &Scene, node: NodeId) -> Result<usize> {
    let content = scene.content(node)?;
    let meshes =
        content.parts().iter().flat_map(|part| scene.mesh(part.mesh)).filter(|mesh| mesh.topology == Topology::Points);
    Ok(if let Content::Points(points) = content {
        points.vertices.len()
    } else {
        meshes.map(|mesh| mesh.indices.len()).sum()
    })
}
