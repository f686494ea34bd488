//! glTF meshes: lists of parts, and lines and points as meshes of their own.

use std::collections::HashMap;

use scumble_scene::internal::methods::*;
use scumble_scene::{Content, Material, Mesh, MeshId, NodeId, Scene, Topology, Vertices};
use serde_json::{Value, json};

use super::document::{Document, Target, named};
use super::geometry::{self, Influences};
use super::materials::{Materials, Shade};
use crate::error::Result;

pub(super) struct Meshes<'a> {
    scene: &'a Scene,
    pub materials: Materials,
    primitives: HashMap<MeshId, Option<Value>>,
    /// Those of lines and points, by the addresses of what they are made of.
    marks: HashMap<[usize; 3], Option<Value>>,
    /// Vertices in the colours of their maps, which are kept so that no others get their addresses.
    mapped: Vec<Vertices>,
    /// By the number of joints too.
    influences: HashMap<(MeshId, usize), Influences>,
    /// By their parts, and the number of joints.
    made: HashMap<(Parts, Option<usize>), Option<Made>>,
}

/// Each part's mesh, and the index of its material.
type Parts = Vec<(MeshId, usize)>;

#[derive(Clone, Copy)]
pub(super) struct Made {
    pub index: usize,
    pub morph_targets: usize,
    pub is_skinned: bool,
    /// See [`Influences`].
    pub needs_node: bool,
}

impl<'a> Meshes<'a> {
    pub fn new(scene: &'a Scene, materials: Materials) -> Self {
        let (primitives, marks, mapped, influences, made) = Default::default();
        Self { scene, materials, primitives, marks, mapped, influences, made }
    }

    /// What a node shows. `has_translucent_copies` is about the tints of its instances.
    pub fn of(&mut self, document: &mut Document, node: NodeId, has_translucent_copies: bool) -> Result<Option<Made>> {
        let (scene, name) = (self.scene, self.scene.name(node)?);
        let (overrides, (edges, content)) = (scene.overrides_at(node.index()), scene.edges_apart(node)?);
        let tint = scene.tint(node)? * overrides.tint;
        let mut shade = Shade { tint, is_faded: overrides.tint.a < 1.0, is_translucent: has_translucent_copies };
        document.lose_if(edges.is_some(), "feature edges, which are left out", name);
        let (vertices, segments, material) = match scene.content(node)? {
            Content::Points(points) => {
                (&points.vertices, None, Material::unlit(points.color).alpha_mode(points.alpha_mode))
            }
            Content::Lines(lines) => {
                (lines.vertices(), lines.segments(), Material::unlit(lines.color).alpha_mode(lines.alpha_mode))
            }
            _ => {
                let mut parts = Vec::new();
                for part in content.parts() {
                    let material = overrides.material.unwrap_or(part.material);
                    document.lose_if(
                        scene.material(material)?.color_map.is_some(),
                        "a colour map, which is left out",
                        name,
                    );
                    parts.push((part.mesh, material, self.materials.shaded(document, scene, material, shade)?));
                }
                return self.parts(document, &parts, scene.skin(node)?.map(|skin| skin.joints().len()));
            }
        };
        document.lose("the widths and styles of lines and points, which are left out", name);
        let mapped = content.mapped_scalars().map(|(map, scalars)| {
            let (map, values) = (map.clone().range(map.range_with(scalars)), scalars.values());
            vertices
                .clone()
                .with_colors((0..vertices.len()).map(|index| map.color_of(values.get(index).unwrap_or(f64::NAN))))
        });
        let vertices = mapped.map_or(vertices, |mapped| self.mapped.push_mut(mapped));
        shade.is_translucent |= vertices.colors().iter().any(|color| color.a < 1.0);
        let is_drawn = |ends: &[u32; 2]| ends.iter().all(|&end| (end as usize) < vertices.len());
        let pairs = || segments.map(|all| all.iter().map(|segment| segment.ends).filter(is_drawn).flatten().collect());
        let key = [
            vertices.positions().as_ptr().addr(),
            vertices.colors().as_ptr().addr(),
            segments.map_or(0, |it| it.as_ptr().addr()),
        ];
        let primitive =
            self.marks.entry(key).or_insert_with(|| geometry::primitive(document, &mesh_of(vertices, pairs())));
        let Some(mut primitive) = primitive.clone() else { return Ok(None) };
        primitive["material"] = self.materials.plain(document, scene, material, shade)?.into();
        let index = document.add("meshes", json!({ "primitives": [primitive] }));
        Ok(Some(Made { index, morph_targets: 0, is_skinned: false, needs_node: false }))
    }

    fn parts(
        &mut self,
        document: &mut Document,
        parts: &[(MeshId, scumble_scene::MaterialId, usize)],
        joints: Option<usize>,
    ) -> Result<Option<Made>> {
        let key = (Vec::from_iter(parts.iter().map(|&(mesh, _, material)| (mesh, material))), joints);
        if let Some(&made) = self.made.get(&key) {
            return Ok(made);
        }
        let meshes = parts.iter().map(|&(id, ..)| Ok(self.scene.mesh(id)?)).collect::<Result<Vec<_>>>()?;
        let joints = joints.filter(|&count| count > 0 && meshes.iter().any(|mesh| !mesh.joints.is_empty()));
        let morph_targets = meshes.iter().map(|mesh| mesh.morph_targets.len()).max().unwrap_or(0);
        let (mut primitives, mut needs_node) = (Vec::new(), false);
        for (&(id, material, material_index), &mesh) in parts.iter().zip(&meshes) {
            let known = self.primitives.entry(id).or_insert_with(|| geometry::primitive(document, mesh));
            let Some(known) = known else { continue };
            let sets = self.scene.material(material)?.textures.values().map(|used| usize::from(used.uv_set) + 1).max();
            complete_uvs(document, known, mesh, sets.unwrap_or(0).max(2 * usize::from(!mesh.uvs[1].is_empty())));
            let primitive = primitives.push_mut(known.clone());
            primitive["material"] = material_index.into();
            // All primitives of a glTF mesh have as many targets.
            if mesh.morph_targets.len() < morph_targets {
                let mut targets = primitive["targets"].as_array().cloned().unwrap_or_default();
                targets.resize(morph_targets, geometry::still_target(document, mesh));
                primitive["targets"] = targets.into();
            }
            if let Some(count) = joints {
                let own =
                    self.influences.entry((id, count)).or_insert_with(|| geometry::influences(document, mesh, count));
                for (set, [joints, weights]) in own.sets.iter().enumerate() {
                    primitive["attributes"][format!("JOINTS_{set}")] = (*joints).into();
                    primitive["attributes"][format!("WEIGHTS_{set}")] = (*weights).into();
                }
                needs_node |= own.needs_node;
            }
        }
        let made = (!primitives.is_empty()).then(|| {
            let index = document.add("meshes", named(json!({ "primitives": primitives }), meshes[0].name.as_deref()));
            let morph_targets =
                document.entry("meshes", index)["primitives"][0]["targets"].as_array().map_or(0, Vec::len);
            Made { index, morph_targets, is_skinned: joints.is_some(), needs_node }
        });
        Ok(*self.made.entry(key).or_insert(made))
    }
}

/// Gives a primitive the first so many sets of texture coordinates. One that its mesh lacks is all zeros.
fn complete_uvs(document: &mut Document, primitive: &mut Value, mesh: &Mesh, sets: usize) {
    for set in 0..sets {
        let accessor = &mut primitive["attributes"][format!("TEXCOORD_{set}")];
        if accessor.is_null() {
            *accessor = document.accessor(&vec![0.0_f32; 2 * mesh.positions.len()], 2, Target::Vertices).into();
        }
    }
}

/// Lines between pairs of vertices, or else points.
fn mesh_of(vertices: &Vertices, pairs: Option<Vec<u32>>) -> Mesh {
    let topology = if pairs.is_some() { Topology::Lines } else { Topology::Points };
    let indices = pairs.unwrap_or_else(|| (0..vertices.len() as u32).collect());
    let mut mesh = Mesh::new(vertices.positions().iter().copied(), indices).with_topology(topology);
    (mesh.colors, mesh.scalars) = (bytemuck::cast_slice(vertices.colors()).to_vec(), vertices.scalars().to_vec());
    mesh
}
