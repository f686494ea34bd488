// Sorts a pixel's list from front to back. Fragments reach a list in no fixed order, so the sort leaves no tie that could show.

import package::gpu_scene::looks::{explicit_order_of, is_later};
import super::blending::blending;
import super::exact_list::{LINK_MASK, TIE_SCALE, color_of, list_heads, list_of, listed, next_of};

fn link(fragment: u32, next: u32) {
    listed[fragment].link = (listed[fragment].link & ~LINK_MASK) | next;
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

// Returns the first fragment.
fn sort_list(pixel: vec2u) -> u32 {
    var first = atomicLoad(&list_heads[list_of(pixel)]);
    for (var round = 0u; round < 2u && first != 0u; round++) {
        if !is_sorted(first) {
            first = sorted(first);
        }
        if round == 1u || !join_ties(first) {
            break;
        }
    }
    return first;
}
