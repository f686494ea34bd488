// Shades each sample that a shape won.

@group(3) @binding(7) var<storage, read_write> colors: array<vec2u>;

@compute @workgroup_size(8, 8)
fn shade_shapes(@builtin(global_invocation_id) id: vec3u) {
    let pixel = job.region.xy + id.xy;
    let index = winner_index(pixel, id.z);
    if any(pixel >= job.region.zw) || winners[index].x == 0u {
        return;
    }
    let fragment = winning_fragment(winners[index], pixel, id.z);
    let color = shade(shape_surface(fragment, winning_cap(winners[index])), fragment.position);
    colors[index] = vec2u(pack2x16float(color.rg), pack2x16float(vec2f(color.b, 1.0)));
}
