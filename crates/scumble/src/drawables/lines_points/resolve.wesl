// Makes each of a batch's marks again where it is visible, and stores what the pass wants of it.

import constants::{POINTS, SAMPLES};
import placement::mark_at;
import shape::{Mark, distance_at, straight_color};
import package::draws::ids::{KIND_LINE, KIND_POINT, found_albedo, note_albedo};
import package::draws::visibility::visibility;
import package::view::samples::sample_number;
import super::source::{batch, pack_color};

// What the id pass needs of a mark.
struct Resolved {
    slot: u32,
    primitive: u32,
    distance: f32,
    // In its lowest byte, below any albedo.
    kind: u32,
}

// For each sample.
@if(IDENTIFIES) @group(3) @binding(3) var<storage, read_write> resolved: array<Resolved>;
@if(!IDENTIFIES) @group(3) @binding(3) var<storage, read_write> colors: array<vec2u>;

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
        let at = sample_number(pixel, sample);
        let index = visibility[at].rank - batch.first_rank;
        if index >= batch.count {
            continue;
        }
        if index != made {
            mark = mark_at(index);
            made = index;
        }
        @if(IDENTIFIES) {
            @if(ALBEDO) note_albedo(straight_color(mark, center).rgb);
            let kind = select(KIND_LINE, KIND_POINT, POINTS) | (found_albedo << 8u);
            resolved[at] = Resolved(mark.slot, mark.primitive, distance_at(mark, center), kind);
        }
        @else {
            colors[at] = pack_color(vec4f(straight_color(mark, center).rgb, 1.0));
        }
    }
}
