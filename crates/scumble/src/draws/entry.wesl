// One item of a queue, packed into a row:
//
//   x  slot
//   y  | triangles of a piece: 7 | faces: 2 | hardware only: 1 | no culling: 1 | material: 21 |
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
    // 0 for both sides.
    faces: u32,
}

const BACK_FACES = 1u;
const FRONT_FACES = 2u;

fn unpack_entry(row: vec4u) -> Entry {
    let flags = row.y >> 21u;
    return Entry(row.x, row.y & 0x1fffffu, row.z, flags >> 4u, row.w, (flags & 1u) != 0u, (flags & 2u) != 0u, (flags >> 2u) & 3u);
}

fn with_mesh(row: vec4u, mesh: u32) -> vec4u {
    return vec4u(row.xy, mesh, row.w);
}
