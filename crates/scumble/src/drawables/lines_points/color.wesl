// The fragment stage of marks in the colour pass.

import constants::{SEGMENTS, TRAILS};
import pass::write_color;
import package::gpu::discarding::discard_fragment;
import package::draws::color::{ColorWithCoverage, Shaded};
import super::draw::{MarkVaryings, paint_mark};

@fragment
fn color_mark(in: MarkVaryings, @builtin(sample_mask) in_quad: u32) -> ColorWithCoverage {
    let depth_slope = select(vec2f(0.0), vec2f(dpdxFine(in.clip.z), dpdyFine(in.clip.z)), SEGMENTS);
    let painted = paint_mark(in);
    let coverage = painted.coverage & in_quad;
    if coverage == 0u {
        discard_fragment();
    }
    // A particle lies on top of its trail.
    let detail = in.number | (u32(!TRAILS) << 31u);
    let shaded = Shaded(in.clip.xy, in.clip.z, depth_slope, coverage, painted.color, painted.slot, detail);
    return ColorWithCoverage(write_color(shaded), coverage);
}
