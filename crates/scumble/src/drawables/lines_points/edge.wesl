// The shape of one side of a feature edge: a strip from the axis outwards, in the plane of a face.

import package::gpu::math::unpack_half4;
import super::axis::{fraction_at, in_axes, swath_along};
import super::shape::{MARGIN, Record, Swath};
@publish import super::axis::{core_at, distance_at};

struct Mark {
    start: vec2f,
    direction: vec2f,
    // At the start and the end, as are all other pairs. 0 if it is not drawn.
    widths: vec2f,
    length: f32,
    flags: u32,
    // How far along the axis each end runs for a pixel outwards, as it is square to the edge in the scene.
    slants: vec2f,
    distances: vec2f,
    // At the start, and its change over a pixel along the axis and a pixel outwards.
    depth: f32,
    depth_slope: vec2f,
    // 1 if it lies towards positive y, and otherwise -1.
    side: f32,
    color: vec2u,
    slot: u32,
    primitive: u32,
}

fn pack_mark(mark: Mark) -> Record {
    var record = Record();
    record[0] = bitcast<vec4u>(vec4f(mark.start, mark.direction));
    record[1] = vec4u(bitcast<vec3u>(vec3f(mark.widths, mark.length)), mark.flags);
    record[2] = bitcast<vec4u>(vec4f(mark.slants, mark.distances));
    record[3] = bitcast<vec4u>(vec4f(mark.depth, mark.depth_slope, mark.side));
    record[4] = vec4u(mark.color, mark.slot, mark.primitive);
    return record;
}

fn unpack_mark(record: Record) -> Mark {
    let axis = bitcast<vec4f>(record[0]);
    let sizes = bitcast<vec3f>(record[1].xyz);
    let ends = bitcast<vec4f>(record[2]);
    let plane = bitcast<vec4f>(record[3]);
    return Mark(
        axis.xy, axis.zw,
        sizes.xy, sizes.z, record[1].w,
        ends.xy, ends.zw,
        plane.x, plane.yz, plane.w,
        record[4].xy, record[4].z, record[4].w,
    );
}

// How far a point of the screen is along the axis, and outwards from it.
fn along_and_outwards(mark: Mark, at: vec2f) -> vec2f {
    return in_axes(mark.direction, at - mark.start) * vec2f(1.0, mark.side);
}

// Where the rectangle around the strip starts and ends along the axis.
fn span_of(mark: Mark) -> vec2f {
    let overhangs = max(mark.slants * vec2f(-1.0, 1.0), vec2f(0.0)) * max(mark.widths.x, mark.widths.y) + MARGIN;
    return vec2f(-overhangs.x, mark.length + overhangs.y);
}

fn corner_of_mark(mark: Mark, side: vec2f) -> vec3f {
    let width = max(mark.widths.x, mark.widths.y);
    let span = span_of(mark);
    let local = vec2f(select(span.x, span.y, side.x > 0.0), select(-MARGIN, width + MARGIN, side.y > 0.0));
    let offset = mark.direction * local.x + vec2f(-mark.direction.y, mark.direction.x) * mark.side * local.y;
    return vec3f(mark.start + offset, mark.depth + dot(mark.depth_slope, local));
}

fn swath_of(mark: Mark, region: vec4f) -> Swath {
    return swath_along(mark, span_of(mark), max(mark.widths.x, mark.widths.y), region);
}

fn covers(mark: Mark, at: vec2f) -> bool {
    let local = along_and_outwards(mark, at);
    let width = mix(mark.widths.x, mark.widths.y, fraction_at(mark, local.x));
    let ends = vec2f(0.0, mark.length) + mark.slants * local.y;
    // Half open, so that the two sides share no sample and miss none.
    let across = select((local.y > 0.0) && (local.y <= width), (local.y >= 0.0) && (local.y < width), mark.side > 0.0);
    return across && local.x >= ends.x && local.x < ends.y;
}

fn depth_at(mark: Mark, at: vec2f) -> f32 {
    return mark.depth + dot(mark.depth_slope, along_and_outwards(mark, at));
}

fn straight_color(mark: Mark, at: vec2f) -> vec4f {
    return unpack_half4(mark.color);
}
