// Reads the depth of a frame without MSAA.

@group(0) @binding(1) var frame_depth: texture_depth_2d;

fn nearest_depth(pixel: vec2u) -> f32 {
    return textureLoad(frame_depth, pixel, 0);
}
