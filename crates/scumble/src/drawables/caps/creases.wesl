// The lines of a drawing in which one section cuts another's caps.

import pen::{draw_share, line_through};
import package::gpu::dispatch::workgroup_number;
import package::view::transform::{transform_of, transform_point};
import package::view::uniform::view;

// As `place_cap` takes it.
struct Corner {
    position: array<f32, 3>,
    slot: u32,
    material: u32,
    section: u32,
    outwards: u32,
}

@group(3) @binding(0) var<storage> corners: array<Corner>;

fn corner_at(number: u32) -> vec3f {
    let own = corners[number].position;
    return transform_point(transform_of(corners[number].slot), vec3f(own[0], own[1], own[2]));
}

// A workgroup for each triangle.
@compute @workgroup_size(32)
fn trace_creases(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = 3u * workgroup_number(workgroup);
    if first >= arrayLength(&corners) {
        return;
    }
    let own = corners[first].section & 0xffu;
    let triangle = mat3x3f(corner_at(first), corner_at(first + 1u), corner_at(first + 2u));
    for (var other = 0u; other < view.sections.count; other++) {
        // The cap of a corner's wall is on the side that the other walls remove.
        let are_walls = ((view.sections.walls >> own) & (view.sections.walls >> other) & 1u) != 0u;
        var line = line_through(corners[first].slot, triangle, other, select(1.0, -1.0, are_walls));
        line.sections.y = own;
        if other != own {
            draw_share(line, thread, 32u);
        }
    }
}
