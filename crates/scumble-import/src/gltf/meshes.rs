//! Meshes: each primitive becomes a part, and primitives that name the same accessors share their geometry.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;
use scumble_scene::{MaterialId, Metadata, Part, Splats};

use super::document::Document;
use super::hierarchy::Visit;
use super::primitive::Geometry;
use super::schema::{Int, label};
use super::{extras, materials, splats, unread};
use crate::error::{Result, Within};
use crate::importer::Importer;

/// A glTF mesh in the scene.
#[derive(Default)]
pub(super) struct Parts {
    pub parts: Vec<Part>,
    pub splats: Vec<Splats>,
    /// One more than the highest joint that has any weight.
    pub joints: usize,
    pub metadata: Metadata,
    /// About how much memory that takes.
    pub metadata_bytes: u64,
}

/// What has been added to the scene, by its index in the file.
pub(super) struct Meshes {
    pub parts: BTreeMap<Int, Parts>,
    pub materials: HashMap<usize, MaterialId>,
}

/// Adds the meshes of the shown nodes to the scene, with their materials.
pub(super) fn read(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    visits: &[Visit],
    variant: Option<usize>,
) -> Result<Meshes> {
    let json = &document.json;
    let mut meshes = BTreeMap::new();
    for visit in visits.iter().filter(|visit| visit.shown) {
        let node = &json.nodes[visit.node];
        if let Some(index) = node.mesh {
            index.of(&json.meshes, "mesh").within(|| label("node", visit.node, &node.name))?;
            meshes.entry(index).or_insert_with(|| {
                let metadata = extras::of_mesh(&json.meshes[index.0]);
                let metadata_bytes =
                    metadata.iter().map(|(key, value)| 32 * (key.len() + value.to_string().len())).sum::<usize>();
                Parts { metadata, metadata_bytes: metadata_bytes as u64, ..Parts::default() }
            });
        }
    }
    let name = |mesh: Int, n: usize| format!("{}, primitive {n}", label("mesh", mesh.0, &json.meshes[mesh.0].name));

    let mut primitives = Vec::new();
    for (&mesh, own) in &mut meshes {
        for (n, primitive) in json.meshes[mesh.0].primitives.iter().enumerate() {
            if !primitive.attributes.contains_key("POSITION") {
                importer.warn(document.path, format_args!("{} has no positions; it is left out", name(mesh, n)));
            } else if let Some(splatting) = &primitive.extensions.splatting {
                let decoded = splats::decode(document, primitive, splatting).within(|| name(mesh, n))?;
                own.splats.push(decoded.report(importer, document.path));
            } else {
                primitives.push((mesh, n, primitive));
            }
        }
    }
    let used: BTreeSet<_> = primitives.iter().map(|(.., primitive)| primitive.material_in(variant)).collect();
    let surfaces = materials::read(importer, document, used)?;

    let (mut distinct, mut known, mut uses) = (Vec::new(), HashMap::new(), Vec::new());
    for (mesh, n, primitive) in primitives {
        let surface = surfaces[&primitive.material_in(variant)];
        for ignored in unread::attributes(document, primitive) {
            importer.warn(document.path, format_args!("{ignored} is ignored"));
        }
        let geometry = Geometry::new(primitive, surface);
        let position = *known.entry(geometry).or_insert_with(|| {
            distinct.push((geometry, mesh, n));
            distinct.len() - 1
        });
        uses.push((mesh, position, surface.id));
    }

    let decoded: Vec<_> = distinct.par_iter().map(|(geometry, ..)| geometry.decode(document)).collect();
    let mut added = Vec::new();
    for (decoded, (_, mesh, n)) in decoded.into_iter().zip(distinct) {
        let mut decoded = decoded.within(|| name(mesh, n))?;
        decoded.name.clone_from(&json.meshes[mesh.0].name);
        if !decoded.positions.iter().all(|position| position.is_finite()) {
            let cause = "has positions that are not finite; they are left out";
            importer.warn(document.path, format_args!("{} {cause}", name(mesh, n)));
        }
        let influences = decoded.joints.as_flattened().iter().zip(decoded.weights.as_flattened());
        let joints = influences.filter(|(_, weight)| **weight > 0.0).map(|(&joint, _)| usize::from(joint) + 1).max();
        added.push((importer.add_mesh(decoded)?, joints.unwrap_or(0)));
    }
    for (mesh, position, material) in uses {
        let ((id, joints), parts) = (added[position], meshes.entry(mesh).or_default());
        parts.parts.push(Part { mesh: id, material });
        parts.joints = parts.joints.max(joints);
    }
    let materials = surfaces.iter().filter_map(|(index, surface)| Some((index.as_ref()?.0, surface.id))).collect();
    Ok(Meshes { parts: meshes, materials })
}
