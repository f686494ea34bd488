// Shades each triangle of one texture set that is visible at samples of a pixel, once, and stores the colour for those samples.

import constants::SAMPLES;
import package::draws::culled::culling;
import package::draws::visibility::visibility;
import package::gpu::math::pack_half4;
import package::shading::lighting::shade;
import package::shading::surface::surface_at;
import package::view::samples::sample_number;
import super::interpolate::fragment_at;
import super::triangle::triangle_of;

@group(3) @binding(4) var<storage, read_write> colors: array<vec2u>;
@group(3) @binding(5) var<uniform> texture_set: u32;

@compute @workgroup_size(8, 8)
fn shade_triangles(@builtin(global_invocation_id) id: vec3u) {
    let pixel = culling.region.xy + id.xy;
    if any(pixel >= culling.region.zw) {
        return;
    }
    var waiting = vec4u(0u);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        waiting[sample] = visibility[sample_number(pixel, sample)].rank;
    }
    while any(waiting != vec4u(0u)) {
        let rank = max(max(waiting.x, waiting.y), max(waiting.z, waiting.w));
        let triangle = triangle_of(rank - 1u);
        if triangle.texture_set == texture_set {
            let fragment = fragment_at(triangle, pixel);
            let color = shade(surface_at(fragment), fragment.position);
            let packed = pack_half4(vec4f(color, 1.0));
            for (var sample = 0u; sample < SAMPLES; sample++) {
                if waiting[sample] == rank {
                    colors[sample_number(pixel, sample)] = packed;
                }
            }
        }
        waiting = select(waiting, vec4u(0u), waiting == vec4u(rank));
    }
}
