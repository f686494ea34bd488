// What a kind of drawable reports of a fragment, and how the id pass's planes hold it. `texels.rs` reads them.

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
    // The id, and the instance.
    @location(0) identity: vec2u,
    // The bits of the distance along the view axis, and the normal. The depth buffer's value would include any bias.
    @location(1) geometry: vec2u,
    // The kind, and the primitive.
    @location(2) primitive: u32,
}

// For a stage that sets its own depth.
struct TexelAtDepth {
    @location(0) identity: vec2u,
    @location(1) geometry: vec2u,
    @location(2) primitive: u32,
    @builtin(frag_depth) depth: f32,
}

fn texel_at_depth(texel: Texel, depth: f32) -> TexelAtDepth {
    return TexelAtDepth(texel.identity, texel.geometry, texel.primitive, depth);
}

// The inverse of `unpack_direction`.
fn pack_direction(direction: vec3f) -> u32 {
    let v = direction / dot(abs(direction), vec3f(1.0));
    let folded = (1.0 - abs(v.yx)) * select(vec2f(-1.0), vec2f(1.0), v.xy >= vec2f(0.0));
    return pack2x16snorm(select(v.xy, folded, v.z < 0.0));
}

fn texel_of(found: Found) -> Texel {
    // Near a silhouette an interpolated normal can tip away from the camera. Reflecting it keeps it continuous.
    let towards = to_camera(found.position);
    let normal = found.normal - 2.0 * min(dot(found.normal, towards), 0.0) * towards;
    let geometry = vec2u(bitcast<u32>(dot(view.forward, found.position)), pack_direction(normal));
    return Texel(identity_of(found.slot), geometry, (found.kind << KIND_SHIFT) | min(found.primitive, NO_PRIMITIVE));
}
