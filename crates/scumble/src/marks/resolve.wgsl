// Makes each of a batch's marks again where it won samples, and stores what the pass wants of it.

@group(3) @binding(2) var<storage> winners: array<vec2u>;
// For each sample, its colour; or twice as much: its slot, its primitive, its distance, and whether it is a point.
@group(3) @binding(3) var<storage, read_write> resolved: array<vec2u>;

@compute @workgroup_size(8, 8)
fn resolve_marks(@builtin(global_invocation_id) id: vec3u) {
    let pixel = batch.region.xy + id.xy;
    if any(pixel >= batch.region.zw) {
        return;
    }
    let center = vec2f(pixel) + 0.5;
    var mark = Mark();
    var made = 0xffffffffu;
    for (var sample = 0u; sample < SAMPLES; sample++) {
        let at = (pixel.y * u32(view.size.x) + pixel.x) * SAMPLES + sample;
        let index = winners[at].x - batch.first_rank;
        if index >= batch.count {
            continue;
        }
        if index != made {
            mark = mark_at(index);
            made = index;
        }
        if IDENTIFIES {
            resolved[2u * at] = vec2u(mark.slot, mark.primitive);
            resolved[2u * at + 1u] = vec2u(bitcast<u32>(distance_at(mark, center)), u32(POINTS));
        } else {
            resolved[at] = pack_color(vec4f(straight_color(mark, center).rgb, 1.0));
        }
    }
}
