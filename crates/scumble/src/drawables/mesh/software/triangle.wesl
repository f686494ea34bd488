// Finds a small triangle by its rank in draw order, and puts its corners on the screen as the hardware would.

import package::draws::culled::{GROUP_MIRRORED, Spans, culling};
import package::draws::entry::{Entry, unpack_entry};
import package::gpu_scene::geometry::vertex_index_at;
import package::view::uniform::{to_clip, view};

@group(3) @binding(1) var<storage> spans: Spans;
@group(3) @binding(2) var<storage> visible: array<vec4u>;

// The hardware snaps corners to this fraction of a pixel.
const SUBPIXELS = 256;

struct Triangle {
    entry: Entry,
    // Its corners' indices in the mesh.
    corners: vec3u,
    // Of its group.
    flags: u32,
    texture_set: u32,
}

fn triangle_count() -> u32 {
    return spans.small_triangles;
}

fn triangle_of(rank: u32) -> Triangle {
    // The last group that starts at or before the rank.
    var number = 0u;
    for (var step = 1u << firstLeadingBit(culling.span_count); step > 0u; step >>= 1u) {
        if number + step < culling.span_count && spans.of_groups[number + step].first_rank <= rank {
            number += step;
        }
    }
    let span = spans.of_groups[number];
    let instance = (rank - span.first_rank) / span.triangles;
    let first = span.first_index + 3u * (rank - span.first_rank - instance * span.triangles);
    let corners = vec3u(vertex_index_at(first), vertex_index_at(first + 1u), vertex_index_at(first + 2u));
    return Triangle(unpack_entry(visible[span.last_entry - instance]), corners, span.flags, span.texture_set);
}

struct Corner {
    // In subpixels from the top left of the view.
    at: vec2f,
    depth: f32,
    inverse_w: f32,
}

fn corner_of(position: vec3f) -> Corner {
    let clip = to_clip(position);
    let inverse_w = 1.0 / clip.w;
    let half_size = view.size * 0.5;
    let pixel = clip.xy * inverse_w * vec2f(half_size.x, -half_size.y) + half_size;
    return Corner(round(pixel * SUBPIXELS), clip.z * inverse_w, inverse_w);
}

// Whether a triangle shows its front, given the sign of its area on a screen whose y runs down.
fn shows_front(triangle: Triangle, clockwise: bool) -> bool {
    return clockwise == ((triangle.flags & GROUP_MIRRORED) != 0u);
}
