// The fragment stage of the colour pass.

@fragment
fn color_mesh(
    in: Varyings,
    @builtin(front_facing) front_facing: bool,
    @builtin(sample_mask) coverage: u32,
) -> @location(0) vec4f {
    let depth_slope = vec2f(dpdxFine(in.clip.z), dpdyFine(in.clip.z));
    let fragment = fragment_of(in, front_facing);
    if MASKED && is_cut_out(fragment) {
        discard;
    }
    var surface = surface_at(fragment);
    // Lines and points have no plane to take a normal from, so without one of their own they are unlit.
    if !TRIANGLES && all(in.normal == vec3f(0.0)) && !surface.unlit {
        surface.color += vec4f(surface.emissive, 0.0);
        surface.unlit = true;
    }
    let alpha = select(1.0, surface.color.a, BLENDED);
    let color = vec4f(shade(surface, fragment.position) * alpha, select(alpha, 0.0, ADDITIVE));
    return deliver(Layer(in.clip.xy, in.clip.z, depth_slope, coverage, color, in.slot, 0u));
}
