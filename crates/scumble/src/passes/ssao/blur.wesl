// Averages the tile of 4 × 4 pixels around each pixel, among those that lie in its plane.

import package::view::uniform::view;
import super::common::{NOTHING, occlusion, output, pixel_length};

@group(0) @binding(2) var rough: texture_2d<f32>;

fn rough_at(pixel: vec2i) -> vec2f {
    return textureLoad(rough, clamp(pixel, vec2i(0), vec2i(view.size) - 1), 0).xy;
}

// The change of distance over one step, on the side where it is less.
fn slope_along(pixel: vec2i, step: vec2i, along: f32) -> f32 {
    let ahead = rough_at(pixel + step).y - along;
    let behind = along - rough_at(pixel - step).y;
    return select(behind, ahead, abs(ahead) < abs(behind));
}

@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    let along = rough_at(pixel).y;
    var open = 1.0;
    if along != NOTHING {
        let slope = vec2f(slope_along(pixel, vec2i(1, 0), along), slope_along(pixel, vec2i(0, 1), along));
        var sums = vec2f(0.0);
        for (var i = 0; i < 25; i++) {
            // The outermost pixels are a tile apart, so they count half each.
            let offset = vec2i(i % 5, i / 5) - 2;
            let share = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(2));
            let other = rough_at(pixel + offset);
            let error = abs(other.y - along - dot(slope, vec2f(offset))) / pixel_length(along);
            sums += vec2f(other.x, 1.0) * share.x * share.y * saturate(2.0 - error / 4.0);
        }
        open = pow(max(sums.x / sums.y, 1e-6), occlusion.strength);
    }
    textureStore(output, pixel, vec4f(open, along, 0.0, 0.0));
}
