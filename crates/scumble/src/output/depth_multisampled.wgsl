// Reads the depth of a frame with MSAA. A mean would lie on no surface, so this takes the nearest sample.

@group(0) @binding(1) var frame_depth: texture_depth_multisampled_2d;

fn nearest_depth(pixel: vec2u) -> f32 {
    var nearest = 0.0;
    for (var sample = 0u; sample < textureNumSamples(frame_depth); sample++) {
        nearest = max(nearest, textureLoad(frame_depth, pixel, i32(sample)));
    }
    return nearest;
}
