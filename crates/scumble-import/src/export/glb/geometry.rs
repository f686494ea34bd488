//! The accessors of one mesh. glTF is stricter than a scene, so vectors are brought to unit length and weights to a sum of 1.

use glam::{Vec3, Vec4};
use scumble_scene::internal::methods::*;
use scumble_scene::{Mesh, ScalarValues, Topology};
use serde_json::{Value, json};

use super::document::{Document, Target};

/// A primitive without its material and its joints. `None` if it would draw nothing.
pub(super) fn primitive(document: &mut Document, mesh: &Mesh) -> Option<Value> {
    let name = mesh.name.as_deref();
    let is_finite = |corners: &&[u32]| corners.iter().all(|&corner| mesh.positions[corner as usize].is_finite());
    let indices = Vec::from_iter(
        mesh.indices.chunks_exact(mesh.topology.corners() as usize).filter(is_finite).flatten().copied(),
    );
    if indices.is_empty() {
        return None;
    }
    document.lose_if(!mesh.lods.is_empty(), "levels of detail, of which the finest is kept", name);
    document.lose_if(!mesh.face_scalars.is_empty(), "scalars on faces, which are left out", name);

    let mut attributes = json!({ "POSITION": offsets(document, &mesh.positions) });
    let mut put = |key: &str, width: usize, numbers: Vec<f32>| {
        if !numbers.is_empty() {
            attributes[key] = document.accessor(&numbers, width, Target::Vertices).into();
        }
    };
    let unit = |vector: Vec3| if vector.is_normalized() { vector } else { vector.try_normalize().unwrap_or(Vec3::Y) };
    put("NORMAL", 3, mesh.normals.iter().flat_map(|&normal| unit(normal).to_array()).collect());
    let tangents = mesh.tangents.iter().filter(|_| !mesh.normals.is_empty()).map(|&tangent| Vec4::from(tangent));
    put(
        "TANGENT",
        4,
        tangents.flat_map(|it| unit(it.truncate()).extend(if it.w < 0.0 { -1.0 } else { 1.0 }).to_array()).collect(),
    );
    put("TEXCOORD_0", 2, finite(bytemuck::cast_slice(&mesh.uvs[0])));
    put("TEXCOORD_1", 2, finite(bytemuck::cast_slice(&mesh.uvs[1])));
    put("COLOR_0", 4, finite(mesh.colors.as_flattened()).iter().map(|channel| channel.clamp(0.0, 1.0)).collect());
    for scalars in &mesh.scalars {
        let letters = scalars.name().trim_start_matches('_').chars();
        let key =
            String::from_iter(letters.map(|it| if it.is_ascii_alphanumeric() { it.to_ascii_uppercase() } else { '_' }));
        let value = |vertex: usize| scalars.values().get(vertex).map_or(f32::NAN, |value| value as f32);
        put(&format!("_{key}"), 1, finite(&Vec::from_iter((0..mesh.positions.len()).map(value))));
    }
    for scalars in &mesh.scalars {
        let is_exact = |value: f64| value.is_finite() && f64::from(value as f32) == value;
        let is_rounded = !matches!(scalars.values(), ScalarValues::U8(_)) && !scalars.values().iter().all(is_exact);
        document.lose_if(is_rounded, "scalars beyond single precision, which are rounded", Some(scalars.name()));
    }

    let mode = match mesh.topology {
        Topology::Points => 0,
        Topology::Lines => 1,
        _ => 4,
    };
    let mut primitive = json!({ "attributes": attributes, "mode": mode });
    if !indices.iter().copied().eq(0..mesh.positions.len() as u32) {
        // The greatest number of a type would restart a strip.
        primitive["indices"] = match mesh.positions.len() <= usize::from(u16::MAX) {
            true => document.accessor(&Vec::from_iter(indices.iter().map(|&it| it as u16)), 1, Target::Indices).into(),
            false => document.accessor(&indices, 1, Target::Indices).into(),
        };
    }
    if !mesh.morph_targets.is_empty() {
        primitive["targets"] = morph_targets(document, mesh);
    }
    Some(primitive)
}

fn finite(numbers: &[f32]) -> Vec<f32> {
    numbers.iter().map(|&number| if number.is_finite() { number } else { 0.0 }).collect()
}

fn offsets(document: &mut Document, vectors: &[Vec3]) -> usize {
    document.bounded_accessor(&finite(bytemuck::cast_slice(vectors)), 3, Target::Vertices)
}

fn morph_targets(document: &mut Document, mesh: &Mesh) -> Value {
    let (has_normals, has_tangents) = (!mesh.normals.is_empty(), !mesh.normals.is_empty() && !mesh.tangents.is_empty());
    let target = |target: &scumble_scene::MorphTarget| {
        let mut entry = match target.positions.is_empty() {
            true => still_target(document, mesh),
            false => json!({ "POSITION": offsets(document, &target.positions) }),
        };
        for (key, vectors, is_there) in
            [("NORMAL", &target.normals, has_normals), ("TANGENT", &target.tangents, has_tangents)]
        {
            if is_there && !vectors.is_empty() {
                entry[key] = offsets(document, vectors).into();
            }
        }
        entry
    };
    mesh.morph_targets.iter().map(target).collect()
}

/// A morph target that moves nothing.
pub(super) fn still_target(document: &mut Document, mesh: &Mesh) -> Value {
    json!({ "POSITION": offsets(document, &vec![Vec3::ZERO; mesh.positions.len()]) })
}

/// The joints and weights of a mesh under one skin.
#[derive(Clone)]
pub(super) struct Influences {
    /// Accessors of joints and of weights.
    pub sets: Vec<[usize; 2]>,
    /// Whether a vertex stays with the mesh's own node, which is then one more joint.
    pub needs_node: bool,
}

pub(super) fn influences(document: &mut Document, mesh: &Mesh, joint_count: usize) -> Influences {
    let (count, own_node) = (mesh.positions.len(), u16::try_from(joint_count).unwrap_or(u16::MAX));
    let given = mesh.joints.len() / count;
    let mut sets = vec![(Vec::<u16>::new(), Vec::<f32>::new()); given.max(1)];
    let (mut row, mut needs_node) = (Vec::<(u16, f32)>::new(), false);
    for vertex in 0..count {
        let entries = vertex * given..(vertex + 1) * given;
        row.clear();
        for (&joint, &weight) in
            mesh.joints[entries.clone()].as_flattened().iter().zip(mesh.weights[entries].as_flattened())
        {
            match row.iter_mut().find(|(known, _)| *known == joint.min(own_node)) {
                _ if !(weight > 0.0 && weight.is_finite()) => {}
                Some((_, known)) => *known += weight,
                None => row.push((joint.min(own_node), weight)),
            }
        }
        if row.is_empty() {
            row.push((own_node, 1.0));
        }
        needs_node |= row.iter().any(|(joint, _)| *joint == own_node);
        let sum: f64 = row.iter().map(|(_, weight)| f64::from(*weight)).sum();
        row.resize(4 * sets.len(), (0, 0.0));
        for ((joints, weights), four) in sets.iter_mut().zip(row.chunks(4)) {
            joints.extend(four.iter().map(|(joint, _)| joint));
            weights.extend(four.iter().map(|(_, weight)| (f64::from(*weight) / sum) as f32));
        }
    }
    let accessors = |(joints, weights): &(Vec<u16>, Vec<f32>)| {
        [document.accessor(joints, 4, Target::Vertices), document.accessor(weights, 4, Target::Vertices)]
    };
    Influences { sets: sets.iter().map(accessors).collect(), needs_node }
}
