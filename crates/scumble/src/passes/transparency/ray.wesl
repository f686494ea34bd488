// The walk along a pixel's ray from near to far, which is the `pass` of media. It merges three things in the order of their depths:
// the layers of the medium that leads, those of the one that follows, and the pixel's listed fragments. Each sample stops at its
// own opaque surface.
//
// The leader calls `open_ray`. Before a layer that is farther than `next_stop`, it hands over what it has with `add_encoded` or
// `add_linear`, and calls `reach`. It ends with `close_ray`. Encoded layers that follow one another in a sample form a *run*, which
// composites as sRGB values.
//
// The module that is linked as `follower` declares:
//
//   open_medium(centre, depths)   starts a ray through a pixel's centre, between a near and a far depth
//   medium_depth()                the depth of its next colour; negative for none
//   follow(depth)                 its premultiplied colour from where it was last up to a depth

import constants::SAMPLES;
@if(FOLLOWED) import follower::{follow, medium_depth, open_medium};
@if(PEELED) import peeling::{depths_in_peel_layer, note_blended};
import package::gpu::math::{from_srgb, to_srgb, unpack_half4};
import package::view::stored::store_color;
import super::blending::blending;
import super::exact_list::{color_of, list_heads, list_of, listed, next_of, samples_of};
import super::exact_overflow::overflow_at;
import super::layers::behind;
@publish import super::layers::in_band;

@group(2) @binding(3) var sample_depths: texture_2d<f32>;

// Behind this much, nothing shows in 8 bits.
const OPAQUE = 0.9999;
// In place of the wall of a sample that has reached it.
const PASSED = -2.0;

// A column for each sample.
var<private> colors: mat4x4f;
var<private> runs: mat4x4f;
// The depth at which each sample ends.
var<private> walls: vec4f;
var<private> next_fragment: u32;
var<private> own_pixel: vec2u;
var<private> first_depth: f32;

// The first pixel of a dispatch, whose workgroups are tiles of some side.
fn first_pixel(tile: u32) -> vec2u {
    return vec2u(0u, blending.strip / tile * tile);
}

fn opaque_depths(pixel: vec2u) -> vec4f {
    @if(HAS_DEPTHS) return textureLoad(sample_depths, pixel, 0);
    @else return vec4f(0.0);
}

fn open_samples() -> vec4f {
    return vec4f(walls > vec4f(PASSED));
}

fn nearest_wall() -> f32 {
    return max(max(walls.x, walls.y), max(walls.z, walls.w));
}

fn fragment_depth() -> f32 {
    @if(LISTED) if next_fragment != 0u {
        return listed[next_fragment].depth;
    }
    return PASSED;
}

// Returns the depth that the ray starts at. Nearer layers belong to another drawing.
fn open_ray(pixel: vec2u) -> f32 {
    own_pixel = pixel;
    var depths = vec2f(1.0, 0.0);
    @if(PEELED) depths = depths_in_peel_layer(pixel);
    let ends = select(vec4f(2.0), max(opaque_depths(pixel), vec4f(depths.y)), vec4u(0u, 1u, 2u, 3u) < vec4u(SAMPLES));
    walls = select(vec4f(PASSED), ends, ends <= vec4f(depths.x));
    @if(LISTED) {
        colors = overflow_at(pixel);
        next_fragment = atomicLoad(&list_heads[list_of(pixel)]);
    }
    @if(FOLLOWED) open_medium(vec2f(pixel) + 0.5, vec2f(depths.x, min(min(ends.x, ends.y), min(ends.z, ends.w))));
    first_depth = depths.x;
    return first_depth;
}

// Whether any more of a medium could show.
fn is_ray_open() -> bool {
    let alphas = vec4f(colors[0].a, colors[1].a, colors[2].a, colors[3].a);
    return any((walls > vec4f(PASSED)) & (alphas < vec4f(OPAQUE)));
}

fn next_stop() -> f32 {
    @if(FOLLOWED) return max(max(nearest_wall(), fragment_depth()), medium_depth());
    @else return max(nearest_wall(), fragment_depth());
}

fn decoded(run: vec4f) -> vec4f {
    return vec4f(from_srgb(run.rgb / max(run.a, 1e-20)), 1.0) * run.a;
}

fn end_run(color: vec4f, run: vec4f, ends: f32) -> vec4f {
    if ends == 0.0 || run.a == 0.0 {
        return color;
    }
    return color + decoded(run) * (1.0 - color.a);
}

fn add_layer(color: vec4f, shown: vec4f) {
    if any(color != vec4f(0.0)) {
        @if(LED) {
            colors = mat4x4f(
                end_run(colors[0], runs[0], shown.x),
                end_run(colors[1], runs[1], shown.y),
                end_run(colors[2], runs[2], shown.z),
                end_run(colors[3], runs[3], shown.w),
            );
            runs = mat4x4f(runs[0] * (1.0 - shown.x), runs[1] * (1.0 - shown.y), runs[2] * (1.0 - shown.z), runs[3] * (1.0 - shown.w));
        }
        colors = behind(colors, color, shown);
    }
}

// Glass takes the depth of what it shows from this.
fn note_layer(color: vec4f, depth: f32) {
    @if(PEELED) note_blended(own_pixel, color, min(depth, first_depth));
}

// Both take premultiplied colours, with the depth of their front.
fn add_linear(color: vec4f, depth: f32) {
    note_layer(color, depth);
    add_layer(color, open_samples());
}

fn add_encoded(color: vec4f, depth: f32) {
    note_layer(color, depth);
    runs = behind(runs, color, open_samples());
}

fn add_fragment() {
    @if(LISTED) {
        add_layer(unpack_half4(color_of(next_fragment)), samples_of(next_fragment));
        next_fragment = next_of(next_fragment);
    }
}

// Adds all else that is nearer than a depth, for as long as the ray is open.
fn reach(depth: f32) {
    while is_ray_open() {
        let wall = nearest_wall();
        let fragment = fragment_depth();
        @if(FOLLOWED) {
            let front = medium_depth();
            add_linear(follow(max(max(wall, fragment), depth)), front);
        }
        if fragment >= max(wall, depth) {
            add_fragment();
        } else if wall > depth {
            walls = select(walls, vec4f(PASSED), walls >= vec4f(wall));
        } else {
            break;
        }
    }
}

// A run that has only the view's background behind it was trained against that, so it gets the colour that blends to the same.
fn last_run(run: vec4f, is_last: bool) -> vec4f {
    let background = blending.background;
    if background.a == 1.0 && is_last {
        return vec4f(from_srgb(run.rgb + to_srgb(background.rgb) * (1.0 - run.a)) - background.rgb * (1.0 - run.a), run.a);
    }
    return decoded(run);
}

fn close_ray() {
    reach(-1.0);
    // A fragment has had its own depth test.
    @if(LISTED) while next_fragment != 0u {
        add_fragment();
    }
    let opaque = opaque_depths(own_pixel);
    var all = colors;
    var last = runs;
    for (var sample = 0u; sample < SAMPLES; sample++) {
        if last[sample].a > 0.0 {
            all[sample] += last_run(last[sample], opaque[sample] == 0.0) * (1.0 - all[sample].a);
        }
        store_color(own_pixel, sample, all[sample]);
    }
}

// For when no medium leads.
@compute @workgroup_size(8, 8)
fn walk_rays(@builtin(global_invocation_id) id: vec3u) {
    let pixel = first_pixel(8u) + id.xy;
    if in_band(pixel) {
        open_ray(pixel);
        close_ray();
    }
}
