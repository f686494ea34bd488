// Shades each triangle of one texture set that won samples of a pixel, once, and stores the colour for those samples.

@group(2) @binding(3) var<storage> winners: array<vec2u>;
@group(2) @binding(4) var<storage, read_write> colors: array<vec2u>;
@group(2) @binding(5) var<uniform> texture_set: vec4u;

@compute @workgroup_size(8, 8)
fn shade_winners(@builtin(global_invocation_id) id: vec3u) {
    let pixel = culling.region.xy + id.xy;
    if any(pixel >= culling.region.zw) {
        return;
    }
    var waiting = vec4u(0u);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        waiting[sample] = winners[first_sample(pixel) + sample].x;
    }
    while any(waiting != vec4u(0u)) {
        let winner = max(max(waiting.x, waiting.y), max(waiting.z, waiting.w));
        let triangle = triangle_of(winner - 1u);
        if triangle.texture_set == texture_set.x {
            let fragment = fragment_at(triangle, pixel);
            let color = shade(surface_at(fragment), fragment.position);
            let packed = pack_half4(vec4f(color, 1.0));
            for (var sample = 0u; sample < SAMPLES; sample++) {
                if waiting[sample] == winner {
                    colors[first_sample(pixel) + sample] = packed;
                }
            }
        }
        waiting = select(waiting, vec4u(0u), waiting == vec4u(winner));
    }
}
