// What the colour stage of every drawable ends with: it hands a `Shaded` fragment to its pass's `write_color`, and
// outputs what that returns.

struct Shaded {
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
    // Of one slot's fragments at equal depth, the highest is on top.
    detail: u32,
}

// The output of a colour stage that sets its own depth.
struct ColorAtDepth {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// The output of a colour stage that chooses its own samples.
struct ColorWithCoverage {
    @location(0) color: vec4f,
    @builtin(sample_mask) coverage: u32,
}
