//! The `mesh` key: a built-in shape, or vertices written out.

use scumble_scene::{Color, Mesh, MeshId, MorphTarget, Topology};
use serde::Deserialize;

use super::Reader;
use super::arrays::{Array, ScalarsKeys, Vectors};
use super::files::FromKeys;
use super::values::{ColorValue, Listed, Numbers, Part, TextOr, spellings};
use crate::error::Result;

type Make = fn() -> Mesh;

/// In the order of [`BuiltInMeshValue`].
pub(crate) const BUILT_IN_MESHES: [(&str, Make); 6] = [
    ("quad", Mesh::quad),
    ("cube", Mesh::cube),
    ("sphere", Mesh::sphere),
    ("cylinder", Mesh::cylinder),
    ("cone", Mesh::cone),
    ("torus", Mesh::torus),
];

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
    positions: Vectors<3>,
    indices: Option<Array<u32>>,
    normals: Vectors<3>,
    tangents: Vectors<4>,
    uvs: Vectors<2>,
    second_uvs: Vectors<2>,
    colors: Array<ColorValue>,
    joints: Array<Numbers<u16, 4>>,
    weights: Vectors<4>,
    morph_targets: Vec<MorphTargetKeys>,
    lods: Vec<LodKeys>,
    scalars: Vec<ScalarsKeys>,
    face_scalars: Vec<ScalarsKeys>,
    from: Option<FromKeys>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a morph target")]
struct MorphTargetKeys {
    positions: Vectors<3>,
    normals: Vectors<3>,
    tangents: Vectors<3>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"an object with "below" and "indices""#)]
struct LodKeys {
    below: f32,
    indices: Array<u32>,
}

spellings! {
    TopologyValue for Topology { Triangles, Lines, Points }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn mesh(&mut self, part: &Part<'a, Listed<MeshValue>>) -> Result<MeshId> {
        let part = match part.among(&self.listed.meshes, "mesh", self.source)? {
            Ok(id) => return Ok(id),
            Err(own) => own,
        };
        if let Some(&id) = self.meshes.get(part.text()) {
            return Ok(id);
        }
        let id = self.with(&part, |reader, value| match value {
            TextOr::Long(keys) if keys.from.is_none() => {
                reader.own_mesh(keys).and_then(|it| reader.importer.add_mesh(it))
            }
            other => reader.listed_mesh(other),
        })?;
        self.meshes.insert(part.text(), id);
        Ok(id)
    }

    pub(super) fn listed_mesh(&mut self, value: MeshValue) -> Result<MeshId> {
        match value {
            TextOr::Text(shape) => self.importer.add_mesh(BUILT_IN_MESHES[shape as usize].1()),
            TextOr::Long(MeshKeys { from: Some(from), .. }) => self.asset(from, "mesh", |assets| &assets.meshes),
            TextOr::Long(keys) => self.own_mesh(keys).and_then(|mesh| self.importer.add_distinct_mesh(mesh)),
        }
    }

    pub(super) fn own_mesh(&self, keys: MeshKeys) -> Result<Mesh> {
        let mut mesh = Mesh::default().with_topology(keys.topology.map_or(Topology::Triangles, Into::into));
        (mesh.name, mesh.positions) = (keys.name, self.vectors(keys.positions)?);
        mesh.indices = match keys.indices {
            Some(indices) => self.array(indices, |it| it)?,
            None => (0..mesh.positions.len() as u32).collect(),
        };
        (mesh.normals, mesh.tangents) = (self.vectors(keys.normals)?, self.vectors(keys.tangents)?);
        mesh.uvs = [self.vectors(keys.uvs)?, self.vectors(keys.second_uvs)?];
        mesh.colors = self.array(keys.colors, |color| Color::from(color).to_array())?;
        (mesh.joints, mesh.weights) = (self.array(keys.joints, Into::into)?, self.vectors(keys.weights)?);
        (mesh.scalars, mesh.face_scalars) = (self.scalars(keys.scalars)?, self.scalars(keys.face_scalars)?);
        for MorphTargetKeys { positions, normals, tangents } in keys.morph_targets {
            let target = mesh.morph_targets.push_mut(MorphTarget::default());
            target.positions = self.vectors(positions)?;
            (target.normals, target.tangents) = (self.vectors(normals)?, self.vectors(tangents)?);
        }
        keys.lods
            .into_iter()
            .try_fold(mesh, |mesh, lod| Ok(mesh.with_lod(lod.below, self.array(lod.indices, |it| it)?)))
    }
}
