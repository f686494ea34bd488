// What the id stage of every drawable ends with: it hands what it `Found` to its pass's `write_id`, and outputs the
// `Texel` that it gets.

import package::gpu::math::to_srgb;
import package::view::uniform::view;

const KIND_SURFACE = 0u;
const KIND_LINE = 1u;
const KIND_POINT = 2u;
// A surface whose primitive is a triangle.
const KIND_TRIANGLE = 3u;
const KIND_SHIFT = 30u;
const NO_PRIMITIVE = (1u << KIND_SHIFT) - 1u;

struct Found {
    slot: u32,
    // Relative to the eye.
    position: vec3f,
    // A unit vector.
    normal: vec3f,
    kind: u32,
    // The triangle, segment, point, splat or voxel, or `NO_PRIMITIVE`.
    primitive: u32,
}

fn packed_primitive(found: Found) -> u32 {
    return (found.kind << KIND_SHIFT) | min(found.primitive, NO_PRIMITIVE);
}

struct Texel {
    // One more than the slot.
    @location(0) identity: u32,
    // The bits of the distance along the view axis, and the normal. The depth buffer's value would include any bias.
    @location(1) geometry: vec2u,
    // The kind, and the primitive.
    @location(2) primitive: u32,
    // In 8-bit sRGB.
    @if(ALBEDO) @location(3) albedo: u32,
}

// For a stage that sets its own depth.
struct TexelAtDepth {
    @location(0) identity: u32,
    @location(1) geometry: vec2u,
    @location(2) primitive: u32,
    @if(ALBEDO) @location(3) albedo: u32,
    @builtin(frag_depth) depth: f32,
}

fn texel_at_depth(texel: Texel, depth: f32) -> TexelAtDepth {
    @if(ALBEDO) return TexelAtDepth(texel.identity, texel.geometry, texel.primitive, texel.albedo, depth);
    @else return TexelAtDepth(texel.identity, texel.geometry, texel.primitive, depth);
}

// A stage notes this before `write_id`, and only a pass that wants it pays for it.
var<private> found_albedo: u32;

fn note_albedo(color: vec3f) {
    @if(ALBEDO) found_albedo = pack4x8unorm(vec4f(to_srgb(saturate(color)), 1.0));
}

// Whether labels pass through a blended surface with this alpha.
fn is_faint(alpha: f32) -> bool {
    return alpha <= 0.0 || alpha < view.alpha_threshold;
}
