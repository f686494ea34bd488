//! Decodes one primitive's vertices and indices.

use scumble_scene::{Mesh, MorphTarget, Scalars};

use super::document::Document;
use super::materials::Surface;
use super::modes;
use super::schema::{Attributes, Int, Primitive};
use super::vertices::Vertices;
use crate::error::{Result, Within};
use crate::geometry::tangents;

/// All that decides a primitive's geometry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Geometry<'a> {
    attributes: &'a Attributes,
    targets: &'a [Attributes],
    indices: Option<Int>,
    mode: Option<Int>,
    /// The buffer view of a Draco stream, and the ids of the attributes in it.
    draco: Option<(Int, &'a Attributes)>,
    uv_sets: [usize; 2],
    tangent_set: Option<usize>,
}

impl<'a> Geometry<'a> {
    /// The primitive must have positions.
    pub fn new(primitive: &'a Primitive, Surface { uv_sets, tangent_set, .. }: Surface) -> Self {
        let Primitive { attributes, targets, indices, mode, extensions, .. } = primitive;
        let draco = extensions.draco.as_ref().map(|draco| (draco.buffer_view, &draco.attributes));
        Self { attributes, targets, indices: *indices, mode: *mode, draco, uv_sets, tangent_set }
    }

    pub fn decode(&self, document: &Document<'_>) -> Result<Mesh> {
        let count = document.count(self.attributes["POSITION"]).within(|| "POSITION")?;
        let (vertices, indices) = match self.draco {
            #[cfg(feature = "draco")]
            Some(stream) => Vertices::draco(document, count, self.indices, stream)?,
            _ => Vertices::plain(document, count, self.indices)?,
        };

        let mut mesh = Mesh::default();
        mesh.positions = vertices.vectors(self.attributes, "POSITION")?;
        // Draco makes a list of a strip.
        let listed = cfg!(feature = "draco") && self.draco.is_some() && indices.is_some();
        // Strips and fans triple.
        let corners = indices.as_ref().map_or(mesh.positions.len(), Vec::len);
        document.budget.spend_on::<u32>(if matches!(self.mode, None | Some(Int(4))) {
            corners
        } else {
            3 * corners
        })?;
        let indices = indices.unwrap_or_else(|| (0..mesh.positions.len() as u32).collect());
        (mesh.topology, mesh.indices) = modes::to_list(self.mode.filter(|_| !listed), indices)?;
        mesh.normals = vertices.vectors(self.attributes, "NORMAL")?;
        let width =
            |name: &str| self.attributes.get(name).map(|&index| document.width(index)).transpose().within(|| name);
        // Tangents mean nothing without the normals that they were made for, or without their handedness.
        if !mesh.normals.is_empty() && width("TANGENT")? != Some(3) {
            mesh.tangents = vertices.read(self.attributes, "TANGENT")?;
        }
        for (uvs, set) in mesh.uvs.iter_mut().zip(self.uv_sets) {
            let name = &format!("TEXCOORD_{set}");
            *uvs = match width(name)? {
                // Converters pass on the third coordinate that other formats have.
                Some(3) => vertices.vectors(self.attributes, name)?.iter().map(|uvw| uvw.truncate()).collect(),
                _ => bytemuck::cast_vec(vertices.read::<f32, 2>(self.attributes, name)?),
            };
        }
        if let Some(&colors) = self.attributes.get("COLOR_0") {
            let scale = document.missing_scale(colors).within(|| "COLOR_0")?;
            mesh.colors = match width("COLOR_0")? {
                Some(3) => vertices
                    .vectors(self.attributes, "COLOR_0")?
                    .iter()
                    .map(|c| (c * scale).extend(1.0).into())
                    .collect(),
                _ => vertices.read(self.attributes, "COLOR_0")?.iter().map(|c| c.map(|c: f32| c * scale)).collect(),
            };
        }
        for (name, &accessor) in self.attributes {
            if let Some(own) = scalars_name(document, name, accessor) {
                mesh.scalars.push(Scalars::new(own, vertices.read::<f32, 1>(self.attributes, name)?.into_flattened()));
            }
        }
        self.decode_influences(&vertices, &mut mesh)?;
        for (n, attributes) in self.targets.iter().enumerate() {
            let offsets = |name, wanted: bool| match wanted {
                true => vertices.offsets(attributes, name).within(|| format!("morph target {n}")),
                false => Ok(Vec::new()),
            };
            let mut target = MorphTarget::default();
            target.positions = offsets("POSITION", true)?;
            target.normals = offsets("NORMAL", !mesh.normals.is_empty())?;
            target.tangents = offsets("TANGENT", !mesh.tangents.is_empty())?;
            mesh.morph_targets.push(target);
        }
        if let Some(set) = self.tangent_set {
            tangents::complete(&mut mesh, set);
        }
        Ok(mesh)
    }

    /// Reads every pair of `JOINTS_n` and `WEIGHTS_n`, and puts each vertex's entries in a row.
    fn decode_influences(&self, vertices: &Vertices<'_, '_>, mesh: &mut Mesh) -> Result<()> {
        let names = (0..).map(|set| [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")]);
        let mut sets = Vec::new();
        for [joints, weights] in names.take_while(|pair| pair.iter().all(|name| self.attributes.contains_key(name))) {
            sets.push((vertices.read::<u32, 4>(self.attributes, &joints)?, vertices.read(self.attributes, &weights)?));
        }
        for vertex in 0..mesh.positions.len() {
            for (joints, weights) in &sets {
                // No skin is so large, so a joint that does not fit is refused later if it has any weight.
                mesh.joints.push(joints[vertex].map(|joint| joint.try_into().unwrap_or(u16::MAX)));
                mesh.weights.push(weights[vertex]);
            }
        }
        Ok(())
    }
}

/// An application's own attribute of one number is a scalar, named in lower case and without its `_`.
pub(super) fn scalars_name(document: &Document<'_>, attribute: &str, accessor: Int) -> Option<String> {
    attribute
        .strip_prefix('_')
        .filter(|_| document.width(accessor).is_ok_and(|width| width == 1))
        .map(str::to_lowercase)
}
