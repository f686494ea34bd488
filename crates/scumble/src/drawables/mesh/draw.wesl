// The vertex stage of every hardware pass over meshes, and what their fragment stages start from.

import constants::{BLENDED, CUTS_COVERAGE};
import package::draws::entry::unpack_entry;
import package::draws::removed::is_removed;
import package::draws::vertex::mesh_vertex;
import package::gpu_scene::geometry::vertex_index_at;
import package::shading::types::Fragment;
import package::view::transform::transform_of;
import package::view::uniform::to_clip;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat) material: u32,
    @location(6) @interpolate(flat) slot: u32,
    @location(7) @interpolate(flat) faces: u32,
    // The mean of the node's scale factors.
    @location(8) @interpolate(flat) scale: f32,
}

@vertex
fn place_vertex(@location(0) packed: vec4u, @builtin(vertex_index) corner: u32) -> Varyings {
    let entry = unpack_entry(packed);
    var index = corner;
    if BLENDED && entry.piece_triangles != 0u {
        // The corners that pad a short piece all fall on one vertex, so their triangles have no area.
        index = vertex_index_at(entry.detail + select(0u, corner, corner < 3u * entry.piece_triangles));
    }
    let v = mesh_vertex(entry, index);
    let m = transform_of(entry.slot).linear;
    let scale = (length(m[0]) + length(m[1]) + length(m[2])) / 3.0;
    let clip = to_clip(v.position);
    return Varyings(clip, v.position, v.normal, v.tangent, v.uv, v.color, entry.material, entry.slot, entry.faces, scale);
}

// Call this first in a fragment stage, as it takes derivatives. It discards what a clip or a section cuts away, unless
// the stage takes that out of its coverage.
fn fragment_of(in: Varyings, front_facing: bool) -> Fragment {
    let fragment = Fragment(
        in.position,
        dpdxFine(in.position),
        dpdyFine(in.position),
        in.normal,
        in.tangent,
        in.uv,
        dpdxFine(in.uv),
        dpdyFine(in.uv),
        in.color,
        front_facing,
        in.material,
        in.slot,
    );
    if !CUTS_COVERAGE && is_removed(in.slot, in.position) {
        discard;
    }
    return fragment;
}
