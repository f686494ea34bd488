// The depths of a frame so far, as `FrameTargets::depths` binds them.

import super::composite::stored_depths;
import super::samples::FrameDepth;

@group(1) @binding(0) var frame_depth: FrameDepth;

fn sample_depth(pixel: vec2u, sample: u32) -> f32 {
    @if(STORED) return textureLoad(stored_depths, pixel, sample, 0).x;
    @else return textureLoad(frame_depth, pixel, i32(sample));
}
