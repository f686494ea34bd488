//! How a mesh lies in the pool. `geometry.wesl` reads it.

use glam::{Vec2, Vec3};
use scumble_scene::Mesh;
use scumble_scene::internal::MeshRecord;
use scumble_scene::internal::methods::*;

use super::rows::{Row, floats, halves, vector_and};

fn morph_rows(mesh: &Mesh) -> usize {
    1 + usize::from(mesh.morph_targets.iter().any(|target| !target.normals.is_empty() || !target.tangents.is_empty()))
}

/// The rows of the indices, of the faces beside edges, and then of each stream in the order of `Mesh` in `geometry.wesl`.
pub(super) fn stream_rows(MeshRecord { mesh, edge_faces, .. }: &MeshRecord) -> [u64; 7] {
    let vertices = mesh.positions.len();
    [
        mesh.levels().map(<[u32]>::len).sum::<usize>().div_ceil(4),
        edge_faces.len(),
        vertices,
        mesh.uvs[0].len().max(mesh.uvs[1].len()),
        mesh.tangents.len().max(mesh.colors.len()),
        mesh.joints.len(),
        vertices * mesh.morph_targets.len() * morph_rows(mesh),
    ]
    .map(|rows| rows as u64)
}

pub(super) fn header(record: &MeshRecord, mut row: u64) -> [Row; 2] {
    let mesh = &record.mesh;
    let [_, _, positions, uvs, extras, joints, morphs] = stream_rows(record).map(|rows| {
        row += rows;
        if rows == 0 { 0 } else { (row - rows) as u32 }
    });
    let counts = [mesh.joints.len() / mesh.positions.len(), mesh.morph_targets.len(), morph_rows(mesh)];
    [[positions, uvs, extras, joints], [morphs, counts[0] as u32, counts[1] as u32, counts[2] as u32]]
}

/// A vertex's row in each of the streams that can be overwritten.
pub(super) const VERTEX_ROWS: [fn(&Mesh, usize) -> Row; 3] = [position_row, uv_row, extra_row];

fn at(values: &[Vec3], i: usize) -> Vec3 {
    values.get(i).copied().unwrap_or_default()
}

fn position_row(mesh: &Mesh, i: usize) -> Row {
    vector_and(mesh.positions[i], pack_direction(at(&mesh.normals, i)))
}

fn uv_row(mesh: &Mesh, i: usize) -> Row {
    let [first, second] = mesh.uvs.each_ref().map(|set| set.get(i).copied().unwrap_or_default());
    floats([first.x, first.y, second.x, second.y])
}

fn extra_row(mesh: &Mesh, i: usize) -> Row {
    let [x, y, z, sign] = mesh.tangents.get(i).copied().unwrap_or_default();
    let [red_green, blue_alpha] = halves(mesh.colors.get(i).copied().unwrap_or([1.0; 4]));
    [pack_direction(Vec3::new(x, y, z)), 1f32.copysign(sign).to_bits(), red_green, blue_alpha]
}

pub(super) fn pack(record: &MeshRecord, rows: &mut Vec<Row>) {
    let mesh = &record.mesh;
    let [index_rows, _, _, uv_rows, extra_rows, ..] = stream_rows(record).map(|rows| rows as usize);
    let mut indices = mesh.levels().flatten().copied();
    rows.extend((0..index_rows).map(|_| std::array::from_fn(|_| indices.next().unwrap_or(0))));
    rows.extend_from_slice(bytemuck::cast_slice(&record.edge_faces));

    let vertices = 0..mesh.positions.len();
    rows.extend(vertices.clone().map(|i| position_row(mesh, i)));
    rows.extend((0..uv_rows).map(|i| uv_row(mesh, i)));
    rows.extend((0..extra_rows).map(|i| extra_row(mesh, i)));
    rows.extend(mesh.joints.iter().zip(&mesh.weights).map(|(&joints, weights)| {
        bytemuck::cast::<_, Row>([joints, weights.map(|weight| (weight * 65535.0).round() as u16)])
    }));
    let with_directions = morph_rows(mesh) == 2;
    for (i, target) in vertices.flat_map(|i| mesh.morph_targets.iter().map(move |target| (i, target))) {
        rows.push(vector_and(at(&target.positions, i), 0));
        if with_directions {
            let offsets = [&target.normals, &target.tangents].map(|values| halves(at(values, i).extend(0.0).into()));
            rows.push(bytemuck::cast(offsets));
        }
    }
}

/// The octahedral code that `unpack_direction` in `gpu/math.wesl` reads.
fn pack_direction(direction: Vec3) -> u32 {
    let on_octahedron = direction / direction.abs().element_sum();
    if !on_octahedron.is_finite() {
        return 0x8000_8000;
    }
    let Vec3 { x, y, z } = on_octahedron;
    let folded = if z < 0.0 { (1.0 - Vec2::new(y, x).abs()).copysign(Vec2::new(x, y)) } else { Vec2::new(x, y) };
    bytemuck::cast(folded.to_array().map(|value| (value * 32767.0).round() as i16))
}
