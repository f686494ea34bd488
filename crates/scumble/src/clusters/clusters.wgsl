// What a surface reflects of the lights in its cluster. `mod.rs` describes the masks.

const SLABS = 64u;
// The rows of 128 bits in a mask.
const MASK_ROWS = 8u;

// This row of the view's tail holds the distance at which the slices start, the inverse of their unit, and their number
// to each doubling. The masks of the columns, the rows and the slices follow it.
const SLICING_ROW = 896u;

// Where the three masks of a position start.
fn masks_at(position: vec3f) -> vec3u {
    let clip = to_clip(position);
    let slicing = bitcast<vec4f>(view.tail[SLICING_ROW]);
    let depth = max(dot(view.forward, position) - slicing.x, 0.0);
    let slice = log2(1.0 + depth * slicing.y) * slicing.z;
    let slabs = vec3u(clamp(vec3f((clip.xy / clip.w * 0.5 + 0.5) * f32(SLABS), slice), vec3f(0.0), vec3f(f32(SLABS - 1u))));
    // Behind the eye there are no columns or rows.
    return select(vec3u(slabs.z + 2u * SLABS), slabs + vec3u(0u, SLABS, 2u * SLABS), clip.w > 0.0) * MASK_ROWS;
}

fn punctual_lights(brdf: Brdf, position: vec3f) -> vec3f {
    let first = SLICING_ROW + 1u + masks_at(position);
    var sum = vec3f(0.0);
    for (var row = 0u; 128u * row < view.light_count; row++) {
        var bits = view.tail[first.x + row] & view.tail[first.y + row] & view.tail[first.z + row];
        while any(bits != vec4u(0u)) {
            let lowest = select(firstTrailingBit(bits) + vec4u(0u, 32u, 64u, 96u), vec4u(128u), bits == vec4u(0u));
            let next = min(min(lowest.x, lowest.y), min(lowest.z, lowest.w));
            bits = select(bits, bits & (bits - 1u), lowest == vec4u(next));
            sum += punctual_light(brdf, position, lights[128u * row + next]);
        }
    }
    return sum;
}
