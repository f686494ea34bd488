//! Wavefront OBJ. Each object is a node, with its groups as children; each material in a group is a part.

mod mtl;
mod outline;

use std::io::Read;
use std::path::Path;

use glam::{DVec3, Vec2};
use outline::Outline;
use scumble_scene::{Mesh, Topology};

use super::{add_part, decode_colors, node, origin, stem, warn_if_empty};
use crate::error::{Fault, Result, ensure};
use crate::geometry::polygons::Triangulator;
use crate::importer::Importer;
use crate::model::Model;

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let text = importer.text(path, file);
    ensure!(!text.trim_end_matches('\0').contains('\0'), "it is not text, so it is no Wavefront OBJ file");
    let outline = Outline::of(&text)?;
    if outline.has_curves {
        importer.warn(path, "its free-form curves and surfaces are left out");
    }
    let (groups, batches) = (&outline.groups.values, &outline.batches.values);
    let runs = parse(&outline)?;
    let mut materials = mtl::Materials::read(importer, path, &outline)?;

    let mut batches_of = vec![Vec::new(); groups.len()];
    let mut used = vec![false; groups.len()];
    for (batch, runs) in batches.iter().zip(&runs) {
        batches_of[batch.group].push((batch, runs));
        [Some(batch.group), groups[batch.group].parent].into_iter().flatten().for_each(|group| used[group] = true);
    }
    let (mut model, mut placed) = (Model::new(path), vec![(0, DVec3::ZERO); groups.len()]);
    for (n, group) in groups.iter().enumerate().filter(|(n, _)| used[*n]) {
        let name = group.name.clone().unwrap_or_else(|| stem(path));
        let origin = origin(batches_of[n].iter().flat_map(|(_, runs)| *runs).flat_map(|run| vectors(&run.positions)));
        let mut parts = Vec::new();
        for (batch, runs) in &batches_of[n] {
            let mesh = join(runs, batch.topology, origin).named(&name);
            let material = materials.get(importer, batch.material, &mesh)?;
            parts.push(add_part(importer, mesh, material)?);
        }
        let parent = group.parent.map(|parent| placed[parent]);
        let offset = origin - parent.map_or(DVec3::ZERO, |(_, origin)| origin);
        placed[n] = (model.add(parent.map(|(index, _)| index), node(Some(&name), &parts, offset), None), origin);
    }
    Ok(warn_if_empty(importer, path, model))
}

/// The runs of elements in each batch.
fn parse(outline: &Outline) -> Result<Vec<Vec<tobj::Mesh>>> {
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let mut text = outline.vertices.as_bytes().chain(outline.elements.as_bytes());
    let (models, _) = tobj::load_obj_buf(&mut text, &options, |_| Ok(Default::default())).map_err(Fault::invalid)?;
    let mut runs = vec![Vec::new(); outline.batches.values.len()];
    for model in models {
        if let Ok(batch) = model.name.parse::<usize>() {
            runs[batch].push(model.mesh);
        }
    }
    Ok(runs)
}

fn vectors(numbers: &[f64]) -> impl Iterator<Item = DVec3> {
    numbers.as_chunks().0.iter().copied().map(DVec3::from_array)
}

fn join(runs: &[tobj::Mesh], topology: Topology, origin: DVec3) -> Mesh {
    let (mut mesh, mut triangulator) = (Mesh::default().with_topology(topology), Triangulator::default());
    for run in runs {
        let first = mesh.positions.len();
        mesh.positions.extend(vectors(&run.positions).map(|position| (position - origin).as_vec3()));
        mesh.normals.extend(vectors(&run.normals).map(|normal| normal.as_vec3()));
        mesh.uvs[0].extend(run.texcoords.as_chunks().0.iter().map(|&[u, v]| Vec2::new(u as f32, (1.0 - v) as f32)));
        mesh.colors.extend(vectors(&run.vertex_color).map(|color| color.as_vec3().extend(0.0).to_array()));
        if topology != Topology::Triangles || run.face_arities.is_empty() {
            mesh.indices.extend(run.indices.iter().map(|index| index + first as u32));
            continue;
        }
        let mut rest = &run.indices[..];
        for polygon in run.face_arities.iter().filter_map(|&corners| rest.split_off(..corners as usize)) {
            let corners = triangulator.cut(&mesh.positions[first..], polygon);
            mesh.indices.extend(corners.iter().map(|&corner| polygon[corner] + first as u32));
        }
    }
    let uncolored: Vec<_> = mesh.colors.iter().map(|color| color[0] < 0.0).collect();
    decode_colors(&mut mesh.colors, None);
    mesh.colors.iter_mut().zip(&uncolored).filter(|(_, bare)| **bare).for_each(|(color, _)| *color = [1.0; 4]);
    if !uncolored.contains(&false) {
        mesh.colors.clear();
    }
    mesh
}
