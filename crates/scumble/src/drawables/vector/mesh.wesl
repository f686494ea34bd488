// The colour of a mesh in a painter group. `meshes.rs` and `images.rs` give the layouts.

import material::COLOR_SLOT;
import tables::art;
import package::gpu::math::from_srgb;
import package::gpu_scene::art::heap::art_word;
import package::gpu_scene::looks::tint_of;
import package::shading::lighting::shade;
import package::shading::surface::{is_cut_out, surface_at};
import package::shading::texture_lookup::{TextureLookup, texture_lookup};
import package::shading::types::Fragment;
import super::sheet::SheetSpot;

const ALPHA_MASKS = 1u;
const ALPHA_BLENDS = 2u;
const ALPHA_ADDS = 3u;

const MAGNIFIES_NEAREST = 16u;
const MINIFIES_NEAREST = 32u;
const NO_MIPMAPS = 64u;

fn image_texel(level: vec4u, sampler_bits: u32, at: vec2f) -> vec4f {
    let size = vec2f(level.xy);
    let wrap = (vec2u(sampler_bits) >> vec2u(0u, 2u)) & vec2u(3u);
    let center = (at + 0.5) / size;
    var wrapped = select(fract(center), center, wrap == vec2u(1u));
    wrapped = select(wrapped, abs(center - 2.0 * round(0.5 * center)), wrap == vec2u(2u));
    let index = vec2u(clamp(wrapped * size, vec2f(0.0), size - 1.0));
    let texel = unpack4x8unorm(art_word(level.z + index.y * level.x + index.x));
    return vec4f(from_srgb(texel.rgb), texel.a);
}

// Trilinear, with up to four taps along a footprint that is longer than it is wide.
fn sample_image(image: u32, sampler_bits: u32, at: TextureLookup) -> vec4f {
    let size = vec2f(art(image + 1u).xy);
    let spans = vec2f(length(at.dx * size), length(at.dy * size));
    let longest = max(spans.x, spans.y);
    let nearest = (sampler_bits & select(MAGNIFIES_NEAREST, MINIFIES_NEAREST, longest > 1.0)) != 0u;
    let plain = nearest || (sampler_bits & NO_MIPMAPS) != 0u;
    let taps = select(clamp(round(longest / max(min(spans.x, spans.y), 1.0)), 1.0, 4.0), 1.0, plain);
    let coarsest = select(f32(art(image).x - 1u), 0.0, (sampler_bits & NO_MIPMAPS) != 0u);
    let detail = clamp(log2(max(longest / taps, 1.0)), 0.0, coarsest);
    var sum = vec4f(0.0);
    // Each tap reads four texels in each of two mipmaps.
    for (var i = 0u; i < 8u * u32(taps); i++) {
        let coarser = (i >> 2u) & 1u;
        let level = art(image + 1u + min(u32(detail) + coarser, u32(coarsest)));
        let uv = at.uv + select(at.dy, at.dx, spans.x > spans.y) * ((f32(i >> 3u) + 0.5) / taps - 0.5);
        let position = select(uv * vec2f(level.xy) - 0.5, floor(uv * vec2f(level.xy)), nearest);
        let corner = vec2f(vec2u(i, i >> 1u) & vec2u(1u));
        let shares = 1.0 - abs(vec3f(corner - fract(position), f32(coarser) - fract(detail)));
        let weight = shares.x * shares.y * shares.z;
        if weight > 0.0 {
            sum += weight * image_texel(level, sampler_bits, floor(position) + corner);
        }
    }
    return sum / taps;
}

// The linear colour with straight alpha, lit as the plane is. `local` holds a point and its change over one pixel.
fn mesh_color(spot: SheetSpot, attributes: u32, brush: vec4u, slot: u32, local: mat3x2f) -> vec4f {
    let uv = mat2x4f(bitcast<vec4f>(art(attributes + 1u)), bitcast<vec4f>(art(attributes + 2u)));
    let color = mat2x4f(bitcast<vec4f>(art(attributes + 4u)), bitcast<vec4f>(art(attributes + 5u)));
    var fragment: Fragment;
    fragment.position = spot.position[0];
    fragment.position_dx = spot.position[1];
    fragment.position_dy = spot.position[2];
    fragment.uv = bitcast<vec4f>(art(attributes)) + uv * local[0];
    fragment.uv_dx = uv * local[1];
    fragment.uv_dy = uv * local[2];
    fragment.color = (bitcast<vec4f>(art(attributes + 3u)) + color * local[0]) * tint_of(slot);
    fragment.front_facing = true;
    fragment.material = brush.x;
    fragment.slot = slot;
    if brush.y != 0u {
        fragment.color *= sample_image(brush.y, brush.z, texture_lookup(fragment, COLOR_SLOT));
    }
    if brush.w == ALPHA_MASKS && is_cut_out(fragment) {
        return vec4f(0.0);
    }
    let surface = surface_at(fragment);
    @if(LIT) let light = shade(surface, fragment.position);
    @else let light = vec3f(0.0);
    return vec4f(light, select(1.0, surface.color.a, brush.w >= ALPHA_BLENDS));
}

fn mesh_adds(brush: vec4u) -> bool {
    return brush.w == ALPHA_ADDS;
}
