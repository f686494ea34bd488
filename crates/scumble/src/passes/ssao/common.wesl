// What both steps of ambient occlusion share.

import package::view::uniform::view;

struct Occlusion {
    // 0 for a share of the view's height.
    radius: f32,
    strength: f32,
}

@group(0) @binding(1) var<uniform> occlusion: Occlusion;
// For each pixel: the open share of the environment, and the distance along the view axis.
@group(0) @binding(3) var output: texture_storage_2d<rg32float, write>;

// The distance of a pixel that shows nothing.
const NOTHING = 1e18;

fn is_in_view(pixel: vec2i) -> bool {
    return all(pixel >= vec2i(0)) && all(pixel < vec2i(view.size));
}

// The world length of a pixel, at a distance along the view axis.
fn pixel_length(along: f32) -> f32 {
    return select(along, 1.0, view.orthographic != 0u) * 2.0 / (view.size.y * view.projection_scale.y);
}
