// Puts the poses from a host's buffer in front of the transforms of the slots that follow them.

import package::gpu::dispatch::workgroup_number;
import package::gpu_scene::worlds::VARIED_ROWS;

struct Driving {
    first_row: u32,
    // In each world, and in all.
    slots: u32,
    count: u32,
    first_world: u32,
    // The poses in each world.
    drivers: u32,
    padding_0: u32,
    padding_1: vec2u,
}

@group(0) @binding(0) var<uniform> driving: Driving;
@group(0) @binding(1) var<storage> poses: array<f32>;
@group(0) @binding(2) var<storage, read_write> table: array<vec4u>;

fn turned(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

@compute @workgroup_size(64)
fn drive(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = workgroup_number(workgroup) * 64u + thread;
    let row = driving.first_row + number * VARIED_ROWS;
    if number >= driving.count || table[row + 3u].w == 0u {
        return;
    }
    let at = 7u * ((driving.first_world + number / driving.slots) * driving.drivers + table[row + 3u].w - 1u);
    let rotation = normalize(vec4f(poses[at + 3u], poses[at + 4u], poses[at + 5u], poses[at + 6u]));
    let offset = bitcast<vec3f>(vec3u(table[row].w, table[row + 1u].w, table[row + 2u].w));
    let position = vec3f(poses[at], poses[at + 1u], poses[at + 2u]);
    for (var axis = 0u; axis < 3u; axis++) {
        table[row + axis] = bitcast<vec4u>(vec4f(turned(rotation, bitcast<vec3f>(table[row + axis].xyz)), position[axis]));
    }
    table[row + 3u] = vec4u(bitcast<vec3u>(turned(rotation, offset)), 0u);
}
