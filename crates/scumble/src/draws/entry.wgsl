// One item of a queue, packed into a row:
//
//   x  slot
//   y  | triangles of a piece: 7 | unused: 1 | hardware only: 1 | no culling: 1 | material: 22 |
//   z  mesh; before the cull pass, group
//   w  deformation; for a piece, its first index

struct Entry {
    slot: u32,
    material: u32,
    mesh: u32,
    // 0 for a whole mesh.
    piece_triangles: u32,
    detail: u32,
    no_culling: bool,
    hardware_only: bool,
}

fn unpack_entry(row: vec4u) -> Entry {
    let no_culling = ((row.y >> 22u) & 1u) != 0u;
    return Entry(row.x, row.y & 0x3fffffu, row.z, row.y >> 25u, row.w, no_culling, ((row.y >> 23u) & 1u) != 0u);
}
