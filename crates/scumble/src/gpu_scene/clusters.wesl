// Reads the clusters and hierarchies that `clusters.rs` writes.

import tables::geometry;
import package::gpu::math::from_octahedron;

// The most triangles in a cluster.
const CLUSTER = 64u;
const CLUSTER_ROWS = 2u;
const LOD_CLUSTER_ROWS = 5u;
// An error that is too large for any view.
const NEVER = 3e38;

struct Cluster {
    center: vec3f,
    half_extent: vec3f,
    // The cone of its normals: the axis, and the sine of the angle, which is 1 if they may point anywhere.
    axis: vec3f,
    spread: f32,
    // A word of the geometry table.
    first: u32,
    count: u32,
    // Whether the words from there on say where each triangle's indices are, and are not those indices.
    is_ordered: bool,
}

fn cluster_at(row: u32) -> Cluster {
    let a = geometry(row);
    let b = geometry(row + 1u);
    let axis = from_octahedron(unpack4x8snorm(b.w).xy);
    let spread = unpack4x8unorm(b.w).z;
    return Cluster(bitcast<vec3f>(a.xyz), bitcast<vec3f>(b.xyz), axis, spread, a.w, (b.w >> 24u) & 127u, (b.w >> 31u) != 0u);
}

// Of a cluster in a hierarchy, and then of what replaces it.
struct Deviations {
    spheres: mat2x4f,
    errors: vec2f,
}

fn deviations_at(row: u32) -> Deviations {
    let spheres = mat2x4f(bitcast<vec4f>(geometry(row + 2u)), bitcast<vec4f>(geometry(row + 3u)));
    return Deviations(spheres, bitcast<vec2f>(geometry(row + 4u).xy));
}

// Around the spheres of all of a hierarchy's clusters.
fn sphere_of_hierarchy(row: u32) -> vec4f {
    return bitcast<vec4f>(geometry(row));
}

// The first row and the number of the clusters of those levels that may be drawn, if the allowed error is within a range.
fn clusters_within(row: u32, allowed: vec2f) -> vec2u {
    let own = geometry(row + 1u);
    var range = vec2u(0xffffffffu, 0u);
    for (var number = 0u; number < own.x; number++) {
        let level = geometry(row + 2u + number);
        if bitcast<f32>(level.z) <= allowed.y && bitcast<f32>(level.w) >= allowed.x {
            range = vec2u(min(range.x, level.x), level.y);
        }
    }
    return vec2u(own.y + range.x * LOD_CLUSTER_ROWS, range.y - min(range.x, range.y));
}
