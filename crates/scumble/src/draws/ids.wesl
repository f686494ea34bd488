// What the id stage of every drawable ends with: it hands what it `Found` to its pass's `write_id`, and outputs the
// `Texel` that it gets.

const KIND_SURFACE = 0u;
const KIND_LINE = 1u;
const KIND_POINT = 2u;
const KIND_SHIFT = 30u;
const NO_PRIMITIVE = (1u << KIND_SHIFT) - 1u;

struct Found {
    slot: u32,
    // Relative to the eye.
    position: vec3f,
    // A unit vector.
    normal: vec3f,
    kind: u32,
    // The segment or point, or `NO_PRIMITIVE`.
    primitive: u32,
}

struct Texel {
    // One more than the slot.
    @location(0) identity: u32,
    // The bits of the distance along the view axis, and the normal. The depth buffer's value would include any bias.
    @location(1) geometry: vec2u,
    // The kind, and the primitive.
    @location(2) primitive: u32,
}

// For a stage that sets its own depth.
struct TexelAtDepth {
    @location(0) identity: u32,
    @location(1) geometry: vec2u,
    @location(2) primitive: u32,
    @builtin(frag_depth) depth: f32,
}

fn texel_at_depth(texel: Texel, depth: f32) -> TexelAtDepth {
    return TexelAtDepth(texel.identity, texel.geometry, texel.primitive, depth);
}
