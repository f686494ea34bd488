// The `visitor` that leads the walk along a pixel's ray. It composites splats itself for as long as nothing else comes between.

import pass::{add_encoded, add_linear, close_ray, first_pixel, in_band, is_ray_open, next_stop, open_ray, reach};
import super::records::TILE;

// The reference rasteriser stops once less than this would be left.
const LEAST_CLEAR = 1e-4;

var<private> start_depth: f32;
var<private> stop_depth: f32;
// Of the splats since the last stop: their premultiplied colour, what they let through, their space, and where they began.
var<private> sum: vec3f;
var<private> clear: f32;
var<private> sum_is_linear: bool;
var<private> front_depth: f32;

fn first_tile() -> vec2u {
    return first_pixel(TILE);
}

fn open_pixel(pixel: vec2u) -> bool {
    if !in_band(pixel) {
        return false;
    }
    start_depth = open_ray(pixel);
    // The first splat is a stop.
    stop_depth = 2.0;
    clear = 1.0;
    return is_ray_open();
}

fn hand_over() {
    if sum_is_linear {
        add_linear(vec4f(sum, 1.0 - clear), front_depth);
    } else {
        add_encoded(vec4f(sum, 1.0 - clear), front_depth);
    }
    sum = vec3f(0.0);
    clear = 1.0;
}

fn visit_splat(number: u32, depth: f32, alpha: f32, color: vec3f, is_linear: bool) -> bool {
    if depth < stop_depth || is_linear != sum_is_linear {
        if depth > start_depth {
            return true;
        }
        hand_over();
        reach(depth);
        if !is_ray_open() {
            return false;
        }
        stop_depth = next_stop();
        sum_is_linear = is_linear;
        front_depth = depth;
    }
    sum += color * (alpha * clear);
    clear *= 1.0 - alpha;
    return clear >= LEAST_CLEAR;
}

fn close_pixel(pixel: vec2u) {
    if in_band(pixel) {
        hand_over();
        close_ray();
    }
}
