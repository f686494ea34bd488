// Gradients and blend spaces. `brush.rs` gives the layout.

import tables::art;
import package::gpu::math::{from_srgb, to_srgb};

const REPEAT = 1u;
const REFLECT = 2u;
const RADIAL = 4u;

// A premultiplied colour in the other blend space.
fn in_other_space(color: vec4f, is_srgb: bool) -> vec4f {
    // Added light has no alpha to divide by.
    let weight = select(color.a, 1.0, color.a == 0.0);
    let straight = color.rgb / weight;
    return vec4f(select(to_srgb(straight), from_srgb(straight), is_srgb) * weight, color.a);
}

// Of the circles that grow and move from the focus as t goes from 0 to 1, the last that passes through a point. `shape`
// holds the move, the first radius and the growth. The second number is 0 if none does.
fn radial_offset(point: vec2f, shape: vec4f) -> vec2f {
    let a = dot(shape.xy, shape.xy) - shape.w * shape.w;
    let b = dot(point, shape.xy) + shape.z * shape.w;
    let c = dot(point, point) - shape.z * shape.z;
    let discriminant = b * b - a * c;
    let q = b + select(-1.0, 1.0, b >= 0.0) * sqrt(max(discriminant, 0.0));
    var roots = vec2f(select(c / q, 0.0, q == 0.0));
    if abs(a) > 1e-6 {
        roots = vec2f(max(roots.x, q / a), min(roots.x, q / a));
    }
    let real = shape.z + roots * shape.w >= vec2f(0.0);
    return vec2f(select(roots.y, roots.x, real.x), f32(discriminant >= 0.0 && any(real)));
}

// With straight alpha.
fn gradient_color(gradient: u32, local: vec2f) -> vec4f {
    let matrix = bitcast<vec4f>(art(gradient));
    let head = art(gradient + 1u);
    let point = mat2x2f(matrix.xy, matrix.zw) * local + bitcast<vec2f>(head.xy);
    var t = point.x;
    if (head.w & RADIAL) != 0u {
        let found = radial_offset(point, bitcast<vec4f>(art(gradient + 2u)));
        if found.y == 0.0 {
            return vec4f(0.0);
        }
        t = found.x;
    }
    if (head.w & REPEAT) != 0u {
        t = fract(t);
    } else if (head.w & REFLECT) != 0u {
        t = abs(t - 2.0 * round(0.5 * t));
    }

    // The number of stops at or before t.
    let stops = gradient + 3u;
    var passed = 0u;
    var limit = head.z;
    while passed < limit {
        let middle = (passed + limit) / 2u;
        if bitcast<f32>(art(stops + 2u * middle + 1u).x) <= t {
            passed = middle + 1u;
        } else {
            limit = middle;
        }
    }
    let before = stops + 2u * (max(passed, 1u) - 1u);
    let after = stops + 2u * min(passed, head.z - 1u);
    let start = bitcast<f32>(art(before + 1u).x);
    let span = max(bitcast<f32>(art(after + 1u).x) - start, 1e-20);
    return mix(bitcast<vec4f>(art(before)), bitcast<vec4f>(art(after)), saturate((t - start) / span));
}
