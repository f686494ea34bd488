// From scalars to colours, in three steps: each corner's value is `scaled`, a point between the corners gets a place in the
// palette, and that gets its colour. `color_maps.rs` writes the maps.

import package::gpu::math::from_srgb;

const NO_VALUE = 3e38;

const KIND_LINEAR = 0u;
const KIND_LOG = 1u;
const KIND_LISTED = 2u;

// A place is an index into the palette, plus `FIRST_PLACE`. 0 is for what has no scalars.
const NAN_PLACE = 1.0;
const FIRST_PLACE = 2.0;

struct ColorMap {
    // In a high and a low part.
    low: vec2f,
    // Up to the other end; on a log scale, of the logarithms. Negative if the range is that of the data.
    span: f32,
    kind: u32,
    nan_color: u32,
    // Of the palette: its length, the category of its first colour, and its first word.
    count: u32,
    first: i32,
    word: u32,
}

fn unpack_color_map(range: vec4u, colors: vec4u) -> ColorMap {
    return ColorMap(bitcast<vec2f>(range.xy), bitcast<f32>(range.z), range.w, colors.x, colors.y, bitcast<i32>(colors.z), colors.w);
}

// A stored value in a form that can be interpolated: a share of the range, a ratio to its low end, or a category's index.
fn scaled(map: ColorMap, value: f32, offset: vec2f) -> f32 {
    if value >= NO_VALUE {
        return NO_VALUE;
    }
    if map.kind == KIND_LINEAR {
        return select(0.5, clamp((value + ((offset.x - map.low.x) + (offset.y - map.low.y))) / map.span, -1e30, 1e30), map.span > 0.0);
    }
    let whole = value + offset.x;
    if map.kind == KIND_LOG {
        return clamp(whole / map.low.x, -1e37, 1e37);
    }
    let index = round(whole) - f32(map.first);
    if map.kind == KIND_LISTED {
        return select(NO_VALUE, index, index >= 0.0 && index < f32(map.count));
    }
    let count = i32(map.count);
    return f32(select(i32(index) % count, count - 1 - (-1 - i32(index)) % count, index < 0.0));
}

// `values` has those of three corners and then the span, which is negative if there are none. `weights` are of the last two.
fn place_between(map: ColorMap, values: vec4f, weights: vec2f) -> f32 {
    if values.w < 0.0 {
        return 0.0;
    }
    if map.kind >= KIND_LISTED {
        let later = select(vec2f(values.y, weights.x), vec2f(values.z, weights.y), weights.y > weights.x);
        let nearest = select(values.x, later.x, later.y > 1.0 - weights.x - weights.y);
        return select(nearest + FIRST_PLACE, NAN_PLACE, nearest >= NO_VALUE);
    }
    // A pixel's centre may lie outside its triangle, and no value there may lie outside those of its corners.
    let mixed = values.x + dot(values.yz - values.x, weights);
    var share = clamp(mixed, min(values.x, min(values.y, values.z)), max(values.x, max(values.y, values.z)));
    if any(values.xyz >= vec3f(NO_VALUE)) || (map.kind == KIND_LOG && share <= 0.0) {
        return NAN_PLACE;
    }
    if map.kind == KIND_LOG {
        share = select(0.5, log(share) / values.w, values.w > 0.0);
    }
    return saturate(share) * f32(map.count - 1u) + FIRST_PLACE;
}

// The words of the two colours that a place lies between.
fn words_around(map: ColorMap, place: f32) -> vec2u {
    let index = max(place - FIRST_PLACE, 0.0);
    return map.word + vec2u(u32(floor(index)), u32(ceil(index)));
}

// The linear colour at a place, given those.
fn color_between(map: ColorMap, place: f32, colors: vec2u) -> vec4f {
    let mixed = mix(unpack4x8unorm(colors.x), unpack4x8unorm(colors.y), fract(place));
    let encoded = select(mixed, unpack4x8unorm(map.nan_color), place < FIRST_PLACE);
    return vec4f(from_srgb(encoded.rgb), encoded.a);
}
