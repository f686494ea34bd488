// Reads the ambient occlusion at a point of a surface.

import package::view::uniform::{to_clip, view};

// For each pixel: the open share of the environment, and the distance along the view axis.
@group(0) @binding(13) var openness: texture_2d<f32>;

// The pixel's own value if that is for this surface. At a silhouette, where a sample is not on the surface at the
// pixel's centre, it is that of the best neighbour. A blended surface matches none, and is not dimmed.
fn openness_at(position: vec3f) -> f32 {
    let clip = to_clip(position);
    let pixel = vec2i(floor((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size));
    let along = dot(view.forward, position);
    let pixel_size = 2.0 * clip.w / (view.size.y * view.projection_scale.y);
    var best = vec2f(1.0, 8.0 * pixel_size);
    for (var i = 0; i < 9 && best.y > pixel_size; i++) {
        let neighbour = pixel + (vec2i(i, i / 3) + 1) % 3 - 1;
        let found = textureLoad(openness, clamp(neighbour, vec2i(0), vec2i(view.size) - 1), 0);
        let error = abs(found.y - along);
        best = select(best, vec2f(found.x, error), error < best.y);
    }
    return best.x;
}
