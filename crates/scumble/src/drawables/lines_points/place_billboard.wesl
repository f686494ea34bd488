// Puts a point, particle or sprite on the screen.

import constants::{BLENDED, POINTS, SECTIONED, SPRITES, TEXTURED};
import source::{number_of, spot_of, style_of};
import package::gpu::math::max_component;
import package::view::sections::is_cut;
import package::view::uniform::{to_clip, view};
import super::billboard::{Mark, turned};
import super::shape::{LARGEST_RADIUS, SHAPE, SHAPE_SOFT, SHAPE_SQUARE};
import super::source::{job_of, lifted_depth, pack_color, pack_flags, radius_parts, scale_of, to_pixel};

// A smaller soft particle could fall between the pixels' centres, so it is drawn this large and fainter.
const SMALLEST_SOFT = 1.0;
// A smaller disc could miss them too, and is drawn as a square.
const SMALLEST_DISC = 0.75;

fn mark_at(index: u32) -> Mark {
    let job = job_of(index);
    let style = style_of(job);
    let spot = spot_of(job, style, index - job.first);
    let clip = to_clip(spot.position);
    let scale = scale_of(job.slot);
    let scales = select(vec2f(max_component(scale)), scale.xy, SPRITES);
    let per_unit = vec2f(1.0 / clip.w, 1.0) * spot.size;
    let width = dot(radius_parts(style.size, scales.x), per_unit) * style.aspect;
    var extent = min(vec2f(width, dot(radius_parts(style.size, scales.y), per_unit)), vec2f(LARGEST_RADIUS));
    let in_range = clip.w > 0.0 && clip.z >= 0.0 && clip.z <= clip.w && !(POINTS && SECTIONED && is_cut(job.slot, spot.position));
    if !(spot.shown && in_range && all(extent > vec2f(0.0)) && all(scales > vec2f(0.0))) {
        return Mark();
    }

    var color = spot.color;
    var flags = pack_flags(style);
    if POINTS {
        extent = max(extent, vec2f(0.5));
    }
    if BLENDED && !TEXTURED && (flags & SHAPE) == SHAPE_SOFT {
        let shrink = min(extent.x / SMALLEST_SOFT, 1.0);
        color.a *= shrink * shrink;
        extent = max(extent, vec2f(SMALLEST_SOFT));
    } else if extent.x < SMALLEST_DISC {
        flags = (flags & ~SHAPE) | SHAPE_SQUARE;
    }
    var center = to_pixel(clip);
    if SPRITES {
        center += turned((1.0 - 2.0 * style.origin.zw) * extent, style.rotation);
    }
    if !all(abs(center - 0.5 * view.size) < 0.5 * view.size + extent.x + extent.y) {
        return Mark();
    }
    return Mark(
        center, extent,
        pack_color(color), saturate(lifted_depth(clip, style)), flags,
        job.slot, number_of(job, index - job.first), dot(view.forward, spot.position), style.rotation,
        style.pattern, style.origin.xy,
    );
}
