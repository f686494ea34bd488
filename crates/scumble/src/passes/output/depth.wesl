// Copies the frame's depth to the host's texture. A mean would lie on no surface, so this takes the nearest sample.

import constants::SAMPLES;
import package::view::samples::FrameDepth;
import super::color::output;

@group(0) @binding(1) var frame_depth: FrameDepth;

@fragment
fn output_depth(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    var nearest = 0.0;
    for (var sample = 0u; sample < SAMPLES; sample++) {
        nearest = max(nearest, textureLoad(frame_depth, vec2u(position.xy) - output.origin, i32(sample)));
    }
    return nearest;
}
