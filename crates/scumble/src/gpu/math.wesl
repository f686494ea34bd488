// Small functions that any shader may use.

const PI = 3.14159265;

fn max_component(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

// The unit vector along `v`, or `otherwise` if it has no direction. Scaling first keeps tiny vectors from underflowing.
fn direction_or(v: vec3f, otherwise: vec3f) -> vec3f {
    let largest = max_component(abs(v));
    return select(otherwise, normalize(v / largest), largest > 1e-35 && largest < 1e35);
}

// The code of the zero vector, which no unit vector packs to.
const NO_DIRECTION = 0x80008000u;

// A unit vector from its octahedral coordinates.
fn from_octahedron(folded: vec2f) -> vec3f {
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    let xy = folded + select(vec2f(1.0), vec2f(-1.0), folded >= vec2f(0.0)) * max(-z, 0.0);
    return normalize(vec3f(xy, z));
}

// The same from 16 bits of each.
fn unpack_direction(packed: u32) -> vec3f {
    return select(from_octahedron(unpack2x16snorm(packed)), vec3f(0.0), packed == NO_DIRECTION);
}

// The inverse of `unpack_direction`.
fn pack_direction(direction: vec3f) -> u32 {
    let v = direction / dot(abs(direction), vec3f(1.0));
    let folded = (1.0 - abs(v.yx)) * select(vec2f(-1.0), vec2f(1.0), v.xy >= vec2f(0.0));
    return pack2x16snorm(select(v.xy, folded, v.z < 0.0));
}

fn unpack_half4(packed: vec2u) -> vec4f {
    return vec4f(unpack2x16float(packed.x), unpack2x16float(packed.y));
}

fn pack_half4(value: vec4f) -> vec2u {
    let finite = min(value, vec4f(65504.0));
    return vec2u(pack2x16float(finite.xy), pack2x16float(finite.zw));
}

// The matrix that takes normals where `m` takes surfaces, but for a positive factor. It exists for flat matrices too.
fn normal_matrix(m: mat3x3f) -> mat3x3f {
    let s = m * (1.0 / max_component(abs(m[0]) + abs(m[1]) + abs(m[2])));
    let cofactors = mat3x3f(cross(s[1], s[2]), cross(s[2], s[0]), cross(s[0], s[1]));
    return cofactors * select(1.0, -1.0, dot(s[0], cofactors[0]) < 0.0);
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn to_srgb(c: vec3f) -> vec3f {
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c <= vec3f(0.0031308));
}

fn from_srgb(c: vec3f) -> vec3f {
    return select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045));
}

// A word that grows as a distance falls, through zero too: an orthographic camera can see behind its eye.
fn nearness_of(distance_bits: u32) -> u32 {
    return select(distance_bits, distance_bits ^ 0x7fffffffu, (distance_bits >> 31u) == 0u);
}

fn depth_of_nearness(nearness: u32) -> f32 {
    return bitcast<f32>(nearness_of(nearness));
}
