// Each entry point fills one array, with a thread for each pixel of each view. The surfaces come from what the compute rasteriser
// has `STORED` of an atlas, or from the id pass's planes for one view.

import constants::WORD;
import package::draws::ids::{Found, KIND_SURFACE, NO_PRIMITIVE, Texel, found_albedo};
import package::gpu::math::unpack_direction;
import package::gpu_scene::worlds::slot_row;
import package::passes::ids::planes::load_texel;
import package::passes::ids::texel::texel_of;
import package::view::batch::{VIEW_ROWS, load_view};
import package::view::rays::position_at;
import package::view::transform::{transform_of, transform_point};
import package::view::uniform::{to_clip, view};

struct Job {
    size: vec2u,
    columns: u32,
    first_word: u32,
    // Of the first view, now and in the frame that flow leads to.
    first_row: u32,
    first_other_row: u32,
    padding: vec2u,
}

@group(3) @binding(0) var<uniform> job: Job;
@group(3) @binding(1) var<storage, read_write> array_words: array<u32>;
@group(3) @binding(2) var finished: texture_2d<f32>;
@group(3) @binding(3) var opaque_found: texture_2d_array<u32>;
@group(3) @binding(4) var opaque_depths: texture_2d_array<f32>;
@group(3) @binding(5) var blended_found: texture_2d_array<u32>;
@group(3) @binding(6) var blended_depths: texture_2d_array<f32>;
// Of a lens that bends.
@group(3) @binding(7) var rays: texture_2d<f32>;

const INFINITY = 0x7f800000u;
const NAN = 0x7fc00000u;

fn in_atlas(id: vec3u) -> vec2u {
    return vec2u(id.z % job.columns, id.z / job.columns) * job.size + id.xy;
}

fn store(id: vec3u, words: vec3u, count: u32) {
    if all(id.xy < job.size) {
        let first = job.first_word + ((id.z * job.size.y + id.y) * job.size.x + id.x) * count;
        for (var i = 0u; i < count; i++) {
            array_words[first + i] = words[i];
        }
    }
}

fn stored_texel(found: texture_2d_array<u32>, id: vec3u) -> Texel {
    let words = textureLoad(found, in_atlas(id), 0, 0);
    @if(ALBEDO) found_albedo = textureLoad(found, in_atlas(id), 1, 0).x;
    let position = position_at(vec2f(id.xy) + 0.5, bitcast<f32>(words.z));
    return texel_of(Found(words.x, position, unpack_direction(words.y), KIND_SURFACE, NO_PRIMITIVE));
}

// The thread has the pixel's view from then on.
fn texel_at(id: vec3u) -> Texel {
    load_view(job.first_row + id.z * VIEW_ROWS);
    @if(STORED) {
        var opaque = 0.0;
        @if(HAS_OPAQUE) opaque = textureLoad(opaque_depths, in_atlas(id), 0, 0).x;
        @if(HAS_BLENDED) if textureLoad(blended_depths, in_atlas(id), 0, 0).x != 0.0
            && bitcast<f32>(textureLoad(blended_found, in_atlas(id), 0, 0).w) >= opaque {
            return stored_texel(blended_found, id);
        }
        @if(HAS_OPAQUE) if opaque != 0.0 {
            return stored_texel(opaque_found, id);
        }
        return Texel();
    }
    @else return load_texel(id.xy);
}

fn world_from_camera() -> mat3x3f {
    return mat3x3f(normalize(view.across[0]), -normalize(view.across[1]), -view.forward);
}

// Relative to the eye.
fn position_of(texel: Texel, id: vec3u) -> vec3f {
    let depth = bitcast<f32>(texel.geometry.x);
    @if(BENT) return world_from_camera() * textureLoad(rays, id.xy, 0).xyz * depth;
    @else return position_at(vec2f(id.xy) + 0.5, depth);
}

fn store_label(id: vec3u, texel: Texel, numbers: vec3f, count: u32, nothing: u32) {
    store(id, select(vec3u(nothing), bitcast<vec3u>(numbers), texel.identity != 0u), count);
}

@compute @workgroup_size(8, 8)
fn write_colors(@builtin(global_invocation_id) id: vec3u) {
    store(id, vec3u(pack4x8unorm(textureLoad(finished, in_atlas(id), 0))), 1u);
}

@if(ALBEDO) @compute @workgroup_size(8, 8)
fn write_albedos(@builtin(global_invocation_id) id: vec3u) {
    store(id, vec3u(texel_at(id).albedo), 1u);
}

@compute @workgroup_size(8, 8)
fn write_ids(@builtin(global_invocation_id) id: vec3u) {
    let identity = texel_at(id).identity;
    store(id, vec3u(select(0u, slot_row(max(identity, 1u) - 1u)[WORD], identity != 0u)), 1u);
}

@compute @workgroup_size(8, 8)
fn write_depths(@builtin(global_invocation_id) id: vec3u) {
    let texel = texel_at(id);
    store_label(id, texel, bitcast<vec3f>(texel.geometry.xxx), 1u, INFINITY);
}

@compute @workgroup_size(8, 8)
fn write_distances(@builtin(global_invocation_id) id: vec3u) {
    let texel = texel_at(id);
    let distance = select(length(position_of(texel, id)), bitcast<f32>(texel.geometry.x), view.orthographic != 0u);
    store_label(id, texel, vec3f(distance), 1u, INFINITY);
}

@compute @workgroup_size(8, 8)
fn write_positions(@builtin(global_invocation_id) id: vec3u) {
    let texel = texel_at(id);
    store_label(id, texel, position_of(texel, id) + view.eye_low + view.eye_high, 3u, NAN);
}

@compute @workgroup_size(8, 8)
fn write_normals(@builtin(global_invocation_id) id: vec3u) {
    let texel = texel_at(id);
    store_label(id, texel, unpack_direction(texel.geometry.y), 3u, 0u);
}

@compute @workgroup_size(8, 8)
fn write_camera_normals(@builtin(global_invocation_id) id: vec3u) {
    let texel = texel_at(id);
    store_label(id, texel, unpack_direction(texel.geometry.y) * world_from_camera(), 3u, 0u);
}

@compute @workgroup_size(8, 8)
fn write_flows(@builtin(global_invocation_id) id: vec3u) {
    let texel = texel_at(id);
    let slot = max(texel.identity, 1u) - 1u;
    let own = transform_of(slot);
    let m = own.linear;
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let local = (position_of(texel, id) - own.translation) * cofactors / dot(m[0], cofactors[0]);
    load_view(job.first_other_row + id.z * VIEW_ROWS);
    let clip = to_clip(transform_point(transform_of(slot), local));
    let flow = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size - (vec2f(id.xy) + 0.5);
    let words = select(vec2u(NAN), bitcast<vec2u>(flow), clip.w > 0.0);
    store(id, vec3u(select(vec2u(0u), words, texel.identity != 0u), 0u), 2u);
}
