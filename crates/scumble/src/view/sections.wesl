// What a view's section planes remove: all that any plain one does, and what the walls of its corner do together.

import package::gpu_scene::looks::is_sectioned;
import super::uniform::{to_device, view};

// In place of the number of a section.
const NO_SECTION = 7u;

// Whether a point is on the positive side of a plane by more than rounding, so that a face in the plane stays whole.
fn is_beyond(plane: vec4f, point: vec4f) -> bool {
    return dot(plane, point) > 1e-5 * dot(abs(plane), abs(point));
}

// A bit for each section that has a position on one side: 1 for that which it removes, or -1.
fn sections_past(position: vec3f, side: f32) -> u32 {
    var bits = 0u;
    @if(!BATCHED) for (var i = 0u; i < view.sections.count; i++) {
        bits |= u32(is_beyond(view.sections.planes[i] * side, vec4f(position, 1.0))) << i;
    }
    return bits;
}

// Whether what is beyond these sections is removed.
fn removes(beyond: u32) -> bool {
    @if(BATCHED) return false;
    @else {
        let walls = view.sections.walls;
        return (beyond & ~walls) != 0u || (walls != 0u && (beyond & walls) == walls);
    }
}

// Whether the sections remove a position of a slot.
fn is_cut(slot: u32, position: vec3f) -> bool {
    return removes(sections_past(position, 1.0)) && is_sectioned(slot);
}

// Whether a point in a section's plane is no part of the cut. A wall is cut only where the other walls remove something.
fn is_off_cut(section: u32, position: vec3f) -> bool {
    let others = ~(1u << section);
    let walls = select(0u, view.sections.walls, (view.sections.walls & ~others) != 0u);
    return removes(sections_past(position, 1.0) & others) || (sections_past(position, -1.0) & others & walls) != 0u;
}

// What the sections leave of a ray: a span of its parameter, less a gap. Each end comes with the section that caps it, if any does.
struct Kept {
    span: vec2f,
    span_caps: vec2u,
    // It is empty, or lies within the span.
    gap: vec2f,
    gap_caps: vec2u,
}

const ENDLESS = 1e30;

// Where a ray is on one side of all of some sections, with the caps at both ends.
fn span_within(sections: u32, side: f32, origin: vec3f, direction: vec3f) -> Kept {
    var kept = Kept(vec2f(-ENDLESS, ENDLESS), vec2u(NO_SECTION), vec2f(ENDLESS), vec2u(NO_SECTION));
    for (var rest = sections; rest != 0u; rest &= rest - 1u) {
        let i = firstTrailingBit(rest);
        let plane = view.sections.planes[i] * -side;
        let rate = dot(plane.xyz, direction);
        let height = dot(plane, vec4f(origin, 1.0));
        if abs(rate) < 1e-12 {
            kept.span.y = select(kept.span.y, -2.0 * ENDLESS, height > 0.0);
            continue;
        }
        let t = -height / rate;
        let nearer = vec2(rate < 0.0 && t > kept.span.x, rate > 0.0 && t < kept.span.y);
        kept.span = select(kept.span, vec2f(t), nearer);
        kept.span_caps = select(kept.span_caps, vec2u(select(NO_SECTION, i, ((view.sections.capped >> i) & 1u) != 0u)), nearer);
    }
    return kept;
}

// Of a slot's ray, from some parameter on.
fn kept_of(slot: u32, origin: vec3f, direction: vec3f, start: f32) -> Kept {
    var all = (1u << view.sections.count) - 1u;
    if all != 0u && !is_sectioned(slot) {
        all = 0u;
    }
    var kept = span_within(all & ~view.sections.walls, -1.0, origin, direction);
    if kept.span.x <= start {
        kept.span.x = start;
        kept.span_caps.x = NO_SECTION;
    }
    let corner = span_within(all & view.sections.walls, 1.0, origin, direction);
    if (all & view.sections.walls) == 0u || max(corner.span.x, kept.span.x) >= min(corner.span.y, kept.span.y) {
        return kept;
    }
    if corner.span.x <= kept.span.x {
        kept.span.x = select(corner.span.y, 2.0 * ENDLESS, corner.span.y >= ENDLESS);
        kept.span_caps.x = corner.span_caps.y;
    } else if corner.span.y >= kept.span.y {
        kept.span.y = corner.span.x;
        kept.span_caps.y = corner.span_caps.x;
    } else {
        kept.gap = corner.span;
        kept.gap_caps = corner.span_caps;
    }
    return kept;
}

// The nearest point of a section's plane, which that section never cuts.
fn onto_section(section: u32, position: vec3f) -> vec3f {
    let plane = view.sections.planes[section];
    return position - plane.xyz * dot(plane, vec4f(position, 1.0));
}

// The depth of a section's plane. All caps take theirs from here, so that those that overlap have the very same.
fn section_depth(section: u32, pixel: vec2f) -> f32 {
    let plane = view.sections.device_planes[section];
    return saturate(-(dot(plane.xy, to_device(pixel)) + plane.w) / plane.z);
}
