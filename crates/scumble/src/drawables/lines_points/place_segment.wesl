// Puts a segment of a line on the screen.

import constants::DASHED;
import source::{link_of, spot_of, style_of};
import package::gpu::math::max_component;
import package::view::transform::{transform_of, transform_point};
import package::view::uniform::{to_clip, view};
import super::axis::in_axes;
import super::clip_segment::{between, heading, visible_range};
import super::mapping::value_at;
import super::segment::{END_CAPPED, END_JOINED, Mark, START_CAPPED};
import super::shape::{CAP, DASHES_IN_PIXELS, JOIN, JOIN_BEVEL, LARGEST_RADIUS, MARGIN};
import super::source::{
    Job, Style, batch, depth_per_pixel, job_of, lifted_depth, pack_color, pack_flags, pixels_per_unit, radius_parts,
    scale_of, to_pixel,
};

// The node's units in one unit of its dashes.
fn dash_unit(job: Job, style: Style) -> f32 {
    if (style.flags & DASHES_IN_PIXELS) == 0u {
        return 1.0;
    }
    let middle = transform_point(transform_of(job.slot), style.origin.xyz);
    let w = select(max(dot(view.forward, middle), 0.25 * length(middle)), 1.0, view.orthographic != 0u);
    return max(batch.scale_factor * w / (pixels_per_unit() * max_component(scale_of(job.slot))), 1e-20);
}

fn mark_at(index: u32) -> Mark {
    let job = job_of(index);
    let style = style_of(job);
    let link = link_of(job, style, index - job.first);
    if !link.shown {
        return Mark();
    }
    let a = spot_of(job, style, link.ends.x);
    let b = spot_of(job, style, link.ends.y);
    let whole_a = to_clip(a.position);
    let whole_b = to_clip(b.position);
    let scale = max_component(scale_of(job.slot));
    let parts = radius_parts(style.size, scale);
    let widest = parts * max(a.size, b.size);
    let range = visible_range(whole_a, whole_b, widest * max(style.miter_limit, 1.5));
    let clip_a = between(whole_a, whole_b, range.x);
    let clip_b = between(whole_a, whole_b, range.y);
    let has_width = scale > 0.0 && widest.x + widest.y > 0.0;
    if !(a.shown && b.shown && has_width && range.x <= range.y && min(clip_a.w, clip_b.w) > 0.0) {
        return Mark();
    }

    var mark = Mark();
    mark.start = to_pixel(clip_a);
    mark.direction = heading(whole_a, whole_b);
    mark.length = max(dot(mark.direction, to_pixel(clip_b) - mark.start), 0.0);
    let radii = (parts.x / vec2f(clip_a.w, clip_b.w) + parts.y) * mix(vec2f(a.size), vec2f(b.size), range);
    mark.radii = clamp(radii, vec2f(0.5), vec2f(LARGEST_RADIUS));
    mark.colors = vec4u(pack_color(between(a.color, b.color, range.x)), pack_color(between(a.color, b.color, range.y)));
    @if(MAPPED_LINES) {
        let values = vec2f(value_at(job.style, link.ends.x), value_at(job.style, link.ends.y));
        mark.colors = vec4u(mark.colors.xy, bitcast<vec2u>(values));
        mark.mapping = vec2u(job.style, pack2x16unorm(range));
    }
    let distances = vec2f(dot(view.forward, a.position), dot(view.forward, b.position));
    mark.distances = select(vec2f(clip_a.w, clip_b.w), mix(distances.xx, distances.yy, range), view.orthographic != 0u);
    mark.slot = job.slot;
    mark.primitive = index - job.first;
    mark.neighbours = link.neighbours;
    mark.flags = pack_flags(style);

    let uncut = range == vec2f(0.0, 1.0);
    let capped = uncut & (link.neighbours == vec2i(0)) & vec2((style.flags & CAP) != 0u);
    mark.flags |= select(0u, START_CAPPED, capped.x) | select(0u, END_CAPPED, capped.y);
    mark.overhangs = select(vec2f(0.0), mark.radii, capped);
    if uncut.y && link.neighbours.y != 0 {
        let after = spot_of(job, style, link.after);
        let onward = select(mark.direction, heading(whole_b, to_clip(after.position)), after.shown);
        mark.turn = in_axes(mark.direction, onward);
        mark.flags |= END_JOINED;
        var overhang = select(abs(mark.turn.y), 1.0, mark.turn.x < 0.0);
        if (style.flags & JOIN) == 0u {
            // A miter is 1 / cos(half the turn) widths long.
            let too_long = (1.0 + mark.turn.x) * style.miter_limit * style.miter_limit < 2.0;
            mark.flags |= select(0u, JOIN_BEVEL, too_long);
            overhang = max(overhang, select(abs(mark.turn.y) / (1.0 + mark.turn.x), 0.0, too_long));
        }
        mark.overhangs.y = overhang * mark.radii.y;
    }
    mark.overhangs += MARGIN;

    // Depth goes on past the ends with the body's slope, but not so steeply that a segment seen end on makes a spike.
    let depths = vec2f(lifted_depth(clip_a, style), lifted_depth(clip_b, style));
    let steepest = 4.0 * depth_per_pixel(max(clip_a.w, clip_b.w));
    let slope = clamp((depths.y - depths.x) / max(mark.length, 1e-6), -steepest, steepest);
    mark.depths = min(depths + vec2f(-slope, slope) * mark.overhangs, vec2f(1.0));

    if DASHED {
        let unit = dash_unit(job, style);
        mark.pattern = style.pattern * unit;
        let phases = mix(link.distances.xx, link.distances.yy, range) + style.origin.w * unit;
        mark.phases = phases - floor(phases.x / mark.pattern.w) * mark.pattern.w;
    }
    return mark;
}
