// The fragment stages of the colour pass, around the `color_of_mesh` of `lit.wesl` or `glass.wesl`.

import package::draws::color::{ColorWithCoverage, Shaded};
import package::draws::removed::is_removed;
import package::view::samples::{SAMPLE_X, SAMPLE_Y};
import super::draw::{Varyings, fragment_of};
@if(GLASS) import super::glass::color_of_mesh;
@if(!GLASS) import super::lit::color_of_mesh;

// All of a shaded fragment but its colour. Call this first, as it takes derivatives.
fn uncolored(in: Varyings, coverage: u32) -> Shaded {
    let depth_slope = vec2f(dpdxFine(in.clip.z), dpdyFine(in.clip.z));
    return Shaded(in.clip.xy, in.clip.z, depth_slope, coverage, vec4f(0.0), in.slot, in.material);
}

// A bit for each of a pixel's four samples that no clip or section removes.
//
// Drivers disagree on positions that are interpolated for each sample, by enough to cut a face that lies in a section's
// plane. A position over w is affine on the screen, so its derivatives give each sample's exactly.
fn kept_samples(in: Varyings) -> u32 {
    let centre = vec4f(in.position, 1.0) * in.clip.w;
    let dx = dpdxFine(centre);
    let dy = dpdyFine(centre);
    var kept = 0u;
    for (var sample = 0u; sample < 4u; sample++) {
        let at = centre + dx * SAMPLE_X[sample] + dy * SAMPLE_Y[sample];
        kept |= u32(!is_removed(in.slot, at.xyz / at.w)) << sample;
    }
    return kept;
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
        discard;
    }
    return ColorWithCoverage(color_of_mesh(in, fragment, shaded), shaded.coverage);
}
