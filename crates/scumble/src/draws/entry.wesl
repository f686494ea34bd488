// One item of a queue, packed into a row:
//
//   x  slot
//   y  | triangles of a piece: 8 | faces: 2 | no culling: 1 | material: 21 |
//   z  the row of its mesh; for the compute rasteriser, its group
//   w  deformation; for a piece, its first index; for the compute rasteriser, | position in its node: 12 | deformation: 20 |

struct Entry {
    slot: u32,
    material: u32,
    mesh: u32,
    // 0 for a whole mesh, or `PULLED` if that fetches its own indices.
    piece_triangles: u32,
    detail: u32,
    no_culling: bool,
    // 0 for both sides.
    faces: u32,
}

const PULLED = 255u;
const BACK_FACES = 1u;
const FRONT_FACES = 2u;

fn unpack_entry(row: vec4u) -> Entry {
    let flags = row.y >> 21u;
    return Entry(row.x, row.y & 0x1fffffu, row.z, flags >> 3u, row.w, (flags & 1u) != 0u, (flags >> 1u) & 3u);
}
