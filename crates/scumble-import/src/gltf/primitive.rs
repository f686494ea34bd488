//! Decodes one primitive's vertices and indices.

use bytemuck::Pod;
use glam::Vec3;
use scumble_scene::{Mesh, MorphTarget};

use super::accessor::Value;
use super::document::Document;
use super::modes;
use super::schema::{Attributes, Int, Primitive};
use crate::error::{Fault, Result, Within, ensure};

/// All that decides a primitive's geometry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Geometry<'a> {
    attributes: &'a Attributes,
    targets: &'a [Attributes],
    indices: Option<Int>,
    mode: Option<Int>,
    uv_sets: [usize; 2],
}

impl<'a> Geometry<'a> {
    /// The primitive must have positions.
    pub fn new(primitive: &'a Primitive, uv_sets: [usize; 2]) -> Self {
        let Primitive { attributes, targets, indices, mode, .. } = primitive;
        Self { attributes, targets, indices: *indices, mode: *mode, uv_sets }
    }

    pub fn decode(&self, document: &Document<'_>) -> Result<Mesh> {
        let count = document.count(self.attributes["POSITION"]).within(|| "POSITION")?;
        let mut indices =
            self.indices.map(|indices| document.read_flat(indices, 1, None).within(|| "indices")).transpose()?;
        if let Some(highest) = indices.iter().flatten().max() {
            ensure!((*highest as usize) < count, "index {highest} is past its {count} vertices");
        }
        // CAD exporters keep one list of vertices for thousands of primitives. Each takes only its own from it.
        let kept = indices.as_mut().filter(|indices| indices.len() < count).map(|indices| compact(indices));
        let vertices = Vertices { document, count, kept };

        let mut mesh = Mesh::default();
        mesh.positions = vertices.vectors(self.attributes, "POSITION")?;
        let indices = indices.unwrap_or_else(|| (0..count as u32).collect());
        (mesh.topology, mesh.indices) = modes::to_list(self.mode, indices)?;
        mesh.normals = vertices.vectors(self.attributes, "NORMAL")?;
        // Tangents mean nothing without the normals that they were made for.
        if !mesh.normals.is_empty() {
            mesh.tangents = vertices.read(self.attributes, "TANGENT")?;
        }
        for (uvs, set) in mesh.uvs.iter_mut().zip(self.uv_sets) {
            *uvs = bytemuck::cast_vec(vertices.read::<f32, 2>(self.attributes, &format!("TEXCOORD_{set}"))?);
        }
        mesh.colors = match self.attributes.get("COLOR_0").map(|&colors| document.width(colors)) {
            Some(Ok(3)) => vertices.vectors(self.attributes, "COLOR_0")?.iter().map(|c| c.extend(1.0).into()).collect(),
            _ => vertices.read(self.attributes, "COLOR_0")?,
        };
        self.decode_influences(&vertices, &mut mesh)?;
        for (n, attributes) in self.targets.iter().enumerate() {
            let offsets = |name, wanted: bool| match wanted {
                true => vertices.vectors(attributes, name).within(|| format!("morph target {n}")),
                false => Ok(Vec::new()),
            };
            let mut target = MorphTarget::default();
            target.positions = offsets("POSITION", true)?;
            target.normals = offsets("NORMAL", !mesh.normals.is_empty())?;
            target.tangents = offsets("TANGENT", !mesh.tangents.is_empty())?;
            mesh.morph_targets.push(target);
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

/// Returns the vertices that the indices use, ascending, and makes the indices refer to that list.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut kept = indices.to_vec();
    kept.sort_unstable();
    kept.dedup();
    indices.iter_mut().for_each(|index| *index = kept.partition_point(|vertex| vertex < index) as u32);
    kept
}

/// Reads attributes that all have `count` elements.
struct Vertices<'a, 'd> {
    document: &'a Document<'d>,
    count: usize,
    /// The elements to read, if not all.
    kept: Option<Vec<u32>>,
}

impl Vertices<'_, '_> {
    /// An attribute's values; none if it is absent.
    fn read<T: Value, const N: usize>(&self, attributes: &Attributes, name: &str) -> Result<Vec<[T; N]>>
    where
        [T; N]: Pod,
    {
        let Some(&accessor) = attributes.get(name) else { return Ok(Vec::new()) };
        let values = self.document.count(accessor).and_then(|count| match count == self.count {
            true => self.document.read_flat::<T>(accessor, N, self.kept.as_deref()),
            false => Err(Fault::invalid(format_args!("it has {count} elements, but POSITION has {}", self.count))),
        });
        Ok(bytemuck::cast_vec(values.within(|| name)?))
    }

    fn vectors(&self, attributes: &Attributes, name: &str) -> Result<Vec<Vec3>> {
        Ok(bytemuck::cast_vec(self.read::<f32, 3>(attributes, name)?))
    }
}
