// From the sums of weighted transparency to each sample's colour.

import constants::SAMPLES;
import package::view::samples::FrameColor;
import package::view::stored::store_color;
import package::view::uniform::view;

// Weighted colour, and weight.
@group(2) @binding(1) var color_sums: FrameColor;
// Added light, and optical depth.
@group(2) @binding(2) var coverage_sums: FrameColor;

@compute @workgroup_size(8, 8)
fn take_mean(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= vec2u(view.size)) {
        return;
    }
    for (var sample = 0u; sample < SAMPLES; sample++) {
        let color = min(textureLoad(color_sums, id.xy, i32(sample)), vec4f(65504.0));
        let coverage = textureLoad(coverage_sums, id.xy, i32(sample));
        let alpha = 1.0 - exp(-coverage.a);
        // The added light lies at some depth among the layers, so it is dimmed as if by half of them.
        let mean = color.rgb / max(color.a, 1e-7) * alpha + coverage.rgb * exp(-0.5 * coverage.a);
        store_color(id.xy, sample, vec4f(mean, alpha));
    }
}
