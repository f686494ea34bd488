// What the colour stage of every kind ends with: it hands a `Layer` to `deliver`, and outputs what that returns.

struct Layer {
    // The pixel's centre.
    pixel: vec2f,
    // As in the depth buffer, and its change over one pixel to the right and one down.
    depth: f32,
    depth_slope: vec2f,
    // A bit for each sample.
    coverage: u32,
    // Premultiplied.
    color: vec4f,
    slot: u32,
    // Of one slot's layers at equal depth, the highest is on top.
    detail: u32,
}
