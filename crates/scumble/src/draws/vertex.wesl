// Fetches a mesh's vertex, morphs it, skins it and places it. Every pass and both rasterisers come through here.

import tables::{deformations, geometry};
import package::gpu::math::{direction_or, max_component, normal_matrix, unpack_direction, unpack_half4};
import package::gpu_scene::deformations::{Deformation, deformation_of};
import package::gpu_scene::geometry::{Mesh, mesh_at};
import package::gpu_scene::looks::tint_of;
import package::view::transform::{Transform, transform_of, transform_point};
import super::entry::Entry;

struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec4f,
    color: vec4f,
}

fn stored_position(mesh: Mesh, index: u32) -> vec3f {
    return bitcast<vec3f>(geometry(mesh.positions + index).xyz);
}

fn stored_vertex(mesh: Mesh, index: u32) -> Vertex {
    let normal = unpack_direction(geometry(mesh.positions + index).w);
    var vertex = Vertex(stored_position(mesh, index), normal, vec4f(0.0), vec4f(0.0), vec4f(1.0));
    if mesh.uvs != 0u {
        vertex.uv = bitcast<vec4f>(geometry(mesh.uvs + index));
    }
    if mesh.extras != 0u {
        let extras = geometry(mesh.extras + index);
        vertex.tangent = vec4f(unpack_direction(extras.x), bitcast<f32>(extras.y));
        vertex.color = unpack_half4(extras.zw);
    }
    return vertex;
}

fn morphed(stored: Vertex, mesh: Mesh, index: u32, deformation: Deformation) -> Vertex {
    var vertex = stored;
    for (var i = 0u; i < deformation.weight_count; i++) {
        let used = deformations(deformation.weights + i);
        if used.x < mesh.morph_targets {
            let weight = bitcast<f32>(used.y);
            let row = mesh.morphs + (index * mesh.morph_targets + used.x) * mesh.morph_rows;
            vertex.position += weight * bitcast<vec3f>(geometry(row).xyz);
            if mesh.morph_rows > 1u {
                // An offset must not give a direction to a vertex that has none.
                let offsets = geometry(row + 1u);
                vertex.normal += weight * unpack_half4(offsets.xy).xyz * f32(any(stored.normal != vec3f(0.0)));
                let offset = weight * unpack_half4(offsets.zw).xyz * f32(any(stored.tangent.xyz != vec3f(0.0)));
                vertex.tangent += vec4f(offset, 0.0);
            }
        }
    }
    return vertex;
}

// A joint's matrix, transposed. Any past the last has the matrix of the vertices that follow no joint.
fn joint_rows(deformation: Deformation, joint: u32) -> mat3x4f {
    let row = deformation.joints + 3u * min(joint, deformation.joint_count);
    return mat3x4f(
        bitcast<vec4f>(deformations(row)),
        bitcast<vec4f>(deformations(row + 1u)),
        bitcast<vec4f>(deformations(row + 2u)),
    );
}

// The weighted mean of a vertex's joints.
fn skin_of(mesh: Mesh, index: u32, deformation: Deformation) -> Transform {
    var rows = mat3x4f();
    var total = 0.0;
    for (var i = 0u; i < mesh.joint_sets; i++) {
        let packed = geometry(mesh.joints + index * mesh.joint_sets + i);
        let joints = (packed.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
        let weights = vec4f(unpack2x16unorm(packed.z), unpack2x16unorm(packed.w));
        for (var j = 0u; j < 4u; j++) {
            if weights[j] > 0.0 {
                rows += weights[j] * joint_rows(deformation, joints[j]);
                total += weights[j];
            }
        }
    }
    if total == 0.0 {
        rows = joint_rows(deformation, deformation.joint_count);
        total = 1.0;
    }
    let columns = transpose(rows * (1.0 / total));
    return Transform(mat3x3f(columns[0], columns[1], columns[2]), columns[3]);
}

fn placed(vertex: Vertex, transform: Transform) -> Vertex {
    let m = transform.linear;
    let mirror = select(1.0, -1.0, determinant(m * (1.0 / max_component(abs(m[0]) + abs(m[1]) + abs(m[2])))) < 0.0);
    return Vertex(
        transform_point(transform, vertex.position),
        direction_or(normal_matrix(m) * vertex.normal, vec3f(0.0)),
        vec4f(direction_or(m * vertex.tangent.xyz, vec3f(0.0)), vertex.tangent.w * mirror),
        vertex.uv,
        vertex.color,
    );
}

// In place of a deformation, in a shader that draws other meshes with one.
const RIGID = 0xffffffffu;

// In its node's space.
fn posed_vertex(mesh: Mesh, index: u32, deformation_number: u32) -> Vertex {
    let vertex = stored_vertex(mesh, index);
    @if(DEFORMED) if deformation_number != RIGID {
        let deformation = deformation_of(deformation_number);
        return placed(morphed(vertex, mesh, index, deformation), skin_of(mesh, index, deformation));
    }
    return vertex;
}

fn posed_position(mesh: Mesh, index: u32, deformation_number: u32) -> vec3f {
    @if(DEFORMED) return posed_vertex(mesh, index, deformation_number).position;
    @else return stored_position(mesh, index);
}

// A vertex as it is drawn: relative to the eye, and tinted.
fn mesh_vertex(entry: Entry, index: u32) -> Vertex {
    var vertex = posed_vertex(mesh_at(entry.mesh), index, entry.detail);
    vertex.color *= tint_of(entry.slot);
    return placed(vertex, transform_of(entry.slot));
}
