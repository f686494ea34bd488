// Sorts each pixel's list, and composites it from front to back.
//
// Fragments reach a list in no fixed order, so the sort leaves no tie that could show.

import constants::SAMPLES;
import package::gpu::math::unpack_half4;
import package::view::samples::FrameColor;
import package::view::uniform::view;
import super::blending::blending;
import super::exact_list::{LINK_BITS, LINK_MASK, list_heads, list_of, listed};
import super::store::store_samples;

@group(2) @binding(3) var overflow: FrameColor;
// For each slot.
@group(2) @binding(4) var<storage> ranks: array<Rank>;
@group(2) @binding(5) var<storage, read_write> demand: Demand;

struct Rank {
    explicit_order: i32,
    // Its place in the traversal, the most significant part first.
    label_high: u32,
    label_low: u32,
    position: u32,
}

struct Demand {
    // The most fragments to a pixel in any band.
    layers: f32,
    overflowed: u32,
}

fn next_of(fragment: u32) -> u32 {
    return listed[fragment].link & LINK_MASK;
}

fn link(fragment: u32, next: u32) {
    listed[fragment].link = (listed[fragment].link & ~LINK_MASK) | next;
}

fn is_in_front(a: u32, b: u32) -> bool {
    let depths = vec2f(listed[a].depth, listed[b].depth);
    if blending.explicit_order != 1u && depths.x != depths.y {
        return depths.x > depths.y;
    }
    let rank = ranks[listed[a].slot];
    let other_rank = ranks[listed[b].slot];
    if rank.explicit_order != other_rank.explicit_order {
        return rank.explicit_order > other_rank.explicit_order;
    }
    if depths.x != depths.y {
        return depths.x > depths.y;
    }
    if rank.label_high != other_rank.label_high {
        return rank.label_high > other_rank.label_high;
    }
    if rank.label_low != other_rank.label_low {
        return rank.label_low > other_rank.label_low;
    }
    if rank.position != other_rank.position {
        return rank.position > other_rank.position;
    }
    if listed[a].detail != listed[b].detail {
        return listed[a].detail > listed[b].detail;
    }
    let color = listed[a].color;
    let other_color = listed[b].color;
    return select(color.y > other_color.y, color.x > other_color.x, color.x != other_color.x);
}

// Items are drawn far to near, so most lists are in order as they stand.
fn is_sorted(first: u32) -> bool {
    var fragment = first;
    for (var next = next_of(first); next != 0u; next = next_of(next)) {
        if is_in_front(next, fragment) {
            return false;
        }
        fragment = next;
    }
    return true;
}

// A bottom-up merge sort that relinks the list in place, so it needs no bound on the list's length.
fn sorted(first: u32) -> u32 {
    var list = first;
    var merges = 2u;
    for (var width = 1u; merges > 1u; width *= 2u) {
        var left = list;
        var last = 0u;
        for (merges = 0u; left != 0u; merges++) {
            var right = left;
            var on_left = 0u;
            for (; on_left < width && right != 0u; on_left++) {
                right = next_of(right);
            }
            var on_right = select(width, 0u, right == 0u);
            while on_left + on_right > 0u {
                var taken = left;
                if on_left == 0u || (on_right > 0u && is_in_front(right, left)) {
                    taken = right;
                    right = next_of(right);
                    on_right = select(on_right - 1u, 0u, right == 0u);
                } else {
                    left = next_of(left);
                    on_left--;
                }
                if last == 0u {
                    list = taken;
                } else {
                    link(last, taken);
                }
                last = taken;
            }
            left = right;
        }
        link(last, 0u);
    }
    return list;
}

@compute @workgroup_size(8, 8)
fn resolve_lists(@builtin(global_invocation_id) id: vec3u) {
    let pixel = id.xy + vec2u(0u, blending.band.x);
    if pixel.x >= u32(view.size.x) || pixel.y >= blending.band.y {
        return;
    }
    let count = atomicLoad(&list_heads[0]);
    let overflowed = count > blending.capacity;
    if all(id.xy == vec2u(0u)) {
        let layers = f32(count) / (view.size.x * f32(blending.band.y - blending.band.x));
        demand = Demand(max(demand.layers, layers), demand.overflowed | u32(overflowed));
    }
    var colors: array<vec4f, 4>;
    if overflowed {
        for (var sample = 0u; sample < SAMPLES; sample++) {
            colors[sample] = textureLoad(overflow, pixel, i32(sample));
        }
    }
    var fragment = atomicLoad(&list_heads[list_of(pixel)]);
    if fragment != 0u && !is_sorted(fragment) {
        fragment = sorted(fragment);
    }
    for (; fragment != 0u; fragment = next_of(fragment)) {
        let color = unpack_half4(listed[fragment].color);
        let shown = vec4f((vec4u(listed[fragment].link >> LINK_BITS) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u));
        colors[0] += color * (shown.x * (1.0 - colors[0].a));
        colors[1] += color * (shown.y * (1.0 - colors[1].a));
        colors[2] += color * (shown.z * (1.0 - colors[2].a));
        colors[3] += color * (shown.w * (1.0 - colors[3].a));
    }
    store_samples(pixel, colors);
}
