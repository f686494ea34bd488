// Reads the ambient occlusion at a point of a surface.

import package::view::uniform::{in_reduced, on_view, to_clip, view};

// For each pixel: the open share of the environment, and the distance along the view axis.
@group(0) @binding(13) var openness: texture_2d<f32>;

// The pixel's own value if that is for this surface. At a silhouette, where a sample is not on the surface at the
// pixel's centre, it is that of the best neighbour. A blended surface matches none, and is not dimmed.
@if(!TILED)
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

// A tile blends the texels of the reduced picture around it, as far as they are for this surface.
@if(TILED)
fn openness_at(position: vec3f) -> f32 {
    let clip = to_clip(position);
    let at = in_reduced(on_view(clip));
    let texel_size = clip.w * length(view.across[0]) * view.picture.size.x / view.picture.reduced.x;
    var sums = vec2f(1e-6);
    for (var i = 0; i < 9; i++) {
        let texel = floor(at) + vec2f(vec2i(i % 3, i / 3) - 1);
        let found = textureLoad(openness, vec2i(clamp(texel, vec2f(0.0), view.picture.reduced - 1.0)), 0);
        let shares = max(1.5 - abs(texel + 0.5 - at), vec2f(0.0));
        let error = abs(found.y - dot(view.forward, position)) / texel_size;
        sums += vec2f(found.x, 1.0) * shares.x * shares.y * saturate(1.0 - error / 8.0) / (1.0 + min(error * error, 64.0));
    }
    return sums.x / sums.y;
}
