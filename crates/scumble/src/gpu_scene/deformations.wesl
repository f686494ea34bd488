// Reads the table that `deformations.rs` writes.

import tables::deformations;

// A node's skin and morph weights in this frame.
struct Deformation {
    // Of the box around the deformed vertices.
    center: vec3f,
    half_extent: vec3f,
    // Where the matrices start in the deformations table, three rows each. One more follows, for what no joint moves.
    joints: u32,
    joint_count: u32,
    // Where the targets with a weight start, a row of target and weight each.
    weights: u32,
    weight_count: u32,
}

fn deformation_of(index: u32) -> Deformation {
    let at = deformations(3u * index + 2u);
    let center = bitcast<vec3f>(deformations(3u * index).xyz);
    return Deformation(center, bitcast<vec3f>(deformations(3u * index + 1u).xyz), at.x, at.y, at.z, at.w);
}
