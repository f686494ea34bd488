// What the shapes that run along an axis have in common. Their `Mark` has a `start`, a unit `direction` and a `length`
// in pixels, and the `distances` of both ends. Positions within it have x along the axis, and y across it.

import shape::Mark;
import package::view::uniform::view;
import super::shape::{MARGIN, Swath, box_swath};

fn in_axes(direction: vec2f, v: vec2f) -> vec2f {
    return vec2f(dot(direction, v), direction.x * v.y - direction.y * v.x);
}

// The pixels within `radius` of the axis, between two places along it.
fn swath_along(mark: Mark, along: vec2f, radius: f32, region: vec4f) -> Swath {
    if radius == 0.0 {
        return Swath();
    }
    let ends = mark.start.xyxy + mark.direction.xyxy * along.xxyy;
    let spare = radius * abs(mark.direction.yx);
    let box = box_swath(min(ends.xy, ends.zw) - spare, max(ends.xy, ends.zw) + spare, region);
    let steep = abs(mark.direction.y) > abs(mark.direction.x);
    let direction = select(mark.direction, mark.direction.yx, steep);
    let start = select(mark.start, mark.start.yx, steep);
    let slope = direction.y / direction.x;
    let reach = radius / abs(direction.x) + 0.5 * abs(slope) + MARGIN;
    let rows = ceil(2.0 * reach) + 1.0;
    if rows >= f32(select(box.rows, box.columns, steep)) {
        return box;
    }
    let first = select(f32(box.first_column), box.offset, steep);
    let offset = start.y + slope * (first + 0.5 - start.x) - reach;
    return Swath(steep, i32(first), select(box.columns, box.rows, steep), u32(rows), offset, slope);
}

// The fraction of the segment's length on the screen at which a position lies.
fn fraction_at(mark: Mark, x: f32) -> f32 {
    return saturate(x / max(mark.length, 1e-6));
}

// The same fraction in the scene, and how fast that grows with the one on the screen.
fn in_perspective(mark: Mark, fraction: f32) -> vec2f {
    if view.orthographic != 0u {
        return vec2f(fraction, 1.0);
    }
    let inverse = 1.0 / mix(mark.distances.y, mark.distances.x, fraction);
    return vec2f(fraction, mark.distances.y * inverse) * (mark.distances.x * inverse);
}

fn scene_fraction(mark: Mark, at: vec2f) -> f32 {
    return in_perspective(mark, fraction_at(mark, dot(mark.direction, at - mark.start))).x;
}

fn distance_at(mark: Mark, at: vec2f) -> f32 {
    return mark.distances.x + (mark.distances.y - mark.distances.x) * scene_fraction(mark, at);
}

fn core_at(mark: Mark, at: vec2f) -> vec2f {
    return mark.start + mark.direction * clamp(dot(mark.direction, at - mark.start), 0.0, mark.length);
}
