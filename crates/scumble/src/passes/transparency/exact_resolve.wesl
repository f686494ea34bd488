// Sorts each pixel's list, and composites it from front to back or leaves that to the walk along its ray.

import constants::SAMPLES;
import package::gpu::math::unpack_half4;
import package::gpu_scene::looks::{NO_EXPLICIT_ORDER, explicit_order_of};
import package::view::stored::store_color;
import package::view::uniform::view;
import super::blending::blending;
import super::exact_list::{color_of, list_heads, list_of, listed, next_of, samples_of};
import super::exact_overflow::overflow_at;
import super::exact_sort::sort_list;
import super::layers::{behind, in_band};

@group(2) @binding(5) var<storage, read_write> demand: Demand;

struct Demand {
    // The most fragments to a pixel in any band.
    layers: f32,
    overflowed: u32,
}

fn note_demand(id: vec3u) {
    if all(id.xy == vec2u(0u)) {
        let count = atomicLoad(&list_heads[0]);
        let layers = f32(count) / (view.size.x * f32(blending.band.y - blending.band.x));
        demand = Demand(max(demand.layers, layers), demand.overflowed | u32(count > blending.capacity));
    }
}

@compute @workgroup_size(8, 8)
fn resolve_lists(@builtin(global_invocation_id) id: vec3u) {
    let pixel = id.xy + vec2u(0u, blending.band.x);
    if !in_band(pixel) {
        return;
    }
    note_demand(id);
    var colors = overflow_at(pixel);
    for (var fragment = sort_list(pixel); fragment != 0u; fragment = next_of(fragment)) {
        colors = behind(colors, unpack_half4(color_of(fragment)), samples_of(fragment));
    }
    for (var sample = 0u; sample < SAMPLES; sample++) {
        store_color(pixel, sample, colors[sample]);
    }
}

// Media have no explicit order, so a fragment with one that ranks above depth goes before or behind them all.
@compute @workgroup_size(8, 8)
fn sort_lists(@builtin(global_invocation_id) id: vec3u) {
    let pixel = id.xy + vec2u(0u, blending.band.x);
    if !in_band(pixel) {
        return;
    }
    note_demand(id);
    let first = sort_list(pixel);
    atomicStore(&list_heads[list_of(pixel)], first);
    for (var fragment = first; fragment != 0u && blending.explicit_order == 1u; fragment = next_of(fragment)) {
        let order = explicit_order_of(listed[fragment].slot);
        if order != NO_EXPLICIT_ORDER {
            listed[fragment].depth = select(-1.0, 2.0, order > NO_EXPLICIT_ORDER);
        }
    }
}
