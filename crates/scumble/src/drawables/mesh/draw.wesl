// The vertex stage of every hardware pass over meshes, and what their fragment stages start from.

import constants::{CUTS_COVERAGE, NUDGE, PULLS};
import package::gpu::discarding::discard_fragment;
import package::draws::entry::{PULLED, unpack_entry};
import package::draws::owners::is_outranked;
import package::draws::removed::is_removed;
import package::draws::vertex::mesh_vertex;
import package::gpu_scene::color_maps::place_between;
import package::gpu_scene::geometry::{primitive_at, vertex_index_at};
import package::gpu_scene::materials::color_map_of;
import package::gpu_scene::scalars::scalars_of;
import package::shading::types::Fragment;
import package::view::samples::{SAMPLE_X, SAMPLE_Y};
import package::view::ties::nudged;
import package::view::transform::transform_of;
import package::view::uniform::to_clip;

// Constants have no sign.
const NO_NUDGE = 32.0;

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
    // Only a stage that fetches its own indices knows these.
    @if(PULLS) @location(9) @interpolate(flat) triangle: u32,
    @if(COLOR_MAPPED) @location(10) @interpolate(flat) scalars: vec4f,
    @if(COLOR_MAPPED) @location(11) weights: vec2f,
}

@vertex
fn place_vertex(@location(0) packed: vec4u, @builtin(vertex_index) corner: u32) -> Varyings {
    let entry = unpack_entry(packed);
    var word = corner;
    if entry.piece_triangles != 0u && entry.piece_triangles != PULLED {
        // The corners that pad a short piece all fall on one vertex, so their triangles have no area.
        word = entry.detail + select(0u, corner, corner < 3u * entry.piece_triangles);
    }
    var index = corner;
    if PULLS || entry.piece_triangles != 0u {
        index = vertex_index_at(word);
    }
    let v = mesh_vertex(entry, index);
    let m = transform_of(entry.slot).linear;
    var out: Varyings;
    out.clip = nudged(to_clip(v.position), f32(NUDGE) - NO_NUDGE);
    out.position = v.position;
    out.normal = v.normal;
    out.tangent = v.tangent;
    out.uv = v.uv;
    out.color = v.color;
    out.material = entry.material;
    out.slot = entry.slot;
    out.faces = entry.faces;
    out.scale = (length(m[0]) + length(m[1]) + length(m[2])) / 3.0;
    @if(PULLS) out.triangle = primitive_at(entry.mesh, word, 3u);
    @if(COLOR_MAPPED) {
        let own = primitive_at(entry.mesh, word, 1u) % 3u;
        out.scalars = scalars_of(entry.mesh, entry.material, word - own, 3u);
        out.weights = vec2f(vec2u(own) == vec2u(1u, 2u));
    }
    return out;
}

// Call this first in a fragment stage, as it takes derivatives. It discards what a clip or a section cuts away, unless
// the stage takes that out of its coverage, and what loses to a later mesh in its plane.
fn fragment_of(in: Varyings, front_facing: bool) -> Fragment {
    var palette_place = 0.0;
    @if(COLOR_MAPPED) palette_place = place_between(color_map_of(in.material), in.scalars, in.weights);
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
        in.slot, palette_place,
    );
    let slope = vec2f(dpdxFine(in.clip.z), dpdyFine(in.clip.z));
    if (!CUTS_COVERAGE && is_removed(in.slot, in.position)) || is_outranked(in.clip.xy, in.clip.z, slope, in.slot) {
        discard_fragment();
    }
    return fragment;
}

// A bit for each of a pixel's four samples that no clip or section removes.
//
// Drivers disagree on positions that are interpolated for each sample, by enough to cut a face that lies in a section's
// plane. A position over w is affine on the screen, so its derivatives give each sample's exactly.
fn kept_samples(in: Varyings) -> u32 {
    let centre = vec4f(in.position, 1.0) * in.clip.w;
    let dx = dpdxFine(centre);
    let dy = dpdyFine(centre);
    var kept = 0u;
    for (var sample = 0u; sample < 4u; sample++) {
        let at = centre + dx * SAMPLE_X[sample] + dy * SAMPLE_Y[sample];
        kept |= u32(!is_removed(in.slot, at.xyz / at.w)) << sample;
    }
    return kept;
}
