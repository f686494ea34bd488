// The fragment stages of the colour pass, around the `color_of_mesh` of `lit.wesl` or `glass.wesl`.

import package::gpu::discarding::discard_fragment;
import package::draws::color::{ColorWithCoverage, Shaded};
import super::draw::{Varyings, fragment_of, kept_samples};
@if(GLASS) import super::glass::color_of_mesh;
@if(!GLASS) import super::lit::color_of_mesh;

// All of a shaded fragment but its colour. Call this first, as it takes derivatives.
fn uncolored(in: Varyings, coverage: u32) -> Shaded {
    let depth_slope = vec2f(dpdxFine(in.clip.z), dpdyFine(in.clip.z));
    return Shaded(in.clip.xy, in.clip.z, depth_slope, coverage, vec4f(0.0), in.slot, in.material);
}

@fragment
fn color_mesh(
    in: Varyings,
    @builtin(front_facing) front_facing: bool,
    @builtin(sample_mask) coverage: u32,
) -> @location(0) vec4f {
    let shaded = uncolored(in, coverage);
    return color_of_mesh(in, fragment_of(in, front_facing), shaded);
}

// For a mesh that may be cut, with MSAA.
@fragment
fn color_cut_mesh(
    in: Varyings,
    @builtin(front_facing) front_facing: bool,
    @builtin(sample_mask) coverage: u32,
) -> ColorWithCoverage {
    let shaded = uncolored(in, coverage & kept_samples(in));
    let fragment = fragment_of(in, front_facing);
    if shaded.coverage == 0u {
        discard_fragment();
    }
    return ColorWithCoverage(color_of_mesh(in, fragment, shaded), shaded.coverage);
}
