// The fragment stage of the colour pass, around the `paint` of a surface, of glass or of effects. A fragment has one
// depth, so with MSAA each sample is a fragment with a ray of its own.

import package::draws::color::ColorAtDepth;
import super::varyings::ShapeVaryings;
@if(EFFECTS) import super::effects::paint;
@if(!EFFECTS && GLASS) import super::glass::paint;
@if(!EFFECTS && !GLASS) import super::lit::paint;

// The attribute promises that no fragment is nearer than its rectangle, so that the depth test can still run early.

@if(EARLY_DEPTH_TEST) @fragment @early_depth_test(less_equal)
fn color_shape(in: ShapeVaryings, @if(MULTISAMPLED) @builtin(sample_index) sample: u32) -> ColorAtDepth {
    @if(!MULTISAMPLED) let sample = 0u;
    return paint(in, sample);
}

@if(!EARLY_DEPTH_TEST) @fragment
fn color_shape(in: ShapeVaryings, @if(MULTISAMPLED) @builtin(sample_index) sample: u32) -> ColorAtDepth {
    @if(!MULTISAMPLED) let sample = 0u;
    return paint(in, sample);
}
