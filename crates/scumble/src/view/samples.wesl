// The samples of a pixel, and the textures that hold them.

import constants::SAMPLES;
import super::uniform::view;

// The standard positions of four samples, from their pixel's centre.
const SAMPLE_X = vec4f(-0.125, 0.375, -0.375, 0.125);
const SAMPLE_Y = vec4f(-0.375, -0.125, 0.125, 0.375);

// From a pixel's centre.
fn sample_offset(sample: u32) -> vec2f {
    return select(vec2f(SAMPLE_X[sample], SAMPLE_Y[sample]), vec2f(0.0), SAMPLES == 1u);
}

// The place of a sample in a buffer that has an element for each.
fn sample_number(pixel: vec2u, sample: u32) -> u32 {
    return (pixel.y * u32(view.size.x) + pixel.x) * SAMPLES + sample;
}

// The frame's targets, whose `textureLoad` takes a sample's number.
@if(MULTISAMPLED) alias FrameColor = texture_multisampled_2d<f32>;
@if(!MULTISAMPLED) alias FrameColor = texture_2d<f32>;
@if(MULTISAMPLED) alias FrameDepth = texture_depth_multisampled_2d;
@if(!MULTISAMPLED) alias FrameDepth = texture_depth_2d;
