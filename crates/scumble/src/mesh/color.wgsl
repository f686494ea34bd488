// The fragment stage of the colour pass.

// A fragment's layer, still without its colour. Call this first, as it takes derivatives.
fn layer_of(in: Varyings, coverage: u32) -> Layer {
    let depth_slope = vec2f(dpdxFine(in.clip.z), dpdyFine(in.clip.z));
    // A stage that runs for each sample is given the sample's position, and a layer is described at the pixel's centre.
    let off_centre = fract(in.clip.xy) - 0.5;
    let depth = in.clip.z - dot(depth_slope, off_centre);
    return Layer(in.clip.xy - off_centre, depth, depth_slope, coverage, vec4f(0.0), in.slot, in.material);
}

// A bit for each of a pixel's four samples that no clip or section removes.
fn kept_samples(fragment: Fragment) -> u32 {
    var kept = 0u;
    for (var sample = 0u; sample < 4u; sample++) {
        let offset = fragment.position_dx * SAMPLE_X[sample] + fragment.position_dy * SAMPLE_Y[sample];
        kept |= u32(!is_removed(fragment.slot, fragment.position + offset)) << sample;
    }
    return kept;
}

@fragment
fn color_mesh(
    in: Varyings,
    @builtin(front_facing) front_facing: bool,
    @builtin(sample_mask) coverage: u32,
) -> @location(0) vec4f {
    var layer = layer_of(in, coverage);
    let fragment = fragment_of(in, front_facing);
    if CUTS_COVERAGE {
        layer.coverage &= kept_samples(fragment);
        if layer.coverage == 0u {
            discard;
        }
    }
    if (MASKED && is_cut_out(fragment)) || (SIDED && in.faces == select(FRONT_FACES, BACK_FACES, front_facing)) {
        discard;
    }
    let surface = surface_at(fragment);
    let alpha = select(1.0, surface.color.a, BLENDED);
    layer.color = vec4f(shade(surface, fragment.position) * alpha, select(alpha, 0.0, ADDITIVE));
    return deliver(layer);
}
