// Marks the gaps between selected points too. Growing by a disc and shrinking by it each take a search of rows, and one of columns.

import package::draws::ids::{KIND_POINT, KIND_SHIFT};
import super::outline::{closest, index_of, job, marks};

@group(0) @binding(6) var primitives: texture_2d<u32>;
// For each pixel, the mark of the nearest selected point within the radius, or 0.
@group(0) @binding(7) var<storage, read_write> grown: array<u32>;

// The mark of a selected point or, for `gaps`, 1 where nothing has grown. Otherwise 0.
fn sought_at(pixel: vec2i, gaps: bool) -> u32 {
    if gaps {
        return u32(grown[index_of(pixel)] == 0u);
    }
    return select(0u, marks[index_of(pixel)], (textureLoad(primitives, pixel, 0).x >> KIND_SHIFT) == KIND_POINT);
}

// Stores the nearest in a pixel's row, and in the low byte how far off that is.
fn search_row(id: vec2u, gaps: bool) {
    if any(id >= job.size) {
        return;
    }
    let pixel = vec2i(id);
    var found = 0u;
    for (var apart = 0; apart <= job.gap && found == 0u; apart++) {
        let sides = clamp(pixel.x + vec2i(-apart, apart), vec2i(0), vec2i(i32(job.size.x) - 1));
        let own = max(sought_at(vec2i(sides.x, pixel.y), gaps), sought_at(vec2i(sides.y, pixel.y), gaps));
        found = select(0u, (own << 8u) | u32(apart), own != 0u);
    }
    closest[index_of(pixel)] = found;
}

// The nearest within the radius.
fn search_column(pixel: vec2i) -> u32 {
    var found = 0u;
    var least = job.gap * job.gap + 1;
    for (var y = max(pixel.y - job.gap, 0); y <= min(pixel.y + job.gap, i32(job.size.y) - 1); y++) {
        let own = closest[index_of(vec2i(pixel.x, y))];
        let offset = vec2i(i32(own & 255u), y - pixel.y);
        if own != 0u && dot(offset, offset) < least {
            least = dot(offset, offset);
            found = own >> 8u;
        }
    }
    return found;
}

@compute @workgroup_size(8, 8)
fn search_points(@builtin(global_invocation_id) id: vec3u) {
    search_row(id.xy, false);
}

@compute @workgroup_size(8, 8)
fn grow_points(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < job.size) {
        grown[index_of(vec2i(id.xy))] = search_column(vec2i(id.xy));
    }
}

@compute @workgroup_size(8, 8)
fn search_gaps(@builtin(global_invocation_id) id: vec3u) {
    search_row(id.xy, true);
}

@compute @workgroup_size(8, 8)
fn shrink_points(@builtin(global_invocation_id) id: vec3u) {
    let index = index_of(vec2i(id.xy));
    if all(id.xy < job.size) && marks[index] == 0u && search_column(vec2i(id.xy)) == 0u {
        marks[index] = grown[index];
    }
}
