// Finds the least and the greatest texel that a step from within each brick can read.

import super::records::BRICK;

@group(0) @binding(0) var voxels: texture_3d<f32>;
@group(0) @binding(1) var<storage, read_write> bricks: array<u32>;

// Filtering reads one voxel beyond a brick, and a step ends less than one beyond it.
const APRON = 2u;

@compute @workgroup_size(8, 8)
fn measure_bricks(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(voxels);
    let counts = (size + BRICK - 1u) / BRICK;
    if any(id >= counts) {
        return;
    }
    let start = max(id * BRICK, vec3u(APRON)) - APRON;
    let end = min((id + 1u) * BRICK + APRON, size);
    var range = textureLoad(voxels, start, 0).xx;
    for (var z = start.z; z < end.z; z++) {
        for (var y = start.y; y < end.y; y++) {
            for (var x = start.x; x < end.x; x++) {
                let texel = textureLoad(voxels, vec3u(x, y, z), 0).x;
                range = vec2f(min(range.x, texel), max(range.y, texel));
            }
        }
    }
    // A half holds no byte's value exactly, but for 0.
    let exact = unpack2x16float(pack2x16float(range));
    bricks[(id.z * counts.y + id.y) * counts.x + id.x] = pack2x16float(select(range * vec2f(0.999, 1.001), range, exact == range));
}
