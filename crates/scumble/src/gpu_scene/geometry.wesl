// Reads the meshes that `vertices.rs` writes.

import tables::geometry;

// Where a mesh's streams start in the geometry table; 0 for one that it lacks.
struct Mesh {
    // For each vertex: its position, and its normal.
    positions: u32,
    // For each vertex: both sets of texture coordinates.
    uvs: u32,
    // For each vertex: its tangent, the sign of its bitangent, and its colour.
    extras: u32,
    // For each vertex, `joint_sets` rows of four joints and four weights.
    joints: u32,
    // For each vertex, for each target, `morph_rows` rows: the position's offset, then the normal's and the tangent's.
    morphs: u32,
    joint_sets: u32,
    morph_targets: u32,
    morph_rows: u32,
}

fn mesh_at(row: u32) -> Mesh {
    let a = geometry(row);
    let b = geometry(row + 1u);
    return Mesh(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

// A word of the geometry table, which is the index buffer too.
fn vertex_index_at(word: u32) -> u32 {
    return geometry(word >> 2u)[word & 3u];
}

// The third says where its scalars are.
const HEADER_ROWS = 3u;

// The number of the primitive of so many corners that an index belongs to, counting on through the mesh's own levels of detail.
// One that was made by simplifying has none, and gets the highest.
fn primitive_at(mesh: u32, word: u32, corners: u32) -> u32 {
    let first = 4u * (mesh + HEADER_ROWS);
    return select(0xffffffffu, (word - first) / corners, word >= first && word / 4u < geometry(mesh).x);
}
