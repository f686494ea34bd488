// Sorts each pixel's list, and composites it from front to back.
//
// Fragments reach a list in no fixed order, so the sort leaves no tie that could show.

import constants::SAMPLES;
import package::gpu::math::unpack_half4;
import package::gpu_scene::looks::{explicit_order_of, is_later};
import package::view::samples::FrameColor;
import package::view::stored::store_color;
import package::view::uniform::view;
import super::blending::blending;
import super::exact_list::{LINK_BITS, LINK_MASK, SUM_UNIT, TIE_SCALE, list_heads, list_of, listed, sums_of};

@group(2) @binding(3) var overflow: FrameColor;
@group(2) @binding(5) var<storage, read_write> demand: Demand;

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

fn color_of(fragment: u32) -> vec2u {
    return vec2u(listed[fragment].color[0], listed[fragment].color[1]);
}

fn is_in_front(a: u32, b: u32) -> bool {
    let depths = vec2f(listed[a].depth, listed[b].depth);
    if blending.explicit_order != 1u && depths.x != depths.y {
        return depths.x > depths.y;
    }
    let slots = vec2u(listed[a].slot, listed[b].slot);
    if depths.x != depths.y && explicit_order_of(slots.x) == explicit_order_of(slots.y) {
        return depths.x > depths.y;
    }
    if slots.x != slots.y {
        return is_later(slots.x, slots.y);
    }
    if listed[a].detail != listed[b].detail {
        return listed[a].detail > listed[b].detail;
    }
    let color = color_of(a);
    let other_color = color_of(b);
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

// Gives the neighbours of a sorted list that lie in one plane the same depth. Returns whether that changed any.
fn join_ties(first: u32) -> bool {
    var has_changed = false;
    // Of the one before: the depth that it is sorted by, that at the pixel's centre, and its margin.
    var before = vec3f(0.0);
    for (var fragment = first; fragment != 0u; fragment = next_of(fragment)) {
        let depth = listed[fragment].depth;
        let tie = unpack2x16float(listed[fragment].tie) * (depth / TIE_SCALE);
        let is_tied = tie.y > 0.0 && before.z > 0.0 && abs(depth + tie.x - before.y) <= min(tie.y, before.z);
        if is_tied && depth != before.x {
            listed[fragment].depth = before.x;
            has_changed = true;
        }
        before = vec3f(select(depth, before.x, is_tied), depth + tie.x, tie.y);
    }
    return has_changed;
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
    @if(DRAWN_ASIDE) if overflowed {
        for (var sample = 0u; sample < SAMPLES; sample++) {
            colors[sample] = textureLoad(overflow, pixel, i32(sample));
        }
    }
    @if(SUMMED) if overflowed {
        var sums: array<f32, 5>;
        for (var i = 0u; i < 5u; i++) {
            sums[i] = f32(atomicLoad(&list_heads[sums_of(pixel) + i])) / SUM_UNIT;
        }
        let alpha = 1.0 - exp(-sums[4]);
        let mean = vec4f(vec3f(sums[0], sums[1], sums[2]) * select(1.0, alpha / sums[3], sums[3] > 0.0), alpha);
        for (var sample = 0u; sample < SAMPLES; sample++) {
            colors[sample] += mean * (1.0 - colors[sample].a);
        }
    }
    var fragment = atomicLoad(&list_heads[list_of(pixel)]);
    for (var round = 0u; round < 2u && fragment != 0u; round++) {
        if !is_sorted(fragment) {
            fragment = sorted(fragment);
        }
        if round == 1u || !join_ties(fragment) {
            break;
        }
    }
    for (; fragment != 0u; fragment = next_of(fragment)) {
        let color = unpack_half4(color_of(fragment));
        let shown = vec4f((vec4u(listed[fragment].link >> LINK_BITS) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u));
        colors[0] += color * (shown.x * (1.0 - colors[0].a));
        colors[1] += color * (shown.y * (1.0 - colors[1].a));
        colors[2] += color * (shown.z * (1.0 - colors[2].a));
        colors[3] += color * (shown.w * (1.0 - colors[3].a));
    }
    for (var sample = 0u; sample < SAMPLES; sample++) {
        store_color(pixel, sample, colors[sample]);
    }
}
