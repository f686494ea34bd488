// When two faces are coplanar, and the later wins.
//
// The depth buffer holds each opaque mesh pushed back by the margin. Whatever is drawn in its plane afterwards then passes the
// depth test, however the two were rounded.

import super::uniform::view;

// Faces are coplanar if they are closer than this share of their distance.
const TIE = 2e-5;
// The hardware's depths are those of snapped corners, and are off by up to this share of their change over a pixel.
const TIE_SLOPE = 1.0 / 128.0;
// Orthographic depths are also rounded by this much.
const FLAT_ROUNDING = 2.4e-7;

fn tie_margin(depth: f32, slope: vec2f) -> f32 {
    let rounding = select(0.0, FLAT_ROUNDING, view.orthographic != 0u);
    return TIE * abs(depth - view.depth_terms.y) + rounding + TIE_SLOPE * max(abs(slope.x), abs(slope.y));
}

// A position in clip space, moved towards the eye by so many margins. Their share for the slope is the hardware's to add.
fn nudged(clip: vec4f, margins: f32) -> vec4f {
    let margin = select(TIE * view.depth_terms.x, tie_margin(clip.z, vec2f(0.0)), view.orthographic != 0u);
    return vec4f(clip.xy, clip.z + margins * margin, clip.w);
}

// A bias must outweigh the margin, so each of its first steps adds some. A slope alone counts as one step.
fn bias_steps(bias: vec2f) -> f32 {
    return select(clamp(bias.x, -8.0, 8.0), sign(bias.y), bias.x == 0.0);
}
