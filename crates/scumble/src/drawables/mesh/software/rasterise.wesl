// A thread for each triangle walks the pixels of its bounding box. Edge functions are exact integers, with the
// hardware's top-left rule, so neighbouring triangles leave no crack and cover no sample twice.

import constants::SAMPLES;
import pass::is_wanted;
import package::draws::culled::{GROUP_DOUBLE_SIDED, RASTER_THREADS, culling};
import package::draws::vertex::stored_position;
import package::draws::visibility::visibility_key;
import package::gpu::dispatch::workgroup_number;
import package::gpu_scene::geometry::mesh_of;
import package::view::samples::{SAMPLE_X, SAMPLE_Y, sample_number};
import package::view::transform::{transform_of, transform_point};
import super::triangle::{SUBPIXELS, corner_of, shows_front, triangle_count, triangle_of};

@group(3) @binding(3) var<storage, read_write> visibility: array<atomic<u64>>;

// In subpixels from a pixel's top left corner.
fn subpixel_offset(sample: u32) -> vec2i {
    if SAMPLES == 1u {
        return vec2i(128);
    }
    return vec2i(128.0 + 256.0 * vec2f(SAMPLE_X[sample], SAMPLE_Y[sample]));
}

// The least and the greatest of those on either axis.
const FIRST_OFFSET = select(32, 128, SAMPLES == 1u);
const LAST_OFFSET = SUBPIXELS - FIRST_OFFSET;

@compute @workgroup_size(RASTER_THREADS)
fn rasterise(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let rank = workgroup_number(workgroup) * RASTER_THREADS + thread;
    if rank >= triangle_count() {
        return;
    }
    let triangle = triangle_of(rank);
    if !is_wanted(triangle.entry.slot) {
        return;
    }
    let transform = transform_of(triangle.entry.slot);
    let mesh = mesh_of(triangle.entry.mesh);
    let a = corner_of(transform_point(transform, stored_position(mesh, triangle.corners.x)));
    let b = corner_of(transform_point(transform, stored_position(mesh, triangle.corners.y)));
    let c = corner_of(transform_point(transform, stored_position(mesh, triangle.corners.z)));

    // The pixels that have a sample within the bounding box. The cull pass has bounded its size.
    let least = ceil((min(a.at, min(b.at, c.at)) - f32(LAST_OFFSET)) / SUBPIXELS);
    let most = floor((max(a.at, max(b.at, c.at)) - f32(FIRST_OFFSET)) / SUBPIXELS);
    let start = vec2i(max(least, vec2f(culling.region.xy)));
    let end = vec2i(min(most + 1.0, vec2f(culling.region.zw)));
    if any(start >= end) || !all(most - least < vec2f(128.0)) {
        return;
    }

    // Each lane is one edge, the one opposite a, b or c, with positions relative to the first pixel's corner.
    let x = vec3i(vec3f(a.at.x, b.at.x, c.at.x)) - start.x * SUBPIXELS;
    let y = vec3i(vec3f(a.at.y, b.at.y, c.at.y)) - start.y * SUBPIXELS;
    let area = (x.y - x.x) * (y.z - y.x) - (y.y - y.x) * (x.z - x.x);
    if area == 0 || !(shows_front(triangle, area > 0) || (triangle.flags & GROUP_DOUBLE_SIDED) != 0u) {
        return;
    }
    let per_x = (y.yzx - y.zxy) * sign(area);
    let per_y = (x.zxy - x.yzx) * sign(area);
    let at_origin = -(per_x * x.yzx + per_y * y.yzx);
    // A sample exactly on an edge is inside only if that is a left edge or a level top one.
    let threshold = select(vec3i(1), vec3i(0), select(per_x, per_y, per_x == vec3i(0)) > vec3i(0));
    let depth_per_edge = vec2f(b.depth - a.depth, c.depth - a.depth) / f32(abs(area));

    // One loop over the box, so that threads with wide boxes and with tall ones do not wait for each other in turn.
    var pixel = start;
    while pixel.y < end.y {
        for (var sample = 0u; sample < SAMPLES; sample++) {
            let offset = (pixel - start) * SUBPIXELS + subpixel_offset(sample);
            let edges = at_origin + per_x * offset.x + per_y * offset.y;
            let depth = a.depth + dot(vec2f(edges.yz), depth_per_edge);
            if all(edges >= threshold) && depth >= 0.0 {
                atomicMax(&visibility[sample_number(vec2u(pixel), sample)], visibility_key(depth, rank + 1u));
            }
        }
        pixel = select(vec2i(pixel.x + 1, pixel.y), vec2i(start.x, pixel.y + 1), pixel.x + 1 == end.x);
    }
}
